"""The frequency list, with each word's range and dispersion."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from pmikit.analysis.collocations.collocates import rows_of
from pmikit.analysis.collocations.scope import searched
from pmikit.analysis.spread import Division, divide
from pmikit.core import limits
from pmikit.core.arrays import Array, best, edges, ranges
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.labels import Labels, is_wildcard
from pmikit.core.options import check_top, option, string, whole
from pmikit.core.results import Results
from pmikit.core.wording import flag, if_offered
from pmikit.counts.counts import Counts
from pmikit.queries.query import Matches, Matching, Query, is_cql
from pmikit.runtime.report import plural
from pmikit.text.tokens import marks
from pmikit.text.tokens.tokens import Tokens


@dataclass(frozen=True)
class WordOptions(Matching):
    """What a frequency list holds."""

    length: int = option(
        1,
        whole(1, limits.NGRAM_WORDS),
        "N",
        "List runs of so many words: n-grams or, with a query, the clusters that hold it.",
    )
    min_documents: int = option(1, whole(1), "N", "Skip what occurs in fewer documents.")


@dataclass(frozen=True)
class Word:
    """A word's frequency, the documents that hold it, and Gries's DP: 0 is even, 1 is bunched."""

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


def distinct_matches(query: Query, matches: Matches) -> tuple[Array, Callable[[int], str]]:
    """Give equal matches the same code, in the order of their words; and a way to name a match."""
    corpus, size = query.corpus, len(query.corpus.words)
    if matches.places:
        which, places = corpus.marks.between(*matches.places)
        symbols, marked = corpus.ids[places >> marks.BITS].astype(np.int64), ~marks.is_word(places)
        symbols[marked] = size + marks.as_typed(corpus.marks.at(places[marked]))
        starts = edges(np.bincount(which, minlength=len(matches)))
    else:
        symbols, starts = (
            corpus.ids[ranges(matches.starts, matches.lengths)],
            edges(matches.lengths),
        )
    codes, going, taken = np.zeros(len(matches), np.int64), np.arange(len(matches)), 0
    for depth in count():
        if not len(going := going[starts[going] + depth < starts[going + 1]]):
            break
        prefixes, keys = (
            np.unique(codes[going], return_inverse=True)[1],
            symbols[starts[going] + depth],
        )
        distinct, new = np.unique(prefixes << 31 | keys, return_inverse=True)
        codes[going], taken = taken + new, taken + len(distinct)

    def name(match: int) -> str:
        own = symbols[starts[match] : starts[match + 1]].tolist()
        return " ".join(corpus.words[s] if s < size else marks.spelled(s - size) for s in own)

    return codes, name


def describe_spread(division: Division, min_documents: int) -> str:
    """Say, in a caption, what range is over, and what was left out for its range."""
    least = f" Only those with a range of {min_documents:,} or more are counted."
    return f" {division.caption}{least if min_documents > 1 else ''}"


def list_matches(
    query: Query,
    tokens: Tokens,
    units: Array | None,
    top: int | None,
    min_documents: int,
    document: str | None,
) -> Results[Word]:
    """List the distinct matches of a query among the `tokens` of its corpus, or in some units."""
    corpus = query.corpus
    parts, size, text = [], 0, tokens.take(units)
    for some in query.find(tokens):
        parts.append(some)
        if (size := size + np.maximum(some.lengths, 1).sum()) > limits.LISTED_WORDS:
            raise InputError(
                f"the query's matches hold over {limits.LISTED_WORDS:,} words, which is the limit "
                "for a list of them. Make one of its places rarer."
            )
    matches = Matches.joined(parts)
    positions = matches.starts
    if units is not None:
        owners = corpus.tokens.units_of(positions)
        inside = np.isin(owners, units)
        matches, owners = matches[inside], owners[inside]
        places = matches.starts - corpus.unit_starts[owners]
        positions = text.unit_starts[units.searchsorted(owners)] + places
    codes, name = distinct_matches(query, matches)
    _, firsts, codes, times = np.unique(codes, True, True, True)
    listed, division = np.arange(len(times)), divide(corpus, text, units, document)
    if min_documents > 1 and len(listed):
        listed = listed[division.of_matches(positions, codes, listed)[0] >= min_documents]
    chosen, spread = listed[best(times[listed], top)], list[list[Any]]([[], []])
    caption = f"{len(chosen):,} of {len(listed):,} distinct matches, in "
    caption += f"{plural(times[listed].sum(), 'occurrence')}."
    if len(chosen):
        spread = [one.tolist() for one in division.of_matches(positions, codes, chosen)]
    if len(times):
        caption += describe_spread(division, min_documents)
    rates = (times[chosen] / len(text) * 1e6).tolist()
    rows = map(Word, map(name, firsts[chosen]), times[chosen].tolist(), rates, *spread)
    return Results(Word, rows, caption=caption)


def _fitting(counts: Counts, labels: Labels, text: str, unbroken: bool) -> Array | Query:
    """Return the labels that a query of one place stands for, or else the query."""
    corpus = counts.selection.corpus if counts.selection else None
    if is_cql(labels, text):
        return Query.in_text(counts.text("a query in CQL").corpus, text, unbroken=unbroken)
    if (
        len(found := labels.matching(text)) and (is_wildcard(text) or not corpus)
    ) or not text.strip():
        return found
    try:
        if corpus is None:
            return rows_of(counts, text)[1]
        if (query := Query.in_text(corpus, text, unbroken=unbroken)).ids is None:
            return query
    except UnknownWordError:
        return found
    listed = labels.find_all(query.corpus.words.take(query.ids)).values()
    if None in listed and not is_wildcard(text):  # a word that is named is listed, however rare
        return query
    return np.sort(np.array([id for id in listed if id is not None], np.int64))


def list_words(
    counts: Counts,
    units: Array | None,
    pattern: str | None,
    top: int | None,
    removed: bool,
    options: WordOptions,
    document: str | None,
) -> Results[Word]:
    """List words, or the matches of a query, by frequency, in all the units or in some."""
    selection, labels = counts.selection, counts.words
    frequencies, base = frequencies_of(counts)
    unbroken, least = options.unbroken, options.min_documents
    if pattern is not None:
        string("query", pattern)
    if removed:
        selection = counts.text(flag("removed", True))
    if document is not None or least > 1:
        selection = counts.text(flag("min_documents" if document is None else "document"))
    if selection and pattern and pattern.strip() and selection.corpus.reading.get("phrases"):
        selection = searched(selection, pattern)
        labels = selection.labels(selection.shape[0])
    if selection:
        tokens = selection.tokens.take(units)
        labels = selection.corpus.words if removed else labels
        ids = np.arange(len(labels)) if removed else selection.ranked[: len(labels)]
        frequencies, base = tokens.frequencies[ids], len(tokens)
    matching = (
        np.arange(len(labels)) if pattern is None else _fitting(counts, labels, pattern, unbroken)
    )
    if isinstance(matching, Query):
        selection = selection or counts.text("a query")
        return list_matches(matching, selection.tokens, units, check_top(top), least, document)
    matching = matching[frequencies[matching] > 0] if selection else matching
    division = None
    if selection and len(matching):
        division = divide(selection.corpus, tokens, units, document)
        if least > 1:
            matching = matching[division.of_words(tokens, ids[matching])[0] >= least]
    chosen = matching[best(frequencies[matching], check_top(top))]
    spread: Any = [[None] * len(chosen)] * 2
    caption = f"{len(chosen):,} of {plural(len(matching), 'word')}."
    if division and len(chosen):
        spread = [column.tolist() for column in division.of_words(tokens, ids[chosen])]
    if division:
        caption += describe_spread(division, least)
    rates = frequencies[chosen] / base * 1e6
    rows = map(Word, labels.take(chosen), frequencies[chosen].tolist(), rates.tolist(), *spread)
    if selection and pattern and is_wildcard(pattern) and len(labels) < len(selection.corpus.words):
        caption += if_offered(
            "removed",
            f" {flag('removed', True)} adds those that are too rare, or stop words.",
            " Rare words and stop words are left out.",
        )
    if selection and pattern is None and selection.corpus.reading.get("phrases"):
        caption += " A joined phrase counts as one word. Name a word to count all its uses."
    return Results(Word, rows, caption=caption)
