"""Factor a score table, exactly if it is small, and within the memory budget if it is not."""

from __future__ import annotations

import sys
from dataclasses import dataclass
from functools import partial

import numpy as np

from pmikit.core.arrays import Array, on_host, on_same_device, row_norms
from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import flag, if_offered
from pmikit.counts.by_rows import LEAST_STREAM_BYTES, thread_bytes
from pmikit.counts.table import Block
from pmikit.fit.gpu.table import check_gpu
from pmikit.fit.panels import column_signs, lengths_of, scale_columns
from pmikit.fit.settings import DEFAULT_DIM
from pmikit.fit.svd import lanczos
from pmikit.fit.svd.devices import Gpu
from pmikit.fit.svd.products import LANE, Operator, lane_of
from pmikit.fit.svd.rough import by_leading_rows, in_order, leading_rows, rough_bytes
from pmikit.fit.svd.solver import leading_directions, solver_bytes
from pmikit.fit.svd.split import Rest, split
from pmikit.fit.svd.tiles import BYTES_A_CELL, is_large, make_tiles, most_cells
from pmikit.runtime import memory
from pmikit.runtime.report import note, plural
from pmikit.runtime.scratch import SpillStore
from pmikit.runtime.workspace import current
from pmikit.scores.formula import Formula
from pmikit.scores.streamed import Streamed

EXACT_STEPS = 2e9  # rows times columns times the lesser
EXACT_CELLS = 4e6
# A row with less than this part of its length in the kept dimensions has only rounding error there.
LEAST_SHARE = 1e-4
# What numba takes, once it is loaded and the kernels are compiled.
NUMBA_BYTES = 130 * 2**20


@dataclass(frozen=True, eq=False)
class Factors:
    """`table ≈ projected @ (projection * signs).T`, where `projected` is U times S.

    `values` is S. After a refit, `spectrum`, `norm` and `rough` still describe its starting SVD.
    """

    projected: Array
    projection: Array
    signs: Array
    values: Array
    spectrum: Array  # every singular value that is known; the exact solver knows them all
    norm: float
    rough: bool
    unseen: float | None = None  # the refit's weight of unseen cells
    roots: bool = False  # whether the SVD was of the roots of the scores


def choose_dim(shape: tuple[int, int], dim: int | None) -> int:
    """Lower the default width to what the table allows; refuse a given one that is too large."""
    most = min(shape)
    table = f"a table of {plural(shape[0], 'word')} by {plural(shape[1], 'context')}"
    if dim is None and most < DEFAULT_DIM:
        note(f"{table} allows {plural(most, 'dimension')}, so the vectors have that many.")
    elif dim is not None and dim > most:
        raise OptionError(f"{flag('dim', dim)} is more than {table} allows. Use {most} or fewer.")
    return dim or min(most, DEFAULT_DIM)


def is_small(shape: tuple[int, int]) -> bool:
    """Tell whether a table goes to the exact solver."""
    return shape[0] * shape[1] <= min(EXACT_CELLS, EXACT_STEPS / min(shape))


def is_for_gpu(shape: tuple[int, int]) -> bool:
    """Tell whether a table is to be fitted on the GPU."""
    return current().settings.device == "cuda" and not is_small(shape)


def rough_rows(scores: Streamed, dim: int, *, rough: bool) -> int | None:
    """Return how many rows to fit the directions on, or None to fit them on the columns."""
    rows = leading_rows(scores.shape[0], dim, ranked=scores.ranked)
    return rows if rough and rows < scores.shape[1] else None


def least_bytes(scores: Streamed, dim: int, *, rough: bool) -> int:
    """Return the least memory that `factor` can run in."""
    if is_small(scores.shape):
        return 48 * scores.shape[0] * scores.shape[1]
    if rows := rough_rows(scores, dim, rough=rough):
        return rough_bytes(scores.shape, rows, dim)
    return solver_bytes(scores.shape, dim)


def check_room(scores: Streamed, dim: int, rows: int, *, rough: bool) -> None:
    """Refuse, before counting, a fit that could not end with so many `rows` of vectors."""
    if current().settings.device == "cuda":
        check_gpu()
    shape = scores.shape
    needed = max(least_bytes(scores, dim, rough=rough), 4 * rows * dim + 500 * shape[0])
    if not is_small(shape):
        tiling = BYTES_A_CELL * most_cells(shape[1])
        needed = max(needed, thread_bytes(shape[1]) + LEAST_STREAM_BYTES + tiling)
        if "numba" not in sys.modules:
            needed += NUMBA_BYTES
    less = if_offered("max_words", f"lower {flag('dim')} or {flag('max_words')}", "use less text")
    current().require(needed, "the SVD", less)


def _highest(formula: Formula, block: Block) -> float:
    cells = map(on_host, (block.indptr, block.indices, block.data))
    return float(formula.block_pmi(Block(block.first, block.width, *cells)).max(initial=-np.inf))


