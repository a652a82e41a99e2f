"""A model's folder in a zip file, as the explorer hands it out.

Nothing is ever written under a name that the archive gives, so it cannot place a file anywhere.
"""

from __future__ import annotations

import os
import posixpath
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array
from pmikit.core.errors import ModelError, PmikitError, damaged, file_error
from pmikit.core.mapping import HEADERS
from pmikit.core.options import PathLike, as_path
from pmikit.io.store.layout import LONGEST_MANIFEST, MANIFEST, is_array, is_of_vectors
from pmikit.runtime.scratch import Spool
from pmikit.runtime.workspace import in_workspace

PIECE = 2**22  # bytes
BROKEN = BadZipFile, EOFError, RuntimeError, ValueError, zlib.error
FIRST_MEMBER = re.compile(rb"PK\x03\x04.{26}model/[a-z0-9_.]+-[0-9a-f]{8}\.npy", re.DOTALL)


def pack(folder: Path, file: IO[bytes], title: str) -> None:
    """Write a model's folder as `model/`, uncompressed for speed. `title` is the zip's comment."""
    with ZipFile(file, "w") as archive:
        archive.comment = title.encode()
        for path in sorted(folder.iterdir()):
            archive.write(path, f"model/{path.name}")


def title_of(path: PathLike) -> str:
    """Return the title that a model was packed with, which may be empty."""
    with ZipFile(as_path(path)) as archive:
        return archive.comment.decode(errors="replace")


def _models_in(archive: ZipFile) -> list[str]:
    places = map(posixpath.split, archive.namelist())
    return sorted({folder for folder, name in places if is_array(name) and name[0] != "."})


def _holds_only_models(archive: ZipFile) -> bool:
    names = {posixpath.basename(name) for name in archive.namelist()} - {"", MANIFEST}
    shown = [name for name in names if not name.startswith(".")]  # macOS adds hidden files
    return bool(shown) and all(map(is_array, shown))


def is_packed(path: PathLike, *, alone: bool = False) -> bool:
    """Tell whether a zip file holds a model, or the start of one; if `alone`, and nothing else."""
    file = as_path(path)
    if file.suffix.lower() != ".zip" or not os.path.isfile(file):
        return False
    try:
        with ZipFile(file) as archive:
            return _holds_only_models(archive) if alone else bool(_models_in(archive))
    except BROKEN:  # a download that was cut off has no list of files, but has its first name
        with file.open("rb") as start:
            return bool(FIRST_MEMBER.match(start.read(512)))
    except OSError:
        return False


class Packed:
    """The files of the one model in an open archive."""

    def __init__(self, path: PathLike, archive: ZipFile) -> None:
        self._archive = archive
        self._folder, *others = _models_in(archive)
        if others:
            raise ModelError(f"{path} holds {1 + len(others)} models. Unpack it, and name one.")
        most = max(limits.SMALL_UNPACKED, limits.EXPANSION * as_path(path).stat().st_size)
        if sum(member.file_size for member in archive.infolist()) > most:
            raise ModelError(
                f"{path} unpacks to over {limits.EXPANSION} times its size, which is the limit. "
                "If you trust it, unpack it yourself."
            )

    def _open(self, name: str) -> IO[bytes]:
        try:
            return self._archive.open(posixpath.join(self._folder, name))
        except KeyError as error:
            raise FileNotFoundError(name) from error

    def manifest(self) -> bytes:
        """Return the manifest."""
        with self._open(MANIFEST) as file:
            return file.read(LONGEST_MANIFEST)

    def array(self, name: str) -> Array:
        """Return an array: in memory or, if it is large, mapped from a scratch file."""
        with self._open(name) as file:
            shape, by_columns, dtype = HEADERS[np.lib.format.read_magic(file)[0]](file)
            spool = Spool(np.uint8)
            while piece := file.read(PIECE):
                spool.add(np.frombuffer(piece, np.uint8))
        array = spool.finish().view(dtype).reshape(shape, order="F" if by_columns else "C")
        array.flags.writeable = False  # as those of a folder are
        return array


@contextmanager
def opened(path: PathLike) -> Iterator[Packed]:
    """Open a zip file for which `is_packed` holds."""
    try:
        with in_workspace(), ZipFile(as_path(path)) as archive:
            yield Packed(path, archive)
    except PmikitError:
        raise
    except OSError as error:
        raise file_error("read", path, error) from error
    except BROKEN as error:
        raise damaged(path, "the zip file is cut off, changed or locked") from error


def holds_vectors(path: PathLike) -> bool:
    """Tell whether a zip file for which `is_packed` holds has only vectors in it."""
    with opened(path) as files, suppress(FileNotFoundError):
        return is_of_vectors(files.manifest())
    return False
