"""A table that is counted once and then read several times, from memory or from scratch files."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from pmikit.core.arrays import Array, edges, split_evenly
from pmikit.counts.table import BLOCK_BYTES, BLOCK_CELLS, Block, Blocks
from pmikit.runtime.scratch import Held, SpillStore, fetch
from pmikit.runtime.workspace import current

R = TypeVar("R")

MOST_BANDS = 256  # of a transposition, which reads each block in this many pieces


@dataclass(frozen=True, eq=False)
class CachedBlock:
    """A `Block` whose cells may be on disk."""

    first: int
    indptr: Array
    indices: Held
    data: Held

    @classmethod
    def of(cls, store: SpillStore, block: Block) -> CachedBlock:
        """Put a block on a store, in single precision. One that was cached is not copied."""
        cells = block.indices, block.data
        if block.data.dtype != np.float32:  # a counted block has room for more cells than it holds
            cells = block.indices.copy(), block.data.astype(np.float32)
        return cls(block.first, block.indptr, *map(store.put, cells))


def _apply(width: int, transform: Callable[[Block], R], part: CachedBlock) -> R:
    return transform(Block(part.first, width, part.indptr, fetch(part.indices), fetch(part.data)))


@dataclass(frozen=True, eq=False)
class CachedTable:
    """Blocks of counts, in order."""

    parts: list[CachedBlock]
    width: int

    @classmethod
    def of(cls, table: Blocks, width: int, store: SpillStore) -> CachedTable:
        """Read or count a whole table, and keep it."""
        return cls(list(table.blocks(partial(CachedBlock.of, store))), width)

    @property
    def cells(self) -> int:
        """The number of seen cells."""
        return sum(len(part.data) for part in self.parts)

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows."""
        workspace, apply = current(), partial(_apply, self.width, transform)
        threads = workspace.threads_within(workspace.free() / 2, BLOCK_BYTES)
        ahead = workspace.ahead(BLOCK_BYTES)
        return workspace.backend.map_batched(apply, self.parts, threads, ahead)

    def transposed(self, store: SpillStore) -> CachedTable:
        """Return the table by columns. Only one band of them is in memory at a time."""
        lengths = sum(self.blocks(_column_lengths), np.zeros(self.width, np.int64))
        bands = split_evenly(lengths + 1, max(BLOCK_CELLS, self.cells / MOST_BANDS))
        passing = SpillStore(0)
        cuts = np.array([*(low for low, _ in bands), self.width])
        sorted_blocks, parts = list(self.blocks(partial(_by_columns, passing, cuts))), []
        for n, (low, high) in enumerate(bands):
            cells = np.concatenate([fetch(held[at[n] : at[n + 1]]) for held, at in sorted_blocks])
            cells = cells[np.argsort(cells[:, 0], kind="stable")]
            block = Block(low, 0, edges(lengths[low:high]), cells[:, 1], cells[:, 2].view("f4"))
            parts.append(CachedBlock.of(store, block))
        passing.clear()
        return CachedTable(parts, sum(len(part.indptr) - 1 for part in self.parts))


def _column_lengths(block: Block) -> Array:
    return np.bincount(block.indices, minlength=block.width)


def _by_columns(store: SpillStore, cuts: Array, block: Block) -> tuple[Held, Array]:
    """Store a block's cells as (column, row, count) in that order, and find each band's start."""
    turned = block.to_scipy().tocsc().tocoo()
    cells = turned.col, turned.row + block.first, turned.data.view(np.int32)
    return store.put(np.stack(cells, 1, dtype=np.int32)), np.searchsorted(turned.col, cuts)
