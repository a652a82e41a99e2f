"""Look words up in one of simplemma's dictionaries, in each way that they may have been typed."""

from __future__ import annotations

import weakref
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from itertools import chain, compress, filterfalse
from operator import ne

import numpy as np

from pmikit.core.errors import PmikitError
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.io.lists.stop_lists import built_in
from pmikit.runtime.workspace import current
from pmikit.text.dictionary import SIMPLEMMA_CODES, all_entries, has_dictionary
from pmikit.text.lemmas import corrections
from pmikit.text.lemmas.table import CAPITALISED, CASINGS, ITSELF, LemmaTable, casing_of
from pmikit.text.tokens.vocabulary import Coder

# Unpacking a dictionary makes it several times as quick, which pays for many words.
MANY_WORDS = 4_000
UNPACKED_BYTES, UNPACKED_ENGLISH_BYTES = 2**30, 2**27
_ENGLISH_ENDINGS = ("s", "ized")  # of the only words that simplemma's rules for English change


class Lemmatiser:
    """Gives the lemma of a word as it was typed.

    >>> english = Lemmatiser.of("en")
    >>> [english.lemma(word) for word in ("Went", "TAXES", "Wales", "US", "us")]
    ['go', 'tax', 'Wales', 'US', 'we']
    """

    def __init__(self, language: str, *, unpacked: bool = False) -> None:
        from simplemma.strategies import DefaultStrategy, RulesStrategy, dictionaries

        self._language, self._code = language, SIMPLEMMA_CODES.get(language, language)
        packed = dictionaries.LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary
        self._entries = entries = all_entries(self._code) if unpacked else packed(self._code)
        self._get, self._lower = entries.get, Folding(lower=True, language=language)
        # The strategy refers to itself, so it would hold the entries until garbage is collected.
        self._strategy = DefaultStrategy(dictionary_factory=weakref.proxy(self))
        self._rules = RulesStrategy()
        self._corrected = corrections.ENTRIES.get(language, {})
        self._respelled = corrections.RESPELLED.get(language, {})
        self._function_words = set[str]()
        with suppress(PmikitError):
            self._function_words = set(built_in(language))
        self._function_words -= set(map(str.lower, corrections.NOUNS.get(language, ())))
        # Most English words need one look-up, not three. These are the others.
        self._with_capitals = None
        if unpacked and language == "en":
            capitalised = filterfalse(str.islower, chain(entries, self._corrected))
            self._with_capitals = {*map(str.lower, capitalised), *self._function_words}

    @staticmethod
    @cache
    def of(language: str) -> Lemmatiser | None:
        """Open a language's dictionary for a few words, or return None if there is none."""
        return Lemmatiser(language) if has_dictionary(language) else None

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        """Give the entries to simplemma's strategies."""
        return self._entries

    def lemma(self, typed: str) -> str:
        """Return a word's lemma. One that the dictionary cannot explain is its own."""
        word = self._lower(typed)
        lower, capitalised, capitals = self.in_each_casing(word)
        lemma = capitals if typed.isupper() else capitalised if typed[:1].isupper() else lower
        return lemma or typed

    def in_each_casing(self, word: str) -> tuple[str | None, str | None, str | None]:
        """Return the lemmas of *wein*, *Wein* and *WEIN*, given the first.

        A capital may mark a name or a noun, or only the start of a sentence. So an entry with the
        capital comes first, except for a function word, and then the one without it.
        """
        if not word[:1].isalpha():  # the dictionary spells out 4th and 1990s
            return None, None, None
        english = self._language == "en"
        if english and word.endswith("'s") and word != "it's":
            stem = word[:-2]
            small, big, _ = self.in_each_casing(stem)
            return small or stem, big or stem.capitalize(), big or stem.upper()
        if self._with_capitals is not None and word not in self._with_capitals:
            small = self._entry(word) or self._guess(word)
            return small, small, small
        dotted = word.replace("i", "İ") if self._language in ("tr", "az") else word
        title = dotted[0].upper() + word[1:]
        small, big = self._entry(word), self._entry(title)
        capitals = self._entry(dotted.upper())
        if word in self._function_words:
            small = small or word
            return small, small, capitals if capitals and capitals.isupper() else small
        if not (small or big):
            small = self._guess(word)
            big = small if english else self._guess(title)
        return small or big, big or small, capitals or big or small

    def may_know(self, words: list[str]) -> Iterable[int]:
        """Pick out the words that are worth looking up. In English most rare ones are not."""
        if self._with_capitals is None:
            return range(len(words))
        entries = self._entries
        changed = compress(entries, map(ne, entries, entries.values()))
        listed = self._with_capitals.union(self._corrected, changed)
        return [
            n
            for n, word in enumerate(words)
            if word in listed or (word.endswith(_ENGLISH_ENDINGS) and word not in entries)
        ]

    def _entry(self, typed: str) -> str | None:
        lemma = self._corrected.get(typed) or self._get(typed)
        if lemma and lemma != typed:
            lemma = self._respelled.get(lemma, lemma)
        return typed if lemma and "|" in lemma else lemma  # er|es|sie

    def _guess(self, typed: str) -> str | None:
        """Try simplemma's rules for endings, prefixes, compounds and clitics."""
        if self._language != "en":
            return self._strategy.get_lemma(typed, self._code)
        return self._rules.get_lemma(typed, "en") if typed.endswith(_ENGLISH_ENDINGS) else None


