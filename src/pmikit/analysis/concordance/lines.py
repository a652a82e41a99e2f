"""Keyword-in-context (KWIC) lines, as they were typed."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from pmikit.analysis.collocations.hits import Hits, hits, relation_hits
from pmikit.analysis.collocations.ranking import Span
from pmikit.analysis.collocations.relations import is_relation
from pmikit.analysis.concordance.good_examples import best_examples
from pmikit.analysis.concordance.sorting import EXAMPLE, in_order
from pmikit.analysis.sketches.grammar import Grammar
from pmikit.analysis.sketches.slots import sketch_hits
from pmikit.analysis.words import distinct_matches
from pmikit.core.arrays import Array, chunks
from pmikit.core.errors import InputError, OptionError
from pmikit.core.options import check_top, names, option, switch, text, whole
from pmikit.core.results import Results
from pmikit.core.wording import command_name, flag, if_offered
from pmikit.corpus.columns import kept_types, values_at
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.sentences import sentence_edge, stops_before
from pmikit.corpus.unjoining import unjoined
from pmikit.counts.counts import Counts
from pmikit.io.annotated.sentences import has_letter
from pmikit.io.columns.types import Value
from pmikit.queries.query import Matches, Matching, Query
from pmikit.runtime.report import plural
from pmikit.text.tokens.marks import BITS, SLOTS, WORD, place_of, split_form
from pmikit.text.tokens.tokens import Tokens

WIDEST = 1000  # words on each side
FARTHEST_CONTEXT = 50  # words from the match, within which a line is widened to show it
LONGEST_FORM = 200  # characters of one token's form that a line shows
_LINE_END = re.compile(r"\r?[\n\v\f]|[\r\x1c-\x1e\x85\u2028\u2029]")


@dataclass(frozen=True)
class LineOptions(Matching, Span):
    """Which lines are shown, and how."""

    width: int = option(7, whole(0, WIDEST), "N", "How many words to show on each side.")
    sentences: bool = option(False, switch, "", "Show the whole sentence of each match instead.")
    sort: tuple[str, ...] = option(
        (),
        names,
        "KEY,...",
        "Sort by these keys, and then as in the text: a position such as L1 or R2; left or right, "
        "for the three words on that side; match; or a column. -KEY reverses one. Or example, "
        "for whole, simple sentences first.",
    )
    relation: str | None = option(
        None,
        text,
        "NAME",
        "Show the lines of a grammatical relation: a name that collocates takes, such as obj, or "
        'a heading of a sketch, such as "objects of drink".',
    )
    pos: str | None = option(
        None,
        text,
        "TAG",
        "If the relation is a sketch's heading: the part of speech that was sketched.",
    )
    match: str | None = option(
        None,
        text,
        "TEXT",
        "If the query matches several words or phrases, show only the lines of this one.",
    )
    position: str | None = option(
        None,
        text,
        "FROM-TO",
        "Show only the lines in this part of each document, in percent: 90-100 is its last tenth.",
    )
    sample: bool = option(False, switch, "", "Show a random sample instead of the first lines.")
    skip: int = option(0, whole(0), "N", "Skip this many lines first.")
    seed: int = option(0, whole(0), "N", "The seed of the sample.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.relation and (self.window, self.left, self.right) != (None, None, None):
            raise OptionError(
                f"{flag('relation')} takes the place of a window. Leave out the span."
            )

    def part(self) -> tuple[int, int]:
        """Return the two ends of `position`."""
        ends = re.fullmatch(r"(\d{1,3})%?\s*[-\u2013]\s*(\d{1,3})%?", self.position or "0-100")
        if not ends or not int(ends[1]) < int(ends[2]) <= 100:
            raise OptionError(
                f"{flag('position')} must be two whole percentages, as in 90-100, not "
                f"{self.position!r}."
            )
        return int(ends[1]), int(ends[2])

    def has_heading(self, counts: Counts) -> bool:
        """Tell whether `relation` is a sketch's heading, and not a name such as obj."""
        corpus = counts.text("a concordance").corpus
        return self.relation is not None and not is_relation(corpus, self.relation)


@dataclass(frozen=True)
class Line:
    """One occurrence. `distance` is in tokens from match to context, negative on the left.

    `line` numbers the source's lines, rows, paragraphs or pages, and `page` only its pages.
    `row` is the place, from 0, in a list or a table, as `frame.iloc` takes it.
    `crosses` is the punctuation inside the match that the query did not ask for.
    `context_at` is where the context starts in `left` or `right`, if it is shown. `position`
    numbers the match's first word in the text, where each word of a joined phrase counts.
    """

    source: str
    line: int
    left: str
    match: str
    right: str
    context: str | None
    distance: int | None
    columns: dict[str, Value]
    page: int | None = None
    crosses: str | None = None
    context_at: int | None = None
    position: int | None = field(default=None, compare=False)
    row: int | None = None

    flush_right = ("left",)
    unprinted = ("context", "context_at", "position", "row")


