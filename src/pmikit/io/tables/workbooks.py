"""Choose among the sheets of a workbook."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from pmikit.core.errors import InputError, OptionError
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.io.tables.rows import TEXT_NAMES
from pmikit.io.tables.sheet import Block, Sheet, column_key, delimited_sheet
from pmikit.runtime.omissions import leave_out
from pmikit.runtime.report import keeping_notes

MOST_SHEETS = 20  # the workbook is opened once more for each


def chosen_sheet(
    file: File, reading: Reading, choose: Callable[[dict[str, Sheet]], list[str]]
) -> tuple[Sheet, list[str]]:
    """Open a workbook at the one sheet that `choose` leaves, and name the sheets passed over.

    If it leaves several or none, the user is asked.
    """
    try:
        return delimited_sheet(file, reading), []
    except OptionError as error:
        if error.option != "sheet" or reading.sheet or len(error.choices) > MOST_SHEETS:
            raise
        sheets = {}
        for title in error.choices:
            with keeping_notes(), suppress(InputError):  # it may hold only spaces
                sheets[title] = delimited_sheet(file, reading.replace(sheet=title))
        if len(left := choose(sheets)) != 1:
            raise
        others = [title for title in sheets if title != left[0]]
    return delimited_sheet(file, reading.replace(sheet=left[0])), others


def _characters(sheet: Sheet) -> int:
    return sum(len(cell) for at in range(len(sheet.columns)) for cell in sheet.opening(at) or ())


def text_sheet(file: File, reading: Reading) -> Sheet:
    """Open the sheet that was asked for, or the only one that has the text's column."""

    def with_text(sheets: dict[str, Sheet]) -> list[str]:
        wanted = set(map(column_key, reading.column or TEXT_NAMES))
        titles = [t for t, sheet in sheets.items() if wanted & set(map(column_key, sheet.columns))]
        if reading.column or len(titles) != 1:
            return titles
        # A list of contents may have a column `content`, and the text another heading.
        return titles if titles[0] == max(sheets, key=lambda t: _characters(sheets[t])) else []

    sheet, others = chosen_sheet(file, reading, with_text)

    def blocks(places: list[int]) -> Iterator[Block]:
        leave_out(file.name, "sheet", "without the text's column", len(others), others)
        return sheet.blocks(places)

    return replace(sheet, blocks=blocks)
