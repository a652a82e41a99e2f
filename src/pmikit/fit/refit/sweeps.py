"""Refit a factorisation by weighted least squares, so that a pair counts by how often it was seen.

An SVD gives a pair seen once the same say as one seen a million times. Skip-gram does not (Levy
and Goldberg 2014), and that is most of what it knows better. The refit minimises, over all cells,

    Σ (√n[i, j] + a[i] b[j]) (X[i] · Y[j] - T[i, j])²

`T` is max(PMI - shift + 1, 0), and 0 where unseen. `a` and `b` are the roots of the totals, scaled
so that the second part of the weight has `unseen_weight` times the sum of the first. As in Hu,
Koren and Volinsky 2008, that part needs only the Gram matrix of the side that is held, so the cost
follows the seen cells.

A sweep holds one side, whitens it, and improves each row of the other by conjugate gradients. Rows
do not depend on each other, so any threads, budget or cluster give the same bytes.

A row's gradient is taken over all its cells. The curvature only steers the steps, so in a long row
it comes from a sample (Byrd, Chin, Neveitt and Nocedal 2011), whose vectors stay in the cache.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from pmikit.core.arrays import Array, library, on_gpu, on_same_device, release, row_norms
from pmikit.counts.cached import CachedTable
from pmikit.counts.table import Block, Blocks
from pmikit.fit.gpu.table import GpuTable
from pmikit.fit.panels import (
    aligned,
    each_panel,
    lengths_of,
    multiply,
    principal_axes,
    scale_columns,
)
from pmikit.runtime.report import progress
from pmikit.runtime.scratch import Held, SpillStore, fetch, mapped
from pmikit.runtime.tuning import worth_compiling
from pmikit.scores.formula import Formula
from pmikit.vectors.factors import powered

STEPS = 2  # of conjugate gradients, for each row in each sweep
SAMPLE = 512  # about how many of a row's cells give its curvature
LIFT = 1.0  # nats; it lets pairs a little below chance count as seen
WIDTH_STEP = 32  # the kernel takes widths that are a multiple of this
DENSE_CELLS = 2**20  # that the twin works on at once
LEAST_LENGTH = 1e-3  # a row of fitted scores shorter than this is rounding error


@dataclass(frozen=True, eq=False)
class Objective:
    """The weights and targets. A cell's PMI, shifted and lifted, is log n + `rows` + `columns`."""

    rows: Array
    columns: Array
    a: Array
    b: Array
    add: float

    @classmethod
    def of(cls, formula: Formula, unseen: float) -> Objective:
        """Describe a table. `unseen` is the scale of `a` and `b`, from `unseen_scale`."""
        words, contexts = formula.word_mass, formula.context_mass
        offset = math.log(formula.total) + LIFT - formula.scoring.shift / formula.log(math.e)
        terms = offset - _log(words), -_log(contexts), *(unseen * m**0.5 for m in (words, contexts))
        rows, columns, a, b = (term.astype(np.float32) for term in terms)
        return cls(rows, columns, a, b, formula.scoring.add)

    @property
    def transposed(self) -> Objective:
        """The same, with words and contexts exchanged."""
        return Objective(self.columns, self.rows, self.b, self.a, self.add)

    @cached_property
    def by_column(self) -> Array:
        """Each column's two terms, side by side."""
        return np.stack([self.columns, self.b], axis=1)

    @cached_property
    def lots(self) -> Array:
        """A number from 0 to 1 for each column. Any run of columns spreads evenly over them."""
        return (np.arange(len(self.b)) * ((math.sqrt(5) - 1) / 2) % 1).astype(np.float32)

    def on_same_device(self, place: Array) -> Objective:
        """Return the same, on the device that an array is on."""
        rows, columns, a, b = (
            on_same_device(place, x) for x in (self.rows, self.columns, self.a, self.b)
        )
        return Objective(rows, columns, a, b, self.add)

    def cells(self, block: Block) -> tuple[Array, Array]:
        """Return each seen cell's √n, and its whole weight times its target."""
        weights, pulls = np.sqrt(block.data), np.log(block.data + np.float32(self.add))
        pulls += block.spread(self.rows)
        pulls += self.columns.take(block.indices)
        np.maximum(pulls, 0, out=pulls)
        whole = self.b.take(block.indices)
        whole *= block.spread(self.a)
        whole += weights
        pulls *= whole
        return weights, pulls


