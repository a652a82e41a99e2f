"""Which of a corpus's words are counted, and why the others are not."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, RareWordError, UnknownWordError
from pmikit.core.labels import Labels
from pmikit.core.wording import command_name, flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.counts.settings import Counting
from pmikit.runtime.report import plural
from pmikit.text.tokens.tokens import Tokens
from pmikit.text.tokens.vocabulary import by_code_point


def found_ids(words: Labels, wanted: tuple[str, ...]) -> Array:
    """Return the ids of those of some words that are in a list."""
    return np.array([id for id in map(words.find, wanted) if id is not None], np.int64)


@dataclass(frozen=True, eq=False)
class Selection:
    """The words that are kept, most frequent first. Rows and columns are each the first so many."""

    corpus: Corpus
    counting: Counting
    ranked: Array  # ids in the corpus
    within: Array | None = None  # the frequencies in a subcorpus, if the words were chosen by those
    raw_parse: bool = False  # dependencies are the parser's own arcs, as in older saved models

    @classmethod
    def of(cls, corpus: Corpus, counting: Counting, units: Array | None = None) -> Selection:
        """Apply the minimum count, the stop words and the limits, in all the units or in some."""
        found = _tokens(corpus, counting).take(units).frequencies
        frequencies = found[: len(corpus.words)].copy()
        frequencies[found_ids(corpus.words, counting.stopwords)] = 0
        if not frequencies.any():
            raise InputError("every word is a stop word, so nothing is left. Shorten the list.")
        ranked = np.flatnonzero(frequencies >= counting.min_count)
        if not len(ranked):
            top = int(frequencies.argmax())
            raise InputError(
                f"no word occurs {counting.min_count:,} times or more (the most frequent, "
                f"{corpus.words[top]!r}, occurs {plural(frequencies[top], 'time')}). "
                + (
                    f"Lower {flag('min_count')}, or give more text."
                    if units is None
                    else "Take a larger subcorpus"
                    + if_offered("min_count", f", or build with a lower {flag('min_count')}.", ".")
                )
            )
        if units is not None:  # so that equals are in the order of a build of those units alone
            ranked = ranked[by_code_point(corpus.words.take(ranked))]
        ranked = ranked[np.argsort(-frequencies[ranked], kind="stable")]
        most = counting.max_words and max(counting.max_words, counting.max_contexts or 0)
        return cls(
            corpus, counting, ranked[:most].astype(np.int32), None if units is None else found
        )

    def chosen_again(self, corpus: Corpus, units: Array | None = None) -> Selection:
        """Choose words by the same rules, in another layer or in some of the units."""
        return replace(Selection.of(corpus, self.counting, units), raw_parse=self.raw_parse)

    @cached_property
    def tokens(self) -> Tokens:
        """The corpus's tokens; those of an unwanted part of speech get an id that no word has."""
        return _tokens(self.corpus, self.counting)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of words, and of words that serve as contexts."""
        words = len(self.ranked[: self.counting.max_words])
        return words, len(self.ranked[: self.counting.max_contexts or words])

    @cached_property
    def ranks(self) -> Array:
        """The place of each id among the kept words; one past the last if it was removed."""
        ranks = np.full(self.tokens.id_count, len(self.ranked), np.int32)
        ranks[self.ranked] = np.arange(len(self.ranked))
        return ranks

    def labels(self, size: int) -> Labels:
        """Return the first so many words."""
        return self.corpus.words.take(self.ranked[:size], self.why_absent)

    def _cut_in_pieces(self, word: str) -> UnknownWordError | None:
        if self.corpus.reading.get("tokenizer") != "segment" or word.isascii():
            return None
        from icu4py.breakers import WordBreaker

        pieces = list(WordBreaker(word, "und"))
        if len(pieces) < 2 or None in map(self.corpus.words.find, pieces):
            return None
        return UnknownWordError(
            f"the segmenter cuts {word!r} into {' '.join(pieces)}, so it has no row of its own.",
            remedy="Its concordance, collocates, sketch and vector take it whole.",
            typed=word,
        )

    def why_absent(self, word: str) -> UnknownWordError | None:
        """Explain a word that is in the text but was not kept."""
        id, counting = self.corpus.words.find(word), self.counting
        if id is None:
            return self._cut_in_pieces(word)
        frequency = int((self.tokens.frequencies if self.within is None else self.within)[id])
        in_all = int(self.corpus.frequencies[id]) if self.within is None else frequency
        absent = partial(UnknownWordError, typed=word)
        if not in_all:
            return absent(f"{word!r} does not occur in this subcorpus.", remedy="Loosen the test.")
        occurs = f"{word!r} occurs {plural(in_all, 'time')}"
        if self.within is not None:
            occurs += " in this subcorpus"
        lines = f"See its lines with {command_name('concordance')}."
        if id in found_ids(self.corpus.words, counting.stopwords):
            remedy = if_offered("stopwords", f"Build without it in {flag('stopwords')}.", lines)
            return absent(f"{occurs}, but was removed as a stop word.", remedy=remedy)
        if frequency < counting.min_count <= in_all:
            reason = f"{occurs}, but too rarely as {' or '.join(counting.pos)}."
            remedy = if_offered("pos", f"Widen {flag('pos')}.", lines)
        elif frequency < counting.min_count:
            reason = f"{occurs}, which is too rare: the minimum count is {counting.min_count:,}."
            lower = flag("min_count", max(frequency, 1))
            either = f"Build with {lower}, or see its lines with {command_name('concordance')}."
            remedy = if_offered("min_count", either, lines)
        else:
            limit = "max_contexts" if self.ranks[id] < self.shape[0] else "max_words"
            under = if_offered(limit, f" under {flag(limit)}")
            reason = f"{occurs}, which is too rare to be kept{under}."
            remedy = if_offered(limit, "Raise it.", lines)
        return RareWordError(reason, remedy=remedy, typed=word)


def _tokens(corpus: Corpus, counting: Counting) -> Tokens:
    if not counting.pos:
        return corpus.tokens
    nobody = len(corpus.words)
    ids = np.where(corpus.tagged(counting.pos), corpus.ids, np.int32(nobody))
    return Tokens(ids, corpus.unit_starts, nobody + 1)
