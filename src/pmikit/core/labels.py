"""A long list of strings that opens at once, and finds a word as a user would type it."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import Any, Self, TypeAlias, overload

import numpy as np

from pmikit.core.arrays import CHUNK, Array, chunks, ranges
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.folding import KEEP_CASE, Folding
from pmikit.core.options import string
from pmikit.core.wording import command_name, if_offered

COMPLETING = "Type its first letters in the search box to see the words that start so."
WhyAbsent: TypeAlias = Callable[[str], UnknownWordError | None]
SUGGESTED_FROM = 100_000  # close spellings are sought among this many of the first labels
FEW_SEARCHES = 50  # after so many, an index repays its making


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Labels(Sequence[str]):
    """Words or contexts, in order. It behaves as a read-only list of strings.

    The strings are held as UTF-8, each ended by a zero byte, so that a saved list can be
    memory-mapped and searched without making a Python object for every word. The error for
    an absent word is what `why_absent` says of it, or else close spellings and the `caveat`.
    """

    def __init__(
        self,
        data: Array,
        *,
        folding: Folding = KEEP_CASE,
        why_absent: WhyAbsent | None = None,
        caveat: str = "",
    ) -> None:
        self.data = data
        self.folding = folding
        self.why_absent = why_absent
        self.caveat = caveat

    @classmethod
    def of(cls, strings: Iterable[str], *, folding: Folding = KEEP_CASE) -> Self:
        """Pack some strings."""
        strings = list(strings)
        joined = "\0".join([*strings, ""])
        if joined.count("\0") != len(strings):
            culprit = next(string for string in strings if "\0" in string)
            raise InputError(f"{culprit!r} holds a NUL character, which no word may. Remove it.")
        return cls(np.frombuffer(_encode(joined), np.uint8), folding=folding)

    @cached_property
    def _starts(self) -> Array:
        ends = [np.flatnonzero(chunk == 0) + start + 1 for start, chunk in chunks(self.data)]
        return np.concatenate([np.zeros(1, np.int64), *ends])

    @cached_property
    def _bytes(self) -> bytes:
        return b"\0" + self.data.tobytes()

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {label: index for index, label in enumerate(self)}

    @cached_property
    def _alphabetical(self) -> tuple[list[str], Array]:
        labels = list(self)
        order = sorted(range(len(labels)), key=labels.__getitem__)
        return [labels[place] for place in order], np.array(order, np.int64)

    def __getstate__(self) -> dict[str, Any]:
        """Pickle the strings alone: `why_absent` would take the whole corpus along."""
        return {
            "data": self.data,
            "folding": self.folding,
            "why_absent": None,
            "caveat": self.caveat,
        }

    def __len__(self) -> int:
        return len(self._starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return list(self.take(np.arange(*index.indices(len(self)))))
        index = range(len(self))[index]
        piece = self.data[self._starts[index] : self._starts[index + 1] - 1]
        return piece.tobytes().decode("utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return iter(self.data.tobytes().decode("utf-8", "surrogatepass").split("\0")[:-1])

    def __contains__(self, label: object) -> bool:
        return isinstance(label, str) and self._exact(label) is not None

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Labels):
            return np.array_equal(self.data, other.data)
        return isinstance(other, list | tuple) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        return repr(self[:]) if len(self) <= 30 else f"{self[:10]!r} and {len(self) - 10:,} more"

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        """Return the place of a label, as a list would."""
        found = self._exact(value) if isinstance(value, str) else None
        if found is None or found not in range(len(self))[start:stop]:
            raise ValueError(f"{value!r} is not in the list")
        return found

    def byte_lengths(self) -> Array:
        """Return the length of each label in UTF-8."""
        return np.diff(self._starts) - 1

    def take(self, ids: Array, why_absent: WhyAbsent | None = None) -> Labels:
        """Return the labels at some places."""
        ids = np.asarray(ids, np.int64)
        starts = self._starts[ids]
        lengths = self._starts[ids + 1] - starts
        if lengths.max(initial=0) > CHUNK:  # an index would take many times the bytes themselves
            spans = zip(starts.tolist(), lengths.tolist(), strict=True)
            data = np.concatenate([self.data[start : start + length] for start, length in spans])
        else:
            data = self.data[ranges(starts, lengths)]
        return Labels(data, folding=self.folding, why_absent=why_absent)

    def _is_often(self, counter: str) -> bool:
        self.__dict__[counter] = times = self.__dict__.get(counter, 0) + 1
        return bool(times > FEW_SEARCHES)

    def _exact(self, label: str) -> int | None:
        # One search of the bytes is quicker than making the dictionary, but many are not.
        if self._is_often("_searches"):
            return self._ids.get(label)
        offset = -1 if "\0" in label else self._bytes.find(b"\0" + _encode(label) + b"\0")
        return None if offset < 0 else int(np.searchsorted(self._starts, offset))

    def find(self, word: str) -> int | None:
        """Return the place of a word, as typed or as the tokeniser would have written it."""
        found = self._exact(string("word", word))
        return self._exact(self.folding(word.strip())) if found is None else found

    def places(self, labels: Sequence[str]) -> Array:
        """Return the place of each of some labels, exactly as it is; -1 for one that is absent."""
        return np.fromiter(map(self._ids.get, labels, repeat(-1)), np.int64, len(labels))

    def find_all(self, words: Iterable[str]) -> dict[str, int | None]:
        """Return what `find` would for each word, in one pass over the labels."""
        forms = {word: self.folding(word.strip()) for word in words}
        wanted = {*forms, *forms.values()}
        places = {label: place for place, label in enumerate(self) if label in wanted}
        return {word: places.get(word, places.get(form)) for word, form in forms.items()}

    def _as_counted(self, word: str) -> str:
        """Drop an elided word, and join the words of a phrase."""
        return "_".join(self.folding.unelided(word.strip()).split())

    def lookup(self, word: str) -> int | None:
        """Do as `find`, and also take *new york* for *new_york*, and *l'école* for *école*."""
        found = self.find(word)
        return self.find(self._as_counted(word)) if found is None else found

    def locate(self, word: str) -> int:
        """Return the place of a word, or raise an error that says why it is absent."""
        found = self.lookup(word)
        if found is not None:
            return found
        word = self.folding.unelided(word)
        if self.why_absent and (
            error := self.why_absent(word) or self.why_absent(self._as_counted(word))
        ):
            raise error
        raise UnknownWordError(
            f"{word!r} is not in the vocabulary.",
            remedy=if_offered("words", f"{command_name('words')} lists the words.", COMPLETING)
            + self.caveat,
            typed=word,
            known=self._commonest(),
        )

    def _commonest(self) -> Iterator[str]:
        yield from self[:SUGGESTED_FROM]

    def matching(self, wildcard: str) -> Array:
        """Return the places of the labels that fit a wildcard: `*` is any run, `?` one letter."""
        folded = self.folding(wildcard)
        first, *rest = (re.escape(part).replace(r"\?", r"[^\0]") for part in folded.split("*"))
        # Atomic groups take each middle part at its first chance, so that nothing backtracks.
        middle = "".join(rf"(?>[^\0]*?{part})" for part in rest[:-1])
        tail = rf"[^\0]*{rest[-1]}" if rest else ""
        pattern, prefix = rf"\0{first}{middle}{tail}(?=\0)", re.split(r"[*?]", folded)[0]
        if not (prefix and self._is_often("_wildcards")):
            return self.search(pattern)
        labels, order = self._alphabetical
        low, high = (bisect_left(labels, prefix + end) for end in ("", "\U0010ffff"))
        some = np.sort(order[low:high])
        return some[self.take(some).search(pattern)] if len(some) else some

    def search(self, pattern: str) -> Array:
        """Find the labels in which a pattern starts. Each label has a zero on both sides."""
        text = self._bytes.decode("utf-8", "surrogatepass")
        found, place, seen = [], -1, 0
        for match in re.finditer(pattern, text):
            place += text.count("\0", seen, seen := match.start() + 1)
            found.append(place)
        return np.array(found, np.int64)


def is_wildcard(query: str) -> bool:
    """Tell whether a query holds `*` or `?`."""
    return "*" in query or "?" in query
