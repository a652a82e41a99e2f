"""Small files of words: stop words, groups and topics."""

from __future__ import annotations

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from pmikit.errors import ArgumentTypeError, InputError, MissingFileError
from pmikit.readers import delimited
from pmikit.readers.files import File, PathLike, one_file
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note

_GROUP_HEADINGS = ("group", "topic", "category", "class", "label", "name")
_WORD_HEADINGS = ("word", "words", "term", "terms")
_STOP_HEADING = re.compile(r"(stop[ _]?)?words?|terms?", re.IGNORECASE)
_MALLET = re.compile(r"(\d+)\t[\d.,]+(?:E-\d+)?\t([^\t]+)")  # number, weight, words

WORD_LIST = "str | PathLike[str] | Iterable[str]"  # the types that `word_list` takes
Groups: TypeAlias = PathLike | Mapping[Any, Iterable[Any]] | Iterable[Iterable[Any]]
Lines: TypeAlias = list[tuple[int, list[str]]]  # the number and cells of each


def split_line(line: str) -> list[str]:
    """Split on the first of tabs, semicolons, bars and commas that the line has, or on spaces."""
    line = line.strip()
    delimiter = next((mark for mark in "\t;|," if mark in line), " ")
    if delimiter == " ":
        line = " ".join(line.split())
    quoting = csv.QUOTE_NONE if line.count('"') % 2 or len(line) > 100_000 else csv.QUOTE_MINIMAL
    if quoting == csv.QUOTE_NONE:
        cells = line.split(delimiter)
    else:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return [" ".join(cell.split()) for cell in cells if cell.strip()]


def content_lines(file: File) -> Iterator[tuple[int, str]]:
    """Yield the numbered lines that are neither empty nor comments."""
    for number, line in enumerate(file.lines(), 1):
        if line.strip(" \t\n,;\u00a0") and not re.match(r"\s*(#(\s|#|$)|sep=.$)", line):
            yield number, line.strip()


def table_lines(file: File) -> Lines | None:
    """Return the rows of a CSV, TSV or Excel file, less comments; None for any other format."""
    if file.format not in delimited.FORMATS:
        return None
    lines = []
    for row in delimited.read_cells(file, Reading()):
        cells = [" ".join(cell.split()) for cell in row.cells]
        while not cells[-1]:
            cells.pop()
        if not re.match(r"#(\s|#|$)", cells[0]):
            lines.append((row.line, cells))
    return lines


def word_list(source: Any, encoding: str | None = None) -> tuple[str, ...]:
    """Return the words of a file, of a language's built-in stop list, or of a collection."""
    if source is None:
        return ()
    if not isinstance(source, Iterable | os.PathLike):
        raise ArgumentTypeError(f"{source!r:.60} is not a list of words. Pass a list, or its file.")
    if not isinstance(source, str | os.PathLike):
        return tuple(sorted(set(map(str, source))))
    file = one_file(source, encoding)
    if not os.path.isfile(file.path) and re.fullmatch("[A-Za-z]+", file.path):
        return _built_in(file.path)
    try:
        words = set(_read_words(file)) - {""}
    except InputError as error:
        if encoding is None and isinstance(error.__cause__, UnicodeError):
            raise InputError(
                f"{file.name} is not UTF-8, and --encoding does not apply to a list of stop "
                "words. Save it as UTF-8."
            ) from error
        raise
    if not words:
        raise InputError(f"{file.name} holds no words. List them one a line.")
    return tuple(sorted(words))


def _read_words(file: File) -> Iterator[str]:
    if file.format == "json":
        listed = _read_json(file)
        if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
            raise InputError(f"{file.name} is not an array of words. List them one a line.")
        yield from listed
    elif lines := table_lines(file):
        headed = [at for at, cell in enumerate(lines[0][1]) if _STOP_HEADING.fullmatch(cell)]
        headed = headed if len(lines) > 1 else []
        for _, cells in lines[bool(headed) :]:
            yield from cells[headed[0] : headed[0] + 1] if headed else cells
    elif lines is None:
        for _, line in content_lines(file):
            line = re.sub(r"(^|\s)\|(\s.*|$)|\s#\s.*", "", line)  # Snowball's comments, and others
            for cell in split_line(line):
                yield from (cell, *cell.replace(",", " ").split())


