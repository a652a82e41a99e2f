"""The `Corpus` value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pmikit.arrays import Array, owner
from pmikit.corpus.tokens import Tokens
from pmikit.errors import OptionError
from pmikit.labels import Labels
from pmikit.options import several
from pmikit.runtime.report import plural


@dataclass(frozen=True, eq=False)
class Coded:
    """A long run of strings, held as the distinct ones and a code for each place."""

    labels: Labels
    codes: Array

    def at(self, place: int) -> str:
        """Return the string at one place."""
        return self.labels[int(self.codes[place])]


@dataclass(frozen=True, eq=False)
class Origins:
    """Where each token came from: the position at which each source and each record starts."""

    names: Labels
    nouns: Labels
    source_starts: Array
    record_starts: Array
    record_numbers: Array

    def locate_all(self, positions: Array) -> Iterator[tuple[str, str, int]]:
        """Yield each token's source, what records are called there, and its record's number."""
        sources = owner(self.source_starts, positions)
        numbers = self.record_numbers[owner(self.record_starts, positions)].tolist()
        return zip(self.names.take(sources), self.nouns.take(sources), numbers, strict=True)

    def locate(self, position: int) -> tuple[str, str, int]:
        """Do the same for one token."""
        return next(self.locate_all(np.array([position])))


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Tokenised text, made by `pmikit.read`, `Corpus.from_texts` or `Corpus.from_tokens`.

    It keeps every word, however rare: a minimum count belongs to counting.

    >>> corpus = Corpus.from_texts(["The cat sat.", "The dog sat."])
    >>> corpus.words
    ['sat', 'the', 'cat', 'dog']
    >>> list(corpus.units())
    [['the', 'cat', 'sat'], ['the', 'dog', 'sat']]
    """

    words: Labels  # most frequent first, and in code point order among equals
    frequencies: Array
    ids: Array
    unit_starts: Array
    forms: Coded  # each token as it was typed, with the spaces and punctuation around it
    origins: Origins
    reading: dict[str, Any]
    columns: dict[str, Coded] = field(default_factory=dict)  # one value a unit
    annotations: dict[str, Coded] = field(default_factory=dict)  # one value a token
    heads: Array | None = None  # the distance from each token to its syntactic head

    @staticmethod
    def from_texts(texts: Iterable[str], **options: Any) -> Corpus:
        """Tokenise strings, or a pandas or Arrow column. Each string is a unit."""
        from pmikit.corpus.read import from_texts

        return from_texts(texts, **options)

    @staticmethod
    def from_tokens(units: Iterable[Iterable[Any]]) -> Corpus:
        """Take lists of tokens, or spaCy documents, exactly as they are. Each is a unit."""
        from pmikit.corpus.read import from_tokens

        return from_tokens(units)

    @cached_property
    def tokens(self) -> Tokens:
        """The ids and units alone."""
        return Tokens(self.ids, self.unit_starts, len(self.frequencies), self.frequencies)

    @property
    def token_count(self) -> int:
        """The number of tokens."""
        return len(self.ids)

    @property
    def unit_count(self) -> int:
        """The number of units. A line with no word in it is not one."""
        return len(self.unit_starts) - 1

    def units(self) -> Iterable[list[str]]:
        """Yield the words of each unit."""
        words = list(self.words)
        for start, stop in zip(self.unit_starts[:-1], self.unit_starts[1:], strict=True):
            yield [words[id] for id in self.ids[start:stop].tolist()]

    def typed(self, start: int, stop: int) -> str:
        """Return a stretch of tokens as it was typed."""
        return "".join(self.forms.labels.take(self.forms.codes[start:stop]))

    def column(self, name: str) -> Coded:
        """Return a column that was kept from the input."""
        from pmikit.readers.sheet import find_column

        if not self.columns:
            raise OptionError(
                f"the corpus has no column {name!r}. Build it from a table, with "
                f"--keep-columns {name}."
            )
        names = list(self.columns)
        return self.columns[names[find_column(name, names, "the corpus")]]

    def units_where(self, where: str | Iterable[str]) -> Array:
        """Return a flag for each unit, set where its kept columns pass every test."""
        from pmikit.readers.where import Condition

        tests = several("where", where)
        passing = np.ones(self.unit_count, bool)
        for test in map(Condition.parse, tests):
            column = self.column(test.column)
            passing &= np.array([test.holds(value) for value in column.labels])[column.codes]
        if not passing.any():
            raise OptionError(f"no unit passes --where {' and '.join(tests)}. Loosen the test.")
        return passing

    def tagged(self, tags: Iterable[str]) -> Array:
        """Return a flag for each token, set where its part of speech is one of `tags`."""
        if "tag" not in self.annotations:
            raise OptionError("--pos needs parts of speech. Build the model from CoNLL-U.")
        known = self.annotations["tag"]
        names = [name.upper() for name in known.labels]
        for tag in tags:
            if tag.upper() not in names:
                raise OptionError(
                    f"no token is tagged {tag!r}. The tags: {', '.join(sorted(names))}."
                )
        flags: Array = np.isin(names, [tag.upper() for tag in tags])[known.codes]
        return flags

    def __repr__(self) -> str:
        sizes = (self.token_count, "token"), (self.unit_count, "unit"), (len(self.words), "word")
        return f"<Corpus: {', '.join(plural(*size) for size in sizes)}>"
