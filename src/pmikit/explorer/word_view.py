"""The questions of the Word view."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.collocations.ranking import Collocate
from pmikit.collocations.words import frequencies_of
from pmikit.display import defused, printable
from pmikit.errors import UnknownWordError
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.labels import is_wildcard
from pmikit.model.questions.semantics import check_space
from pmikit.results import Results

COMPLETIONS = 8
MOST_COLLOCATES = 1000
MOST_LINES = 500
MOST_NEIGHBOURS = 100
BRANCHES = 6
MAPPED = 20


def _listed(results: Results[Any]) -> dict[str, Any]:
    return {"rows": results, "caption": results.caption}


def _is_only_a_context(served: ServedModel, text: str) -> bool:
    return served.counts.words.find(text) is None and served.counts.contexts.find(text) is not None


def complete(served: ServedModel, params: Parameters) -> Any:
    """The most frequent words that start with some letters."""
    words, (frequencies, _) = served.counts.words, frequencies_of(served.counts)
    found = words.matching(params.word() + "*")
    chosen = found[(-frequencies[found]).argsort(kind="stable")[:COMPLETIONS]]
    return [{"word": words[id], "count": frequencies[id].item()} for id in chosen]


def word(served: ServedModel, params: Parameters) -> Any:
    """A word's frequency. A wildcard or words in a row have only collocates and lines."""
    text, words = params.word(), served.counts.words
    if words.find(text) is None and (is_wildcard(text) or len(text.split()) > 1):
        served.model.collocates(text, 1)  # to fail once, and not in every panel
        return {"word": text, "count": None}
    if _is_only_a_context(served, text):
        advice = "Search for a word, or type this one under Contexts in the Table view."
        raise UnknownWordError(f"{text!r} is a context of this model, not a word. {advice}")
    id, (frequencies, total) = words.locate(text), frequencies_of(served.counts)
    count = frequencies[id].item()
    return {"word": words[id], "count": count, "per_million": 1e6 * count / total}


def _ranking(params: Parameters) -> dict[str, Any]:
    return params.options("measure", "min_pair_count") | params.span()


def _collocates(served: ServedModel, params: Parameters) -> Results[Collocate]:
    top = params.number("top", 25, MOST_COLLOCATES)
    return served.model.collocates(params.word(), top, **_ranking(params))


def collocates(served: ServedModel, params: Parameters) -> Any:
    """A query's best contexts."""
    return _listed(_collocates(served, params))


def collocates_csv(served: ServedModel, params: Parameters) -> str:
    """The same as CSV, with no cell that a spreadsheet would run."""
    results, text = _collocates(served, params), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(results.columns)
    for row in results.to_dicts():
        writer.writerow(defused(printable(v)) if isinstance(v, str) else v for v in row.values())
    return text.getvalue()


def lines(served: ServedModel, params: Parameters) -> Any:
    """A query's lines, or those in which it was counted with a context."""
    context = params.word("context") if params.get("context") else None
    top, span = params.number("top", 50, MOST_LINES), params.span() if context else {}
    return _listed(served.model.concordance(params.word(), context, top=top, width=10, **span))


def _space(params: Parameters) -> str:
    return str(check_space("space", params.get("space") or "svd"))


def neighbours(served: ServedModel, params: Parameters) -> Any:
    """The nearest words in one space."""
    word, space, top = params.word(), _space(params), params.number("top", 10, MOST_NEIGHBOURS)
    if space != "svd":
        served.result(space)
    return _listed(served.model.similar(word, top, space=space))


def shared(served: ServedModel, params: Parameters) -> Any:
    """The contexts that make two words alike."""
    why = served.model.why_similar(params.word(), params.word("other"), space=_space(params))
    assert why.shared_contexts is not None
    listed = _listed(why.shared_contexts)
    if why.from_spelling:
        listed["caption"] += (
            f" Of the vectors' cosine, {why.from_contexts:.4f} comes from contexts and "
            f"{why.from_spelling:.4f} from spelling."
        )
    return listed


def network(served: ServedModel, params: Parameters) -> Any:
    """The edges that a click on a word adds to the network. A mere context adds none."""
    if _is_only_a_context(served, params.word()):
        return {"rows": [], "caption": None}
    return _listed(served.model.network(params.word(), top=BRANCHES, depth=1, **_ranking(params)))


def neighbourhood(served: ServedModel, params: Parameters) -> Any:
    """A map of a word and its neighbours."""
    word = params.word()
    near = [row.word for row in served.model.similar(word, MAPPED)]
    return plot.word_map(served.model, [word, *near]).to_dict(validate=False)


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "complete": complete,
    "word": word,
    "collocates": collocates,
    "collocates.csv": collocates_csv,
    "lines": lines,
    "neighbours": neighbours,
    "shared": shared,
    "network": network,
    "map": neighbourhood,
}
