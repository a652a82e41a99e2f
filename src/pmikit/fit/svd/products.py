"""The score table as the solver sees it: something to multiply blocks of 64 columns by."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from pmikit.core.arrays import Array, chunks, split_evenly
from pmikit.counts.table import Block
from pmikit.fit.panels import aligned
from pmikit.fit.svd.tiles import Tile
from pmikit.runtime.scratch import Held, SpillStore, fetch, mapped
from pmikit.runtime.workspace import current
from pmikit.scores.background import Background

LANE = 64
# Each group of rows has its own dense sum, and the sums are added in order. So the result does not
# depend on the number of threads, and a group must be large enough to pay for its sum.
CELLS_A_COLUMN = 80
MOST_GROUPS = 64
COLUMN_COST = 4  # streaming a row of the block takes as long as this many cells


def lanes(rows: int) -> Array:
    """Return a block of zeros whose rows each start on a cache line."""
    return aligned(rows, LANE)


def lane_of(columns: Array) -> Array:
    """Return a block that begins with some columns."""
    block = lanes(len(columns))
    for start, rows in chunks(columns):
        block[start : start + len(rows), : rows.shape[1]] = rows
    return block


@dataclass(frozen=True, eq=False)
class _Product:
    """One multiplication, which a thread or a worker applies to a group of tiles."""

    block: Held
    offset: Held | None  # the background's share of `table @ block`
    tuned: bool
    back: bool  # whether to multiply by the transpose as well
    keep: bool  # whether the rows of `table @ block` are wanted
    out: Array | None = None  # where a thread writes its rows; a worker returns them

    def __call__(self, tiles: list[Tile]) -> tuple[Array | None, Array | None]:
        block = mapped(self.block)
        forward, backward = [], lanes(len(block)) if self.back else None
        for tile in tiles:
            rows = lanes(len(tile.squared_lengths))
            if self.offset is not None:
                rows += fetch(self.offset[tile.span])
            (multiply_quickly if self.tuned else multiply_plainly)(tile, block, rows, backward)
            if self.out is not None:
                self.out[tile.span] = rows[:, : self.out.shape[1]]
            elif self.keep:
                forward.append(rows)
        return np.concatenate(forward) if forward else None, backward


def multiply_quickly(tile: Tile, block: Array, rows: Array, back: Array | None) -> None:
    """Add `tile @ block` to `rows`, and then `tile.T @ rows` to `back`."""
    from pmikit.fit import kernels

    arrays = tile.arrays()
    kernels.forward(arrays, block, rows)
    if back is not None:
        kernels.backward(arrays, rows, back)


def multiply_plainly(tile: Tile, block: Array, rows: Array, back: Array | None) -> None:
    """The readable twin of `multiply_quickly`."""
    table = tile.to_scipy(len(block))
    rows += table @ block
    if back is not None:
        back += table.T @ rows


def block_times(block: Block, dense: Array, *, tuned: bool) -> Array:
    """Multiply some sparse rows by a dense array of any width. SciPy is the kernel's twin."""
    if not tuned:
        return np.asarray(block.to_scipy() @ dense)
    from pmikit.fit import kernels

    out, dense = np.zeros((block.height, dense.shape[1]), np.float32), dense.view()
    dense.flags.writeable = False  # so that one compiled kernel serves memory and files
    kernels.add_rows(block.indptr, block.indices, block.data, dense, out)
    return out


@dataclass(frozen=True, eq=False)
class Operator:
    """The sparse part of the scores, plus any background."""

    tiles: list[Tile]
    shape: tuple[int, int]
    background: Background | None
    tuned: bool
    threads: int = 1
    xp: ClassVar[Any] = np

    def row_lengths(self) -> Array:
        """Return the length of each row of scores."""
        return np.asarray(np.sqrt(np.concatenate([tile.squared_lengths for tile in self.tiles])))

    def _run(self, block: Array, out: Array | None, *, back: bool) -> Iterator[Array]:
        """Write `table @ block` to `out`. With `back`, yield the parts of `table.T` times that."""
        cells = np.array([tile.cells for tile in self.tiles])
        costs = cells + np.array([COLUMN_COST * tile.columns + 1 for tile in self.tiles])
        # A power of two divides evenly among the usual numbers of cores.
        groups = 2 ** int(
            np.log2(np.clip(cells.sum() / (CELLS_A_COLUMN * len(block)), 2, MOST_GROUPS))
        )
        tasks = [self.tiles[a:b] for a, b in split_evenly(costs, costs.sum() / groups + 1)]
        offset = self.background.times(block) if self.background else None
        workspace, store = current(), SpillStore.for_tasks()
        held = None if offset is None else store.put(offset)
        product = _Product(store.put(block), held, self.tuned, back, out is not None)
        ahead = workspace.ahead(8 * block.nbytes)
        if workspace.backend.shares_memory:
            product = replace(product, out=out)
            if not back:  # no sums are kept, so any thread may take any tile
                tasks, ahead = [[tile] for tile in self.tiles], len(self.tiles)
        at = 0
        for rows, sums in workspace.backend.map(product, tasks, self.threads, ahead):
            if out is not None and rows is not None:
                out[at : (at := at + len(rows))] = rows[:, : out.shape[1]]
            if sums is not None:
                yield sums
        store.clear()

    def times(self, block: Array) -> Array:
        """Return `table @ block`."""
        list(self._run(block, out := lanes(self.shape[0]), back=False))
        return out

    def gram(self, block: Array, between: Array | None = None) -> Array:
        """Return `table.T @ table @ block`, in one pass over the table.

        `between` gets as many columns of `table @ block` as it takes.
        """
        forward = lanes(self.shape[0]) if self.background else between
        parts = self._run(block, forward, back=True)
        total = next(parts)
        for sums in parts:
            total += sums
        if self.background and forward is not None:
            total += self.background.transposed.times(forward)
            if between is not None:
                between[:] = forward[:, : between.shape[1]]
        return total
