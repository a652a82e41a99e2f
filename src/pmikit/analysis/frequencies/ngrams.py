"""The most frequent n-grams, or the clusters around a query, with their range and dispersion.

First words are taken a band at a time, the commonest first. Once the list is full, a later n-gram
must beat its last row, so most are dropped after a word or two.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, fields

import numpy as np

from pmikit.analysis.phrases.ngrams import grow, openings
from pmikit.analysis.phrases.punctuation import cut_at_punctuation
from pmikit.analysis.spread import Division, divide
from pmikit.analysis.words import Word, WordOptions, describe_spread
from pmikit.core import limits
from pmikit.core.arrays import Array, best, chunks, split_evenly
from pmikit.core.errors import InputError
from pmikit.core.results import Results
from pmikit.core.wording import command_name, flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.counts.selection import found_ids
from pmikit.queries.query import Query
from pmikit.runtime.report import progress
from pmikit.runtime.workspace import current
from pmikit.text.tokens.tokens import Tokens

STAGE = "counting n-grams"
BYTES_A_TOKEN = 6  # for the places of the punctuation, and the flags
BYTES_A_START = 120  # and eight more for each word
BYTES_A_ROW = 400
SMALLEST_BAND = 1 << 18
MOST_BANDS = 32  # if memory allows, since each costs a pass over the text


@dataclass(frozen=True, eq=False)
class _Rows:
    """Some n-grams: a row of word ids for each, and its figures."""

    words: Array
    counts: Array
    ranges: Array
    dispersions: Array

    def columns(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)]


def _best_of(parts: list[_Rows], top: int | None) -> _Rows:
    joined = _Rows(*map(np.concatenate, zip(*(part.columns() for part in parts), strict=True)))
    chosen = best(joined.counts, top)
    return _Rows(*(column[chosen] for column in joined.columns()))


def _holding(query: Query, text: Tokens, units: Array | None, length: int) -> Array:
    """Flag the positions from which `length` tokens hold a whole match."""
    flags = np.zeros(len(text), bool)
    for found in query.find(text, units):
        for before in range(length):
            fits = (found.lengths + before <= length) & (found.starts >= before)
            flags[found.starts[fits] - before] = True
    return flags


def _close_before(opens: Array, text: Tokens, ids: Array, length: int) -> None:
    """Clear the flags of the n-grams that hold some words."""
    for positions in text.scan(ids):
        for before in range(length):
            opens[positions[positions >= before] - before] = False


def _first_words(text: Tokens, opens: Array) -> Iterator[tuple[int, Array, Array]]:
    for start, chunk in chunks(text.ids):
        yield start, chunk, opens[start : start + len(chunk)]


def _count_band(
    text: Tokens,
    starts: Array,
    least: int,
    top: int | None,
    options: WordOptions,
    division: Division,
) -> _Rows | None:
    ngrams, starts, codes = grow(text.ids, starts, options.length, least)
    if not len(starts):
        return None
    chosen = best(ngrams.counts, top if options.min_documents == 1 else None)
    ranges, dispersions = division.of_matches(starts, codes, chosen)
    wide = np.flatnonzero(ranges >= options.min_documents)[:top]
    return _Rows(
        ngrams.words[chosen[wide]], ngrams.counts[chosen[wide]], ranges[wide], dispersions[wide]
    )


def _most_frequent(
    text: Tokens, opens: Array, top: int | None, options: WordOptions, division: Division
) -> _Rows:
    totals = np.zeros(text.id_count, np.int64)
    for _, ids, flags in _first_words(text, opens):
        totals += np.bincount(ids[flags], minlength=text.id_count)
    each, commonest = BYTES_A_START + 8 * options.length, int(totals.max())
    spare = current().require(each * commonest, STAGE)  # a band may overrun by one word
    band = min(max(SMALLEST_BAND, totals.sum() // MOST_BANDS), max(spare // each // 2, 1))
    nothing = np.empty(0, np.int64)
    parts = [_Rows(np.empty((0, options.length), np.int32), nothing, nothing, np.empty(0))]
    least, listed = options.min_documents, 0
    with progress(STAGE, totals.sum()) as advance:
        for low, high in split_evenly(totals, band):
            advance(totals[low:high].sum())
            if not len(wanted := np.flatnonzero(totals[low:high] >= least) + low):
                continue
            mask = text.mask(wanted)
            starts = np.concatenate(
                [
                    np.flatnonzero(mask[ids] & some) + at
                    for at, ids, some in _first_words(text, opens)
                ]
            )
            if rows := _count_band(text, starts, least, top, options, division):
                parts.append(rows)
                listed += len(rows.counts)
            if top is not None and listed >= top:
                parts, listed = [_best_of(parts, top)], top
                least = int(parts[0].counts[-1]) + 1
            most = listed + int(totals[high:].sum()) // least
            _check_size(listed, min(most, top or most), options.length)
    return _best_of(parts, top)


def _check_size(rows: int, most: int, length: int) -> None:
    """Refuse a list that has too many `rows` already. It may grow to `most`."""
    advice = f"ask for fewer rows, with {flag('top')} or {flag('min_documents')}"
    if rows * length > limits.LISTED_WORDS:
        raise InputError(
            f"the n-grams hold over {limits.LISTED_WORDS:,} words, which is the limit for a list "
            f"of them. Please {advice}."
        )
    if rows * BYTES_A_ROW > current().free():
        current().require(most * BYTES_A_ROW, "listing the n-grams", advice)


def list_ngrams(
    corpus: Corpus,
    units: Array | None,
    around: Query | None,
    stopwords: tuple[str, ...],
    top: int | None,
    options: WordOptions,
    document: str | None,
) -> Results[Word]:
    """List the runs of words that no punctuation breaks, or those that hold a query's match."""
    text, length = corpus.tokens.take(units), options.length
    current().require(BYTES_A_TOKEN * len(text), STAGE)
    opens = openings(cut_at_punctuation(corpus, units), length)
    if around:
        opens &= _holding(around, text, units, length)
    if len(stops := found_ids(corpus.words, stopwords)):
        _close_before(opens, text, stops, length)
    division = divide(corpus, text, units, document)
    found = _most_frequent(text, opens, top, options, division)
    words = iter(corpus.words.take(found.words.ravel()))
    names = map(" ".join, zip(*[words] * length, strict=True))
    figures = found.counts, found.counts / len(text) * 1e6, found.ranges, found.dispersions
    rows = map(Word, names, *(column.tolist() for column in figures))
    caption = f"Runs of {length} words{f' that hold {around.text!r}' if around else ''}."
    caption += describe_spread(division, options.min_documents)
    caption += f" None crosses punctuation: {command_name('concordance')} with "
    caption += f"{flag('unbroken', True)} shows the lines of each."
    if len(stops):
        caption += if_offered(
            "removed",
            f" {flag('removed', True)} adds those that hold a stop word.",
            " Those that hold a stop word are left out.",
        )
    return Results(Word, rows, caption=caption)
