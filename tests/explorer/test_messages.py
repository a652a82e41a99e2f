"""Every way out that the page names is on the page."""

import ast
import re
from pathlib import Path

import pmikit
from pmikit.explorer import labels

SOURCE = Path(pmikit.__file__).parent
RAW = re.compile(r"(?<![\w-])--[a-z][a-z-]+|`pmikit [a-z]+")


def named(node, offered=frozenset()):
    """Yield the options and commands that some code names to every reader."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield from RAW.findall(node.value)
    called = isinstance(node, ast.Call) and getattr(node.func, "id", None)
    if called in ("flag", "command_name") and isinstance(node.args[0], ast.Constant):
        yield node.args[0].value
    for child in node.args[2:] if called == "if_offered" else ast.iter_child_nodes(node):
        yield from named(child)