def _log(masses: Array) -> Array:
    return np.asarray(np.log(np.where(masses > 0, masses, 1)))


def _root_sum(block: Block) -> float:
    return float(np.sqrt(block.data).sum())


def unseen_scale(table: Blocks, formula: Formula, ratio: float = 1) -> float:
    """Return the factor of `a` and `b` that makes their part `ratio` times the other."""
    spread = np.sqrt(formula.word_mass).sum() * np.sqrt(formula.context_mass).sum()
    return math.sqrt(ratio * sum(table.blocks(_root_sum)) / spread)


def pack(rows: Array) -> Array:
    """Halve rows: each number of the second half takes the low 16 bits of one in the first."""
    high, low = np.split(rows.view(np.uint32), 2, axis=1)
    packed: Array = (high & 0xFFFF0000) | ((low + 0x8000) >> 16)
    return packed.view(np.float32)


def sampled(block: Block, lots: Array) -> Array:
    """Return weights that are the block's own on average, and mostly zero in a long row.

    A heavy cell stays as it is. A light one is kept in proportion to its weight, and made heavier.
    """
    lengths = np.diff(block.indptr)
    least = np.where(lengths > SAMPLE, block.row_sums(block.data) / SAMPLE, 0).astype(np.float32)
    least = replace(block, first=0).spread(least)
    return np.where(
        block.data >= least * lots.take(block.indices), np.maximum(block.data, least), 0
    )


def _descend(
    rows: Array, ridges: Array, cells: tuple[Array, Array, Array], misses: Callable[..., Array]
) -> None:
    """Improve rows by conjugate gradients. `cells` are the weights, their sample and the pulls.

    `misses(weights, vectors, aims)` is the seen cells' part of the gradient.
    """
    weights, sample, pulls = cells

    def apply(weights: Array, vectors: Array, aims: Array) -> Array:
        gradient: Array = ridges[:, None] * vectors + misses(weights, vectors, aims)
        return gradient

    def ratio(above: Array, below: Array) -> Array:
        ratios: Array = above / np.where(below > 1e-30, below, np.inf)
        return ratios[:, None]

    direction = gradient = apply(weights, rows, pulls)
    for _ in range(STEPS):
        bent, left = apply(sample, direction, np.zeros_like(pulls)), row_norms(gradient) ** 2
        size = ratio(left, (direction * bent).sum(axis=1))
        rows -= size * direction
        gradient = gradient - size * bent
        direction = gradient + ratio(row_norms(gradient) ** 2, left) * direction


def solve_plainly(block: Block, objective: Objective, packed: Array, rows: Array) -> None:
    """The readable twin of `solve_quickly`."""
    held = np.hstack([packed, (packed.view(np.uint32) << 16).view(np.float32)])
    weights, pulls = objective.cells(block)
    sample = sampled(replace(block, data=weights), objective.lots)
    places = (block.rows() - block.first) * block.width + block.indices

    def misses(weights: Array, vectors: Array, aims: Array) -> Array:
        fitted = vectors @ held.T
        errors = np.zeros_like(fitted)
        errors.ravel()[places] = weights * fitted.take(places) - aims
        return np.asarray(errors @ held)

    _descend(rows, objective.a[block.span], (weights, sample, pulls), misses)


def solve_quickly(block: Block, objective: Objective, packed: Array, rows: Array) -> None:
    """Improve the rows of a block of counts, in place."""
    from pmikit.fit.refit import kernels

    indptr, ridges = np.array(block.indptr), objective.a[block.span]
    weights, pulls = np.sqrt(block.data), block.data + np.float32(objective.add)
    by_row = np.stack([objective.rows[block.span], ridges], axis=1)
    kernels.weigh(indptr, block.indices, by_row, objective.by_column, weights, np.log(pulls, pulls))
    room = int(np.diff(indptr).max()) + 1
    sample = np.zeros(room, np.int32), np.zeros(room, np.float32), np.zeros(room, np.float32)
    packed = packed.view()
    packed.flags.writeable = False  # so that one compiled kernel serves memory and files
    cells, work = (block.indices, weights, pulls), aligned(3, rows.shape[1])
    kernels.solve(indptr, cells, ridges, packed, rows, STEPS, SAMPLE, objective.lots, sample, work)


