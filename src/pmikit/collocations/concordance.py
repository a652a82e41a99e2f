"""Keyword-in-context (KWIC) lines, as they were typed."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, replace

import numpy as np

from pmikit.arrays import Array
from pmikit.collocations.query import Query, check_query, matching_ids
from pmikit.collocations.ranking import Span, dependency_counts
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.tokens import Tokens
from pmikit.counts.contexts import kind_of
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.counts.window_table import WindowTable
from pmikit.errors import OptionError
from pmikit.options import check_top, one_of, option, switch, whole
from pmikit.results import Results
from pmikit.runtime.report import plural

SORT_DEPTH = 3  # words
LONGEST_FORM = 200  # characters of one token's form that a line shows


@dataclass(frozen=True)
class LineOptions(Span):
    """Which lines are shown, and how."""

    width: int = option(7, whole(0, 1000), "N", "Words to show on each side.")
    sort: str = option(
        "text",
        one_of("text", "left", "right"),
        "ORDER",
        "text, or by the left or right neighbours.",
    )
    sample: bool = option(False, switch, "", "Show a random sample instead of the first lines.")
    seed: int = option(0, whole(0), "N", "The seed of the sample.")


@dataclass(frozen=True)
class Line:
    """One occurrence. `distance` is in tokens from match to context, negative on the left.

    `line` numbers the source's lines, rows, paragraphs or pages, and `page` only its pages.
    """

    source: str
    line: int
    left: str
    match: str
    right: str
    context: str | None
    distance: int | None
    columns: dict[str, str]
    page: int | None = None

    flush_right = ("left",)
    unprinted = ("context",)


Hits = tuple[Array, Array | None]  # where each match starts, and where its context is


def _joined(parts: list[Array]) -> Array:
    return np.concatenate([np.empty(0, np.int64), *parts])


def _in_window(selection: Selection, query: Query, context: Query) -> Hits:
    """Find each pair in the window. Of a context of several words, the nearest must be in it."""
    table, tokens, last = WindowTable(selection), selection.tokens, len(context.places) - 1
    on_right, on_left = tokens.mask(context.places[0]), tokens.mask(context.places[-1])
    starts, partners = [], []
    for some in query.starts(tokens):
        for distance, _, which, at in table.neighbours(some, len(query.places)):
            hit = np.flatnonzero((on_left if distance < 0 else on_right).take(tokens.ids.take(at)))
            starts.append(some[which[hit]])
            partners.append(at[hit])
    found, others = _joined(starts), _joined(partners)
    if last:
        complete = np.isin(others - last * (others < found), _joined(list(context.starts(tokens))))
        found, others = found[complete], others[complete]
    return found, others


def _in_unit(selection: Selection, query: Query, context: Query) -> Hits:
    """Find the first of each in every unit that has both."""
    tokens = selection.tokens
    starts, others = (_joined(list(one.starts(tokens))) for one in (query, context))
    others = np.setdiff1d(others, starts)
    units, other_units = tokens.units_of(starts), tokens.units_of(others)
    _, first, second = np.intersect1d(units, other_units, return_indices=True)
    return starts[first], others[second]


def _linked(counts: Counts, selection: Selection, query: Query, context: str) -> Hits:
    """Find the tokens that have a context which is not a plain word."""
    kind, starts, partners = kind_of(selection), [], []
    wanted = list(counts.contexts.take(matching_ids(counts.contexts, context)))
    for some in query.starts(selection.tokens):
        for links in kind.links(some):
            codes = np.unique(links.codes)
            codes = codes[np.isin(kind.name(codes), wanted)]
            hit = np.isin(links.codes, codes)
            starts.append(links.positions[hit])
            partners += [] if links.partners is None else [links.partners[hit]]
    return _joined(starts), _joined(partners) if partners else None


def hits(counts: Counts, query: Query, context: str | None, line_options: LineOptions) -> Hits:
    """Find a query's matches, in order; with a context, once for each time that the pair counts."""
    selection = counts.text("a concordance")
    counting = selection.counting.replace(**line_options.changes(counts))
    selection = replace(selection, counting=counting)
    if context is None:
        return _joined(list(query.starts(selection.tokens))), None
    check_query(context)
    plain = counting.word_contexts or (counting.has_window and "@" not in context)
    parsed = selection.corpus.heads is not None
    if plain and parsed and ":" in context and selection.corpus.words.find(context) is None:
        counts = dependency_counts(counts, Span())  # a context such as obj:tea
        selection, plain = counts.text("a concordance"), False
    if plain:
        find = _in_unit if counting.whole_unit else _in_window
        starts, partners = find(selection, query, Query.parse(selection.corpus, context))
    else:
        starts, partners = _linked(counts, selection, query, context)
    if partners is None:
        return np.sort(starts), None
    order = np.argsort(starts, kind="stable")
    return starts[order], partners[order]


