"""`pmikit.tune`: search for the recipe that suits a user's own gold set or groups.

One setting is searched at a time, from the model's own recipe. A table is counted once for all its
alphas and shifts, and factored once for all its widths and powers. Half of the items choose, and
the other half only report.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from pmikit.analysis.evaluate import Testing, evaluate_sets
from pmikit.analysis.separation import known_members
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.errors import InputError
from pmikit.model.across import gold_sets
from pmikit.model.model import Model
from pmikit.model.recipe import Recipe
from pmikit.readers.gold import AnalogySet, PairSet
from pmikit.readers.word_lists import word_groups
from pmikit.results import Report, Results
from pmikit.runtime.report import note, progress
from pmikit.runtime.workspace import Resources, current, resources
from pmikit.scores.scores import Scores, score
from pmikit.vectors.factors import Factors, factor
from pmikit.vectors.settings import Embedding
from pmikit.vectors.svd import checked_dim, make_vectors

Gold = list[PairSet | AnalogySet]

SEARCHED = {
    "window": (2, 5, 10),
    "weighting": ("flat", "linear", "harmonic"),
    "alpha": (0.75, 0.9, 1.0),
    "shift": (-0.5, 0.0, 0.7),
}
WIDTHS = (2, 4, 8, 16, 50, 100, 200)
POWERS = (0.0, 0.25, 0.5, 0.75, 1.0)
FEW_ITEMS = 50


@dataclass(frozen=True)
class Trial:
    """One recipe, with its score on the half that chooses and on the half that is held out."""

    window: int | str | None
    weighting: str | None
    alpha: float
    shift: float
    dim: int
    power: float
    search: float
    held_out: float | None


@dataclass(frozen=True, repr=False)
class Tuning(Report):
    """The trials, best first. `options` are those to pass to `embed` for the best."""

    start: Trial
    best: Trial
    options: dict[str, Any]
    trials: Results[Trial]

    def __str__(self) -> str:
        before, after = self.start.held_out, self.best.held_out
        if self.best == self.start:
            verdict = "The model's own recipe is the best of these."
        elif before is None or after is None:
            verdict = "Too few items were held out to confirm the choice."
        else:
            verdict = f"On the held-out half the best scores {after:.4f}, and the model's own recipe {before:.4f}."
            verdict += " So the gain did not carry over; keep the recipe." * (after <= before)
        flags = " ".join(f"--{name} {value}" for name, value in self.options.items())
        command = f"\nTo use it: pmikit embed MODEL {flags}" * bool(flags)
        return f"{self.trials[:10]}\n\nThe best {len(self.trials[:10])} of {len(self.trials)} trials. {verdict}{command}"


def _halves(sets: Gold, seed: int) -> tuple[Gold, Gold]:
    rng, halves = np.random.default_rng(seed), (Gold(), Gold())
    for gold in sets:
        field = "pairs" if isinstance(gold, PairSet) else "questions"
        items = getattr(gold, field)
        order = rng.permutation(len(items))
        for half, chosen in zip(halves, (order[::2], order[1::2]), strict=True):
            half.append(replace(gold, **{field: [items[n] for n in np.sort(chosen)]}))
    return halves


def _group_pairs(counts: Counts, groups: dict[str, list[str]]) -> PairSet:
    """Rate two words 1 if they are in the same group, and else 0."""
    ids, labels = known_members(counts.words, groups)
    members = zip(counts.words.take(ids), labels.tolist(), strict=True)
    return PairSet("groups", [(a, b, float(m == n)) for (a, m), (b, n) in combinations(members, 2)])


class _Search:
    def __init__(self, model: Model, halves: tuple[Gold, Gold]) -> None:
        self._counts, self._halves = model.counts, halves
        self._window: dict[str, Any] | None = None
        self._table = model.counts
        self.trials: dict[Trial, Recipe] = {}

    def _counted(self, recipe: Recipe) -> Counts:
        if recipe.window != self._window:
            self._table = recount(self._counts, "tuning the window", **recipe.window)
            counting, tokens = self._table.counting, self._table.token_count or 0
            if counting and 24 * tokens * sum(counting.sides) < current().free():
                self._table = replace(self._table, table=self._table.stored())
            self._window = recipe.window
        return self._table

    def fit(self, recipe: Recipe) -> tuple[Scores, Factors]:
        scores = score(self._counted(recipe), recipe.scoring)
        return scores, factor(scores, checked_dim(scores, recipe.embedding), recipe.embedding.seed)

    def judge(self, recipe: Recipe, factored: tuple[Scores, Factors]) -> Trial | None:
        (scores, factors), embedding = factored, recipe.embedding
        cut = {
            name: np.array(getattr(factors, name)[..., : embedding.dim])
            for name in ("projected", "signs")
        }
        vectors = make_vectors(scores, replace(factors, **cut), embedding)
        marks = []
        for half in self._halves:
            rows = evaluate_sets(vectors, half, Testing())
            known = [row.score for row in rows if not row.section and row.score is not None]
            marks.append(float(np.mean(known)) if known else None)
        if marks[0] is None:
            return None
        window = recipe.window.get("window"), recipe.window.get("weighting")
        scoring = recipe.scoring.alpha, recipe.scoring.shift
        trial = Trial(*window, *scoring, vectors.dim, embedding.power, marks[0], marks[1])
        self.trials[trial] = recipe
        return trial


def _variants(model: Model, recipe: Recipe, name: str) -> Iterator[Recipe]:
    counting = model.counts.counting
    if name in ("window", "weighting"):
        one_sided = recipe.window.get("left") is not None or recipe.window.get("right") is not None
        if not (model.counts.selection and counting and counting.has_window) or (
            name == "window" and one_sided
        ):
            return
    for value in SEARCHED[name]:
        if value != recipe.settings()[name]:
            yield recipe.changed(counting, {name: value})


def tune(
    model: Model,
    *gold: Any,
    groups: Any = None,
    seed: int = 0,
    encoding: str | None = None,
    **options: Any,
) -> Tuning:
    """Search window, weighting, alpha, shift, width and power. The options are those of `resources`.

    The score is the mean over the sets, of Spearman's rho or 3CosAdd accuracy. Groups count as
    pairs that are rated 1 within a group and 0 between.
    """
    Resources.of(options)
    sets = gold_sets(gold, encoding) if gold or groups is None else []
    if groups is not None:
        sets.append(_group_pairs(model.counts, word_groups(groups, encoding)))
    counting, recipe = model.counts.counting, model._parts.recipe
    if not model._has_scores:
        recipe = recipe.changed(counting, {name: getattr(counting, name) for name in recipe.window})
    search = _Search(model, _halves(sets, Embedding(seed=seed).seed))
    with resources(**options), progress("Tuning", 2 * len(SEARCHED) + 3) as advance:
        factored = search.fit(recipe)
        start = best = search.judge(recipe, factored)
        if start is None or best is None:
            raise InputError(
                "the model knows too few of the gold words to score them. See `pmikit evaluate`."
            )
        recipe = recipe.changed(counting, {"dim": start.dim})
        advance(1)
        for name in SEARCHED:
            for variant in list(_variants(model, recipe, name)):
                try:
                    other = search.fit(variant)
                except InputError:  # this shift leaves no cell
                    continue
                if (trial := search.judge(variant, other)) and trial.search > best.search:
                    best, recipe, factored = trial, variant, other
                advance(1)
        widths = [
            dim for dim in WIDTHS if start.dim / 8 <= dim < start.dim or dim < start.dim <= 50
        ]
        for name, values in (("power", POWERS), ("dim", widths)):
            for variant in [recipe.changed(counting, {name: value}) for value in values]:
                if (trial := search.judge(variant, factored)) and trial.search > best.search:
                    best, recipe = trial, variant
            advance(1)
    items = sum(len(g.pairs if isinstance(g, PairSet) else g.questions) for g in sets)
    if items < 2 * FEW_ITEMS:
        note(f"with {items} items, differences between recipes are mostly chance.")
    names = [*SEARCHED, "dim", "power"]
    changed = {n: getattr(best, n) for n in names if getattr(best, n) != getattr(start, n)}
    ranked = sorted(search.trials, key=lambda trial: -trial.search)
    return Tuning(start, best, changed, Results(Trial, ranked))
