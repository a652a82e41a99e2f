"""Bring vectors into shape: take out what all words share, and join two sets into one."""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array, library, on_same_device, release, unit_rows
from pmikit.fit.panels import (
    column_signs,
    each_panel,
    lengths_of,
    principal_axes,
    scale_columns,
    total,
)
from pmikit.vectors.factors import powered

# Estimates from few words are shrunk towards zero, as if there were this many more words at zero.
MEAN_PRIOR, TREND_PRIOR = 10, 1000
EVENING = 0.25  # each joined dimension is divided by this power of its length
MAPPED_WORDS = 8192
AXES_WORDS = 32_768  # the most frequent, whose principal components the joined sets are cut to


def center(matrix: Array, frequencies: Array) -> None:
    """Bring rows to length one, less their mean and their trend with log frequency, in place.

    Otherwise any two rare words look alike just for being rare. A row of zeros stays as it is.
    """
    filled = lengths_of(matrix) > 0
    size, logs = int(filled.sum()), np.log(np.where(frequencies > 0, frequencies, 1))
    logs = (logs - logs[filled].sum() / max(size, 1)) * filled
    spread = max(float(np.square(logs).sum()) / max(size, 1), 1e-6)
    terms = on_same_device(matrix, np.stack([filled, logs / np.sqrt(spread)], 1, dtype=np.float32))

    def measure(span: slice) -> Array:
        matrix[span] = unit_rows(matrix[span])
        return terms[span].T @ matrix[span]

    shared = total(measure, matrix) / [[size + MEAN_PRIOR], [size + TREND_PRIOR]]
    shared = on_same_device(matrix, shared.astype(np.float32))

    def remove(span: slice) -> None:
        matrix[span] = unit_rows(matrix[span] - terms[span] @ shared)

    each_panel(remove, matrix)


def join(first: Array, second: Array, weight: float, dim: int) -> Array:
    """Put two sets of directions side by side, and cut back to `dim` by principal components.

    A word that has no direction in the first set gets none.
    """
    second = on_same_device(first, second)

    def both(span: slice) -> Array:
        main = unit_rows(first[span])
        share = np.float32(weight) * main.any(axis=1, keepdims=True)
        rows = np.hstack([main, share * second[span]])
        release(second)
        return rows

    values, axes = principal_axes(both, first[:AXES_WORDS])
    axes = on_same_device(first, (axes * powered(values, -EVENING))[:, :dim].astype(np.float32))
    joined: Array = library(first).zeros((len(first), dim), np.float32)

    def project(span: slice) -> None:
        joined[span, : axes.shape[1]] = unit_rows(both(span) @ axes)

    each_panel(project, first)
    scale_columns(joined, column_signs(joined))
    return joined


def with_constant(rows: Array) -> Array:
    """Return directions as `mapping` takes them."""
    return np.hstack([unit_rows(rows), rows.any(axis=1, keepdims=True)])


def mapping(before: Array, after: Array) -> Array:
    """Fit the linear map that best takes some words from `with_constant` to their final vectors.

    A word that is folded in has no context vector or positions, and gets their share by this map.
    """
    inner = total(lambda span: before[span].T @ before[span], before)
    cross = total(lambda span: before[span].T @ after[span], before)
    return np.linalg.solve(inner + 1e-3 * np.eye(len(inner)), cross).astype(np.float32)
