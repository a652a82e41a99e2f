"""JSON Lines and JSON arrays, both streamed."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeAlias

from pmikit.core.errors import InputError
from pmikit.core.wording import advise
from pmikit.io.files.file import File
from pmikit.io.files.records import KERNEL_BYTES, Record
from pmikit.io.settings import Reading
from pmikit.io.tables.nested import leads_through, paths_in, values_at
from pmikit.io.tables.rows import TEXT_NAMES
from pmikit.io.tables.sheet import Block, Malformed, Sheet, in_blocks
from pmikit.runtime.workspace import current

SAMPLE_RECORDS = 1000  # the columns are the keys that these first records have
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)

Records: TypeAlias = tuple[Sequence[int], list[Any]]  # some records' numbers, and the records


def holds_lines(opening: str) -> bool:
    """Tell JSON Lines from an array or from indented records, by how the text begins."""
    return not re.match(r"\s*(\[\s*\{|[\[{] *\n)", opening)


def json_lines_sheet(file: File, reading: Reading) -> Sheet:
    """Open a file with one JSON value a line. Any part of it has the columns of its opening."""
    gaps = [0]
    if file.span:
        opening = _lines(file.uncut.whole_lines(), Malformed(file.name, reading), lambda _: None)
        lines = _all_lines(file, file.whole_lines(), reading, file.on_gap or gaps.append)
        return replace(_sheet(file, "line", lines, opening), gaps=gaps)
    pieces = file.whole_lines()
    first = next(pieces, (1, ""))
    pieces = chain([first], pieces)
    if not holds_lines(first[1]):
        return _array_sheet(file, reading, (text for _, text in pieces))
    return replace(_sheet(file, "line", _all_lines(file, pieces, reading, gaps.append)), gaps=gaps)


def _all_lines(
    file: File, pieces: Iterator[tuple[int, str]], reading: Reading, on_gap: Callable[[int], None]
) -> Iterator[Records]:
    yield from _lines(pieces, malformed := Malformed(file.name, reading), on_gap)
    malformed.report()


def _lines(
    pieces: Iterator[tuple[int, str]], malformed: Malformed, on_gap: Callable[[int], None]
) -> Iterator[Records]:
    for first, piece in pieces:
        lines = piece.split("\n")[:-1]
        records = []
        with suppress(ValueError, RecursionError):  # one call is quicker than one a line
            records = _DECODER.decode(f"[{','.join(lines)}]")
        if len(records) == len(lines):
            yield range(first, first + len(lines)), records
        else:
            yield _line_by_line(lines, first, malformed, on_gap)


def _line_by_line(
    lines: list[str], first: int, malformed: Malformed, on_gap: Callable[[int], None]
) -> Records:
    records = {}
    for number, line in enumerate(lines, first):
        if line.strip():
            try:
                records[number] = _DECODER.decode(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "too deep or too long").removesuffix(" at")
                advice = f"Mend it, {advise('format', 'json')} if a record spans lines"
                malformed.found(number, f"this is not JSON ({cause}). {advice}")
        if number not in records:
            on_gap(number)
    return list(records), list(records.values())


def json_sheet(file: File, reading: Reading) -> Sheet:
    """Open an array of records, an object that holds one such array, or records in a row."""
    return _array_sheet(file, reading, file.text())


def _wrapped(record: dict[str, Any], reading: Reading, *, in_array: bool) -> list[Any]:
    """Return the records that a file's only object is a mere wrapper of, if it is one."""
    lists = [key for key, value in record.items() if isinstance(value, list)]
    if len(lists) != 1 or any(leads_through(lists[0], name) for name in reading.column):
        return []
    if in_array and record.keys() & (reading.column or TEXT_NAMES):  # a day with one message
        return []
    items: list[Any] = record[lists[0]]
    return items if all(isinstance(item, dict) for item in items) else []


