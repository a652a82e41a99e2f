"""Baskets and tag lists: a basket in each row, an item in each row, or a column for each item."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from itertools import chain, dropwhile, islice, pairwise
from typing import Any, TypeAlias

from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import advise, flag
from pmikit.io.batch import Batch, Origin, Token
from pmikit.io.columns.conditions import Sieve
from pmikit.io.columns.types import NO_VALUE
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.io.tables.delimited import Row, as_text, read_cells
from pmikit.io.tables.sheet import Block, Sheet, column_key, delimited_sheet, find_column, listed
from pmikit.runtime.report import note

Baskets: TypeAlias = Iterator[tuple[int, Iterable[str]]]  # the first row and the items of each

BATCH_ROWS = 10_000
SAMPLE_ROWS = 1000
TITLE_ROWS = 5
_ITEM = r"(item|product|tag|article|description)s?( ?(name|description))?"
_NUMBERED = r"(?:item|product|tag|column|v|x)? ?(\d+)"
_BASKET = (
    r"(order|transaction|invoice|basket|receipt|bill|member|session|customer|user)"
    r" ?(id|no|number)?|t?id"
)
_ID = re.compile(r"[\da-f]{8}[\da-f-]{8,}|([^\W\d]{,12}[ _#-]{,2})\d[\d./:-]*", re.IGNORECASE)
MOST_ROWS = 0.8  # the share that must have an id, as a few may be missing or mistyped
NUMBERED_ROWS = 10  # fewer may count up by chance, where the items are numbers too
_ABSENT = r"|0(\.0*)?|false|f|no|n|\?"
_PRESENT = r"\d+(\.\d*)?|true|t|yes|y|x"


def _filled(cells: Iterable[str]) -> list[str]:
    return [" ".join(cell.split()) for cell in cells if cell.strip() not in NO_VALUE]


def _names_baskets(heading: str) -> bool:
    return bool(
        re.fullmatch(rf"{_BASKET}|item\(s\)|row|nr|index|#|(unnamed: 0)?", column_key(heading))
    )


def _is_header(cells: list[str], rows: list[Row]) -> bool:
    """Tell a row such as `item1,item2` or pandas's `0,1,2` from a basket."""
    keys = [column_key(cell) for cell in cells[_names_baskets(cells[0]) :] if cell.strip()]
    if len(keys) == 1 and re.fullmatch(_ITEM, keys[0]):
        return True
    numbers = [int(match[1]) if (match := re.fullmatch(_NUMBERED, key)) else -1 for key in keys]
    coded = all(item.isdecimal() for item in _filled(chain(cells, *(row.cells for row in rows))))
    counted = numbers in (list(range(len(keys))), list(range(1, len(keys) + 1)))
    counted = counted or (not cells[0].strip() and min(numbers, default=-1) >= 0)
    return bool(keys) and counted and not (coded and cells[0].strip())


def _id_kind(cell: str) -> str | None:
    """Return what the ids of one series share, such as the T of T17, if a cell looks like one."""
    if not (match := _ID.fullmatch(cell.strip())):
        return None
    return "a hash" if match[1] is None else match[1]


def _starts_with_ids(rows: list[list[str]]) -> bool:
    """Tell whether the first cells number or name the baskets, and so are not items."""
    others = [cell for row in rows for cell in _filled(row[1:])]
    if len(rows) < 2 or not others:
        return False
    kinds = [_id_kind(row[0]) for row in rows]
    kind, count = Counter(kinds).most_common(1)[0]
    if kind is None or count < MOST_ROWS * len(rows):
        return False
    ids = [row[0].strip() for row, own in zip(rows, kinds, strict=True) if own == kind]
    is_distinct = len(set(ids)) == count
    if 2 * sum(_id_kind(cell) == kind for cell in others) < len(others):  # unlike the items
        return not kind or (is_distinct and set(ids).isdisjoint(others))
    numbers = [int(re.sub(r"\D", "", cell)[-18:] or 0) for cell in ids]
    steps = sum(after == before + 1 for before, after in pairwise(numbers))
    return count >= NUMBERED_ROWS and is_distinct and steps >= MOST_ROWS * count


def _marked_columns(header: list[str], rows: list[Row]) -> list[int]:
    """Return the columns that say whether a basket has an item, if the file is laid out so."""
    if not rows or any(len(row.cells) != len(header) for row in rows):
        return []
    marks = [{row.cells[at].strip().lower() for row in rows} for at in range(len(header))]
    places = [
        at
        for at, cells in enumerate(marks)
        if not _names_baskets(header[at])
        and all(re.fullmatch(f"{_ABSENT}|{_PRESENT}|nan?", cell) for cell in cells)
    ]
    named = all(re.search(r"[^\W\d]", header[at]) for at in places)
    spelled = any(marks[at] & {"true", "false"} for at in places)
    some_absent = any(re.fullmatch(_ABSENT, cell) for at in places for cell in marks[at])
    headed = not any(re.fullmatch(_NUMBERED, column_key(header[at])) for at in places) or spelled
    return places if len(places) > 1 and headed and (spelled or (named and some_absent)) else []


