"""The parameters of a request. The library checks their values; only sizes are capped here."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pmikit.core.errors import InputError, OptionError
from pmikit.core.labels import Labels
from pmikit.core.wording import flag

LONGEST_WORD = 1000  # characters of a word or a query


def split_labels(text: str, labels: Labels, marks: tuple[str, ...] = (", ", ",", " ")) -> list[str]:
    """Split a list at commas or spaces, except inside a label such as `1,000` or `whole milk`."""
    whole = text.strip()
    if not marks or labels.find(whole) is not None:
        return [whole] if whole else []
    if marks[0] == "," and all(labels.find(part) is not None for part in text.split()):
        return text.split()
    return [word for part in text.split(marks[0]) for word in split_labels(part, labels, marks[1:])]


def _as_number(text: str) -> Any:
    if re.fullmatch("[0-9]{1,12}", text):
        return int(text)
    return float(text) if re.fullmatch(r"[0-9]{1,12}\.[0-9]+", text) else text


@dataclass(frozen=True)
class Parameters:
    """Names and values, in a form that can be the key of a cache."""

    items: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, parameters: Mapping[str, str]) -> Parameters:
        """Keep the parameters that are not blank."""
        return cls(frozenset((name, text) for name, text in parameters.items() if text.strip()))

    def get(self, name: str) -> str | None:
        """Return a value, if it was given."""
        return dict(self.items).get(name)

    def options(self, *names: str) -> dict[str, Any]:
        """Return those of some options that were given. None of them may name a file."""
        return {name: text for name, text in self.items if name in names}

    def numbers(self, *names: str) -> dict[str, Any]:
        """Do the same, with numbers as numbers, so that a citation reads well."""
        return {name: _as_number(text) for name, text in sorted(self.options(*names).items())}

    def lines(self, name: str) -> tuple[str, ...]:
        """Return a value's lines, such as the tests of a filter."""
        return tuple(filter(None, map(str.strip, (self.get(name) or "").split("\n"))))

    def word(self, name: str = "word") -> str:
        """Return a word or a query that must be there."""
        text = self.get(name)
        if text is None or len(text) > LONGEST_WORD:
            raise InputError(f"{name} must have from 1 to {LONGEST_WORD} characters. Type one.")
        return text

    def number(self, name: str, default: int, most: int) -> int:
        """Return a size."""
        text = self.get(name)
        if text is None:
            return default
        if not re.fullmatch("[0-9]{1,9}", text) or not 1 <= int(text) <= most:
            raise OptionError(
                f"{flag(name)} must be a whole number from 1 to {most:,}, not {text!r}."
            )
        return int(text)

    def span(self, most: int = 50) -> dict[str, Any]:
        """Return the options for another window, if one was asked for."""
        return {"window": self.number("window", 0, most)} if self.get("window") else {}

    def listed(self, name: str, labels: Labels) -> list[str] | None:
        """Return a list of labels, if one was given."""
        return split_labels(self.get(name) or "", labels) or None
