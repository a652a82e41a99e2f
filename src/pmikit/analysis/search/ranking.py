"""Rank sections: all by BM25, and the best of them again by their meaning and by each other.

docs/explanation/search.md gives the formulas, and the data on which the weights were chosen.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.postings import Postings
from pmikit.analysis.search.query import Query
from pmikit.analysis.search.sample import Sample
from pmikit.core.arrays import Array, best, unit_rows

K1, B = 1.5, 0.75  # of BM25
POOL = 50  # sections that are ranked again
FUNCTION_WORDS, PAIRS, NEAREST, COSINE = 0.6, 0.25, 0.25, 0.5  # beside 1 for BM25
OPENING, OPENING_TOKENS = 0.3, 40
FEEDBACK, TEMPERATURE = 0.5, 0.1
SUPPORT = 0.25
TRUSTED_FROM = 20_000  # tokens; the vectors of a smaller corpus make the ranking worse
TINY = 1e-20


@dataclass(frozen=True, eq=False)
class Ranked:
    """Sections, best first. A score is up to 1; `exact` flags those with the words as typed."""

    sections: Array
    scores: Array
    exact: Array


def _idf(holding: float, sections: int) -> float:
    return float(np.log1p((sections - holding + 0.5) / (holding + 0.5)))


def _scaled(values: Array) -> Array:
    return np.asarray(values / max(values.max(), TINY))


class Ranker:
    """Ranks for the queries whose words some postings hold."""

    def __init__(self, collection: Collection, postings: Postings) -> None:
        self._collection, self._postings = collection, postings
        lengths = collection.lengths
        self._damping = (K1 * (1 - B + B * lengths / lengths.mean())).astype(np.float32)
        self._known: dict[tuple[int, ...], tuple[Array, Array, float]] = {}

    def _term(self, forms: tuple[int, ...]) -> tuple[Array, Array, float]:
        """Return the sections that have a term, its BM25 in each, and its weight."""
        if forms not in self._known:
            sections, counts = self._postings.of(forms)
            idf, counts = _idf(len(sections), len(self._collection)), counts.astype(np.float32)
            # A word that recurs where it occurs is a subject, and not a way of speaking.
            idf *= (float(counts.sum()) / max(len(sections), 1)) ** 0.5
            self._known[forms] = sections, idf * counts / (counts + self._damping[sections]), idf
        return self._known[forms]

    def _exact(self, query: Query) -> Array:
        """Return the sections that have all of a query's words, as they were typed."""
        if len(query.spelled):
            return np.unique(self._collection.sections.units_of(query.spelled))
        if not query.exact:
            return np.empty(0, np.int64)
        rarest, *others = sorted(query.exact, key=self._collection.corpus.frequencies.__getitem__)
        held = self._postings.of((rarest,))[0]
        for id in others:
            own = self._postings.sections[self._postings.starts[id] : self._postings.starts[id + 1]]
            held = held[own.take(own.searchsorted(held), mode="clip") == held]
        return held

    def rank(self, query: Query, allowed: Array | None, top: int | None) -> Ranked:
        """Rank the allowed sections that have a term. The first do not depend on `top`."""
        bm25, exact = np.zeros(len(self._collection), np.float32), self._exact(query)
        for term in query.terms:
            sections, scores, _ = self._term(term.forms)
            np.add.at(bm25, sections, scores * term.times)
        for id in query.function_words:  # these add only to what the terms have found
            sections, scores, _ = self._term((id,))
            own = bm25.take(sections)
            bm25[sections] = own + (own > 0) * (FUNCTION_WORDS * scores)
        bm25[exact] = np.maximum(bm25[exact], 1e-6)  # it may be spelled by other words
        if allowed is not None:
            bm25 *= allowed
            exact = exact[allowed[exact]]
        most = None if top is None else max(top, POOL)
        found = exact[best(bm25[exact], most)]
        scores, count = bm25[found], len(found)
        if most is None or count < most:
            bm25[exact] = 0
            others = self._best(query, bm25, most and most - count)
            found, scores = np.append(found, others), np.append(scores, bm25[others])
        if not len(found):
            return Ranked(found, np.empty(0), np.empty(0, bool))
        exact, highest = np.arange(len(found)) < count, float(scores[:POOL].max())
        scores = scores.astype(float) / highest
        scores[:POOL] = self._again(query, found[:POOL], scores[:POOL], highest)
        scores[POOL:] = scores[:POOL].min() * scores[POOL:] / (1 + scores[POOL:])
        order = best(scores + exact, top)
        return Ranked(found[order], scores[order], exact[order])

    def _best(self, query: Query, bm25: Array, top: int | None) -> Array:
        """Return the best sections. Those of one rare term show how good they must be."""
        lists, least = (self._term(term.forms)[0] for term in query.terms), TINY
        if top and (long := [sections for sections in lists if len(sections) >= top]):
            least = max(np.partition(bm25.take(min(long, key=len)), -top)[-top], least)
        found = (bm25 >= least).nonzero()[0]
        return found[best(bm25.take(found), top)]

    def _again(self, query: Query, pool: Array, bm25: Array, highest: float) -> Array:
        starts = self._collection.starts
        sample = Sample(self._collection, query, starts[pool], starts[pool + 1])
        meaning, overlaps = sample.meaning(), sample.overlaps()
        directions, nearest = meaning.directions, meaning.nearest
        if self._collection.corpus.token_count < TRUSTED_FROM:
            directions, nearest = np.zeros_like(directions), nearest == 1
        words = PAIRS * self._pairs(query, sample) + OPENING * self._opening(query, sample, pool)
        scores = bm25 + words / highest + NEAREST * (nearest @ sample.shares)
        scores = _scaled(scores + COSINE * np.maximum(directions @ meaning.asked, 0))

        # Feedback: a section gains from being like the very best ones.
        trust = np.exp((scores - 1) / TEMPERATURE).astype(np.float32)
        if directions.any():
            likeness = directions @ unit_rows((trust @ directions)[None])[0]
        else:
            likeness = overlaps @ trust + trust
        scores += FEEDBACK * _scaled(np.maximum(likeness, 0))
        # Support: and from the scores of those that share most of its words (Diaz, 2005).
        links = np.square(np.square(overlaps, dtype=float))
        totals = links.sum(axis=1)
        support = np.where(totals > 0, links @ scores / np.maximum(totals, TINY), scores.mean())
        return _scaled(scores + SUPPORT * support)

    def _opening(self, query: Query, sample: Sample, pool: Array) -> Array:
        """Add up the weights of the terms near the start, where a text names its subject."""
        at = (sample.terms >= 0).nonzero()[0]
        places = sample.positions[at] - self._collection.starts[pool][sample.spans[at]]
        at, held = at[places < OPENING_TOKENS], np.zeros((len(pool), len(query.terms)))
        held[sample.spans[at], sample.terms[at]] = 1
        return np.asarray(held @ [self._term(term.forms)[2] * term.times for term in query.terms])

    def _pairs(self, query: Query, sample: Sample) -> Array:
        """Add up the lower weight of each two terms that stand side by side, as in the query."""
        scores = np.zeros(sample.count)
        terms, spans = sample.terms[sample.kept], sample.spans[sample.kept]
        at = np.flatnonzero((terms[:-1] >= 0) & (terms[1:] >= 0) & (spans[:-1] == spans[1:]))
        met = zip(spans[at].tolist(), terms[at].tolist(), terms[at + 1].tolist(), strict=True)
        pairs, idfs = set(query.pairs), [self._term(term.forms)[2] for term in query.terms]
        for span, first, second in dict.fromkeys(met):
            if (first, second) in pairs:
                scores[span] += min(idfs[first], idfs[second])
        return scores
