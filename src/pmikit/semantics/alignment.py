"""Turn vectors to match others, so that what was trained on those still works."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from pmikit.arrays import Array, unit_rows
from pmikit.errors import InputError, OptionError
from pmikit.runtime.report import note, plural
from pmikit.vectors.panels import each_panel, total
from pmikit.vectors.vectors import Vectors


def check_width(dim: int | None, target: Vectors) -> None:
    """Refuse a width that is not the target's."""
    if dim != target.dim:
        raise OptionError(
            f"--align-to has {plural(target.dim, 'dimension')}, not {dim}. Leave out --dim."
        )


def aligned(vectors: Vectors, target: Vectors) -> Vectors:
    """Rotate vectors towards a target (orthogonal Procrustes). No cosine changes.

    A word counts by how much it weighs in the target's texts, all occurrences together.
    """
    theirs = target.words.places(list(vectors.words))
    own = np.flatnonzero((theirs >= 0) & (vectors.lengths > 0) & (target.lengths[theirs] > 0))
    theirs = theirs[own]
    if len(own) < 2:
        raise InputError("the two models share under two words, so they cannot be aligned.")
    if len(own) < vectors.dim:
        note(f"{len(own):,} shared words cannot fix all {vectors.dim} dimensions of the alignment.")
    weights = ((target.text_weights * target.lengths) ** 2 * target.rates)[theirs]
    weights = (weights / weights.max()).astype(np.float32)[:, None]

    def products(span: slice) -> Array:
        new, old = unit_rows(vectors.matrix[own[span]]), unit_rows(target.matrix[theirs[span]])
        return np.asarray((new * weights[span]).T @ old)

    def turn(span: slice) -> None:
        matrix[span] = vectors.matrix[span] @ rotation

    with threadpool_limits(1, "blas"):
        left, _, right = np.linalg.svd(total(products, len(own)))
        rotation, matrix = (left @ right).astype(np.float32), np.empty_like(vectors.matrix)
        each_panel(turn, len(matrix))
    return replace(vectors, matrix=matrix, fit=replace(vectors.fitted(), rotation=rotation))
