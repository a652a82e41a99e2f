"""A rough SVD of a large table: a few Lanczos blocks, on the rows of the most frequent words.

Those rows fix the directions about as well as all do, and they are few enough for the solver's
basis to stay in the cache. Every row is then projected onto the directions, and a last small SVD
orders them by the whole table. So each singular value is a lower bound, and the reconstruction
error is exactly that of the factors that are returned.
"""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array
from pmikit.counts.table import BLOCK_BYTES
from pmikit.fit.panels import multiply, principal_axes
from pmikit.fit.svd.devices import Gpu
from pmikit.fit.svd.products import LANE, Operator, lane_of
from pmikit.fit.svd.solver import leading_directions, solver_bytes
from pmikit.fit.svd.tiles import TILE_ROWS
from pmikit.vectors.factors import powered

LEADING_ROWS = 4 * TILE_ROWS  # for up to 300 dimensions


def leading_rows(height: int, dim: int, *, ranked: bool) -> int:
    """Return how many rows the directions are fitted on."""
    return min(height, LEADING_ROWS * -(-dim // (5 * LANE))) if ranked else height


def rough_bytes(shape: tuple[int, int], rows: int, dim: int) -> int:
    """Return the least that `by_leading_rows` can run in."""
    return max(solver_bytes((0, rows), dim), 4 * dim * sum(shape) + BLOCK_BYTES)


def by_leading_rows(
    turned: Operator | Gpu, height: int, dim: int, seed: int, basis: int
) -> tuple[Array, Array]:
    """Return V, from the transpose of the leading rows, and room for U·S with those rows filled."""
    (width, rows), xp = turned.shape, turned.xp
    values, left, device = leading_directions(turned, dim, seed, basis, projecting=False)
    projection, projected = (xp.empty((size, dim), np.float32) for size in (width, height))
    left = left * powered(values, -1)
    for first in range(0, dim, LANE):
        some = slice(first, first + LANE)
        back = device.gram(lane_of(left[:, some]), projection[:, some])
        projected[:rows, some] = back[:, : dim - first]
    return projection, projected


def in_order(projection: Array, projected: Array, *, turning: bool) -> Array:
    """Return S. With `turning`, also turn the factors so that the whole table orders them."""
    values, axes = principal_axes(projected.__getitem__, projected)
    if turning:
        multiply(projected, axes)
        multiply(projection, axes)
    return values
