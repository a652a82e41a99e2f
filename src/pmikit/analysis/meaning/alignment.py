"""Turn vectors to match others, so that what was trained on those still works."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

import numpy as np

from pmikit.core.arrays import Array, ranges, unit_rows
from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.fit.panels import each_panel, total
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import note, plural
from pmikit.vectors.vectors import Vectors

TEXTS, TEXT_WORDS = 20_000, 50
WORD_SHARE = 0.05


def check_width(dim: int | None, target: Vectors) -> None:
    """Refuse a width that is not the target's."""
    if dim != target.dim:
        raise OptionError(
            f"{flag('align_to')} has {plural(target.dim, 'dimension')}, not {dim}. Leave out "
            f"{flag('dim')}."
        )


def procrustes(products: Array) -> Array:
    """Return the rotation that brings the rows of A nearest to those of B, given `A.T @ B`."""
    with one_blas_thread():
        left, _, right = np.linalg.svd(products, full_matrices=False)
        return np.asarray(left @ right, np.float32)


def _text_products(vectors: Vectors, target: Vectors, corpus: Corpus) -> Array:
    """Return the mean product of the two vectors of some units."""
    from pmikit.vectors.texts.encode import Encoding  # it loads `regex`, which few questions need

    units = np.arange(0, corpus.unit_count, corpus.unit_count // TEXTS + 1)
    starts = corpus.unit_starts[units]
    lengths = np.minimum(corpus.unit_starts[units + 1] - starts, TEXT_WORDS)
    words = iter(corpus.words.take(corpus.ids[ranges(starts, lengths)]))
    texts = [list(islice(words, length)) for length in lengths.tolist()]
    new, old = (
        Encoding(one.encoder, one.matrix, guess=False).run(texts, quietly=True)
        for one in (vectors, target)
    )
    return total(lambda span: new[span].T @ old[span], new) / len(texts)


def aligned(vectors: Vectors, target: Vectors, corpus: Corpus | None) -> Vectors:
    """Rotate vectors towards a target (orthogonal Procrustes). No cosine changes.

    What is matched is mainly the vectors of the corpus's units, since those are what a classifier
    sees. The shared words settle the directions that the units leave open. Words are weighed in
    a text as the target weighs them.
    """
    vectors = replace(vectors, smoothing=target.smoothing)
    theirs = target.words.places(list(vectors.words))
    own = np.flatnonzero((theirs >= 0) & (vectors.lengths > 0) & (target.lengths[theirs] > 0))
    theirs = theirs[own]
    if len(own) < 2:
        raise InputError("the two models share under two words, so they cannot be aligned.")
    if len(own) < vectors.dim:
        note(f"{len(own):,} shared words cannot fix all {vectors.dim} dimensions of the alignment.")
    weights = np.sqrt(target.rates[theirs])
    weights = (WORD_SHARE * weights / weights.sum()).astype(np.float32)[:, None]

    def products(span: slice) -> Array:
        new, old = unit_rows(vectors.matrix[own[span]]), unit_rows(target.matrix[theirs[span]])
        return np.asarray((new * weights[span]).T @ old)

    def turn(span: slice) -> None:
        matrix[span] = vectors.matrix[span] @ rotation

    with one_blas_thread():
        by_texts = _text_products(vectors, target, corpus) if corpus else 0
        rotation = procrustes(by_texts + total(products, own))
        matrix = np.empty_like(vectors.matrix)
        each_panel(turn, matrix)
    return replace(vectors, matrix=matrix, fit=replace(vectors.fitted(), rotation=rotation))
