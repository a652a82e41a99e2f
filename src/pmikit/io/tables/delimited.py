"""The cells of CSV and TSV files, and of Excel sheets."""

from __future__ import annotations

import datetime
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from pmikit.core import limits
from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import flag
from pmikit.io.batch import BATCH_CHARACTERS
from pmikit.io.files.archives import check_package
from pmikit.io.files.file import File
from pmikit.io.files.records import Record
from pmikit.io.settings import Reading
from pmikit.io.tables.csv_parser import csv
from pmikit.io.tables.runs import are_runs, text_of_runs

DELIMITERS = ",;\t|"
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 2**20
DEEPEST_LIST = 32  # of lists inside each other in one cell
PARSER_BYTES = 4  # for each character of a cell, in the buffer of the CSV parser
FORMATS = ("csv", "tsv", "excel")


class Row(NamedTuple):
    """A row's cells, its number as a spreadsheet would show it, and the line where it starts."""

    number: int
    line: int
    cells: list[str]

    @property
    def place(self) -> str:
        """The row's place, for a message."""
        if self.line == self.number:
            return f"row {self.number:,}"
        return f"row {self.number:,} (line {self.line:,})"


def read_cells(
    file: File, reading: Reading, *, ragged: bool = False, blanks: list[int] | None = None
) -> Iterator[Row]:
    """Yield the rows that hold something. `ragged` says that they may differ in length.

    `blanks` gets the number of each blank line. A row of empty cells is not one.
    """
    kind = reading.format if reading.format in FORMATS else file.format
    if kind == "excel":
        rows = _sheet_rows(file, reading.sheet)
    else:
        lines = file.lines()
        sample, size = list[str](), 0
        while size < SAMPLE_CHARACTERS and len(sample) < SAMPLE_LINES and (line := next(lines, "")):
            sample.append(line)
            size += len(line)
        delimiter = reading.delimiter
        if sample and (declared := re.fullmatch(r"sep=(.)\s*", sample[0])):  # Excel's convention
            delimiter, sample[0] = delimiter or declared[1], "\n"
        delimiter = delimiter or _delimiter_of(sample, kind, ragged)
        if delimiter == "\t":
            rows = _tab_rows(chain(sample, lines), _usual_width(sample))
        else:
            rows = _csv_rows(file, chain(sample, lines), delimiter)
    return _filled(rows, [] if blanks is None or kind == "excel" else blanks)


def _filled(rows: Iterator[Row], blanks: list[int]) -> Iterator[Row]:
    for row in rows:
        if any(map(str.strip, row.cells)):
            yield row
        elif len(row.cells) < 2:
            blanks.append(row.number)


def _delimiter_of(sample: list[str], kind: str, ragged: bool) -> str:
    """Choose the separator that cuts the most rows into the same number of cells."""
    if kind == "tsv" and any("\t" in line for line in sample):
        return "\t"
    usual = "\t" if kind == "tsv" else ","
    lines = [line[:SAMPLE_CHARACTERS] for line in sample if not line.isspace()]
    cut_off = len(sample) == SAMPLE_LINES or sum(map(len, sample)) >= SAMPLE_CHARACTERS

    def fit(delimiter: str, quoting: int) -> tuple[int, int, bool]:
        rows = csv.reader(lines, delimiter=delimiter, quoting=quoting)
        widths = [len(row) for row in rows]
        widths = widths[: -1 if cut_off and len(widths) > 1 else None]  # the last row may go on
        split = Counter(width for width in widths if width > 1)
        if not split:
            return 0, 0, delimiter == usual
        width, agreeing = split.most_common(1)[0]
        if ragged:
            return split.total(), 0, delimiter == usual
        # A separator splits nearly every row; a comma in prose splits some, and unevenly.
        even = agreeing >= 0.6 * len(widths) or (
            agreeing > 1 and agreeing == split.total() >= len(widths) - 3
        )
        if not even or width not in widths[:12]:
            return 0, 0, delimiter == usual
        return agreeing, width, delimiter == usual  # so `a;b;1,5` is cut at its semicolons

    ways = [*((mark, csv.QUOTE_MINIMAL) for mark in DELIMITERS), ("\t", csv.QUOTE_NONE)]
    return max(ways, key=lambda way: fit(*way))[0]


