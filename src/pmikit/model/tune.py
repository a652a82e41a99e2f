"""`pmikit.tune`: search for the recipe that suits a user's own gold set or groups.

One setting is searched at a time, from the model's own recipe. Half of the items choose, and the
other half only report.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Unpack

import numpy as np

from pmikit.analysis.diagnostics.separation import known_members
from pmikit.analysis.evaluation.gold_sets import EvaluationOptions, Evaluator, GoldSet, folded
from pmikit.core.arrays import row_norms
from pmikit.core.errors import InputError, OptionError
from pmikit.core.option_types import ResourceOptions
from pmikit.core.options import PathLike, whole
from pmikit.core.results import Report, Results
from pmikit.core.signatures import public
from pmikit.core.wording import command_name, flag, in_python
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.fit.embed import Fitted, finish, fit
from pmikit.fit.gpu.table import within_gpu_memory
from pmikit.fit.svd.factors import LEAST_SHARE
from pmikit.io.lists.gold import PairSet
from pmikit.io.lists.groups import Groups, word_groups
from pmikit.model.evaluate import Gold, gold_sets
from pmikit.model.model import Model, as_model
from pmikit.model.parts import counts_to_embed
from pmikit.model.recipe import Recipe
from pmikit.model.stages import parts_of
from pmikit.runtime.report import note, progress
from pmikit.runtime.workspace import Resources, current, in_workspace
from pmikit.scores.scores import Scores, score

# In the order of the search: the first two need a new table, and the next two a new SVD.
SEARCHED: dict[str, tuple[Any, ...]] = {
    "window": (2, 5, 10),
    "weighting": ("flat", "linear", "harmonic"),
    "alpha": (0.75, 0.9, 1.0),
    "shift": (-0.5, 0.0, 0.7),
    "power": (0.0, 0.25, 0.5, 0.75, 1.0),
    "dim": (2, 4, 8, 16, 25, 50, 100, 200),
}
RESIDUAL_POWERS = (0.5, 1.0, 1.5, 2.0)
FEW_ITEMS = 50
SHOWN = 10


@dataclass(frozen=True)
class Trial:
    """One recipe, with its score on the half that chooses and on the half that is held out."""

    window: int | str | None
    weighting: str | None
    alpha: float | None
    shift: float | None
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
        shown = self.trials[:SHOWN]
        lines = [f"{shown}\n", f"The best {len(shown)} of {len(self.trials)} trials."]
        before, after = self.start.held_out, self.best.held_out
        if not self.options:
            return "\n".join([*lines, "The model's own recipe is the best of these."])
        if before is None or after is None:
            lines.append("Too few items were held out to confirm the choice.")
        else:
            lines.append(f"Held out, the best scores {after:.4f} and the model's own {before:.4f}.")
            if after <= before:
                return "\n".join([*lines, "The gain did not carry over, so it is probably chance."])
        command = "pmikit embed MODEL" + "".join(f" --{n} {v}" for n, v in self.options.items())
        call = f"model.embed({', '.join(f'{n}={v!r}' for n, v in self.options.items())})"
        return "\n".join([*lines, f"To use it: {call if in_python() else command}"])


def halves(sets: list[GoldSet], seed: int) -> tuple[list[GoldSet], list[GoldSet]]:
    """Split each set at random. Items of the same words stay together, in any order or set."""
    rng, sides = np.random.default_rng(seed), dict[frozenset[str], int]()
    both: tuple[list[GoldSet], list[GoldSet]] = [], []
    for gold in sets:
        items: list[Any]
        if isinstance(gold, PairSet):
            items, words = gold.pairs, [[a, b] for a, b, _ in gold.pairs]
        else:
            items, words = gold.questions, [four for _, four in gold.questions]
        keys = [frozenset(map(folded, some)) for some in words]
        new = [key for key in dict.fromkeys(keys) if key not in sides]
        sides.update(zip(new, (rng.permutation(len(new)) % 2).tolist(), strict=True))
        for side, half in enumerate(both):
            chosen: list[Any] = [items[n] for n, key in enumerate(keys) if sides[key] == side]
            half.append(type(gold)(gold.name, chosen))
    return both


def _group_pairs(counts: Counts, groups: dict[str, list[str]]) -> PairSet:
    """Rate two words 1 if they are in the same group, and else 0."""
    ids, labels = known_members(counts.words, groups)
    members = zip(counts.words.take(ids), labels.tolist(), strict=True)
    return PairSet("groups", [(a, b, float(m == n)) for (a, m), (b, n) in combinations(members, 2)])


def _narrowed(fitted: Fitted, dim: int | None) -> Fitted:
    """Copy the leading factors, for `finish` to change."""
    factors = fitted.factors
    projected = factors.projected[:, :dim].copy()
    projected[row_norms(projected) <= LEAST_SHARE * row_norms(factors.projected)] = 0
    factors = replace(factors, projected=projected, signs=factors.signs[:dim])
    return replace(fitted, factors=replace(factors, values=factors.values[:dim]))


@dataclass(frozen=True, eq=False)
class _Stages:
    """A recipe with its table and its factors, which another recipe may be able to use."""

    recipe: Recipe
    table: Counts
    scores: Scores
    fitted: Fitted

    @classmethod
    def of(cls, recipe: Recipe, table: Counts) -> _Stages:
        scores = score(table, recipe.scoring)
        with within_gpu_memory():
            return cls(recipe, table, scores, fit(scores, recipe.embedding))

    def changing(self, name: str, value: Any) -> _Stages:
        """Change one setting, and make again only the stages that depend on it."""
        recipe = self.recipe.changed(self.table.counting, {name: value})
        factors = self.fitted.factors
        # Only in an exact SVD are the leading factors those of a narrower fit.
        nested = not (factors.rough or recipe.embedding.sweeps or recipe.embedding.positions)
        if name == "power" or (name == "dim" and (nested or value == self.fitted.dim)):
            return replace(self, recipe=recipe)
        return _Stages.of(recipe, _counted(self.table, recipe))

    def trial(self, split: tuple[list[GoldSet], list[GoldSet]]) -> Trial | None:
        """Score the vectors on both halves, if they know enough of the half that chooses."""
        embedding = self.recipe.embedding
        with within_gpu_memory():
            vectors = finish(self.scores, _narrowed(self.fitted, embedding.dim), embedding)
        search, held_out = map(Evaluator(vectors, EvaluationOptions()).mean, split)
        settings = self.recipe.settings() | {"dim": vectors.dim}
        if embedding.residuals:
            settings |= {"alpha": None, "shift": None}
        tried: dict[str, Any] = {name: settings.get(name) for name in SEARCHED}
        return None if search is None else Trial(**tried, search=search, held_out=held_out)


def _counted(counts: Counts, recipe: Recipe) -> Counts:
    """Return the recipe's table. It is held whole if there is room, to be counted only once."""
    counts = recount(counts, "tuning the window", **recipe.window)
    if counts.selection and counts.counting and counts.counting.has_window:
        most_cells = (counts.token_count or 0) * sum(counts.counting.sides)
        if 48 * most_cells < current().free():  # the best table so far is held too
            return replace(counts, table=counts.stored())
    return counts


