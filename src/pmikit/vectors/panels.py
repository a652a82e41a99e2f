"""Dense arithmetic on tall arrays, in panels of rows.

BLAS runs single-threaded on fixed panels, whose sums are added in order. That gives the same bytes
for any number of threads, and needs no second copy of an array.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from pmikit.arrays import Array
from pmikit.runtime.workspace import current, in_threads

R = TypeVar("R")

PANEL_ROWS = 2048
PANEL_BYTES = 2**24  # what a thread may use while it works on a panel
NOISE = 1e-6  # of the largest eigenvalue: what single precision cannot tell from zero


def panels(function: Callable[[slice], R], height: int) -> Iterator[R]:
    """Apply a function to each panel of rows, in threads, and yield the results in order."""
    spans = [slice(start, start + PANEL_ROWS) for start in range(0, height, PANEL_ROWS)]
    if len(spans) == 1:
        return map(function, spans)
    workspace = current()
    return in_threads(function, spans, workspace.threads_within(workspace.free() / 2, PANEL_BYTES))


def each_panel(function: Callable[[slice], object], height: int) -> None:
    """Do something to each panel of rows."""
    for _ in panels(function, height):
        pass


def total(function: Callable[[slice], Array], height: int) -> Array:
    """Add up what a function makes of each panel, in double precision."""
    return np.asarray(sum(part.astype(np.float64) for part in panels(function, height)))


def principal_axes(rows_of: Callable[[slice], Array], height: int) -> tuple[Array, Array]:
    """Return the singular values of a tall array, largest first, and its right singular vectors."""

    def gram(span: slice) -> Array:
        rows = rows_of(span)
        return np.asarray(rows.T @ rows)

    squares, axes = np.linalg.eigh(total(gram, height))
    squares = np.where(squares > NOISE * squares[-1], squares, 0)
    return np.sqrt(squares[::-1]), axes[:, ::-1]


def multiply(matrix: Array, square: Array) -> None:
    """Multiply a tall array by a square one, in place."""
    square = np.ascontiguousarray(square, np.float32)

    def apply(span: slice) -> None:
        matrix[span] = matrix[span] @ square

    each_panel(apply, len(matrix))


def aligned(height: int, width: int) -> Array:
    """Return zeros that start on a cache line."""
    spare = np.zeros(height * width + 16, np.float32)
    offset = -spare.ctypes.data % 64 // 4
    return spare[offset : offset + height * width].reshape(height, width)


def column_signs(matrix: Array) -> Array:
    """Return the signs that make each column's largest entry positive."""
    # The margin settles a tie between equal and opposite entries in the same way on any machine.
    return np.where(matrix.max(0) * 1.0001 >= -matrix.min(0), 1, -1).astype(np.float32)
