"""The words of a language and their lemmas, from simplemma's dictionaries."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from pmikit.core.arrays import Array
from pmikit.core.labels import Labels
from pmikit.runtime.user_cache import kept

SAMPLE = 400  # words, by which a language is told
SIMPLEMMA_CODES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}


def has_dictionary(language: str | None) -> bool:
    """Tell whether there are lemmas for a language."""
    if language is None:
        return False
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    return SIMPLEMMA_CODES.get(language, language) in SUPPORTED_LANGUAGES


def all_entries(code: str) -> dict[str, str]:
    """Unpack the whole dictionary of one of simplemma's codes. Its text is kept for later runs."""
    import simplemma
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    def unpack() -> list[Array]:
        entries = DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code)
        return [
            Labels.of(words := list(entries)).data,
            Labels.of(map(entries.__getitem__, words)).data,
        ]

    arrays = kept(f"simplemma-{simplemma.__version__}-{code}", ("words", "lemmas"), unpack)
    return dict(zip(*map(Labels, arrays), strict=True))


class Dictionary:
    """One language's words. They stay packed in memory, and each is unpacked when asked for.

    >>> english = Dictionary.of("en")
    >>> english.lemma("sending"), english.lemma("sendnig")
    ('send', None)
    """

    def __init__(self, language: str) -> None:
        from simplemma.strategies import DictionaryLookupStrategy
        from simplemma.strategies.dictionaries import LOW_MEMORY_DICTIONARY_FACTORY

        self.language, self._code = language, SIMPLEMMA_CODES.get(language, language)
        LOW_MEMORY_DICTIONARY_FACTORY.get_dictionary(self._code)
        self._lookup = DictionaryLookupStrategy(LOW_MEMORY_DICTIONARY_FACTORY)

    @staticmethod
    @cache
    def of(language: str) -> Dictionary | None:
        """Open the dictionary for a language's code, or return None if there is none."""
        try:
            return Dictionary(language)
        except ValueError:
            return None

    def lemma(self, word: str) -> str | None:
        """Return the lemma of a word, with or without a capital; None if it is not listed."""
        return self._lookup.get_lemma(word, self._code)


def dictionary_for(words: Sequence[str]) -> Dictionary | None:
    """Find the dictionary for words that came with no language, given the most frequent first."""
    from pmikit.text.identify import likeliest

    language = likeliest(" ".join(words[:SAMPLE]))
    return Dictionary.of(language) if language else None
