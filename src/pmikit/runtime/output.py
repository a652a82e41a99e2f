"""Write a file so that it appears whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from pmikit.arrays import Array
from pmikit.errors import ExistingFileError, file_error

UNFINISHED = ".unfinished"


@contextmanager
def replacing(path: str | os.PathLike[str], *, overwrite: bool = True) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` once it has all reached the disk."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if target.exists() and not target.is_file():
        raise ExistingFileError(f"{path} is not a regular file. Name a file to write.")
    if target.exists() and not overwrite:
        raise ExistingFileError(f"{path} already exists. Pass --overwrite, or choose another name.")
    draft = target.with_name(f".{target.name}.{os.getpid()}{UNFINISHED}")
    try:
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            if draft.exists():
                draft.unlink()
    except OSError as error:
        if error.errno is None:  # one of ours, or a library's
            raise
        raise file_error("write", path, error) from error


def written_behind(file: IO[bytes], parts: Iterable[Array]) -> None:
    """Write arrays of bytes, while a thread sends those that came before to the disk."""
    with ThreadPoolExecutor(1) as pool:
        syncing = pool.submit(os.fsync, file.fileno())
        for part in parts:
            file.write(part.data)
            if syncing.done():
                syncing.result()
                syncing = pool.submit(os.fsync, file.fileno())
        syncing.result()
