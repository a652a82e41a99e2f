"""The whole refit: the table that it takes, and the sweeps from an SVD to new factors."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pmikit.core.arrays import Array, on_same_device
from pmikit.counts.cached import CachedTable
from pmikit.counts.counts import Counts
from pmikit.counts.thinned import ThinnedTable
from pmikit.fit.gpu.table import GpuTable
from pmikit.fit.panels import column_signs, scale_columns, stored
from pmikit.fit.refit import sweeps
from pmikit.fit.settings import Embedding
from pmikit.fit.svd.factors import Factors, is_for_gpu, is_small, least_bytes
from pmikit.runtime import memory
from pmikit.runtime.scratch import SpillStore
from pmikit.runtime.workspace import current
from pmikit.scores.residuals import Residuals
from pmikit.scores.scores import Scores
from pmikit.scores.streamed import Streamed
from pmikit.vectors.factors import powered

ROOT_SCALE = 1.7  # about the ratio of a target of the refit to the root of its score


def row_frequencies(counts: Counts) -> Array:
    """Return how often each row's word occurs, or else the row's total."""
    known = counts.frequencies
    return np.asarray(counts.word_totals if known is None else known[: counts.shape[0]])


def to_factor(scores: Scores, embedding: Embedding) -> Streamed:
    """Return what the SVD is to factor: the scores, residuals, or a damped start for a refit.

    Such a start leaves out faint cells, as the refit then does. It also takes the roots of the
    scores, because a rare pair's PMI is often high by chance.
    """
    table, counting, scoring = Streamed.of(scores), scores.counts.counting, scores.scoring
    if embedding.residuals:
        return replace(table, formula=Residuals.of_table(scores.counts))
    is_start = embedding.sweeps and embedding.solver == "rough" and not is_small(scores.shape)
    if not (is_start and embedding.damp) or scoring.add:
        return table
    if counting and counting.has_window and counting.weighting != "flat" and not scoring.subsample:
        table = replace(table, table=ThinnedTable(table.table, row_frequencies(scores.counts)))
    return replace(table, formula=replace(table.formula, root=table.formula.clip))


def cached_counts(table: Streamed, dim: int) -> CachedTable | GpuTable:
    """Count the table once for the SVD and every sweep, and keep in memory what fits."""
    workspace, (height, width) = current(), table.shape
    if is_for_gpu(table.shape):
        return GpuTable.of(table.table, width)
    if isinstance(table.table, CachedTable):
        return table.table
    needed = max(least_bytes(table, dim, rough=True), 8 * dim * (height + width))
    spare = workspace.free() - 8 * table.tokens - needed
    return CachedTable.of(table.table, width, SpillStore.for_tasks(0.5 * spare))


def refitted(
    scores: Scores,
    table: CachedTable | GpuTable,
    factors: Factors,
    width: int,
    embedding: Embedding,
) -> Factors:
    """Sweep over words and contexts in turn, from the leading `width` factors of an SVD."""
    values, signs, times = factors.values[:width], factors.signs[:width], embedding.sweeps
    if 2 * factors.projected.nbytes > current().free():
        factors = replace(factors, projection=stored(factors.projection, np.float32))
    scale = ROOT_SCALE if factors.roots else 1
    place = table.data if isinstance(table, GpuTable) else values
    words = sweeps.padded(on_same_device(place, factors.projected), scale * powered(values, -0.5))
    factors = replace(factors, projected=words)
    contexts = sweeps.padded(
        on_same_device(place, factors.projection), powered(values, 0.5) * signs
    )
    factors = replace(factors, projection=contexts)
    memory.trim()
    unseen = sweeps.unseen_scale(table, scores.formula, embedding.unseen_weight)
    objective = sweeps.Objective.of(scores.formula, unseen)
    workspace, turned = current(), table
    store = SpillStore.for_tasks(workspace.free() / 2 - contexts.nbytes - words.nbytes)
    if times > 1 and not scores.counts.symmetric:
        turned = table.transposed() if isinstance(table, GpuTable) else table.transposed(store)
    for number in range(times):
        if number % 2:
            sweeps.sweep(turned, objective.transposed, contexts, words)
        else:
            sweeps.sweep(table, objective, words, contexts)
    store.clear()
    values = sweeps.own_svd(words, contexts)[:width]
    words, contexts = words[:, :width], contexts[:, :width]
    signs = column_signs(words)
    scale_columns(words, signs)
    return replace(
        factors, projected=words, projection=contexts, values=values, signs=signs, unseen=unseen
    )
