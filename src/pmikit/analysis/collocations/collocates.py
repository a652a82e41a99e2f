"""The contexts that go with one word, wildcard or phrase."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pmikit.analysis.collocations.bursty_pairs import around_factors, cell_factors
from pmikit.analysis.collocations.evidence import Surroundings
from pmikit.analysis.collocations.frequencies import frequencies_in
from pmikit.analysis.collocations.hits import counted
from pmikit.analysis.collocations.measures import BY_INTERVAL, DICE, Contingency
from pmikit.analysis.collocations.order import by_chance, by_evidence, in_order
from pmikit.analysis.collocations.pairs import pairs
from pmikit.analysis.collocations.ranking import Collocate, Ranking, make_results
from pmikit.core.arrays import Array
from pmikit.core.errors import OptionError, UnknownWordError
from pmikit.core.labels import SUGGESTED_FROM
from pmikit.core.options import check_top
from pmikit.core.results import Results
from pmikit.core.wording import command_name, flag, if_offered
from pmikit.counts.counts import Counts
from pmikit.counts.selection import found_ids
from pmikit.counts.window_table import WindowTable
from pmikit.queries import simple
from pmikit.queries.query import Matches, Query, check_query, is_cql

DEFAULT_MEASURE = "log-dice"
LAST = "Pairs that are rare or not well above chance come later, and the word itself last."


def collocates(
    counts: Counts, text: str, ranking: Ranking, top: int | None, unbroken: bool = False
) -> Results[Collocate]:
    """Rank the contexts of a query or, for one of a column's labels, the words that mark it."""
    top = check_top(top)
    if _is_label(counts, check_query(text)):
        return pairs(counts, ranking, top, text, each=False)
    ranking = ranking.replace(measure=ranking.measure or DEFAULT_MEASURE)
    counts = ranking.table(counts)
    table = counts.table
    if isinstance(table, WindowTable) and not counts.whole_unit:
        query = around_query(counts, text, unbroken)
        return _in_window(counts, table, query, ranking, top)
    name, rows = rows_of(counts, text)
    row, total = summed(counts, rows)
    total = total if counts.whole_unit else ranking.margins(counts)[0][rows].sum().item()

    def frequencies(columns: Array) -> Array:
        if counts.whole_unit:
            return np.asarray(total + counts.context_totals[columns])
        of_words, of_contexts = frequencies_in(counts)(rows[:, None], columns)
        return np.asarray(of_words.sum(0) + of_contexts)

    itself, factors = _itself(counts, rows), partial(cell_factors, counts, rows, as_one=True)
    chosen, cells = _choose(counts, ranking, row, total, top, itself, frequencies, factors)
    labels = [name] * len(chosen), counts.contexts.take(chosen)
    last = LAST if ranking.measure in DICE else ""
    return make_results(counts, ranking, labels, row[chosen], cells, {}, ["word"], last)


def _itself(counts: Counts, rows: Array) -> Array:
    """Return the columns that have the labels of some rows."""
    return found_ids(counts.contexts, tuple(counts.words.take(rows)))


def _is_label(counts: Counts, text: str) -> bool:
    """Tell whether a query is a label and not a word, or else say which label it resembles."""
    if not (counts.counting and counts.counting.by) or counts.words.find(text) is not None:
        return False
    if counts.contexts.find(text) is not None:
        return True
    in_text = counts.selection and counts.selection.corpus.words.find(text) is not None
    if not in_text and not re.search(r"[*?|\[\"]", text) and len(text.split()) == 1:
        raise UnknownWordError(
            f"{text!r} is neither a word nor a label.",
            remedy=if_offered(
                "pairs",
                f"{command_name('pairs')} with {flag('each', True)} lists the labels.",
                "Check its spelling.",
            ),
            typed=text,
            known=[*counts.contexts, *counts.words[:SUGGESTED_FROM]],
        )
    return False


def _choose(
    counts: Counts,
    ranking: Ranking,
    row: Array,
    total: float,
    top: int | None,
    itself: Array,
    frequencies: Callable[[Array], Array],
    factors: Callable[[Array, Array], Array],
) -> tuple[Array, Contingency]:
    """Return the best columns of a row, and their two-by-two tables.

    Some columns may be the query `itself`. `frequencies` gives what Dice divides by, and
    `factors` the widths of the intervals, from some columns and their counts.
    """
    _, by_context, whole = ranking.margins(counts)
    # Words in a row are not a row of the table, and may outweigh one that lacks their words.
    if ranking.totals == "table":
        whole = max(whole, total + np.max(by_context - row, where=row > 0, initial=0))
    allowed = ranking.allowed_contexts(counts)
    seen = np.flatnonzero((row > 0) & (row >= ranking.min_pair_count) & allowed)
    apart = frequencies(seen) if ranking.measure in DICE else None
    cells = ranking.cells(row[seen], total, by_context[seen], whole, apart)
    if ranking.measure == BY_INTERVAL:
        cells = replace(cells, factor=factors(seen, row[seen]))
    scores, passing = ranking.scores(cells)
    tiers = tiers_of(ranking, cells, np.isin(seen, itself))
    chosen = passing[in_order(scores[passing], tiers[passing], top)]
    columns, cells = seen[chosen], cells[chosen]
    if ranking.measure != BY_INTERVAL:
        cells = replace(cells, factor=factors(columns, row[columns]))
    return columns, cells


