"""Read a text as the corpus behind some vectors was read."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from pmikit.core.arrays import Array, row_norms, unit_rows
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.io.lists.stop_lists import function_words_of
from pmikit.io.settings import Reading
from pmikit.runtime.report import note
from pmikit.text.lemmas.lemmatiser import Lemmatiser
from pmikit.text.lemmas.table import BY_DICTIONARY, LemmaTable, casing_of
from pmikit.text.words.joining import JOINER, join_longest
from pmikit.text.words.rules import mark_elisions, tokeniser
from pmikit.vectors.texts.guessing import Guesser
from pmikit.vectors.texts.hidden import HiddenWords

TYPO_RARITY = 20  # a word is at least so many times as frequent as a typo of it


class Encoder:
    """What some vectors need in order to read a text."""

    def __init__(
        self,
        words: Labels,
        frequencies: Array,
        weights: Array,
        reading: Mapping[str, Any] | None,
        lemmas: LemmaTable | None,
    ) -> None:
        self.words, self.weights, self._frequencies = words, weights, frequencies
        self._reading = reading or {"keep_case": not words.folding.lower}
        self._separator = self._reading.get("separator")  # of the items of a basket
        self.of_lemmas = bool(self._reading.get("lemmas"))
        self._lemmas = lemmas
        self.lemmatises = self.of_lemmas and bool(lemmas or BY_DICTIONARY in self._reading)

    @cached_property
    def _guesser(self) -> Guesser:
        language = self._reading.get("language")
        return Guesser(list(self.words), self._frequencies, self.weights > 0, language)

    @cached_property
    def stopwords(self) -> HiddenWords:
        """The words that were removed from the corpus."""
        return HiddenWords.in_reading(self._reading, self.words.folding)

    @cached_property
    def _function_words(self) -> set[str]:
        language = self._reading.get("language") if self.words.folding.has_function_words else None
        return set(function_words_of(language or "en"))

    def beside_the_point(self, text: Any) -> list[str]:
        """List the function words, which tell nothing of a text unless it has no other words."""
        listed = self._function_words
        if self._separator or listed.issuperset(map(str.lower, self.words_of(text))):
            return []
        return [*listed, *map(str.capitalize, listed)]

    def guess(self, words: list[str]) -> tuple[Array, Array]:
        """Return the rows that stand in for each of some unknown words, and their shares."""
        # A stop word is absent by choice, and a function word is no slip: *would* is not *world*.
        never = self._function_words
        return self._guesser(["" if w in never or w in self.stopwords else w for w in words])

    def guessed_vector(self, word: str, matrix: Array) -> Array:
        """Make an unknown word's vector from the rows that stand in for it, and say which."""
        [rows], [shares] = self.guess([self.words.folding(word.strip())])
        rows, shares = rows[shares > 0], shares[shares > 0]
        if not len(rows):
            raise UnknownWordError(
                f"{word!r} is not in the vocabulary, and no word is spelled like it."
            )
        note(f"guessed the vector of {word!r} from {', '.join(map(repr, self.words.take(rows)))}.")
        direction = unit_rows((shares @ unit_rows(matrix[rows]))[None])[0]
        length = np.average(row_norms(matrix[rows]), weights=shares)
        return np.asarray(direction * length, np.float32)

    def is_plain_typo(self, word: str, rate: float) -> bool:
        """Tell whether a rare word, with this share of the corpus's tokens, is surely a typo."""
        row = self._guesser.plain_slip(word)
        return row is not None and bool(self._frequencies[row] >= TYPO_RARITY * rate)

    def is_a_text(self, word: str) -> bool:
        """Tell a sentence that was given in the place of a word."""
        return (
            word.count(" ") > 1
            and not self._separator
            and self.words.find(word) is None
            and not self._spaced
        )

    def are_texts(self, words: list[Any]) -> bool:
        """Tell several texts that were given in the place of one text's words."""
        spaced = [w for w in words if " " in str(w).strip() and self.words.find(w) is None]
        return bool(spaced) and (len(spaced) == len(words) or any(map(self.is_a_text, spaced)))

    @cached_property
    def _spaced(self) -> bool:
        return ord(" ") in self.words.data

    @cached_property
    def settings(self) -> Reading:
        """How the corpus was tokenised."""
        if str(self._reading.get("tokenizer")).startswith("function"):
            raise InputError(
                "this model was tokenised by a function of yours. Pass a list of words."
            )
        return Reading.of(Reading.pick(self._reading) | {"lemmas": False})

    @cached_property
    def folding(self) -> Folding:
        """How typed words become counted ones."""
        return replace(self.words.folding, lower=not self.settings.keep_case)

    @cached_property
    def _phrases(self) -> tuple[set[tuple[str, ...]], int]:
        joined = self.words if self._reading.get("phrases") else ()
        phrases = {tuple(word.split(JOINER)) for word in joined if JOINER in word}
        return phrases, max(map(len, phrases), default=1)

    @cached_property
    def _tokenise(self) -> Callable[[str], list[Any]]:
        return tokeniser(self.settings, self.words.folding.version)

    @cached_property
    def _counted(self) -> Callable[[str], str]:
        """Turns a typed word into the counted one: folded, and in a model of lemmas its lemma."""
        return lru_cache(2**16)(self._lemma) if self.lemmatises else self.folding

    def _lemma(self, typed: str) -> str:
        """Return the lemma that the corpus gave a word. Only a new word is looked up."""
        if self._lemmas and (word := self.folding(typed)) in self._lemmas.words:
            return self._lemmas.of_word(word)[casing_of(typed)]
        lemmatiser = Lemmatiser.of(self._reading["language"])
        return self.folding(lemmatiser.lemma(typed) if lemmatiser else typed)

    @property
    def by_rules(self) -> bool:
        """Whether native code can find the words."""
        plain = not (self._phrases[0] or self._separator or self.lemmatises)
        return plain and self.settings.by_rules and self.words.folding.version > 1

    def words_of(self, text: Any) -> list[str]:
        """Tokenise a text as the corpus was, and join its phrases. A list of words is not cut."""
        if isinstance(text, str) and self._separator:
            text = [self.folding(" ".join(item.split())) for item in text.split(self._separator)]
        elif isinstance(text, str):
            tokens = self._tokenise(mark_elisions(text, self.settings))
            text = [
                self._counted(token if isinstance(token, str) else token[1]) for token in tokens
            ]
        elif isinstance(text, bytes | Mapping) or not isinstance(text, Iterable):
            raise InputError(f"a text is a string or a list of words, not {type(text).__name__}.")
        elif type(text) is not list:
            text = list(map(str, text))
        return join_longest(text, *self._phrases) if self._phrases[0] else text