def _inside(tokens: Tokens, units: Array, starts: Array) -> Array:
    """Flag the positions that lie in some units. Only the edges of their runs are searched."""
    flags = np.zeros(tokens.unit_count + 1, bool)
    flags[units] = True
    turns = starts.searchsorted(tokens.unit_starts[np.diff(flags, prepend=False)])
    return np.repeat(
        np.arange(len(turns) + 1) % 2 == 1, np.diff(turns, prepend=0, append=len(starts))
    )


def _in_part(corpus: Corpus, starts: Array, low: int, high: int) -> Array:
    """Flag the tokens whose middle lies from `low` to `high` percent of their documents."""
    own, places = corpus.documents.locate(starts)
    middles, sizes = 100 * places + 50, corpus.documents.lengths[own]
    return np.asarray((middles >= low * sizes) & (middles < high * sizes))


def _spelled(query: Query, matches: Matches, spelling: str) -> Array:
    """Return the places of the matches that have one spelling."""
    short = np.flatnonzero(matches.lengths <= len(spelling.split()))
    codes, name = distinct_matches(query, matches[short])
    firsts = np.unique(codes, return_index=True)[1].tolist()
    wanted = [codes[first] for first in firsts if name(first) == spelling]
    if not wanted:
        listing = if_offered(
            "words", f"{command_name('words')} lists those that are.", "Choose another."
        )
        raise InputError(f"no match is spelled {spelling!r}. {listing}")
    return np.asarray(short[np.isin(codes, wanted)])


def _split(corpus: Corpus, first: int, last: int) -> tuple[str, str, str]:
    """Split the text of some tokens at the first and the last place of a match."""
    text, final = corpus.typed(first >> BITS, (last >> BITS) + 1), corpus.forms.at(last >> BITS)
    start, stop = (
        corpus.marks.extent(first)[0],
        len(text) - len(final) + corpus.marks.extent(last)[1],
    )
    return text[:start], text[start:stop], text[stop:]


def _line(
    corpus: Corpus,
    bounds: tuple[int, int],
    shown: tuple[int, int],
    partner: int | None,
    crosses: str | None,
    stops: tuple[str, str],
) -> Line:
    """Write one line. `stops` are the ends of sentences typed with the two tokens of `shown`."""
    (low, high), start, stop = shown, bounds[0] >> BITS, (bounds[1] >> BITS) + 1
    unit = int(corpus.tokens.units_of(np.asarray(start)))
    before, match, after = split_form(corpus.typed(start, stop))
    if bounds[0] % SLOTS != WORD or bounds[1] % SLOTS != WORD:
        before, match, after = _split(corpus, *bounds)
    if (
        bounds[0] % SLOTS == WORD
        and not has_letter(match)
        and has_letter(corpus.words[corpus.ids[start]])
        and start > corpus.unit_starts[unit]
    ):
        start -= 1  # the dem of zum has no text of its own
        before, match, after = split_form(corpus.typed(start, stop))
    left = (corpus.typed(max(low, corpus.unit_starts[unit]), start) + before).removeprefix(stops[0])
    right = after + corpus.typed(stop, min(high, corpus.unit_starts[unit + 1]))
    if stops[1]:
        following = corpus.forms.at(high).removeprefix(stops[1])
        right = right + stops[1] if stop <= high else right.removesuffix(following)
    longest = LONGEST_FORM * max(high - low, 1)
    source, noun, _ = corpus.origins.locate(start)
    number, row = corpus.origins.line_and_row(start)
    context = distance = at = None
    if partner is not None:
        opening, context, _ = split_form(corpus.typed(partner, partner + 1))
        if low <= partner < high and not start <= partner < stop:
            first = max(low, corpus.unit_starts[unit]) if partner < start else stop
            ahead = (after if partner >= stop else "") + corpus.typed(first, partner) + opening
            ahead = ahead.removeprefix(stops[0]) if partner < start else ahead
            at, context = len(" ".join(f"{ahead}.".split())) - 1, " ".join(context.split())
        distance = partner - (start if partner < start else stop - 1)
    left, match, right = (" ".join(t.split()) for t in (left[-longest:], match, right[:longest]))
    columns = values_at(corpus, unit)
    if at is not None and not (left if (distance or 0) < 0 else right).startswith(str(context), at):
        at = None
    page = number if noun == "page" and number else None
    return Line(
        source,
        number,
        left,
        match,
        right,
        context,
        distance,
        columns,
        page,
        crosses,
        at,
        start,
        row,
    )


