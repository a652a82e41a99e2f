"""Vectors for what was not in the fit: rare words, words in pieces, and phrases."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from pmikit.analysis.meaning.recount import is_in_pieces, phrase_row, recounted, window_of
from pmikit.core.arrays import Array, unit_rows
from pmikit.core.errors import MissingStageError, RareWordError, UnknownWordError
from pmikit.core.wording import flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.fit.refit.sweeps import Objective, solve_row
from pmikit.fit.shaping import with_constant
from pmikit.model.stages import Stages
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import note
from pmikit.scores.residuals import Residuals
from pmikit.scores.scores import Scores
from pmikit.vectors.nearest import no_direction
from pmikit.vectors.phrases import Directions, Phrase
from pmikit.vectors.vectors import Vectors


def fold_in(scores: Scores, vectors: Vectors, word: str) -> Array:
    """Count a word's contexts, score them as the table's were, and fit the row as theirs were."""
    scores.counts.text("folding a word in")
    if not window_of(scores.counts) or vectors.fitted().projection is None:
        raise MissingStageError(
            "folding a word in needs a window of plain words as contexts. Build with a lower "
            f"{flag('min_count')} instead."
        )
    vector = _fitted(scores, vectors, recounted(scores.counts, word, scores.scoring.subsample))
    if not vector.any():
        raise no_direction(word)
    return vector


def _fitted(scores: Scores, vectors: Vectors, counts: Array) -> Array:
    """Return the vector that the fit would have given a row of counts."""
    fit = vectors.fitted()
    assert fit.projection is not None
    formula, mass = scores.formula, counts.sum() + scores.scoring.add * len(counts)
    if fit.residuals:
        formula, mass = Residuals.of_table(scores.counts), counts.sum()
    if fit.unseen is None:
        row = formula.row(counts, mass)
        contexts = np.flatnonzero(row)
        vector = row[contexts] @ fit.projection[contexts] * fit.scale
    else:
        objective = Objective.of(replace(formula, word_mass=np.array([mass])), fit.unseen)
        with one_blas_thread():
            vector = solve_row(objective, counts, fit.projection) * fit.scale
    if fit.mapping is not None:
        vector = unit_rows(with_constant(vector[None]) @ fit.mapping)[0]
    if fit.rotation is not None:
        vector = vector @ fit.rotation
    return np.asarray(vector, np.float32)


def _in_text(stages: Stages, phrase: Phrase) -> tuple[int | None, Array | None]:
    if not stages.counts.selection or stages.vectors.fitted().projection is None:
        return None, None
    scores = stages.scores
    frequency, counts = phrase_row(scores.counts, phrase, scores.scoring.subsample)
    vector = None if counts is None else _fitted(scores, stages.vectors, counts)
    return frequency, vector if vector is not None and vector.any() else None


def _is_in_pieces(stages: Stages, word: str) -> bool:
    return is_in_pieces(stages.counts, word) and word not in stages.vectors


def _is_plain_typo(vectors: Vectors, corpus: Corpus, word: str) -> bool:
    """Tell whether a rare word of the corpus is surely a slip for a word that has a vector."""
    id = corpus.words.locate(word)
    kept = corpus.token_count if vectors.frequencies is None else vectors.frequencies.sum()
    return vectors.encoder.is_plain_typo(corpus.words[id], corpus.frequencies[id] / kept)


def word_vector(stages: Stages, word: str, *, guess: bool, remark: bool = False) -> Array:
    """Return a word's own vector, or one from its contexts or, with `guess`, from its spelling."""
    vectors, text = stages.vectors, stages.counts.selection
    if _is_in_pieces(stages, word):
        note(f"the segmenter cut {word!r} in pieces, so its vector is folded in from its contexts.")
        return fold_in(stages.scores, vectors, word)
    if word in vectors or not text or text.corpus.words.lookup(word) is None:
        return vectors.vector(word, guess=guess)
    if guess and _is_plain_typo(vectors, text.corpus, word):
        with suppress(UnknownWordError):  # a stop word is never guessed
            return vectors.vector(word, guess=True)
    vector = fold_in(stages.scores, vectors, word)
    if remark:
        note(f"{word!r} was folded in from its few contexts, so its neighbours are rough.")
    return vector


def directions_of(stages: Stages, vector_of: Callable[[str], Array] | None = None) -> Directions:
    """Return what gives the terms of a question their directions, with the help of the text."""

    def own_or_in_pieces(word: str) -> Array:
        cut = _is_in_pieces(stages, word)
        return word_vector(stages, word, guess=False) if cut else stages.vectors[word]

    return Directions(stages.vectors, vector_of or own_or_in_pieces, partial(_in_text, stages))


def stand_in(stages: Stages, word: str, *, guess: bool, fold: bool) -> Array:
    """Return the vector that `similar` may use for a word that has none, or say what would help."""
    if fold and not guess:
        stages.text(flag("fold_in", True))
    if fold or guess or _is_in_pieces(stages, word):
        return word_vector(stages, word, guess=guess, remark=True)
    try:
        return stages.vectors[word]
    except RareWordError as error:
        folding = if_offered("fold_in", f" {flag('fold_in', True)} gives it a rough vector.")
        raise RareWordError(error.reason, remedy=error.remedy + folding, typed=word) from None
