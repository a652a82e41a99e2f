"""Make long arrays in parts, which the workers write side by side into files."""

from __future__ import annotations

import os
import tempfile
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from pmikit.core.arrays import Array, edges
from pmikit.core.mapping import map_npy
from pmikit.runtime.cluster.client import Cluster
from pmikit.runtime.scratch_folder import SEALED, writing

T = TypeVar("T")
Outputs: TypeAlias = Sequence[tuple[Any, Sequence[int]]]  # each one's type, and its pieces' lengths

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
    make: Callable[[T], Sequence[Array]], paths: list[Path], task: tuple[T, list[int]]
) -> list[int]:
    crcs = []
    for piece, path, offset in zip(make(task[0]), paths, task[1], strict=True):
        with writing(path.parent), path.open("r+b") as file:
            file.seek(offset)
            file.write(piece.data)
            file.flush()
            os.fsync(file.fileno())
        crcs.append(zlib.crc32(piece.data))
    return crcs


def _empty_file(scratch: Path, dtype: Any, length: int) -> tuple[Path, int]:
    """Make the file of an array, and return it and the size of its header."""
    with writing(scratch):
        path = Path(tempfile.mkdtemp(dir=scratch), "unfinished.npy")
        return path, np.lib.format.open_memmap(path, "w+", dtype, (length,), version=(1, 0)).offset


def joined_on_cluster(
    cluster: Cluster,
    make: Callable[[T], Sequence[Array]],
    items: Sequence[T],
    outputs: Outputs,
    task_bytes: int,
) -> list[Array]:
    """Return the files, mapped. Each is named by its checksum, so a model can link to it unread."""
    files = [_empty_file(cluster.folder, dtype, sum(lengths)) for dtype, lengths in outputs]
    paths, headers = zip(*files, strict=True)
    sizes = [np.array(lengths) * np.dtype(dtype).itemsize for dtype, lengths in outputs]
    offsets = np.array([edges(some)[:-1] for some in sizes]).T + headers
    tasks = zip(items, offsets.tolist(), strict=True)
    crcs = list(cluster.map(partial(_write_part, make, list(paths)), tasks))
    arrays = []
    for path, parts, part_sizes in zip(paths, zip(*crcs, strict=True), sizes, strict=True):
        crc = 0
        for part, size in zip(parts, part_sizes.tolist(), strict=True):
            crc = joined_crc(crc, part, size)
        sealed = path.rename(path.with_name(f"{SEALED}-{crc:08x}.npy"))
        arrays.append(map_npy(sealed))
    return arrays
