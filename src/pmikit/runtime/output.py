"""Write a file so that it appears whole or not at all."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from pmikit.core.arrays import Array
from pmikit.core.errors import ExistingFileError, file_error
from pmikit.core.wording import flag
from pmikit.runtime.access import Access
from pmikit.runtime.in_use import move

if sys.platform != "win32":
    import fcntl

UNFINISHED = ".unfinished"


def _clear_drafts(target: Path) -> None:
    """Remove the drafts that killed writers left. A live writer holds a lock on its own."""
    pattern = re.compile(rf"\.{re.escape(target.name)}\.[0-9a-f]+{re.escape(UNFINISHED)}")
    with suppress(OSError):
        for name in filter(pattern.fullmatch, os.listdir(target.parent)):
            draft = target.with_name(name)
            with suppress(OSError):
                if sys.platform == "win32":  # which refuses to remove a file that is open
                    draft.unlink()
                elif draft.is_file():
                    with draft.open("rb") as file:
                        fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                        draft.unlink()


def _new_draft(target: Path, mode: int) -> tuple[Path, IO[bytes]]:
    """Make and lock a file beside the target."""
    while True:
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}{UNFINISHED}")
        file = open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
        if sys.platform != "win32":
            with suppress(OSError):  # where there are no locks, no draft is cleared either
                fcntl.flock(file, fcntl.LOCK_EX)
        if draft.exists():  # another writer may have cleared it before it was locked
            return draft, file
        file.close()


@contextmanager
def replacing(
    path: str | os.PathLike[str], *, overwrite: bool = True, access: Access | None = None
) -> Iterator[IO[bytes]]:
    """Yield a file that takes the place of `path` once it has all reached the disk.

    From its first byte it has the permissions of the file that it replaces, or else `access`.
    A path that a user names goes through `outputs.output_file`, which protects models and inputs.
    """
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if target.exists() and not target.is_file():
        raise ExistingFileError(f"{path} is not a regular file. Name a file to write.")
    _clear_drafts(target)
    if target.exists() and not overwrite:
        raise ExistingFileError(
            f"{path} already exists. Pass {flag('overwrite', True)}, or choose another name."
        )
    access = Access.of(target) or access
    try:
        draft, file = _new_draft(target, 0o600 if access else 0o666)
        try:
            with file:
                if access:
                    access.give_to(file.fileno())
                yield file
                file.flush()
                os.fsync(file.fileno())
                if sys.platform == "win32":  # elsewhere, the lock lasts until the rename
                    file.close()
                move(draft, target)
        finally:
            draft.unlink(missing_ok=True)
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
