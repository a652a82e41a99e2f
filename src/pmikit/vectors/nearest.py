"""Find the words that are nearest to a word, a sum of words, a text, a vector or an analogy."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

import numpy as np

from pmikit.core.arrays import Array, best
from pmikit.core.errors import InputError, NoDirectionError, OptionError
from pmikit.core.labels import Labels
from pmikit.core.options import check_top, one_of, switch
from pmikit.core.results import Results
from pmikit.core.wording import flag, if_offered
from pmikit.runtime.report import note
from pmikit.vectors.inflections import Lemmas, distinct_from, without_forms
from pmikit.vectors.phrases import Directions

if TYPE_CHECKING:
    from pmikit.vectors.texts.reader import Encoder

Words: TypeAlias = str | Iterable[str]

EPSILON = 0.001  # of 3CosMul


class WordVectors(Protocol):
    """What this module needs of `Vectors`."""

    @property
    def words(self) -> Labels:
        """The words."""

    @property
    def lengths(self) -> Array:
        """The length of each vector."""

    @property
    def dim(self) -> int:
        """The width of a vector."""

    @property
    def encoder(self) -> Encoder:
        """What reads a text."""

    def cosines(self, vector: Array) -> Array:
        """Return each word's cosine with a vector."""

    def direction(self, word: str) -> Array:
        """Return a word's vector at length one."""

    def text_vector(self, text: Words) -> Array:
        """Return a text's vector."""


@dataclass(frozen=True)
class Neighbour:
    """A word, and its cosine with the one asked about."""

    word: str
    cosine: float


@dataclass(frozen=True)
class Answer:
    """A word that may complete an analogy, its score, and its cosine with b - a + c."""

    word: str
    score: float
    cosine: float

    unprinted = ("cosine",)


def multiplied(a: Array, b: Array, c: Array) -> Array:
    """3CosMul of the cosines with each of three words (Levy and Goldberg 2014)."""
    scores: Array = (1 + b) * (1 + c) / (2 * (1 + a) + 4 * EPSILON)
    return scores


def no_direction(word: str) -> NoDirectionError:
    """Describe a word whose vector or row is all zeros."""
    remedy = if_offered(
        "shift", f"Lower {flag('shift')}, raise {flag('dim')}, or add text.", "Add text."
    )
    return NoDirectionError(
        f"{word!r} has no direction, so it has no angle to any other word: its row is empty, or "
        f"lies outside the dimensions that were kept. {remedy}"
    )


def nearest(words: Labels, cosines: Array, usable: Array, top: int | None) -> Results[Neighbour]:
    """List the usable words with the highest cosines."""
    candidates = np.flatnonzero(usable)
    chosen = candidates[best(cosines[candidates], check_top(top))]
    return Results(Neighbour, map(Neighbour, words.take(chosen), cosines[chosen].tolist()))


def remark_on_minus(text: str, advice: str = "") -> None:
    """Say that a word after a minus sign is not taken away."""
    if negated := re.search(r"(?<!\S)-([^\W\d]\w*)", text):
        note(f"negation is not understood, so {negated[1]!r} counts as an ordinary word.{advice}")


def _others(vectors: WordVectors, words: Iterable[str]) -> Array:
    """Mark the words that may be an answer: those with a direction that were not asked about."""
    usable: Array = vectors.lengths > 0
    usable[[id for id in map(vectors.words.lookup, words) if id is not None]] = False
    return usable


def _as_listed(words: Labels, word: str) -> str:
    id = words.lookup(word)
    return word if id is None else words[id]


def _at_length_one(vector: Any, dim: int) -> Array:
    flat = isinstance(vector, Iterable) and all(isinstance(item, Real) for item in vector)
    vector = np.asarray(vector if flat else [])
    numbers = vector.dtype.kind in "fiu" and vector.shape == (dim,)
    if not (numbers and np.isfinite(vector).all() and vector.any()):
        raise InputError(f"expected a word, or {dim} finite numbers that are not all zero.")
    return np.asarray(vector / np.linalg.norm(vector.astype(np.float64)))


