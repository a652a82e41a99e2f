"""The vector recipe: the window, scores and SVD that a model's vectors are made with."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from pmikit.core.errors import OptionError
from pmikit.core.options import Settings, one_of, option
from pmikit.core.wording import flag
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.counts.settings import Counting
from pmikit.fit.settings import DEFAULT_DIM, Embedding
from pmikit.runtime.report import note
from pmikit.scores.settings import Scoring

WINDOW_OPTIONS = ("window", "left", "right", "weighting", "close_gaps")
SCORE_OPTIONS = ("alpha", "shift", "add", "subsample")
RECIPE_OPTIONS = ("recipe", *WINDOW_OPTIONS, *SCORE_OPTIONS, *Embedding.names())

# docs/explanation/quality.md gives the evidence.
# A saved model holds its own values, so these may improve.
WINDOWS = {
    "quick": {"window": 3, "weighting": "harmonic", "close_gaps": True},
    "tuned": {"window": 10, "weighting": "harmonic", "close_gaps": True},
}
SCORING = Scoring(alpha=0.9)
EMBEDDINGS = {
    "quick": Embedding(solver="rough", center=True, spelling=0.6, endings=3.5, inflections=1.0),
    "tuned": Embedding(
        solver="rough",
        sweeps=2,
        unseen_weight=2.25,
        damp=True,
        center=True,
        positions=0.5,
        spelling=0.45,
        endings=2.2,
        inflections=1.0,
    ),
    "residual": Embedding(residuals=True, solver="rough", power=1.5),
}

check_recipe = one_of("quick", "tuned", "residual", "textbook")


@dataclass(frozen=True)
class RecipeChoice(Settings):
    """The option that names a recipe."""

    recipe: str | None = option(
        None,
        check_recipe,
        "quick|tuned|residual|textbook",
        "A ready-made group of settings for the vectors. Any setting that you give replaces the "
        "recipe's (default: the model's own, or else tuned for text, and residual for baskets and "
        "small tables).",
    )


# None leaves a setting as the recipe has it.
RECIPE_SPECS = [
    spec._replace(default=None)
    for group in (RecipeChoice, Counting, Scoring, Embedding)
    for spec in group.specs(RECIPE_OPTIONS)
]


def suits_residuals(source: Selection | Counts) -> str | None:
    """Say what a source is, if it is one that gets the residual recipe by default.

    A table is small if the SVD would keep all its dimensions, and so all its noise.
    """
    if source.counting is None:
        return "a small table" if min(source.shape) <= DEFAULT_DIM else None
    text = source if isinstance(source, Selection) else source.selection
    baskets = text is not None and text.corpus.reading.get("format") == "baskets"
    whole = source.counting.whole_unit and source.counting.word_contexts
    return "baskets" if baskets and whole else None


def _needing_ppmi(scoring: Scoring, given: Mapping[str, Any], embedding: Embedding) -> str | None:
    """Name a setting that would have no effect on residuals."""
    new = scoring.replace(**{name: given[name] for name in SCORE_OPTIONS if name in given})
    changed = (name for name in SCORE_OPTIONS if getattr(new, name) != getattr(scoring, name))
    return next(changed, "sweeps" if embedding.sweeps else None)


def _window_of(counting: Counting | None) -> dict[str, Any]:
    return {name: getattr(counting, name) for name in WINDOW_OPTIONS} if counting else {}


@dataclass(frozen=True)
class Recipe:
    """`shared` is the window that `build` was given, which both groups of settings keep."""

    name: str
    shared: dict[str, Any]
    window: dict[str, Any]
    scoring: Scoring
    embedding: Embedding

    @classmethod
    def named(cls, name: str, counting: Counting | None, shared: Mapping[str, Any]) -> Recipe:
        """Return a recipe for some counts. Only text gets its window, positions and borrowing."""
        name, window = check_recipe("recipe", name), _window_of(counting)
        if name == "textbook":
            return cls(name, dict(shared), window, Scoring(), Embedding())
        if name == "residual" or not (counting and counting.has_window and counting.word_contexts):
            embedding = EMBEDDINGS[name].replace(positions=0, spelling=0, endings=0, inflections=0)
            return cls(name, dict(shared), window, SCORING, embedding)
        window |= {**WINDOWS[name], **shared}
        if {"left", "right"} & set(shared):  # the other side is then the same in both groups
            window["window"] = counting.window
        return cls(name, dict(shared), window, SCORING, EMBEDDINGS[name])

    def changed(self, counting: Counting | None, options: Mapping[str, Any]) -> Recipe:
        """Override some settings. `recipe` starts again from a named recipe."""
        given = {name: value for name, value in options.items() if value is not None}
        base = Recipe.named(given["recipe"], counting, self.shared) if "recipe" in given else self
        if self.embedding.residuals and not {"recipe", "residuals"} & set(given):
            base = self._for_ppmi(counting, given)
        window = {name: given[name] for name in WINDOW_OPTIONS if name in given}
        if window and counting is None:
            raise OptionError(
                f"{flag(next(iter(window)))} needs text, and this is a table. Leave it out."
            )
        if counting:
            if "window" in window:
                flat = {"weighting": "flat"} if str(window["window"]).lower() == "all" else {}
                window = {"left": None, "right": None, **flat, **window}
            window = _window_of(counting.replace(**{**base.window, **window}))
        scoring = base.scoring.replace(
            **{name: given[name] for name in SCORE_OPTIONS if name in given}
        )
        embedding = base.embedding.replace(**Embedding.pick(given))
        if given.get("endings") and embedding.endings and not embedding.spelling:
            note(
                f"{flag('endings')} is a multiple of {flag('spelling')}, which is 0, so it has no "
                "effect."
            )
        if embedding.residuals and (name := _needing_ppmi(base.scoring, given, embedding)):
            raise OptionError(
                f"{flag(name)} works on PPMI, so it does not go with residuals. Choose "
                f"{flag('recipe', 'tuned')} to use it, or {flag('recipe', 'residual')} without it."
            )
        return Recipe(base.name, base.shared, window, scoring, embedding)

    def _for_ppmi(self, counting: Counting | None, given: Mapping[str, Any]) -> Recipe:
        """Give way to the tuned recipe, if a setting asks for PPMI."""
        embedding = self.embedding.replace(**Embedding.pick(given))
        if not (name := _needing_ppmi(self.scoring, given, embedding)):
            return self
        note(f"{flag(name)} works on PPMI, so the vectors are made by the tuned recipe.")
        tuned = Recipe.named("tuned", counting, self.shared)
        kept = tuned.embedding.replace(dim=self.embedding.dim, seed=self.embedding.seed)
        return replace(tuned, embedding=kept)

    def settings(self) -> dict[str, Any]:
        """Return the recipe as the options of `embed`."""
        scoring = {name: getattr(self.scoring, name) for name in SCORE_OPTIONS}
        return {"recipe": self.name, **self.window, **scoring, **self.embedding.record()}

    def counts_differ(self, counting: Counting | None) -> bool:
        """Tell whether the recipe needs another table than the counting settings give."""
        return self.window != _window_of(counting)