def _solve_on_gpu(table: GpuTable, objective: Objective, moving: Array, held: Array) -> None:
    weights, pulls = objective.cells(table)
    sample = sampled(replace(table, data=weights), on_same_device(held, objective.lots))

    def misses(weights: Array, vectors: Array, aims: Array) -> Array:
        return replace(table, data=weights).times(held, (vectors, aims))

    _descend(moving, objective.a, (weights, sample, pulls), misses)


@dataclass(frozen=True, eq=False)
class _Solver:
    """One sweep, which a thread or a worker applies to a block of counts."""

    objective: Objective
    moving: Held
    turn: Array  # takes the moving side into the coordinates of the whitened one
    packed: Held
    tuned: bool

    def __call__(self, block: Block) -> tuple[slice, Array]:
        rows, packed = fetch(self.moving[block.span]) @ self.turn, mapped(self.packed)
        if self.tuned:
            solve_quickly(block, self.objective, packed, rows)
        else:
            for part in block.in_parts(max(DENSE_CELLS // block.width, 1)):
                own = rows[part.first - block.first :][: part.height]
                solve_plainly(part, self.objective, packed, own)
        return block.span, rows


def sweep(table: CachedTable | GpuTable, objective: Objective, moving: Array, held: Array) -> None:
    """Improve every row of `moving`, in place. Both sides change coordinates, and not product."""
    roots = on_same_device(held, np.sqrt(objective.b)[:, None])
    values, axes = principal_axes(lambda span: held[span] * roots[span], held)
    whiten, turn = ((axes * by).astype(np.float32) for by in (powered(values, -1), values))
    if isinstance(table, GpuTable):
        multiply(held, whiten)
        multiply(moving, turn)
        return _solve_on_gpu(table, objective.on_same_device(held), moving, held)
    packed = aligned(len(held), held.shape[1] // 2)

    def prepare(span: slice) -> None:
        held[span] = held[span] @ whiten
        packed[span] = pack(held[span])

    each_panel(prepare, held)
    store = SpillStore.for_tasks()
    tuned = worth_compiling(len(moving) * len(held) / 10)
    solver = _Solver(objective, store.put(moving), turn, store.put(packed), tuned)
    with progress("Refitting", len(table.parts)) as advance:
        for span, rows in table.blocks(solver):
            moving[span] = rows
            advance(1)
    store.clear()


def padded(matrix: Array, scale: Array) -> Array:
    """Return some leading columns times `scale`, with zeros up to a width that `sweep` takes.

    Where none have to be added, the columns are changed in place.
    """
    width, scale = -(-len(scale) // WIDTH_STEP) * WIDTH_STEP, on_same_device(matrix, scale)
    if width == len(scale) and not on_gpu(matrix) and matrix.flags.writeable:
        scale_columns(matrix[:, :width], scale)
        return matrix[:, :width]
    wide: Array = library(matrix).zeros((len(matrix), width), np.float32)

    def copy(span: slice) -> None:
        np.multiply(matrix[span, : len(scale)], scale, out=wide[span, : len(scale)])
        release(matrix)

    each_panel(copy, matrix)
    return wide


def own_svd(words: Array, contexts: Array) -> Array:
    """Turn two factors, in place, into U·S and V of their product's SVD, and return S."""
    (left, left_axes), (right, right_axes) = (
        principal_axes(side.__getitem__, side) for side in (words, contexts)
    )
    u, values, vt = np.linalg.svd((left_axes * left).T @ (right_axes * right))
    values[values < 1e-5 * values[0]] = 0
    multiply(words, left_axes * powered(left, -1) @ u * values)
    multiply(contexts, right_axes * powered(right, -1) @ vt.T * (values > 0))
    words[lengths_of(words) < LEAST_LENGTH] = 0
    return np.asarray(values)


def solve_row(objective: Objective, counts: Array, contexts: Array) -> Array:
    """Return the exact minimum for the first row of an objective, given its dense counts."""
    seen, roots = np.flatnonzero(counts), np.sqrt(objective.b)[:, None]
    block = Block(0, len(counts), np.array([0, len(seen)]), seen, counts[seen].astype(np.float32))
    (weights, pulls), near = objective.cells(block), contexts[seen].astype(np.float64)
    values, axes = principal_axes(lambda span: contexts[span] * roots[span], contexts)
    system = objective.a[0] * (axes * values**2) @ axes.T + (near.T * weights) @ near
    return np.asarray(np.linalg.lstsq(system, pulls @ near, rcond=1e-6)[0])
