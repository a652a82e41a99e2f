"""From scores to vectors, by all the steps that an `Embedding` asks for.

    SVD → refit → word plus context vectors → centring → positions → inflections → spelling

`fit` does the dear steps and `finish` the cheap ones, so that `tune` can repeat only the latter.
Arrays are handed from step to step without a name, so that each is freed once it has been used.
With `--device cuda` they stay on the GPU from the counts to the finished vectors.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from pmikit.core.arrays import Array, library, on_host, on_same_device, unit_rows
from pmikit.core.errors import InputError
from pmikit.core.labels import Labels
from pmikit.corpus.lemmas import usual_lemmas
from pmikit.counts.cached import CachedTable
from pmikit.counts.counts import Counts
from pmikit.fit import inflections, shaping
from pmikit.fit.gpu.table import within_gpu_memory
from pmikit.fit.panels import each_panel, scale_columns, stored
from pmikit.fit.refit.refitting import cached_counts, refitted, row_frequencies, to_factor
from pmikit.fit.settings import Embedding
from pmikit.fit.spelling import blend
from pmikit.fit.svd.factors import (
    Factors,
    check_room,
    choose_dim,
    factor,
)
from pmikit.fit.svd.products import LANE, Operator
from pmikit.runtime import memory
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.workspace import current
from pmikit.scores.scores import Scores
from pmikit.scores.streamed import Streamed
from pmikit.text.lemmas.lemmatiser import look_up
from pmikit.text.lemmas.table import LemmaTable, united
from pmikit.vectors.factors import Fit, powered
from pmikit.vectors.texts.weights import smoothing_for
from pmikit.vectors.vectors import Vectors, reading_for_texts

# The widths of the two sets that are joined, for each dimension of the result.
WINDOW_SHARE, POSITION_SHARE, DAMPED_POSITION_SHARE = 256 / 300, 128 / 300, 96 / 300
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


def _positions(counts: Counts, embedding: Embedding, dim: int) -> Array | None:
    """Return directions from the words at -2, -1, +1 and +2, which know a word's grammar."""
    table = Streamed.of_positions(counts, damped=embedding.damp)
    share = DAMPED_POSITION_SHARE if embedding.damp else POSITION_SHARE
    dim = min(math.ceil(dim * share - 1e-9), *table.shape)
    basis = _basis(dim, embedding)
    try:
        factors = factor(table, dim, embedding.seed, basis=basis)
    except InputError:  # no word has a neighbour above chance
        return None
    matrix = factors.projected
    scale_columns(matrix, powered(factors.values, -0.5))
    shaping.center(matrix, row_frequencies(counts))
    return stored(matrix, np.float32)


def fit(scores: Scores, embedding: Embedding, kept: Operator | CachedTable | None = None) -> Fitted:
    """Factor the scores. `kept` is the table of `to_factor`, if an earlier build left it.

    A model whose text was left out is fitted without positions.
    """
    dim, table, positions = checked_dim(scores, embedding), to_factor(scores, embedding), None
    with one_blas_thread():
        if embedding.positions and (scores.counts.selection or not scores.counts.counting):
            positions = _positions(scores.counts, embedding, dim)
        basis = _basis(dim, embedding)
        if isinstance(kept, CachedTable):
            table, kept = replace(table, table=kept, tokens=0), None
        if not embedding.sweeps:
            return Fitted(dim, factor(table, dim, embedding.seed, kept, basis=basis), positions)
        counted = cached_counts(table, dim)
        table = replace(table, table=counted, tokens=0)
        width = dim if positions is None else math.ceil(dim * WINDOW_SHARE - 1e-9)
        factors = refitted(
            scores,
            counted,
            factor(table, dim, embedding.seed, basis=basis, ordered=False),
            width,
            embedding,
        )
    del table, counted
    memory.trim()
    return Fitted(dim, factors, positions)


def _contexts_are_words(counts: Counts) -> bool:
    """Tell whether a word's column describes it as its row does, so that the two can be added."""
    counting = counts.counting
    if counting is None or counts.symmetric:
        return counts.symmetric
    return counting.word_contexts and counting.sides[0] == counting.sides[1]


def finish(scores: Scores, fitted: Fitted, embedding: Embedding) -> Vectors:
    """Make the vectors. This changes the arrays of `fitted` in place."""
    dim, factors, positions = fitted.dim, fitted.factors, fitted.positions
    counts, matrix, projection = scores.counts, factors.projected, factors.projection
    scale = powered(factors.values, embedding.power - 1)
    frequencies, rarest = row_frequencies(counts), slice(-shaping.MAPPED_WORDS, None)
    scale_columns(matrix, scale)
    made = Fit(factors.spectrum, factors.norm, embedding.power, None, scale * factors.signs)
    made = replace(made, rough=factors.rough, roots=factors.roots, unseen=factors.unseen)
    made = replace(made, residuals=embedding.residuals)
    shaped = embedding.center or positions is not None or factors.unseen is not None
    before = shaping.with_constant(matrix[rarest]) if shaped else None
    with one_blas_thread():
        if factors.unseen is not None and _contexts_are_words(counts):
            _add_contexts(
                matrix, projection, powered(factors.values, embedding.power) * factors.signs
            )
        del fitted, factors
        if projection.nbytes > current().free() / 4:
            projection = stored(projection, np.float32)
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
        counts.words,
        on_host(matrix),
        frequencies,
        made,
        reading,
        smoothing=smoothing_for(frequencies),
        lemmas=_lemmas(counts),
    )


def _borrowed(matrix: Array, counts: Counts, embedding: Embedding, made: Fit) -> Fit:
    """Let the words borrow by inflection and by spelling, and keep what they were before each."""
    selection, frequencies, lemmas = counts.selection, row_frequencies(counts), None
    if embedding.inflections and selection:
        lemmas = usual_lemmas(selection.corpus, selection.ranked[: len(matrix)], counts.units)
    if lemmas or embedding.spelling:
        made = replace(made, unspelled=on_host(stored(matrix, np.float16, unit_rows)))
    spelling = embedding.spelling
    if lemmas:
        ids, rows = inflections.borrow(
            matrix, counts.words, lemmas, frequencies, embedding.inflections
        )
        if len(ids):
            made = replace(made, inflected_ids=ids, inflected=stored(rows, np.float16, unit_rows))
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