def _built_in(language: str) -> tuple[str, ...]:
    import stopwordsiso

    if not stopwordsiso.has_lang(language.lower()):
        raise MissingFileError(
            f"{language!r} is neither a file nor the code of a built-in stop list. The codes: "
            f"{' '.join(sorted(stopwordsiso.langs()))}."
        )
    return tuple(sorted(stopwordsiso.stopwords(language.lower())))


def word_groups(source: Any, encoding: str | None = None) -> dict[str, list[str]]:
    """Return named lists of words from a file, a mapping or a list of lists.

    A file has one list a line, with an optional `name:` before it; or a header such as
    `group,word`; or is JSON.
    """
    name = "the list of groups"
    if isinstance(source, str | os.PathLike):
        file = one_file(source, encoding)
        name, source = file.name, _read_json(file) if file.format == "json" else _read_groups(file)
    if not isinstance(source, Iterable):
        raise InputError(f"{name} must hold lists of words.")
    groups = {}
    for label, words in source.items() if isinstance(source, Mapping) else enumerate(source, 1):
        if isinstance(words, str) or not isinstance(words, Iterable):
            raise InputError(f"{name}: group {label} is {words!r}. Make it a list of words.")
        # A topic model gives (word, weight) pairs.
        bare = (word[0] if isinstance(word, tuple | list) and word else word for word in words)
        groups[str(label)] = list(dict.fromkeys(map(str, bare)))
    if not groups:
        raise InputError(f"{name} holds no words. Write one list a line, as `name: word word`.")
    return groups


def _read_json(file: File) -> Any:
    try:
        return json.loads("".join(file.text()))
    except json.JSONDecodeError as error:
        place = f"{file.name}, line {error.lineno}"
        raise InputError(f"{place}: this is not JSON ({error.msg}). Mend it.") from error


def _headed_groups(
    lines: list[str], header: list[str], label: int, words: list[int]
) -> dict[str, list[str]]:
    """Read rows under `group,word`, `topic,words` or `topic,word1,word2`."""
    groups: dict[str, list[str]] = {}
    plural = header[words[0]].endswith("s")
    for cells in map(split_line, lines):
        if not plural and len(cells) > len(header) and cells[0].isdecimal():
            del cells[0]  # pandas' index, whose heading is empty
        if len(cells) <= label:
            continue
        if plural:
            rest = cells[words[0] :] if words[0] == len(header) - 1 else cells[words[0] :][:1]
            found = " ".join(rest).replace(",", " ").split()
        else:
            found = [cells[at] for at in words if at < len(cells)]
        groups.setdefault(cells[label], []).extend(found)
    return groups


def _read_groups(file: File) -> dict[str, list[str]]:
    lines = [line for _, line in content_lines(file) if not line.startswith("#")]
    keys = [match for match in map(_MALLET.fullmatch, lines) if match]
    if len(keys) == len(lines):
        return {match[1]: match[2].split() for match in keys}
    groups: dict[str, list[str]] = {}
    for place, line in enumerate(lines[:5]):
        header = [cell.lower() for cell in split_line(line)]
        labels = [at for at, cell in enumerate(header) if cell in _GROUP_HEADINGS]
        words = [at for at, c in enumerate(header) if c.rstrip("0123456789_ ") in _WORD_HEADINGS]
        if labels and words and ":" not in line and len(header) - len(words) < 4:
            return _headed_groups(lines[place + 1 :], header, labels[0], words)
    named = [re.fullmatch(r'"?([^:\t,;]+?)\s*:"?[\s,;]*(.*)', line) for line in lines]
    label = ""
    for line, match in zip(lines, named, strict=True):
        if match:
            label = match[1]
            groups.setdefault(label, []).extend(split_line(match[2]))
        elif not any(named):
            groups[str(len(groups) + 1)] = split_line(line)
        elif label:  # a list that runs on, or stands under its name
            groups[label] += split_line(line)
        else:
            note(f"{file.name}: took {line[:60]!r} as a title, since it has no `name:`.")
    return {label: words for label, words in groups.items() if words}