def tiers_of(ranking: Ranking, cells: Contingency, itself: Array) -> Array:
    """Return the tier of each of a word's collocates."""
    if ranking.measure in DICE:
        return by_evidence(cells, itself)
    return by_chance(str(ranking.measure), cells)


def around_query(counts: Counts, text: str, unbroken: bool = False) -> Query:
    """Read a query to count around. A word must be a row, and a wildcard stands for rows."""
    selection = counts.text("this query")
    query = counted(selection, Query.parse(selection.corpus, text, unbroken=unbroken), 0)
    if query.ids is not None and selection.ranks[query.ids[0]] >= counts.shape[0]:
        simple.parse(counts.words, query.text)  # which says why it is not
    return query


def surroundings(table: WindowTable, query: Query) -> Surroundings:
    """Read the windows around a query. More than a word must match somewhere."""
    around = Surroundings(table, query)
    if query.pattern and not around.matches:
        raise UnknownWordError(f"no words match {query.text!r}. Loosen the query.")
    if query.ids is None and not around.matches:
        raise UnknownWordError(f"the words {query.text!r} never occur in a row. Try fewer of them.")
    return around


def _in_window(
    counts: Counts,
    table: WindowTable,
    query: Query,
    ranking: Ranking,
    top: int | None,
) -> Results[Collocate]:
    around = surroundings(table, query)
    left, right = around.sides()
    unscaled = table.window.unscaled
    row = unscaled(left + right)
    total = around.matches if ranking.totals == "words" else row.sum().item()
    itself = table.selection.ranks[query.own_words()]
    of_contexts = table.text.frequencies[table.selection.ranked]

    def frequencies(columns: Array) -> Array:
        return np.asarray(around.matches + of_contexts[columns])

    factors = partial(around_factors, table, around)
    chosen, cells = _choose(counts, ranking, row, total, top, itself, frequencies, factors)
    extra = {"left": unscaled(left[chosen]), "right": unscaled(right[chosen])}
    extra |= around.ranges(chosen)
    labels = [query.text] * len(chosen), counts.contexts.take(chosen)
    last = LAST if ranking.measure in DICE else ""
    return make_results(counts, ranking, labels, row[chosen], cells, extra, ["word"], last)


def _rows_matched(counts: Counts, text: str) -> Array | None:
    """Return the rows that a query in CQL matches, if it matches them wherever they are."""
    selection = counts.text("a query in CQL")
    found = Matches.joined(Query.parse(selection.corpus, text).find())
    if not len(found):
        raise UnknownWordError(f"no words match {text!r}. Loosen the query.")
    ids, times = np.unique(selection.corpus.ids[found.starts], return_counts=True)
    rows = selection.ranks[ids][selection.ranks[ids] < counts.shape[0]]
    whole = (found.lengths == 1).all() and (times == selection.corpus.frequencies[ids]).all()
    return rows if whole and len(rows) else None


def rows_of(counts: Counts, text: str) -> tuple[str, Array]:
    """Return a query's name and the rows that it stands for, where no window can be read."""
    if is_cql(counts.words, text):
        if (rows := _rows_matched(counts, text)) is not None:
            return text, rows
    elif len(runs := simple.parse(counts.words, text, joined=True)) == len(runs[0].places) == 1:
        return runs[0].text, runs[0].places[0]
    counts.text("a query of several words")
    raise OptionError(
        f"{text!r} is several words, or only some uses of one, and only a window of plain words "
        "can be counted around such. Give one word"
        + if_offered("phrases", f", or build with {flag('phrases', True)}.", ".")
    )


def summed(counts: Counts, rows: Array) -> tuple[Array, float]:
    """Return the counts and the total of some rows taken as one."""
    if not counts.whole_unit or len(rows) == 1:
        return np.asarray(sum(map(counts.table.row, rows))), counts.word_totals[rows].sum().item()
    # A unit counts once, however many of the words it holds.
    selection = counts.text("a wildcard in a whole-unit window")
    assert isinstance(counts.table, WindowTable)
    tokens = counts.table.tokens
    units = np.unique(tokens.units_of(tokens.positions(selection.ranked[rows])))
    row = tokens.take(units).frequencies[selection.ranked[: counts.shape[1]]]
    row[rows[rows < len(row)]] = 0
    return row, len(units)
