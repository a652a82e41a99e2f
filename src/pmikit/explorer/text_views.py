"""The questions of the Lines, Sketch and Senses views."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from pmikit.analysis.concordance import lines as concordance
from pmikit.core.errors import InputError
from pmikit.corpus.unjoining import text_of
from pmikit.explorer.calls import Call, given
from pmikit.explorer.dictionaries import dictionary_option
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.exporters.rows import write_csv

MOST_LINES, MOST_ROWS = 500, 1000
DOWNLOADED_AT_ONCE = 20_000


def _own_layer(served: ServedModel, params: Parameters, call: Call) -> tuple[ServedModel, Call]:
    """Pass the layer as an option, for a sketch's is not the model's unless it is named."""
    options = call.options | given(layer=params.get("layer"))
    return served.whole.part(params.lines("where"), None), replace(call, options=options)


def _lines(served: ServedModel, params: Parameters) -> tuple[ServedModel, Call]:
    queries = [params.word()] + ([params.word("context")] if params.get("context") else [])
    options = {"top": params.number("top", 50, MOST_LINES), "width": params.number("width", 10, 50)}
    options |= params.numbers("skip", "seed") | params.options("sort", "relation", "pos", "match")
    options |= given(sample=bool(params.get("sample")), unbroken=bool(params.get("unbroken")))
    options |= params.options("position") | dictionary_option(params)
    if params.get("sentences"):
        del options["width"]
        options["sentences"] = True
    options |= params.span() if len(queries) > 1 and "relation" not in options else {}
    call = Call("concordance", queries, options)
    return _own_layer(served, params, call) if "relation" in options else (served, call)


def lines(served: ServedModel, params: Parameters) -> Any:
    """A page of a query's lines, or of those in which it was counted with a context."""
    served, call = _lines(served, params)
    return served.listed(call)


def all_lines(served: ServedModel, params: Parameters) -> Iterator[str]:
    """Yield every line as CSV, a part at a time; of a sample, only that."""
    served, call = _lines(served, params)
    size, skip, total = call.options["top"] if params.get("sample") else DOWNLOADED_AT_ONCE, 0, 1
    while skip < total:
        rows = replace(call, options=call.options | {"top": size, "skip": skip}).run(served.model)
        write_csv(rows, text := io.StringIO())
        yield text.getvalue().partition("\n")[2] if skip else text.getvalue()
        skip, total = skip + size, 0 if params.get("sample") else rows.total


def passage(served: ServedModel, params: Parameters) -> Any:
    """The passage that a line lies in."""
    corpus = text_of(served.whole.counts.text("a passage").corpus)
    position = params.numbers("at").get("at")
    if not isinstance(position, int) or position >= corpus.token_count:
        raise InputError("there is no such place in the text. Choose a line.")
    before, after = concordance.passage(corpus, position)
    return {"before": before, "after": after}


def matches(served: ServedModel, params: Parameters) -> Any:
    """A query's distinct matches."""
    options = given(top=params.number("top", 50, MOST_ROWS), unbroken=bool(params.get("unbroken")))
    return served.listed(Call("words", [params.word()], options))


def sketch(served: ServedModel, params: Parameters) -> Any:
    """The sketch of one word, or of two."""
    words = [params.word()] + ([params.word("other")] if params.get("other") else [])
    options = {"top": params.number("top", 10, MOST_ROWS), **params.options("pos")}
    served, call = _own_layer(served, params, Call("sketch", words, options))
    return served.listed(call)


def senses(served: ServedModel, params: Parameters) -> Any:
    """A word's senses, and their shares in each group."""
    options = {"top": params.number("top", 4, MOST_ROWS), **params.numbers("senses", "step")}
    return served.listed(Call("senses", [params.word()], options | params.options("by")))


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "lines": lines,
    "passage": passage,
    "matches": matches,
    "sketch": sketch,
    "senses": senses,
}
