"""Counts that were made elsewhere: a labelled table, or rows of word, context and count."""

from __future__ import annotations

import math
import re
from array import array
from dataclasses import dataclass, field
from itertools import chain

from pmikit.errors import InputError
from pmikit.labels import normalise
from pmikit.readers.delimited import Row, read_cells
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import without_title
from pmikit.runtime.report import note, plural

TOTALS = ("total", "totals", "sum", "all", "grand total")
HEADINGS = {
    "word": 0, "term": 0, "target": 0, "context": 1, "count": 2, "frequency": 2, "freq": 2, "n": 2,
}  # fmt: skip


@dataclass
class Cells:
    """Labels, and the place and count of each filled cell. A cell that is repeated adds up."""

    words: dict[str, int] = field(default_factory=dict)
    contexts: dict[str, int] = field(default_factory=dict)
    rows: array[int] = field(default_factory=lambda: array("i"))
    columns: array[int] = field(default_factory=lambda: array("i"))
    counts: array[float] = field(default_factory=lambda: array("d"))

    def add(self, word: str, context: str, count: float) -> None:
        """Add to a cell."""
        row = self.words.setdefault(word, len(self.words))
        column = self.contexts.setdefault(context, len(self.contexts))
        if count:
            self.rows.append(row)
            self.columns.append(column)
            self.counts.append(count)


def _label(cell: str, reading: Reading) -> str:
    return normalise(" ".join(cell.split()), lower=not reading.keep_case)


def _count(file: File, row: Row, cell: str, word: str, context: str) -> float:
    typed = cell.strip()
    digits = typed
    if re.fullmatch(r"\d{1,3}([ '\u00a0\u202f\u2019]\d{3})+|\d{1,3}(,\d{3}){2,}", typed):
        digits = re.sub(r"\D", "", typed)
    elif re.fullmatch(r"\d+,(\d{1,2}|\d{4,})|0,\d+", typed):
        digits = typed.replace(",", ".")
    try:
        count = float(digits)
    except ValueError:
        count = math.nan
    if 0 <= count < math.inf:
        return count
    if not typed:
        fault = "is empty. Write 0 for a pair that was never seen"
    elif re.fullmatch(r"\d+,\d{3}", typed):
        fault = f"is {typed}, which could be {typed.replace(',', '')} or {typed.replace(',', '.')}. Write it as one of those"
    else:
        fault = f"is {typed[:40]!r}. A count must be a finite number, zero or more"
    raise InputError(f"{file.name}, {row.place}: the count of {word}/{context} {fault}.")


def _misshapen(file: File, row: Row, expected: str) -> InputError:
    return InputError(
        f"{file.name}, {row.place}: it has {plural(len(row.cells), 'cell')}, but {expected}. Mend "
        "the row, or name the separator with --delimiter."
    )


def _distinct(file: File, labels: list[str], kind: str) -> None:
    seen = set()
    for label in labels:
        if not label:
            raise InputError(f"{file.name}: {kind} {len(seen) + 1} has no label. Give it one.")
        if label in seen:
            raise InputError(
                f"{file.name}: two {kind}s are labelled {label!r}. Add them together or rename "
                "one; pass --keep-case if they differ in case."
            )
        seen.add(label)


def read_table(file: File, reading: Reading, cells: Cells) -> None:
    """Read a table whose first row names the contexts and whose first column names the words."""
    rows = without_title(file, read_cells(file, reading))
    header, body = next(rows), list(rows)
    if not body:
        raise InputError(f"{file.name} has a header and no rows. Add a row for each word.")
    margin = min(next(n for n, c in enumerate(row.cells) if c.strip()) for row in [header, *body])
    names = header.cells[margin:]
    while not names[-1].strip():
        names.pop()
    # R writes no cell above the row labels.
    no_corner = all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in body)
    contexts = [_label(name, reading) for name in names[not no_corner :]]
    if not contexts:
        raise _misshapen(file, header, "a header names the contexts")
    words, table = [], []
    for row in body:
        label, *values = row.cells[margin:]
        if len(values) < len(contexts) or any(map(str.strip, values[len(contexts) :])):
            raise _misshapen(file, row, f"the header calls for {margin + len(contexts) + 1}")
        words.append(_label(label, reading))
        pairs = zip(values, contexts, strict=False)
        table.append(array("d", (_count(file, row, v, words[-1], name) for v, name in pairs)))
    if words[-1] in TOTALS and all(map(_ends_in_sum, zip(*table, strict=True))):
        note(f"{file.name}: left out the row {words.pop()!r}, which is the sum of the others.")
    if contexts[-1] in TOTALS and all(map(_ends_in_sum, table)):
        note(f"{file.name}: left out the column {contexts.pop()!r}, the sum of the others.")
    _distinct(file, words, "row")
    _distinct(file, contexts, "column")
    for word, counts in zip(words, table, strict=False):
        for context, count in zip(contexts, counts, strict=False):
            cells.add(word, context, count)


def _ends_in_sum(counts: array[float] | tuple[float, ...]) -> bool:
    return math.isclose(sum(counts[:-1]), counts[-1])


def read_triples(file: File, reading: Reading, cells: Cells) -> None:
    """Read rows of word, context and count, with or without a header."""
    rows = without_title(file, read_cells(file, reading))
    first = next(rows)
    if len(first.cells) == 1:  # white space is the separator
        rows = (row._replace(cells=row.cells[0].split()) for row in chain([first], rows))
        first = next(rows)
    filled = [place for place, cell in enumerate(first.cells) if cell.strip()]
    roles = {HEADINGS.get(first.cells[place].strip().lower()): place for place in filled}
    if named := {0, 1, 2} <= set(roles):
        places = [roles[0], roles[1], roles[2]]
    elif len(filled) == 3:
        places = filled
    else:
        raise _misshapen(file, first, "a row is a word, a context and a count")
    if not named and re.search(r"\d|^\s*(nan|inf)", first.cells[places[2]], re.IGNORECASE):
        rows = chain([first], rows)
    for row in rows:
        if len(row.cells) <= max(places) or any(map(str.strip, row.cells[len(first.cells) :])):
            raise _misshapen(file, row, "a row is a word, a context and a count")
        word, context = (_label(row.cells[place], reading) for place in places[:2])
        if not word or not context:
            raise InputError(f"{file.name}, {row.place}: a label is empty. Fill it in.")
        cells.add(word, context, _count(file, row, row.cells[places[2]], word, context))


COUNT_READERS = {"table": read_table, "triples": read_triples}
