"""Vectors for words that were not in the fit, because they are under the minimum count."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

import numpy as np

from pmikit.analysis.meaning.recount import is_in_pieces, recounted, window_of
from pmikit.analysis.meaning.search import is_plain_typo
from pmikit.core.arrays import Array, unit_rows
from pmikit.core.errors import MissingStageError, RareWordError, UnknownWordError
from pmikit.core.wording import flag
from pmikit.fit.refit.sweeps import Objective, solve_row
from pmikit.fit.shaping import with_constant
from pmikit.model.stages import Stages
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import note
from pmikit.scores.residuals import Residuals
from pmikit.scores.scores import Scores
from pmikit.vectors.nearest import no_direction
from pmikit.vectors.vectors import Vectors


def fold_in(scores: Scores, vectors: Vectors, word: str) -> Array:
    """Count a word's contexts, score them as the table's were, and fit the row as theirs were."""
    scores.counts.text("folding a word in")
    fit = vectors.fitted()
    if not window_of(scores.counts) or fit.projection is None:
        raise MissingStageError(
            "folding a word in needs a window of plain words as contexts. Build with a lower "
            f"{flag('min_count')} instead."
        )
    counts = recounted(scores.counts, word, scores.scoring.subsample)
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
    if not vector.any():
        raise no_direction(word)
    return np.asarray(vector, np.float32)


def _is_in_pieces(stages: Stages, word: str) -> bool:
    return is_in_pieces(stages.counts, word) and word not in stages.vectors


def word_vector(stages: Stages, word: str, *, guess: bool, remark: bool = False) -> Array:
    """Return a word's own vector, or one from its contexts or, with `guess`, from its spelling."""
    vectors, text = stages.vectors, stages.counts.selection
    if _is_in_pieces(stages, word):
        note(f"the segmenter cut {word!r} in pieces, so its vector is folded in from its contexts.")
        return fold_in(stages.scores, vectors, word)
    if word in vectors or not text or text.corpus.words.lookup(word) is None:
        return vectors.vector(word, guess=guess)
    if guess and is_plain_typo(vectors, text.corpus, word):
        with suppress(UnknownWordError):  # a stop word is never guessed
            return vectors.vector(word, guess=True)
    vector = fold_in(stages.scores, vectors, word)
    if remark:
        note(f"{word!r} was folded in from its few contexts, so its neighbours are rough.")
    return vector


def folded_pieces(stages: Stages, *words: str) -> dict[str, Array]:
    """Return the vectors of those words that the segmenter cut in pieces."""
    cut = (word for word in words if _is_in_pieces(stages, word))
    return {word: fold_in(stages.scores, stages.vectors, word) for word in cut}


def direction_of(stages: Stages, word: str) -> Array:
    """Return a word's vector at length one, even if the segmenter cut the word in pieces."""
    if not _is_in_pieces(stages, word):
        return stages.vectors.direction(word)
    return np.asarray(unit_rows(word_vector(stages, word, guess=False)[None].astype(float))[0])


def stand_in(stages: Stages, word: str, *, guess: bool, fold: bool) -> Array:
    """Return the vector that `similar` may use for a word that has none, or say what would help."""
    if fold and not guess:
        stages.text(flag("fold_in", True))
    if fold or guess or _is_in_pieces(stages, word):
        return word_vector(stages, word, guess=guess, remark=True)
    try:
        return stages.vectors[word]
    except RareWordError as error:
        remedy = f"{error.remedy} {flag('fold_in', True)} gives it a rough vector."
        raise RareWordError(error.reason, remedy=remedy, typed=word) from None
    except UnknownWordError as error:
        if len(word.split()) < 2:
            raise
        remedy = f"To take its words together, pass {flag('text', True)}."
        raise UnknownWordError(
            error.reason, remedy=remedy, typed=word, known=error.suggestions
        ) from None
