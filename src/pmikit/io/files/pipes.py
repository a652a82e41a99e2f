"""Look at the start of standard input or of a named pipe, and still read all of it."""

from __future__ import annotations

import io
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, cast
from weakref import WeakKeyDictionary

from pmikit.io.files.closing import watched
from pmikit.runtime.workspace import current, in_job

STDIN = "-"
# What was taken from a stream and is still to be read. Several `File` values may name one stream.
_TAKEN = WeakKeyDictionary[IO[bytes], io.BytesIO]()


class _Resumed(io.RawIOBase):
    def __init__(self, start: IO[bytes], rest: IO[bytes]) -> None:
        self._start, self._rest = start, rest

    def read(self, size: int = -1) -> bytes:
        data = self._start.read(size)
        return data + self._rest.read(size - len(data) if size >= 0 else -1)


def _resumed(raw: IO[bytes]) -> IO[bytes]:
    taken = _TAKEN.get(raw)
    return raw if taken is None else cast("IO[bytes]", _Resumed(taken, raw))


def can_hold(path: str) -> bool:
    """Tell what can be read only once, and be held open until then."""
    return path == STDIN or (in_job() and Path(path).is_fifo())


@contextmanager
def opened(path: str) -> Iterator[IO[bytes]]:
    """Yield the bytes of a pipe or a file that are still to be read."""
    if path == STDIN:
        yield _resumed(sys.stdin.buffer)
        return
    held = current().pipes.pop(path, None) if in_job() else None
    with held or open(path, "rb") as raw:
        yield _resumed(watched(raw) if raw.seekable() else raw)  # closing a pipe may wait for it


def _held(path: str) -> IO[bytes]:
    """Keep a pipe open for its reader, since closing it would end its writer."""
    pipes = current().pipes
    if path not in pipes:
        # One program may fill named pipes in turn, and opens this one only after the others.
        # Each of a shell's <(...) has a program of its own.
        for other in [n for n, raw in pipes.items() if not (raw.seekable() or n[:5] == "/dev/")]:
            copy = tempfile.TemporaryFile(dir=current().scratch)  # noqa: SIM115
            with opened(other) as rest:
                shutil.copyfileobj(rest, copy)
            copy.seek(0)
            pipes[other] = copy
        pipes[path] = open(path, "rb")  # noqa: SIM115
    return pipes[path]


def peek(path: str, size: int) -> bytes:
    """Return the next bytes of a pipe, and leave them to be read."""
    raw = sys.stdin.buffer if path == STDIN else _held(path)
    data = _TAKEN.get(raw, io.BytesIO()).read()
    data += raw.read(max(size - len(data), 0))
    _TAKEN[raw] = io.BytesIO(data)
    return data[:size]
