"""The words of a few stretches of text, set beside those of a query."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.postings import runs
from pmikit.analysis.search.query import Query
from pmikit.core.arrays import Array, ranges, unit_rows
from pmikit.runtime.workspace import current

LARGE = 2**16  # tokens, from which the memory is checked
TOKEN_BYTES = 64
ALMOST = np.float32(0.99999)  # no other word is as near as a form of the term


@dataclass(frozen=True, eq=False)
class Meaning:
    """The direction of each span and of the query, and how near their words are.

    `cosines` has a row for each cell and a column for each term. A form of the term has a one,
    whether or not it has a vector. `nearest` has each span's highest, or zero.
    """

    directions: Array
    asked: Array
    cosines: Array
    nearest: Array


class Sample:
    """Some spans of tokens, and how they compare with a query.

    For each token, `ids` gives its word, `spans` its span, and `terms` the term that it is a form
    of, or -1. `kept` leaves out the function words. A **cell** is a kept word in one span, and its
    weight is the word's own times the root of its count there.
    """

    def __init__(self, collection: Collection, query: Query, starts: Array, stops: Array) -> None:
        self._collection, self._query, self.count = collection, query, len(starts)
        self.lengths = stops - starts
        if (tokens := int(self.lengths.sum())) > LARGE:
            needed = (TOKEN_BYTES + 4 * len(query.terms)) * tokens
            current().require(
                needed, f"searching {tokens:,} words at once", "build the model again"
            )
        self.positions = ranges(starts, self.lengths)
        self.ids = collection.corpus.ids.take(self.positions)
        self.spans = np.arange(self.count).repeat(self.lengths)
        self.terms = query.terms_of(self.ids)
        self.kept = (self.terms >= 0) | ~collection.terms.is_function_word.take(self.ids)
        cells, counts = runs(np.sort((self.spans << 32 | self.ids)[self.kept]))
        self.cell_spans, self.cell_ids = cells >> 32, cells & 0xFFFFFFFF
        self._weights = np.sqrt(counts, dtype=np.float32) * collection.weights.take(self.cell_ids)
        weights = [collection.weights[term.id] * term.times for term in query.terms]
        self.shares = np.array(weights, np.float32) / sum(weights)  # of each term in the query

    def overlaps(self) -> Array:
        """Return the cosine of each two spans' weights, and zero for a span with itself."""
        ids, spans, weights = self.cell_ids, self.cell_spans, self._weights
        lengths = np.sqrt(np.bincount(spans, weights**2, self.count))
        words, counts = runs(np.sort(ids))
        shared = words[counts > 1]  # no other word adds to a product
        columns = np.full(len(self._collection.weights), -1, np.int32)
        columns[shared] = np.arange(len(shared))
        table = np.zeros((self.count, len(shared) + 1), np.float32)
        table[spans, columns.take(ids)] = weights / lengths.take(spans)
        table[:, -1] = 0
        products: Array = table @ table.T
        np.fill_diagonal(products, 0)
        return products

    def meaning(self) -> Meaning:
        """Compare the spans with the query by their words' vectors."""
        collection, ids = self._collection, self.cell_ids
        asked = collection.directions(np.array([term.id for term in self._query.terms], np.int64))
        sums = np.zeros((self.count, asked.shape[1]), np.float32)
        cosines = np.zeros((len(ids), len(asked)), np.float32)
        bounds = self.cell_spans.searchsorted(np.arange(self.count + 1))
        if collection.vectors is not None:
            matrix, rows, scales = (
                collection.vectors.matrix,
                collection.rows[ids],
                collection.scales(ids),
            )
            weights, columns = self._weights * scales, np.ascontiguousarray(asked.T)
            for span, (low, high) in enumerate(pairwise(bounds.tolist())):
                own = matrix.take(rows[low:high], axis=0)  # which stays in the cache
                np.dot(weights[low:high], own, out=sums[span])
                np.dot(own, columns, out=cosines[low:high])
            cosines = np.minimum(cosines * scales[:, None], ALMOST)
        terms = self._query.terms_of(ids)
        matched = (terms >= 0).nonzero()[0]
        cosines[matched, terms[matched]] = 1
        nearest, filled = np.zeros((self.count, len(asked)), np.float32), bounds[1:] > bounds[:-1]
        if cosines.size:
            nearest[filled] = np.maximum(np.maximum.reduceat(cosines, bounds[:-1][filled]), 0)
        return Meaning(unit_rows(sums), unit_rows((self.shares @ asked)[None])[0], cosines, nearest)