def _candidates(counts: Counts, recipe: Recipe, dim: int) -> dict[str, tuple[Any, ...]]:
    """Leave out of the search what this model cannot change."""
    candidates = SEARCHED | {"dim": tuple(width for width in SEARCHED["dim"] if width < dim)}
    if recipe.embedding.residuals:
        del candidates["alpha"], candidates["shift"]
        candidates["power"] = RESIDUAL_POWERS
    if not (counts.selection and recipe.window["window"] != "all"):
        del candidates["window"], candidates["weighting"]
    elif recipe.window["left"] is not None or recipe.window["right"] is not None:
        del candidates["window"]
    return candidates


def _own_recipe(counts: Counts, recipe: Recipe) -> Recipe:
    if not counts.counting or counts.selection:
        return recipe
    note("the model has no corpus, so every trial has its stored table's window and weighting.")
    return replace(recipe, window={name: getattr(counts.counting, name) for name in recipe.window})


def _search(model: Model, split: tuple[list[GoldSet], list[GoldSet]]) -> list[Trial]:
    """Return the trials in the order they were made. The first is the model's own recipe."""
    recipe = _own_recipe(model.counts, parts_of(model).recipe)
    leader = _Stages.of(recipe, _counted(counts_to_embed(parts_of(model)), recipe))
    if (start := leader.trial(split)) is None:
        raise InputError(
            "the model knows too few of the gold words to score half of them. "
            f"{command_name('evaluate')} shows the coverage; add items, or build with a lower "
            f"{flag('min_count')}."
        )
    leader, trials, best = leader.changing("dim", start.dim), [start], start
    candidates = _candidates(model.counts, recipe, start.dim)
    steps = [(n, v) for n, values in candidates.items() for v in values if v != getattr(start, n)]
    with progress("Tuning", len(steps)) as advance:
        for name, value in steps:
            try:
                stages = leader.changing(name, value)
            except (InputError, OptionError):  # no cell is left, or too few contexts for the width
                continue
            finally:
                advance(1)
            if trial := stages.trial(split):
                trials.append(trial)
                if trial.search > best.search:
                    leader, best = stages, trial
            del stages  # so that a loser's factors are not held through the next SVD
    return trials


@public(Resources)
def tune(
    model: Model | PathLike,
    *gold: Gold,
    groups: Groups | None = None,
    seed: int = 0,
    encoding: str | None = None,
    **options: Unpack[ResourceOptions],
) -> Tuning:
    """Search window, weighting, alpha, shift, power and width for a task of your own.

    The score is the mean over the sets, of Spearman's rho or 3CosAdd accuracy. Groups count as
    pairs that are rated 1 within a group and 0 between.

    Parameters
    ----------
    model : Model or path
        A model, or its folder.
    *gold : path
        Files, folders or globs of rated pairs or of analogies.
    groups : path or mapping or list, default=None
        Groups of words: a file, a mapping from names to lists, or a list of lists.
    seed : int, default=0
        The seed of the split into a half that chooses and a half that is held out.
    encoding : str, default=None
        The encoding of the files; UTF-8 if None.
    **options
        `help` lists them.

    Returns
    -------
    Tuning
        The trials, and the `options` to pass to `embed` for the best.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> tuning = pmikit.tune(model, groups=pmikit.examples.topic_groups())
    >>> tuning.best.search >= tuning.start.search
    True
    """
    Resources.of(options)
    model, seed = as_model(model), whole(0)("seed", seed)
    if not gold and groups is None:
        raise InputError(
            f"there is nothing to tune for. Name a gold set, or pass {flag('groups')}."
        )
    sets = gold_sets(gold, encoding) if gold else []
    if groups is not None:
        sets.append(_group_pairs(model.counts, word_groups(groups, encoding)))
    with in_workspace(**options):
        trials = _search(model, halves(sets, seed))
    items = sum(len(g.pairs if isinstance(g, PairSet) else g.questions) for g in sets)
    if items < 2 * FEW_ITEMS:
        note(f"with {items} items, differences between recipes are mostly chance.")
    ranked = sorted(trials, key=lambda trial: -trial.search)
    start, best = trials[0], ranked[0]
    changed = {n: getattr(best, n) for n in SEARCHED if getattr(best, n) != getattr(start, n)}
    return Tuning(start, best, changed, Results(Trial, ranked))