def _array_sheet(file: File, reading: Reading, pieces: Iterator[str]) -> Sheet:
    decoder = _Values(file, pieces)
    values = decoder.read()
    head = list(islice(values, 2))
    one_record = len(head) == 1 and isinstance(head[0], dict)
    if one_record and (items := _wrapped(head[0], reading, in_array=decoder.met_array)):
        head, one_record = items, False

    def numbered() -> Iterator[Records]:
        first = 1
        for block in in_blocks(chain(head, values), lambda some: len(str(some[-1])) * len(some)):
            yield range(first, first + len(block)), block
            first += len(block)

    return replace(_sheet(file, "item", numbered()), one_record=one_record)


def _sheet(
    file: File, noun: str, source: Iterator[Records], sampled: Iterator[Records] | None = None
) -> Sheet:
    opening, sample = [], list[Any]()
    while len(sample) < SAMPLE_RECORDS and (some := next(sampled or source, None)):
        opening += [] if sampled else [some]
        sample += some[1][: SAMPLE_RECORDS - len(sample)]
        if len(opening) > 8:  # the records are long, and all of these are held
            current().require(KERNEL_BYTES, f"reading the first records of {file.name}")
    paths = list(dict.fromkeys(path for record in sample for path in paths_in(record)))
    if objects := any(isinstance(record, dict) for record in sample):
        paths = [path for path in paths if path]
    if not paths:
        raise InputError(f"{file.name} holds no records. Name a file that does.")

    def blocks(places: list[int]) -> Iterator[Block]:
        for numbers, records in chain(opening, source):
            if objects and (odd := set(map(type, records)) - {dict, type(None)}):
                at = next(n for n, record in enumerate(records) if type(record) in odd)
                raise InputError(
                    f"{file.name}, {noun} {numbers[at]:,}: this is not an object, as the other "
                    "records are. Mend or remove it."
                )
            yield numbers, [values_at(records, paths[place]) for place in places]

    names = [".".join(path) or "text" for path in paths]
    return Sheet(
        file.name, noun, names, blocks, lambda at: values_at(sample, paths[at]), strings="string"
    )


class _Values:
    """Decodes the items of an array one at a time, holding little more than one in memory."""

    def __init__(self, file: File, pieces: Iterator[str]) -> None:
        self._file, self._pieces = file, pieces
        self._text, self._at, self._line, self._count = "", 0, 1, 0
        self.met_array = False

    def _more(self) -> bool:
        """Drop what has been decoded, and at least double the rest."""
        rest = self._text[self._at :]
        record, pieces = Record(self._file.name), []
        record.add(rest)
        for piece in islice(self._pieces, 1 + (len(rest) >> 20)):
            record.add(piece)
            pieces.append(piece)
        if pieces:
            self._line += self._text.count("\n", 0, self._at)
            self._text, self._at = "".join([rest, *pieces]), 0
        return bool(pieces)

    def _peek(self) -> str:
        while True:
            self._at = _SPACE.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._more():
                return self._text[self._at : self._at + 1]

    def _fault(self, cause: str, at: int) -> InputError:
        line = self._line + self._text.count("\n", 0, at)
        place = f"item {self._count + 1:,} (line {line:,})"
        return InputError(f"{self._file.name}, {place}: this is not JSON ({cause}). Mend it.")

    def _value(self) -> Any:
        self._peek()
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                cut_short = error.pos > len(self._text) - 16 or "Unterminated" in error.msg
                if not (cut_short and self._more()):
                    raise self._fault(error.msg.removesuffix(" at"), error.pos) from error
            except (RecursionError, ValueError) as error:
                raise self._fault("too deep or too long", self._at) from error
            else:
                if end < len(self._text) - 16 or not self._more():  # a number may go on
                    self._at, self._count = end, self._count + 1
                    return value

    def read(self) -> Iterator[Any]:
        """Yield the items of each top-level array, and each other top-level value."""
        while first := self._peek():
            if first != "[":
                yield self._value()
                continue
            self._at, self.met_array = self._at + 1, True
            while self._peek() != "]":
                yield self._value()
                if self._peek() not in (",", "]"):
                    raise self._fault("expected , or ]; the file may be cut off", self._at)
                self._at += self._peek() == ","
            self._at += 1
