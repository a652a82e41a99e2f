"""Tell a table that describes the other files of a folder from a table of text."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from pmikit.core.wording import advise
from pmikit.io.columns.cells import plain
from pmikit.io.file_names import FILE_HEADINGS
from pmikit.io.files.faults import OF_A_FILE
from pmikit.io.files.file import File, one_file
from pmikit.io.formats import SHEETS
from pmikit.io.settings import Reading
from pmikit.io.tables.rows import TEXT_NAMES
from pmikit.io.tables.sheet import Sheet, column_key
from pmikit.io.tables.workbooks import chosen_sheet
from pmikit.runtime.omissions import leave_out
from pmikit.runtime.report import keeping_notes, note

CATALOGUE = "a catalogue of the other files"  # the reason for leaving one out
MOST_TABLES = 20  # among the texts; each is opened once more


def without_catalogues(files: list[File], reading: Reading) -> list[File]:
    """Leave out each table, found among texts, in which a column names those texts."""
    tables = [file for file in files if file.format in SHEETS]
    if reading.format or reading.column or len(tables) in (0, len(files)):
        return files
    texts = [file for file in files if file.format not in SHEETS]
    used = reading.metadata and os.path.realpath(one_file(reading.metadata).path)
    catalogues = [
        table
        for table in tables[:MOST_TABLES]
        if table.found and os.path.realpath(table.path) != used and _lists(table, texts, reading)
    ]
    for table in catalogues:
        leave_out(table.name, "file", CATALOGUE, 1)
    if catalogues and not reading.metadata:
        first = catalogues[0]
        way = advise("metadata", None if first.member else first.name)
        unpack = "unpack it and " if first.member else ""
        note(f"{first.name} describes the other files. For its columns, {unpack}{way}.")
    return [file for file in files if file not in catalogues]


def open_catalogue(table: File, files: Iterable[File], reading: Reading) -> Sheet:
    """Open a table about some files. Of a workbook, that is the sheet which names them."""
    if table.format != "excel":
        return SHEETS.get(table.format, SHEETS["csv"])(table, reading)
    stems = _stems(files)
    return chosen_sheet(
        table, reading, lambda sheets: [t for t, one in sheets.items() if _is_about(one, stems)]
    )[0]


def _base(path: str) -> str:
    return plain(path).replace("\\", "/").rpartition("/")[2]


def _stems(files: Iterable[File]) -> set[str]:
    return {os.path.splitext(_base(file.path))[0] for file in files}


def _is_about(sheet: Sheet, stems: set[str]) -> bool:
    """Tell whether a column holds the names of files, with any extension or none."""
    has_text = any(name.casefold() in TEXT_NAMES for name in sheet.columns)
    for place in range(len(sheet.columns)):
        column = sheet.opening(place) or ()
        cells = {_base(cell) for cell in column if isinstance(cell, str)}
        extended = {
            stem for stem, end in map(os.path.splitext, cells) if end[1:2].isalpha()
        } & stems
        # A row's number or its year may be a file's name by chance.
        named = extended | {cell for cell in cells & stems if not cell.isdecimal()}
        if column_key(sheet.columns[place]) in FILE_HEADINGS:
            named |= cells & stems
        # It may list a whole archive, of which the folder holds a part.
        of_a_part = not has_text and (extended or 2 * len(named) > max(len(stems), 2))
        if of_a_part or 2 * len(named) > len(column):
            return True
    return False


def _lists(table: File, texts: list[File], reading: Reading) -> bool:
    # None of its text is counted, so a byte that does not fit does no harm.
    table = replace(table, errors="replace")
    try:
        with keeping_notes():
            return _is_about(open_catalogue(table, texts, reading), _stems(texts))
    except OF_A_FILE:  # reading will report it
        return False
