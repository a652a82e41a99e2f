"""From scores to vectors, by all the steps that an `Embedding` asks for.

    SVD → refit → word plus context vectors → centring → positions → inflections → spelling

`fit` does the dear steps and `finish` the cheap ones, so that `tune` can repeat only the latter.
Arrays are handed from step to step without a name, so that each is freed once it has been used.
With `--device cuda` they stay on the GPU from the counts to the finished vectors.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from pmikit.core.arrays import Array, library, on_gpu, on_host, on_same_device, unit_rows
from pmikit.core.errors import InputError
from pmikit.core.labels import Labels
from pmikit.corpus.lemmas import usual_lemmas
from pmikit.counts.cached import CachedTable
from pmikit.counts.counts import Counts
from pmikit.counts.thinned import ThinnedTable
from pmikit.fit import inflections, shaping
from pmikit.fit.gpu.table import GpuTable, within_gpu_memory
from pmikit.fit.panels import column_signs, each_panel, panels, scale_columns
from pmikit.fit.refit import sweeps
from pmikit.fit.settings import Embedding
from pmikit.fit.spelling import blend
from pmikit.fit.svd.factors import (
    Factors,
    check_room,
    choose_dim,
    factor,
    is_for_gpu,
    is_small,
    least_bytes,
)
from pmikit.fit.svd.products import LANE, Operator
from pmikit.runtime import memory
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.scratch import SpillStore, Spool, stays_in_memory
from pmikit.runtime.workspace import current
from pmikit.scores.scores import Scores
from pmikit.scores.streamed import Streamed
from pmikit.text.lemmas.lemmatiser import look_up
from pmikit.text.lemmas.table import LemmaTable, united
from pmikit.vectors.factors import Fit, powered
from pmikit.vectors.vectors import Vectors, reading_for_texts

# The widths of the two sets that are joined, for each dimension of the result.
WINDOW_SHARE, POSITION_SHARE = 256 / 300, 96 / 300
ROOT_SCALE = 1.7  # about the ratio of a target of the refit to the root of its score
SPARE_BLOCKS = 3  # of Lanczos vectors beyond the width, for a rough SVD
# Where lemmas link enough of the words, spelling has less left to do, and a share of its weight.
ENOUGH_LINKED, SPELLING_SHARE = 0.1, 0.45


@dataclass(frozen=True, eq=False)
class Fitted:
    """The factors, and the directions from positions if there are any."""

    dim: int
    factors: Factors
    positions: Array | None = None


def checked_dim(scores: Scores, embedding: Embedding) -> int:
    """Return the width to fit, having checked that the table and the memory allow it."""
    dim, (height, width) = choose_dim(scores.shape, embedding.dim), scores.shape
    rows = height * (2 if embedding.spelling or embedding.inflections or embedding.positions else 1)
    if embedding.sweeps:
        rows = max(rows, height + width + max(height, width) // 2)
    check_room(Streamed.of(scores), dim, rows, rough=embedding.solver == "rough")
    return dim


def _basis(dim: int, embedding: Embedding) -> int | None:
    return LANE * (-(-dim // LANE) + SPARE_BLOCKS) if embedding.solver == "rough" else None


def _frequencies(counts: Counts) -> Array:
    known = counts.frequencies
    return np.asarray(counts.word_totals if known is None else known[: counts.shape[0]])


def _positions(counts: Counts, embedding: Embedding, dim: int) -> Array | None:
    """Return directions from the words at -2, -1, +1 and +2, which know a word's grammar."""
    table = Streamed.of_positions(counts)
    dim = min(math.ceil(dim * POSITION_SHARE - 1e-9), *table.shape)
    basis = _basis(dim, embedding)
    try:
        factors = factor(table, dim, embedding.seed, basis=basis)
    except InputError:  # no word has a neighbour above chance
        return None
    matrix = factors.projected
    scale_columns(matrix, powered(factors.values, -0.5))
    shaping.center(matrix, _frequencies(counts))
    return _stored(matrix, np.float32)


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
    times: int,
    scale: float = 1,
) -> Factors:
    """Sweep over words and contexts in turn, from the leading `width` factors of an SVD.

    `scale` brings the table of that SVD to the size of the refit's targets.
    """
    values, signs = factors.values[:width], factors.signs[:width]
    if 2 * factors.projected.nbytes > current().free():
        factors = replace(factors, projection=_stored(factors.projection, np.float32))
    place = table.data if isinstance(table, GpuTable) else values
    words = sweeps.padded(on_same_device(place, factors.projected), scale * powered(values, -0.5))
    factors = replace(factors, projected=words)
    contexts = sweeps.padded(
        on_same_device(place, factors.projection), powered(values, 0.5) * signs
    )
    factors = replace(factors, projection=contexts)
    memory.trim()
    unseen = sweeps.unseen_scale(table, scores.formula)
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


