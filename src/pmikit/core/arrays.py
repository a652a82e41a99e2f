"""Small helpers for arrays, which may be memory-mapped or on a GPU."""

from __future__ import annotations

import mmap
import sys
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

CHUNK = 1 << 20


def on_gpu(array: Array) -> bool:
    """Tell whether an array is CuPy's. NumPy's functions take those, but not mixed with its own."""
    return hasattr(array, "__cuda_array_interface__")


def library(array: Array) -> Any:
    """Return the module that makes more arrays where this one is."""
    return sys.modules["cupy"] if on_gpu(array) else np


def on_host(array: Any) -> Array:
    """Return an array as NumPy's."""
    return np.asarray(array.get() if on_gpu(array) else array)


def on_same_device(place: Array, array: Array) -> Array:
    """Return an array on the same device as `place`."""
    moved: Array = library(place).asarray(array) if on_gpu(place) else on_host(array)
    return moved


def mapping_of(array: Array) -> np.memmap[Any, Any] | None:
    """Return the memory-mapped array that an array is a view of, if there is one."""
    while isinstance(array.base, np.ndarray):
        array = array.base
    return array if isinstance(array, np.memmap) and isinstance(array.base, mmap.mmap) else None


def is_mapped(array: Array) -> bool:
    """Tell whether an array lives in a file."""
    return mapping_of(array) is not None


def release(array: Array) -> None:
    """Drop a mapped array's pages from this process. The data stays in its file."""
    mapping: Any = mapping_of(array)
    if mapping is None:
        return
    if sys.platform == "win32":
        import ctypes

        # To unlock pages that were never locked takes them out of the working set.
        start, size = ctypes.c_void_p(mapping.ctypes.data), ctypes.c_size_t(mapping.nbytes)
        ctypes.windll.kernel32.VirtualUnlock(start, size)
    else:
        mapping.base.madvise(mmap.MADV_DONTNEED)


def chunks(array: Array) -> Iterator[tuple[int, Array]]:
    """Yield the start and contents of each stretch of rows, keeping little of a file resident."""
    step = max(1, CHUNK * len(array) // max(array.size, 1))
    for start in range(0, len(array), step):
        yield start, array[start : start + step]
        release(array)


def grown(array: Array, size: int) -> Array:
    """Return an array with at least so many places, adding zeros and room to spare if need be."""
    if size <= len(array):
        return array
    larger = np.zeros(size + size // 2, array.dtype)
    larger[: len(array)] = array
    return larger


def edges(lengths: Array) -> Array:
    """Turn the lengths of runs into their starts, followed by the end of the last."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def ranges(starts: Array, lengths: Array) -> Array:
    """Join `arange(start, start + length)` for each start and length."""
    offsets = edges(lengths)
    joined: Array = np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])
    return joined


def owner(starts: Array, positions: Array) -> Array:
    """Find the run that each position lies in, given the starts of the runs."""
    return np.searchsorted(starts, positions, side="right") - 1


def union(*arrays: Array) -> Array:
    """Return the distinct values of some arrays, in order.

    `np.union1d` hashes them, which for many positions takes many times as long as a sort.

    >>> union(np.array([4, 1, 4]), np.array([2, 1])).tolist()
    [1, 2, 4]
    """
    values = np.concatenate(arrays)
    values.sort()
    new = np.ones(len(values), bool)
    new[1:] = values[1:] != values[:-1]
    return values[new]


def split_evenly(costs: Array, limit: float) -> list[tuple[int, int]]:
    """Cut a sequence into ranges that each cost about `limit`, or hold one dearer item."""
    if not len(costs):
        return []
    bins = edges(costs)[:-1] // max(int(limit), 1)
    cuts = [0, *(np.flatnonzero(np.diff(bins)) + 1).tolist(), len(costs)]
    return list(zip(cuts, cuts[1:], strict=False))


def best(values: Array, top: int | None) -> Array:
    """Return the places of the highest values, highest first; ties keep their order."""
    if top is None or top >= len(values):
        return np.argsort(-values, kind="stable")
    contenders = np.flatnonzero(values >= np.partition(values, -top)[-top])
    return contenders[np.argsort(-values[contenders], kind="stable")[:top]]


def tally(ids: Array, size: int) -> Array:
    """Count how often each id below `size` occurs."""
    totals = np.zeros(size, np.int64)
    for _, chunk in chunks(ids):
        np.add.at(totals, chunk, 1)
    return totals


def row_norms(rows: Array) -> Array:
    """Return the length of each row."""
    lengths: Array = np.sqrt(np.einsum("ij,ij->i", rows, rows))
    return lengths


def unit_rows(rows: Array) -> Array:
    """Scale each row to length one; a row of zeros stays as it is."""
    lengths = row_norms(rows)
    scaled: Array = rows / np.where(lengths > 0, lengths, 1)[:, None]
    return scaled
