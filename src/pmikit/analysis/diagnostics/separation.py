"""Did it help? How well each space keeps given groups of words apart."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError
from pmikit.core.labels import Labels
from pmikit.core.results import Results
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block
from pmikit.fit.embed import embed
from pmikit.fit.settings import Embedding
from pmikit.fit.svd.factors import is_small
from pmikit.runtime.report import first_few, note
from pmikit.scores.formula import Formula
from pmikit.scores.scores import Scores
from pmikit.vectors.factors import powered
from pmikit.vectors.vectors import Vectors

MOST_WORDS = 1000
COLUMNS_AT_ONCE = 4096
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


def space_names(embedding: Embedding) -> dict[str, str]:
    """Return what a reader calls each space."""
    return NAMES | {"svd": "final vectors"} if embedding.steps else NAMES


def known_members(labels: Labels, groups: Mapping[str, list[str]]) -> tuple[Array, Array]:
    """Return the ids of the groups' words, and each one's group. Unknown words get a note."""
    members = [
        (labels.lookup(word), n, word) for n, words in enumerate(groups.values()) for word in words
    ]
    known = np.array(list(dict.fromkeys(m[:2] for m in members if m[0] is not None))).reshape(-1, 2)
    if unknown := [word for id, _, word in members if id is None]:
        note(f"left out words that the model lacks: {first_few(unknown)}.")
    if empty := [name for n, name in enumerate(groups) if n not in known[:, 1]]:
        note(f"left out the groups with no known word: {first_few(empty)}.")
    if lone := [name for n, name in enumerate(groups) if np.sum(known[:, 1] == n) == 1]:
        note(f"a group of one word has no cosines within it: {first_few(lone)}.")
    if len(set(known[:, 1])) < 2 or len(set(known[:, 1])) == len(known):
        raise InputError(
            "separation needs two groups with known words, and two words in one of them. Write "
            "one group a line, as `name: word word`."
        )
    if len(known) > MOST_WORDS:
        raise InputError(f"the groups have over {MOST_WORDS:,} words, the limit. Shorten them.")
    return known[:, 0], known[:, 1]


def _measure(
    space: str,
    products: Array,
    groups: Array,
    varied: str | None = None,
    value: float | None = None,
) -> Separation:
    """Measure a space, given the dot product of each two words in it."""
    usable = np.flatnonzero(products.diagonal() > 0)
    first, second = (usable[side] for side in np.triu_indices(len(usable), 1))
    lengths = np.sqrt(products.diagonal())
    cosines = products[first, second] / (lengths[first] * lengths[second])
    same = groups[first] == groups[second]
    # Vectors are in single precision, so further digits are noise.
    within, between = (
        round(float(cosines[which].mean()), 7) + 0.0 if which.any() else None
        for which in (same, ~same)
    )
    gap = None if within is None or between is None else within - between
    return Separation(space, varied, value, within, between, gap, len(usable))


def _rows(counts: Counts, ids: Array) -> Any:
    from scipy.sparse import csr_array, vstack

    rows = [csr_array(counts.table.row(id)[None], dtype=np.float64) for id in ids]
    return vstack(rows, format="csc")


def _products(rows: Array) -> Array:
    wide = rows.astype(np.float64)
    return np.asarray(wide @ wide.T)


def _row_products(rows: Any, ids: Array, formula: Formula | None = None) -> Array:
    """Multiply sparse rows of counts, or their scores, by each other, a few columns at a time."""
    everywhere = formula and formula.background
    used = np.arange(rows.shape[1]) if everywhere else np.flatnonzero(np.diff(rows.indptr))
    products = np.zeros((len(ids), len(ids)))
    for start in range(0, len(used), COLUMNS_AT_ONCE):
        columns = used[start : start + COLUMNS_AT_ONCE]
        part = rows[:, columns].tocsr()
        if formula:
            products += _products(formula.part(ids, columns).dense(Block.from_scipy(part)))
        else:
            products += _products(part.toarray())
    return products


def separation(
    counts: Counts,
    scores: Scores,
    vectors: Vectors | None,
    embedding: Embedding,
    groups: Mapping[str, list[str]],
    refit: bool,
) -> Results[Separation]:
    """Compare the three spaces, and then vary one setting at a time.

    Other alphas and shifts need a fit each, which a large table gets only with `refit`. So do
    other powers, unless the vectors are those of a plain SVD. Other widths are cut from them.
    """
    ids, labels = known_members(counts.words, groups)
    raw = _rows(counts, ids)
    counted = raw if scores.counts is counts else _rows(scores.counts, ids)

    def rows() -> Iterator[Separation]:
        yield _measure("counts", _row_products(raw, ids), labels)
        yield _measure("ppmi", _row_products(counted, ids, scores.formula), labels)
        if vectors:
            yield _measure("svd", _products(vectors.matrix[ids]), labels)
        for name, values in (("alpha", ALPHAS), ("shift", SHIFTS)):
            for value in sorted({*values, getattr(scores.scoring, name)}):
                other = replace(scores, scoring=scores.scoring.replace(**{name: value}))
                products = _row_products(counted, ids, other.formula)
                yield _measure("ppmi", products, labels, name, value)
                if vectors and not embedding.residuals and (refit or is_small(scores.shape)):
                    products = _products(_refitted(other, embedding, vectors.dim, ids))
                    yield _measure("svd", products, labels, name, value)
        if vectors:
            chosen = vectors.ordered(ids)
            for dim in sorted({*(d for d in WIDTHS if d < vectors.dim), vectors.dim}):
                yield _measure("svd", _products(chosen[:, :dim]), labels, "dim", dim)
            for power in sorted({*POWERS, embedding.power}):
                if vectors.fitted().mapping is None:
                    other_rows = chosen * powered(vectors.singular_values, power - embedding.power)
                elif refit or is_small(scores.shape):
                    other_rows = _refitted(scores, embedding.replace(power=power), vectors.dim, ids)
                else:
                    break
                yield _measure("svd", _products(other_rows), labels, "power", power)

    found = list(rows())
    verdict = _verdict([row for row in found if not row.varied], embedding)
    return Results(Separation, found, caption=verdict)


def _refitted(scores: Scores, embedding: Embedding, dim: int, ids: Array) -> Array:
    try:
        return embed(scores, embedding.replace(dim=dim)).matrix[ids]
    except InputError:  # the shift left no cell, so no word has a direction
        return np.zeros((len(ids), dim))


def _verdict(rows: list[Separation], embedding: Embedding) -> str:
    names = space_names(embedding)
    gaps = {row.space: row.gap for row in rows if row.gap is not None}
    ranked = sorted(gaps, key=gaps.__getitem__, reverse=True)
    if not ranked:
        return ""
    verdict = f"By the gap, {', then '.join(f'{names[s]} ({gaps[s]:.4f})' for s in ranked)}."
    if gaps[ranked[0]] <= 0:
        return f"{verdict} No gap is above 0, so nothing separates these groups."
    if ranked[0] == "counts":
        return f"{verdict} The raw counts win: on these groups, scoring did not help."
    if "ppmi" in gaps and gaps.get("counts", -2) > gaps["ppmi"]:
        helper = "fit of the vectors" if embedding.steps else "SVD"
        verdict += f" The raw counts beat the PPMI rows; only the {helper} helped."
    return verdict
