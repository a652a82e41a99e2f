"""Answer queries: rank the sections, choose their passages, and make the hits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.hits import Hits, Passage
from pmikit.analysis.search.marking import marked
from pmikit.analysis.search.nearby import widened
from pmikit.analysis.search.postings import TOKEN_BYTES
from pmikit.analysis.search.query import Query
from pmikit.analysis.search.ranking import Ranked, Ranker
from pmikit.core.arrays import Array, owner, release, split_evenly, union
from pmikit.core.options import Settings, option, whole
from pmikit.corpus.columns import kept_types, values_at
from pmikit.corpus.passages import SHORTEST_PIECE, cuts_inside
from pmikit.runtime.report import plural
from pmikit.runtime.workspace import current

SECOND = 0.5  # the most that a section's other passages get of its score
QUERIES_AT_ONCE = 5000


@dataclass(frozen=True)
class SearchOptions(Settings):
    """Which passages are searched."""

    min_length: int = option(1, whole(1), "N", "Skip passages of fewer words, such as headings.")


class Found(NamedTuple):
    """A passage's score, and its tokens."""

    score: float
    start: int
    stop: int


class Search:
    """One call's search of a collection: in all its units or in some, for passages so long."""

    def __init__(
        self, collection: Collection, units: Array | None, least: int, top: int | None
    ) -> None:
        self._collection, self._least, self._top = collection, least, top
        self._allowed = None if units is None and least == 1 else self._sections(units)

    def _sections(self, units: Array | None) -> Array:
        collection = self._collection
        corpus, starts = collection.corpus, collection.starts
        allowed: Array = collection.lengths >= self._least
        if units is not None:
            allowed &= np.isin(corpus.tokens.units_of(starts[:-1]), units)
        if self._least > SHORTEST_PIECE:  # a long section may have only shorter passages
            bounds = union(starts, cuts_inside(corpus, starts[:-1][allowed], starts[1:][allowed]))
            long = owner(starts, bounds[:-1][np.diff(bounds) >= self._least])
            allowed &= np.bincount(long, minlength=len(allowed)) > 0
        return allowed

    def answers(self, queries: Sequence[Query]) -> Iterator[Hits]:
        """Yield each query's hits."""
        for first in range(0, len(queries), QUERIES_AT_ONCE):
            some = queries[first : first + QUERIES_AT_ONCE]
            found = self._found(some, [None] * len(some))
            self._fill(some, found)
            for query, own in zip(some, found, strict=True):
                yield self._hits(query, own)
                self._tidy()

    def _tidy(self) -> None:
        """Keep the pages of a saved model from adding up beyond the budget."""
        collection = self._collection
        arrays = [collection.corpus.ids, collection.corpus.forms.codes]
        arrays += [collection.vectors.matrix] if collection.vectors is not None else []
        if sum(array.nbytes for array in arrays) > current().budget / 4:
            for array in arrays:
                release(array)

    def _fill(self, queries: Sequence[Query], found: list[list[Found]]) -> None:
        """Where the words found too little, go on with passages that have only near words."""
        short = [n for n, own in enumerate(found) if self._top is None or len(own) < self._top]
        wider = widened(self._collection, [queries[n] for n in short])
        taken = [np.array([one.start for one in found[n]], np.int64) for n in short]
        for n, more in zip(short, self._found(wider, taken), strict=True):
            ceiling = SECOND * min(found[n][-1].score if found[n] else 1, 1)
            found[n] += [one._replace(score=ceiling * one.score) for one in more]
            found[n] = found[n][: self._top]

    def _ranked(self, queries: Sequence[Query], taken: Sequence[Array | None]) -> Iterator[Ranked]:
        """Rank for as many queries in one pass over the text as the budget allows."""
        collection = self._collection
        frequencies, room = collection.corpus.frequencies, current().free() / 2 / TOKEN_BYTES
        costs = np.array([frequencies[query.ids].sum() for query in queries], np.int64)
        fits = frequencies[list({id for query in queries for id in query.ids})].sum() <= room
        for low, high in split_evenly(costs, costs.sum() + 1 if fits else room):
            ids = np.array(sorted({id for query in queries[low:high] for id in query.ids}), int)
            ranker = Ranker(collection, collection.finder.find(ids))
            for query, starts in zip(queries[low:high], taken[low:high], strict=True):
                allowed = self._allowed
                if starts is not None:
                    allowed = np.ones(len(collection), bool) if allowed is None else allowed.copy()
                    allowed[owner(collection.starts, starts)] = False
                yield ranker.rank(query, allowed, self._top)
                self._tidy()

    def _found(self, queries: Sequence[Query], taken: Sequence[Array | None]) -> list[list[Found]]:
        """Return each query's passages, but for the sections of some that are taken."""
        if not queries:
            return []
        starts, rankings = self._collection.starts, list(self._ranked(queries, taken))
        sections = union(*(ranked.sections for ranked in rankings))
        cuts = cuts_inside(self._collection.corpus, starts[sections], starts[sections + 1])
        inside: dict[int, list[int]] = {}
        for section, cut in zip(owner(starts, cuts).tolist(), cuts.tolist(), strict=True):
            inside.setdefault(section, []).append(cut)
        return [self._passages(*both, inside) for both in zip(queries, rankings, strict=True)]

    def _passages(self, query: Query, ranked: Ranked, cuts: dict[int, list[int]]) -> list[Found]:
        starts, found = self._collection.starts, list[Found]()
        columns = ranked.sections, starts[ranked.sections], starts[ranked.sections + 1]
        for section, start, stop, score, exact in zip(
            *(column.tolist() for column in (*columns, ranked.scores, ranked.exact)), strict=True
        ):
            if section in cuts:
                found += self._shared(query, [start, *cuts[section], stop], score, exact)
            else:
                found.append(Found(score + exact, start, stop))
        return sorted(found, key=lambda one: -one.score)[: self._top]

    def _shared(self, query: Query, bounds: list[int], score: float, exact: bool) -> list[Found]:
        """Give a section's score to its best passage, and less to the others that have a term."""
        collection, rated = self._collection, []
        for start, stop in zip(bounds, bounds[1:], strict=False):
            words = set(collection.corpus.ids[start:stop].tolist())
            held = [term.id for term in query.terms if not words.isdisjoint(term.forms)]
            if len(query.spelled):
                is_exact = bool(np.diff(query.spelled.searchsorted([start, stop]))[0])
            else:
                is_exact = exact and words.issuperset(query.exact)
            if (held or is_exact) and stop - start >= self._least:
                rated.append((is_exact, 1 + float(collection.weights[held].sum()), start, stop))
        rated.sort(key=lambda one: one[:2], reverse=True)
        most = max((worth for _, worth, _, _ in rated), default=1)
        return [
            Found(SECOND * score * worth / most + is_exact if place else score + exact, start, stop)
            for place, (is_exact, worth, start, stop) in enumerate(rated)
        ]

    def _hits(self, query: Query, found: list[Found]) -> Hits:
        corpus, rows = self._collection.corpus, []
        starts = np.array([one.start for one in found], np.int64)
        stops = np.array([one.stop for one in found], np.int64)
        for one, unit, (source, line, row), (text, cosine, matched, near) in zip(
            found,
            corpus.tokens.units_of(starts).tolist(),
            corpus.origins.places(starts),
            marked(self._collection, query, starts, stops),
            strict=True,
        ):
            hit = Passage(
                cosine,
                source,
                line,
                values_at(corpus, unit),
                text,
                one.score,
                row,
                matched=_words(text, matched),
                near=_words(text, near),
                matched_spans=matched,
                near_spans=near,
                query=query.text,
            )
            rows.append(hit)
        one_source = len(corpus.origins.names) == 1
        caption = plural(len(rows), "passage")
        if one_source:
            caption += f" of {corpus.origins.names[0]}"
        return Hits(
            Passage,
            rows,
            caption=f"{caption}, best first." if rows else "",
            unprinted=["query", "source"] if one_source else ["query"],
            kept=kept_types(corpus),
        )


def _words(text: str, spans: tuple[tuple[int, int], ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text[start:stop].lower() for start, stop in spans))
