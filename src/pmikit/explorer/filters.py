"""Describe a column, so that the page can make a filter of it and choose its bins."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pmikit.arrays import best
from pmikit.corpus.coded import Coded
from pmikit.readers.columns import MISSING
from pmikit.readers.dates import date_of

VALUES = 300  # of a column, that the filter offers
BINS, WIDE_BINS = 25, 3  # for a trend, and for a comparison


def described(name: str, column: Coded) -> dict[str, Any]:
    """Describe a column for the filter: its commonest values, or its range and a step for bins."""
    times = np.bincount(column.codes, minlength=len(column.labels))
    filled = np.flatnonzero((times > 0) & (column.labels.byte_lengths() > 0))
    about = {"name": name, "type": column.type, "distinct": len(filled)}
    if column.type == "text":
        return about | {"values": sorted(column.labels.take(filled[best(times[filled], VALUES)]))}
    cells = [cell for cell in column.cells if cell not in MISSING]
    if column.type == "date":
        dates = sorted(date_of(cell, column.day_first) or cell for cell in cells)
        low, high, span = dates[0], dates[-1], int(dates[-1][:4]) - int(dates[0][:4])
        if span < 3:
            return about | {"low": low, "high": high, "step": "month", "wide_step": "year"}
    else:
        low, high = min(cells, key=float), max(cells, key=float)
        span = float(high) - float(low)  # type: ignore[assignment]
    steps = [_round_step(span / bins, whole=column.type == "date") for bins in (BINS, WIDE_BINS)]
    fine = steps[0] if column.type == "date" or len(filled) > BINS else None
    wide = steps[1] if column.type == "date" or len(filled) > WIDE_BINS else None
    return about | {"low": low, "high": high, "step": fine, "wide_step": wide}


def _round_step(least: float, *, whole: bool) -> float:
    power = 10.0 ** math.floor(math.log10(max(least, 1 if whole else 1e-9)))
    return next(size * power for size in (1, 2, 5, 10) if size * power >= least)