def lines_of(
    query: Query, matches: Matches, partners: Array | None, width: int | None
) -> list[Line]:
    """Write out some matches, with so many words on each side or, for None, their sentences."""
    corpus, crossed = query.corpus, defaultdict[int, str](str)
    for place, mark in zip(*query.crossed(matches), strict=True):
        crossed[place] += mark
    firsts, lasts = matches.bounds
    if partners is not None:
        near = abs(partners - matches.starts) <= FARTHEST_CONTEXT
        firsts = np.where(near, np.minimum(firsts, place_of(partners)), firsts)
        lasts = np.where(near, np.maximum(lasts, place_of(partners)), lasts)
    if width is None:
        lows = sentence_edge(corpus, firsts, -1, WIDEST)
        highs = sentence_edge(corpus, lasts, 1, WIDEST)
        stops = list(zip(stops_before(corpus, lows), stops_before(corpus, highs), strict=True))
    else:
        lows, highs = matches.starts - width, matches.lasts + 1 + width
        if partners is not None:
            lows, highs = np.minimum(lows, firsts >> BITS), np.maximum(highs, (lasts >> BITS) + 1)
        stops = [("", "")] * len(matches)
    others = [None] * len(matches) if partners is None else partners.tolist()
    rows = np.stack([*matches.bounds, lows, highs], 1).tolist()
    lines = [
        _line(corpus, (first, last), (low, high), others[n], crossed.get(n), stops[n])
        for n, (first, last, low, high) in enumerate(rows)
    ]
    if view := unjoined(corpus):
        positions = view.in_text(np.array([line.position for line in lines], np.int64)).tolist()
        lines = [replace(x, position=at) for x, at in zip(lines, positions, strict=True)]
    return lines


def listed(
    query: Query, found: Hits, units: Array | None, options: LineOptions, top: int | None
) -> Results[Line]:
    """Choose, order and write the lines of some hits."""
    (matches, partners), corpus = found, query.corpus
    chosen = np.arange(len(matches))
    if units is not None:
        chosen = np.flatnonzero(_inside(corpus.tokens, units, matches.starts))
    if options.match is not None:
        chosen = chosen[_spelled(query, matches[chosen], options.match)]
    if options.position is not None:
        chosen = chosen[_in_part(corpus, matches.starts[chosen], *options.part())]
    total, examples = len(chosen), [key.lower() for key in options.sort] == [EXAMPLE]
    broken = sum(len(np.unique(query.crossed(matches[some])[0])) for _, some in chunks(chosen))
    if options.sample and top is not None and top < total:
        chosen = np.sort(np.random.default_rng(options.seed).choice(chosen, top, replace=False))
    stop = top and top + options.skip
    if examples:
        chosen = chosen[best_examples(corpus, matches[chosen])]
    elif options.sort:
        chosen = chosen[in_order(query, matches[chosen], options.sort, stop)]
    chosen = chosen[options.skip : stop]
    others = None if partners is None else partners[chosen]
    width = None if examples or options.sentences else options.width
    lines = lines_of(query, matches[chosen], others, width)
    caption = f"{len(lines):,} of {plural(total, 'occurrence')}"
    unprinted = ["line"] if all(line.page for line in lines) else []
    if len(corpus.origins.names) == 1:
        caption += f" in {corpus.origins.names[0]}"
        unprinted.append("source")
    if broken:
        caption += f". {flag('unbroken', True)} leaves out those that cross punctuation"
        caption += f", and keeps {total - broken:,}"
    results = Results(
        Line, lines, caption=caption + ".", unprinted=unprinted, kept=kept_types(corpus)
    )
    results.total = total
    return results


def passage(corpus: Corpus, position: int) -> tuple[str, str]:
    """Return the text of a token's passage: what is before the token, and the rest."""
    from pmikit.corpus.passages import passage_around  # it loads `regex`, which is slow

    low, high = passage_around(corpus, position)
    opening, *rest = split_form(corpus.typed(position, position + 1))
    before = corpus.typed(low, position) + opening
    after = "".join(rest) + corpus.typed(position + 1, high)
    return _LINE_END.sub("\n", before.lstrip()), _LINE_END.sub("\n", after.rstrip())


def concordance(
    counts: Counts,
    units: Array | None,
    text: str,
    context: str | None,
    options: LineOptions,
    top: int | None,
) -> Results[Line]:
    """List a query's occurrences; with a context, a line for each time the pair was counted."""
    top = check_top(top)
    if options.pos is not None:
        raise OptionError(
            f"{flag('pos')} needs a sketch's heading as {flag('relation')}. Otherwise, put the "
            "part of speech in the query: [word='drink' & pos='NOUN']."
        )
    parse = Query.in_text if context is None and options.relation is None else Query.parse
    query = parse(counts.text("a concordance").corpus, text, unbroken=options.unbroken)
    if options.relation is not None:
        found = relation_hits(counts, query, options.relation, context)
        return listed(query, found, units, options, top)
    if context is None and options.changes(counts):
        raise OptionError(
            f"a span needs a context to look for. To show more words, pass {flag('width')}."
        )
    return listed(query, hits(counts, query, context, options), units, options, top)


def lines_under_heading(
    grammar: Grammar, word: str, context: str | None, options: LineOptions, top: int | None
) -> Results[Line]:
    """List the occurrences that a word's sketch counts under one heading."""
    grammar = grammar.of(word)
    found = sketch_hits(grammar, word, str(options.relation), context, options.pos)
    return listed(Query(grammar.corpus, word, word), found, None, options, check_top(top))