def _inside(tokens: Tokens, units: Array, starts: Array) -> Array:
    """Flag the positions that lie in some units. Only the edges of their runs are searched."""
    flags = np.zeros(tokens.unit_count + 1, bool)
    flags[units] = True
    turns = starts.searchsorted(tokens.unit_starts[np.diff(flags, prepend=False)])
    return np.repeat(
        np.arange(len(turns) + 1) % 2 == 1, np.diff(turns, prepend=0, append=len(starts))
    )


def _sorted(corpus: Corpus, starts: Array, length: int, side: str, top: int | None) -> Array:
    """Order matches by their neighbours, nearest first, and put last those that have none.

    Only those that may be shown are sorted.
    """
    chosen, keys = np.arange(len(starts)), []
    units = corpus.tokens.units_of(starts)
    for distance in range(1, SORT_DEPTH + 1):
        at = starts[chosen] + (-distance if side == "left" else length - 1 + distance)
        inside = (at >= corpus.unit_starts[units[chosen]]) & (
            at < corpus.unit_starts[units[chosen] + 1]
        )
        ids = corpus.ids.take(at, mode="clip")
        met = np.flatnonzero(corpus.tokens.mask(ids[inside]))
        words = [word.casefold() for word in corpus.words.take(met)]
        ranks = np.zeros(len(corpus.words), np.int64)
        ranks[met[sorted(range(len(met)), key=words.__getitem__)]] = np.arange(1, len(met) + 1)
        keys.append(np.where(inside, ranks[ids], len(met) + 1 if distance == 1 else 0))
        if distance == 1 and top is not None and top < len(chosen):
            chosen = np.flatnonzero(keys[0] <= np.partition(keys[0], top - 1)[top - 1])
            keys = [keys[0][chosen]]
    return chosen[np.lexsort(keys[::-1])][:top]


def split_form(form: str) -> tuple[str, str, str]:
    """Split typed text into what comes before its words, the words, and what comes after."""
    inside = [n for n, mark in enumerate(form) if unicodedata.category(mark)[0] in "LNM"]
    inside = inside or [n for n, mark in enumerate(form) if not mark.isspace()] or [0]
    return form[: inside[0]], form[inside[0] : inside[-1] + 1], form[inside[-1] + 1 :]


def _line(corpus: Corpus, start: int, length: int, partner: int | None, width: int) -> Line:
    unit, stop = int(corpus.tokens.units_of(np.asarray(start))), start + length
    low, high = start - width, stop + width
    if partner is not None and abs(partner - start) <= 50:
        low, high = min(low, partner), max(high, partner + 1)
    before, match, after = split_form(corpus.typed(start, stop))
    left = corpus.typed(max(low, corpus.unit_starts[unit]), start) + before
    right = after + corpus.typed(stop, min(high, corpus.unit_starts[unit + 1]))
    longest = LONGEST_FORM * (high - low)
    source, noun, number = corpus.origins.locate(start)
    context = distance = None
    if partner is not None:
        context = split_form(corpus.typed(partner, partner + 1))[1]
        distance = partner - (start if partner < start else stop - 1)
    left, match, right = (" ".join(t.split()) for t in (left[-longest:], match, right[:longest]))
    columns = {name: column.at(unit) for name, column in corpus.columns.items()}
    return Line(
        source,
        number,
        left,
        match,
        right,
        context,
        distance,
        columns,
        number if noun == "page" and number else None,
    )


def concordance(
    counts: Counts,
    units: Array | None,
    text: str,
    context: str | None,
    line_options: LineOptions,
    top: int | None,
) -> Results[Line]:
    """List a query's occurrences; with a context, a line for each time the pair was counted."""
    top = check_top(top)
    corpus = counts.text("a concordance").corpus
    query = Query.parse(corpus, text)
    if context is None and line_options.changes(counts):
        raise OptionError("a span needs a context to look for. To show more words, pass --width.")
    starts, partners = hits(counts, query, context, line_options)
    chosen = np.arange(len(starts))
    if units is not None:
        chosen = np.flatnonzero(_inside(corpus.tokens, units, starts))
    total = len(chosen)
    if line_options.sample and top is not None and top < total:
        chosen = np.sort(
            np.random.default_rng(line_options.seed).choice(chosen, top, replace=False)
        )
    if line_options.sort != "text":
        chosen = chosen[_sorted(corpus, starts[chosen], len(query.places), line_options.sort, top)]
    chosen = chosen[:top]
    others = [None] * len(chosen) if partners is None else partners[chosen].tolist()
    lines = [
        _line(corpus, start, len(query.places), partner, line_options.width)
        for start, partner in zip(starts[chosen].tolist(), others, strict=True)
    ]
    caption = f"{len(lines):,} of {plural(total, 'occurrence')}"
    if one_source := len(corpus.origins.names) == 1:
        caption += f" in {corpus.origins.names[0]}"
    return Results(
        Line,
        lines,
        caption=caption + ".",
        unprinted=["source"] * one_source + ["line"] * all(line.page for line in lines),
    )
