"""Factor a score table, exactly if it is small, and within the memory budget if it is not."""

from __future__ import annotations

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from pmikit.arrays import Array, chunks, row_norms
from pmikit.counts.by_rows import LEAST_STREAM_BYTES, thread_bytes
from pmikit.counts.table import Block
from pmikit.errors import InputError, OptionError
from pmikit.runtime import memory
from pmikit.runtime.report import note, plural
from pmikit.runtime.scratch import Shelf
from pmikit.runtime.workspace import current
from pmikit.scores.scores import Scores
from pmikit.vectors import lanczos
from pmikit.vectors.backends import Cpu, Gpu, find_gpu
from pmikit.vectors.products import LANE, Operator, lanes
from pmikit.vectors.settings import DEFAULT_DIM
from pmikit.vectors.tiles import BYTES_A_CELL, make_tiles, most_cells

EXACT_STEPS = 2e9  # rows times columns times the lesser
EXACT_CELLS = 4e6
# A row with less than this part of its length in the kept dimensions has only rounding error there.
LEAST_SHARE = 1e-4
# What the libraries behind the tuned solver take, once they are loaded and their kernels compiled.
LIBRARY_BYTES = {"numba": 130 * 2**20, "scipy.sparse": 30 * 2**20}


@dataclass(frozen=True, eq=False)
class Factors:
    """`table ≈ projected @ (projection * signs).T`, where `projected` is U times S."""

    projected: Array
    projection: Array
    signs: Array
    spectrum: Array  # every singular value that is known; the exact solver knows them all
    norm: float


def choose_dim(shape: tuple[int, int], dim: int | None) -> int:
    """Lower the default width to what the table allows; refuse a given one that is too large."""
    most = min(shape)
    table = f"a table of {plural(shape[0], 'word')} by {plural(shape[1], 'context')}"
    if dim is None and most < DEFAULT_DIM:
        note(f"{table} allows {plural(most, 'dimension')}, so the vectors have that many.")
    elif dim is not None and dim > most:
        raise OptionError(f"--dim {dim} is more than {table} allows. Use {most} or fewer.")
    return dim or min(most, DEFAULT_DIM)


def is_small(shape: tuple[int, int]) -> bool:
    """Tell whether a table goes to the exact solver."""
    return shape[0] * shape[1] <= min(EXACT_CELLS, EXACT_STEPS / min(shape))


def _solver_bytes(shape: tuple[int, int], dim: int) -> int:
    """The least that the solver can run in: seven blocks, a group of the basis, a small table."""
    if is_small(shape):
        return 48 * shape[0] * shape[1]
    width, basis = shape[1], lanczos.usual_basis(dim)
    side = width if lanczos.fills_the_space(width, dim) else basis
    multiplying = 4 * width * (7 * LANE + lanczos.GROUP) + 12 * side**2
    checking = 4 * width * (3 * LANE + lanczos.GROUP) + 48 * side**2
    projecting = 4 * (shape[0] * (dim + 2 * LANE) + width * LANE)
    return max(multiplying, checking, projecting) + 2**24


def check_room(shape: tuple[int, int], dim: int, copies: int) -> None:
    """Refuse, before counting, a fit that could not end with `copies` of the vectors."""
    if current().settings.device == "cuda":
        find_gpu()
    needed = max(_solver_bytes(shape, dim), copies * 4 * shape[0] * dim + 500 * shape[0])
    if not is_small(shape):
        tiling = BYTES_A_CELL * most_cells(shape[1])
        needed = max(needed, thread_bytes(shape[1]) + LEAST_STREAM_BYTES + tiling)
        needed += sum(size for name, size in LIBRARY_BYTES.items() if name not in sys.modules)
    current().require(needed, "the SVD", "lower --dim or --max-words")


