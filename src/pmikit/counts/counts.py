"""The `Counts` value."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.display import brief
from pmikit.core.errors import InputError, MissingStageError
from pmikit.core.labels import Labels
from pmikit.core.wording import flag, if_offered
from pmikit.counts.selection import Selection
from pmikit.counts.settings import Counting
from pmikit.counts.table import Block, ScaledTable, StoredTable, Table, margins, stack
from pmikit.counts.window_table import WindowTable
from pmikit.runtime.report import plural
from pmikit.runtime.workspace import remembered, resumed
from pmikit.text.tokens.tokens import Tokens


def _itself(block: Block) -> Block:
    return block


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """A sparse table of words by contexts, made by `pmikit.count` or `Counts.from_table`.

    A table that comes from text is counted when it is needed, a row at a time or all at once.

    Attributes
    ----------
    words, contexts : sequence of str
        The labels of the rows and of the columns.
    word_totals, context_totals : numpy.ndarray
        Their sums.
    total : float
        The sum of the table.

    Examples
    --------
    >>> counts = Counts.from_table([[2, 0], [1, 3]], ["tea", "rum"], ["cup", "ship"])
    >>> counts["rum", "ship"], counts.total
    (3, 6)
    """

    table: Table
    words: Labels
    contexts: Labels
    word_totals: Array
    context_totals: Array
    total: float
    symmetric: bool = False
    # The rest are known only of counts that come from text.
    counting: Counting | None = None
    frequencies: Array | None = None  # of the words and then any further contexts
    token_count: int | None = None
    selection: Selection | None = None
    units: Array | None = None  # that were counted, if not all
    resources: dict[str, Any] = field(default_factory=remembered)  # for the lazy table

    @staticmethod
    def from_table(
        matrix: Any, words: Iterable[Any] | None = None, contexts: Iterable[Any] | None = None
    ) -> Counts:
        """Take a NumPy, SciPy or pandas table whole, in its own order.

        Parameters
        ----------
        matrix : object
            Counts, with a row for each word and a column for each context.
        words : Iterable[object], default=None
            The labels of the rows; by default a DataFrame's own, or numbers.
        contexts : Iterable[object], default=None
            The labels of the columns. A square table that is given only `words` uses those.

        Returns
        -------
        Counts

        Examples
        --------
        >>> import pmikit
        >>> pmikit.Counts.from_table([[2, 0], [1, 3]], ["tea", "rum"], ["cup", "ship"])
        <Counts: 2 words by 2 contexts, total 6>
        """
        from pmikit.counts.from_table import from_table

        return stored_counts(*from_table(matrix, words, contexts))

    @property
    def shape(self) -> tuple[int, int]:
        """The number of words and of contexts."""
        return len(self.word_totals), len(self.context_totals)

    @property
    def whole_unit(self) -> bool:
        """Whether the totals are numbers of units, and not sums of the table."""
        return self.counting is not None and self.counting.whole_unit

    @cached_property
    def matrix(self) -> Any:
        """The table as a `scipy.sparse.csr_array`: int64, or float64 if it is weighted."""
        return self.stored().cells.to_scipy()

    def stored(self) -> StoredTable:
        """Return the table held whole, counting it if need be."""
        if isinstance(self.table, StoredTable):
            return self.table
        with resumed(self.resources):
            return StoredTable(stack(self.table.blocks(_itself)))

    def __getitem__(self, pair: tuple[str, str]) -> float:
        if not (isinstance(pair, tuple) and len(pair) == 2):
            raise InputError(f"a count is asked for as counts[word, context], not with {pair!r}.")
        return self.table.cell(*self.locate(*pair))

    def locate(self, word: str, context: str) -> tuple[int, int]:
        """Return the row and column of a pair."""
        return self.words.locate(word), self.contexts.locate(context)

    def text(self, purpose: str) -> Selection:
        """Return the text that was counted, or say that `purpose` needs it."""
        if self.selection is None:
            cause = (
                if_offered(
                    "keep_corpus", f"was built with {flag('keep_corpus', False)}", "lacks it"
                )
                if self.counting
                else "was made from a table"
            )
            without = if_offered("keep_corpus", f", without {flag('keep_corpus', False)}")
            how = without if self.counting else ""
            raise MissingStageError(
                f"{purpose} needs the text, but this model {cause}. Build it from text{how}."
            )
        return self.selection

    def with_pairs(self) -> Counts:
        """Refuse a table with nothing in it. Its words and their lines can still be listed."""
        if not self.total and self.units is None:
            limits = flag("min_count") + if_offered("max_words", f", {flag('max_words')}")
            raise InputError(
                "no two kept words share a window, so there is nothing to count. If each line "
                f"holds one word, build with {flag('unit', 'paragraph')} or "
                f"{flag('unit', 'file')}; else keep more words ({limits})."
            )
        if not self.total:
            raise InputError(
                "no two kept words share a window in this subcorpus. Take a larger one."
            )
        return self

    def tokens(self) -> Tokens:
        """Return the tokens that were counted."""
        table = self.table
        return (
            table.text
            if isinstance(table, WindowTable)
            else self.text("this").tokens.take(self.units)
        )

    def subsampled(self, threshold: float, totals: tuple[Array, Array] | None = None) -> Counts:
        """Scale each word by min(1, √(threshold / its rate)): word2vec's subsampling, by weight."""
        height, width = self.shape
        rates = self.word_totals / self.total, self.context_totals / self.total
        if self.counting and self.frequencies is not None and self.token_count:
            own = self.frequencies / self.token_count
            rates = own[:height], own[:width] if self.counting.word_contexts else np.zeros(width)
        rows, columns = (np.sqrt(threshold / np.maximum(rate, threshold)) for rate in rates)
        table = ScaledTable(self.table, rows, columns)
        by_word, by_context = totals or margins(table)
        total = float(by_word.sum())
        return replace(
            self, table=table, word_totals=by_word, context_totals=by_context, total=total
        )

    def __repr__(self) -> str:
        height, width = self.shape
        size = f"{plural(height, 'word')} by {plural(width, 'context')}"
        return f"<Counts: {size}, total {brief(self.total)}>"


def stored_counts(
    cells: Block, words: Labels, contexts: Labels, symmetric: bool = False, **rest: Any
) -> Counts:
    """Make counts of a table that is held whole."""
    table = StoredTable(cells)
    rows, columns = margins(table)
    return Counts(table, words, contexts, rows, columns, sum(rows.tolist()), symmetric, **rest)
