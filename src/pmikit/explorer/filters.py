"""Describe columns for the page's filter, and read and write its tests, which the page cannot."""

from __future__ import annotations

import json
import math
from typing import Any

import numpy as np

from pmikit.core.arrays import best
from pmikit.core.errors import InputError
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.group_order import in_order, natural
from pmikit.corpus.groups import exact_values
from pmikit.corpus.subcorpus import column_of
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.io.columns.conditions import ORDERS
from pmikit.io.columns.where import Comparison, Test, Value, parse

VALUES = 300  # of a column, that the filter offers
BINS, WIDE_BINS = 25, 3  # for a trend, and for a comparison


def described(corpus: Corpus, name: str) -> dict[str, Any]:
    """Describe a column for the filter: its commonest values, or its range and a step for bins."""
    coded, column = corpus.column(name), column_of(corpus, name)
    times = np.bincount(coded.codes, minlength=len(coded.labels))
    filled = np.flatnonzero((times > 0) & (coded.labels.byte_lengths() > 0))
    about = {"name": name, "type": column.type, "distinct": len(filled)}
    if column.type == "text":
        offered = set(filled[best(times[filled], VALUES)].tolist())
        if len(filled) > VALUES:
            return about | {"values": sorted((coded.labels[n] for n in offered), key=natural)}
        order = in_order(corpus, list(coded.labels), coded.codes)
        return about | {"values": [coded.labels[n] for n in order if n in offered]}
    if column.type == "date":
        dates = sorted(filter(None, column.dates))
        low, high, span = dates[0], dates[-1], int(dates[-1][:4]) - int(dates[0][:4])
        if span < 3:
            return about | {"low": low, "high": high, "step": "month", "wide_step": "year"}
    else:
        cells = [c for c, n in zip(column.cells, column.numbers, strict=True) if n is not None]
        low, high = min(cells, key=float), max(cells, key=float)
        span = float(high) - float(low)  # type: ignore[assignment]
    steps = [_round_step(span / bins, whole=column.type == "date") for bins in (BINS, WIDE_BINS)]
    fine = steps[0] if column.type == "date" or len(filled) > BINS else None
    wide = steps[1] if column.type == "date" or len(filled) > WIDE_BINS else None
    return about | {"low": low, "high": high, "step": fine, "wide_step": wide}


def steps_of(corpus: Corpus, name: str) -> list[float | int | str]:
    """List round steps for a column, from that of a comparison down to that of a trend."""
    about = described(corpus, name)
    fine, wide = about.get("step"), about.get("wide_step")
    if wide is None or isinstance(wide, str):
        return [step for step in (wide, fine) if step]
    whole = float(wide).is_integer()
    steps = sorted({_round_step(wide / parts, whole=whole) for parts in (1, 2, 5, 10)})[::-1]
    return [int(step) if step.is_integer() else step for step in steps]


def _parts(test: Test) -> dict[str, Any]:
    if not isinstance(test, Comparison):
        return {"text": str(test)}
    values = [value.text for value in test.values]
    parts = {"column": test.column, "sign": test.sign, "values": values}
    return {"text": str(test), **parts, "typed": test.written_values}


def _changed(corpus: Corpus, tests: list[Test], change: str) -> list[Test]:
    """Set one control's test: to some of its column's values, or to what was typed there."""
    match _decoded(change):
        case [str(name), "=", list(labels)]:
            sign, values = "=", exact_values(corpus, name, map(str, labels))
        case [str(name), "=", str(typed)] if typed and typed in list(corpus.column(name).labels):
            sign, values = "=", exact_values(corpus, name, [typed])
        case [str(name), str(sign), str(typed)] if sign in ("=", *ORDERS):
            read = parse([f"value{sign}{typed}"]) if typed else ()
            first = read[0] if len(read) == 1 else None
            values = list(first.values) if isinstance(first, Comparison) else [Value(typed)]
            values = values if typed else []
        case _:
            raise InputError("that is no change to the filter. Use its controls.")
    others = [
        t for t in tests if not (isinstance(t, Comparison) and (t.column, t.sign) == (name, sign))
    ]
    return [*others, Comparison(name, sign, tuple(values))] if values else others


def _decoded(text: str) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def tests(served: ServedModel, params: Parameters) -> Any:
    """The parts of the filter's tests, after any change to one of its controls."""
    found = list(dict.fromkeys(parse(params.lines("tests"))))
    if change := params.get("change"):
        found = _changed(served.whole.counts.text("the filter").corpus, found, change)
    return {"tests": list(map(_parts, found))}


def _round_step(least: float, *, whole: bool) -> float:
    power = 10.0 ** math.floor(math.log10(max(least, 1 if whole else 1e-9)))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)
