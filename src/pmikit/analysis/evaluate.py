"""Score vectors on gold sets, by the conventions of gensim's evaluator."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from pmikit.analysis.measures import Z_95
from pmikit.arrays import Array, unit_rows
from pmikit.labels import normalise
from pmikit.options import Settings, option, switch, whole
from pmikit.readers.gold import AnalogySet, PairSet
from pmikit.results import Results
from pmikit.vectors.vectors import Vectors, multiplied

CELLS_AT_ONCE = 2**23


@dataclass(frozen=True)
class Testing(Settings):
    """Which analogy questions are asked."""

    candidates: int = option(
        30_000, whole(1), "N", "Limit analogy questions and answers to the most frequent words."
    )
    apostrophes: bool = option(False, switch, "", "Ask the analogies that hold an apostrophe too.")


@dataclass(frozen=True)
class Evaluation:
    """A set, or one section of it. `score` is Spearman's rho or 3CosAdd accuracy, with a 95% interval."""

    set: str
    section: str | None
    metric: str
    score: float | None
    low: float | None
    high: float | None
    cosmul: float | None
    used: int
    total: int
    coverage: float


def spearman(first: Array, second: Array) -> float | None:
    """Return the rank correlation, if there is one."""
    from scipy.stats import rankdata

    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return None
    return float(np.corrcoef(rankdata(first), rankdata(second))[0, 1])


def _rho_interval(rho: float | None, size: int) -> tuple[float | None, float | None]:
    """Fisher's transform, with the variance of Bonett and Wright 2000."""
    if rho is None or size < 4:
        return None, None
    centre = math.atanh(max(-1 + 1e-15, min(rho, 1 - 1e-15)))
    margin = Z_95 * math.sqrt((1 + rho**2 / 2) / (size - 3))
    return min(rho, math.tanh(centre - margin)), max(rho, math.tanh(centre + margin))


def _wilson(share: float, size: int) -> tuple[float, float]:
    pull = Z_95**2 / size
    margin = Z_95 * math.sqrt(share * (1 - share) / size + pull / (4 * size))
    return max(0, (share + pull / 2 - margin) / (1 + pull)), min(
        1, (share + pull / 2 + margin) / (1 + pull)
    )


class Examiner:
    """Looks words up in any letter case; of several spellings, the most frequent answers."""

    def __init__(self, vectors: Vectors, testing: Testing) -> None:
        self._vectors, self._testing = vectors, testing
        self._ids: dict[str, int] = {}
        folded = normalise("\0".join(vectors.words), lower=True).split("\0")
        self._canonical = np.array([self._ids.setdefault(w, n) for n, w in enumerate(folded)])

    def _find(self, words: Iterable[str]) -> list[int]:
        ids = (self._ids.get(normalise(word, lower=True), -1) for word in words)
        return [id if id >= 0 and self._vectors.lengths[id] > 0 else -1 for id in ids]

    def pairs(self, gold: PairSet) -> Evaluation:
        """Correlate cosines with ratings."""
        ids = np.array([self._find(pair[:2]) for pair in gold.pairs]).reshape(-1, 2)
        known = (ids >= 0).all(axis=1)
        first, second = (
            unit_rows(self._vectors.matrix[column].astype(float)) for column in ids[known].T
        )
        ratings = np.array([pair[2] for pair in gold.pairs])[known]
        rho, used = spearman((first * second).sum(axis=1), ratings), len(ratings)
        low, high = _rho_interval(rho, used)
        return Evaluation(
            gold.name,
            None,
            "spearman",
            rho,
            low,
            high,
            None,
            used,
            len(ids),
            used / max(len(ids), 1),
        )

    def _answers(self, questions: Array) -> Array:
        """Return whether 3CosAdd and 3CosMul get each question right."""
        size = self._testing.candidates
        rows, canonical = unit_rows(self._vectors.matrix[:size]), self._canonical[:size]
        empty = np.flatnonzero(self._vectors.lengths[:size] == 0)
        variants = np.flatnonzero(canonical != np.arange(len(canonical)))
        right = np.zeros((len(questions), 2), bool)
        step = max(1, CELLS_AT_ONCE // len(rows))
        for start in range(0, len(questions), step):
            some = questions[start : start + step]
            words, places = np.unique(some[:, :3], return_inverse=True)
            cosines = rows[words] @ rows.T
            for n, (a, b, c) in enumerate(places.reshape(-1, 3)):
                barred = np.concatenate([some[n, :3], empty])
                if len(variants):
                    barred = np.append(barred, variants[np.isin(canonical[variants], some[n, :3])])
                given = cosines[a], cosines[b], cosines[c]
                for method, scores in enumerate(
                    (given[1] - given[0] + given[2], multiplied(*given))
                ):
                    scores[barred] = -np.inf
                    right[start + n, method] = canonical[scores.argmax()] == some[n, 3]
        return right

    def analogies(self, gold: AnalogySet) -> Iterator[Evaluation]:
        """Score the whole set, and then each section."""
        asked = [q for q in gold.questions if self._testing.apostrophes or "'" not in "".join(q[1])]
        ids = np.array([self._find(words) for _, words in asked], np.int64).reshape(-1, 4)
        known = ((ids >= 0) & (ids < self._testing.candidates)).all(axis=1)
        right, sections = self._answers(ids[known]), np.array([section for section, _ in asked])
        for section in [None, *filter(None, dict.fromkeys(sections.tolist()))]:
            inside = np.ones(len(ids), bool) if section is None else sections == section
            some, total = right[inside[known]], int(inside.sum())
            add, mul = some.mean(axis=0).tolist() if len(some) else (None, None)
            low, high = (None, None) if add is None else _wilson(add, len(some))
            yield Evaluation(
                gold.name,
                section,
                "3cosadd",
                add,
                low,
                high,
                mul,
                len(some),
                total,
                len(some) / max(total, 1),
            )


def evaluate_sets(
    vectors: Vectors, sets: Iterable[PairSet | AnalogySet], testing: Testing
) -> Results[Evaluation]:
    """Score vectors on each set. Items with an unknown word are passed over, and counted."""
    examiner, rows = Examiner(vectors, testing), []
    for gold in sets:
        rows += [examiner.pairs(gold)] if isinstance(gold, PairSet) else examiner.analogies(gold)
    means = []
    for metric, name in (("spearman", "Spearman"), ("3cosadd", "3CosAdd")):
        scores = [
            r.score for r in rows if r.metric == metric and not r.section and r.score is not None
        ]
        if len(scores) > 1:
            means.append(f"Mean {name} over {len(scores)} sets: {np.mean(scores):.4f}.")
    return Results(Evaluation, rows, caption=" ".join(means))
