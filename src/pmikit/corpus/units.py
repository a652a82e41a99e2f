"""Find where units start: at each record, paragraph, sentence or file."""

from __future__ import annotations

import numpy as np
import regex

from pmikit.arrays import Array, chunks, owner
from pmikit.corpus.coded import Coded, Origins
from pmikit.corpus.rules import STARTS

_TITLES = "Mr|Mrs|Ms|Messrs|Dr|Prof|St|Rev|Gen|Col|Capt|Lt|Sgt|Hon|Mt|Mme|Mlle|Hr|Fr|Nr|vs|cf"
_STOP = rf"[^{STARTS}]*$"
_ENDS = regex.compile(rf"(?r)[.!?\u2026\u061f\u06d4]{_STOP}")
_ALWAYS_ENDS = regex.compile(rf"(?r)[\u3002\uff01\uff1f\u0964\u0965]{_STOP}")
_ABBREVIATION = regex.compile(rf"[^{STARTS}]*(?:{_TITLES}|(?!I\.)[\p{{Lu}}\p{{Ll}}])\.\s*")
_LOWER = regex.compile(rf"[^{STARTS}]*\p{{Ll}}")

ENDS, ALWAYS_ENDS, SPACE_AFTER, SPACE_BEFORE, LOWER = 1, 2, 4, 8, 16


def _flags(form: str) -> int:
    flags = SPACE_BEFORE * form[:1].isspace() + SPACE_AFTER * form[-1:].isspace()
    flags += LOWER * bool(_LOWER.match(form))
    if form[-1:].isalnum():
        return flags
    ends = _ENDS.search(form) and not _ABBREVIATION.fullmatch(form)
    return flags + ENDS * bool(ends) + ALWAYS_ENDS * bool(_ALWAYS_ENDS.search(form))


def _sentence_starts(forms: Coded, *, cased: bool) -> Array:
    """A stop and a space end a sentence, but not after a title or initial or before lower case."""
    flags = np.fromiter(map(_flags, forms.labels), np.uint8, len(forms.labels))
    if not cased:
        flags &= ~np.uint8(LOWER)
    found = [np.empty(0, np.int64)]
    for start, chunk in chunks(forms.codes[1:]):
        before, after = flags[forms.codes[start : start + len(chunk)]], flags[chunk]
        spaced = (before & SPACE_AFTER > 0) | (after & SPACE_BEFORE > 0)
        stops = (before & ENDS > 0) & spaced & (after & LOWER == 0)
        found.append(np.flatnonzero(stops | (before & ALWAYS_ENDS > 0)) + start + 1)
    return np.concatenate(found)


def unit_starts(unit: str, origins: Origins, flowing: Array, forms: Coded) -> Array:
    """Return the position at which each unit starts, and then the number of tokens.

    `flowing` says of each source whether its lines run on; elsewhere a record always ends a unit.
    """
    starts = origins.source_starts if unit == "file" else origins.record_starts
    if unit in ("paragraph", "sentence"):
        follows = np.diff(origins.record_numbers, prepend=-1) == 1
        sources = owner(origins.source_starts, starts)
        starts = starts[~(follows & flowing[sources] & (starts != origins.source_starts[sources]))]
    if unit == "sentence":
        cased = any(form != form.lower() for form in forms.labels[:10_000])
        starts = np.union1d(starts, _sentence_starts(forms, cased=cased))
    return np.append(starts, len(forms.codes))
