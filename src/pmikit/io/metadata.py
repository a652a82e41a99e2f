"""Give files columns: their own names, and the rows of a spreadsheet that names them."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, replace

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import flag
from pmikit.io.attachments import without_attachments
from pmikit.io.catalogues import open_catalogue
from pmikit.io.columns.cells import plain
from pmikit.io.columns.conditions import Condition, select
from pmikit.io.columns.dates import day_comes_first
from pmikit.io.columns.paths import columns_from
from pmikit.io.columns.where import Comparison, Test, comparisons, parse
from pmikit.io.file_names import FILE, FILE_HEADINGS, files_passing, names_of
from pmikit.io.files.encodings import Encodings
from pmikit.io.files.file import File, one_file
from pmikit.io.formats import SHEETS
from pmikit.io.settings import Reading
from pmikit.io.tables.delimited import as_text
from pmikit.io.tables.sheet import Sheet, column_key, listed
from pmikit.runtime.omissions import NOT_CHOSEN, leave_out
from pmikit.runtime.report import first_few, note, plural


@dataclass(frozen=True)
class _Table:
    name: str
    numbers: list[int]
    columns: dict[str, list[str]]

    @classmethod
    def of(cls, sheet: Sheet) -> _Table:
        places = [place for place, name in enumerate(sheet.columns) if name]
        table = cls(sheet.name, [], {sheet.columns[place]: [] for place in places})
        if len(table.columns) < len(places):
            raise InputError(f"{sheet.name} has two columns with the same name. Rename one.")
        for numbers, block in sheet.blocks(places):
            table.numbers.extend(numbers)
            for column, cells in zip(table.columns.values(), block, strict=True):
                column.extend(as_text(cell).strip() for cell in cells)
        return table


def _open(reading: Reading, files: list[File]) -> _Table:
    # Its encoding need not be that of the texts: Excel saves CSV in the system's own.
    file = replace(one_file(str(reading.metadata), reading.encoding), found=True)
    (file,) = Encodings(reading).given_to([file])
    options = Reading(sheet=reading.sheet, skip_malformed=reading.skip_malformed)
    return _Table.of(open_catalogue(file, files, options))


def _rows_of(files: list[File], table: _Table) -> tuple[str, dict[str, int]]:
    """Return the column that names the most files, and the row of each file that has one."""
    called = defaultdict(list)
    folders = {plain(os.path.basename(os.path.dirname(file.path))) for file in files}
    for file in files:
        for name in names_of(os.path.abspath(file.path)):
            called[name].append(file.name)

    def named(cell: str) -> list[str]:
        # The table may have been made in another folder, so the start of a path may differ.
        parts = plain(cell).replace("\\", "/").split("/")
        ends = (
            "/".join(parts[n:]) for n in range(len(parts)) if not n or parts[n - 1] not in folders
        )
        return next((called[end] for end in ends if end in called), [])

    found = {name: list(map(named, cells)) for name, cells in table.columns.items()}
    if not any(map(any, found.values())):  # it may list the scans or originals of the texts
        found = {
            name: [
                named(stem) if end[1:2].isalpha() else []
                for stem, end in map(os.path.splitext, cells)
            ]
            for name, cells in table.columns.items()
        }

    def fit(name: str) -> tuple[bool, bool, int]:
        """A month or a number may match a file's name by chance, but not with its extension."""
        matches = {
            cell: names[0]
            for cell, names in zip(table.columns[name], found[name], strict=True)
            if names
        }
        exact = any(os.path.splitext(cell)[1][1:].isalpha() for cell in matches)
        return (
            bool(matches) and column_key(name) in FILE_HEADINGS,
            exact,
            len(set(matches.values())),
        )

    key = max(found, key=fit)
    if not any(found[key]):
        raise InputError(
            f"no column of {table.name} names an input file, such as "
            f"{os.path.basename(files[0].name)!r}. Add one. Its columns: {listed(list(found))}."
        )
    if column_key(key) not in FILE_HEADINGS:
        note(f"{table.name}: took the column {key!r} for the names of the files.")
    rows: dict[str, int] = {}
    for row, (cell, names) in enumerate(zip(table.columns[key], found[key], strict=True)):
        place = f"{table.name}, row {table.numbers[row]:,}"
        if len(names) > 1:
            raise InputError(f"{place}: {cell!r} may be {names[0]} or {names[1]}. Give its path.")
        if names and (first := rows.setdefault(names[0], row)) != row:
            raise InputError(
                f"{place}: row {table.numbers[first]:,} names {cell!r} too. Remove one."
            )
    if lost := [
        cell for cell, names in zip(table.columns[key], found[key], strict=True) if not names
    ]:
        note(f"{table.name}: {plural(len(lost), 'row')} without a file: {first_few(lost)}.")
    if bare := [file.name for file in files if file.name not in rows]:
        note(f"{plural(len(bare), 'file')} without a row in {table.name}: {first_few(bare)}.")
    return key, rows


