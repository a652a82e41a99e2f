"""Name and checksum a model's files, and recognise its folder."""

from __future__ import annotations

import json
import os
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pmikit.core.arrays import Array, chunks
from pmikit.core.open_files import refuse_if_out_of_files
from pmikit.core.options import PathLike, as_path
from pmikit.runtime.output import UNFINISHED

MANIFEST = "manifest.json"
LONGEST_MANIFEST = 2**28  # bytes
FORMAT = 3
ARRAY_FILE = re.compile(r"([a-z0-9_.]+)-([0-9a-f]{8})\.npy")


def checksum(array: Array) -> str:
    """Return the CRC-32 of an array's bytes."""
    crc = 0
    for _, chunk in chunks(array):
        crc = zlib.crc32(np.ascontiguousarray(chunk).data, crc)
    return f"{crc:08x}"


def sealed(manifest: Mapping[str, Any]) -> str:
    """Return the checksum that a manifest should have."""
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def is_manifest(text: bytes) -> bool:
    """Tell a model's manifest from another program's."""
    return bool(re.search(rb'"kind":\s*"pmikit"', text))


def is_of_vectors(manifest: bytes) -> bool:
    """Tell the manifest of saved vectors from that of a whole model."""
    return bool(re.search(rb'"holds":\s*"vectors"', manifest))


def is_model(folder: PathLike) -> bool:
    """Tell whether a folder holds a saved model."""
    try:
        with open(os.path.join(folder, MANIFEST), "rb") as manifest:
            return is_manifest(manifest.read(1 << 24))
    except OSError as error:
        refuse_if_out_of_files(error)
        return False


def has_arrays(folder: Path) -> bool:
    """Tell a damaged model from a folder that holds only the draft of an export."""
    return is_damaged_model(folder) and any(map(ARRAY_FILE.fullmatch, os.listdir(folder)))


def is_damaged_model(folder: Path) -> bool:
    """Tell a model whose manifest is lost or broken: it holds our arrays, and nothing else."""
    names = set(os.listdir(folder)) - {MANIFEST} if folder.is_dir() else set()
    return bool(names) and all(map(is_ours, names))


def is_array(name: str) -> bool:
    """Tell whether a file is named as a model's array is."""
    named = ARRAY_FILE.fullmatch(name)
    return bool(named and "." in named[1])  # ours are in sections, unlike `scores-20240131.npy`


def is_ours(name: str) -> bool:
    """Tell whether a file is named as a model's array or draft is."""
    return is_array(name) or (name.startswith(".") and name.endswith(UNFINISHED))


def holds(path: PathLike) -> str | None:
    """Tell whether a folder holds a `model`, or only `vectors`; None if it is neither."""
    folder = as_path(path)
    with suppress(OSError):
        if is_model(folder):
            return "vectors" if is_of_vectors((folder / MANIFEST).read_bytes()) else "model"
        if any(folder.glob("counts.*.npy")) and is_damaged_model(folder):
            return "model"
    return None
