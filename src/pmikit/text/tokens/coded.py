"""What a corpus keeps beside its word ids: strings as codes, and where each token came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from pmikit.core.arrays import Array, owner
from pmikit.core.labels import Labels
from pmikit.io.batch import OBJECTS
from pmikit.io.columns.cells import plain
from pmikit.io.columns.dates import day_comes_first


@dataclass(frozen=True, eq=False)
class Coded:
    """A long run of strings, held as the distinct ones and a code for each place."""

    labels: Labels
    codes: Array

    def at(self, place: int) -> str:
        """Return the string at one place."""
        return self.labels[int(self.codes[place])]

    @cached_property
    def cells(self) -> list[str]:
        """The labels of a column, in the form in which they are compared."""
        return list(map(plain, self.labels))

    @cached_property
    def day_first(self) -> bool | None:
        """Whether a column's 3/5/1950 is in May, if that can be known."""
        return day_comes_first(self.labels)


@dataclass(frozen=True, eq=False)
class Origins:
    """Where each token came from: the position at which each source and each record starts."""

    names: Labels
    nouns: Labels
    source_starts: Array
    record_starts: Array
    record_numbers: Array
    stamps: Array | None = None  # a row for each source: see `fingerprints.stamp`
    headings: dict[str, str] = field(default_factory=dict)  # the first source's `Sheet.headings`
    gaps: Labels | None = None  # each source's `Sheet.gaps`, with spaces between; none if no table
    column_types: dict[str, str] = field(default_factory=dict)  # see `types.type_of`
    left_out: dict[str, str] = field(default_factory=dict)  # the columns not kept, and why

    @property
    def known_gaps(self) -> Labels:
        """The gaps, which a model of format 1 or 2 has for no source."""
        return Labels.of([""] * len(self.names)) if self.gaps is None else self.gaps

    @cached_property
    def _read_sources(self) -> dict[int, tuple[str, Array]]:
        return {}

    def line_and_row(self, position: int) -> tuple[int, int | None]:
        """Return the number to show for a token's record, and its place in a list or data frame."""
        return next(self.places(np.array([position])))[1:]

    def places(self, positions: Array) -> Iterator[tuple[str, int, int | None]]:
        """Yield the source of each of some tokens, with what `line_and_row` gives."""
        numbers = self.record_numbers[owner(self.record_starts, positions)].tolist()
        for source, number in zip(self.sources_of(positions).tolist(), numbers, strict=True):
            if source not in self._read_sources:
                spelled = "" if self.gaps is None else self.gaps[source]
                self._read_sources[source] = self.names[source], np.array(spelled.split(), np.int64)
            name, gaps = self._read_sources[source]
            if not len(gaps):
                yield name, number, None
            else:
                row = number - int(gaps.searchsorted(number))
                yield name, row if name in OBJECTS else number, row

    @property
    def known_stamps(self) -> Array:
        """The stamps, with -1 where a source has none, as in a model of an earlier release."""
        return np.full((len(self.names), 2), -1, np.int64) if self.stamps is None else self.stamps

    def only(self, sources: Array) -> Origins:
        """Return what is known of some of the sources. The positions are left as they are."""
        return replace(
            self,
            names=self.names.take(sources),
            nouns=self.nouns.take(sources),
            stamps=None if self.stamps is None else self.stamps[sources],
            gaps=None if self.gaps is None else self.gaps.take(sources),
        )

    @cached_property
    def distinct_names(self) -> Coded:
        """The name of each source. Parts of one file share it, and another file gets a number."""
        names = list(self.names)
        if len(set(names)) < len(names):
            names = list(_numbered(names, self.known_stamps[:, 0].tolist()))
        codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return Coded(Labels.of(codes), np.array([codes[name] for name in names], np.int32))

    def sources_of(self, positions: Array) -> Array:
        """Return the source of each token."""
        return owner(self.source_starts, positions)

    def without(self, dropped: Array) -> Origins:
        """Return the origins once some tokens, none of them a source's first, are gone."""
        sources, records = self.source_starts, self.record_starts
        return replace(
            self,
            source_starts=sources - dropped.searchsorted(sources),
            record_starts=records - dropped.searchsorted(records),
        )

    def locate_all(self, positions: Array) -> Iterator[tuple[str, str, int]]:
        """Yield each token's source, what records are called there, and its record's number."""
        sources = self.sources_of(positions)
        numbers = self.record_numbers[owner(self.record_starts, positions)].tolist()
        return zip(self.names.take(sources), self.nouns.take(sources), numbers, strict=True)

    def locate(self, position: int) -> tuple[str, str, int]:
        """Do the same for one token."""
        return next(self.locate_all(np.array([position])))


def spelled_gaps(gaps: Iterable[int]) -> str:
    """Write one source's entry of `Origins.gaps`."""
    return " ".join(map(str, sorted(set(gaps))))


def _numbered(names: list[str], places: list[int]) -> Iterator[str]:
    """Tell apart the files that were given one name from different folders."""
    numbers: dict[str, dict[int, int]] = {}
    for name, place in zip(names, places, strict=True):
        known = numbers.setdefault(name, {})
        number = known.setdefault(place, len(known) + 1) if place > 0 else 1
        yield name if number == 1 else f"{name} ({number})"
