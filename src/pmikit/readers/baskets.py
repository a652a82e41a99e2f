"""Baskets and tag lists: one a row, with an item in each cell."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice

from pmikit.readers.batch import Batch, Origin, Token
from pmikit.readers.delimited import Row, read_cells
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note

BATCH_ROWS = 10_000
_HEADING = re.compile(r"(item|product|tag|column|v)[ _]?\d+|items?|products?|tags?", re.IGNORECASE)


def _items(row: Row) -> list[str]:
    return [" ".join(cell.split()) for cell in row.cells if cell.strip()]


def _is_header(row: Row) -> bool:
    """Tell a row such as `item1, item2, item3` from a basket."""
    items = _items(row)
    numbered = [re.sub(r"\D", "", item) for item in items] == [
        str(n + 1) for n in range(len(items))
    ]
    return all(map(_HEADING.fullmatch, items)) and (numbered or len(items) == 1)


def read_baskets(file: File, reading: Reading) -> Iterator[Batch]:
    """Yield each row's items as its tokens."""
    origin = Origin(file.name, "row")
    rows = (
        row for row in read_cells(file, reading, ragged=True) if not row.cells[0].startswith("# ")
    )
    first, paired = not reading.no_header, False
    while some := list(islice(rows, BATCH_ROWS)):
        if first and _is_header(some[0]):
            note(f"{file.name}: took row {some[0].number} as a header. If not, pass --no-header.")
            del some[0]
        records: list[list[Token]] = [[(f" {item},", item) for item in _items(row)] for row in some]
        first, paired = False, paired or any(len(record) > 1 for record in records)
        yield Batch(origin, [row.number for row in some], records)
    if not paired:
        note(
            f"{file.name}: no basket has two items. If spaces separate them, pass --delimiter ' '."
        )
