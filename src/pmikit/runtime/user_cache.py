"""Keep arrays that are slow to unpack in the user's cache, and map them from there."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from pmikit.core.arrays import Array
from pmikit.core.mapping import map_npy

_UNREADABLE = OSError, ValueError, EOFError


def kept(title: str, names: Sequence[str], make: Callable[[], Sequence[Array]]) -> Sequence[Array]:
    """Return the arrays of some names, making them only if they are not kept under `title`.

    The title must change whenever they would. With no cache, each run makes them.
    """
    folder = platformdirs.user_cache_path("pmikit") / title
    files = [folder / f"{name}.npy" for name in names]
    with suppress(*_UNREADABLE):
        return list(map(map_npy, files))
    arrays = make()
    with suppress(*_UNREADABLE):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as unfinished:
            for file, array in zip(files, arrays, strict=True):  # each is either whole or absent
                np.save(draft := Path(unfinished, file.name), array)
                draft.replace(file)
        # Mapped, they leave a first run as much of its budget as a later one.
        return list(map(map_npy, files))
    return arrays