def fit(scores: Scores, embedding: Embedding, kept: Operator | CachedTable | None = None) -> Fitted:
    """Factor the scores. `kept` is the table, if an earlier build left it.

    A model whose text was left out is fitted without positions.
    """
    dim, table, positions = checked_dim(scores, embedding), Streamed.of(scores), None
    with one_blas_thread():
        if embedding.positions and (scores.counts.selection or not scores.counts.counting):
            positions = _positions(scores.counts, embedding, dim)
        basis = _basis(dim, embedding)
        if isinstance(kept, CachedTable):
            table, kept = replace(table, table=kept, tokens=0), None
        if not embedding.sweeps:
            return Fitted(dim, factor(table, dim, embedding.seed, kept, basis=basis), positions)
        cheaply = bool(basis) and not is_small(scores.shape)
        if cheaply and _has_faint_cells(scores):
            table = replace(table, table=ThinnedTable(table.table, _frequencies(scores.counts)))
        counted = cached_counts(table, dim)
        # Roots of scores make a better start, as a rare pair's PMI is often high by chance.
        root = cheaply and table.formula.clip and not table.formula.background
        table = Streamed(counted, replace(table.formula, root=root), table.ranked, 0)
        width = dim if positions is None else math.ceil(dim * WINDOW_SHARE - 1e-9)
        factors = refitted(
            scores,
            counted,
            factor(table, dim, embedding.seed, basis=basis, ordered=False),
            width,
            embedding.sweeps,
            ROOT_SCALE if root else 1,
        )
    del table, counted
    memory.trim()
    return Fitted(dim, factors, positions)


def _has_faint_cells(scores: Scores) -> bool:
    counting, scoring = scores.counts.counting, scores.scoring
    weighted = counting is not None and counting.has_window and counting.weighting != "flat"
    return weighted and not (scoring.subsample or scoring.add)


def _contexts_are_words(counts: Counts) -> bool:
    """Tell whether a word's column describes it as its row does, so that the two can be added."""
    counting = counts.counting
    if counting is None or counts.symmetric:
        return counts.symmetric
    return counting.word_contexts and counting.sides[0] == counting.sides[1]


def _stored(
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


def finish(scores: Scores, fitted: Fitted, embedding: Embedding) -> Vectors:
    """Make the vectors. This changes the arrays of `fitted` in place."""
    dim, factors, positions = fitted.dim, fitted.factors, fitted.positions
    counts, matrix, projection = scores.counts, factors.projected, factors.projection
    scale = powered(factors.values, embedding.power - 1)
    frequencies, rarest = _frequencies(counts), slice(-shaping.MAPPED_WORDS, None)
    scale_columns(matrix, scale)
    made = Fit(factors.spectrum, factors.norm, embedding.power, None, scale * factors.signs)
    made = replace(made, rough=factors.rough, unseen=factors.unseen)
    shaped = embedding.center or positions is not None or factors.unseen is not None
    before = shaping.with_constant(matrix[rarest]) if shaped else None
    with one_blas_thread():
        if factors.unseen is not None and _contexts_are_words(counts):
            _add_contexts(
                matrix, projection, powered(factors.values, embedding.power) * factors.signs
            )
        del fitted, factors
        if projection.nbytes > current().free() / 4:
            projection = _stored(projection, np.float32)
        if embedding.center:
            shaping.center(matrix, frequencies)
        if positions is not None:
            matrix = shaping.join(matrix, positions, embedding.positions, dim)
        matrix, positions = library(matrix).ascontiguousarray(matrix), None
        if before is not None:
            made = replace(made, mapping=shaping.mapping(before, matrix[rarest]))
        made = _borrowed(matrix, counts, embedding, made)
    reading = reading_for_texts(
        counts.selection.corpus.reading if counts.selection else None, counts.counting
    )
    made = replace(made, projection=on_host(projection))
    return Vectors(
        counts.words, on_host(matrix), frequencies, made, reading, lemmas=_lemmas(counts)
    )


def _borrowed(matrix: Array, counts: Counts, embedding: Embedding, made: Fit) -> Fit:
    """Let the words borrow by inflection and by spelling, and keep what they were before each."""
    selection, frequencies, lemmas = counts.selection, _frequencies(counts), None
    if embedding.inflections and selection:
        lemmas = usual_lemmas(selection.corpus, selection.ranked[: len(matrix)], counts.units)
    if lemmas or embedding.spelling:
        made = replace(made, unspelled=on_host(_stored(matrix, np.float16, unit_rows)))
    spelling = embedding.spelling
    if lemmas:
        ids, rows = inflections.borrow(
            matrix, counts.words, lemmas, frequencies, embedding.inflections
        )
        if len(ids):
            made = replace(made, inflected_ids=ids, inflected=_stored(rows, np.float16, unit_rows))
        if len(ids) >= ENOUGH_LINKED * len(matrix):
            spelling *= SPELLING_SHARE
        del rows
    if spelling:
        blend(matrix, counts.words, frequencies, spelling, embedding.endings)
    return made


def _lemmas(counts: Counts) -> LemmaTable | None:
    """Return what vectors of lemmas need in order to read a text as their corpus was read."""
    corpus = counts.selection.corpus if counts.selection else None
    if not (corpus and corpus.lemma_table and corpus.reading.get("lemmas")):
        return None
    listed = Labels.of(
        dict.fromkeys(map(corpus.spelling, corpus.lemma_list)), folding=corpus.spelling
    )
    table = united([corpus.lemma_table, look_up(listed, corpus.language, corpus.lemma_list)])
    return table.leading_to(counts.words)


def _add_contexts(matrix: Array, contexts: Array, scale: Array) -> None:
    size = min(len(matrix), len(contexts))
    words, contexts, scale = matrix[:size], contexts[:size], on_same_device(matrix, scale)

    def add(span: slice) -> None:
        words[span] += contexts[span] * scale * words[span].any(axis=1, keepdims=True)

    each_panel(add, words)


def embed(
    scores: Scores, embedding: Embedding, kept: Operator | CachedTable | None = None
) -> Vectors:
    """Make vectors of some scores."""
    with within_gpu_memory():  # not a decorator: that would keep `finish` from freeing the fit
        return finish(scores, fit(scores, embedding, kept), embedding)