def _terms(given: Any) -> list[Any]:
    """List the words and the vectors that were given: one of either, or several."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    items = list(given)
    return [items] if items and all(isinstance(item, Real) for item in items) else items


def words_among(given: Any) -> list[str]:
    """List the words of a query, without its vectors."""
    return [term for term in _terms(given) if isinstance(term, str)]


def one_word(what: str, word: Any, minus: Any, switches: Mapping[str, bool]) -> str:
    """Return the word of a query, for `what` takes only a single word that has been counted."""
    terms = _terms(word)
    asked = [flag(name, True) for name, on in switches.items() if on]
    if _terms(minus):
        asked.append(flag("minus"))
    if len(terms) != 1 or not isinstance(terms[0], str):
        asked.append("a second word" if len(terms) > 1 else "a vector")
    if asked:
        raise OptionError(f"{what} and {asked[0]} do not go together. Give only one.")
    return str(terms[0])


def similar(
    vectors: WordVectors,
    word: Words | Array,
    top: int | None,
    *,
    minus: Words | Array,
    text: bool,
    distinct: bool,
    directions: Directions,
    lemmas: Callable[[], Lemmas],
) -> Results[Neighbour]:
    """List the words that are nearest to the sum of some directions, less some others.

    The words of a phrase are left out with all their forms, since *attacks* is near *heart attack*
    only as a piece of its plural. `lemmas` is called only for that, and for `distinct`.
    """

    def direction(term: Any) -> Array:
        return directions(term) if isinstance(term, str) else _at_length_one(term, vectors.dim)

    top, added, taken = check_top(top), _terms(word), _terms(minus)
    typed, unlisted = list[str](), list[str]()
    if switch("text", text):
        if not all(isinstance(term, str) for term in added):
            raise InputError(f"{flag('text', True)} was given what is not a string. Leave it out.")
        whole = " ".join(added)
        remark_on_minus(whole, f" To take a word away, use {flag('minus')}.")
        typed = re.findall(r"[\w']+", whole)
        given = word if isinstance(word, str) else added
        added = [vectors.text_vector(given)]
        unlisted = vectors.encoder.beside_the_point(given)
    total = sum(map(direction, added), np.zeros(vectors.dim)) - sum(map(direction, taken))
    if not added or np.allclose(total, 0):
        raise InputError("these words add up to nothing. Name one that is not taken away.")
    named = [_as_listed(vectors.words, t) for t in (*added, *taken) if isinstance(t, str)]
    usable = _others(vectors, [*named, *unlisted])
    found = partial(nearest, vectors.words, vectors.cosines(total), usable)
    inner = directions.inner_words(named)
    if not switch("distinct", distinct):
        return without_forms(inner, found, top, lemmas)
    if not named and not typed:
        raise InputError(
            f"{flag('distinct', True)} needs a word, whose forms it leaves out. Leave it out."
        )
    return distinct_from([*named, *typed, *inner], found, top, lemmas())


def analogy(
    vectors: WordVectors,
    words: Sequence[str],
    method: str,
    top: int | None,
    directions: Directions,
) -> Results[Answer]:
    """Complete an analogy of three words, by 3CosAdd or 3CosMul."""
    a, b, c = map(directions, words)
    scores = cosines = vectors.cosines(b - a + c)
    if one_of("add", "mul")("method", str(method).lower().removeprefix("3cos")) == "mul":
        scores = multiplied(*map(vectors.cosines, (a, b, c)))
    candidates = np.flatnonzero(_others(vectors, [*words, *directions.inner_words(words)]))
    chosen = candidates[best(scores[candidates], check_top(top))]
    columns = vectors.words.take(chosen), scores[chosen].tolist(), cosines[chosen].tolist()
    return Results(Answer, map(Answer, *columns))
