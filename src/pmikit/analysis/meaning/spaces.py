"""Compare words by their rows of counts or of scores, with no SVD."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from pmikit.analysis.meaning.recount import is_in_pieces, phrase_row, recounted, window_of
from pmikit.core.arrays import Array, best
from pmikit.core.options import check_top
from pmikit.core.results import Results
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block
from pmikit.scores.formula import Formula
from pmikit.scores.scores import Scores
from pmikit.vectors.nearest import Neighbour, nearest, no_direction
from pmikit.vectors.phrases import Phrase


@dataclass(frozen=True)
class SharedContext:
    """A context of both words, its value in each row, and its part of their cosine."""

    context: str
    first: float
    second: float
    contribution: float


def _cells(formula: Formula | None, block: Block) -> tuple[Block, Array]:
    """Return a block's cells as floats, and the squared length of each row."""
    if formula is None:
        cells = replace(block, data=block.data.astype(np.float64))
        return cells, cells.row_sums(np.square(cells.data))
    cells = formula.sparse_part(block)
    return cells, formula.squared_lengths(cells)


def _products(formula: Formula | None, row: Array, block: Block) -> tuple[Array, Array]:
    cells, squares = _cells(formula, block)
    return cells.row_sums(cells.data * row[cells.indices]), squares


class RowSpace:
    """The rows of a table, as vectors."""

    def __init__(self, table: Counts | Scores, reading: Mapping[str, Any] | None = None) -> None:
        self._reading = reading
        self._counts = table.counts if isinstance(table, Scores) else table
        self._formula = table.formula if isinstance(table, Scores) else None
        self._row = table.row if isinstance(table, Scores) else table.table.row
        self._held: list[tuple[Any, Array]] = []

    @property
    def _subsample(self) -> float | None:
        return self._formula.scoring.subsample if self._formula else None

    def _scored(self, counts: Array) -> Array:
        if self._formula is None:
            return counts.astype(np.float64)
        return self._formula.row(counts, counts.sum() + self._formula.scoring.add * len(counts))

    def _rate(self, word: str) -> float:
        totals, id = self._counts.word_totals, self._counts.words.lookup(word)
        return 0.0 if id is None else float(totals[id] / totals.sum())

    def phrase(self, term: str) -> Phrase | None:
        """Return the phrase that a term is, if it is one."""
        return Phrase.of(term, self._counts.words, self._reading)

    def remark(self, *terms: str) -> None:
        """Say what the rows of those terms that are phrases were made from."""
        for phrase in filter(None, map(self.phrase, dict.fromkeys(terms))):
            frequency, row = phrase_row(self._counts, phrase, self._subsample)
            phrase.remark("row", None if frequency and row is None else frequency)

    def row(self, word: str) -> Array:
        """Return the row of a word or phrase, which must not be empty."""
        if phrase := self.phrase(word):
            _, own = phrase_row(self._counts, phrase, self._subsample)
            row = phrase.mean(self.row, self._rate) if own is None else self._scored(own)
        elif window_of(self._counts) and is_in_pieces(self._counts, word):
            row = self._scored(recounted(self._counts, word, self._subsample))
        else:
            row = self._row(self._counts.words.locate(word)).astype(np.float64)
        if not row.any():
            raise no_direction(word)
        return row

    def similarity(self, word: str, other: str) -> float:
        """Return the cosine of two rows."""
        first, second = self.row(word), self.row(other)
        return float(np.clip(first @ second / np.sqrt(first @ first * (second @ second)), -1, 1))

    def shared(self, word: str, other: str, top: int | None) -> Results[SharedContext]:
        """List the contexts that add most to the cosine of two rows."""
        first, second = self.row(word), self.row(other)
        parts = first * second / np.sqrt(first @ first * (second @ second))
        shared = np.flatnonzero(parts > 0)
        chosen = shared[best(parts[shared], check_top(top))]
        values = (column[chosen].tolist() for column in (first, second, parts))
        caption = (
            f"The rows share {len(shared):,} contexts, whose contributions add up to the rows' "
            f"cosine, {parts.sum():.4f}."
        )
        rows = map(SharedContext, self._counts.contexts.take(chosen), *values)
        return Results(SharedContext, rows, caption=caption)

    def hold(self) -> None:
        """Keep the table in memory, in single precision, so that each of many searches is quick."""

        def compact(block: Block) -> tuple[Any, Array]:
            cells, squares = _cells(self._formula, block)
            narrow = replace(
                cells, indices=cells.indices.copy(), data=cells.data.astype(np.float32)
            )
            return narrow.to_scipy(), squares

        self._held = list(self._counts.table.blocks(compact))

    def similar(self, word: str, top: int | None) -> Results[Neighbour]:
        """List the words with the nearest rows. This reads, or counts, the whole table."""
        check_top(top)
        row = self.row(word)
        narrow = row.astype(np.float32)
        blocks = [(cells @ narrow, squares) for cells, squares in self._held] or list(
            self._counts.table.blocks(partial(_products, self._formula, row))
        )
        products, squares = map(np.concatenate, zip(*blocks, strict=True))
        if self._formula and self._formula.background:
            products = products + self._formula.background.times(row[:, None])[:, 0]
        usable = squares > 0
        cosines = np.clip(products / np.sqrt(np.where(usable, squares, 1) * (row @ row)), -1, 1)
        if (id := self._counts.words.lookup(word)) is not None:
            usable[id] = False
        return nearest(self._counts.words, cosines, usable, top)
