"""Words between two poles (Kozlowski, Taddy and Evans 2019), and the WEAT (Caliskan 2017)."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from pmikit.core.arrays import Array, unit_rows
from pmikit.core.errors import InputError, NoDirectionError, UnknownWordError, without_suggestions
from pmikit.core.results import Report, Results
from pmikit.core.wording import flag
from pmikit.runtime.report import first_few, note
from pmikit.vectors.nearest import WordVectors
from pmikit.vectors.phrases import Directions

RESAMPLES = 2000
PERMUTATIONS = 20_000  # up to so many splits are all tried; of more, so many are drawn


@dataclass(frozen=True)
class Placement:
    """A word's cosine with the axis from the low pole to the high, with an interval over seeds."""

    word: str
    score: float
    low: float | None
    high: float | None


@dataclass(frozen=True, repr=False)
class Weat(Report):
    """The word-embedding association test: do `words` lean more to the high pole than `against`?

    `p` is one-sided, and `exact` says whether every split of the targets was tried.
    """

    effect_size: float
    p: float
    exact: bool
    words: Results[Placement]
    against: Results[Placement]

    def rows(self) -> Results[Placement]:
        """Return both sets of words, with the test as their caption."""
        how = "every split" if self.exact else f"{PERMUTATIONS:,} random splits"
        verdict = (
            f"WEAT effect size {self.effect_size:.4f}, one-sided p = {self.p:.4g}, from {how}."
        )
        return Results(Placement, [*self.words, *self.against], caption=verdict)

    def __str__(self) -> str:
        return str(self.rows())


def _directions(
    vectors: WordVectors, directions: Directions, words: tuple[str, ...], what: str
) -> dict[str, Array]:
    """Return the directions of those of some words that have one. A note names the others."""
    found, absent = {}, []
    for word in dict.fromkeys(words):
        id = vectors.words.lookup(word)
        try:
            with without_suggestions():
                found[word if id is None else vectors.words[id]] = directions(word)
        except (UnknownWordError, NoDirectionError):
            absent.append(word)
    if not found:
        if words:
            directions(words[0])  # says why
        raise InputError(f"there are no {what}. Name some.")
    if absent:
        note(f"left out {what} that have no vector: {first_few(absent)}.")
    return found


class Axis:
    """Two poles of seed words."""

    def __init__(
        self,
        vectors: WordVectors,
        directions: Directions,
        low: tuple[str, ...],
        high: tuple[str, ...],
    ) -> None:
        self._vectors, self._directions = vectors, directions
        poles = [
            _directions(vectors, directions, seeds, f"seeds of {pole}")
            for seeds, pole in ((low, flag("low")), (high, flag("high")))
        ]
        if both := sorted(set(poles[0]) & set(poles[1])):
            raise InputError(f"{both[0]!r} is a seed of both poles. Keep it in one.")
        self._low, self._high = (np.array(list(pole.values())) for pole in poles)
        self._direction = self._high.mean(axis=0) - self._low.mean(axis=0)

    def place(self, words: tuple[str, ...]) -> Results[Placement]:
        """Place words, from the high pole to the low."""
        targets = _directions(self._vectors, self._directions, words, "words")
        generator = np.random.default_rng(0)
        low, high = (
            np.einsum(
                "ij,jk->ik",
                generator.multinomial(len(p), [1 / len(p)] * len(p), RESAMPLES) / len(p),
                p,
            )
            for p in (self._low, self._high)
        )
        axes, rows = unit_rows(np.vstack([self._direction, high - low])), []
        varied = len(self._low) + len(self._high) > 2
        for word, direction in targets.items():
            score, *others = np.einsum("ij,j->i", axes, direction).tolist()
            bounds = np.quantile(others, [0.025, 0.975]).tolist() if varied else [None, None]
            rows.append(Placement(word, score, *bounds))
        caption = "A positive score is nearer to the high end of the axis."
        if varied:
            caption += (
                " Low and high are a 95% interval, from resampling the words that define the two "
                "ends."
            )
        return Results(Placement, sorted(rows, key=lambda row: -row.score), caption=caption)

    def weat(self, words: tuple[str, ...], against: tuple[str, ...]) -> Weat:
        """Test two sets of targets."""
        first, second = self.place(words), self.place(against)
        names, size = [row.word for row in (*first, *second)], len(first)
        if len(set(names)) < len(names) or min(size, len(second)) < 2:
            raise InputError("the WEAT needs two sets of two words or more, with no word in both.")
        leanings = np.array([self._directions(word) @ self._direction for word in names])
        effect = (leanings[:size].mean() - leanings[size:].mean()) / max(
            leanings.std(ddof=1), 1e-12
        )
        if exact := comb(len(names), size) <= PERMUTATIONS:
            splits = np.array(list(combinations(range(len(names)), size)))
        else:
            orders = np.tile(np.arange(len(names)), (PERMUTATIONS, 1))
            splits = np.vstack([orders[0], np.random.default_rng(0).permuted(orders, axis=1)])[
                :, :size
            ]
        sums = leanings[splits].sum(axis=1)
        return Weat(float(effect), float(np.mean(sums >= sums[0] - 1e-12)), exact, first, second)
