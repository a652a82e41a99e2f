"""The score table as the solver sees it: something to multiply blocks of 64 columns by."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pmikit.arrays import Array, split_evenly
from pmikit.counts.table import Block
from pmikit.runtime.scratch import Held, Shelf, fetch, mapped
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current, in_threads
from pmikit.scores.background import Background
from pmikit.scores.formula import Formula

LANE = 64
# Each group of rows has its own dense sum, and the sums are added in order. So the result does not
# depend on the number of threads, and a group must be large enough to pay for its sum.
CELLS_A_COLUMN = 80
MOST_GROUPS = 64


def lanes(rows: int) -> Array:
    """Return a block of zeros whose rows each start on a cache line."""
    spare = np.zeros(rows * LANE + 16, np.float32)
    offset = -spare.ctypes.data % 64 // 4
    return spare[offset : offset + rows * LANE].reshape(rows, LANE)


@dataclass(frozen=True, eq=False)
class Part:
    """A block of the table's sparse part, in single precision, in memory or on disk."""

    first: int
    width: int
    indptr: Array
    indices: Held
    data: Held
    squared_lengths: Array

    def load(self) -> Block:
        """Return the block in memory."""
        return Block(self.first, self.width, self.indptr, fetch(self.indices), fetch(self.data))


def make_part(formula: Formula, shelf: Shelf, block: Block) -> Part:
    """Score a block of counts, and shelve it."""
    scored = formula.sparse_part(block)
    indices, data = shelf.put(np.array(scored.indices)), shelf.put(scored.data.astype(np.float32))
    lengths = formula.squared_lengths(scored)
    return Part(block.first, block.width, scored.indptr, indices, data, lengths)


def _gather(block: Block, dense: Array, out: Array, tuned: bool) -> None:
    if tuned:
        from pmikit.vectors import kernels

        kernels.gather(block.indptr, block.indices, block.data, dense, out)
    else:
        out += block.to_scipy() @ dense


def _scatter(block: Block, dense: Array, out: Array, tuned: bool) -> None:
    if tuned:
        from pmikit.vectors import kernels

        kernels.scatter(block.indptr, block.indices, block.data, dense, out)
    else:
        out += block.to_scipy().T @ dense


@dataclass(frozen=True, eq=False)
class _Product:
    """One multiplication, which a thread or a worker applies to a group of parts."""

    block: Held
    offset: Held | None  # the background's share of `table @ block`
    tuned: bool
    back: bool  # whether to multiply by the transpose as well

    def __call__(self, parts: list[Part]) -> tuple[Array | None, Array | None]:
        block = mapped(self.block)
        forward, backward = [], lanes(len(block)) if self.back else None
        for part in map(Part.load, parts):
            rows = lanes(part.height)
            if self.offset is not None:
                rows += fetch(self.offset[part.span])
            _gather(part, block, rows, self.tuned)
            if backward is not None:
                _scatter(part, rows, backward, self.tuned)
            if backward is None or self.offset is not None:
                forward.append(rows)
        return np.concatenate(forward) if forward else None, backward


@dataclass(frozen=True, eq=False)
class Operator:
    """The sparse part of the scores in blocks of rows, plus any background."""

    parts: list[Part]
    background: Background | None
    threads: int = 1

    @property
    def shape(self) -> tuple[int, int]:
        """The number of words and of contexts."""
        return sum(len(part.squared_lengths) for part in self.parts), self.parts[0].width

    def row_lengths(self) -> Array:
        """Return the length of each row of scores."""
        return np.asarray(np.sqrt(np.concatenate([part.squared_lengths for part in self.parts])))

    def _run(self, block: Array, *, back: bool) -> Iterator[tuple[Array | None, Array | None]]:
        cells = np.array([len(part.data) + 1 for part in self.parts])
        # A power of two divides evenly among the usual numbers of cores.
        groups = 2 ** int(
            np.log2(np.clip(cells.sum() / (CELLS_A_COLUMN * len(block)), 2, MOST_GROUPS))
        )
        tasks = [self.parts[a:b] for a, b in split_evenly(cells, cells.sum() / groups + 1)]
        offset = self.background.times(block) if self.background else None
        product = _Product(block, offset, worth_compiling(cells.sum()), back)
        if cluster := current().cluster:
            shelf = Shelf(0)
            shared = offset if offset is None else shelf.put(offset)
            yield from cluster.map(replace(product, block=shelf.put(block), offset=shared), tasks)
            shelf.clear()
        else:
            yield from in_threads(product, tasks, self.threads)

    def times(self, block: Array) -> Array:
        """Return `table @ block`."""
        return np.concatenate(
            [rows for rows, _ in self._run(block, back=False) if rows is not None]
        )

    def gram(self, block: Array) -> Array:
        """Return `table.T @ table @ block`, in one pass over the table."""
        forward, total = [], None
        for rows, sums in self._run(block, back=True):
            assert sums is not None
            total = sums if total is None else np.add(total, sums, out=total)
            forward.append(rows)
        assert total is not None
        if self.background:
            total += self.background.transposed.times(np.concatenate(forward))  # type: ignore[arg-type]
        return total
