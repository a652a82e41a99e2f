"""Find words that are near a query's in meaning, for when its own find too few passages."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.query import Query, Term
from pmikit.core.arrays import best

NEAR = 0.4  # the least cosine of a word that is called near in meaning
NEIGHBOURS = 5  # of each term
AMONG = 20_000  # words, the most frequent
AT_ONCE = 128  # terms


def widened(collection: Collection, queries: Sequence[Query]) -> list[Query]:
    """Return the queries with each term's nearest words in the place of its forms."""
    asked = {term.id for query in queries for term in query.terms}
    ids = np.array(sorted(id for id in asked if collection.rows[id] >= 0), np.int64)
    neighbours: dict[int, tuple[int, ...]] = {}
    if len(ids):
        usable = (collection.rows >= 0) & ~collection.terms.is_function_word
        candidates = np.flatnonzero(usable)[:AMONG]
        matrix = collection.directions(candidates)
        for first in range(0, len(ids) if len(candidates) else 0, AT_ONCE):
            some = ids[first : first + AT_ONCE]
            cosines = collection.directions(some) @ matrix.T
            for id, row in zip(some.tolist(), cosines, strict=True):
                near = np.flatnonzero((row >= NEAR) & (candidates != id))
                neighbours[id] = tuple(candidates[near[best(row[near], NEIGHBOURS)]].tolist())

    def terms(query: Query) -> tuple[Term, ...]:
        kept = (term for term in query.terms if neighbours.get(term.id))
        return tuple(Term(neighbours[term.id], term.id, term.times) for term in kept)

    return [Query(query.text, terms(query)) for query in queries]
