"""Put words in their order, and give strings their codes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pmikit.core import limits
from pmikit.core.arrays import Array, edges
from pmikit.core.errors import InputError
from pmikit.core.labels import Labels
from pmikit.core.wording import flag, if_offered
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current
from pmikit.text.tokens.coded import Coded

BYTES_A_WORD = 170  # while the words are Python strings, to be sorted


def by_code_point(words: Labels) -> Array:
    """Sort by the first eight bytes, and by the whole word only where those are the same."""
    lengths = words.byte_lengths()
    starts = edges(lengths + 1)[:-1]
    heads = sliding_window_view(np.append(words.data, np.zeros(8, np.uint8)), 8)[starts]
    keys = (heads * (np.arange(8) < lengths[:, None])).view(">u8")[:, 0].astype(np.uint64)
    order = np.argsort(keys)
    same = np.diff(keys[order]) == 0
    tied = (
        np.flatnonzero(np.append(same, False) | np.append(False, same)) if len(same) else order[:0]
    )
    strings = list(words.take(order[tied]))
    order[tied] = order[tied][sorted(range(len(strings)), key=strings.__getitem__)]
    return order


def rank_words(words: Labels, frequencies: Array) -> tuple[Labels, Array, Array]:
    """Sort the words that occur by frequency, then by code point; also return each one's new id."""
    if len(words) > limits.VOCABULARY:
        raise InputError(
            f"the text has over {limits.VOCABULARY:,} distinct words, which is the limit. Leave "
            "out numbers and codes" + if_offered("pattern", f" with {flag('pattern')}.", ".")
        )
    current().require(BYTES_A_WORD * len(words), "sorting the vocabulary")
    order = by_code_point(words)
    order = order[np.argsort(-frequencies[order], kind="stable")]
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    order = order[: np.count_nonzero(frequencies)]
    return words.take(order), frequencies[order], ranks


def unite(lists: Sequence[Labels]) -> tuple[Labels, list[Array]]:
    """Return the distinct labels of some lists, and where each list's own labels went."""
    folding = lists[0].folding
    if worth_compiling(sum(len(labels.data) for labels in lists)):
        from pmikit.text.words.native import Interner

        interner = Interner()
        tables = [interner.add_strings(labels.data.tobytes()) for labels in lists]
        return interner.labels(folding), tables
    coder = Coder()
    tables = [coder.code(labels) for labels in lists]
    return Labels.of(coder.known, folding=folding), tables


class Coder:
    """Builds a `Coded` from strings."""

    def __init__(self) -> None:
        self.known: defaultdict[str, int] = defaultdict(count().__next__)
        self._parts, self._length = [np.empty(0, np.int32)], 0

    def code(self, strings: Iterable[str]) -> Array:
        """Return the code of each string."""
        return np.fromiter(map(self.known.__getitem__, strings), np.int32)

    def extend(self, strings: Iterable[str]) -> None:
        """Append some strings."""
        self._parts.append(self.code(string.replace("\0", " ") for string in strings))
        self._length += len(self._parts[-1])

    def add(self, coded: Coded) -> None:
        """Append strings that have codes of their own."""
        self._parts.append(self.code(coded.labels)[coded.codes])
        self._length += len(coded.codes)

    def pad(self, length: int) -> None:
        """Append empty strings, up to a length."""
        self.extend([""] * (length - self._length))

    def finish(self) -> Coded:
        """Return all that was appended."""
        return Coded(Labels.of(self.known), np.concatenate(self._parts))
