"""Rows with named columns, whatever they were read from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, TypeAlias, TypeVar

from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import advise, flag
from pmikit.io.batch import BATCH_CHARACTERS
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.io.tables.delimited import Row, read_cells
from pmikit.io.tables.headers import header_of
from pmikit.runtime.omissions import leave_out
from pmikit.runtime.report import LISTED, note, plural

SAMPLE_ROWS = 50
OPENING_ROWS = 200  # by which a column is judged
BLOCK_ROWS = 4096
FOUND = "found"

Item = TypeVar("Item")
# The numbers of some rows, and the values of each chosen column in them.
Block: TypeAlias = tuple[Sequence[int], list[list[Any]]]


def column_key(name: str) -> str:
    """Return the form in which the names of columns are compared."""
    return " ".join(name.replace("_", " ").casefold().split())


def find_column(name: str, columns: Sequence[str], where: str) -> int:
    """Find a column by its name, in any letter case, by its number, or by the end of its path."""
    for same in (
        lambda column: column == name,
        lambda column: column_key(column) == column_key(name),
    ):
        places = [place for place, column in enumerate(columns) if same(column)]
        if len(places) == 1:
            return places[0]
        if places:
            numbers = " and ".join(str(place + 1) for place in places)
            raise OptionError(f"{where}: columns {numbers} are both {name!r}. Give the number.")
    if name.isdecimal() and 1 <= int(name) <= len(columns):
        return int(name) - 1
    ending = f".{column_key(name)}"
    places = [place for place, column in enumerate(columns) if column_key(column).endswith(ending)]
    if len(places) == 1 and not name.isdecimal():
        return places[0]
    remedy = f"Its columns: {listed(columns)}."
    if cut := [one for one in columns if name in map(str.strip, one.split(","))]:
        remedy += f""" In a list of names, keep its comma with quotation marks: '"{cut[0]}"'."""
    raise OptionError(f"{where} has no column {name!r}.", remedy=remedy, typed=name, known=columns)


class Spellings:
    """Gives a column one name in all sources: `Year` in one is `year` in another."""

    def __init__(self) -> None:
        self.names: dict[str, None] = {}
        self._first: dict[str, str] = {}

    def of(self, names: Collection[str]) -> dict[str, str]:
        """Return what each column of one source is to be called."""
        called: dict[str, str] = {}
        for name in names:
            first = self._first.setdefault(column_key(name), name)
            distinct = name in self.names or first in names or first in called.values()
            called[name] = name if distinct else first
        self.names |= dict.fromkeys(called.values())
        return called


def listed(columns: Sequence[str]) -> str:
    """Name some columns in a message."""
    return ", ".join(repr(column[:40]) for column in columns[:40])


@dataclass(frozen=True)
class Sheet:
    """The names of some columns, and a way to stream the chosen ones, in blocks of rows.

    `opening` gives a column's first values, or None if they cannot be read. Every part of a file
    has those of the whole. `gaps` holds the numbers, from 0, that are no row of a data frame: the
    header and blank lines. So a row's place in the frame is its number less the gaps before it.
    """

    name: str
    noun: str
    columns: list[str]
    blocks: Callable[[list[int]], Iterator[Block]]
    opening: Callable[[int], Sequence[Any] | None] = lambda _: ()
    gaps: list[int] = field(default_factory=lambda: [0])
    strings: str = "text"  # what a string says of its column: see `types.DECLARED`
    doubtful_header: bool = False  # whether the names might be a row of data
    spells_missing: bool = False  # whether a missing value is written as text, such as NA
    one_record: bool = False  # whether the whole file is a single object

    def headings(self, reading: Reading, text: Sequence[int] = ()) -> dict[str, str]:
        """Return the name of each column that was chosen by number, for an update to look for.

        That of a `text` column which was found by itself is under the key `FOUND`.
        """
        asked = [*reading.column, *reading.keep_columns, reading.basket_column or ""]
        places = {n: find_column(n, self.columns, self.name) for n in asked if n.isdecimal()}
        if text and not reading.column:
            places[FOUND] = text[0]
        names = {key: self.columns[place] for key, place in places.items()}
        return {key: name for key, name in names.items() if name and self.columns.count(name) == 1}


def in_blocks(items: Iterator[Item], size: Callable[[list[Item]], int]) -> Iterator[list[Item]]:
    """Group items so that a group holds about one batch of characters, as `size` counts them."""
    count = 16
    while block := list(islice(items, count)):
        yield block
        count = min(4 * count, BLOCK_ROWS, 1 + BATCH_CHARACTERS * len(block) // (size(block) + 1))


def _named(place: str | int) -> str:
    return f"line {place:,}" if isinstance(place, int) else place


class Malformed:
    """Refuses a malformed row or, when told to skip such rows, reports it."""

    def __init__(self, name: str, reading: Reading) -> None:
        self._name, self._skip = name, reading.skip_malformed
        self._count, self._places = 0, list[str | int]()

    def found(self, place: str | int, fault: str) -> None:
        """Deal with one. A number is that of a line."""
        if not self._skip:
            raise InputError(
                f"{self._name}, {_named(place)}: {fault}, or {advise('skip_malformed', True)}."
            )
        self._count += 1
        if len(self._places) < LISTED:
            self._places.append(place)

    def report(self) -> None:
        """Name those that were skipped."""
        leave_out(self._name, "row", "malformed", self._count, self._places)


def without_title(file: File, rows: Iterator[Row], named: Sequence[str] = ()) -> Iterator[Row]:
    """Drop the rows of one cell that stand above a wider table or above a named column."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{file.name} is empty. Name a file with rows in it.")
    filled = [sum(map(bool, map(str.strip, row.cells))) for row in sample]
    wanted = {column_key(name) for name in named if not name.isdecimal()}
    first = next(
        (n for n, row in enumerate(sample) if wanted & set(map(column_key, row.cells))), None
    )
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
    gaps = [0]
    rows = read_cells(file, reading, blanks=gaps)
    if not reading.no_header:
        rows = without_title(file, rows, reading.column or ("text",))
    sample = list(islice(rows, 1 if reading.no_header else SAMPLE_ROWS))
    if not sample:
        raise InputError(f"{file.name} is empty. Name a file with rows in it.")
    if reading.no_header:
        columns, depth = [str(number) for number in range(1, len(sample[0].cells) + 1)], 0
    else:
        workbook = (reading.format or file.format) == "excel"
        columns, depth = header_of([row.cells for row in sample], merges_cells=workbook)
        gaps.extend(range(1, sample[depth - 1].number + 1))
        if any(name.isdecimal() and name not in columns for name in reading.column):
            note(
                f"{file.name}: took {listed(columns)} as the header. If not, "
                f"{advise('no_header', True)}."
            )
    width, below_names = len(columns), [row.place for row in sample[1:depth]]
    needed = max(place for place, name in enumerate(columns) if name) + 1
    rows = chain(_emptying(sample[depth:]), rows)
    head = list[Row]()

    def opening(place: int) -> list[str]:
        size = 0
        for row in () if head else islice(rows, OPENING_ROWS):
            head.append(row)
            if (size := size + sum(map(len, row.cells))) > BATCH_CHARACTERS:
                break
        return [row.cells[place] for row in head if place < len(row.cells)]

    def blocks(places: list[int]) -> Iterator[Block]:
        # Cells wait in one flat list: thousands of rows would set off the garbage collector.
        malformed = Malformed(file.name, reading)
        leave_out(file.name, "row", "part of the header", len(below_names), below_names)
        numbers, flat, size = [], [], 0
        for row in chain(_emptying(head), rows):
            cells = row.cells
            if len(cells) != width:
                if len(cells) < needed or any(map(str.strip, cells[width:])):
                    malformed.found(row.place, _wrong_width(len(cells), width))
                    if len(cells) > width:  # pandas skips these too, and fills a short row
                        gaps.append(row.number)
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
            numbers.append(row.number)
            flat += cells
            size += sum(map(len, cells), width)
            if size >= BATCH_CHARACTERS or len(numbers) == BLOCK_ROWS:
                yield numbers, [flat[at::width] for at in places]
                numbers, flat, size = [], [], 0
        if numbers:
            yield numbers, [flat[at::width] for at in places]
        malformed.report()

    return Sheet(
        file.name,
        "row",
        columns,
        blocks,
        opening,
        gaps,
        strings="",
        doubtful_header=not reading.no_header,
        spells_missing=True,
    )


def _emptying(rows: list[Row]) -> Iterator[Row]:
    while rows:
        yield rows.pop(0)


def _wrong_width(cells: int, width: int) -> str:
    return (
        f"it has {plural(cells, 'cell')} where the first row has {width}. Put quotation marks "
        "around a cell that holds the separator or a line break, name the separator with "
        f"{flag('delimiter')}"
    )
