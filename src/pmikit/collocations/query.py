"""A query: a word, a wildcard, or several of them in a row."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pmikit.arrays import Array
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.languages import ELIDED
from pmikit.corpus.tokens import Tokens
from pmikit.errors import InputError, UnknownWordError
from pmikit.labels import Labels, is_wildcard

BETWEEN_WORDS = r"[-\u2013\u2014!/&()]+"
PUNCTUATION = BETWEEN_WORDS + r'|[.,;:"]+'
ELISION = r"(?<=['\u2019])|"


def matching_ids(words: Labels, part: str) -> Array:
    """Return the ids that one word or wildcard stands for."""
    if words.find(part) is not None or not is_wildcard(part):
        return np.array([words.locate(part)])
    if not len(found := words.matching(part)):
        raise UnknownWordError(
            f"no word fits {part!r}. In a wildcard, * is any run and ? one letter."
        )
    return found


def check_query(text: str) -> str:
    """Refuse a query with nothing in it."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the query is {text!r}. Give a word, a wildcard or words in a row.")
    return text


def _pieces(words: Labels, part: str) -> list[str]:
    """Split text such as `anti-U.S.` or `l'école` as little as will give words."""
    splits = [[part]]
    elision = ELISION * (words.folding.language in ELIDED)
    for separator in (elision + BETWEEN_WORDS, PUNCTUATION):
        bare = (piece.strip('.,;:"') for piece in re.split(separator, part))
        splits.append([piece for piece in bare if piece] or [part])
    splits.append([piece.strip("'\u2018\u2019") or piece for piece in splits[1]])
    for pieces in splits:
        if all(words.find(piece) is not None or len(words.matching(piece)) for piece in pieces):
            return pieces
    return splits[1]


def _join(words: Labels, parts: list[str]) -> Iterator[str]:
    """Join the longest runs that are words, from the left, as the corpus's phrases were joined."""
    while parts:
        lengths = range(len(parts), 1, -1)
        length = next((n for n in lengths if words.find("_".join(parts[:n])) is not None), 1)
        yield "_".join(parts[:length])
        parts = parts[length:]


@dataclass(frozen=True, eq=False)
class Query:
    """The ids that may stand at each place of a run of tokens."""

    text: str
    places: list[Array]

    @classmethod
    def parse(cls, corpus: Corpus, text: str) -> Query:
        """Read a query. A word with a space or punctuation in it comes before its parts."""
        words, parts = corpus.words, [check_query(text)]
        if words.find(text) is None:
            parts = [piece for part in text.split() for piece in _pieces(words, part)]
        if corpus.reading.get("phrases"):
            parts = list(_join(words, parts))
        places = [matching_ids(words, part) for part in parts]
        names = (
            part if is_wildcard(part) else words[ids[0]]
            for part, ids in zip(parts, places, strict=True)
        )
        return cls(" ".join(names), places)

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
