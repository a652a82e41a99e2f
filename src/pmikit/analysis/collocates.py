"""The contexts that go with one word, wildcard or phrase."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pmikit.analysis.measures import Cells
from pmikit.analysis.query import Query, matching_ids
from pmikit.analysis.ranking import Collocate, Ranking, make_results
from pmikit.arrays import Array, best, owner
from pmikit.counts.counts import Counts
from pmikit.counts.window_table import WindowTable
from pmikit.errors import UnknownWordError
from pmikit.labels import is_wildcard
from pmikit.options import check_top
from pmikit.results import Results

DEFAULT_MEASURE = "log-dice"


def collocates(counts: Counts, text: str, ranking: Ranking, top: int | None) -> Results[Collocate]:
    """Rank the contexts of a query."""
    check_top(top)
    ranking = ranking.but(measure=ranking.measure or DEFAULT_MEASURE)
    counts = ranking.table(counts)
    table, query = counts.table, _query(counts, text)
    sides: dict[str, Array] = {}
    if isinstance(table, WindowTable) and not counts.whole_unit:
        sides = _count_sides(table, query)
        row = table.window.unscaled(sides["left"] + sides["right"])
        total = row.sum().item()
    else:
        row, total = _stored_row(counts, query)
    allowed = ranking.allowed(counts, counts.contexts)
    seen = np.flatnonzero((row > 0) & (row >= ranking.min_pair_count) & allowed)

    def cells(columns: Array) -> Cells:
        return ranking.cells(row[columns], total, counts.context_totals[columns], counts.total)

    scores, passing = ranking.scores(cells(seen))
    chosen = seen[passing[best(scores[passing], top)]]
    extra = {}
    if isinstance(table, WindowTable) and sides:
        extra = {side: table.window.unscaled(sums[chosen]) for side, sums in sides.items()}
        extra |= _ranges(table, query, chosen)
    labels = [query.text] * len(chosen), counts.contexts.take(chosen)
    return make_results(counts, ranking, labels, row[chosen], cells(chosen), extra, ["word"])


def _query(counts: Counts, text: str) -> Query:
    """Read a query. One word must be a row; a wildcard stands for the rows that it fits."""
    table = counts.table
    if not isinstance(table, WindowTable) or counts.whole_unit:
        if len(str(text).split()) > 1 and counts.words.find(text) is None and not is_wildcard(text):
            joined = "_".join(text.split())
            if counts.words.find(joined) is not None:
                return Query.parse(counts.words, joined)
            if counts.counting and counts.counting.has_window and counts.counting.word_contexts:
                counts.text("a query of several words")
        rows = matching_ids(counts.words, text)
        return Query(counts.words[rows[0]] if len(rows) == 1 else text, [rows])
    query = Query.parse(table.selection.corpus.words, text)
    if len(query.places) > 1:
        return query
    rows = matching_ids(counts.words, query.text)
    return replace(query, places=[table.selection.ranked[rows]])


def _stored_row(counts: Counts, query: Query) -> tuple[Array, float]:
    rows = query.places[0]
    if counts.whole_unit and len(rows) > 1:
        table = counts.table
        counts.text("a wildcard in a whole-unit window")
        assert isinstance(table, WindowTable)
        ranked = table.selection.ranked
        units = np.unique(table.tokens.units_of(table.tokens.positions(ranked[rows])))
        row = table.tokens.take(units).frequencies[ranked[: counts.shape[1]]]
        row[rows[rows < len(row)]] = 0
        return row, len(units)
    return np.asarray(sum(map(counts.table.row, rows))), counts.word_totals[rows].sum().item()


def _count_sides(table: WindowTable, query: Query) -> dict[str, Array]:
    tokens, occurrences = table.tokens, 0
    sides = {side: np.zeros(tokens.id_count, np.int64) for side in ("left", "right")}
    for starts in query.starts(tokens):
        occurrences += len(starts)
        for distance, weight, _, at in table.neighbours(starts, len(query.places)):
            np.add.at(sides["left" if distance < 0 else "right"], tokens.ids.take(at), weight)
    if len(query.places) > 1 and not occurrences:
        raise UnknownWordError(f"the words {query.text!r} never occur in a row. Try fewer of them.")
    columns = table.selection.ranked[: table.selection.shape[1]]
    return {side: sums[columns] for side, sums in sides.items()}


def _distinct(keys: Array) -> Array:
    keys.sort()
    return keys[np.diff(keys, prepend=-1) != 0]


def _ranges(table: WindowTable, query: Query, columns: Array) -> dict[str, Array]:
    """Count the units, and the files if there are several, in which each context meets the query."""
    tokens, corpus, size = table.tokens, table.selection.corpus, len(columns) + 1
    places = np.full(tokens.id_count, len(columns), np.int32)
    places[table.selection.ranked[columns]] = np.arange(len(columns))
    found = [np.empty(0, np.int64)]
    for starts in query.starts(tokens):
        if not len(starts):
            continue
        units = tokens.units_of(starts)
        first, cells = units[0] * size, (units - units[0]) * size
        keys = (
            cells.take(which) + places.take(tokens.ids.take(at))
            for _, _, which, at in table.neighbours(starts, len(query.places))
        )
        if cells[-1] < 2**23:  # a flag for each unit and context is quicker than a sort
            flags = np.zeros(cells[-1] + size, bool)
            for some in keys:
                flags[some] = True
            found.append(np.flatnonzero(flags) + first)
        else:
            found.append(_distinct(np.concatenate([found[0], *keys])) + first)
    units, contexts = np.divmod(_distinct(np.concatenate(found)), size)
    ranges = {"units": np.bincount(contexts, minlength=size)[:-1]}
    if len(corpus.origins.source_starts) > 1:
        starts = corpus.unit_starts[units if table.units is None else table.units[units]]
        files = _distinct(owner(corpus.origins.source_starts, starts) * size + contexts)
        ranges["documents"] = np.bincount(files % size, minlength=size)[:-1]
    return ranges
