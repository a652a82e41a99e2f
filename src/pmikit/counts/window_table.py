"""A table that is not stored: any row, or all of them, is counted from the text when asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array, edges
from pmikit.core.errors import InputError
from pmikit.core.wording import flag, if_offered
from pmikit.counts.by_rows import Job, count_blocks, make_stream
from pmikit.counts.on_cluster import count_on_cluster
from pmikit.counts.selection import Selection
from pmikit.counts.table import Block
from pmikit.counts.window import Window
from pmikit.runtime.scratch import Spool
from pmikit.runtime.workspace import current
from pmikit.text.tokens.tokens import Tokens

R = TypeVar("R")


def _count_here(
    job: Job, tokens: Tokens, ranks: Array, drop: int | None, transform: Callable[[Block], R]
) -> Iterator[R]:
    return count_blocks(replace(job, stream=make_stream(tokens, ranks, drop)), transform)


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
            whole = if_offered("window", f" for {flag('window', 'all')}")
            raise InputError(
                f"{source}, {noun} {number:,}: this unit has {lengths.max():,} distinct words, and "
                f"the limit{whole} is {limits.WHOLE_UNIT_WORDS:,}. Choose a smaller {flag('unit')}"
                + if_offered("max_words", f", or lower {flag('max_words')}.", ".")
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

    def blocks(
        self, transform: Callable[[Block], R], places: int = 1, contexts: int | None = None
    ) -> Iterator[R]:
        """Count the whole table, and apply a function to each block of rows.

        Each context has a column for each of its `places`. `contexts` keeps only the first ones.
        """
        ranked, ranks = self.selection.ranked, self.selection.ranks
        height, width = self.selection.shape[0], contexts or self.selection.shape[1]
        drop = len(ranked) if self.window.close_gaps else None
        frequencies = self.tokens.frequencies[ranked[:height]]
        job = Job(np.empty(0, np.int32), frequencies, self.window, width * places, places=places)
        count: Callable[[Job, Tokens, Array, int | None, Callable[[Block], R]], Iterator[R]]
        count = current().backend.method(_count_here, count_on_cluster)
        return count(job, self.tokens, ranks, drop, transform)

    @property
    def symmetric(self) -> bool:
        """Whether the table equals its transpose."""
        (height, width), (left, right) = self.selection.shape, self.selection.counting.sides
        return height == width and left == right


@dataclass(frozen=True, eq=False)
class PositionTable:
    """A window's table with each place apart: for each word, the left places and then the right."""

    table: WindowTable
    contexts: int

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Count the whole table, and apply a function to each block of rows."""
        return self.table.blocks(transform, self.table.window.span, self.contexts)
