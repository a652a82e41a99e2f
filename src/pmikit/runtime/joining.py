"""Make one long array in parts. On a cluster, the workers write it, and the client only maps it."""

from __future__ import annotations

import os
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pmikit.arrays import Array, edges
from pmikit.runtime.scratch import SEALED, Spool, writing
from pmikit.runtime.workspace import current, in_threads

T = TypeVar("T")

POLYNOMIAL = 0xEDB88320  # of CRC-32, with x^0 in the highest bit


def _times(a: int, b: int) -> int:
    product = 0
    for bit in range(31, -1, -1):
        product ^= b * (a >> bit & 1)
        b = b >> 1 ^ POLYNOMIAL * (b & 1)
    return product


def joined_crc(first: int, second: int, size: int) -> int:
    """Return the CRC-32 of two runs of bytes, from theirs and the size of the second.

    That is the first times x to the number of bits that follow, plus the second.
    """
    power = 1 << 23  # x^8
    while size:
        first = _times(first, power) if size & 1 else first
        power, size = _times(power, power), size >> 1
    return first ^ second


def _write_part(
    make: Callable[[T], Iterator[Array]], dtype: Any, path: Path, task: tuple[T, int]
) -> int:
    crc = 0
    with writing(path.parent), path.open("r+b") as file:
        file.seek(task[1])
        for piece in make(task[0]):
            file.write(data := np.ascontiguousarray(piece, dtype).data)
            crc = zlib.crc32(data, crc)
        file.flush()
        os.fsync(file.fileno())
    return crc


def joined(
    make: Callable[[T], Iterator[Array]],
    items: Sequence[T],
    lengths: Sequence[int],
    dtype: Any,
    threads: int = 1,
) -> Array:
    """Join the pieces that each item makes. With `threads`, an item's pieces must fit in memory.

    The workers' file is named by its checksum, so that a model can link to it without reading it.
    """
    workspace = current()
    if not workspace.cluster or not sum(lengths):
        spool = Spool(dtype)
        made: Iterator[Iterable[Array]] = map(make, items)
        if threads > 1:
            made = in_threads(list, made, threads)
        for piece in chain.from_iterable(made):
            spool.add(piece)
        return spool.finish()
    with writing(workspace.scratch):
        path = Path(tempfile.mkdtemp(dir=workspace.scratch), "unfinished.npy")
        header = np.lib.format.open_memmap(
            path, "w+", dtype, (sum(lengths),), version=(1, 0)
        ).offset
    sizes, crc = np.array(lengths) * np.dtype(dtype).itemsize, 0
    tasks = zip(items, (header + edges(sizes)).tolist(), strict=False)
    crcs = workspace.cluster.map(partial(_write_part, make, dtype, path), tasks)
    for part, size in zip(crcs, sizes.tolist(), strict=True):
        crc = joined_crc(crc, part, size)
    return np.asarray(np.load(path.rename(path.with_name(f"{SEALED}-{crc:08x}.npy")), "r"))