def _csv_rows(file: File, lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    size, passed, record, waiting = 0, 0, None, list[str]()  # `passed` on to the record

    def measured() -> Iterator[str]:
        """A quoted cell may run over many lines, of which each alone is short."""
        nonlocal size, passed, record
        for text in lines:
            waiting.append(text)
            if (size := size + len(text)) > BATCH_CHARACTERS:
                record = record or Record(file.name, buffer=PARSER_BYTES)
                record.add("".join(waiting))
                waiting.clear()
                size, passed = 0, passed + size
            yield text

    reader = csv.reader(measured(), delimiter=delimiter, strict=True, skipinitialspace=True)
    number = line = 1
    try:
        for cells in reader:
            yield Row(number, line, cells)
            number, line, size, passed, record = number + 1, reader.line_num + 1, 0, 0, None
            waiting.clear()
    except csv.Error as error:
        raise _unclosed(file, Row(number, line, []), passed + size) from error


def _unclosed(file: File, row: Row, characters: int) -> InputError:
    fault = "a quotation mark opens a cell and does not close it"
    if characters > limits.CELL_CHARACTERS:
        fault = f"a cell runs past the limit of {limits.CELL_CHARACTERS:,} characters"
    return InputError(
        f"{file.name}, {row.place}: {fault}. Quote the whole cell and double the marks inside it "
        '("").'
    )


def _usual_width(sample: list[str]) -> int:
    widths = Counter(line.count("\t") + 1 for line in sample if "\t" in line)
    return widths.most_common(1)[0][0] if widths else 1


def _tab_rows(source: Iterator[str], width: int) -> Iterator[Row]:
    """Split on tabs. A quotation mark quotes only where that makes one whole row of many lines."""
    returned: deque[str] = deque()

    def take() -> str | None:
        return returned.popleft() if returned else next(source, None)

    def one_row(first: str, taken: list[str]) -> Iterator[str]:
        yield first
        while (following := take()) is not None:
            taken.append(following)
            if min(first.count("\t"), following.count("\t")) + 1 >= width:
                return  # both are rows in their own right, so the mark was stray
            yield following

    number = line = 1
    while (text := take()) is not None:
        cells = text.rstrip("\n").split("\t")
        taken: list[str] = []
        if text[0] == '"' or '\t"' in text:
            try:
                quoted = next(csv.reader(one_row(text, taken), delimiter="\t", strict=True))
            except csv.Error:
                quoted = []
            if quoted and (len(quoted) == width or (not taken and len(cells) != width)):
                cells = quoted
            else:
                returned.extendleft(reversed(taken))
                taken = []
        yield Row(number, line, cells)
        number, line = number + 1, line + 1 + len(taken)


def as_text(value: Any, depth: int = 0) -> str:
    """Write a typed cell as its user would see it."""
    if isinstance(value, str):
        return value
    if hasattr(value, "tolist"):  # a NumPy array or number
        value = value.tolist()
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.timetz() == datetime.time():
        return value.date().isoformat()  # midnight, with no zone
    if are_runs(value):
        return text_of_runs(value)
    if isinstance(value, list | tuple):
        if depth == DEEPEST_LIST:
            raise InputError(
                f"a cell holds lists that are over {DEEPEST_LIST} deep. Choose another column."
            )
        return " ".join(as_text(item, depth + 1) for item in value)
    if isinstance(value, dict | bytes):
        kind = "bytes" if isinstance(value, bytes) else "named fields"
        raise InputError(f"a cell holds {kind}, not text. Choose another column.")
    return str(value)


def _sheet_rows(file: File, name: str | None) -> Iterator[Row]:
    import python_calamine as calamine

    if file.size() > limits.EXCEL_BYTES:
        raise InputError(
            f"{file.name} is over {limits.EXCEL_BYTES >> 20} MB, the limit for a workbook, which "
            "must be unpacked whole. Save the sheet as CSV, which has no limit."
        )
    check_package(file, source := file.seekable())
    try:
        book = calamine.load_workbook(source)
        sheets = {
            title: book.get_sheet_by_name(title)
            for title in book.sheet_names
            if name is None or title.casefold() == name.casefold()
        }
    except (calamine.CalamineError, OSError) as error:
        raise InputError(
            f"{file.name} is not a workbook that can be read ({error}). Save it again, without a "
            f"password, or name its real format with {flag('format')}."
        ) from error
    if not sheets:
        raise OptionError(
            f"{file.name} has no sheet {name!r}.",
            remedy=f"Its sheets: {', '.join(book.sheet_names)}.",
            option="sheet",
            typed=name,
            known=book.sheet_names,
            choices=book.sheet_names,
        )
    filled = [title for title, sheet in sheets.items() if sheet.height]
    if len(filled) > 1:
        raise OptionError(
            f"{file.name} has the sheets {', '.join(filled)}. Choose with {flag('sheet')}.",
            option="sheet",
            choices=filled,
        )
    for title in filled:
        for number, cells in enumerate(sheets[title].to_python(skip_empty_area=False), 1):
            yield Row(number, number, list(map(as_text, cells)))