def _lemmatiser_for(language: str | None, words: int) -> Lemmatiser | None:
    if not (language and words and has_dictionary(language)):
        return None
    needed = UNPACKED_ENGLISH_BYTES if language == "en" else UNPACKED_BYTES
    if words >= MANY_WORDS and current().free() > needed:
        return Lemmatiser(language, unpacked=True)
    return Lemmatiser.of(language)


def look_up(words: Labels, language: str | None, listed: Mapping[str, str]) -> LemmaTable:
    """Find a vocabulary's lemmas. Those that a user has `listed` come before a dictionary's."""
    folding, lemmatiser = words.folding, _lemmatiser_for(language, len(words))
    by_list = listed_by_casing(listed, folding)
    rows, found = [], list[str]()
    spelled = list(words)
    is_sifted = folding.lower and not listed
    for row in lemmatiser.may_know(spelled) if lemmatiser and is_sifted else range(len(spelled)):
        word = spelled[row]
        lemmas: tuple[str | None, ...] = (None, None, None)
        if lemmatiser and folding.lower:
            lemmas = lemmatiser.in_each_casing(word)
        elif lemmatiser:
            lemmas = (lemmatiser.lemma(word),) * len(CASINGS)
        if word in by_list:
            lemmas = tuple(own or other for own, other in zip(by_list[word], lemmas, strict=True))
        if any(lemmas) and lemmas.count(word) < len(CASINGS):
            rows.append(row)
            found += [lemma or word for lemma in lemmas]
    del lemmatiser
    typed, coder = Coder(), Coder()
    as_typed = typed.code(found)
    folded = coder.code(folding("\0".join(typed.known)).split("\0"))[as_typed]
    codes = np.full((len(words), len(CASINGS)), ITSELF, np.int32)
    codes[rows] = folded.reshape(-1, len(CASINGS))
    return LemmaTable(Labels(words.data), Labels.of(coder.known), codes)


def listed_by_casing(listed: Mapping[str, str], folding: Folding) -> dict[str, list[str | None]]:
    """Return a list's lemmas for each counted word, in each casing.

    An entry in lower case holds for every casing that has no entry of its own. One with a capital
    holds only where the text has a capital.
    """
    lower = Folding(lower=True, language=folding.language)
    rows: dict[str, list[str | None]] = {}
    for typed, lemma in sorted(listed.items(), key=lambda entry: casing_of(entry[0])):
        first = casing_of(typed) if len(typed) > 1 else min(casing_of(typed), CAPITALISED)
        word = lower(typed)
        spellings = [word, word.capitalize(), word.upper()][first:]
        for key in [word] if folding.lower else [*spellings, folding(typed)]:
            row = rows.setdefault(key, [None] * len(CASINGS))
            start = first if folding.lower else 0
            row[start:] = [lemma] * len(row[start:])
    return rows
