"""Solve the rows of the refit in native code. The readable twin is `sweeps.solve_plainly`.

The work is bound by fetching one context vector for each cell, so those are held at half width:
two numbers to a 32-bit word (see `sweeps.pack`).
"""

from __future__ import annotations

from typing import TypeAlias

import numpy as np

from pmikit.core.arrays import Array
from pmikit.runtime.jit import float_kernel, prefetch
from pmikit.runtime.lanes import lane_sum, lanes_of, low_halves, store
from pmikit.runtime.lanes import multiply_add as fma

Cells: TypeAlias = tuple[Array, Array, Array]  # their columns, weights and pulls

LANE = 16
AHEAD = 8  # cells
load, repeat = lanes_of(LANE)


@float_kernel
def _walk(
    cells: Cells, start: int, stop: int, packed: Array, vector: Array, out: Array, aim: np.float32,
    spread: bool,
) -> float:  # fmt: skip
    """Return Σ weight (y·vector)² over a row's cells, which are taken four at a time.

    With `spread`, also add Σ (weight (y·vector) - aim * pull) y to `out`.
    """
    (columns, weights, pulls), half = cells, packed.shape[1]
    last, total, zero = stop - 1, np.float32(0), repeat(0)
    step = np.uint64(len(columns) >= 4)
    for n in range(start, stop, 4):
        coming = np.uint64(max(min(n + AHEAD, len(columns) - 4), 0))
        z0, z1 = columns[coming] * half, columns[coming + step] * half
        z2, z3 = columns[coming + step + step] * half, columns[coming + step + step + step] * half
        n0, n1 = np.uint64(n), np.uint64(min(n + 1, last))
        n2, n3 = np.uint64(min(n + 2, last)), np.uint64(min(n + 3, last))
        y0, y1, y2, y3 = (
            columns[n0] * half, columns[n1] * half, columns[n2] * half, columns[n3] * half
        )  # fmt: skip
        s0 = s1 = s2 = s3 = t0 = t1 = t2 = t3 = zero
        for k in range(0, half, LANE):
            for z in (z0, z1, z2, z3):
                prefetch(packed, z + k)
            high, low = load(vector, k), load(vector, half + k)
            v0, v1 = load(packed, y0 + k), load(packed, y1 + k)
            v2, v3 = load(packed, y2 + k), load(packed, y3 + k)
            s0, t0 = fma(s0, v0, high), fma(t0, low_halves(v0), low)
            s1, t1 = fma(s1, v1, high), fma(t1, low_halves(v1), low)
            s2, t2 = fma(s2, v2, high), fma(t2, low_halves(v2), low)
            s3, t3 = fma(s3, v3, high), fma(t3, low_halves(v3), low)
        one = repeat(1)
        d0, d1 = lane_sum(fma(s0, t0, one)), lane_sum(fma(s1, t1, one))
        d2, d3 = lane_sum(fma(s2, t2, one)), lane_sum(fma(s3, t3, one))
        m1, m2, m3 = np.float32(n + 1 < stop), np.float32(n + 2 < stop), np.float32(n + 3 < stop)
        w0, w1 = weights[n0] * d0, weights[n1] * d1 * m1
        w2, w3 = weights[n2] * d2 * m2, weights[n3] * d3 * m3
        total += (w0 * d0 + w1 * d1) + (w2 * d2 + w3 * d3)
        if not spread:
            continue
        c0, c1 = repeat(w0 - aim * pulls[n0]), repeat(w1 - aim * pulls[n1] * m1)
        c2, c3 = repeat(w2 - aim * pulls[n2] * m2), repeat(w3 - aim * pulls[n3] * m3)
        for k in range(0, half, LANE):
            v0, v1 = load(packed, y0 + k), load(packed, y1 + k)
            v2, v3 = load(packed, y2 + k), load(packed, y3 + k)
            high = fma(fma(fma(fma(load(out, k), c0, v0), c1, v1), c2, v2), c3, v3)
            low = fma(fma(load(out, half + k), c0, low_halves(v0)), c1, low_halves(v1))
            store(out, k, high)
            store(out, half + k, fma(fma(low, c2, low_halves(v2)), c3, low_halves(v3)))
    return total  # type: ignore[return-value]


@float_kernel
def weigh(
    indptr: Array, columns: Array, by_row: Array, by_column: Array, weights: Array, pulls: Array
) -> None:
    """Turn each cell's log count, in `pulls`, into its whole weight times its target."""
    for row in range(len(indptr) - 1):
        offset, a = by_row[row, 0], by_row[row, 1]
        for n in range(np.uint64(indptr[row]), np.uint64(indptr[row + 1])):
            column = np.uint64(columns[n])
            target = max(pulls[n] + offset + by_column[column, 0], np.float32(0))
            pulls[n] = target * (weights[n] + a * by_column[column, 1])


@float_kernel
def _draw(cells: Cells, start: int, stop: int, most: int, lots: Array, sample: Cells) -> int:
    """Write a sample of a row's cells, as `sweeps.sampled` draws it, and return its size."""
    (columns, weights, _), total, kept = cells, 0.0, 0
    for n in range(np.uint64(start), np.uint64(stop)):
        total += weights[n]
    least = np.float32(total / most if stop - start > most else 0)
    for n in range(np.uint64(start), np.uint64(stop)):
        sample[0][np.uint64(kept)], sample[1][np.uint64(kept)] = columns[n], max(weights[n], least)
        kept += weights[n] >= least * lots[np.uint64(columns[n])]
    return kept


@float_kernel
def solve(
    indptr: Array, cells: Cells, ridges: Array, packed: Array, rows: Array, steps: int, most: int,
    lots: Array, sample: Cells, work: Array,
) -> None:  # fmt: skip
    """Improve each of `rows` by steps of conjugate gradients.

    `sample` has room for the longest row, and `work` has three spare rows.
    """
    width, gradient, direction, bent = rows.shape[1], work[0], work[1], work[2]
    origin = indptr[0]  # zero, but not as a constant, for which `_walk` would be compiled again
    for row in range(len(rows)):
        x, ridge, start, stop = rows[row], ridges[row], indptr[row], indptr[row + 1]
        for k in range(width):
            direction[k], gradient[k] = x[k], ridge * x[k]
        _walk(cells, start, stop, packed, direction, gradient, np.float32(1), start < stop)
        kept, left = _draw(cells, start, stop, most, lots, sample), np.float32(0)
        for k in range(width):
            direction[k] = gradient[k]
            left += gradient[k] * gradient[k]
        for step in range(steps):
            length = np.float32(0)
            for k in range(width):
                bent[k] = ridge * direction[k]
                length += bent[k] * direction[k]
            more = step + 1 < steps
            length += _walk(sample, origin, kept, packed, direction, bent, np.float32(0), more)
            if not (length > 1e-30 and left > 1e-30):
                break
            size, before, left = left / length, left, np.float32(0)
            for k in range(width):
                x[k] -= size * direction[k]
                gradient[k] -= size * bent[k]
                left += gradient[k] * gradient[k]
            for k in range(width):
                direction[k] = gradient[k] + left / before * direction[k]