def _one_hot(name: str, header: list[str], places: list[int], rows: Iterable[Row]) -> Baskets:
    for row in rows:
        items = []
        for item, cell in ((header[at], row.cells[at]) for at in places if at < len(row.cells)):
            if cell.strip() in NO_VALUE or re.fullmatch(_ABSENT, mark := cell.strip().lower()):
                continue
            if not re.fullmatch(_PRESENT, mark):
                raise InputError(
                    f"{name}, {row.place}: {item} is {cell[:40]!r}. Write true or false."
                )
            items.append(item)
        yield row.number, items


def _refuse_an_item_a_row(name: str, first: list[str], rows: list[Row]) -> None:
    if not rows or not all(len(row.cells) == len(first) > 1 for row in rows):
        return
    if len(first) > 2 and _is_header(first, rows):
        return
    has_items = any(re.fullmatch(_ITEM, column_key(heading)) for heading in first)
    for place, heading in enumerate(first):
        cells = [row.cells[place].strip() for row in rows]
        repeats = len(set(cells)) < len(cells)
        headed = heading.strip() and _names_baskets(heading) and (repeats or has_items)
        coded = not place and all(re.fullmatch(r"\D{,3}\d+", cell) for cell in cells)
        named = not all(re.search(r"\d", row.cells[-1]) for row in rows)
        if headed or (coded and named and repeats):
            hint = (
                f"'1' and {flag('no_header', True)}" if re.search(r"\d", heading) else repr(heading)
            )
            raise OptionError(
                f"{name} seems to have one item in each row. Name the column that says in which "
                f"basket, with {flag('basket_column', hint)}."
            )


def _in_rows(file: File, reading: Reading) -> Baskets:
    if reading.column:
        raise OptionError(
            f"{flag('column')} names the items for {flag('basket_column')}. Give both, or neither."
        )
    rows = (r for r in read_cells(file, reading, ragged=True) if not r.cells[0].startswith("# "))
    sample, skip, has_header = list(islice(rows, SAMPLE_ROWS)), False, False
    for at, row in enumerate([] if reading.no_header else sample[:TITLE_ROWS]):
        one_hot = _marked_columns(row.cells, below := sample[at + 1 :])
        if not one_hot:
            _refuse_an_item_a_row(file.name, row.cells, below)
        if one_hot or _is_header(row.cells, below):
            note(
                f"{file.name}: took row {row.number} as a header. If not, "
                f"{advise('no_header', True)}."
            )
            if one_hot:
                return _one_hot(file.name, row.cells, one_hot, chain(below, rows))
            sample, skip, has_header = below, _names_baskets(row.cells[0]), True
            break
        if len(_filled(row.cells)) > 1:  # a title has one cell
            break
    body = list(dropwhile(lambda row: len(_filled(row.cells)) < 2, sample))  # under any title
    if not (skip or has_header) and _starts_with_ids([row.cells for row in body]):
        note(
            f"{file.name}: took the first column for the baskets' ids. If it holds items, put a "
            "header such as item1,item2 above it."
        )
        skip = True
    return ((row.number, row.cells[skip:]) for row in chain(sample, rows))


