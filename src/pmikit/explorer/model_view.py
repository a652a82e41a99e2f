"""The questions of the Model view, and those about a model as a whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pmikit import plot
from pmikit.analysis.collocations.measures import MEASURES
from pmikit.analysis.diagnostics.geometry import collapsed_pairs, spectrum
from pmikit.core.errors import InputError
from pmikit.core.options import one_of
from pmikit.counts.count import recount
from pmikit.explorer.calls import Call, cited_chart, cited_refit
from pmikit.explorer.filters import described, tests
from pmikit.explorer.model_cache import SMALL
from pmikit.explorer.parameters import Parameters, split_labels
from pmikit.explorer.served_model import ServedModel
from pmikit.io.lists.stop_lists import function_words_of
from pmikit.model import summary
from pmikit.model.model import Model
from pmikit.model.parts import Parts
from pmikit.model.stages import parts_of
from pmikit.runtime.report import note
from pmikit.text.tokens.layers import counted_layer

SMALL_TEXT = 200_000  # tokens
WIDEST = 50
LONGEST_WINDOW = 15
SOURCES = 5
SUGGESTIONS = 6
FREQUENT = 10_000  # words, among which they are chosen
CHARTS = {"split": plot.split, "scores": plot.scores, "bias": plot.bias}


def _is_small(served: ServedModel) -> bool:
    return max(served.counts.shape) <= SMALL and (served.info.tokens or 0) <= SMALL_TEXT


def _suggestions(served: ServedModel) -> list[str]:
    """Pick words to start from: frequent, but neither function words nor the very top."""
    if served.groups:
        return [word for group in served.groups.values() for word in group[: SUGGESTIONS // 2]]
    passed_over = set(function_words_of(served.info.language or "en"))
    frequent = served.counts.words[:FREQUENT]
    words = [word for word in frequent if word not in passed_over] or frequent
    first = len(words) // 20
    return words[first :: first // 3 + 1][:SUGGESTIONS]


def info(served: ServedModel, params: Parameters) -> Any:
    """The sizes and the settings of a model, or of the part that the filter chooses."""
    return {
        **served.info.to_dict(),
        "sources": served.info.sources[:SOURCES],
        "account": summary.rows(served.info) if served.info.tokens else None,
        "more_sources": len(served.info.sources[SOURCES:]),
        "cite": Call("info", []).cited(served.origin),
    }


def about(served: ServedModel, params: Parameters) -> Any:
    """What a model holds, and so which parts of the page apply to it."""
    held, counting = served.info, served.counts.counting
    corpus = served.counts.selection.corpus if served.counts.selection else None
    names = list(held.column_types)[: None if len(held.sources) > 1 else len(held.columns)]
    groups = (f"{name}: {' '.join(words)}" for name, words in (served.groups or {}).items())
    return {
        **info(served, params),
        "layer": counted_layer(corpus.reading) if corpus else None,
        "measures": list(MEASURES),
        "suggestions": _suggestions(served),
        "groups": "\n".join(groups),
        "filters": [described(corpus, name) for name in names] if corpus else [],
        "whole_unit": served.counts.whole_unit,
        "has_span": bool(held.has_corpus and counting and counting.has_window),
        "refit": _is_small(served)
        and {"dim": min(*served.counts.shape, WIDEST), "window": LONGEST_WINDOW},
    }


def ready(served: ServedModel, params: Parameters) -> Any:
    """Answer once the passes over the whole table are done."""
    served.finish()
    return {"ready": True}


def diagnosis(served: ServedModel, params: Parameters) -> Any:
    """The report of `pmikit diagnose`."""
    cite = Call("diagnose", []).cited(served.origin)
    return {**served.result("statistics")[1].to_dict(), "spectrum": None, "cite": cite}


def chart(served: ServedModel, params: Parameters) -> Any:
    """A chart of the whole table, or of the spectrum."""
    name = one_of(*CHARTS, "spectrum")("chart", params.get("chart"))
    if name == "spectrum":
        drawn = plot.spectrum(served.with_vectors)
    else:
        drawn = CHARTS[name](served.result("statistics")[0])
    return {**drawn.to_dict(validate=False), "cite": cited_chart(served.origin, name, [], {})}


def _groups(served: ServedModel, params: Parameters) -> Mapping[str, list[str]] | None:
    # The library would take a string for the name of a file, so it is given a mapping.
    typed: dict[str, list[str]] = {}
    for number, line in enumerate(params.lines("groups"), 1):
        name, _, words = (part.strip() for part in line.rpartition(":"))
        if name in typed:
            note(f"two lines are called {name!r}, so they are one group.")
        typed.setdefault(name or f"group {number}", []).extend(
            split_labels(words, served.counts.words)
        )
    return typed or served.groups


def _separation(model: Model, groups: Mapping[str, list[str]]) -> dict[str, Any]:
    rows = model.separation(groups)
    return {
        "gap": next(row.gap for row in rows if row.space == "svd" and not row.varied),
        "verdict": rows.caption,
        "separation": plot.separation(model, groups).to_dict(validate=False),
    }


def refit(served: ServedModel, params: Parameters) -> Any:
    """Fit a small model again, in memory, and report on the new vectors."""
    if not _is_small(served):
        raise InputError("this model is too large to refit on the spot. Choose a smaller corpus.")
    options = params.numbers("power") | params.span(LONGEST_WINDOW)
    if params.get("dim"):
        options["dim"] = params.number("dim", 0, WIDEST)
    parts, span = parts_of(served.model), params.span(LONGEST_WINDOW)
    if span:  # the counts are compared with the vectors, so they take the same window
        counts = recount(parts.counts, "another window", **span, left=None, right=None)
        parts = Parts(counts, parts.recipe, parts.reading, where=parts.where)
    model, groups = Model(parts).embed(**options), _groups(served, params)
    vectors = model.vectors
    collapsed, pairs = collapsed_pairs(vectors)
    return {
        "dim": vectors.dim,
        "cite": cited_refit(served.origin, options),
        "error": spectrum(vectors)[vectors.dim - 1].error,
        "collapsed": collapsed,
        "collapsed_pairs": pairs,
        "spectrum": plot.spectrum(model).to_dict(validate=False),
        **(_separation(model, groups) if groups else {}),
    }


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "about": about,
    "info": info,
    "ready": ready,
    "tests": tests,
    "diagnosis": diagnosis,
    "chart": chart,
    "refit": refit,
}
