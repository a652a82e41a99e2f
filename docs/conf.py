"""The settings of the documentation site."""

import pmikit

project = "pmikit"
release = pmikit.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
exclude_patterns = ["site"]
html_theme = "furo"
default_role = "code"
myst_heading_anchors = 3
autodoc_typehints = "none"  # the docstrings give the types
autodoc_member_order = "bysource"
napoleon_use_rtype = False


def setup(app):
    """Show the examples' input files as plain text."""
    from pygments.lexers import TextLexer

    for language in ("csv", "tsv"):
        app.add_lexer(language, TextLexer)
