"""Take the text out of a sheet: choose its column, filter the rows and carry other columns."""

from __future__ import annotations

from collections.abc import Iterator

from pmikit.errors import InputError, OptionError
from pmikit.readers.batch import BATCH_CHARACTERS, Batch, Origin, one_a_line
from pmikit.readers.delimited import as_text
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import Sheet, find_column, listed
from pmikit.readers.where import Condition
from pmikit.runtime.report import note, plural

# A column with one of these names is obviously the text, if no other has one.
TEXT_NAMES = ("text", "content", "body", "sentence", "document", "paragraph")


def _text_columns(sheet: Sheet, reading: Reading) -> list[int]:
    if reading.column:
        return [find_column(name, sheet.columns, sheet.name) for name in reading.column]
    named = [place for place, name in enumerate(sheet.columns) if name]
    for choices in (TEXT_NAMES[:1], TEXT_NAMES):
        obvious = [place for place in named if sheet.columns[place].casefold() in choices]
        if len(obvious) == 1:
            return obvious
    if len(named) == 1:
        name = sheet.columns[named[0]]
        if len(name.split()) <= 2 and not name.endswith((".", "?", "!")):
            return named
    raise OptionError(
        f"{sheet.name}: which column holds the text? Its columns: {listed(sheet.columns)}. "
        "Choose with --column, and pass --no-header if that row is data."
    )


def read_rows(sheet: Sheet, reading: Reading) -> Iterator[Batch]:
    """Yield a sheet's text, one record a row."""
    text = _text_columns(sheet, reading)
    tests = [Condition.parse(test) for test in reading.where]
    others = [*reading.keep_columns, *(test.column for test in tests)]
    places = text + [find_column(name, sheet.columns, sheet.name) for name in others]
    first_test = len(text) + len(reading.keep_columns)
    origin = Origin(sheet.name, sheet.noun)

    def batch(rows: list[tuple[int, str, list[str]]]) -> Batch:
        kept = enumerate(reading.keep_columns, len(text))
        columns = {name: [cells[at].strip() for _, _, cells in rows] for at, name in kept}
        return Batch(origin, [row[0] for row in rows], one_a_line([r[1] for r in rows]), columns)

    waiting: list[tuple[int, str, list[str]]] = []
    size = empty = passed = failed = 0
    for number, values in sheet.rows(places):
        try:
            cells = [value if type(value) is str else as_text(value) for value in values]
            if tests and not all(map(Condition.holds, tests, cells[first_test:])):
                failed += 1
                continue
        except (TypeError, InputError) as error:
            cause = f"a cell holds {error} data, not text. Choose another column."
            place = f"{sheet.name}, {sheet.noun} {number:,}"
            raise InputError(
                f"{place}: {cause if isinstance(error, TypeError) else error}"
            ) from None
        passed += 1
        record = " ".join(cells[: len(text)])
        if not record or record.isspace():
            empty += 1
            continue
        waiting.append((number, record, cells))
        size += len(record) + 64
        if size > BATCH_CHARACTERS:
            yield batch(waiting)
            waiting, size = [], 0
    if waiting:
        yield batch(waiting)
    if tests:
        note(f"{sheet.name}: --where kept {passed:,} of {plural(passed + failed, 'row')}.")
    if empty:
        note(f"{sheet.name}: skipped {plural(empty, 'row')} with an empty text cell.")
