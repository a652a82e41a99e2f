"""Map arrays from files, without keeping the files open.

A process may have few files open: 256 by default on macOS. `numpy.memmap` holds one for each array,
and a model has dozens of arrays. The system itself needs none once a file is mapped.
"""

from __future__ import annotations

import ctypes
import io
import math
import mmap
import os
import sys
from functools import cache
from typing import IO, Any, Literal

import numpy as np

from pmikit.core.arrays import Array

HEADERS = {1: np.lib.format.read_array_header_1_0, 2: np.lib.format.read_array_header_2_0}
MAP_FIXED = 0x10  # on Linux, macOS and the BSDs
SHARE_ALL = 0b111  # Windows's FILE_SHARE_READ, FILE_SHARE_WRITE and FILE_SHARE_DELETE


@cache
def _system_mmap() -> Any:
    pointer, number = ctypes.c_void_p, ctypes.c_int
    function = ctypes.CDLL(None, use_errno=True).mmap
    function.argtypes = pointer, ctypes.c_size_t, number, number, number, ctypes.c_int64
    function.restype = pointer
    return function


def _pages(descriptor: int, start: int, size: int) -> mmap.mmap:
    if sys.platform == "win32":  # it holds a handle, of which there are millions
        return mmap.mmap(descriptor, size, access=mmap.ACCESS_READ, offset=start)
    elif sys.version_info >= (3, 13):
        return mmap.mmap(descriptor, size, access=mmap.ACCESS_READ, offset=start, trackfd=False)
    else:
        # Python maps pages of no file, and frees them in the end. The file's take their place.
        pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE, mmap.PROT_READ)
        address, flags = np.frombuffer(pages, np.uint8).ctypes.data, mmap.MAP_SHARED | MAP_FIXED
        if _system_mmap()(address, size, mmap.PROT_READ, flags, descriptor, start) != address:
            pages.close()  # now: the system may have freed them, and give their place to another
            raise OSError(code := ctypes.get_errno(), os.strerror(code))
        return pages


def _open_movable(path: str, flags: int) -> int:
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        reading, existing = _winapi.GENERIC_READ, _winapi.OPEN_EXISTING
        handle = _winapi.CreateFile(path, reading, SHARE_ALL, 0, existing, 0, 0)
        return msvcrt.open_osfhandle(handle, flags)
    else:
        return os.open(path, flags)


def open_to_map(path: str | os.PathLike[str]) -> IO[bytes]:
    """Open a file for `map_array`, such that even Windows lets it be moved while it is mapped."""
    return open(os.fspath(path), "rb", opener=_open_movable)


def map_array(
    file: IO[bytes],
    dtype: Any,
    shape: tuple[int, ...],
    offset: int = 0,
    order: Literal["C", "F"] = "C",
) -> Array:
    """Map an array for reading. The file may then be closed. `mapping_of` tells where it lies."""
    dtype = np.dtype(dtype)
    if dtype.hasobject or min(shape, default=0) < 0:
        raise ValueError("it is not an array of plain values")
    end = offset + dtype.itemsize * math.prod(shape)
    if end > os.fstat(file.fileno()).st_size:
        raise ValueError("the file is shorter than its array")
    start = offset - offset % mmap.ALLOCATIONGRANULARITY
    if end == start:  # no system maps nothing
        return np.ndarray(shape, dtype, b"", order=order)
    pages = _pages(file.fileno(), start, end - start)
    mapping: Any = np.ndarray.__new__(np.memmap, shape, dtype, pages, offset - start, order=order)
    mapping.offset, mapping.mode = offset, "r"
    # A temporary file has a name on Windows, but no other process can rely on it.
    is_lasting = isinstance(file, io.BufferedReader) and isinstance(file.name, str)
    mapping.filename = os.path.abspath(file.name) if is_lasting else None
    return np.asarray(mapping)


def map_npy(path: str | os.PathLike[str]) -> Array:
    """Map a file in NumPy's format for reading."""
    with open_to_map(os.path.realpath(path)) as file:
        version, _ = np.lib.format.read_magic(file)
        if version not in HEADERS:
            raise ValueError(f"version {version} of NumPy's format is not supported")
        shape, by_columns, dtype = HEADERS[version](file)
        return map_array(file, dtype, shape, file.tell(), "F" if by_columns else "C")
