"""The words of a corpus that have no vector, so that `encode` does not take them for typos."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.labels import Labels
from pmikit.vectors.texts.hidden import digest


def _hashes(words: Sequence[str]) -> Array:
    return np.array([int(digest(word)[:8], 16) for word in words], np.uint32)


@dataclass(frozen=True, eq=False)
class CorpusWords:
    """The words that occur in a corpus, or in the part of it that has these frequencies."""

    words: Labels
    frequencies: Array

    def holds(self, words: Sequence[str]) -> Array:
        """Tell for each word whether it occurs."""
        places = map(self.words.find, words)
        return np.array([at is not None and self.frequencies[at] > 0 for at in places], bool)

    def to_share(self, mistaken: Callable[[list[str]], list[str]]) -> HashedWords:
        """Keep only the words that might be mistaken for others, and only as hashes."""
        present = self.words.take(np.flatnonzero(self.frequencies[: len(self.words)]))
        return HashedWords(np.unique(_hashes(mistaken(list(present)))))


@dataclass(frozen=True, eq=False)
class HashedWords:
    """What shared vectors keep in the place of `CorpusWords`."""

    hashes: Array

    def holds(self, words: Sequence[str]) -> Array:
        """Tell for each word whether it is one of these."""
        return np.isin(_hashes(words), self.hashes)

    def to_share(self, mistaken: Callable[[list[str]], list[str]]) -> HashedWords:
        """Return these, which are fit to share already."""
        return self

    def including(self, words: Sequence[str]) -> HashedWords:
        """Add some words."""
        return HashedWords(np.union1d(self.hashes, _hashes(words)))
