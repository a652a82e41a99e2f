"""The questions of the Table view."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.analysis.cells import USUAL_LABELS
from pmikit.analysis.explain import explain
from pmikit.explorer.asked import Asked
from pmikit.explorer.opened import Opened
from pmikit.scores.settings import UNITS, Scoring

SLIDERS = ("alpha", "shift", "add")
AROUND = 11


def axes(opened: Opened, asked: Asked) -> Any:
    """Words and contexts to start with: all of a small table's, or those around a word."""
    counts = opened.counts
    if max(counts.shape) <= USUAL_LABELS:
        grouped = [word for group in (opened.groups or {}).values() for word in group]
        words = list(dict.fromkeys([*grouped, *counts.words]))
        return {"words": words, "contexts": words if grouped else list(counts.contexts)}
    word = asked.word()
    near = [row.context for row in opened.model.collocates(word, AROUND)]
    words, contexts = (
        [label for label in dict.fromkeys([word, *near]) if label in labels] or labels[:AROUND]
        for labels in (counts.words, counts.contexts)
    )
    if len(words) == 1:  # the contexts are not words, so frequent words make up the rows
        words = list(dict.fromkeys([*words, *counts.words[:AROUND]]))
    return {"words": words, "contexts": contexts}


def heatmap(opened: Opened, asked: Asked) -> Any:
    """The chart of some words and contexts."""
    counts = opened.counts
    chosen = asked.listed("words", counts.words), asked.listed("contexts", counts.contexts)
    return plot.heatmap(counts, *chosen, **asked.options("value", *SLIDERS)).to_dict(validate=False)


def cell(opened: Opened, asked: Asked) -> Any:
    """All that lies behind one cell."""
    scoring = Scoring.of(asked.options(*SLIDERS))
    found = explain(opened.counts, asked.word(), asked.word("context"), scoring)
    steps = {"evidence": found._evidence(), "arithmetic": found._arithmetic()}
    return {**found.to_dict(), **steps, "unit": UNITS[found.base]}


QUESTIONS: dict[str, Callable[[Opened, Asked], Any]] = {
    "axes": axes,
    "heatmap": heatmap,
    "cell": cell,
}
