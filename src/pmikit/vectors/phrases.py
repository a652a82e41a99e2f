"""Give a direction to what a question names: a word, or a phrase that has no vector of its own."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeAlias

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.labels import Labels
from pmikit.runtime.report import note, plural
from pmikit.text.words.joining import JOINER
from pmikit.vectors.texts.hidden import HiddenWords

# A phrase's words say as much about it as so many of its occurrences do. A higher figure suits
# plain phrases a little better, but drowns rare idioms such as *red tape*.
WORDS_WORTH = 3
# A word at this rate weighs half in a phrase, so that *of* adds little (Arora, Liang and Ma 2017).
HALF_RATE = 1e-3
LONGEST_JOINED = 8  # words of a joined phrase that is sought inside a longer one

_PUNCTUATION = ".,;:!?()\"'\u2018\u2019\u201c\u201d"
_LINK = re.compile(rf"[-\u2010-\u2014{JOINER}]+")


class HasVectors(Protocol):
    """What this module needs of `Vectors`."""

    @property
    def words(self) -> Labels:
        """The words."""

    @property
    def rates(self) -> Array:
        """Each word's share of the kept tokens."""

    @property
    def reading(self) -> Mapping[str, Any] | None:
        """How the text was tokenised."""

    def direction(self, word: str) -> Array:
        """Return a word's vector at length one."""

    def __getitem__(self, word: str) -> Array: ...


def _is_one_word(words: Labels, text: str) -> bool:
    """Tell a word of the vocabulary, or one of the corpus that was not kept."""
    return words.lookup(text) is not None or bool(words.why_absent and words.why_absent(text))


def _cut(words: Labels, part: str) -> list[str]:
    """Drop the punctuation around a typed word, and cut it at hyphens, unless it is known whole."""
    for whole in (part, part.strip(_PUNCTUATION.replace(".", "")), part.strip(_PUNCTUATION)):
        if _is_one_word(words, whole):
            return [whole]
    return [piece for piece in _LINK.split(whole) if piece]


@dataclass(frozen=True)
class Phrase:
    """Words in a row that are not one word of a vocabulary."""

    typed: str
    words: tuple[str, ...]  # a joined phrase inside it is one of these
    content: tuple[str, ...]  # those that are not stop words

    @classmethod
    def of(cls, text: str, words: Labels, reading: Mapping[str, Any] | None) -> Phrase | None:
        """Read a phrase. A single word is none, and nor is the name of an item in a basket."""
        if _is_one_word(words, text) or (reading or {}).get("separator"):
            return None
        parts = [piece for part in text.split() for piece in _cut(words, part)]
        if len(parts) < 2 or (len(text.split()) == 1 and None in map(words.lookup, parts)):
            return None
        joined = []
        while parts:
            runs = (parts[:size] for size in range(min(len(parts), LONGEST_JOINED), 1, -1))
            run = next((r for r in runs if words.find(JOINER.join(r)) is not None), parts[:1])
            joined.append(JOINER.join(run))
            parts = parts[len(run) :]
        stop = HiddenWords.in_reading(reading or {}, words.folding)
        content = (word for word in joined if words.folding(word) not in stop)
        return cls(text.strip(), tuple(joined), tuple(content))

    def mean(self, row_of: Callable[[str], Array], rate_of: Callable[[str], float]) -> Array:
        """Average the rows of the words, so that neither a long row nor a common word rules."""
        if not self.content:
            raise UnknownWordError(
                f"{self.typed!r} has only stop words.", remedy="Build without removing them."
            )
        rows = np.array([row_of(word) for word in self.content], np.float64)
        rates = np.array([rate_of(word) for word in self.content])
        weights = HALF_RATE / (HALF_RATE + rates) / np.linalg.norm(rows, axis=1)
        if not (mean := np.average(rows, axis=0, weights=weights)).any():
            raise InputError(f"the words of {self.typed!r} add up to nothing. Name others.")
        return np.asarray(mean)

    def remark(self, what: str, frequency: int | None, *, with_words: bool = False) -> None:
        """Say what the phrase's vector or row was made from. None is a frequency not known."""
        words = " + ".join(self.content)
        if frequency is None:
            note(f"{self.typed!r} has no {what} of its own, so its words were added: {words}.")
        elif not frequency:
            note(f"{self.typed!r} is not in the text, so its words were added: {words}.")
        else:
            also = " and from its words" if with_words else ""
            note(
                f"{self.typed!r} occurs {plural(frequency, 'time')}, and its {what} was made from "
                f"the contexts there{also}."
            )


# How often a phrase occurs, if that can be known, and a vector from its contexts, if they give one.
InText: TypeAlias = Callable[[Phrase], tuple[int | None, Array | None]]


def _unit(vector: Array) -> Array:
    return np.asarray(vector / np.linalg.norm(vector.astype(np.float64)))


class Directions:
    """The directions of the terms of one question. Each is worked out, and remarked on, once.

    `vector_of` gives the vector of a word that `vectors` lack, or says why there is none.
    """

    def __init__(
        self,
        vectors: HasVectors,
        vector_of: Callable[[str], Array] | None = None,
        in_text: InText = lambda _: (None, None),
    ) -> None:
        self._vectors, self._in_text = vectors, in_text
        self._vector_of = vector_of or vectors.__getitem__
        self._made: dict[str, Array] = {}

    def phrase(self, term: str) -> Phrase | None:
        """Return the phrase that a term is, if it is one."""
        return Phrase.of(term, self._vectors.words, self._vectors.reading)

    def inner_words(self, terms: Iterable[str]) -> list[str]:
        """List the words of those terms that are phrases."""
        return [word for phrase in map(self.phrase, terms) if phrase for word in phrase.words]

    def __call__(self, term: str) -> Array:
        """Return a term's vector at length one."""
        if self._vectors.words.lookup(term) is not None:
            return self._vectors.direction(term)
        if term not in self._made:
            phrase = self.phrase(term)
            self._made[term] = _unit(self._of_phrase(phrase) if phrase else self._vector_of(term))
        return self._made[term]

    def _rate(self, word: str) -> float:
        id = self._vectors.words.lookup(word)
        return 0.0 if id is None else float(self._vectors.rates[id])

    def _of_phrase(self, phrase: Phrase) -> Array:
        frequency, own = self._in_text(phrase)
        if not frequency or own is None:
            mean = phrase.mean(self, self._rate)
            phrase.remark("vector", None if frequency else frequency)
            return mean
        # The contexts stand for a word that is too rare to have a vector.
        known = replace(phrase, content=tuple(filter(self._rate, phrase.content)))
        total = frequency * _unit(own)
        if known.content:
            total += WORDS_WORTH * _unit(known.mean(self, self._rate))
        phrase.remark("vector", frequency, with_words=bool(known.content))
        return np.asarray(total)