@dataclass(frozen=True)
class Described:
    """Files, their values in each column, and the options that are left for their readers."""

    files: list[File]
    columns: dict[str, dict[str, str]]
    reading: Reading


def _is_of_files(test: Test, columns: Container[str]) -> bool:
    """Tell a test of whole files from one that is left for their rows."""
    kinds = {column_key(one.column) in columns for one in comparisons([test])}
    if len(kinds) > 1:
        raise OptionError(
            f"{flag('where', str(test))} tests both files and their rows. Build without it, and "
            "give it to the questions."
        )
    return kinds.pop()


def describe(files: list[File], reading: Reading) -> Described:
    """Give files their columns, and keep the files that pass the tests on those."""
    files, columns = without_attachments(files, reading), {}
    if reading.metadata:
        table, itself = _open(reading, files), os.path.realpath(one_file(reading.metadata).path)
        if not (files := [file for file in files if os.path.realpath(file.path) != itself]):
            raise InputError(f"{table.name} is the only input. Name the files that it describes.")
        key, rows = _rows_of(files, table)
        for name, cells in table.columns.items():
            if name != key or column_key(name) != FILE:
                columns[name] = {file: cells[row] for file, row in rows.items()}
    if reading.path_columns:
        paths = {file.name: file.path for file in files}
        for name, values in columns_from(reading.path_columns, paths).items():
            if column_key(name) in map(column_key, columns):
                raise OptionError(
                    f"{flag('path_columns')} and {reading.metadata} both give {name!r}. Rename it "
                    "in the pattern, or put * in its place."
                )
            columns[name] = values
    own: dict[str, dict[str, str] | None] = {column_key(n): c for n, c in columns.items()}
    if not any((reading.format or file.format) in SHEETS for file in files):
        own.setdefault(FILE, None)  # a table may have a column of that name
    tests, count = parse(reading.where), len(files)
    mine = [test for test in tests if _is_of_files(test, own)]

    def passes(test: Comparison, chosen: Array) -> list[bool]:
        if (values := own[column_key(test.column)]) is None:
            return files_passing(test, [file.name for file in files], chosen)
        name = next(name for name in columns if column_key(name) == column_key(test.column))
        condition, order = Condition(test, name), day_comes_first(map(plain, values.values()))
        condition.see(values.values())
        flags = [condition.holds(values.get(files[place].name, ""), order) for place in chosen]
        condition.finish()
        return flags

    if not len(chosen := select(mine, np.arange(count), passes)):
        joined = " and ".join(map(str, mine))
        raise OptionError(f"no file passes {flag('where', joined)}. Loosen the test.")
    for place in np.setdiff1d(np.arange(count), chosen):
        leave_out(files[place].name, "file", NOT_CHOSEN, 1)
    files = [files[place] for place in chosen]
    left = reading.replace(
        where=[str(test) for test in tests if test not in mine],
        keep_columns=[name for name in reading.keep_columns if column_key(name) not in own],
    )
    return Described(files, columns, replace(left, metadata=None, path_columns=None))
