"""A stop list that can be applied but not read, for what is made to be shared."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pmikit.core.folding import Folding

HIDDEN = "hidden_stopwords"  # the key among the settings of reading


def _digest(word: str) -> str:
    data = word.encode("utf-8", "surrogatepass")
    return hashlib.blake2b(data, digest_size=8, person=b"pmikit stop word").hexdigest()


@dataclass(frozen=True, repr=False)
class HiddenWords:
    """The digests of some words. `in` tells whether a word is one of them."""

    digests: frozenset[str]

    @classmethod
    def of(cls, words: Iterable[str], folding: Folding) -> HiddenWords:
        """Hide some words, in the form in which they are counted."""
        return cls(frozenset(_digest(folding(word.strip())) for word in words))

    @classmethod
    def in_reading(cls, reading: Mapping[str, Any], folding: Folding) -> HiddenWords:
        """Return the stop words among the settings of some vectors, hidden already or not."""
        plain = cls.of(reading.get("stopwords") or (), folding)
        return cls(plain.digests.union(reading.get(HIDDEN) or ()))

    def __contains__(self, word: str) -> bool:
        return bool(self.digests) and _digest(word) in self.digests

    def __repr__(self) -> str:
        return f"<{len(self.digests):,} hidden words>"


def shareable(reading: Mapping[str, Any] | None, folding: Folding) -> dict[str, Any] | None:
    """Return some settings without their stop words, or the name of a tokenising function."""
    if reading is None:
        return None
    shared = {name: value for name, value in reading.items() if name not in ("stopwords", HIDDEN)}
    if str(shared.get("tokenizer")).startswith("function"):
        shared["tokenizer"] = "function"
    digests = HiddenWords.in_reading(reading, folding).digests
    return shared | ({HIDDEN: sorted(digests)} if digests else {})
