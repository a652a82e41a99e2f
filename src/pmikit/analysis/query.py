"""A query: a word, a wildcard, or several of them in a row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pmikit.arrays import Array
from pmikit.corpus.tokens import Tokens
from pmikit.errors import InputError, UnknownWordError
from pmikit.labels import Labels, is_wildcard


def matching_ids(words: Labels, part: str) -> Array:
    """Return the ids that one word or wildcard stands for."""
    if words.find(part) is not None or not is_wildcard(part):
        return np.array([words.locate(part)])
    if not len(found := words.matching(part)):
        raise UnknownWordError(
            f"no word fits {part!r}. In a wildcard, * is any run and ? one letter."
        )
    return found


@dataclass(frozen=True, eq=False)
class Query:
    """The ids that may stand at each place of a run of tokens."""

    text: str
    places: list[Array]

    @classmethod
    def parse(cls, words: Labels, text: str) -> Query:
        """Read a query. A phrase that was joined into one word, or an item with a space, comes first."""
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"the query is {text!r}. Give a word, a wildcard or words in a row.")
        for whole in (text, "_".join(text.split())):
            if (found := words.find(whole)) is not None:
                return cls(words[found], [np.array([found])])
        parts = [
            piece
            for part in text.split()
            for piece in (part.split("-") if words.find(part) is None else [part])
            if piece
        ]
        return cls(text, [matching_ids(words, part) for part in parts or [text]])

    @property
    def is_word(self) -> bool:
        """Whether the query stands for a single word."""
        return len(self.places) == 1 and len(self.places[0]) == 1

    def starts(self, tokens: Tokens) -> Iterator[Array]:
        """Yield where the query occurs inside a unit, a stretch of the text at a time."""
        masks = [tokens.mask(ids) for ids in self.places[1:]]
        for starts in tokens.scan(self.places[0]):
            found = starts
            for offset, mask in enumerate(masks, 1):
                found = found[mask[tokens.ids.take(found + offset, mode="clip")]]
            if masks:
                found = found[found + len(masks) < tokens.unit_starts[tokens.units_of(found) + 1]]
            yield found
