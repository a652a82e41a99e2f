"""The questions of the Table view."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.collocations.explain import explain
from pmikit.diagnostics.excerpt import USUAL_LABELS
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.scores.settings import UNITS, Scoring

SLIDERS = ("alpha", "shift", "add")
AROUND = 11


def axes(served: ServedModel, params: Parameters) -> Any:
    """Words and contexts to start with: all of a small table's, or those around a word."""
    counts = served.counts
    if max(counts.shape) <= USUAL_LABELS:
        grouped = [word for group in (served.groups or {}).values() for word in group]
        words = list(dict.fromkeys([*grouped, *counts.words]))
        return {"words": words, "contexts": words if grouped else list(counts.contexts)}
    word = params.word()
    near = [row.context for row in served.model.collocates(word, AROUND)]
    words, contexts = (
        [label for label in dict.fromkeys([word, *near]) if label in labels] or labels[:AROUND]
        for labels in (counts.words, counts.contexts)
    )
    if len(words) == 1:  # the contexts are not words, so frequent words make up the rows
        words = list(dict.fromkeys([*words, *counts.words[:AROUND]]))
    return {"words": words, "contexts": contexts}


def heatmap(served: ServedModel, params: Parameters) -> Any:
    """The chart of some words and contexts."""
    counts = served.counts
    chosen = params.listed("words", counts.words), params.listed("contexts", counts.contexts)
    return plot.heatmap(counts, *chosen, **params.options("value", *SLIDERS)).to_dict(
        validate=False
    )


def cell(served: ServedModel, params: Parameters) -> Any:
    """All that lies behind one cell."""
    scoring = Scoring.of(params.options(*SLIDERS))
    found = explain(served.counts, params.word(), params.word("context"), scoring)
    steps = {"evidence": found.evidence(), "arithmetic": found.arithmetic()}
    return {**found.to_dict(), **steps, "unit": UNITS[found.base]}


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "axes": axes,
    "heatmap": heatmap,
    "cell": cell,
}
