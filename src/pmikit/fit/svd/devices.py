"""Where the solver's arrays live: on the CPU, in panels of rows, or on a GPU, whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from pmikit.core.arrays import Array, library, on_host, on_same_device
from pmikit.fit.gpu.table import GpuTable
from pmikit.fit.svd.products import LANE, Operator, lanes
from pmikit.runtime.scratch import SpillStore
from pmikit.scores.background import Background
from pmikit.scores.streamed import Streamed

R = TypeVar("R")

PANEL_ROWS = 2048


class Cpu:
    """BLAS runs single-threaded on fixed panels, whose sums are added in order.

    That gives the same bytes for any number of threads, and no idle BLAS thread spins against ours.
    """

    xp: Any = np

    def __init__(self, operator: Operator, store: SpillStore, pool: ThreadPoolExecutor) -> None:
        self.size = operator.shape[1]
        self.gram, self.times, self.keep = operator.gram, operator.times, store.put
        self._pool, self._threads = pool, operator.threads

    def block(self) -> Any:
        """Return a block of zeros."""
        return lanes(self.size)

    def panels(self, function: Callable[[slice], R]) -> Iterator[R]:
        """Apply a function to each panel of rows, in order."""
        starts, step = range(0, self.size, PANEL_ROWS), 8 * self._threads
        for first in range(0, len(starts), step):
            some = [slice(start, start + PANEL_ROWS) for start in starts[first : first + step]]
            yield from self._pool.map(function, some)


@dataclass(frozen=True, eq=False)
class Gpu:
    """The scores on a GPU. It serves both as an `Operator` and as the solver's device."""

    table: GpuTable
    background: Background | None
    squared_lengths: Array | None = None

    @classmethod
    def of(cls, scores: Streamed) -> Gpu:
        """Score a table on the GPU, copying its counts there if need be."""
        counts, formula = scores.table, scores.formula
        if not isinstance(counts, GpuTable):
            counts = GpuTable.of(counts, scores.shape[1])
        words, contexts = (
            on_same_device(counts.data, mass) for mass in (formula.word_mass, formula.context_mass)
        )
        formula = replace(formula, word_mass=words, context_mass=contexts)
        scored = formula.sparse_part(replace(counts, data=counts.data.astype(np.float64)))
        assert isinstance(scored, GpuTable)
        table = replace(scored, data=scored.data.astype(np.float32))
        return cls(table, formula.background, formula.squared_lengths(scored))

    @property
    def xp(self) -> Any:
        """The module that makes arrays here."""
        return library(self.table.data)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""
        return self.table.height, self.table.width

    @property
    def size(self) -> int:
        """The length of a basis vector."""
        return self.table.width

    def row_lengths(self) -> Array:
        """Return the length of each row of scores."""
        return np.asarray(np.sqrt(on_host(self.squared_lengths), dtype=np.float64))

    def turned(self, rows: int) -> Gpu:
        """Return the transpose of the first rows."""
        background = self.background and self.background.leading(rows).transposed
        return Gpu(self.table.leading(rows).transposed(), background)

    @cached_property
    def _transposed(self) -> Gpu:
        return self.turned(self.table.height)

    def times(self, block: Array, out: Array | None = None) -> Array:
        """Return `table @ block`, and copy to `out` as many of its columns as that takes."""
        product = self.table.times(block := self.xp.asarray(block))
        if self.background:
            product += self.background.times(block)
        if out is not None:
            out[:] = product[:, : out.shape[1]]
        return product

    def gram(self, block: Array, between: Array | None = None) -> Array:
        """Return `table.T @ table @ block`. `between` is the `out` of the first product."""
        return self._transposed.times(self.times(block, between))

    def keep(self, array: Any) -> Any:
        """Hold on to a finished part of the basis."""
        return array

    def block(self) -> Any:
        """Return a block of zeros."""
        return self.xp.zeros((self.size, LANE), np.float32)

    def panels(self, function: Callable[[slice], R]) -> Iterator[R]:
        """Apply a function to all the rows at once."""
        yield function(slice(None))
