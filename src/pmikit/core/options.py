"""Declare an option once, with its default, its check and its help.

A group of options is a frozen dataclass that derives from `Settings`. The Python functions take its
fields as keyword arguments, the command line turns them into flags, and a model records them.
"""

from __future__ import annotations

import csv
import dataclasses
import math
import numbers
import os
import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

from pmikit.core.errors import ArgumentTypeError, OptionError, UnknownOptionError
from pmikit.core.wording import flag

PathLike: TypeAlias = str | os.PathLike[str]
Check = Callable[[str, Any], Any]


def _refusal(name: str, expected: str) -> OptionError:
    return OptionError(f"{flag(name)} must be {expected}.", option=name)


def wrong_type(name: str, expected: str, value: object) -> ArgumentTypeError:
    """Describe an argument of the wrong type."""
    given = f"{type(value).__name__} ({value!r:.60})"
    return ArgumentTypeError(f"{name}= must be {expected}, not {given}.", option=name)


def whole(low: int, high: int | None = None) -> Check:
    """Accept a whole number in a range."""

    def check(name: str, value: Any) -> int:
        if isinstance(value, str) and value.strip().removeprefix("-").isdecimal():
            value = int(value)
        if (
            isinstance(value, bool)
            or not isinstance(value, numbers.Integral)
            or not low <= int(value) <= (2**62 if high is None else high)
        ):
            span = f"of {low} or more" if high is None else f"from {low} to {high:,}"
            raise _refusal(name, f"a whole number {span}, not {value!r}")
        return int(value)

    return check


def real(low: float, high: float) -> Check:
    """Accept a finite number in a range."""

    def check(name: str, value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError):
            number = math.nan
        if not low <= number <= high:
            raise _refusal(name, f"a number from {low:g} to {high:g}, not {value!r}")
        return number

    return check


def one_of(*choices: str) -> Check:
    """Accept one of some names, in any letter case."""

    def check(name: str, value: Any) -> str:
        if str(value).lower() not in choices:
            raise _refusal(name, f"one of {', '.join(choices)}; not {value!r}")
        return str(value).lower()

    return check


def switch(name: str, value: Any) -> bool:
    """Accept True or False."""
    if not (isinstance(value, Hashable) and value in (True, False)):
        raise _refusal(name, f"True or False, not {value!r}")
    return bool(value)


def text(name: str, value: Any) -> str:
    """Accept anything that can be written as text, such as a column's name or number."""
    return str(value)


def path(name: str, value: Any) -> str:
    """Accept a path."""
    if not isinstance(value, str | os.PathLike):
        raise wrong_type(name, "a path", value)
    return str(os.fspath(value))


def as_path(value: Any) -> Path:
    """Return a path that a user gave, with any `~` expanded."""
    return Path(os.path.expanduser(path("path", value)))


def string(name: str, value: Any) -> str:
    """Accept only a string."""
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    return value


def listed(name: str, value: Any) -> list[Any]:
    """Accept a collection, or a string of words."""
    if not isinstance(value, Iterable):
        raise wrong_type(name, "a list", value)
    return value.split() if isinstance(value, str) else list(value)


def several(name: str, value: Any) -> tuple[str, ...]:
    """Accept one string or many."""
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(map(str, value)) if many else (str(value),)


def names(name: str, value: Any) -> tuple[str, ...]:
    """Accept one name or many, which may be joined by commas."""
    parts = (part.strip() for item in several(name, value) for part in item.split(","))
    return tuple(part for part in parts if part)


def cells(text: str) -> tuple[str, ...]:
    """Split names at commas, as in a row of CSV: quotation marks keep a comma in a name.

    >>> cells("year,'Place, county'"), cells("'90s,men's")
    (('year', 'Place, county'), ("'90s", "men's"))
    """
    line = text.replace("\n", " ").replace("\r", " ")
    single = '"' not in line and re.search(r"(^|,) *'[^']*,[^']*'(,|$)", line)
    row = next(csv.reader([line], quotechar="'" if single else '"', skipinitialspace=True))
    return tuple(filter(None, map(str.strip, row)))


ACCEPTED: dict[Check, str] = {
    several: "str | Iterable[str]",
    names: "str | Iterable[str]",
    path: "str | PathLike[str]",
}


def option(default: Any, check: Check, metavar: str, help: str, *, accepts: str = "") -> Any:
    """Declare a field of a `Settings` class.

    `accepts` is for a check that takes other types than the field holds.
    """
    about = {"check": check, "metavar": metavar, "help": help}
    return dataclasses.field(
        default=default, metadata=about | {"accepts": accepts or ACCEPTED.get(check)}
    )


def _choices(metavar: str) -> str:
    listed = "|" in metavar and metavar.islower()
    return f" One of: {metavar.replace('|', ', ')}." if listed else ""


class OptionSpec(NamedTuple):
    """An option as a Python function takes it."""

    name: str
    accepts: str
    default: Any
    help: str


@dataclass(frozen=True)
class Settings:
    """A group of options, checked when it is made."""

    def __post_init__(self) -> None:
        for field in dataclasses.fields(self):
            value = getattr(self, field.name)
            check = field.metadata["check"]
            value = field.default if value is None else check(field.name, value)
            object.__setattr__(self, field.name, value)

    @classmethod
    def names(cls) -> list[str]:
        """List the options."""
        return [field.name for field in dataclasses.fields(cls)]

    @classmethod
    def specs(cls, only: Iterable[str] | None = None, **defaults: Any) -> list[OptionSpec]:
        """Describe the options, or `only` some. `defaults` are those that a function overrides."""
        return [
            OptionSpec(
                field.name,
                field.metadata["accepts"] or str(field.type).removesuffix(" | None"),
                defaults.get(field.name, field.default),
                field.metadata["help"] + _choices(field.metadata["metavar"]),
            )
            for field in dataclasses.fields(cls)
            if only is None or field.name in only
        ]

    @classmethod
    def pick(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return those of `options` that belong to this group and are set."""
        return {name: options[name] for name in cls.names() if options.get(name) is not None}

    @classmethod
    def among(cls, options: Mapping[str, Any]) -> Self:
        """Make the group from keyword arguments that also hold those of other groups."""
        return cls(**cls.pick(options))

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Make the group from keyword arguments, all of which must belong to it."""
        refuse_unknown(options, cls.names())
        return cls(**options)

    def replace(self, **changes: Any) -> Self:
        """Return a copy with some options changed."""
        return dataclasses.replace(self, **changes)

    def record(self) -> dict[str, Any]:
        """Return the options as plain data."""
        values = {name: getattr(self, name) for name in self.names()}
        return {name: list(v) if isinstance(v, tuple) else v for name, v in values.items()}


def refuse_unknown(options: Iterable[str], known: Iterable[str]) -> None:
    """Raise for a keyword argument that is not an option here."""
    known = list(known)
    for name in options:
        if name not in known:
            raise UnknownOptionError(
                f"{name!r} is not an option here.",
                remedy="help() describes those that are.",
                option=name,
                typed=name,
                known=known,
            )


def check_top(top: int | None) -> int | None:
    """Check the length of a list of results; None is the whole list."""
    return None if top is None else int(whole(1)("top", top))
