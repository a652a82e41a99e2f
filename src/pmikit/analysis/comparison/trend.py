"""The frequency of a query in each group, or in each part of the documents."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from pmikit.analysis.bursts import score_interval
from pmikit.analysis.collocations.hits import counted, hits
from pmikit.analysis.collocations.ranking import Span
from pmikit.analysis.comparison.cells import Cells, Stretches
from pmikit.analysis.comparison.documents import Group
from pmikit.core.arrays import Array
from pmikit.core.errors import OptionError
from pmikit.core.results import Results
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.documents import Documents
from pmikit.corpus.subcorpus import Label, Subset
from pmikit.corpus.unjoining import text_of
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.io.tables.sheet import column_key
from pmikit.queries.query import Query
from pmikit.runtime.report import note, plural

POSITION = "position"
POSITION_STEP = 10  # percent


@dataclass(frozen=True)
class Trend:
    """A query in a group. `low` and `high` are a 95% interval of `per_million`.

    `documents` hold the query, and `where` gives the tests for its lines. With a context, the count
    is the pair's, and `pmi` is None if the pair was not seen. By position, the group runs from
    `group` to `until` percent of each document, which a concordance takes as `position`.
    """

    group: Label
    query: str
    count: int
    tokens: int
    per_million: float
    low: float
    high: float
    documents: int
    where: tuple[str, ...]
    context: str | None = None
    pmi: float | None = None
    pmi_low: float | None = None
    pmi_high: float | None = None
    until: int | None = None

    unprinted = ("where", "context", "until")
    labels = ("group",)


@dataclass(frozen=True, eq=False)
class Positions:
    """Parts of `step` percent of each document, as far as it lies in a subset."""

    subset: Subset
    step: int

    @classmethod
    def asked(
        cls, corpus: Corpus, subset: Subset, by: str | None, step: str | None
    ) -> Positions | None:
        """Return the parts, if `by` names the position and no column has that name."""
        if column_key(by or "") != POSITION or POSITION in map(column_key, corpus.columns):
            return None
        percent = str(step or POSITION_STEP).strip(" %").removesuffix(".0")
        if percent not in map(str, range(1, 101)):
            raise OptionError(
                f"a position is in percent of a document, so {flag('step')} must be a whole number "
                f"from 1 to 100, not {step!r}."
            )
        return cls(subset, int(percent))


def _divide(
    documents: Documents, groups: list[Group] | Positions, others: Array | None
) -> tuple[Cells, list[tuple[Label, tuple[str, ...], int | None]]]:
    """Return the cells, and each group's label, tests and end."""
    if isinstance(groups, Positions):
        step, units = groups.step, groups.subset.of(np.arange(len(documents.of_units)))
        starts = range(0, 100, step)
        cells = Cells.of(Stretches.of_positions(documents, units, step), len(starts), ordered=True)
        return cells, [(start, groups.subset.tests, min(start + step, 100)) for start in starts]
    ordered = all(not isinstance(g.label, str) or g.label[:4].isdigit() for g in groups)
    cells = Cells.of(Stretches.of_groups(documents, groups, others), len(groups), ordered=ordered)
    return cells, [(group.label, group.subset.tests, None) for group in groups]


def _positions(counts: Counts, corpus: Corpus, query: Query, context: str | None) -> Array:
    """Return where in `corpus` a query is met. One that names a phrase is sought in joined text."""
    found, own = hits(counts, query, context, Span())[0].starts, query.corpus.unit_starts
    if len(query.corpus.ids) == len(corpus.ids):
        return found
    units, starts = query.corpus.tokens.units_of(found), corpus.unit_starts
    offsets = (found - own[units]) * np.diff(starts)[units] // np.diff(own)[units]
    return np.asarray(starts[units] + offsets)


