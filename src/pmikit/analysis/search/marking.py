"""Write out a passage, and find the words in it that made it a hit."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.nearby import NEAR
from pmikit.analysis.search.query import Query
from pmikit.analysis.search.sample import Meaning, Sample
from pmikit.core.arrays import Array, edges

AT_ONCE = 100  # passages
_SPACES = re.compile(r"\s+")


class Marked(NamedTuple):
    """A passage's text, its cosine with the query, and the spans of its two kinds of mark."""

    text: str
    cosine: float | None
    matched: tuple[tuple[int, int], ...]
    near: tuple[tuple[int, int], ...]


@lru_cache(2**14)
def _parted(form: str) -> tuple[str, str, str]:
    """Part a form into its word and the punctuation around it."""
    for kinds in ("LMN", "SP"):  # a token may be an emoji, or a mark alone
        if inside := [n for n, one in enumerate(form) if unicodedata.category(one)[0] in kinds]:
            start, stop = inside[0], inside[-1] + 1
            return form[:start], _SPACES.sub(" ", form[start:stop]), form[stop:]
    return form, "", ""


def _single_spaced(text: str) -> str:
    return " ".join(f"|{text}|".split())[1:-1] if "  " in text or not text.isprintable() else text


def _written(forms: list[str], marks: list[int]) -> tuple[str, list[tuple[int, int]]]:
    """Join forms with single spaces, and give the span of the word of some of them."""
    pieces, spans, length, done, rest = list[str](), [], 0, 0, ""
    for mark in marks:
        before, word, after = _parted(forms[mark])
        gap = _single_spaced(rest + "".join(forms[done:mark]) + before)
        gap = gap if pieces else gap.lstrip()
        pieces += gap, word
        length += len(gap) + len(word)
        spans.append((length - len(word), length))
        done, rest = mark + 1, after
    return ("".join(pieces) + _single_spaced(rest + "".join(forms[done:]))).strip(), spans


def _on_typed_words(forms: list[str], marks: dict[int, bool]) -> dict[int, bool]:
    """Move each mark to the token that holds its letters: *zum* is typed once, for two tokens."""
    moved: dict[int, bool] = {}
    for place, match in marks.items():
        typed = next((at for at in range(place, -1, -1) if forms[at].strip()), None)
        if typed is not None:
            moved[typed] = match or moved.get(typed, False)
    return moved


def _marks(query: Query, sample: Sample, meaning: Meaning) -> list[dict[int, bool]]:
    """Return the tokens to mark in each span, and whether each is a match or only near."""
    nearest = meaning.nearest.take(sample.cell_spans, axis=0)
    cells = ((meaning.cosines >= NEAR) & (meaning.cosines == nearest)).any(axis=1)
    keys = np.append((sample.cell_spans << 32 | sample.cell_ids)[cells], -1)
    tokens = sample.spans << 32 | sample.ids
    near = keys[keys[:-1].searchsorted(tokens)] == tokens
    matches = np.array([*(not term.is_guess for term in query.terms), False])[sample.terms]
    if len(query.spelled):
        matches |= np.isin(sample.positions, query.spelled)
    at, marks = (near | matches).nonzero()[0], [dict[int, bool]() for _ in range(sample.count)]
    spans = sample.spans[at]
    places = at - edges(sample.lengths)[spans]
    for span, place, match in zip(*(a.tolist() for a in (spans, places, matches[at])), strict=True):
        marks[span][place] = match
    return marks


def marked(collection: Collection, query: Query, starts: Array, stops: Array) -> Iterator[Marked]:
    """Write out some passages."""
    for first in range(0, len(starts), AT_ONCE):
        some = slice(first, first + AT_ONCE)
        yield from _marked(collection, query, starts[some], stops[some])


def _marked(collection: Collection, query: Query, starts: Array, stops: Array) -> Iterator[Marked]:
    sample, forms = Sample(collection, query, starts, stops), collection.corpus.forms
    meaning, bounds = sample.meaning(), edges(sample.lengths).tolist()
    known = np.logical_and(meaning.directions.any(axis=1), meaning.asked.any()).tolist()
    closeness = np.vecdot(meaning.directions, meaning.asked).clip(-1, 1).tolist()
    typed = list(forms.labels.take(forms.codes.take(sample.positions)))
    are_baskets = collection.corpus.reading.get("format") == "baskets"
    for span, of_tokens in enumerate(_marks(query, sample, meaning)):
        own = typed[bounds[span] : bounds[span + 1]]
        marks = _on_typed_words(own, of_tokens)
        text, found = _written(own, list(marks))
        text = text.removesuffix(",") if are_baskets else text  # each item's form ends in one
        both = list(zip(found, marks.values(), strict=True))
        yield Marked(
            text,
            closeness[span] if known[span] else None,
            tuple(where for where, match in both if match),
            tuple(where for where, match in both if not match),
        )
