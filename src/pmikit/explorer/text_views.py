"""The questions of the Lines, Sketch and Senses views, and the search for passages."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from pmikit.analysis.concordance import lines as concordance
from pmikit.analysis.search.hits import excerpt, pieces
from pmikit.core.errors import InputError
from pmikit.core.limits import SENSES
from pmikit.core.results import Results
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


def _sense_lines(served: ServedModel, params: Parameters, top: int, skip: int) -> dict[str, Any]:
    """List some lines of one sense, in one group if one is named."""
    options = given(top=top, only=params.number("sense", 1, SENSES), skip=skip or None)
    listed = served.listed(_senses(params, options))
    group = params.get("group") if params.get("by") else None
    own = next((row for row in listed["rows"] if group in (None, str(row.group))), None)
    if own is None:
        raise InputError(f"the word does not occur in the group {group!r}. Choose another.")
    rows = Results(concordance.Line, own.lines)
    return {"rows": rows, "total": own.count, "cite": listed["cite"]}


def lines(served: ServedModel, params: Parameters) -> Any:
    """A page of a query's lines: all, those counted with a context, or those of a sense."""
    if params.get("sense"):
        top, skip = params.number("top", 50, MOST_LINES), params.numbers("skip").get("skip", 0)
        return _sense_lines(served, params, top, skip)
    served, call = _lines(served, params)
    return served.listed(call)


def _some_lines(served: ServedModel, params: Parameters, skip: int) -> tuple[Results[Any], int]:
    """Return the next part of a download, and how many lines it has in all."""
    if params.get("sense"):
        found = _sense_lines(served, params, DOWNLOADED_AT_ONCE, skip)
        return found["rows"], found["total"]
    served, call = _lines(served, params)
    size = call.options["top"] if params.get("sample") else DOWNLOADED_AT_ONCE
    rows = replace(call, options=call.options | {"top": size, "skip": skip}).run(served.model)
    return rows, len(rows) if params.get("sample") else rows.total


def all_lines(served: ServedModel, params: Parameters) -> Iterator[str]:
    """Yield every line as CSV, a part at a time; of a sample, only that."""
    skip, total = 0, 1
    while skip < total:
        rows, total = _some_lines(served, params, skip)
        write_csv(rows, text := io.StringIO())
        yield text.getvalue().partition("\n")[2] if skip else text.getvalue()
        skip += DOWNLOADED_AT_ONCE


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


def _senses(params: Parameters, options: dict[str, Any]) -> Call:
    options = options | params.numbers("senses", "step") | params.options("by")
    return Call("senses", [params.word()], options)


def senses(served: ServedModel, params: Parameters) -> Any:
    """A word's senses, and their shares in each group."""
    return served.listed(_senses(params, {"top": params.number("top", 4, MOST_ROWS)}))


def search(served: ServedModel, params: Parameters) -> Any:
    """The passages that best answer a text, each in marked pieces: an excerpt, and the whole."""
    options = {"top": params.number("top", 10, MOST_ROWS), **params.numbers("min_length")}
    layered = served.whole.part((), params.get("layer"))  # only a layer needs vectors of its own
    call = Call("search", [params.word("text")], options | given(where=params.lines("where")))
    listed = layered.listed(call, vectors=served.whole.info.dim is not None)
    marked = [{"short": list(excerpt(hit)), "whole": list(pieces(hit))} for hit in listed["rows"]]
    return listed | {"marked": marked}


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "lines": lines,
    "passage": passage,
    "matches": matches,
    "sketch": sketch,
    "senses": senses,
    "search": search,
}
