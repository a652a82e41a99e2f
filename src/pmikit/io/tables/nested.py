"""Follow a path such as `messages.content` into a column's lists, and make each item a row."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeAlias

import numpy as np

from pmikit.core.errors import OptionError
from pmikit.core.wording import flag
from pmikit.io.batch import BATCH_CHARACTERS
from pmikit.io.tables.chats import unescaped
from pmikit.io.tables.runs import are_runs
from pmikit.io.tables.sheet import BLOCK_ROWS, OPENING_ROWS, Block, Sheet, column_key

Keys: TypeAlias = tuple[str, ...]
DEEPEST = 8  # keys in a path
SAMPLE_ITEMS = 10_000  # the columns are the keys that these first items have


def paths_in(record: Any, prefix: Keys = ()) -> Iterator[Keys]:
    """Yield the keys that lead to each value of a record. A list is one value."""
    if isinstance(record, dict) and len(prefix) < DEEPEST:
        for key, value in record.items():
            yield from paths_in(value, (*prefix, str(key)))
    else:
        yield prefix


def values_at(records: list[Any], path: Keys) -> list[Any]:
    """Return what a path leads to in each record, or None."""
    for key in path:
        records = [record.get(key) if type(record) is dict else None for record in records]
    return records


def _items(cell: Any) -> list[dict[str, Any]]:
    """List the records in a cell. A record by itself is a list of one."""
    found, waiting = [], [cell]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            found.append(value)
        elif isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
            waiting += reversed(value)
    return found


def _first_items(cells: Iterable[Any] | None) -> list[dict[str, Any]]:
    items = chain.from_iterable(map(_items, () if cells is None else cells))
    return list(islice(items, SAMPLE_ITEMS))


def _fields(items: list[Any]) -> list[Keys]:
    return list(dict.fromkeys(path for item in items for path in paths_in(item) if path))


def leads_through(column: str, path: str) -> bool:
    """Tell whether a path goes on into a column."""
    return column_key(path).startswith(column_key(column) + ".")


def offered_paths(sheet: Sheet, places: Iterable[int]) -> list[str]:
    """List the paths to strings within some columns, the one with the most words first."""
    words = _words_within(sheet, places)
    return sorted(words, key=lambda name: -words[name])


def _gaps(values: Iterable[Any]) -> int:
    """Count the spaces between words, of which names and ids have few."""
    return sum(value.count(" ") for value in islice(values, OPENING_ROWS) if isinstance(value, str))


def _words_within(sheet: Sheet, places: Iterable[int]) -> dict[str, int]:
    words: dict[str, int] = {}

    def look_into(name: str, cells: Sequence[Any] | None, depth: int) -> None:
        items = _first_items(cell for cell in cells or () if not are_runs(cell))[:OPENING_ROWS]
        for path in _fields(items) if depth < DEEPEST else ():
            inner, values = ".".join([name, *path]), values_at(items, path)
            if any(isinstance(value, str) for value in values):
                words[inner] = _gaps(values)
            look_into(inner, values, depth + 1)

    for place in places:
        look_into(sheet.columns[place], sheet.opening(place), 0)
    return words


def followed(sheet: Sheet, wanted: Sequence[str]) -> Sheet:
    """Return the sheet whose rows have the wanted columns, with their text as it was typed."""
    lists = list[str]()
    while len(lists) < DEEPEST and (place := _next_list(sheet, wanted)) is not None:
        lists.append(sheet.columns[place])
        sheet = _one_row_an_item(sheet, place)
    for name in wanted if lists else ():
        if len(wanted) > 1 and not leads_through(lists[-1], name):
            raise OptionError(
                f"{sheet.name}: {name!r} is not in the list {lists[-1]!r}, so it would be counted "
                f"again for each item. Give {flag('column')} only paths through one list."
            )
    return unescaped(sheet, f"{lists[-1]}." if lists else "")


def _next_list(sheet: Sheet, wanted: Sequence[str]) -> int | None:
    known = set(map(column_key, sheet.columns))
    for name in (name for name in wanted if column_key(name) not in known):
        for place, column in enumerate(sheet.columns):
            if leads_through(column, name) and _first_items(sheet.opening(place)):
                return place
    return None


def _one_row_an_item(sheet: Sheet, listed: int) -> Sheet:
    """Put the fields of a column's items in its place, and repeat the other columns for each."""
    first_cells = sheet.opening(listed) or ()
    sample = _first_items(first_cells)
    # Each new column is one of the old, or a path in the items.
    sources: list[int | Keys] = list(range(len(sheet.columns)))
    sources[listed : listed + 1] = _fields(sample)

    def name(source: int | Keys) -> str:
        if isinstance(source, int):
            return sheet.columns[source]
        return ".".join([sheet.columns[listed], *source])

    def opening(place: int) -> Sequence[Any] | None:
        source = sources[place]
        return sheet.opening(source) if isinstance(source, int) else values_at(sample, source)

    def blocks(places: list[int]) -> Iterator[Block]:
        chosen = [sources[place] for place in places]
        outer = [source for source in chosen if isinstance(source, int)]
        count = 0
        for numbers, (cells, *others) in sheet.blocks([listed, *outer]):
            parents = dict(zip(outer, others, strict=True))
            pairs = [(row, item) for row, cell in enumerate(cells) for item in _items(cell)]
            rows, items = [row for row, _ in pairs], [item for _, item in pairs]
            columns = [
                [parents[source][row] for row in rows]
                if isinstance(source, int)
                else values_at(items, source)
                for source in chosen
            ]
            cited: Sequence[int] = [numbers[row] for row in rows]
            if sheet.one_record:  # which would be cited for everything
                cited = range(count + 1, (count := count + len(rows)) + 1)
            for part in _parts(columns):
                yield cited[part], [column[part] for column in columns]

    return replace(sheet, columns=list(map(name, sources)), blocks=blocks, opening=opening)


def _parts(columns: list[list[Any]]) -> Iterator[slice]:
    """Cut rows into blocks of the usual size."""
    start = size = 0
    for stop, row in enumerate(zip(*columns, strict=True), 1):
        size += sum(len(value) for value in row if isinstance(value, str))
        if size >= BATCH_CHARACTERS or stop in (start + BLOCK_ROWS, len(columns[0])):
            yield slice(start, stop)
            start, size = stop, 0
