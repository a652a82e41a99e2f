"""The questions of the Frequencies, Trends, Keywords, Change and Meaning views."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pmikit import plot
from pmikit.analysis.comparison.settings import ChangeOptions
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.wording import flag
from pmikit.explorer.calls import Call, cited_chart, given
from pmikit.explorer.dictionaries import SAVED_AS, dictionary_option, typed_dictionary
from pmikit.explorer.filters import steps_of
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.io.columns.where import Not, parse
from pmikit.queries.query import Query
from pmikit.runtime.report import keeping_notes, note

MOST_ROWS, MOST_QUERIES, MOST_POINTS = 1000, 12, 3000
MOST_IN_PATH = 15  # groups, when the step of a word's path is chosen for it
WIDEST_CHART = 2000  # pixels
# A comma ends a query, unless it is inside a string or a repeat of CQL, or a number such as 1,000.
_QUERY = re.compile(
    r'(?:"(?:\\.|[^"\\])*"|\{[\d, ]*\}|(?<=\d),(?=\d{3}\b)|[^,\uff0c\u3001\u060c])+'
)


def _grouping(params: Parameters) -> dict[str, Any]:
    return params.options("by", "document") | (params.numbers("step") if params.get("by") else {})


def _with_chart(listed: dict[str, Any], draw: Callable[[Any], Any]) -> dict[str, Any]:
    if len(listed["rows"]) > MOST_POINTS:
        raise InputError(
            f"that makes over {MOST_POINTS:,} points. Put the values in bins: {flag('step')}."
        )
    return listed | {"chart": draw(listed["rows"]).to_dict(validate=False)}


def _is_known(served: ServedModel, query: str) -> bool:
    try:
        Query.parse(served.counts.text("a trend").corpus, query)
    except UnknownWordError as error:
        note(error)
        return False
    return True


def _queries(served: ServedModel, params: Parameters) -> tuple[list[str], dict[str, Any]]:
    """Return a chart's queries, and the option for any dictionary whose groups they name."""
    words, dictionary = served.counts.text("a trend").corpus.words, dictionary_option(params)
    parts = (
        part.strip()
        for line in params.lines("queries")
        for part in ([line] if words.find(line) is not None else _QUERY.findall(line))
    )
    queries = list(dict.fromkeys(filter(None, parts)))
    if not queries and not dictionary:
        raise InputError("there is no query. Type a word to follow.")
    if len(queries or dictionary["dictionary"]) > MOST_QUERIES:
        what = "groups of a dictionary" if dictionary else "queries"
        raise InputError(f"a chart takes up to {MOST_QUERIES} {what}. Name those that you want.")
    if dictionary or len(queries) == 1:
        return queries, dictionary
    return [query for query in queries if _is_known(served, query)] or queries, {}


def dictionary(served: ServedModel, params: Parameters) -> Any:
    """The groups of a typed dictionary, and the file under which commands cite it."""
    groups = typed_dictionary(params)
    return {
        "groups": [{"name": n, "entries": some} for n, some in groups.items()],
        "file": SAVED_AS,
    }


def frequencies(served: ServedModel, params: Parameters) -> Any:
    """The most frequent words, n-grams or groups of a dictionary."""
    options = given(top=params.number("top", 50, MOST_ROWS), removed=bool(params.get("removed")))
    options |= params.numbers("length", "min_documents") | dictionary_option(params)
    return served.listed(Call("words", [params.word()] if params.get("word") else [], options))


def trend(served: ServedModel, params: Parameters) -> Any:
    """The frequency of some queries in each group."""
    queries, options = _queries(served, params)
    call = Call("trend", queries, _grouping(params) | params.options("context") | options)
    return _with_chart(served.listed(call), plot.trend)


