"""A sparse table that can be read a row at a time, or streamed in blocks of rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol, TypeVar

import numpy as np

from pmikit.core.arrays import Array, chunks, edges, owner, release, split_evenly
from pmikit.runtime.scratch import Spool
from pmikit.runtime.workspace import current, in_threads

R = TypeVar("R")

BLOCK_CELLS = 1 << 19
BLOCK_BYTES = 72 * BLOCK_CELLS  # what a thread may use while it works on a block


@dataclass(frozen=True, eq=False)
class Block:
    """Some consecutive rows, in compressed sparse row form."""

    first: int
    width: int
    indptr: Array
    indices: Array
    data: Array

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.indptr) - 1

    @property
    def span(self) -> slice:
        """The rows, as a slice of the whole table's."""
        return slice(self.first, self.first + self.height)

    def spread(self, by_row: Array) -> Array:
        """Take a value for each row of the whole table, and repeat it for each cell here."""
        return np.repeat(by_row[self.span], np.diff(self.indptr))

    def rows(self) -> Array:
        """Return the row of each cell."""
        return np.repeat(np.arange(self.first, self.first + self.height), np.diff(self.indptr))

    def row_sums(self, values: Array) -> Array:
        """Sum a value for each cell along the rows."""
        sums = np.zeros(self.height, values.dtype)
        filled = np.flatnonzero(np.diff(self.indptr))
        sums[filled] = np.add.reduceat(values, self.indptr[filled]) if len(filled) else 0
        return sums

    def where(self, keep: Array) -> Block:
        """Return the block with only the flagged cells."""
        kept = np.flatnonzero(keep)
        indptr = np.searchsorted(kept, self.indptr)
        return replace(
            self, indptr=indptr, indices=self.indices.take(kept), data=self.data.take(kept)
        )

    def between(self, low: int, high: int) -> Block:
        """Return those of its rows that are from `low` up to `high` in the whole table."""
        low, high = (min(max(row - self.first, 0), self.height) for row in (low, high))
        indptr = self.indptr[low : high + 1]
        cells = slice(indptr[0], indptr[-1])
        first, indptr = self.first + low, indptr - indptr[0]
        return Block(first, self.width, indptr, self.indices[cells], self.data[cells])

    def in_parts(self, height: int) -> Iterator[Block]:
        """Yield the rows, so many at a time."""
        for low in range(self.first, self.span.stop, height):
            yield self.between(low, low + height)

    def to_scipy(self) -> Any:
        """Return the block as a SciPy array, sharing its memory."""
        from scipy.sparse import csr_array

        indptr = self.indptr.astype(np.int32) if len(self.data) < 2**31 else self.indptr
        return csr_array((self.data, self.indices, indptr), shape=(self.height, self.width))

    @classmethod
    def from_scipy(cls, matrix: Any, first: int = 0) -> Block:
        """Take a SciPy array in canonical CSR form."""
        indptr, indices = matrix.indptr.astype(np.int64), np.asarray(matrix.indices, np.int32)
        return cls(first, matrix.shape[1], indptr, indices, matrix.data)


def stack(blocks: Iterable[Block]) -> Block:
    """Join blocks into one; its arrays go to disk if they are too large for the budget."""
    indices, data, lengths, width = Spool(np.int32), None, [], 0
    for block in blocks:
        data = data or Spool(block.data.dtype)
        indices.add(block.indices)
        data.add(block.data)
        lengths.append(np.diff(block.indptr))
        width = block.width
    assert data
    return Block(0, width, edges(np.concatenate(lengths)), indices.finish(), data.finish())


class Blocks(Protocol):
    """Counts that can be read from the first row to the last."""

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows, in threads, and yield the results in order."""


class Table(Blocks, Protocol):
    """Counts that are stored, or that are worked out from the text when asked for."""

    def row(self, word: int) -> Array:
        """Return a row, dense. This never loads numba."""

    def cell(self, word: int, context: int) -> float:
        """Return one count. This never loads numba."""


@dataclass(frozen=True, eq=False)
class StoredTable:
    """A table that is held whole, in memory or in a file."""

    cells: Block

    def _part(self, low: int, high: int) -> Block:
        indptr = self.cells.indptr[low : high + 1]
        cells = slice(indptr[0], indptr[-1])
        indices, data = np.array(self.cells.indices[cells]), np.array(self.cells.data[cells])
        release(self.cells.indices)
        release(self.cells.data)
        return Block(low, self.cells.width, indptr - indptr[0], indices, data)

    def row(self, word: int) -> Array:
        """Return a row, dense."""
        part = self._part(word, word + 1)
        dense = np.zeros(part.width, part.data.dtype)
        dense[part.indices] = part.data
        return dense

    def column(self, context: int) -> Array:
        """Return a column, dense."""
        dense = np.zeros(self.cells.height, self.cells.data.dtype)
        for start, chunk in chunks(self.cells.indices):
            places = np.flatnonzero(chunk == context) + start
            dense[owner(self.cells.indptr, places)] = self.cells.data[places]
        return dense

    def cell(self, word: int, context: int) -> float:
        """Return one count."""
        return self.row(word)[context].item()  # type: ignore[no-any-return]

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows."""
        workspace = current()
        spare = workspace.require(BLOCK_BYTES, "scoring")
        spans = split_evenly(np.diff(self.cells.indptr) + 1, BLOCK_CELLS)
        threads = workspace.threads_within(spare / 2, BLOCK_BYTES)
        return in_threads(lambda span: transform(self._part(*span)), spans, threads)


def _scaled(rows: Array, columns: Array, transform: Callable[[Block], R], block: Block) -> R:
    return transform(
        replace(block, data=block.data * (block.spread(rows) * columns[block.indices]))
    )


@dataclass(frozen=True, eq=False)
class ScaledTable:
    """A table with a factor for each row and each column."""

    table: Table
    rows: Array
    columns: Array

    def row(self, word: int) -> Array:
        """Return a row, dense."""
        scaled: Array = self.table.row(word) * (self.rows[word] * self.columns)
        return scaled

    def cell(self, word: int, context: int) -> float:
        """Return one count."""
        return float(self.table.cell(word, context) * (self.rows[word] * self.columns[context]))

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows."""
        return self.table.blocks(partial(_scaled, self.rows, self.columns, transform))


def _margins(block: Block) -> tuple[Array, Array]:
    columns = np.zeros(block.width, block.data.dtype)
    np.add.at(columns, block.indices, block.data)
    return block.row_sums(block.data), columns


def margins(table: Table) -> tuple[Array, Array]:
    """Return the row and column totals, by reading the whole table."""
    rows, columns = [], 0
    for some_rows, some_columns in table.blocks(_margins):
        rows.append(some_rows)
        columns = columns + some_columns  # type: ignore[assignment]
    return np.concatenate(rows), np.asarray(columns)
