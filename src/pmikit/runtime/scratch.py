"""Arrays that stay in memory while there is room, and go to scratch files when there is not."""

from __future__ import annotations

import math
import os
import platform
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import IO, Any, TypeAlias

import numpy as np

from pmikit.core.arrays import Array, chunks, mapping_of
from pmikit.core.mapping import map_array, open_to_map
from pmikit.runtime.in_use import remove_file
from pmikit.runtime.scratch_folder import SEALED as SEALED
from pmikit.runtime.scratch_folder import writing
from pmikit.runtime.workspace import Workspace, current

SPOOL_SHARE = 48  # a growing array moves to disk once it takes this part of the budget
SHORT = 2**21  # bytes


def _write(file: IO[bytes], array: Array) -> None:
    for _, chunk in chunks(array):
        file.write(np.ascontiguousarray(chunk).data)
    file.flush()


def stays_in_memory(size: int) -> bool:
    """Tell whether a `Spool` would keep so many bytes in memory."""
    return size <= current().budget // SPOOL_SHARE


class Spool:
    """An array that is written from start to end, with no need to know its length."""

    def __init__(self, dtype: Any, width: int | None = None) -> None:
        self._workspace = current()
        self._dtype = np.dtype(dtype)
        self._row_shape = () if width is None else (width,)
        self._held, self._filled = np.empty(0, np.uint8), 0
        self._file: IO[bytes] | None = None
        self.length = 0

    def add(self, part: Array) -> None:
        """Append some rows."""
        self.length += len(part)
        part = np.ascontiguousarray(part, self._dtype).reshape(-1).view(np.uint8)
        allowance, end = self._workspace.budget // SPOOL_SHARE, self._filled + len(part)
        if not self._file and end <= allowance:
            if end > len(self._held):
                # Pages cost nothing until they are written, so a long array never has to move.
                room = np.empty(2 * end if end < SHORT else min(allowance, 2**8 * end), np.uint8)
                room[: self._filled] = self._held[: self._filled]
                self._held = room
            self._held[self._filled : end], self._filled = part, end
            return
        folder = self._workspace.scratch
        with writing(folder):
            if not self._file:  # a temporary file cannot be left behind, even by a kill
                self._file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
                _write(self._file, self._held[: self._filled])
                self._held = np.empty(0, np.uint8)
            _write(self._file, part)

    def finish(self) -> Array:
        """Return the whole array, memory-mapped if it went to disk."""
        shape = (self.length, *self._row_shape)
        if self._file is None:
            self._held.resize(self._filled, refcheck=False)
            held, self._held = self._held, np.empty(0, np.uint8)
            return np.asarray(held.view(self._dtype).reshape(shape))
        with self._file:
            return map_array(self._file, self._dtype, shape)

    def __del__(self) -> None:
        if self._file:
            self._file.close()


@dataclass(frozen=True)
class Stored:
    """The place of an array in a file. It is small, and any process can read it back."""

    path: str
    offset: int
    dtype: str
    shape: tuple[int, ...]

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, rows: slice) -> Stored:
        start, stop, _ = rows.indices(len(self))
        row_bytes = np.dtype(self.dtype).itemsize * int(np.prod(self.shape[1:]))
        shape = (stop - start, *self.shape[1:])
        return replace(self, offset=self.offset + start * row_bytes, shape=shape)


Held: TypeAlias = Array | Stored


def fetch(held: Held) -> Any:
    """Return an array in memory, reading it if it was stored."""
    if not isinstance(held, Stored):
        return held
    size = int(np.prod(held.shape))
    return np.fromfile(held.path, held.dtype, size, offset=held.offset).reshape(held.shape)


def mapped(held: Held) -> Array:
    """Return an array without reading it, memory-mapping it if it was stored."""
    if not isinstance(held, Stored) or not len(held):
        return np.asarray(fetch(held))
    with open_to_map(held.path) as file:
        return map_array(file, held.dtype, held.shape, held.offset)


@cache
def _writer(pid: int) -> str:
    """Name this process. Two containers or cloned machines may share a host name and a number."""
    return f"{platform.node()}-{pid}-{os.urandom(4).hex()}"


class SpillStore:
    """Holds arrays in memory up to an allowance, and the rest in one file for each process."""

    _lock = threading.Lock()

    def __init__(self, allowance: float, folder: Path | None = None) -> None:
        self._allowance = allowance
        self._workspace: Workspace | None = None if folder else current()
        self._folder = folder
        self._name = os.urandom(6).hex()

    @classmethod
    def for_tasks(cls, allowance: float = math.inf) -> SpillStore:
        """Return a store that the back end's tasks can both fill and read."""
        return cls(allowance if current().backend.shares_memory else 0)

    def _place(self) -> Path:
        if self._folder is None and self._workspace:
            self._folder = self._workspace.scratch
        assert self._folder
        return self._folder

    def __getstate__(self) -> dict[str, Any]:
        return {"_allowance": 0, "_workspace": None, "_folder": self._place(), "_name": self._name}

    def put(self, array: Array) -> Held:
        """Take an array, and return it or its place on disk."""
        with self._lock:
            if array.nbytes <= self._allowance:
                self._allowance -= array.nbytes
                return array
            path = self._place() / f"{self._name}-{_writer(os.getpid())}.bin"
            with writing(path.parent), path.open("ab") as file:
                offset = file.tell()
                _write(file, array)
        return Stored(str(path), offset, array.dtype.str, array.shape)

    def clear(self) -> None:
        """Remove this store's files."""
        for path in self._folder.glob(f"{self._name}-*.bin") if self._folder else ():
            with suppress(OSError):  # it goes with the folder, at the latest
                remove_file(path)


def shared(array: Array) -> Held:
    """Return an array as tasks should get it: on a cluster, its place in a file that they see."""
    backend = current().backend
    if backend.shares_memory:
        return array
    mapping = mapping_of(array)
    if mapping is not None and array.flags.c_contiguous and mapping.filename:
        offset = mapping.offset + array.ctypes.data - mapping.ctypes.data
        if backend.sees(path := str(mapping.filename)):
            return Stored(path, offset, array.dtype.str, array.shape)
    return SpillStore(0).put(array)
