"""The sparse part of the scores, laid out for multiplying: in tiles of rows, each held by columns.

A product with a dense block is bound by memory. Row by row, every cell fetches a row of the block
from anywhere in it. In a tile, the block is streamed past once, and all the jumping about is among
the tile's own 2,048 rows, which fit in a core's second-level cache. That is four times as fast.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np

from pmikit.core.arrays import Array, edges, ranges
from pmikit.counts.table import Block
from pmikit.runtime.scratch import Held, SpillStore, fetch
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current
from pmikit.scores.formula import Formula
from pmikit.scores.streamed import Streamed

TILE_ROWS = 2048
BYTES_A_CELL = 32  # while a tile is made

# Some rows of a tile: their numbers in it, where their cells start, and the columns and values.
Part: TypeAlias = tuple[Array, Array, Array, Array]


def is_large(shape: tuple[int, int]) -> bool:
    """Tell whether a table of this shape is worth the kernels. A wide one is mostly empty."""
    height, width = shape
    return worth_compiling(height * max(min(height, width), width / 4) / 10)


def most_cells(width: int) -> int:
    """Return the cells at which a tile is closed early, so that dense rows take little room."""
    return 16 * max(width, 2**14)


def packing(filled: int, cells: int) -> tuple[Array, tuple[Array, Array, Array, Array]]:
    """Return the room for a tile, and its four arrays, which are still to be filled."""
    packed = np.empty(8 * filled + 4 + 6 * cells, np.uint8)
    return packed, _unpacked(packed, filled, cells)


def _unpacked(packed: Array, filled: int, cells: int) -> tuple[Array, Array, Array, Array]:
    columns, starts, values, rows = np.split(packed, 4 * np.cumsum([filled, filled + 1, cells]))
    return columns.view("i4"), starts.view("i4"), values.view("f4"), rows.view("u2")


@dataclass(frozen=True, eq=False)
class Tile:
    """Some consecutive rows. `packed` holds the four arrays of `arrays`, end to end."""

    first: int
    columns: int  # that are not empty
    cells: int
    packed: Held
    squared_lengths: Array

    @property
    def span(self) -> slice:
        """The rows, as a slice of the whole table's."""
        return slice(self.first, self.first + len(self.squared_lengths))

    def arrays(self) -> tuple[Array, Array, Array, Array]:
        """Return the filled columns, where their cells start, and the cells' values and rows."""
        return _unpacked(fetch(self.packed), self.columns, self.cells)

    def to_scipy(self, width: int) -> Any:
        """Return the tile as a SciPy array."""
        from scipy.sparse import csc_array

        columns, starts, values, rows = self.arrays()
        indptr = starts[np.searchsorted(columns, np.arange(width + 1))]
        return csc_array((values, rows, indptr), shape=(len(self.squared_lengths), width))


@dataclass(frozen=True, eq=False)
class _Strip:
    """Scored rows on their way to a tile."""

    first: int
    lengths: Array
    indices: Held
    values: Held
    squared_lengths: Array


def ppmi_quickly(formula: Formula, block: Block) -> Block:
    """The tuned twin of `Formula.sparse_part`, for PPMI with no background."""
    from pmikit.fit.svd.tile_kernels import above_chance

    size = len(block.data)
    indptr = np.zeros(block.height + 1, np.int64)
    indices, ratios = np.empty(size, np.int32), np.empty(size, np.float32)
    seen = block.data if block.data.dtype == np.float32 else np.asarray(block.data, np.float64)
    counts = np.array(block.indptr), block.indices, seen
    masses = tuple(
        np.array(m, float) for m in (formula.word_mass[block.span], formula.context_mass)
    )
    total = formula.total / np.exp(formula.scoring.shift / formula.log(math.e))
    above_chance(counts, (masses[0], masses[1]), total, (indptr, indices, ratios))
    scores = formula.damped(formula.log(ratios[: indptr[-1]]))
    return replace(block, indptr=indptr, indices=indices[: indptr[-1]], data=scores)


