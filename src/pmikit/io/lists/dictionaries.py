"""Dictionaries: named groups of queries, read as groups are but with each query whole."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pmikit.core.errors import InputError
from pmikit.io.files.file import File, one_file
from pmikit.io.lists import topics
from pmikit.io.lists.groups import merged_groups, of_headed_table, read_groups
from pmikit.io.lists.word_lists import content_lines, read_json
from pmikit.runtime.report import note

_STRING = r'"(?:\\.|[^"\\])*"'
# What no separator cuts: quotation marks, and the brackets and braces of CQL.
_WHOLE = re.compile(rf'{_STRING}|\[(?:{_STRING}|[^]["])*\]|\{{[\d, ]*\}}')
_PLACE = r"\(*\[_*\][^\s\[]*"  # of CQL, with what is inside its brackets hidden
_SEPARATORS = ("\t", ";", ",", " | ")
_REGULAR = re.compile(r"\.[*+?]|[\[\\(]")


def _unquoted(entry: str) -> str:
    """Take off a table's quotation marks, or those that hold a phrase together; but not CQL's."""
    if entry.count('"') % 2:
        return entry.strip('"')
    if not re.fullmatch(r'"(?:[^"]|"")*"', entry):
        return entry
    inside = entry[1:-1].replace('""', '"')
    return entry if _REGULAR.search(inside) and '"' not in inside else inside


def split_entries(line: str) -> list[str]:
    """Split on the first of tabs, semicolons, commas and bars that the line has, or on spaces."""
    line = line.strip()
    if re.match(r"-\s", line):  # an item of a list in YAML
        return [_unquoted(re.sub(r"^'(.*)'$", r"\1", line[1:].strip()))]
    if re.fullmatch(r"\[[^][=]+\]", line):  # a whole list
        line = line[1:-1] + ","
    hidden = _WHOLE.sub(lambda part: part[0][0] + "_" * (len(part[0]) - 2) + part[0][-1], line)
    if separator := next((one for one in _SEPARATORS if one in hidden), None):
        spans = re.finditer(r"[^\n]+", hidden.replace(separator, "\n" * len(separator)))
    else:
        spans = re.finditer(rf"{_PLACE}(?:\s*{_PLACE})*(?!\S)|\S+", hidden)
    entries = (_unquoted(line[slice(*span.span())].strip()) for span in spans)
    return [" ".join(entry.split()) for entry in entries if entry.strip()]


def _of_liwc(file: File) -> dict[str, list[str]] | None:
    """Read the .dic format: numbered groups between two lines of %, then entries and numbers."""
    lines = list(content_lines(file))
    fences = [place for place, (_, line) in enumerate(lines) if line == "%"]
    if len(fences) != 2 or fences[0]:
        return None
    headings = (line.split() for _, line in lines[1 : fences[1]])
    names = {cells[0].lstrip("0"): cells[1] for cells in headings if len(cells) > 1}
    groups: dict[str, list[str]] = {name: [] for name in names.values()}
    for number, line in lines[fences[1] + 1 :]:
        entry, *rest = re.split(r"\t|\s(?=\d+(?:\s|$))", line)
        for code in " ".join(rest).split() or [""]:
            if code.lstrip("0") not in names:
                raise InputError(
                    f"{file.name}, line {number}: {code!r} is not the number of a group. Write an "
                    "entry, and then numbers that stand between the two lines of %."
                )
            groups[names[code.lstrip("0")]].append(entry.strip())
    return groups


def _read(file: File) -> Any:
    if file.format == "json":
        return read_json(file)
    if (groups := of_headed_table(file)) is None:
        groups = _of_liwc(file) or read_groups(file, split_entries)
    if groups and list(groups) == [str(number + 1) for number in range(len(groups))]:
        note(
            f"{file.name}: the groups are numbered. To name them, start each line with `name:`, "
            "or head a table with `group,word`."
        )
    return merged_groups(groups)


def _flat(source: Any, name: str, above: str = "") -> Iterator[tuple[str, list[str]]]:
    """Yield each group. One that lies inside another is named as in `economy.tax`."""
    for label, some in source.items() if isinstance(source, Mapping) else enumerate(source, 1):
        if isinstance(some, Mapping):
            yield from _flat(some, name, f"{above}{label}.")
        elif isinstance(some, Iterable) and not isinstance(some, str):
            entries = (" ".join(entry.split()) for entry in topics.bare_words(some))
            yield f"{above}{label}", list(dict.fromkeys(filter(None, entries)))
        else:
            raise InputError(f"{name}: group {label} is {some!r}. Make it a list of queries.")


def read_dictionary(source: Any, encoding: str | None = None) -> dict[str, list[str]]:
    """Return named lists of queries from a file, a mapping or a list of lists."""
    name = "the dictionary"
    if isinstance(source, str | os.PathLike | File):
        file = source if isinstance(source, File) else one_file(source, encoding)
        name, source = file.name, _read(file)
    if isinstance(source, str) or not isinstance(source, Iterable):
        raise InputError(f"{name} must hold lists of words.")
    groups = dict(_flat(topics.unwrapped(source), name))
    if not any(groups.values()):
        raise InputError(f"{name} holds no words. Write one group a line, as `name: word word`.")
    return groups