def _nothing_to_embed(scores: Scores) -> InputError:
    def highest(block: Block) -> float:
        return float(scores.formula.block_pmi(block).max(initial=-np.inf))

    best, shift = max(scores.counts.table.blocks(highest)), scores.scoring.shift
    if best == -np.inf:
        return InputError("no two kept words share a unit, so there is nothing to embed. Add text.")
    if not shift:
        return InputError(
            "no pair occurs more often than chance predicts, so there is nothing to embed. "
            "Give more text, or pass --no-vectors."
        )
    return InputError(
        f"no pair scores above the shift of {shift:.2f} (the highest is {best:.2f}), so there is "
        "nothing to embed. Lower --shift."
    )


def make_operator(scores: Scores, dim: int, shelf: Shelf | None = None) -> Operator:
    """Score the whole table, keeping in memory what counting and the solver leave room for."""
    workspace = current()
    counting = 8 * (scores.counts.token_count or 0)
    solving = _solver_bytes(scores.shape, dim) + 4 * scores.shape[1] * lanczos.usual_basis(dim)
    shelf = shelf or Shelf(
        0 if workspace.cluster else 0.6 * (workspace.free() - counting - solving)
    )
    operator = Operator(make_tiles(scores, shelf), scores.shape, scores.formula.background)
    if operator.row_lengths().max() < 1e-12:
        raise _nothing_to_embed(scores)
    return operator


def factor(scores: Scores, dim: int, seed: int, operator: Operator | None = None) -> Factors:
    """Return the leading `dim` factors, with each column's largest entry positive."""
    with threadpool_limits(1, "blas"):
        if is_small(scores.shape):
            table = np.concatenate(list(scores.counts.table.blocks(scores.formula.dense)))
            if np.abs(table).max() < 1e-12:
                raise _nothing_to_embed(scores)
            left, spectrum, right = np.linalg.svd(table, full_matrices=False)
            spectrum[spectrum < 1e-12 * spectrum[0]] = 0
            projected = (left[:, :dim] * spectrum[:dim]).astype(np.float32)
            projection = np.ascontiguousarray(right[:dim].T, np.float32)
            lengths = row_norms(table)
        else:
            operator = operator or make_operator(scores, dim)
            spectrum, projection, projected = _iterate(operator, dim, seed)
            lengths = operator.row_lengths()
            del operator
            memory.trim()
    projected[:, spectrum[:dim] == 0] = 0
    projected[(lengths == 0) | (row_norms(projected) <= LEAST_SHARE * lengths)] = 0
    # The margin settles a tie between equal and opposite entries in the same way on any machine.
    signs = np.where(projected.max(0) * 1.0001 >= -projected.min(0), 1, -1).astype(np.float32)
    projected *= signs
    return Factors(projected, projection, signs, spectrum, float(np.linalg.norm(lengths)))


def _iterate(operator: Operator, dim: int, seed: int) -> tuple[Array, Array, Array]:
    workspace, (height, width) = current(), operator.shape
    memory.trim()
    spare = workspace.require(_solver_bytes(operator.shape, dim), "the SVD")
    per_thread = 4 * LANE * width + 8 * most_cells(width) + 2**23  # a sum and a tile
    threads = workspace.threads_within(spare / 2, per_thread)
    shelf = Shelf(0.7 * (spare - (threads - 1) * per_thread))
    with ThreadPoolExecutor(threads) as pool:
        backend: lanczos.Backend
        if workspace.settings.device == "cuda":
            backend = Gpu(operator, 8 * width * lanczos.usual_basis(dim))
        else:
            backend = Cpu(replace(operator, threads=threads), shelf, pool)
        values, projection = lanczos.leading_eigenvectors(backend, dim, seed)
    shelf.clear()
    memory.trim()
    projected, block = np.empty((height, dim), np.float32), lanes(width)
    for first in range(0, dim, LANE):
        size = min(LANE, dim - first)
        for start, rows in chunks(projection):
            block[start : start + len(rows), :size] = rows[:, first : first + size]
        projected[:, first : first + size] = backend.times(block)[:, :size]
    return np.sqrt(np.where(values > lanczos.NOISE * values[0], values, 0)), projection, projected
