"""A table that is not stored: any row, or all of them, is counted from the text when asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from pmikit import limits
from pmikit.arrays import Array, edges
from pmikit.corpus.tokens import Tokens
from pmikit.counts.by_rows import Job, count_blocks, make_stream
from pmikit.counts.selection import Selection
from pmikit.counts.table import Block
from pmikit.counts.window import Window
from pmikit.errors import InputError
from pmikit.runtime.scratch import Spool

R = TypeVar("R")


@dataclass(frozen=True, eq=False)
class WindowTable:
    """Words against the words in their window. `units` picks some units, or resamples them."""

    selection: Selection
    units: Array | None = None

    @cached_property
    def text(self) -> Tokens:
        """The tokens of the chosen units."""
        return self.selection.tokens.take(self.units)

    @cached_property
    def tokens(self) -> Tokens:
        """The tokens that are counted: in a whole-unit window, each kept word once a unit."""
        if not self.selection.counting.whole_unit:
            return self.text
        ids, lengths = Spool(np.int32), np.zeros(self.text.unit_count, np.int64)
        for units, words, _ in self.text.once_a_unit(self.text.mask(self.selection.ranked)):
            ids.add(words)
            np.add.at(lengths, units, 1)
        if lengths.max() > limits.WHOLE_UNIT_WORDS:
            corpus, unit = self.selection.corpus, lengths.argmax()
            unit = unit if self.units is None else self.units[unit]
            source, noun, number = corpus.origins.locate(corpus.unit_starts[unit])
            raise InputError(
                f"{source}, {noun} {number:,}: this unit has {lengths.max():,} distinct words, and "
                f"the limit for --window all is {limits.WHOLE_UNIT_WORDS:,}. Choose a smaller "
                "--unit, or lower --max-words."
            )
        return Tokens(ids.finish(), edges(lengths), self.text.id_count)

    @cached_property
    def window(self) -> Window:
        """The weights. A whole-unit window is a flat one as long as the longest unit."""
        if not self.selection.counting.whole_unit:
            return Window.of(self.selection.counting)
        flat = np.ones(max(int(np.diff(self.tokens.unit_starts).max()) - 1, 1), np.int64)
        return Window(flat, flat)

    @cached_property
    def skipped(self) -> Array | None:
        """A flag for each id that takes no place in a window, if any does."""
        removed: Array = self.selection.ranks == len(self.selection.ranked)
        return removed if self.window.close_gaps and removed.any() else None

    def neighbours(
        self, starts: Array, length: Array | int = 1, window: Window | None = None
    ) -> Iterator[tuple[int, int, Array, Array]]:
        """Look around stretches of `length` tokens, one place of the window at a time.

        Yield the signed distance, its weight, which stretches have a neighbour there, and where.
        """
        units = self.tokens.units_of(starts)
        for step, weights in (window or self.window).sides:
            origins = starts if step < 0 else starts + (length - 1)
            walk = self.tokens.walk(origins, units, step, len(weights), self.skipped)
            for distance, which, at in walk:
                yield step * distance, int(weights[distance - 1]), which, at

    def around(self, id: int, window: Window | None = None) -> Array:
        """Return the count of each kept word around the word with this id in the corpus."""
        sums = np.zeros(self.tokens.id_count, np.int64)
        for starts in self.tokens.scan(np.array([id])):
            for _, weight, _, at in self.neighbours(starts, 1, window):
                np.add.at(sums, self.tokens.ids.take(at), weight)
        return self.window.unscaled(sums[self.selection.ranked])

    def row(self, word: int) -> Array:
        """Return a row, dense."""
        return self.around(self.selection.ranked[word])[: self.selection.shape[1]]

    def cell(self, word: int, context: int) -> float:
        """Return one count, by looking around the rarer of the two words."""
        if context > word:
            counts = self.around(self.selection.ranked[context], self.window.mirrored())
            return counts[word].item()  # type: ignore[no-any-return]
        return self.row(word)[context].item()  # type: ignore[no-any-return]

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Count the whole table, and apply a function to each block of rows."""
        return count_blocks(self.job(), transform)

    def job(self) -> Job:
        """Return all that counting the whole table needs."""
        ranked, (height, width) = self.selection.ranked, self.selection.shape
        drop = len(ranked) if self.window.close_gaps else None
        stream = make_stream(self.tokens, self.selection.ranks, drop)
        return Job(stream, self.tokens.frequencies[ranked[:height]], self.window, width)

    @property
    def symmetric(self) -> bool:
        """Whether the table equals its transpose."""
        (height, width), (left, right) = self.selection.shape, self.selection.counting.sides
        return height == width and left == right

    def totals(self) -> tuple[Array, Array, float]:
        """Return the row totals, the column totals and their sum, without counting any pair.

        In a whole-unit window they are the units that hold each word, and the number of units.
        """
        ranked, (height, width) = self.selection.ranked, self.selection.shape
        if self.selection.counting.whole_unit:
            held = self.tokens.frequencies[ranked]
            return held[:height], held[:width], self.tokens.unit_count
        rows = self._weight_around(self.window, width)[ranked[:height]]
        columns = rows
        if not self.symmetric:
            columns = self._weight_around(self.window.mirrored(), height)[ranked[:width]]
        total, scale = sum(rows.tolist()), self.window.scale
        return *map(self.window.unscaled, (rows, columns)), total if scale == 1 else total / scale  # type: ignore[return-value]

    def _weight_around(self, window: Window, partners: int) -> Array:
        """Sum, for each id, the weight of the first `partners` kept words in its windows.

        That is a full window for each token, less the few places that are past the edge of a unit
        or hold some other word.
        """
        tokens, skipped = self.tokens, self.skipped
        sums = tokens.frequencies * int(window.left.sum() + window.right.sum())
        for low, high in tokens.unit_ranges():
            units = np.arange(low, high)
            for step, weights in window.sides:
                outside = (
                    tokens.unit_starts[units] - 1 if step < 0 else tokens.unit_starts[units + 1]
                )
                lost = np.cumsum(weights[::-1])[::-1]
                for distance, _, at in tokens.walk(outside, units, -step, len(weights), skipped):
                    np.subtract.at(sums, tokens.ids.take(at), lost[distance - 1])
        others = self.selection.ranks >= partners
        if len(holes := np.flatnonzero(others if skipped is None else others & ~skipped)):
            for starts in tokens.scan(holes):
                for _, weight, _, at in self.neighbours(starts, 1, window.mirrored()):
                    np.subtract.at(sums, tokens.ids.take(at), weight)
        return sums


@dataclass(frozen=True, eq=False)
class PositionTable:
    """A window's table with each place apart: for each word, the left places and then the right."""

    table: WindowTable

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Count the whole table, and apply a function to each block of rows."""
        job, places = self.table.job(), self.table.window.span
        return count_blocks(replace(job, width=job.width * places, places=places), transform)
