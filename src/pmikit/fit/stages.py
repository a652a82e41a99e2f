"""`pmikit.svd` and `pmikit.refit`: from scores to vectors."""

from __future__ import annotations

from typing import Unpack

import numpy as np

from pmikit.core.errors import InputError, OptionError
from pmikit.core.option_types import SvdOptions
from pmikit.core.signatures import public
from pmikit.fit.embed import Fitted, checked_dim, embed, finish
from pmikit.fit.gpu.table import within_gpu_memory
from pmikit.fit.refit.refitting import cached_counts, refitted
from pmikit.fit.settings import Embedding, Factoring
from pmikit.fit.svd.factors import Factors
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.workspace import in_workspace
from pmikit.scores.scores import Scores
from pmikit.scores.streamed import Streamed
from pmikit.vectors.factors import powered
from pmikit.vectors.vectors import Vectors


def _check(scores: Scores, function: str) -> None:
    if not isinstance(scores, Scores):
        raise InputError(
            f"{function} takes Scores, not {type(scores).__name__}. Make them with pmikit.ppmi."
        )
    if scores.unseen == "omit" and not scores.scoring.add:
        raise OptionError(
            "an SVD needs a value in every cell, but these scores leave unseen pairs out. "
            'Use ppmi, or pmi with unseen="zero" or add=k.'
        )


@public(Factoring)
def svd(scores: Scores, dim: int | None = None, **options: Unpack[SvdOptions]) -> Vectors:
    """Give each word its row of U·S^power, from the truncated SVD of the scores.

    The same input gives the same bytes on every run, for any threads and any memory budget.

    Parameters
    ----------
    scores : Scores
        The table, from `ppmi`, or from `pmi` with a value in every cell.
    dim : int, default=None
        The width of a vector; 300 if None, or what the table allows.
    **options
        `help` lists them.

    Returns
    -------
    Vectors

    Examples
    --------
    >>> import pmikit
    >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
    >>> vectors = pmikit.svd(scores, dim=4)
    >>> round(vectors.similarity("flour", "sugar"), 3)
    0.901
    """
    _check(scores, "svd")
    embedding = Embedding(**Factoring.of({**options, "dim": dim}).record())
    with in_workspace():
        return embed(scores, embedding)


def refit(scores: Scores, start: Vectors, sweeps: int = 2) -> Vectors:
    """Improve the vectors of an SVD by weighted least squares, so that frequent pairs count more.

    Parameters
    ----------
    scores : Scores
        The table, from `ppmi`, or from `pmi` with a value in every cell.
    start : Vectors
        What `svd` made of the same scores.
    sweeps : int, default=2
        How many passes to make, over the words and the contexts in turn.

    Returns
    -------
    Vectors
        They have the width and power of `start`, and are centred. Where the contexts are the words,
        each word's two vectors are added.

    Examples
    --------
    >>> import pmikit
    >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
    >>> vectors = pmikit.svd(scores, dim=4)
    >>> better = pmikit.refit(scores, vectors)
    >>> better.similarity("flour", "sugar") > 0.8 > 0 > better.similarity("flour", "deck")
    True
    """
    _check(scores, "refit")
    fit = start.fit if isinstance(start, Vectors) else None
    if not fit or fit.projection is None or fit.mapping is not None or fit.unspelled is not None:
        raise InputError(
            "refit starts from a plain SVD. Make one with pmikit.svd, without spelling."
        )
    if start.words != scores.words or len(fit.projection) != scores.shape[1]:
        raise InputError("these vectors come from another table. Pass what svd made of the scores.")
    embedding = Embedding(start.dim, fit.power, sweeps=sweeps, center=True)
    with in_workspace(), within_gpu_memory(), one_blas_thread():
        dim, values = checked_dim(scores, embedding), start.singular_values
        projected, signs = (
            start.ordered(np.arange(len(start))) * powered(values, 1 - fit.power),
            np.sign(fit.scale),
        )
        factors = Factors(
            projected, np.array(fit.projection), signs, values, fit.spectrum, fit.norm, fit.rough
        )
        factors = refitted(scores, cached_counts(Streamed.of(scores), dim), factors, dim, embedding)
        return finish(scores, Fitted(dim, factors), embedding)
