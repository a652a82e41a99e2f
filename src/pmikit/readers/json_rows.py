"""JSON Lines and JSON arrays, both streamed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from pmikit.errors import InputError
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import Malformed, Sheet

SAMPLE_RECORDS = 1000  # the columns are the keys that these first records have
_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def json_lines_sheet(file: File, reading: Reading) -> Sheet:
    """Open a file with one JSON value a line."""
    malformed = Malformed(file.name, reading)

    def records() -> Iterator[tuple[int, Any]]:
        for number, line in enumerate(file.lines(), 1):
            if line.isspace():
                continue
            try:
                yield number, _DECODER.decode(line.lstrip("\ufeff"))
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "nested too deeply").removesuffix(" at")
                advice = "Mend it, pass --from json if a record spans lines"
                malformed.found(f"line {number:,}", f"this is not JSON ({cause}). {advice}")
        malformed.report()

    return _sheet(file, "line", records())


def json_sheet(file: File, reading: Reading) -> Sheet:
    """Open an array of records, an object that holds one such array, or records in a row."""
    values = _Values(file).read()
    head = list(islice(values, 2))
    if len(head) == 1 and isinstance(head[0], dict):
        lists = [value for value in head[0].values() if isinstance(value, list)]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
            head = lists[0] or head
    return _sheet(file, "item", enumerate(chain(head, values), 1))


def _paths(record: Any, prefix: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    if isinstance(record, dict) and len(prefix) < 8:
        for key, value in record.items():
            yield from _paths(value, (*prefix, key))
    else:
        yield prefix


def _sheet(file: File, noun: str, records: Iterator[tuple[int, Any]]) -> Sheet:
    sample = list(islice(records, SAMPLE_RECORDS))
    paths = list(dict.fromkeys(path for _, record in sample for path in _paths(record)))
    if not paths:
        raise InputError(f"{file.name} holds no records. Name a file that does.")
    if any(isinstance(record, dict) for _, record in sample):
        paths = [path for path in paths if path]

    def cell(number: int, record: Any, path: tuple[str, ...]) -> Any:
        if path and record is not None and not isinstance(record, dict):
            raise InputError(
                f"{file.name}, {noun} {number:,}: this is not an object, as the other records are. "
                "Mend or remove it."
            )
        for key in path:
            record = record.get(key) if isinstance(record, dict) else None
        return record

    def chosen(places: list[int]) -> Iterator[tuple[int, list[Any]]]:
        for number, record in chain(sample, records):
            yield number, [cell(number, record, paths[place]) for place in places]

    return Sheet(file.name, noun, [".".join(path) or "text" for path in paths], chosen)


class _Values:
    """Decodes the items of an array one at a time, holding little more than one in memory."""

    def __init__(self, file: File) -> None:
        self._file, self._pieces = file, file.text()
        self._text, self._at, self._line, self._count = "", 0, 1, 0

    def _more(self) -> bool:
        """Drop what has been decoded, and at least double the rest."""
        rest = self._text[self._at :]
        pieces = list(islice(self._pieces, 1 + (len(rest) >> 20)))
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
            except RecursionError as error:
                raise self._fault("nested too deeply", self._at) from error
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
            self._at += 1
            while self._peek() != "]":
                yield self._value()
                if self._peek() not in (",", "]"):
                    raise self._fault("expected , or ]; the file may be cut off", self._at)
                self._at += self._peek() == ","
            self._at += 1