def _nothing_to_embed(scores: Streamed) -> InputError:
    highest = partial(_highest, scores.formula)
    best, shift = max(scores.table.blocks(highest)), scores.formula.scoring.shift
    if best == -np.inf:
        return InputError("no two kept words share a unit, so there is nothing to embed. Add text.")
    if not shift:
        return InputError(
            "no pair occurs more often than chance predicts, so there is nothing to embed. Give "
            "more text" + if_offered("vectors", f", or pass {flag('vectors', False)}.", ".")
        )
    return InputError(
        f"no pair scores above the shift of {shift:.2f} (the highest is {best:.2f}), so there is "
        "nothing to embed. " + if_offered("shift", f"Lower {flag('shift')}.", "Give more text.")
    )


def make_operator(scores: Streamed, store: SpillStore) -> Operator | Gpu:
    """Score the whole table."""
    operator: Operator | Gpu
    if is_for_gpu(scores.shape):
        operator = Gpu.of(scores)
    else:
        tiles, background = make_tiles(scores, store), scores.formula.background
        operator = Operator(tiles, scores.shape, background, is_large(scores.shape))
    if operator.row_lengths().max() < 1e-12:
        raise _nothing_to_embed(scores)
    return operator


def factor(
    scores: Streamed,
    dim: int,
    seed: int,
    operator: Operator | Gpu | None = None,
    *,
    basis: int | None = None,
    ordered: bool = True,
) -> Factors:
    """Return the leading `dim` factors, with each column's largest entry positive.

    With a `basis`, a large table gets a rough SVD from so many vectors. Unless they must be
    `ordered`, its factors may be a rotation of the singular vectors, with the same product.
    """
    if small := is_small(scores.shape):
        table = np.concatenate(list(scores.table.blocks(scores.formula.dense)))
        if np.abs(table).max() < 1e-12:
            raise _nothing_to_embed(scores)
        left, spectrum, right = np.linalg.svd(table, full_matrices=False)
        spectrum[spectrum < 1e-12 * spectrum[0]] = 0
        projected = (left[:, :dim] * spectrum[:dim]).astype(np.float32)
        projection = np.ascontiguousarray(right[:dim].T, np.float32)
        lengths = row_norms(table)
    else:
        workspace, rows = current(), rough_rows(scores, dim, rough=bool(basis))
        solving = least_bytes(scores, dim, rough=bool(basis))
        solving += 4 * (rows or scores.shape[1]) * lanczos.usual_basis(dim)
        store = SpillStore.for_tasks(0.6 * (workspace.free() - 8 * scores.tokens - solving))
        found = _by_rows(scores, rows, dim, seed, basis, store) if rows and basis else None
        if found:
            projection, projected, lengths = found
            spectrum = in_order(projection, projected, turning=ordered)
        else:
            operator = operator or make_operator(scores, store)
            spectrum, projection, projected = _by_columns(operator, dim, seed, basis)
            lengths = operator.row_lengths()
        del operator, found
        store.clear()
        memory.trim()
    projected[:, spectrum[:dim] == 0] = 0
    projected[(lengths == 0) | (lengths_of(projected) <= LEAST_SHARE * lengths)] = 0
    signs = column_signs(projected)
    scale_columns(projected, signs)
    norm, rough = float(np.linalg.norm(lengths)), bool(basis) and not small
    parts = projected, projection, signs, spectrum[:dim], spectrum
    return Factors(*parts, norm, rough, roots=scores.formula.root)


def _by_rows(
    scores: Streamed, rows: int, dim: int, seed: int, basis: int, store: SpillStore
) -> tuple[Array, Array, Array] | None:
    """Return V, the table times V, and the rows' lengths; None if the leading rows are empty."""
    turned: Operator | Gpu
    rest: Rest | Gpu
    if is_for_gpu(scores.shape):
        turned = (rest := Gpu.of(scores)).turned(rows)
    else:
        turned, rest = split(scores, rows, store)
    if rest.row_lengths()[:rows].max() < 1e-12:
        return None
    current().require(rough_bytes(scores.shape, rows, dim), "the SVD")
    projection, projected = by_leading_rows(turned, scores.shape[0], dim, seed, basis)
    del turned
    memory.trim()
    rest.times(projection, projected)
    return projection, projected, rest.row_lengths()


def _by_columns(
    operator: Operator | Gpu, dim: int, seed: int, basis: int | None
) -> tuple[Array, Array, Array]:
    values, projection, device = leading_directions(operator, dim, seed, basis)
    projected = operator.xp.empty((operator.shape[0], dim), np.float32)
    for first in range(0, dim, LANE):
        block = lane_of(projection[:, first : first + LANE])
        projected[:, first : first + LANE] = device.times(block)[:, : dim - first]
    return values, on_same_device(projected, projection), projected
