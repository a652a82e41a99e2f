"""Where in each document a query is met, in bins, so that a corpus of any size makes a picture."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from pmikit.analysis.collocations.hits import hits
from pmikit.analysis.collocations.ranking import Span
from pmikit.analysis.comparison.design import groups_by
from pmikit.analysis.comparison.settings import Sampling
from pmikit.core.arrays import Array, edges, owner
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.documents import Documents
from pmikit.corpus.group_order import in_order
from pmikit.corpus.groups import exact_values
from pmikit.corpus.subcorpus import Subset
from pmikit.counts.counts import Counts
from pmikit.io.columns.where import Comparison
from pmikit.io.file_names import FILE
from pmikit.queries.query import Query

MOST_STRIPS = 300
JOINED_STRIPS = 50
MOST_MARKS = 15_000
BINS = (500, 200, 100, 50, 20, 10)
POOLED_BINS = 20
BINS_IN_ALL = 3000  # thin strips need wider marks to be seen
LONGEST_NAME = 60  # characters

Where: TypeAlias = tuple[str, ...] | None


@dataclass(frozen=True)
class Mark:
    """A query's matches in one strip, from `start` to `end` percent of its documents."""

    query: str
    strip: int
    start: float
    end: float
    count: int
    per_million: float | None  # in a pooled strip


@dataclass(frozen=True)
class Dispersion:
    """Named strips and their marks. A strip is one document unless it is `pooled`.

    `totals` has each query's count in each strip. `joined` says how many documents or groups share
    a strip, at most. `where` has the tests for each strip's lines, or None if no column marks it.
    """

    strips: list[str]
    marks: list[Mark]
    totals: dict[str, list[int]]
    documents: int
    bins: int
    pooled: bool
    joined: int
    where: list[Where]


def _values(corpus: Corpus, name: str, units: Array) -> list[str]:
    column = corpus.column(name)
    return list(column.labels.take(column.codes[units]))


def _naming_columns(corpus: Corpus, units: Array, of_units: Array, firsts: Array) -> list[str]:
    """Return the column that tells documents apart, or else the two that do so best."""
    distinct = {}
    for name, column in corpus.columns.items():
        codes = column.codes[units]
        own = codes[firsts]
        lengths = column.labels.byte_lengths()[own]
        if (codes == own[of_units]).all() and 0 < lengths.min() <= lengths.max() <= LONGEST_NAME:
            distinct[name] = len(np.unique(own))
    ranked = sorted(distinct, key=lambda name: -distinct[name])
    for chosen in (ranked[:1], ranked[:2]):
        values = zip(*(_values(corpus, name, units[firsts]) for name in chosen), strict=True)
        if len(set(values)) >= 0.9 * len(firsts):
            return chosen
    return []


def _own_tests(corpus: Corpus, subset: Subset, values: dict[str, list[str]]) -> list[Where]:
    """Write the tests for each document whose values no other one has."""
    written = (
        [str(Comparison(name, "=", (value,))) for value in exact_values(corpus, name, some)]
        for name, some in values.items()
    )
    tests = list(zip(*written, strict=True))
    times = Counter(tests)
    return [(*subset.tests, *own) if times[own] == 1 else None for own in tests]


def _documents(
    corpus: Corpus, subset: Subset, units: Array, of_units: Array, column: str | None
) -> tuple[list[str], list[Where], Array]:
    """Return the documents' names and tests in order, and each unit's place among them."""
    firsts = np.unique(of_units, return_index=True)[1]
    files = corpus.files.codes[units[firsts]]
    are_files = len(np.unique(files)) == len(firsts) and not corpus.in_rows.any()
    if are_files and column not in corpus.columns:
        paths = list(corpus.files.labels.take(files))
        names = [os.path.splitext(path)[0] for path in paths]
        values = {FILE: paths} if corpus.column(FILE) is corpus.files else {}
    else:
        named = column is not None and column in corpus.columns
        naming = [str(column)] if named else _naming_columns(corpus, units, of_units, firsts)
        values = {name: _values(corpus, name, units[firsts]) for name in naming}
        names = list(map(", ".join, zip(*values.values(), strict=True)))
    tests: list[Where] = [None] * len(firsts)
    if len(firsts) == 1:
        tests = [subset.tests]
    elif values and len(firsts) <= MOST_STRIPS:
        tests = _own_tests(corpus, subset, values)
    if not names:
        several = len(np.unique(files)) > 1
        origins = corpus.origins.locate_all(corpus.unit_starts[units[firsts]])
        names = [
            f"{file}, {noun} {number}" if several else f"{noun} {number}"
            for file, (_, noun, number) in zip(
                corpus.files.labels.take(files), origins, strict=True
            )
        ]
        return names, tests, of_units
    places = np.full(corpus.unit_count, len(names))
    places[units] = of_units
    order = in_order(corpus, names, places)
    return [names[n] for n in order], [tests[n] for n in order], np.argsort(order)[of_units]