def dispersion(served: ServedModel, params: Parameters) -> Any:
    """Where some queries stand in each document or group, and their counts there."""
    queries, options = _queries(served, params)
    options |= _grouping(params)
    width = params.number("width", 720, WIDEST_CHART)
    chart = plot.dispersion(served.model, queries, width=width, **options)
    rows = [
        {"group": row["strip"], "query": row["query"], "count": row["total"], "where": row["where"]}
        for row in chart.data["values"]
        if "total" in row
    ]
    drawn = dict.fromkeys(row["query"] for row in rows)
    found = {row["query"] for row in rows if row["count"]}
    if absent := " or ".join(repr(query) for query in drawn if query not in found):
        if not found:
            raise InputError(f"nothing in this text matches {absent}. Try another query.")
        note(f"nothing in this text matches {absent}.")
    return {
        "rows": rows,
        "caption": " ".join(chart.title.subtitle),
        "chart": chart.to_dict(validate=False),
        "cite": cited_chart(served.origin, "dispersion", queries, options),
    }


def _comparison(params: Parameters) -> dict[str, Any]:
    options = given(top=params.number("top", 25, MOST_ROWS), against=params.lines("against"))
    return options | _grouping(params) | params.numbers("min_count")


def _with_rests(listed: dict[str, Any]) -> dict[str, Any]:
    """Add the test for the rest of each row's subcorpus, under its own tests, one a line."""
    sides = {tuple(row.where) for row in listed["rows"]}
    return listed | {"rests": {"\n".join(side): str(Not(parse(side))) for side in sides}}


def keywords(served: ServedModel, params: Parameters) -> Any:
    """What marks the subcorpus, or each group."""
    options = _comparison(params) | params.numbers("length", "min_documents")
    options |= dictionary_option(params)
    call = Call("keywords", [], options | ({"negative": True} if params.get("negative") else {}))
    return _with_rests(served.listed(call))


def _path_steps(served: ServedModel, word: str, options: dict[str, Any]) -> list[Any]:
    """Rank a column's steps: the best gives a word the most points, and the fewest gaps."""
    least = ChangeOptions.of(given(min_count=options.get("min_count"))).min_count
    points = {}
    for step in steps_of(served.counts.text("change").corpus, options["by"]):
        with keeping_notes():
            counts = [row.count for row in served.model.trend(word, by=options["by"], step=step)]
        if len(counts) <= MOST_IN_PATH:
            points[step] = sum(2 if count >= least else -1 for count in counts)
    return sorted(points, key=lambda step: -points[step])


def _path(served: ServedModel, params: Parameters) -> dict[str, Any]:
    """Follow one word. With `any_step`, its groups are as narrow as its count allows."""
    word, options = params.word(), _comparison(params)
    if params.get("any_step") and "step" in options:
        for step in _path_steps(served, word, options):
            with suppress(InputError):  # a narrow group may have too few documents
                listed = served.listed(Call("change", [word], options | {"step": step}))
                return listed | {"step": step}
    return served.listed(Call("change", [word], options))


def change(served: ServedModel, params: Parameters) -> Any:
    """The words that changed their company, or one word's path."""
    if not params.get("word"):
        return _with_rests(served.listed(Call("change", [], _comparison(params))))
    listed = _with_rests(_path(served, params))
    measured = sum(row.distance is not None for row in listed["rows"])
    return _with_chart(listed, plot.change) if params.get("by") and measured > 1 else listed


def analogy(served: ServedModel, params: Parameters) -> Any:
    """A is to B as C is to what?"""
    call = Call("analogy", list(map(params.word, "abc")), params.options("method"))
    return served.listed(call, vectors=True)


def axis(served: ServedModel, params: Parameters) -> Any:
    """Some words between two poles."""
    words, low, high = (
        params.listed(n, served.counts.words) or [] for n in ("words", "low", "high")
    )
    return served.listed(Call("axis", words, {"low": low, "high": high}), vectors=True)


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    function.__name__: function
    for function in (
        *(dictionary, frequencies, trend, dispersion, keywords, change),
        *(analogy, axis),
    )
}
