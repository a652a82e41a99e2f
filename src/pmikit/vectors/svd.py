"""`pmikit.svd`: from scores to vectors."""

from __future__ import annotations

from typing import Any

import numpy as np

from pmikit.errors import InputError, OptionError
from pmikit.runtime.workspace import resources
from pmikit.scores.scores import Scores
from pmikit.vectors.factors import Factors, check_room, choose_dim, factor
from pmikit.vectors.settings import Embedding
from pmikit.vectors.spelling import blend
from pmikit.vectors.vectors import Fit, Vectors, powered


def svd(scores: Scores, dim: int | None = None, **options: Any) -> Vectors:
    """Give each word its row of U·S^power, from the truncated SVD of the scores.

    The options are `dim`, `power` (0.5), `seed` and `spelling` (0). The same input gives the same
    bytes on every run, for any number of threads and any memory budget.

    >>> import pmikit
    >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
    >>> round(svd(scores, dim=4).similarity("flour", "sugar"), 3)
    0.901
    """
    if not isinstance(scores, Scores):
        raise InputError(
            f"svd takes Scores, not {type(scores).__name__}. Make them with pmikit.ppmi."
        )
    if scores.unseen == "omit" and not scores.scoring.add:
        raise OptionError(
            "an SVD needs a value in every cell, but these scores leave unseen pairs out. "
            'Use ppmi, or pmi with unseen="zero" or add=k.'
        )
    embedding = Embedding.of({**options, "dim": dim})
    with resources():
        factors = factor(scores, checked_dim(scores, embedding), embedding.seed)
        return make_vectors(scores, factors, embedding)


def checked_dim(scores: Scores, embedding: Embedding) -> int:
    """Return the width to fit, having checked that the table and the memory allow it."""
    dim = choose_dim(scores.shape, embedding.dim)
    check_room(scores.shape, dim, 2 if embedding.spelling else 1)
    return dim


def make_vectors(scores: Scores, factors: Factors, embedding: Embedding) -> Vectors:
    """Apply the power and the spelling. This takes over the factors' `projected` array."""
    matrix, counts = factors.projected, scores.counts
    values = factors.spectrum[: matrix.shape[1]]
    scale = powered(values, embedding.power - 1)
    matrix *= scale
    known = counts.frequencies
    frequencies = np.asarray(counts.word_totals if known is None else known[: len(matrix)])
    if embedding.spelling:
        blend(matrix, counts.words, frequencies, embedding.spelling)
    fit = Fit(
        factors.spectrum, factors.norm, embedding.power, factors.projection, scale * factors.signs
    )
    return Vectors(counts.words, matrix, frequencies, fit)
