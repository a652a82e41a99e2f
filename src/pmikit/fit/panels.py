"""Dense arithmetic on tall arrays, in panels of rows.

BLAS runs single-threaded on fixed panels, whose sums are added in order. That gives the same bytes
for any number of threads, and needs no second copy of an array. On a GPU, an array is one panel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from pmikit.core.arrays import Array, on_gpu, on_host, on_same_device, row_norms
from pmikit.runtime.scratch import Spool, stays_in_memory
from pmikit.runtime.workspace import current, in_threads

R = TypeVar("R")

PANEL_ROWS = 2048
PANEL_BYTES = 2**24  # what a thread may use while it works on a panel
NOISE = 1e-6  # of the largest eigenvalue: what single precision cannot tell from zero


def panels(function: Callable[[slice], R], over: Array) -> Iterator[R]:
    """Apply a function to each panel of an array's rows, and yield the results in order."""
    if on_gpu(over) or len(over) <= PANEL_ROWS:
        return map(function, [slice(len(over))])
    spans = [slice(start, start + PANEL_ROWS) for start in range(0, len(over), PANEL_ROWS)]
    workspace = current()
    return in_threads(function, spans, workspace.threads_within(workspace.free() / 2, PANEL_BYTES))


def each_panel(function: Callable[[slice], object], over: Array) -> None:
    """Do something to each panel of rows."""
    for _ in panels(function, over):
        pass


def total(function: Callable[[slice], Array], over: Array) -> Array:
    """Add up what a function makes of each panel, in double precision."""
    return on_host(sum(part.astype(np.float64) for part in panels(function, over)))


def principal_axes(rows_of: Callable[[slice], Array], over: Array) -> tuple[Array, Array]:
    """Return the singular values of a tall array, largest first, and its right singular vectors."""

    def gram(span: slice) -> Array:
        rows = rows_of(span)
        return rows.T @ rows

    squares, axes = np.linalg.eigh(total(gram, over))
    squares = np.where(squares > NOISE * squares[-1], squares, 0)
    return np.sqrt(squares[::-1]), axes[:, ::-1]


def multiply(matrix: Array, square: Array) -> None:
    """Multiply a tall array by a square one, in place."""
    square = on_same_device(matrix, np.ascontiguousarray(square, np.float32))

    def apply(span: slice) -> None:
        matrix[span] = matrix[span] @ square

    each_panel(apply, matrix)


def scale_columns(matrix: Array, factors: Array) -> None:
    """Multiply each column of a tall array by its own factor, in place."""
    factors = on_same_device(matrix, factors)
    each_panel(lambda span: np.multiply(matrix[span], factors, out=matrix[span]), matrix)


def lengths_of(matrix: Array) -> Array:
    """Return the length of each row of a tall array, on the host."""
    return on_host(np.concatenate(list(panels(lambda span: row_norms(matrix[span]), matrix))))


def aligned(height: int, width: int) -> Array:
    """Return zeros that start on a cache line."""
    spare = np.zeros(height * width + 16, np.float32)
    offset = -spare.ctypes.data % 64 // 4
    return spare[offset : offset + height * width].reshape(height, width)


def column_signs(matrix: Array) -> Array:
    """Return the signs that make each column's largest entry positive."""
    # The margin settles a tie between equal and opposite entries in the same way on any machine.
    ends = panels(lambda span: np.stack([matrix[span].max(0), -matrix[span].min(0)]), matrix)
    highest, lowest = np.max(list(map(on_host, ends)), axis=0)
    return np.where(highest * 1.0001 >= lowest, 1, -1).astype(np.float32)


def stored(
    matrix: Array, dtype: type, change: Callable[[Array], Array] = lambda rows: rows
) -> Array:
    """Copy the rows to where the budget has room for them. Those on a GPU stay there."""
    if on_gpu(matrix):
        return change(matrix).astype(dtype)
    if stays_in_memory(matrix.size * np.dtype(dtype).itemsize):
        copy: Array = np.empty(matrix.shape, dtype)
        each_panel(lambda span: np.copyto(copy[span], change(matrix[span])), matrix)
        return copy
    spool = Spool(dtype, matrix.shape[1])
    parts: Iterator[Array] = panels(lambda span: change(matrix[span]).astype(dtype), matrix)
    for rows in parts:
        spool.add(rows)
    return spool.finish()
