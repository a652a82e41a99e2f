"""The questions of the Word view."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.analysis.ranking import Collocate
from pmikit.analysis.words import frequencies_of
from pmikit.display import defused, printable
from pmikit.errors import UnknownWordError
from pmikit.explorer.asked import Asked
from pmikit.explorer.opened import Opened
from pmikit.labels import is_wildcard
from pmikit.model.model import check_space
from pmikit.results import Results

COMPLETIONS = 8
MOST_COLLOCATES = 1000
MOST_LINES = 500
MOST_NEIGHBOURS = 100
BRANCHES = 6
MAPPED = 20


def _listed(results: Results[Any]) -> dict[str, Any]:
    return {"rows": results, "caption": results.caption}


def _is_only_a_context(opened: Opened, text: str) -> bool:
    return opened.counts.words.find(text) is None and opened.counts.contexts.find(text) is not None


def complete(opened: Opened, asked: Asked) -> Any:
    """The most frequent words that start with some letters."""
    words, (frequencies, _) = opened.counts.words, frequencies_of(opened.counts)
    found = words.matching(asked.word() + "*")
    chosen = found[(-frequencies[found]).argsort(kind="stable")[:COMPLETIONS]]
    return [{"word": words[id], "count": frequencies[id].item()} for id in chosen]


def word(opened: Opened, asked: Asked) -> Any:
    """A word's frequency. A wildcard or words in a row have only collocates and lines."""
    text, words = asked.word(), opened.counts.words
    if words.find(text) is None and (is_wildcard(text) or len(text.split()) > 1):
        opened.model.collocates(text, 1)  # to fail once, and not in every panel
        return {"word": text, "count": None}
    if _is_only_a_context(opened, text):
        advice = "Search for a word, or type this one under Contexts in the Table view."
        raise UnknownWordError(f"{text!r} is a context of this model, not a word. {advice}")
    id, (frequencies, total) = words.locate(text), frequencies_of(opened.counts)
    count = frequencies[id].item()
    return {"word": words[id], "count": count, "per_million": 1e6 * count / total}


def _ranking(asked: Asked) -> dict[str, Any]:
    return asked.options("measure", "min_pair_count") | asked.span()


def _collocates(opened: Opened, asked: Asked) -> Results[Collocate]:
    top = asked.number("top", 25, MOST_COLLOCATES)
    return opened.model.collocates(asked.word(), top, **_ranking(asked))


def collocates(opened: Opened, asked: Asked) -> Any:
    """A query's best contexts."""
    return _listed(_collocates(opened, asked))


def collocates_csv(opened: Opened, asked: Asked) -> str:
    """The same as CSV, with no cell that a spreadsheet would run."""
    results, text = _collocates(opened, asked), io.StringIO()
    writer = csv.writer(text)
    writer.writerow(results.columns)
    for row in results.to_dicts():
        writer.writerow(defused(printable(v)) if isinstance(v, str) else v for v in row.values())
    return text.getvalue()


def lines(opened: Opened, asked: Asked) -> Any:
    """A query's lines, or those in which it was counted with a context."""
    context = asked.word("context") if asked.get("context") else None
    top, span = asked.number("top", 50, MOST_LINES), asked.span() if context else {}
    return _listed(opened.model.concordance(asked.word(), context, top=top, width=10, **span))


def _space(asked: Asked) -> str:
    return str(check_space("space", asked.get("space") or "svd"))


def neighbours(opened: Opened, asked: Asked) -> Any:
    """The nearest words in one space."""
    word, space, top = asked.word(), _space(asked), asked.number("top", 10, MOST_NEIGHBOURS)
    if space != "svd":
        opened.result(space)
    return _listed(opened.model.similar(word, top, space=space))


def shared(opened: Opened, asked: Asked) -> Any:
    """The contexts that make two words alike."""
    why = opened.model.why_similar(asked.word(), asked.word("other"), space=_space(asked))
    assert why.shared_contexts is not None
    listed = _listed(why.shared_contexts)
    if why.from_spelling:
        listed["caption"] += (
            f" Of the vectors' cosine, {why.from_contexts:.4f} comes from contexts and "
            f"{why.from_spelling:.4f} from spelling."
        )
    return listed


def network(opened: Opened, asked: Asked) -> Any:
    """The edges that a click on a word adds to the network. A mere context adds none."""
    if _is_only_a_context(opened, asked.word()):
        return {"rows": [], "caption": None}
    return _listed(opened.model.network(asked.word(), top=BRANCHES, depth=1, **_ranking(asked)))


def neighbourhood(opened: Opened, asked: Asked) -> Any:
    """A map of a word and its neighbours."""
    word = asked.word()
    near = [row.word for row in opened.model.similar(word, MAPPED)]
    return plot.word_map(opened.model, [word, *near]).to_dict(validate=False)


QUESTIONS: dict[str, Callable[[Opened, Asked], Any]] = {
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
