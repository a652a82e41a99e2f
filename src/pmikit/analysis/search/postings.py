"""Where words occur, by section. Nothing of it is saved: one pass over the text finds them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array, edges
from pmikit.runtime.workspace import current
from pmikit.text.tokens.tokens import Tokens

TOKEN_BYTES = 32  # for each occurrence, while they are sorted
FEW_PASSES = 12  # take as long as finding all the words at once


def runs(values: Array) -> tuple[Array, Array]:
    """Return the distinct values of a sorted array, and how often each occurs."""
    bounds = np.ones(len(values) + 1, bool)
    np.not_equal(values[1:], values[:-1], out=bounds[1:-1])
    firsts = bounds.nonzero()[0]
    return values.take(firsts[:-1]), firsts[1:] - firsts[:-1]


@dataclass(frozen=True, eq=False)
class Postings:
    """The section of each occurrence of some words, by word and then in the order of the text."""

    starts: Array
    sections: Array

    def of(self, ids: tuple[int, ...]) -> tuple[Array, Array]:
        """Return the sections that have any of some words, and how many times."""
        parts = [self.sections[self.starts[id] : self.starts[id + 1]] for id in ids]
        return runs(parts[0] if len(parts) == 1 else np.sort(np.concatenate(parts)))


class Finder:
    """Finds words in a text whose units are the sections. If asked often, it keeps them all."""

    def __init__(self, text: Tokens) -> None:
        self._text, self._passes = text, 0
        self._all: Postings | None = None

    def find(self, ids: Array) -> Postings:
        """Return postings that hold some distinct words."""
        text = self._text
        self._passes += 1
        often = self._passes > FEW_PASSES
        if not self._all and often and TOKEN_BYTES * len(text) < current().free() / 2:
            self._all = self._gathered(np.arange(text.id_count))
        return self._all or self._gathered(ids)

    def _gathered(self, ids: Array) -> Postings:
        text = self._text
        counts = np.where(text.mask(ids), text.frequencies, 0)
        total, filled = int(counts.sum()), 0
        current().require(12 * total, "searching for these words", "use rarer words")
        keys = np.empty(total, np.int64)
        for positions in text.scan(ids) if total else ():
            words = text.ids[positions].astype(np.int64)
            keys[filled : filled + len(words)] = words << 32 | text.units_of(positions)
            filled += len(words)
        keys.sort()
        return Postings(edges(counts), keys.astype(np.int32))  # which keeps the lower half
