"""Leave the other forms of a word out of its neighbours."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import combinations, islice
from typing import Protocol, TypeAlias, TypeVar

import numpy as np

from pmikit.core.labels import Labels
from pmikit.core.options import check_top
from pmikit.core.results import Results
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.runtime.report import keeping_notes, note
from pmikit.text.tokens.layers import counted_layer


class HasWord(Protocol):
    """A row of results about one word."""

    @property
    def word(self) -> str:
        """The word."""


Row = TypeVar("Row", bound=HasWord)
Lemmas: TypeAlias = Callable[[str], list[str]]  # those that a word may be a form of

SPARE = 200  # neighbours, which are nearly always enough to make up for those left out


def by_corpus(corpus: Corpus) -> Lemmas:
    """Look lemmas up in a corpus that has them. In annotated text a word has its commonest."""
    if counted_layer(corpus.reading) not in ("word", None):
        return lambda word: []
    if table := corpus.lemma_table:
        return lambda word: table.of_word(corpus.words.folding(word))
    layer = corpus.layers["lemma"]

    def commonest(word: str) -> list[str]:
        if (id := corpus.words.find(word)) is None or not corpus.frequencies[id]:
            return []
        codes = layer.codes[corpus.tokens.positions(np.array([id]))]
        return [layer.labels[int(np.bincount(codes).argmax())]]

    return commonest


def by_dictionary(words: Labels) -> Lemmas:
    """Look lemmas up in the dictionary of a vocabulary's language, which is found if need be."""
    from pmikit.text.dictionary import dictionary_for
    from pmikit.text.lemmas.lemmatiser import Lemmatiser

    language = words.folding.language
    if language is None and (dictionary := dictionary_for(words)):
        language = dictionary.language
    if not (lemmatiser := language and Lemmatiser.of(language)):
        note(
            f"there is no dictionary for these words, so {flag('distinct', True)} leaves out only "
            f"those that differ in capitals. {flag('lemma_list')} gives lemmas to a build."
        )
        return lambda word: []
    return lambda word: [lemma for lemma in lemmatiser.in_each_casing(word.lower()) if lemma]


def share_a_lemma(words: list[str], lemmas: Lemmas) -> bool:
    """Tell whether two of some different words are forms of one lemma."""
    kin = [{one.lower() for one in (word, *lemmas(word))} for word in set(map(str.strip, words))]
    return any(first & second for first, second in combinations(kin, 2))


def distinct_from(
    words: list[str], nearest: Callable[[int | None], Results[Row]], top: int | None, lemmas: Lemmas
) -> Results[Row]:
    """List the `top` of `nearest` that share a lemma with none of some words."""
    top = check_top(top)

    @cache
    def kin(word: str) -> set[str]:
        return {one.lower() for one in (word, *lemmas(word))}

    asked = {lemma for word in words for lemma in kin(word.strip())}

    def unlike(found: Results[Row]) -> Results[Row]:
        return found.with_rows(islice((r for r in found if asked.isdisjoint(kin(r.word))), top))

    kept = unlike(found := nearest(top and top + SPARE))
    return unlike(nearest(None)) if top and len(kept) < top == len(found) - SPARE else kept


def without_forms(
    words: list[str],
    nearest: Callable[[int | None], Results[Row]],
    top: int | None,
    lemmas: Callable[[], Lemmas],
) -> Results[Row]:
    """Do as `distinct_from` for the words of phrases, if there are any."""
    if not words:
        return nearest(top)
    with keeping_notes():  # nobody asked for a dictionary, so nobody is told that there is none
        found = lemmas()
    return distinct_from(words, nearest, top, found)
