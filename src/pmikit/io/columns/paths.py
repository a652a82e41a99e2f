"""Take columns from the names of files and folders, by a pattern such as `{party}/{year}`."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import flag
from pmikit.runtime.report import first_few, plural

MOST_FIELDS = 12
_FIELD = re.compile(r"(\{[^{}/]*\}|\*)")
_PACKED = r"\.(gz|bz2|xz|zst)"
_EXTENSION = re.compile(rf"(\.(?=\d*[a-z])[a-z\d]{{1,8}})?({_PACKED})?$", re.IGNORECASE)
_ARCHIVE = re.compile(rf"\.(zip|tgz|tar({_PACKED})?)(?=/)", re.IGNORECASE)


def _pieces(pattern: str) -> list[str]:
    """Split a pattern into plain text and fields, in turn."""
    return _FIELD.split(_usual(pattern).removeprefix("./").strip("/"))


def _usual(path: str) -> str:
    return unicodedata.normalize("NFC", path).replace("\\", "/")


def names_in(pattern: str) -> list[str]:
    """List the columns that a pattern gives."""
    return [field[1:-1].strip() for field in _pieces(pattern)[1::2] if field != "*"]


def checked(name: str, value: Any) -> str:
    """Accept a pattern that has one reading."""
    pieces, names = _pieces(pattern := str(value)), names_in(pattern)
    faults = {
        "has a brace without its partner": any(set(text) & set("{}") for text in pieces[::2]),
        "needs a column's name between braces": not (names and all(names)),
        "names a column twice": len({name.casefold() for name in names}) < len(names),
        "names the column file, which every corpus has": "file" in map(str.casefold, names),
        "has two parts with nothing between them": not all(pieces[2:-1:2]),
        f"has over {MOST_FIELDS} parts": len(pieces[1::2]) > MOST_FIELDS,
    }
    for fault, found in faults.items():
        if found:
            raise OptionError(
                f'{flag(name, pattern)} {fault}. Write it as in "{{party}}/{{year}}-{{speaker}}".'
            )
    return pattern


def _expression(pattern: str) -> re.Pattern[str]:
    """Each field ends where the next text is first met, so a long name cannot take long."""
    opening, *rest = _pieces(pattern)
    steps = [
        ("[^/]*?" if field == "*" else "([^/]+?)") + re.escape(text)
        for field, text in zip(rest[::2], rest[1::2], strict=True)
    ]
    settled = "".join(f"(?>{step})" for step in steps[:-1])
    return re.compile(rf"(?:^|/){re.escape(opening)}{settled}{steps[-1]}\Z", re.IGNORECASE)


def columns_from(pattern: str, paths: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """Return each column's value for each file. `paths` gives the path of each file's name.

    >>> columns_from("{party}/{year}-*", {"a": "talks/whig/1841-harrison.txt.gz"})
    {'party': {'a': 'whig'}, 'year': {'a': '1841'}}
    """
    expression, found = _expression(pattern), {}
    for name, path in paths.items():
        whole = _usual(os.path.abspath(path))
        wholes = _ARCHIVE.sub("", whole), whole
        spellings = [*(_EXTENSION.sub("", one) for one in wholes), *wholes]
        spellings.append(os.path.splitext(whole)[0])
        if match := next(filter(None, map(expression.search, spellings)), None):
            found[name] = match.groups()
    if misfits := [name for name in paths if name not in found]:
        raise InputError(
            f"{flag('path_columns', pattern)} does not fit {plural(len(misfits), 'file')} of "
            f"{len(paths):,}: {first_few(misfits)}. The pattern describes the end of a path, "
            "without the extension. Change it, or rename or leave out what does not fit."
        )
    return {
        column: {name: values[place].strip() for name, values in found.items()}
        for place, column in enumerate(names_in(pattern))
    }
