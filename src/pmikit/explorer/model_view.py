"""The questions of the Model view, and those about a model as a whole."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pmikit import plot
from pmikit.analysis.geometry import collapsed_pairs, spectrum
from pmikit.analysis.measures import MEASURES
from pmikit.errors import InputError
from pmikit.explorer.asked import Asked, split_labels
from pmikit.explorer.opened import Opened
from pmikit.explorer.shelf import SMALL
from pmikit.model.model import Model
from pmikit.options import one_of

SMALL_TEXT = 200_000  # tokens
WIDEST = 50
LONGEST_WINDOW = 15
SOURCES = 5
SUGGESTIONS = 6
CHARTS = {"split": plot.split, "scores": plot.scores, "bias": plot.bias}


def _is_small(opened: Opened) -> bool:
    return max(opened.counts.shape) <= SMALL and (opened.info.tokens or 0) <= SMALL_TEXT


def _suggestions(opened: Opened) -> list[str]:
    """Pick words to start from: frequent, but past the function words at the top."""
    if opened.groups:
        return [word for group in opened.groups.values() for word in group[: SUGGESTIONS // 2]]
    words = opened.counts.words
    first = min(len(words) // 20, 500)
    return words[first :: first // 3 + 1][:SUGGESTIONS]


def about(opened: Opened, asked: Asked) -> Any:
    """What a model holds, and so which parts of the page apply to it."""
    info, counting = opened.info, opened.counts.counting
    groups = (f"{name}: {' '.join(words)}" for name, words in (opened.groups or {}).items())
    return {
        **info.to_dict(),
        "sources": info.sources[:SOURCES],
        "more_sources": len(info.sources[SOURCES:]),
        "measures": list(MEASURES),
        "suggestions": _suggestions(opened),
        "groups": "\n".join(groups),
        "whole_unit": opened.counts.whole_unit,
        "has_span": bool(info.has_corpus and counting and counting.has_window),
        "refit": _is_small(opened)
        and {"dim": min(*opened.counts.shape, WIDEST), "window": LONGEST_WINDOW},
    }


def ready(opened: Opened, asked: Asked) -> Any:
    """Answer once the passes over the whole table are done."""
    opened.finish()
    return {"ready": True}


def diagnosis(opened: Opened, asked: Asked) -> Any:
    """The report of `pmikit diagnose`."""
    return {**opened.result("survey")[1].to_dict(), "spectrum": None}


def chart(opened: Opened, asked: Asked) -> Any:
    """A chart of the whole table, or of the spectrum."""
    name = one_of(*CHARTS, "spectrum")("chart", asked.get("chart"))
    if name == "spectrum":
        return plot.spectrum(opened.model).to_dict(validate=False)
    return CHARTS[name](opened.result("survey")[0]).to_dict(validate=False)


def _groups(opened: Opened, asked: Asked) -> Mapping[str, list[str]] | None:
    # The library would take a string for the name of a file, so it is given a mapping.
    lines = [line.rpartition(":") for line in (asked.get("groups") or "").splitlines()]
    typed = {
        name.strip() or f"group {number}": split_labels(words, opened.counts.words)
        for number, (name, _, words) in enumerate(lines, 1)
        if words.strip()
    }
    return typed or opened.groups


def _separation(model: Model, groups: Mapping[str, list[str]]) -> dict[str, Any]:
    rows = model.separation(groups)
    return {
        "gap": next(row.gap for row in rows if row.space == "svd" and not row.varied),
        "verdict": rows.caption,
        "separation": plot.separation(model, groups).to_dict(validate=False),
    }


def refit(opened: Opened, asked: Asked) -> Any:
    """Fit a small model again, in memory, and report on the new vectors."""
    if not _is_small(opened):
        raise InputError("this model is too large to refit on the spot. Use `pmikit embed`.")
    options = asked.options("power") | asked.span(LONGEST_WINDOW)
    if asked.get("dim"):
        options["dim"] = asked.number("dim", 0, WIDEST)
    model, groups = opened.model.embed(**options), _groups(opened, asked)
    vectors = model.vectors
    collapsed, pairs = collapsed_pairs(vectors)
    return {
        "dim": vectors.dim,
        "error": spectrum(vectors)[vectors.dim - 1].error,
        "collapsed": collapsed,
        "collapsed_pairs": pairs,
        "spectrum": plot.spectrum(model).to_dict(validate=False),
        **(_separation(model, groups) if groups else {}),
    }


QUESTIONS: dict[str, Callable[[Opened, Asked], Any]] = {
    "about": about,
    "ready": ready,
    "diagnosis": diagnosis,
    "chart": chart,
    "refit": refit,
}
