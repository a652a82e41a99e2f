"""Score n-grams as phrases."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.arrays import Array
from pmikit.collocations.measures import MEASURES, Contingency
from pmikit.corpus.corpus import Corpus
from pmikit.counts.selection import found_ids
from pmikit.options import check_top
from pmikit.phrases.ngrams import Ngrams, frequent_ngrams
from pmikit.phrases.settings import THRESHOLDS, Phrasing
from pmikit.results import Results
from pmikit.runtime.report import plural


@dataclass(frozen=True)
class Phrase:
    """A phrase, with a space between its words."""

    phrase: str
    count: int
    score: float
    words: tuple[str, ...]

    unprinted = ("words",)


class _Lookup:
    """Finds the count of any frequent n-gram, by its prefix's place and its last word."""

    def __init__(self, levels: list[Ngrams]) -> None:
        self._keys: list[Array] = [levels[0].words[:, 0]]
        self._counts = [levels[0].counts]
        for level in levels[1:-1]:
            keys = self._places(level.words[:, :-1]) << 32 | level.words[:, -1]
            order = np.argsort(keys)
            self._keys.append(keys[order])
            self._counts.append(level.counts[order])

    def _places(self, words: Array) -> Array:
        places = words[:, 0].astype(np.int64)
        for n in range(1, words.shape[1]):
            places = np.searchsorted(self._keys[n], places << 32 | words[:, n])
        return places

    def counts(self, words: Array) -> Array:
        return np.asarray(self._counts[words.shape[1] - 1][self._places(words)])


def _weakest_link(
    level: Ngrams, connecting: Array, lookup: _Lookup, total: int, measure: str
) -> Array:
    """Score each way to cut a phrase in two, less the connectors at the cut; keep the lowest."""
    length, scores = level.words.shape[1], np.full(len(level.counts), np.inf)
    for end in range(1, length):
        for start in range(end, length):
            fits = (
                ~connecting[:, end - 1]
                & ~connecting[:, start]
                & connecting[:, end:start].all(axis=1)
            )
            words = level.words[fits]
            halves = lookup.counts(words[:, :end]), lookup.counts(words[:, start:])
            cut = MEASURES[measure](Contingency.of(level.counts[fits], *halves, total))
            scores[fits] = np.minimum(scores[fits], cut)
    return scores


def find_phrases(corpus: Corpus, phrasing: Phrasing, top: int | None = None) -> Results[Phrase]:
    """List the phrases that reach the threshold."""
    top, measure = check_top(top), phrasing.measure or "npmi"
    levels = frequent_ngrams(corpus, phrasing.min_count, phrasing.max_length)
    lookup = _Lookup(levels)
    connectors = corpus.tokens.mask(found_ids(corpus.words, phrasing.connectors))
    least = THRESHOLDS[measure] if phrasing.min_score is None else phrasing.min_score
    names, found = corpus.words[: len(levels[0].counts)], []
    for level in levels[1:]:
        proper = ~connectors[level.words[:, 0]] & ~connectors[level.words[:, -1]]
        some = Ngrams(level.words[proper], level.counts[proper])
        scores = _weakest_link(some, connectors[some.words], lookup, corpus.token_count, measure)
        for n in np.flatnonzero(scores >= least):
            words = tuple(names[id] for id in some.words[n].tolist())
            found.append(Phrase(" ".join(words), int(some.counts[n]), float(scores[n]), words))
    found.sort(key=lambda row: (-round(row.score, 12), -row.count, row.phrase))
    # The highest NPMI goes to rare names whose words occur nowhere else.
    order = phrasing.sort or ("score" if phrasing.measure else "count")
    if order == "count":
        found.sort(key=lambda row: -row.count)
    caption = f"Found {plural(len(found), 'phrase')} with {measure} of {least:g} or more, "
    return Results(Phrase, found[:top], caption=caption + f"sorted by {order}.")