def scored_cells(formula: Formula, block: Block, *, tuned: bool) -> Block:
    """Return the sparse part of a block's scores."""
    quickly = tuned and formula.clip and not formula.background
    if quickly:
        return ppmi_quickly(formula, block)
    return formula.sparse_part(replace(block, data=np.asarray(block.data, np.float64)))


def _strips(formula: Formula, store: SpillStore, tuned: bool, block: Block) -> list[_Strip]:
    """Score a block of counts, and cut it wherever a new tile must start."""
    scored = scored_cells(formula, block, tuned=tuned)
    squares = formula.squared_lengths(scored).astype(np.float64)
    values = np.asarray(scored.data, np.float32)
    cuts = sorted({0, *range(-block.first % TILE_ROWS, block.height, TILE_ROWS), block.height})
    strips = []
    for low, high in pairwise(cuts):
        indptr = scored.indptr[low : high + 1]
        cells = [array[indptr[0] : indptr[-1]] for array in (scored.indices, values)]
        indices, data = (store.put(array.copy()) for array in cells)
        strips.append(_Strip(block.first + low, np.diff(indptr), indices, data, squares[low:high]))
    return strips


def _batches(blocks: Iterable[list[_Strip]], width: int) -> Iterator[list[_Strip]]:
    batch: list[_Strip] = []
    cells = 0
    for strips in blocks:
        for strip in strips:
            if batch and (strip.first % TILE_ROWS == 0 or cells >= most_cells(width)):
                yield batch
                batch, cells = [], 0
            batch.append(strip)
            cells += len(strip.values)
    yield batch


def _tile(width: int, store: SpillStore, tuned: bool, strips: list[_Strip]) -> Tile:
    first, parts = strips[0].first, []
    for strip in strips:
        rows = np.arange(len(strip.lengths)) + (strip.first - first)
        parts.append((rows, edges(strip.lengths), fetch(strip.indices), fetch(strip.values)))
    squares = np.concatenate([strip.squared_lengths for strip in strips])
    return _packed(first, parts, width, squares, store, tuned=tuned)


def _tally_plainly(indices: Array, lengths: Array) -> None:
    lengths += np.bincount(indices, minlength=len(lengths))


def scatter_plainly(part: Part, cursors: Array, values: Array, rows: Array) -> None:
    """The readable twin of `tile_kernels.scatter`."""
    names, ends, columns, data = part
    order = np.argsort(columns, kind="stable")
    lengths = np.bincount(columns, minlength=len(cursors))
    at = ranges(cursors, lengths)
    values[at], rows[at] = data[order], np.repeat(names, np.diff(ends))[order]
    cursors += lengths


def _packed(
    first: int, parts: list[Part], width: int, squares: Array, store: SpillStore, *, tuned: bool
) -> Tile:
    """Sort some rows by column, into a tile."""
    tally, scatter, lengths = _tally_plainly, scatter_plainly, np.zeros(width, np.int32)
    if tuned:
        from pmikit.fit.svd import tile_kernels

        tally, scatter = tile_kernels.tally_columns, tile_kernels.scatter
    for _, _, indices, _ in parts:
        tally(indices, lengths)
    filled, cursors = np.flatnonzero(lengths), edges(lengths).astype(np.int32)
    cells = int(cursors[-1])
    packed, (columns, starts, values, rows) = packing(len(filled), cells)
    columns[:], starts[:-1], starts[-1] = filled, cursors[filled], cells
    for part in parts:
        scatter(part, cursors[:-1], values, rows)
    return Tile(first, len(filled), cells, store.put(packed), squares)


def make_tiles(scores: Streamed, store: SpillStore) -> list[Tile]:
    """Count, score and lay out the whole table, holding only a few tiles' worth of counts."""
    workspace, width = current(), scores.shape[1]
    passing = SpillStore.for_tasks()
    tuned = is_large(scores.shape)
    batches = _batches(scores.table.blocks(partial(_strips, scores.formula, passing, tuned)), width)
    make = partial(_tile, width, store, tuned)
    threads = workspace.threads_within(workspace.free() / 10, BYTES_A_CELL * most_cells(width))
    ahead = workspace.ahead(8 * most_cells(width))
    tiles = list(workspace.backend.map(make, batches, threads, ahead))
    passing.clear()
    return tiles
