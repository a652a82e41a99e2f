"""Run the Lanczos solver within the memory budget, on the CPU or on a GPU."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pmikit.core.arrays import Array
from pmikit.fit.panels import NOISE
from pmikit.fit.svd import lanczos
from pmikit.fit.svd.devices import Cpu, Gpu
from pmikit.fit.svd.products import LANE, Operator
from pmikit.fit.svd.tiles import most_cells
from pmikit.runtime import memory
from pmikit.runtime.blas import thread_pool
from pmikit.runtime.scratch import SpillStore
from pmikit.runtime.workspace import current


def solver_bytes(shape: tuple[int, int], dim: int) -> int:
    """The least that the solver can run in: seven blocks, a group of the basis, a small table."""
    width, basis = shape[1], lanczos.usual_basis(dim)
    side = width if lanczos.fills_the_space(width, dim) else basis
    multiplying = 4 * width * (7 * LANE + lanczos.GROUP) + 12 * side**2
    checking = 4 * width * (3 * LANE + lanczos.GROUP) + 48 * side**2
    projecting = 4 * (shape[0] * (dim + 2 * LANE) + width * LANE)
    return max(multiplying, checking, projecting) + 2**24


def leading_directions(
    operator: Operator | Gpu, dim: int, seed: int, basis: int | None, *, projecting: bool = True
) -> tuple[Array, Array, lanczos.Backend]:
    """Return S, V, and the table with as many threads as there is room for.

    With a `basis`, stop at that many basis vectors. `projecting` keeps room for U·S.
    """
    workspace, (height, width) = current(), operator.shape
    memory.trim()
    spare = workspace.require(solver_bytes((height * projecting, width), dim), "the SVD")
    per_thread = 4 * LANE * width + 8 * most_cells(width) + 2**23  # a sum and a tile
    threads = workspace.threads_within(spare / 2, per_thread)
    store = SpillStore(0.7 * (spare - (threads - 1) * per_thread))
    with thread_pool(threads) as pool:
        device: lanczos.Backend
        if isinstance(operator, Gpu):
            device = operator
        else:
            device = Cpu(replace(operator, threads=threads), store, pool)
        squares, directions = lanczos.leading_eigenvectors(device, dim, seed, basis)
    store.clear()
    memory.trim()
    return np.sqrt(np.where(squares > NOISE * squares[0], squares, 0)), directions, device
