"""Rows with named columns, whatever they were read from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from pmikit.errors import InputError, OptionError, did_you_mean
from pmikit.readers.delimited import Row, read_cells
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note, plural

SAMPLE_ROWS = 50


def _key(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def find_column(name: str, columns: Sequence[str], where: str) -> int:
    """Find a column by its name, in any letter case, or by its number."""
    for same in (lambda column: column == name, lambda column: _key(column) == _key(name)):
        places = [place for place, column in enumerate(columns) if same(column)]
        if len(places) == 1:
            return places[0]
        if places:
            numbers = " and ".join(str(place + 1) for place in places)
            raise OptionError(f"{where}: columns {numbers} are both {name!r}. Give the number.")
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return int(name) - 1
    hint = did_you_mean(name, columns)
    raise OptionError(f"{where} has no column {name!r}.{hint} Its columns: {listed(columns)}.")


def listed(columns: Sequence[str]) -> str:
    """Name some columns in a message."""
    return ", ".join(repr(column[:40]) for column in columns[:40])


@dataclass(frozen=True)
class Sheet:
    """The names of some columns, and a way to stream the rows' numbers and chosen cells."""

    name: str
    noun: str
    columns: list[str]
    rows: Callable[[list[int]], Iterator[tuple[int, Sequence[Any]]]]


class Malformed:
    """Refuses a malformed row or, when told to skip such rows, names them at the end."""

    def __init__(self, name: str, reading: Reading) -> None:
        self._name, self._skip = name, reading.skip_malformed
        self._places: list[str] = []
        self._count = 0

    def found(self, place: str, fault: str) -> None:
        """Deal with one."""
        if not self._skip:
            raise InputError(f"{self._name}, {place}: {fault}, or pass --skip-malformed.")
        self._count += 1
        self._places = [*self._places, place][:20]

    def report(self) -> None:
        """Name those that were skipped."""
        if self._count:
            places = ", ".join(self._places) + ", ..." * (self._count > len(self._places))
            note(f"{self._name}: skipped {plural(self._count, 'malformed row')}: {places}.")


def without_title(file: File, rows: Iterator[Row], named: Sequence[str] = ()) -> Iterator[Row]:
    """Drop the rows of one cell that stand above a wider table or above a named column."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{file.name} is empty. Name a file with rows in it.")
    filled = [sum(map(bool, map(str.strip, row.cells))) for row in sample]
    wanted = {_key(name) for name in named if not name.isdecimal()}
    first = next((n for n, row in enumerate(sample) if wanted & set(map(_key, row.cells))), None)
    if first is None or max(filled[:first], default=0) >= max(filled[first], 2):
        width = Counter(len(row.cells) for row in reversed(sample)).most_common(1)[0][0]
        wide = (n for n, row in enumerate(sample) if filled[n] > 1 and len(row.cells) >= width)
        first = next(wide, 0) if width > 1 else 0
        if max(filled[:first], default=0) > 1:
            first = 0
    if first:
        note(f"{file.name}: took row {sample[first].number} as the header, under a title.")
    return chain(sample[first:], rows)


def delimited_sheet(file: File, reading: Reading) -> Sheet:
    """Open a CSV, TSV or Excel file."""
    rows = read_cells(file, reading)
    if not reading.no_header:
        rows = without_title(file, rows, reading.column or ("text",))
    first = next(rows, None)
    if first is None:
        raise InputError(f"{file.name} is empty. Name a file with rows in it.")
    if reading.no_header:
        columns = [str(number) for number in range(1, len(first.cells) + 1)]
        rows = chain([first], rows)
    else:
        columns = [cell.strip() for cell in first.cells]
        if any(name.isdecimal() and name not in columns for name in reading.column):
            note(f"{file.name}: took {listed(columns)} as the header. If not, pass --no-header.")
    width = len(columns)
    needed = max(place for place, name in enumerate(columns) if name) + 1

    def chosen(places: list[int]) -> Iterator[tuple[int, list[str]]]:
        malformed = Malformed(file.name, reading)
        for row in rows:
            cells = row.cells
            if len(cells) != width:
                if len(cells) < needed or any(map(str.strip, cells[width:])):
                    malformed.found(
                        row.place,
                        f"it has {plural(len(cells), 'cell')} where the first row has {width}. Put "
                        "quotation marks around a cell that holds the separator or a line break, "
                        "name the separator with --delimiter",
                    )
                    continue
                cells = cells + [""] * width
            yield row.number, [cells[place] for place in places]
        malformed.report()

    return Sheet(file.name, "row", columns, chosen)
