"""Count the row of a word that the table lacks, because it is rare, in pieces or a phrase."""

from __future__ import annotations

import numpy as np

from pmikit.analysis.collocations.evidence import Surroundings
from pmikit.core.arrays import Array
from pmikit.core.errors import UnknownWordError, without_suggestions
from pmikit.core.labels import is_wildcard
from pmikit.counts.counts import Counts
from pmikit.counts.table import ScaledTable
from pmikit.counts.window_table import WindowTable
from pmikit.queries.query import Query
from pmikit.queries.segmented import cuts_of
from pmikit.runtime.report import keeping_notes
from pmikit.text.words.joining import JOINER
from pmikit.vectors.phrases import Phrase


def window_of(counts: Counts) -> WindowTable | None:
    """Return the table that counts from the text, if the contexts are a window of plain words."""
    table = counts.table.table if isinstance(counts.table, ScaledTable) else counts.table
    return table if isinstance(table, WindowTable) and not counts.whole_unit else None


def is_in_pieces(counts: Counts, word: str) -> bool:
    """Tell a word that has no row because the segmenter cut it."""
    if counts.selection is None or not isinstance(word, str) or word in counts.words:
        return False
    return bool(cuts_of(counts.selection.corpus, word))


def _around(table: WindowTable, query: Query) -> tuple[int, Array]:
    around = Surroundings(table, query)
    return around.matches, table.window.unscaled(np.add(*around.sides()))


def _thinned(counts: Counts, row: Array, rate: float, subsample: float | None) -> Array:
    if isinstance(counts.table, ScaledTable) and subsample:
        row = row * counts.table.columns * np.sqrt(subsample / max(rate, subsample))
    return np.asarray(row)


def recounted(counts: Counts, word: str, subsample: float | None) -> Array:
    """Count a word's contexts as the table's rows were counted. The table must have a window."""
    table = window_of(counts)
    assert table
    corpus = table.selection.corpus
    if cuts_of(corpus, word):
        frequency, row = _around(table, Query.parse(corpus, word))
    else:
        id = corpus.words.locate(word)
        frequency, row = table.text.frequencies[id], table.around(id)[: counts.shape[1]]
    if not frequency:
        counts.words.locate(word)  # says that the subcorpus lacks it
    return _thinned(counts, row, frequency / len(table.text), subsample)


def phrase_row(
    counts: Counts, phrase: Phrase, subsample: float | None
) -> tuple[int | None, Array | None]:
    """Count a phrase, and its contexts as if it were one word. None is what cannot be counted."""
    if not (table := window_of(counts)):
        return None, None
    corpus, text = table.selection.corpus, " ".join(phrase.words)
    if corpus.reading.get("phrases"):  # so that it is also found inside longer joined phrases
        text = text.replace(JOINER, " ")
    if is_wildcard(text) or not set(text).isdisjoint('|["<'):  # a query would not take it as words
        return 0, None
    try:
        with keeping_notes(), without_suggestions():
            query = Query.parse(corpus, text)
    except UnknownWordError:
        return 0, None
    frequency, row = _around(table, query)
    row = _thinned(counts, row, frequency / len(table.text), subsample)
    return frequency, row if row.any() else None
