"""The sparse part of the scores, laid out for multiplying: in tiles of rows, each held by columns.

A product with a dense block is bound by memory. Row by row, every cell fetches a row of the block
from anywhere in it. In a tile, the block is streamed past once, and all the jumping about is among
the tile's own 2,048 rows, which fit in a core's second-level cache. That is four times as fast.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pmikit.arrays import Array, edges, split_evenly
from pmikit.counts.table import Block
from pmikit.runtime.scratch import Held, Shelf, fetch
from pmikit.runtime.workspace import current, in_threads
from pmikit.scores.formula import Formula
from pmikit.scores.streamed import Streamed

TILE_ROWS = 2048
BYTES_A_CELL = 32  # while a tile is made


def most_cells(width: int) -> int:
    """Return the cells at which a tile is closed early, so that dense rows take little room."""
    return 16 * max(width, 2**14)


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
        cuts = 4 * np.cumsum([self.columns, self.columns + 1, self.cells])
        columns, starts, values, rows = np.split(fetch(self.packed), cuts)
        return columns.view("i4"), starts.view("i4"), values.view("f4"), rows.view("u2")

    def columns_between(self, low: int, high: int, cells: tuple[int, int]) -> list[Array]:
        """Read `arrays` for only some of the filled columns, given the span of their cells."""
        at = 4 * np.cumsum([0, self.columns, self.columns + 1, self.cells])
        spans = ("i4", low, high), ("i4", low, high + 1), ("f4", *cells), ("u2", *cells)
        return [
            fetch(self.packed[start + int(kind[1]) * a : start + int(kind[1]) * b]).view(kind)
            for start, (kind, a, b) in zip(at.tolist(), spans, strict=True)
        ]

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


def _strips(formula: Formula, shelf: Shelf | None, block: Block) -> list[_Strip]:
    """Score a block of counts, and cut it wherever a new tile must start."""
    scored = formula.sparse_part(block)
    squares, values = formula.squared_lengths(scored), scored.data.astype(np.float32)
    cuts = sorted({0, *range(-block.first % TILE_ROWS, block.height, TILE_ROWS), block.height})
    strips = []
    for low, high in zip(cuts, cuts[1:], strict=False):
        indptr = scored.indptr[low : high + 1]
        cells = [array[indptr[0] : indptr[-1]] for array in (scored.indices, values)]
        indices, data = map(shelf.put, cells) if shelf else cells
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


def _tile(width: int, shelf: Shelf, strips: list[_Strip]) -> Tile:
    indptr = edges(np.concatenate([strip.lengths for strip in strips]))
    indices = np.concatenate([fetch(strip.indices) for strip in strips])
    values = np.concatenate([fetch(strip.values) for strip in strips])
    turned = Block(0, width, indptr, indices, values).to_scipy().tocsc()
    del indices, values
    squares = np.concatenate([strip.squared_lengths for strip in strips])
    return _packed(strips[0].first, [turned], squares, shelf)


def _packed(first: int, parts: list[Any], squares: Array, shelf: Shelf) -> Tile:
    """Make a tile of some SciPy arrays in compressed column form, side by side."""
    lengths = np.concatenate([np.diff(part.indptr) for part in parts])
    columns = np.flatnonzero(lengths).astype(np.int32)
    starts = edges(lengths[columns]).astype(np.int32)
    values, rows = [part.data for part in parts], [part.indices.astype(np.uint16) for part in parts]
    packed = np.concatenate([array.view(np.uint8) for array in (columns, starts, *values, *rows)])
    return Tile(first, len(columns), int(starts[-1]), shelf.put(packed), squares)


def make_tiles(scores: Streamed, shelf: Shelf) -> list[Tile]:
    """Count, score and lay out the whole table, holding only a few tiles' worth of counts."""
    workspace, width = current(), scores.shape[1]
    passing = Shelf(0) if workspace.cluster else None
    batches = _batches(scores.table.blocks(partial(_strips, scores.formula, passing)), width)
    make = partial(_tile, width, shelf)
    if workspace.cluster and passing:
        tiles = list(workspace.cluster.map(make, batches))
        passing.clear()
        return tiles
    threads = workspace.threads_within(workspace.free() / 10, BYTES_A_CELL * most_cells(width))
    return list(in_threads(make, batches, threads))


def transposed(tiles: list[Tile], width: int, shelf: Shelf) -> list[Tile]:
    """Lay out the transpose of the first tiles of a table. Its rows' lengths are left at zero."""
    workspace, height = current(), tiles[-1].span.stop
    lengths = np.zeros(width, np.int64)
    for tile in tiles:
        columns, starts, *_ = tile.arrays()
        lengths[columns] += np.diff(starts)
    dense = [low for low, _ in split_evenly(lengths, 4 * most_cells(height))]
    cuts = np.array(sorted({*dense, *range(0, width, TILE_ROWS), width}))
    places = []
    for tile in tiles:
        columns, starts, *_ = tile.arrays()
        at = np.searchsorted(columns, cuts)
        places.append((tile, at.tolist(), starts[at].tolist()))

    def make(n: int) -> Tile:
        low, high, parts = int(cuts[n]), int(cuts[n + 1]), []
        for tile, at, cells in places:
            span = cells[n], cells[n + 1]
            columns, starts, values, rows = tile.columns_between(at[n], at[n + 1], span)
            indptr = starts[np.searchsorted(columns, np.arange(low, high + 1))] - span[0]
            block = Block(low, len(tile.squared_lengths), indptr, rows.astype(np.int32), values)
            parts.append(block.to_scipy().tocsc())
        return _packed(low, parts, np.zeros(high - low), shelf)

    threads = workspace.threads_within(workspace.free() / 10, 4 * BYTES_A_CELL * most_cells(height))
    return list(in_threads(make, range(len(cuts) - 1), threads))
