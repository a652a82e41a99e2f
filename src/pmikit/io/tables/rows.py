"""Take the text out of a sheet: choose its column, filter the rows and carry other columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import compress
from operator import itemgetter
from typing import Any

from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import advise, flag
from pmikit.io.batch import Batch, Origin
from pmikit.io.columns.conditions import Sieve
from pmikit.io.columns.types import NO_VALUE, declared_by, widest
from pmikit.io.markup.strings import as_records
from pmikit.io.settings import Reading
from pmikit.io.tables.delimited import as_text
from pmikit.io.tables.keeping import cell_texts, usual_columns
from pmikit.io.tables.nested import followed, offered_paths
from pmikit.io.tables.sheet import Sheet, column_key, find_column, listed
from pmikit.runtime.omissions import NOT_CHOSEN, leave_out
from pmikit.runtime.report import note

# A column with one of these names is obviously the text, if no other has one.
TEXT_NAMES = ("text", "content", "body", "sentence", "document", "paragraph")


def _paths_within(sheet: Sheet, places: Sequence[int]) -> str:
    paths = offered_paths(sheet, places)
    return f" Paths through its lists: {listed(paths)}." if paths else ""


def _choices(sheet: Sheet) -> list[str]:
    """List what may be named as the text: the columns, and the paths through their lists."""
    names = sheet.columns
    own = [name if names.count(name) == 1 else str(n) for n, name in enumerate(names, 1) if name]
    return [*own, *offered_paths(sheet, range(len(names)))]


def _named_column(sheet: Sheet, name: str) -> int:
    try:
        return find_column(name, sheet.columns, sheet.name)
    except OptionError as error:
        if not error.typed:
            raise
        remedy = error.remedy + _paths_within(sheet, range(len(sheet.columns)))
        raise OptionError(
            error.reason,
            remedy=remedy,
            option="column",
            typed=name,
            known=sheet.columns,
            choices=_choices(sheet),
        ) from None


def _refuse_records(sheet: Sheet, text: list[int]) -> None:
    """Refuse a column of records as the text, and offer their fields."""
    for place in text:
        if paths := offered_paths(sheet, [place]):
            raise InputError(
                f"{sheet.name}: {sheet.columns[place]!r} holds named fields, not text. Choose one "
                f"with {flag('column')}: {listed(paths)}.",
                option="column",
                choices=paths,
            )


def _text_columns(sheet: Sheet, reading: Reading) -> list[int]:
    if reading.column:
        return [_named_column(sheet, name) for name in reading.column]
    named = [place for place, name in enumerate(sheet.columns) if name]
    for choices in (TEXT_NAMES[:1], TEXT_NAMES):
        obvious = [place for place in named if sheet.columns[place].casefold() in choices]
        if len(obvious) == 1:
            return obvious
    if len(named) == 1 and not sheet.doubtful_header:
        return named
    if len(named) == 1 and len((name := sheet.columns[named[0]]).split()) <= 2:
        note(
            f"{sheet.name}: took {name[:40]!r} as the header. If not, {advise('no_header', True)}."
        )
        return named
    message = (
        f"{sheet.name}: which column holds the text? Its columns: {listed(sheet.columns)}."
        f"{_paths_within(sheet, named)} Choose with {flag('column')}."
    )
    if sheet.doubtful_header:
        message += (
            f" If that row is data, {advise('no_header', True)}. "
            f"If each row is a basket, {advise('format', 'baskets')}."
        )
    raise OptionError(message, option="column", choices=_choices(sheet))


def _each(
    function: Callable[[Any], Any], values: list[Any], numbers: Sequence[int], origin: Origin
) -> list[Any]:
    """Apply a function to a column's values, and name the row of one that it refuses."""
    results = []
    try:
        for value in values:
            results.append(function(value))
    except InputError as error:
        number = numbers[len(results)]
        raise InputError(f"{origin.name}, {origin.noun} {number:,}: {error}") from None
    return results


def _as_texts(
    sheet: Sheet, asked: list[int], kept: dict[str, int], origin: Origin
) -> Iterator[tuple[Sequence[int], dict[int, list[str]]]]:
    """Yield the numbers of some rows, and the text of their cells in some columns.

    Only a column that was `asked` for can refuse a cell.
    """
    places = list(dict.fromkeys([*asked, *kept.values()]))
    for numbers, columns in sheet.blocks(places):
        cells = dict(zip(places, columns, strict=True))
        for name, at in kept.items():
            declared = declared_by(cells[at], sheet.strings)
            origin.declared[name] = widest([declared, origin.declared.get(name, "")])
        for at, values in cells.items():
            if at not in asked:
                cells[at] = cell_texts(values)
            elif set(map(type, values)) != {str}:
                cells[at] = _each(as_text, values, numbers, origin)
        yield numbers, cells


def read_rows(sheet: Sheet, reading: Reading) -> Iterator[Batch]:
    """Yield a sheet's text, one record a row."""
    sheet = followed(sheet, reading.column)
    text = _text_columns(sheet, reading)
    _refuse_records(sheet, text)
    sieve = Sieve(
        reading.where, lambda name: sheet.columns[find_column(name, sheet.columns, sheet.name)]
    )
    absent = {"file"} - set(map(column_key, sheet.columns))  # every corpus has that column
    names = (name for name in reading.named_columns if column_key(name) not in absent)
    kept = {name: find_column(name, sheet.columns, sheet.name) for name in names}
    tested = {name: find_column(name, sheet.columns, sheet.name) for name in sieve.columns}
    asked, left_out = [*text, *kept.values(), *tested.values()], dict[str, str]()
    if reading.keeps_usual_columns:
        asked = [*text, *tested.values()]
        usual, left_out = usual_columns(sheet, [*text, *kept.values()])
        kept = dict(sorted((usual | kept).items(), key=itemgetter(1)))
    headings = sheet.headings(reading, text)
    origin = Origin(sheet.name, sheet.noun, headings=headings, left_out=left_out, gaps=sheet.gaps)
    for (numbers, cells), flags in sieve.blocks(
        _as_texts(sheet, asked, kept, origin),
        lambda block, name: block[1][tested[name]],
        lambda block, row: f"{origin.name}, {origin.noun} {block[0][row]:,}: ",
    ):
        read = len(numbers)
        if tested:
            numbers, cells = _only(flags, numbers, cells)
        passed = len(numbers)
        for place in text if sheet.spells_missing else ():
            if not NO_VALUE.isdisjoint(cell for cell in cells[place] if len(cell) < 5):
                cells[place] = ["" if cell in NO_VALUE else cell for cell in cells[place]]
        if len(text) > 1:
            cells[-1] = list(map(" ".join, zip(*(cells[place] for place in text), strict=True)))
        record = -1 if len(text) > 1 else text[0]
        if not all(cells[record]) or any(map(str.isspace, cells[record])):
            numbers, cells = _only(list(map(str.strip, cells[record])), numbers, cells)
        leave_out(sheet.name, "row", NOT_CHOSEN, read - passed)
        leave_out(sheet.name, "row", "no text", passed - len(numbers))
        if numbers:
            carried = {name: list(map(str.strip, cells[place])) for name, place in kept.items()}
            texts = as_records(cells[record], sheet.name, keep_boilerplate=reading.keep_boilerplate)
            yield Batch(origin, list(numbers), texts, carried)


def _only(
    flags: list[Any], numbers: Sequence[int], cells: dict[int, list[str]]
) -> tuple[list[int], dict[int, list[str]]]:
    """Keep the rows whose flag is true."""
    columns = {place: list(compress(column, flags)) for place, column in cells.items()}
    return list(compress(numbers, flags)), columns
