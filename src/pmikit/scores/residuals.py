"""Residuals: how far each count lies from chance, in about its standard errors.

PMI gives a pair that was seen twice by accident a higher score than most real pairs. A residual
grows with the evidence. With `a` for a total over the root of the table's sum, so that chance
predicts `a[w] a[c]`,

    residual(w, c) = (n(w, c) - a[w] a[c]) / sqrt( (a[w] + PRIOR) (a[c] + PRIOR) )

Without the prior this is Pearson's (O - E) / sqrt(E). It is a sparse table less a table of rank
one, so the solvers take it at any size, as they do add-k.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block
from pmikit.scores.background import Background
from pmikit.scores.formula import Formula
from pmikit.scores.settings import Scoring

PRIOR = 3.0  # docs/explanation/baskets.md gives the evidence


@dataclass(frozen=True, eq=False)
class Chance(Background):
    """The table `-rows[w] * columns[c]`, plus `own[w]` where `w` is `c`."""

    own: Array

    @property
    def _size(self) -> int:
        return min(len(self.rows), len(self.columns))

    def at(self, rows: Any, columns: Any) -> Any:
        """Return some cells."""
        return (rows == columns) * self.own[rows] - self.rows[rows] * self.columns[columns]

    @cached_property
    def squared_lengths(self) -> Array:
        """The squared length of each row."""
        lengths: Array = self.rows**2 * (self.columns**2).sum()
        both = slice(self._size)
        lengths[both] += self.own[both] * (
            self.own[both] - 2 * self.rows[both] * self.columns[both]
        )
        return lengths

    @cached_property
    def transposed(self) -> Chance:
        """The same table with rows and columns exchanged."""
        own = np.zeros_like(self.columns)
        own[: self._size] = self.own[: self._size]
        return replace(self, rows=self.columns, columns=self.rows, own=own)

    def times(self, block: Array) -> Array:
        """Multiply the table by a dense block."""
        # einsum adds in one order, where BLAS's would depend on its number of threads.
        along = np.einsum("i,ij->j", self.columns, block).astype(block.dtype)
        product: Array = -self.rows.astype(block.dtype)[:, None] * along
        both = slice(self._size)
        product[both] += self.own[both].astype(block.dtype)[:, None] * block[both]
        return product


def _sums(without_diagonal: bool, block: Block) -> tuple[Array, Array]:
    cells = block.data.astype(np.float64)
    if without_diagonal:
        cells *= block.rows() != block.indices
    return block.row_sums(cells), np.bincount(block.indices, cells, block.width)


@dataclass(frozen=True, eq=False)
class Residuals(Formula):
    """The formula of residuals. If the table is `symmetric`, its own diagonal is not used.

    The totals are the table's sums, even for baskets. Numbers of baskets would put most pairs of
    popular items above chance, only because large baskets hold both.
    """

    symmetric: bool = False

    @classmethod
    def of_table(cls, counts: Counts) -> Residuals:
        """Sum the table."""
        rows, columns = [], np.zeros(counts.shape[1])
        for some, others in counts.table.blocks(partial(_sums, counts.symmetric)):
            rows.append(some)
            columns += others
        if not (total := float(columns.sum())):
            raise InputError(
                "no two different items occur together, so there is nothing to embed. Check that "
                "each basket was split into its items, or that the table has counts off its "
                "diagonal."
            )
        masses = np.concatenate(rows), columns
        return cls(*masses, total, Scoring(), clip=False, symmetric=counts.symmetric)

    def _weights(self, mass: Any) -> Any:
        return (mass / math.sqrt(self.total) + PRIOR) ** -0.5

    def _expected(self, mass: Any) -> Any:
        return mass / math.sqrt(self.total) * self._weights(mass)

    @cached_property
    def background(self) -> Chance:
        """What the unseen cells score, and the diagonal of a symmetric table.

        Each item scores with itself about the length that chance gives a frequent item's row. So
        two items that go together are alike, and an item with little evidence is near to none.
        """
        rows, columns = self._expected(self.word_mass), self._expected(self.context_mass)
        own = np.zeros_like(rows)
        if self.symmetric:
            noise = np.sqrt((columns * self._weights(self.context_mass)).sum())
            own = noise * (rows > 0) + rows * columns
        return Chance(rows, columns, False, own)

    def sparse_part(self, block: Block) -> Block:
        """Return the seen cells' scores, less the background."""
        scores = block.data * block.spread(self._weights(self.word_mass))
        scores *= self._weights(self.context_mass)[block.indices]
        if self.symmetric:
            scores *= block.rows() != block.indices
        return replace(block, data=scores)

    def row(self, counts: Array, word_mass: float) -> Array:
        """Return the scores of a dense row of counts, for a word that is not in the table."""
        excess = counts - word_mass * self.context_mass / self.total
        return np.asarray(excess * self._weights(word_mass) * self._weights(self.context_mass))
