"""The questions of the Table view."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.analysis.diagnostics.excerpt import USUAL_LABELS
from pmikit.core.errors import OptionError, UnknownWordError
from pmikit.core.labels import Labels
from pmikit.explorer.calls import Call, cited_chart, given
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.runtime.report import note
from pmikit.scores.settings import UNITS

SLIDERS = ("alpha", "shift", "add")
AROUND = 11


def _centre(served: ServedModel, params: Parameters) -> list[str]:
    """Return a word and its collocates: the first word typed that has some, or else nothing."""
    typed = params.listed("words", served.counts.words)
    for word in typed or [params.word()]:
        try:
            return [word, *(row.context for row in served.model.collocates(word, AROUND))]
        except (UnknownWordError, OptionError) as error:
            if not typed:  # the heat map remarks on those
                note(f"{error.reason} So the table starts from the most frequent words.")
    return []


def axes(served: ServedModel, params: Parameters) -> Any:
    """Words and contexts to start with: all of a small table's, or those around a word."""
    counts = served.counts
    if max(counts.shape) <= USUAL_LABELS:
        grouped = [word for group in (served.groups or {}).values() for word in group]
        words = list(dict.fromkeys([*grouped, *counts.words]))
        return {"words": words, "contexts": words if grouped else list(counts.contexts)}
    near = dict.fromkeys(_centre(served, params))
    words, contexts = (
        [label for label in near if label in labels] or labels[:AROUND]
        for labels in (counts.words, counts.contexts)
    )
    if len(words) == 1:  # the contexts are not words, so frequent words make up the rows
        words = list(dict.fromkeys([*words, *counts.words[:AROUND]]))
    return {"words": words, "contexts": contexts}


def _known(typed: list[str] | None, labels: Labels) -> list[str] | None:
    """Keep the labels that the table has, with a note on each of the others."""
    known, errors = [], []
    for text in typed or ():
        try:
            known.append(labels[labels.locate(text)])
        except UnknownWordError as error:
            errors.append(error)
    if errors and not known:
        raise errors[0]
    for unknown in errors:
        note(unknown)
    return known or None


def heatmap(served: ServedModel, params: Parameters) -> Any:
    """The chart of some words and contexts."""
    counts, options = served.counts, params.numbers("value", *SLIDERS)
    words = _known(params.listed("words", counts.words), counts.words)
    contexts = _known(params.listed("contexts", counts.contexts), counts.contexts)
    cite = cited_chart(served.origin, "heatmap", words or [], given(contexts=contexts, **options))
    drawn = plot.heatmap(counts, words, contexts, **options)
    return {**drawn.to_dict(validate=False), "cite": cite}


def cell(served: ServedModel, params: Parameters) -> Any:
    """All that lies behind one cell."""
    call = Call("explain", [params.word(), params.word("context")], params.numbers(*SLIDERS))
    found = call.run(served.model)
    steps = {"evidence": found.evidence(), "arithmetic": found.arithmetic()}
    return {
        **found.to_dict(),
        **steps,
        "unit": UNITS[found.base],
        "cite": call.cited(served.origin),
    }


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "axes": axes,
    "heatmap": heatmap,
    "cell": cell,
}
