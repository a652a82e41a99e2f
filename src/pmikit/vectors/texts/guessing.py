"""Find the words that an unknown word is spelled like, for many unknown words at once.

First come words one slip away, which are found by the strings that both leave when a letter is
dropped. Failing those, the word that shares the longest start stands in, or the two words of a
compound. A `Judge` has the last word on each.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array, edges, ranges
from pmikit.vectors.texts.plausible import Judge

SOURCES = 3  # words that a guess is made of
SHORTEST, LONGEST = 4, 40  # letters of a word that is guessed at, or of a shared part
SURE_FROM = 7  # letters, from which one slip leaves little doubt
TWO_SLIPS = 0.02  # the odds of a word that is two slips away
LEAST_SHARED = 0.6  # of the letters of the unknown word, and of each that stands in for it
PLAIN = 0.7  # the share of the one word that a plain slip is for
_BASE = 0x9E3779B97F4A7C15
_POWERS, _INVERSES = (
    np.array([pow(_BASE, sign * n, 2**64) for n in range(LONGEST + 1)], np.uint64)
    for sign in (1, -1)
)
_FILTER_BITS = 23
_ROMAN = re.compile("m{0,3}(c[md]|d?c{0,3})(x[cl]|l?x{0,3})(i[xv]|v?i{0,3})", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class _Keys:
    """Hashes of strings, the word that each was made from, and a place or a length in it."""

    hashes: Array
    owners: Array
    places: Array

    def __getitem__(self, chosen: Array) -> _Keys:
        return _Keys(self.hashes[chosen], self.owners[chosen], self.places[chosen])


class _Spellings:
    """Some words, with a hash of what comes before and after each letter."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.lengths = np.fromiter(map(len, words), np.int64, len(words))
        points = np.frombuffer("".join(words).encode("utf-32-le", "surrogatepass"), "<u4")
        usable = (self.lengths >= SHORTEST) & (self.lengths <= LONGEST)
        owners = np.repeat(np.arange(len(words)), self.lengths)
        numerals = [n for n in np.flatnonzero(np.bincount(points)).tolist() if chr(n).isnumeric()]
        usable[owners[np.isin(points, numerals)]] = False
        points, self._owners = points[usable[owners]], owners[usable[owners]]
        sizes = self.lengths * usable
        starts = edges(sizes)
        self._places = np.arange(len(points)) - np.repeat(starts[:-1], sizes)
        mixed = (points + np.uint64(1)) * np.uint64(_BASE)
        sums = np.zeros(len(points) + 1, np.uint64)
        np.cumsum((mixed ^ mixed >> np.uint64(29)) * _POWERS[self._places], out=sums[1:])
        first, last = (np.repeat(sums[bounds], sizes) for bounds in (starts[:-1], starts[1:]))
        self._before, self._through, self._whole = sums[:-1] - first, sums[1:] - first, last - first

    def slips(self) -> _Keys:
        """Each word without one letter, and as it is, with a place of -1."""
        dropped = self._before + (self._whole - self._through) * _INVERSES[1]
        firsts = self._places == 0
        return _Keys(
            np.concatenate([dropped, self._whole[firsts]]),
            np.concatenate([self._owners, self._owners[firsts]]),
            np.concatenate([self._places, self._places[firsts] - 1]),
        )

    def parts(self, side: int, wanted: Array) -> _Keys:
        """Each start (0) or end (1) of the wanted words, with its length."""
        sizes = self.lengths[self._owners] - self._places if side else self._places + 1
        at = np.flatnonzero((sizes >= SHORTEST) & wanted[self._owners])
        ends = (self._whole[at] - self._before[at]) * _INVERSES[self._places[at]] if side else None
        return _Keys(self._through[at] if ends is None else ends, self._owners[at], sizes[at])


def _slots(hashes: Array) -> Array:
    return np.asarray((hashes * np.uint64(_BASE)) >> np.uint64(64 - _FILTER_BITS)).view(np.int64)


class _Index:
    """Keys to look up. Of equal ones, those that were given first come first."""

    def __init__(self, keys: _Keys) -> None:
        self._keys, self._filter = (
            keys[np.argsort(keys.hashes, kind="stable")],
            np.zeros(1 << _FILTER_BITS, bool),
        )
        self._filter[_slots(keys.hashes)] = True
        self._hashes, self._firsts, self._sizes = np.unique(self._keys.hashes, True, False, True)

    def join(self, asked: _Keys, most: int) -> tuple[_Keys, _Keys]:
        """Pair each key that is asked for with so many of those that equal it."""
        passed = np.flatnonzero(self._filter[_slots(asked.hashes)])
        asked = asked[passed[np.argsort(asked.hashes[passed])]]
        at = self._hashes.searchsorted(asked.hashes).clip(max=len(self._hashes) - 1)
        firsts, sizes = self._firsts[at], np.minimum(self._sizes[at], most)
        sizes *= self._hashes[at] == asked.hashes
        return asked[np.repeat(np.arange(len(sizes)), sizes)], self._keys[ranges(firsts, sizes)]


