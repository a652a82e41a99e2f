"""The scores as the rough SVD takes them: the leading rows turned, and the rest left as counts.

A tile of the turned rows is just a band of their columns, so no cell has to be sorted. The other
rows are short, and are multiplied only once. They are scored as they are needed, and get no tiles.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pmikit.core.arrays import Array, edges, owner, split_evenly
from pmikit.counts.cached import CachedBlock, CachedTable
from pmikit.counts.table import Block
from pmikit.fit.svd import tiles
from pmikit.fit.svd.products import Operator, block_times
from pmikit.fit.svd.tiles import Tile, is_large, packing, scored_cells
from pmikit.runtime.scratch import Held, SpillStore, fetch, mapped
from pmikit.runtime.workspace import current, in_threads
from pmikit.scores.formula import Formula
from pmikit.scores.streamed import Streamed

EVEN_BANDS = 32  # so that the columns of frequent words do not all fall in one tile


@dataclass(frozen=True, eq=False)
class _Bands:
    """Some scored rows, with their cells in the order of the bands, and then of the rows."""

    lengths: Array  # by band and row
    values: Held
    columns: Held  # counted from the start of their band
    squared_lengths: Array

    @classmethod
    def of(cls, splitter: _Splitter, block: Block) -> _Bands:
        lengths = np.zeros((len(splitter.cuts) - 1, block.height), np.int32)
        values, columns = np.empty_like(block.data), np.empty(len(block.data), np.uint16)
        sort = by_bands_plainly
        if splitter.tuned:
            from pmikit.fit.svd.tile_kernels import by_bands as sort
        sort((block.indptr, block.indices, block.data), splitter.cuts, lengths, values, columns)
        held = map(splitter.passing.put, (values, columns))
        return cls(lengths, next(held), next(held), splitter.formula.squared_lengths(block))


def by_bands_plainly(
    cells: tuple[Array, Array, Array], cuts: Array, lengths: Array, values: Array, columns: Array
) -> None:
    """The readable twin of `tile_kernels.by_bands`."""
    indptr, indices, data = cells
    bands = owner(cuts, indices)
    np.add.at(lengths, (bands, owner(indptr, np.arange(len(indices)))), 1)
    order = np.argsort(bands, kind="stable")
    values[:], columns[:] = data[order], (indices - cuts[bands])[order]


def _scored(formula: Formula, block: Block, tuned: bool) -> Block:
    """Score counts at single precision, so that it does not matter whether they were cached."""
    counts = replace(block, data=np.asarray(block.data, np.float32))
    scored = scored_cells(formula, counts, tuned=tuned)
    return replace(scored, data=np.asarray(scored.data, np.float32))


@dataclass(frozen=True, eq=False)
class _Splitter:
    """What a thread or a worker does with each block of counts."""

    formula: Formula
    rows: int
    cuts: Array
    passing: SpillStore
    store: SpillStore
    tuned: bool

    def __call__(self, block: Block) -> tuple[_Bands | None, CachedBlock | None]:
        head, tail = block.between(0, self.rows), block.between(self.rows, block.span.stop)
        bands = None
        if head.height:
            bands = _Bands.of(self, _scored(self.formula, head, self.tuned))
        return bands, CachedBlock.of(self.store, tail) if tail.height else None


def _cuts(masses: Array) -> Array:
    costs = np.round(2**20 * np.sqrt(masses / masses.max())).astype(np.int64)
    even = split_evenly(costs, costs.sum() / EVEN_BANDS) if len(masses) > tiles.TILE_ROWS else []
    starts = {*(low for low, _ in even), *range(0, len(masses), tiles.TILE_ROWS)}
    return np.array([*sorted(starts), len(masses)])


def _tiles(parts: list[_Bands], cuts: Array, store: SpillStore) -> list[Tile]:
    bounds = [edges(part.lengths.sum(axis=1)).tolist() for part in parts]

    def make(band: int) -> Tile:
        lengths = np.concatenate([part.lengths[band] for part in parts])
        filled, cells = np.flatnonzero(lengths), int(lengths.sum())
        packed, (columns, starts, values, rows) = packing(len(filled), cells)
        columns[:], starts[:] = filled, edges(lengths[filled])
        spans = [
            (part, slice(*at[band : band + 2])) for part, at in zip(parts, bounds, strict=True)
        ]
        np.concatenate([fetch(part.values[span]) for part, span in spans], out=values)
        np.concatenate([fetch(part.columns[span]) for part, span in spans], out=rows)
        low, high = cuts[band : band + 2].tolist()
        return Tile(low, len(filled), cells, store.put(packed), np.zeros(high - low))

    workspace, largest = current(), int(sum(map(np.diff, bounds), np.zeros(1)).max())
    threads = workspace.threads_within(workspace.free() / 10, 12 * largest)
    return list(in_threads(make, range(len(cuts) - 1), threads, len(cuts)))


def _times(formula: Formula, held: Held, tuned: bool, block: Block) -> tuple[slice, Array, Array]:
    scored = _scored(formula, block, tuned)
    product = block_times(scored, mapped(held), tuned=tuned)
    return block.span, product, formula.squared_lengths(scored)


@dataclass(frozen=True, eq=False)
class Rest:
    """The rows after the leading ones. `squared_lengths` is whole once they are multiplied."""

    table: CachedTable
    formula: Formula
    squared_lengths: Array

    def times(self, directions: Array, out: Array) -> None:
        """Write `table @ directions` to these rows of `out`."""
        store, background = SpillStore.for_tasks(), self.formula.background
        offset = background.times(directions) if background else None
        tuned = is_large((len(out), self.table.width))
        multiply = partial(_times, self.formula, store.put(directions), tuned)
        for span, rows, squares in self.table.blocks(multiply):
            out[span] = rows if offset is None else rows + offset[span]
            self.squared_lengths[span] = squares
        store.clear()

    def row_lengths(self) -> Array:
        """Return the length of each row of the whole table."""
        return np.asarray(np.sqrt(self.squared_lengths))


def split(scores: Streamed, rows: int, store: SpillStore) -> tuple[Operator, Rest]:
    """Read a table once. Return the transpose of its first rows, and the other rows."""
    (height, width), formula = scores.shape, scores.formula
    cuts, passing = _cuts(formula.context_mass), SpillStore.for_tasks(current().free() / 4)
    splitter = _Splitter(formula, rows, cuts, passing, store, is_large(scores.shape))
    heads, tails = zip(*scores.table.blocks(splitter), strict=True)
    bands, squares = list(filter(None, heads)), np.zeros(height)
    squares[:rows] = np.concatenate([part.squared_lengths for part in bands])
    background = formula.background and formula.background.leading(rows).transposed
    turned = Operator(_tiles(bands, cuts, store), (width, rows), background, splitter.tuned)
    passing.clear()
    return turned, Rest(CachedTable(list(filter(None, tails)), width), formula, squares)
