"""The frequency list, with each word's range and dispersion."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from pmikit.arrays import Array, best
from pmikit.corpus.tokens import Tokens
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.options import check_top
from pmikit.results import Results
from pmikit.runtime.report import plural

PARTS = 100  # into which a single file is cut, for dispersion


@dataclass(frozen=True)
class Word:
    """A word's frequency, the units that it occurs in, and Gries's DP: 0 is even, 1 is bunched."""

    word: str
    count: float
    per_million: float
    range: int | None
    dispersion: float | None


def frequencies_of(counts: Counts) -> tuple[Array, float]:
    """Return each word's frequency and their base: tokens for text, row totals for a table."""
    if counts.frequencies is None or counts.token_count is None:
        return counts.word_totals, counts.total
    return counts.frequencies[: counts.shape[0]], counts.token_count


def _parts(selection: Selection, tokens: Tokens, units: Array | None) -> Array:
    """Return the part that each unit lies in: its file, or a hundredth of the only file."""
    corpus = selection.corpus
    starts = corpus.unit_starts[:-1] if units is None else corpus.unit_starts[units]
    files = np.searchsorted(corpus.origins.source_starts, starts, side="right")
    parts = files if files[0] != files[-1] else tokens.unit_starts[:-1] * PARTS // len(tokens)
    return np.cumsum(np.diff(parts, prepend=parts[0]) > 0)


def _spread(tokens: Tokens, parts: Array, ids: Array) -> tuple[Array, Array]:
    """Return the range and the dispersion of some words."""
    sizes = np.bincount(parts, np.diff(tokens.unit_starts)) / len(tokens)
    ranges, cells, amounts = np.zeros(tokens.id_count, np.int64), [], []
    for units, words, times in tokens.once_a_unit(tokens.mask(ids)):
        np.add.at(ranges, words, 1)
        distinct, which = np.unique(parts[units] << 32 | words, return_inverse=True)
        cells.append(distinct)
        amounts.append(np.bincount(which, times))
    distinct, which = np.unique(np.concatenate(cells), return_inverse=True)
    words = distinct & 0xFFFFFFFF
    shares = np.bincount(which, np.concatenate(amounts)) / tokens.frequencies[words]
    overlap = np.bincount(words, np.minimum(shares, sizes[distinct >> 32]), tokens.id_count)
    return ranges[ids], np.clip(1 - overlap[ids], 0, 1).round(12)


def list_words(
    counts: Counts, units: Array | None, pattern: str | None, top: int | None, removed: bool
) -> Results[Word]:
    """List words by frequency, in all the units or in some."""
    selection, labels = counts.selection, counts.words
    frequencies, base = frequencies_of(counts)
    if removed:
        selection = counts.text("--removed")
    if selection:
        tokens = selection.tokens.take(units)
        labels = selection.corpus.words if removed else labels
        ids = np.arange(len(labels)) if removed else selection.ranked[: len(labels)]
        frequencies, base = tokens.frequencies[ids], len(tokens)
    matching = np.arange(len(labels)) if pattern is None else labels.matching(pattern)
    matching = matching[frequencies[matching] > 0] if selection else matching
    chosen = matching[best(frequencies[matching], check_top(top))]
    spread: Any = [[None] * len(chosen)] * 2
    if selection and len(chosen):
        parts = _parts(selection, tokens, units)
        spread = [column.tolist() for column in _spread(tokens, parts, ids[chosen])]
    rates = frequencies[chosen] / base * 1e6
    rows = map(Word, labels.take(chosen), frequencies[chosen].tolist(), rates.tolist(), *spread)
    return Results(Word, rows, caption=f"{len(chosen):,} of {plural(len(matching), 'word')}.")