class Guesser:
    """Guesses from the words that have a direction."""

    def __init__(
        self, words: Sequence[str], frequencies: Array, usable: Array, language: str | None
    ) -> None:
        self._words, self._judge = words, Judge(words, language)
        known = _Spellings([word * use for word, use in zip(words, usable.tolist(), strict=True)])
        self._lengths = known.lengths
        self._odds, self._slips = np.sqrt(frequencies), _Index(known.slips())
        # A word that is the whole part comes before those that only have it.
        self._parts = [
            _Index(keys[np.argsort(keys.places != known.lengths[keys.owners], kind="stable")])
            for keys in (known.parts(side, usable) for side in (0, 1))
        ]

    def _by_slips(self, asked: _Spellings, rows: Array, shares: Array) -> None:
        own, theirs = self._slips.join(asked.slips(), 50)
        near = (np.minimum(own.places, theirs.places) < 0) | (abs(own.places - theirs.places) <= 1)
        kept = near | (asked.lengths[own.owners] >= SURE_FROM)
        words, sources = own.owners[kept], theirs.owners[kept]
        odds = (self._odds[theirs.owners] * np.where(near, 1, TWO_SLIPS))[kept]
        order = np.lexsort((sources, -odds, words))
        order = order[np.sort(np.unique((words << 32 | sources)[order], return_index=True)[1])]
        words, sources, odds = words[order], sources[order], odds[order]
        pairs = zip(words.tolist(), sources.tolist(), strict=True)
        fit = np.array([self._judge.slip(asked.words[a], self._words[b]) for a, b in pairs], bool)
        words, sources, odds = words[fit], sources[fit], odds[fit]
        ranks = np.arange(len(words)) - words.searchsorted(words)
        at = words[ranks < SOURCES], ranks[ranks < SOURCES]
        rows[at], shares[at] = sources[ranks < SOURCES], odds[ranks < SOURCES]
        trust = np.minimum((asked.lengths - SHORTEST + 1) / (SURE_FROM - SHORTEST + 1), 1)
        shares *= (np.maximum(trust, 0) / np.maximum(shares.sum(1), 1e-30))[:, None]

    def _by_parts(self, asked: _Spellings, rows: Array, shares: Array) -> None:
        lacking, covered = shares[:, 0] == 0, np.zeros((len(rows), 2))
        for side, index in enumerate(self._parts):
            own, theirs = index.join(asked.parts(side, lacking), 1)
            enough = own.places >= LEAST_SHARED * self._lengths[theirs.owners]
            own, theirs = own[enough], theirs[enough]
            order = np.lexsort((-own.places, own.owners))
            order = order[np.diff(own.owners[order], prepend=-1) != 0]
            words = own.owners[order]
            rows[words, side] = theirs.owners[order]
            covered[words, side] = own.places[order] / asked.lengths[words]
        covered[covered[:, 0] == 0] = 0
        for n in np.flatnonzero(covered.sum(1) >= LEAST_SHARED).tolist():
            word, first, last = asked.words[n], self._words[rows[n, 0]], self._words[rows[n, 1]]
            if not (covered[n, 1] and self._judge.compound(word, first, last)):
                covered[n, 1] = 0
                if covered[n, 0] >= LEAST_SHARED and not self._judge.start(word, first):
                    covered[n, 0] = 0
        enough = covered.sum(1) >= LEAST_SHARED
        shares[enough, :2] = covered[enough] ** 2 / 2

    def plain_slip(self, word: str) -> int | None:
        """Return the row of the only word that a long word, in no dictionary, is a slip for."""
        rows, shares = np.zeros((1, SOURCES), np.int32), np.zeros((1, SOURCES))
        self._by_slips(_Spellings([word]), rows, shares)
        sure = shares[0, 0] >= PLAIN and self._judge.dictionary and not self._judge.is_real(word)
        return int(rows[0, 0]) if sure else None

    def __call__(self, words: Sequence[str]) -> tuple[Array, Array]:
        """Return the rows that each word is made of, and their shares.

        These add up to one for a sure guess, to less for a doubtful one, and to zero for none.
        """
        asked = _Spellings(["" if _ROMAN.fullmatch(word) else word for word in words])
        rows, shares = np.zeros((len(words), SOURCES), np.int32), np.zeros((len(words), SOURCES))
        self._by_slips(asked, rows, shares)
        self._by_parts(asked, rows, shares)
        return rows, shares
