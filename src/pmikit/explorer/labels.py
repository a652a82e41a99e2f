"""What messages call each option in the page: the label of its control.

An option that is not here has no control, so a message does not advise it (`core/wording.py`).
"""

from __future__ import annotations

from collections.abc import Collection

from starlette.types import ASGIApp, Receive, Scope, Send

from pmikit.core.wording import Controls, worded_by

# The dialog that builds a corpus.
DIALOG = {
    "attributes": "Fields of a line",
    "basket_column": "Basket column",
    "column": "Text column",
    "delimiter": "Separator",
    "drop_duplicates": "Drop duplicates",
    "encoding": "Encoding",
    "file_encoding": "its Encoding menu",
    "format": "Format",
    "keep_boilerplate": "Keep boilerplate",
    "keep_case": "Keep capitals",
    "keep_columns": "Keep",
    "language": "Language",
    "lemma_list": "Lemma list",
    "metadata": "Catalogue",
    "min_count": "Min. count",
    "no_header": "No header",
    "path_columns": "Columns in file names",
    "sheet": "Sheet",
    "skip_malformed": "Skip what cannot be read",
    "tokenizer": "Words",
    "unit": "Unit",
}
# What means the same wherever a message names it. `concordance` is a command.
VIEWS = {
    "against": "Against",
    "by": "By",
    "concordance": "the Lines view",
    "context": "Only with this nearby",
    "dictionary": "Dictionary",
    "high": "High pole",
    "layer": "Layer",
    "length": "Words in a row",
    "low": "Low pole",
    "measure": "Measure",
    "method": "Method",
    "min_documents": "Min. documents",
    "min_length": "Min. words",
    "min_pair_count": "Min. count",
    "negative": "The other side's keywords",
    "senses": "Senses",
    "sort": "Order",
    "step": "Step",
    "top": "Rows",
    "unbroken": "No punctuation inside",
    "value": "Show",
    "where": "the filter",
    "window": "Span",
}
_COMPARING = {"document": "Document", "min_count": "Min. count"}
_SLIDERS = {"add": "Add-k", "alpha": "\u03b1", "shift": "Shift"}
# What only some questions have a control for. Elsewhere, these are settings of the build.
QUESTIONS = {
    "cell": _SLIDERS,
    "change": _COMPARING,
    "frequencies": {"removed": "Rare words and stop words"},
    "heatmap": _SLIDERS,
    "keywords": _COMPARING,
    "refit": {"dim": "Width", "power": "Power", "window": "Window"},
    "senses": {"top": "Lines"},
    "sketch": {"pos": "Part of speech"},
}
# Where lemmas are the only other layer, a box takes the place of the list of layers.
LEMMAS = {
    "layer": "Lemmas",
    "layer=lemma": "the Lemmas box",
    "layer=word": "the Lemmas box, unticked",
}


def labels_for(question: str, layers: Collection[str], *, can_rebuild: bool) -> dict[str, str]:
    """Return the controls that the reader of an answer can reach, in a corpus with some layers."""
    rebuilding = {name: f"Rebuild's {label}" for name, label in DIALOG.items() if can_rebuild}
    lemmas = LEMMAS if set(layers) <= {"word", "lemma"} else {}
    return rebuilding | VIEWS | lemmas | QUESTIONS.get(question, {})


def in_the_pages_words(app: ASGIApp) -> ASGIApp:
    """Word for the page what a route says outside any job, too."""

    async def worded(scope: Scope, receive: Receive, send: Send) -> None:
        with worded_by(Controls(VIEWS)):
            await app(scope, receive, send)

    return worded
