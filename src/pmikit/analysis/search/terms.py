"""Which words of a corpus count as one in a search: those with the same stem."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import Stemmer

from pmikit.core.arrays import Array, edges
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.lemmas import usual_lemmas
from pmikit.io.lists.stop_lists import function_words_of

_SNOWBALL_CODES = {"nb": "no", "nn": "no", "hr": "sr", "bs": "sr"}
_NOT_ASCII = 128
_HAN_WORD = re.compile(r"[\u3400-\u9fff]{2,}")


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        return Stemmer.Stemmer(_SNOWBALL_CODES.get(language, language), 0)
    except KeyError:
        return None


class Terms:
    """Groups a corpus's words by Snowball's stems, or by lemmas in a language that it lacks.

    With `by_lemmas`, a word is first replaced by its lemma in any language.
    """

    def __init__(self, corpus: Corpus, *, by_lemmas: bool) -> None:
        # A text that is too short for its language to be known is most often English.
        language = corpus.language or "en"
        self._corpus, self._language = corpus, language
        self._by_lemmas = by_lemmas or not _stemmer(language)
        self._keeps_initials = language == "en" and not self._by_lemmas
        self._shelves: dict[int, dict[str, list[int]]] = {}
        self.function_words = frozenset(function_words_of(language))

    @cached_property
    def is_function_word(self) -> Array:
        """A flag for each word of the corpus."""
        words, flags = self._corpus.words, np.zeros(len(self._corpus.words), bool)
        longest = max((len(word.encode()) for word in self.function_words), default=0)
        likely = np.flatnonzero(words.byte_lengths() <= longest)[: 100 * len(self.function_words)]
        flags[likely] = [word.lower() in self.function_words for word in words.take(likely)]
        return flags

    @cached_property
    def _lemmas(self) -> list[str] | None:
        every = np.arange(len(self._corpus.words))
        found = usual_lemmas(self._corpus, every) if self._by_lemmas else None
        return found[0] if found else None

    def _stems(self, words: Sequence[str]) -> list[str]:
        # The stemmer cannot encode half a surrogate pair.
        lowered = "\0".join(words).lower().encode(errors="replace").decode().split("\0")
        stemmer = _stemmer(self._language)  # one cannot be pickled, or shared by threads
        return stemmer.stemWords(lowered) if stemmer else lowered

    def _shelf_of(self, initials: Array) -> Array:
        """An English stem starts as its word does, so one query need not stem all the words."""
        if not self._keeps_initials:
            return np.zeros_like(initials)
        return np.asarray(np.minimum(initials | 0x20, _NOT_ASCII))

    @cached_property
    def _shelved(self) -> Array:
        words = self._corpus.words
        return self._shelf_of(words.data[edges(words.byte_lengths() + 1)[:-1]])

    def _shelf(self, word: str) -> dict[str, list[int]]:
        initial = np.array([min(ord(word[0]), _NOT_ASCII)], np.uint8)
        if (shelf := int(self._shelf_of(initial)[0])) not in self._shelves:
            ids, groups = np.flatnonzero(self._shelved == shelf), defaultdict(list)
            bases = self._lemmas or list(self._corpus.words.take(ids))
            for id, stem in zip(ids.tolist(), self._stems(bases), strict=False):
                groups[stem].append(id)
            self._shelves[shelf] = groups
        return self._shelves[shelf]

    def forms(self, word: str, id: int | None) -> tuple[int, ...]:
        """Return the ids of a word's forms, most frequent first. `id` is its own, if it has one."""
        if _HAN_WORD.fullmatch(word):  # a segmenter joins a name to what follows, as in 北京市
            return tuple(np.unique(self._corpus.words.search(word)).tolist())
        base = self._lemmas[id] if self._lemmas and id is not None else word
        return tuple(self._shelf(word).get(self._stems([base])[0], ()))
