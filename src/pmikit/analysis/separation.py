"""Did it help? How well each space keeps given groups of words apart."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from pmikit.arrays import Array, row_norms, unit_rows
from pmikit.counts.counts import Counts
from pmikit.errors import InputError
from pmikit.labels import Labels
from pmikit.results import Results
from pmikit.runtime.report import note
from pmikit.scores.scores import Scores
from pmikit.vectors.factors import is_small
from pmikit.vectors.settings import Embedding
from pmikit.vectors.svd import svd
from pmikit.vectors.vectors import Vectors, powered

MOST_WORDS = 500
ALPHAS = (0.5, 0.75, 1.0)
SHIFTS = (0.0, math.log(2), 1.0, math.log(5))
WIDTHS = (2, 4, 8, 16, 50, 100, 200)
POWERS = (0.0, 0.5, 1.0)
NAMES = {"counts": "raw counts", "ppmi": "PPMI rows", "svd": "SVD vectors"}


@dataclass(frozen=True)
class Separation:
    """Mean cosines within and between groups, over the `words` that have a direction.

    `varied` names the one setting that differs from the model's, and `value` gives it.
    """

    space: str
    varied: str | None
    value: float | None
    within: float | None
    between: float | None
    gap: float | None
    words: int


def known_members(labels: Labels, groups: Mapping[str, list[str]]) -> tuple[Array, Array]:
    """Return the ids of the groups' words, and each one's group. Unknown words get a note."""
    members = [
        (labels.find(word), n, word) for n, words in enumerate(groups.values()) for word in words
    ]
    known = np.array(list(dict.fromkeys(m[:2] for m in members if m[0] is not None))).reshape(-1, 2)
    if unknown := [word for id, _, word in members if id is None]:
        note(
            f"left out words that the model lacks: {', '.join(unknown[:20])}{', ...' * (len(unknown) > 20)}."
        )
    if len(set(known[:, 1])) < 2 or len(set(known[:, 1])) == len(known):
        raise InputError(
            "separation needs two groups with known words, and two words in one of them. Write "
            "one group a line, as `name: word word`."
        )
    if len(known) > MOST_WORDS:
        raise InputError(f"the groups have over {MOST_WORDS} words, the limit. Shorten them.")
    return known[:, 0], known[:, 1]


def _measure(
    space: str, rows: Array, groups: Array, varied: str | None = None, value: float | None = None
) -> Separation:
    usable = row_norms(rows) > 0
    directions, groups = unit_rows(rows[usable]), groups[usable]
    first, second = np.triu_indices(len(groups), 1)
    cosines, same = (directions @ directions.T)[first, second], groups[first] == groups[second]
    within, between = (
        float(cosines[which].mean()) if which.any() else None for which in (same, ~same)
    )
    gap = None if within is None or between is None else within - between
    return Separation(space, varied, value, within, between, gap, len(groups))


def separation(
    counts: Counts,
    scores: Scores,
    vectors: Vectors | None,
    embedding: Embedding,
    groups: Mapping[str, list[str]],
    refit: bool,
) -> Results[Separation]:
    """Compare the three spaces, and then vary one setting at a time.

    Other alphas and shifts need an SVD each, which a large table gets only with `refit`.
    """
    ids, labels = known_members(counts.words, groups)
    raw = np.array([counts.table.row(id) for id in ids], np.float64)
    counted = (
        raw if scores.counts is counts else np.array([scores.counts.table.row(id) for id in ids])
    )

    def score_rows(scores: Scores) -> Array:
        masses = scores.formula.word_mass[ids]
        return np.array([scores.formula.row(*pair) for pair in zip(counted, masses, strict=True)])

    def rows() -> Iterator[Separation]:
        yield _measure("counts", raw, labels)
        yield _measure("ppmi", score_rows(scores), labels)
        if vectors:
            yield _measure("svd", vectors.matrix[ids], labels)
        for name, values in (("alpha", ALPHAS), ("shift", SHIFTS)):
            for value in sorted({*values, getattr(scores.scoring, name)}):
                other = replace(scores, scoring=scores.scoring.but(**{name: value}))
                yield _measure("ppmi", score_rows(other), labels, name, value)
                if vectors and (refit or is_small(scores.shape)):
                    yield _measure(
                        "svd", _refitted(other, embedding, vectors.dim, ids), labels, name, value
                    )
        if vectors:
            chosen = vectors.matrix[ids]
            for dim in sorted({*(d for d in WIDTHS if d < vectors.dim), vectors.dim}):
                yield _measure("svd", chosen[:, :dim], labels, "dim", float(dim))
            for power in sorted({*POWERS, embedding.power}):
                scale = powered(vectors.singular_values, power - embedding.power)
                yield _measure("svd", chosen * scale, labels, "power", power)

    found = list(rows())
    return Results(Separation, found, caption=_verdict([row for row in found if not row.varied]))


def _refitted(scores: Scores, embedding: Embedding, dim: int, ids: Array) -> Array:
    try:
        return svd(scores, **embedding.but(dim=dim).record()).matrix[ids]
    except InputError:  # the shift left no cell, so no word has a direction
        return np.zeros((len(ids), dim))


def _verdict(rows: list[Separation]) -> str:
    gaps = {row.space: row.gap for row in rows if row.gap is not None}
    ranked = sorted(gaps, key=gaps.__getitem__, reverse=True)
    if not ranked:
        return ""
    verdict = f"By the gap, {', then '.join(f'{NAMES[s]} ({gaps[s]:.4f})' for s in ranked)}."
    if ranked[0] == "counts":
        return f"{verdict} The raw counts win: on these groups, scoring did not help."
    if "ppmi" in gaps and gaps.get("counts", -2) > gaps["ppmi"]:
        return f"{verdict} The raw counts beat the PPMI rows; only the SVD helped."
    return verdict