def _by_column(sheet: Sheet, reading: Reading, name: str) -> Baskets:
    key = find_column(name, sheet.columns, sheet.name)
    others = [at for at, heading in enumerate(sheet.columns) if heading and at != key]
    places = [find_column(column, sheet.columns, sheet.name) for column in reading.column]
    obvious = [at for at in others if re.fullmatch(_ITEM, column_key(sheet.columns[at]))]
    if not places and len(places := obvious or others) != 1:
        raise OptionError(
            f"{sheet.name}: which column holds the items? Its columns: {listed(sheet.columns)}. "
            f"Choose with {flag('column')}."
        )
    baskets: dict[str, tuple[int, list[str]]] = {}
    known: dict[str, str] = {}  # so that each item's name is held once
    for numbers, columns in sheet.blocks([key, *places]):
        for number, basket, *items in zip(
            numbers, *(map(as_text, c) for c in columns), strict=True
        ):
            if basket.strip() in NO_VALUE:
                raise InputError(f"{sheet.name}, row {number:,}: {name} is empty. Fill it in.")
            held = baskets.setdefault(basket.strip(), (number, []))[1]
            held += (known.setdefault(item, item) for item in items)
    return iter(baskets.values())


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _in_cells(sheet: Sheet, reading: Reading) -> Baskets:
    """Take a data frame's rows. A cell is an item or a list; a lone one may have separators."""
    places = [find_column(name, sheet.columns, sheet.name) for name in reading.column]
    places = places or [
        at
        for at, name in enumerate(sheet.columns)
        if len(sheet.columns) == 1 or not re.fullmatch(_BASKET, column_key(name))
    ]
    asked = places if reading.column else list(range(len(sheet.columns)))

    def cells(value: Any) -> list[str]:
        if _is_list(value):
            return list(map(as_text, sorted(value, key=str) if isinstance(value, Set) else value))
        return (
            as_text(value).split(reading.delimiter or ",") if len(places) == 1 else [as_text(value)]
        )

    blocks = sheet.blocks(asked)
    rows = chain.from_iterable(zip(numbers, *columns, strict=True) for numbers, columns in blocks)
    sample, header = list(islice(rows, SAMPLE_ROWS)), [sheet.columns[at] for at in asked]

    def written(some: Iterable[tuple[Any, ...]]) -> Iterator[Row]:
        return (Row(number, number, list(map(as_text, values))) for number, *values in some)

    marked = _marked_columns(header, list(written(sample))) if len(asked) > 1 else []
    if len(places) > 1 and {
        as_text(row[1 + asked.index(at)]) for row in sample for at in places
    } == {"0", "1"}:
        marked = [asked.index(at) for at in places]  # a frame's header may be numbers too
    if not reading.column:  # beside lists of items, other cells describe the basket
        places = [at for at in places if any(_is_list(row[1 + at]) for row in sample)] or places
    if marked:
        return _one_hot(sheet.name, header, marked, written(chain(sample, rows)))
    if not reading.column and all(len(cells(row[1 + at])) < 2 for row in sample for at in places):
        _refuse_an_item_a_row(sheet.name, header, list(written(sample)))
        plain = [[row.cells[at] for at in places] for row in written(sample)]
        if places and header[places[0]].isdecimal() and _starts_with_ids(plain):  # it had no header
            note(
                f"{sheet.name}: took the first column for the baskets' ids. If it holds items, "
                f"name every column with {flag('column')}."
            )
            places = places[1:]
    return (
        (number, [item for at in places for item in cells(values[asked.index(at)])])
        for number, *values in chain(sample, rows)
    )


def read_baskets(file: File, reading: Reading) -> Iterator[Batch]:
    """Yield each basket's items as its tokens."""
    if (name := reading.basket_column) is None:
        return _batches(file.name, _in_rows(file, reading))
    sheet = delimited_sheet(file, reading.replace(column=(*reading.column, name)))
    return _batches(file.name, _by_column(sheet, reading, name), sheet.headings(reading))


def read_sheet_baskets(sheet: Sheet, reading: Reading) -> Iterator[Batch]:
    """Do the same for a data frame, whose rows may be tested and may have columns to keep."""
    sieve = Sieve(
        reading.where, lambda name: sheet.columns[find_column(name, sheet.columns, sheet.name)]
    )
    kept, headings = dict[int, list[str]](), sheet.headings(reading)
    names = [*reading.named_columns, *sieve.columns]
    more = [find_column(name, sheet.columns, sheet.name) for name in names]

    def blocks(places: list[int]) -> Iterator[Block]:
        for numbers, columns in sheet.blocks(places + more):
            rows = zip(numbers, *(map(as_text, one) for one in columns[len(places) :]), strict=True)
            kept.update((number, cells) for number, *cells in rows)
            yield numbers, columns[: len(places)]

    own, name = replace(sheet, blocks=blocks) if more else sheet, reading.basket_column
    if more and not reading.column and name is None:
        reading = reading.replace(
            column=[str(n + 1) for n in range(len(sheet.columns)) if n not in more]
        )
    baskets = _in_cells(own, reading) if name is None else _by_column(own, reading, name)
    passing = sieve.records(baskets, lambda basket, column: kept[basket[0]][names.index(column)])
    for batch in _batches(sheet.name, passing, headings, sheet.gaps):
        assert isinstance(batch.numbers, list)
        columns = {
            column: [kept[number][n].strip() for number in batch.numbers]
            for n, column in enumerate(reading.named_columns)
        }
        yield replace(batch, columns=columns)


def _batches(
    name: str, baskets: Baskets, headings: dict[str, str] | None = None, gaps: Sequence[int] = ()
) -> Iterator[Batch]:
    origin, paired = Origin(name, "row", headings=headings or {}, gaps=gaps), False
    while some := list(islice(baskets, BATCH_ROWS)):
        records: list[list[Token]] = [[(f" {i},", i) for i in _filled(items)] for _, items in some]
        paired = paired or any(len(record) > 1 for record in records)
        yield Batch(origin, [number for number, _ in some], records)
    if not paired:
        note(
            f"{name}: no basket has two items. If spaces separate them, {advise('delimiter', ' ')}."
        )
