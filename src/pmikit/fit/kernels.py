"""A sparse table times a dense block, and the sums behind spelling, in native code.

A lane is one row of a block: 64 floats, which stay in registers while a sparse column is walked.
The readable twins are in `products`, `spelling` and `encoding`.
"""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array
from pmikit.runtime.jit import float_kernel, kernel, prefetch
from pmikit.runtime.lanes import lanes_of, multiply_add, store

LANE = 64
AHEAD = 6  # columns
load, repeat = lanes_of(LANE)


@kernel
def _fetch_ahead(block: Array, columns: Array, n: int) -> None:
    start = np.int64(columns[min(n + AHEAD, len(columns) - 1)]) * LANE
    for line in range(0, LANE, 16):
        prefetch(block, start + line)


@kernel
def forward(tile: tuple[Array, Array, Array, Array], block: Array, out: Array) -> None:
    """Add `tile @ block` to `out`."""
    columns, starts, values, rows = tile
    for n in range(len(columns)):
        _fetch_ahead(block, columns, n)
        lane = load(block, columns[n] * LANE)
        for cell in range(np.uint64(starts[n]), np.uint64(starts[n + 1])):
            at = np.int64(rows[cell]) * LANE
            store(out, at, multiply_add(load(out, at), repeat(values[cell]), lane))


@kernel
def backward(tile: tuple[Array, Array, Array, Array], block: Array, out: Array) -> None:
    """Add `tile.T @ block` to `out`."""
    columns, starts, values, rows = tile
    for n in range(len(columns)):
        _fetch_ahead(out, columns, n)
        total = load(out, columns[n] * LANE)
        for cell in range(np.uint64(starts[n]), np.uint64(starts[n + 1])):
            lane = load(block, np.int64(rows[cell]) * LANE)
            total = multiply_add(total, repeat(values[cell]), lane)
        store(out, columns[n] * LANE, total)


@float_kernel
def add_rows(indptr: Array, columns: Array, values: Array, dense: Array, out: Array) -> None:
    """Add `sparse @ dense` to `out`, taking a row's cells four at a time."""
    width, size = dense.shape[1], len(columns)
    for row in range(len(out)):
        last = indptr[row + 1] - 1
        for n in range(indptr[row], last + 1, 4):
            for coming in range(n + 4, min(n + 8, size)):
                for line in range(0, width, 16):
                    prefetch(dense, np.int64(columns[coming]) * width + line)
            n1, n2, n3 = min(n + 1, last), min(n + 2, last), min(n + 3, last)
            a, b = np.uint64(columns[n]), np.uint64(columns[n1])
            c, d = np.uint64(columns[n2]), np.uint64(columns[n3])
            p, q = values[n], values[n1] * np.float32(n + 1 <= last)
            r, s = values[n2] * np.float32(n + 2 <= last), values[n3] * np.float32(n + 3 <= last)
            for k in range(width):
                out[row, k] += p * dense[a, k] + q * dense[b, k] + r * dense[c, k] + s * dense[d, k]


@float_kernel
def borrow(
    rows: Array, families: tuple[Array, Array, Array], pulls: Array, gated: bool, out: Array
) -> None:
    """Add to each member of each family the sum of the others, times its weight and pull.

    If `gated`, add their direction, times the member's cosine with it. A pull of zero costs little.
    """
    (starts, members, weights), width = families, rows.shape[1]
    total = np.zeros(width, np.float32)
    for family in range(len(starts) - 1):
        for column in range(width):
            total[column] = 0
        for member in range(starts[family], starts[family + 1]):
            coming = np.int64(members[min(member + AHEAD, len(members) - 1)]) * width
            for line in range(0, width, 16):
                prefetch(rows, coming + line)
            row = rows[members[member]]
            for column in range(width):
                total[column] += row[column]
        for member in range(starts[family], starts[family + 1]):
            share = weights[family] * pulls[members[member]]
            if not share:
                continue
            row, borrowed = rows[members[member]], out[members[member]]
            if gated:
                along = squared = np.float32(0)
                for column in range(width):
                    others = total[column] - row[column]
                    along += others * row[column]
                    squared += others * others
                if along <= 0 or squared <= 1e-6:
                    continue
                share *= along / squared
            for column in range(width):
                borrowed[column] += share * (total[column] - row[column])