def _groups(
    corpus: Corpus, subset: Subset, units: Array, options: Sampling
) -> tuple[list[str], list[Where], Array]:
    """Return the groups' names and tests, and each unit's place among them, or -1."""
    groups, places = groups_by(corpus, subset, options), np.full(corpus.unit_count, -1)
    for place, group in enumerate(groups):
        places[group.units] = place
    return [str(g.label) for g in groups], [g.subset.tests for g in groups], places[units]


@dataclass(frozen=True, eq=False)
class _Places:
    """A query's matches in some units.

    `matches` gives each one's unit and `places` its place in the document. For each unit, `firsts`
    is the place of its first token, and `wholes` the length of its document.
    """

    matches: Array
    places: Array
    firsts: Array
    lengths: Array
    wholes: Array

    @classmethod
    def find(cls, counts: Counts, query: Query, units: Array, of_units: Array) -> _Places:
        starts, found = query.corpus.unit_starts, hits(counts, query, None, Span())[0].starts
        found = found[np.isin(owner(starts, found), units)]
        lengths, own = np.diff(starts)[units], owner(starts, found)
        documents, matches = Documents(of_units, edges(lengths)), units.searchsorted(own)
        firsts = documents.locate(documents.unit_starts[:-1])[1]
        places = firsts[matches] + found - starts[own]
        return cls(matches, places, firsts, lengths, documents.lengths[of_units])

    def cells(self, strips: Array, bins: int) -> tuple[Array, Array]:
        """Count the matches in each bin of each strip. A token lies where its middle does."""
        own = strips[self.matches]
        keys = own * bins + (2 * self.places + 1) * bins // (2 * self.wholes[self.matches])
        keys, times = np.unique(keys[own >= 0], return_counts=True)
        return keys, times

    def sizes(self, strips: Array, bins: int) -> Array:
        """Count the tokens in each. In short documents, some bins have many more than others."""
        before = []
        for edge in range(bins + 1):
            first = -((bins - 2 * edge * self.wholes) // (2 * bins))
            before.append(np.bincount(strips + 1, np.clip(first - self.firsts, 0, self.lengths)))
        return np.diff(np.column_stack(before)[1:]).ravel()


def dispersion(
    counts: Counts, subset: Subset, queries: Sequence[Query], options: Sampling
) -> Dispersion:
    """Find the queries in each document, as far as it lies in a subset, or in each group."""
    corpus = counts.text("a dispersion plot").corpus
    units = subset.of(np.arange(corpus.unit_count))
    of_units = np.unique(
        corpus.documents_by(options.document).of_units[units], return_inverse=True
    )[1]
    grouped = options.by is not None or options.step is not None
    if grouped:
        names, where, strips = _groups(corpus, subset, units, options)
    else:
        names, where, strips = _documents(corpus, subset, units, of_units, options.document)
    joined = 1 if len(names) <= MOST_STRIPS else -(-len(names) // JOINED_STRIPS)
    names, strips, inside = names[::joined], strips // joined, strips >= 0
    documents = len(np.unique(of_units[inside]))
    pooled = documents > len(names)

    found = {query.text: _Places.find(counts, query, units, of_units) for query in queries}
    most = POOLED_BINS if pooled else max(50, BINS_IN_ALL // len(names))
    for bins in (size for size in BINS if size <= most):
        cells = {text: places.cells(strips, bins) for text, places in found.items()}
        if sum(len(keys) for keys, _ in cells.values()) <= MOST_MARKS:
            break
    marks, totals = [], {}
    for text, (keys, times) in cells.items():
        totals[text] = np.bincount(keys // bins, times, len(names)).astype(int).tolist()
        sizes = found[text].sizes(strips, bins) if pooled else None
        for key, count in zip(keys.tolist(), times.tolist(), strict=True):
            strip, place = divmod(key, bins)
            rate = None if sizes is None else float(1e6 * count / sizes[key])
            span = 100 * place / bins, 100 * (place + 1) / bins
            marks.append(Mark(text, strip, *span, count, rate))
    if joined > 1:
        where = [None] * len(names)
    return Dispersion(names, marks, totals, documents, bins, pooled, joined, where)
