"""What a fit leaves beside the vectors: the factors of its SVD, and its later steps."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Fit:
    """What else the fit leaves. `spectrum` and `norm` describe the SVD, before any later step.

    A row of scores times `projection * scale` is a vector of the SVD. After a refit, `projection`
    holds the contexts to solve a row against. `mapping` takes either result through the later
    steps, except for inflections, spelling and `rotation`.
    """

    spectrum: Array
    norm: float
    power: float
    projection: Array | None
    scale: Array
    rough: bool = False
    roots: bool = False  # whether that SVD was of the roots of the scores, as the start of a refit
    residuals: bool = False  # whether that SVD was of residuals, and not of the scores
    unseen: float | None = None  # the refit's weight of unseen cells, if there was a refit
    mapping: Array | None = None
    unspelled: Array | None = None  # the directions before inflections and spelling, as float16
    inflected_ids: Array | None = None  # the words that borrowed from their other forms, in order
    inflected: Array | None = None  # their directions after that, as float16
    rotation: Array | None = None  # the last step, which turned the vectors to match others


def powered(singular_values: Array, power: float) -> Array:
    """Raise singular values to a power; a zero stays zero."""
    positive = singular_values > 0
    return np.where(positive, np.where(positive, singular_values, 1) ** power, 0).astype(np.float32)