def _pmi_factors(counts: Counts, cells: Cells, pair: Array, words: tuple[str, str]) -> Array:
    """Return the factors for a pair's PMI, which does not rise when its words rise with it."""
    corpus, strata = counts.text("a trend").corpus, cells.strata
    residuals = strata.residuals(pair)
    for word in words:
        if (id := corpus.words.find(word)) is not None:
            own = cells.tally(corpus.tokens.positions(np.array([id])))
            ratios = strata.total(pair) / np.maximum(strata.total(own), 1)
            residuals = residuals - ratios[strata.labels] * strata.residuals(own)
    return cells.factors(pair, residuals)


def _with_pmi(row: Trend, counts: Counts, factor: float) -> Trend:
    """Add a pair's PMI in a group's counts, and its bounds."""
    word, context = counts.locate(row.query, str(row.context))
    expected = float(counts.word_totals[word]) * float(counts.context_totals[context])
    lift = counts.table.cell(word, context) * counts.total / expected
    low, high = (float(np.log(lift * n / row.count)) for n in score_interval(row.count, factor))
    return replace(row, pmi=float(np.log(lift)), pmi_low=low, pmi_high=high)


def _caption(cells: Cells, context: str | None, groups: list[Group] | Positions) -> str:
    evidence = plural(cells.documents, "slice" if cells.sliced else "document")
    caption = f"The 95% intervals allow for the variation between {evidence}"
    caption += " of the one document." if cells.sliced else "."
    if isinstance(groups, Positions):
        return f"Each document is cut into parts of {groups.step}%. {caption}"
    return f"Pairs with {context}. {caption}" if context else caption


def trend(
    counts: Counts,
    queries: list[str] | list[Query],
    context: str | None,
    groups: list[Group] | Positions,
    others: Array | None,
    documents: Array,
    unbroken: bool,
) -> Results[Trend]:
    """Count each query, or its pairs with a context, in each group.

    If the groups are those of a subcorpus, `others` numbers each unit by its group in the whole.
    """
    if context is not None and isinstance(groups, Positions):
        raise OptionError(
            f"a PMI needs whole units, which {flag('by', POSITION)} cuts. Leave out "
            f"{flag('context')}, and write both words in the query."
        )
    selection = counts.text("a trend")
    parse = Query.in_text if context is None else Query.parse
    parsed = [
        parse(selection.corpus, query, unbroken=unbroken) if isinstance(query, str) else query
        for query in queries
    ]
    if context is not None:
        parsed = [counted(selection, query, 0) for query in parsed]
    corpus = text_of(selection.corpus) if context is None else selection.corpus
    plain = context is not None and counts.contexts.find(context) is not None
    scored = {query.text for query in parsed if plain and query.text in counts.words}
    if context is not None and len(scored) < len(parsed):
        note("only a single word and a single context of the table have a PMI.")
    cells, names = _divide(Documents(documents, corpus.unit_starts), groups, others)
    sizes, columns, pmi_factors = cells.total(cells.sizes).astype(int).tolist(), [], {}
    for query in parsed:
        own = cells.tally(_positions(counts, corpus, query, context))
        totals, held = cells.total(own), cells.total(own > 0)
        bounds = score_interval(totals, cells.factors(own, cells.strata.residuals(own)))
        held = np.minimum(held, 1) if cells.sliced else held
        columns.append(np.column_stack([totals, *bounds, held]).tolist())
        if context is not None and query.text in scored:
            pmi_factors[query.text] = _pmi_factors(counts, cells, own, (query.text, context))
    rows, most = [], np.inf if context else 1e6
    for place, ((label, tests, until), tokens) in enumerate(zip(names, sizes, strict=False)):
        table = None
        for query, column in zip(parsed, columns, strict=True) if tokens else ():
            count, low, high, holding = column[place]
            rate, low, high = (min(1e6 * n / tokens, most) for n in (count, low, high))
            figures = int(count), tokens, rate, low, high, int(holding)
            row = Trend(label, query.text, *figures, tests, context, until=until)
            if count and query.text in pmi_factors and isinstance(groups, list):
                table = table or recount(counts, "a trend", groups[place].units)
                row = _with_pmi(row, table, pmi_factors[query.text][place])
            rows.append(row)
    return Results(Trend, rows, caption=_caption(cells, context, groups))
