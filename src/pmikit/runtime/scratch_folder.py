"""A scratch folder that the next job removes, if its own job was killed."""

from __future__ import annotations

import os
import platform
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pmikit.core.errors import FileError
from pmikit.core.wording import flag, if_offered
from pmikit.runtime import in_use
from pmikit.runtime.in_use import remove_folder

SEALED = "scratch.sealed"  # begins the name of a scratch file that ends in its checksum


class _Folder(tempfile.TemporaryDirectory[str]):
    def cleanup(self) -> None:
        remove_folder(Path(self.name))
        super().cleanup()


def scratch_folder(parent: str | None) -> tempfile.TemporaryDirectory[str]:
    """Make a private folder, and remove those of this machine's jobs that are no longer alive."""
    # A lock on a folder is not seen from other machines, so each clears only its own.
    machine = f".{zlib.crc32(platform.node().encode()):08x}"
    # Windows cannot lock a folder, so there its name tells which process it belongs to.
    owner = f".{os.getpid()}" if in_use.ON_WINDOWS else ""
    for left in Path(parent or tempfile.gettempdir()).glob(f"pmikit-*{machine}*.scratch"):
        _remove_if_abandoned(left, left.stem.rpartition(machine)[2].removeprefix("."))
    while True:
        folder = _Folder(f"{machine}{owner}.scratch", "pmikit-", parent, ignore_cleanup_errors=True)
        if (lock := _locked(Path(folder.name), wait=True)) is not None:
            weakref.finalize(folder, os.close, lock)
        if os.path.isdir(folder.name):  # another job may have cleared it before it was locked
            return folder


def _remove_if_abandoned(folder: Path, owner: str) -> None:
    if in_use.ON_WINDOWS:
        import psutil

        if owner.isdecimal() and not psutil.pid_exists(int(owner)):
            remove_folder(folder)
    elif not owner and (lock := _locked(folder, wait=False)) is not None:
        remove_folder(folder)
        os.close(lock)


@contextmanager
def writing(folder: object) -> Iterator[None]:
    """Say what to do if scratch files cannot be written."""
    try:
        yield
    except OSError as error:
        raise FileError(
            f"cannot write scratch files in {folder}: {(error.strerror or '').lower()}. Free some "
            "space"
            + if_offered("scratch", f", or name another folder with {flag('scratch')}.", ".")
        ).at(folder) from error


class UnsharedFolderError(FileError):
    """A cluster's `worker` cannot use the scratch folder."""

    worker: str

    @classmethod
    def of(cls, worker: str, folder: Path) -> UnsharedFolderError:
        """Describe the failure."""
        error = cls(
            f"the worker at {worker} cannot see {folder}, or may not write there. With "
            f"{flag('scratch')}, name a folder that every machine shares, under the same path."
        )
        error.worker = worker
        return error.at(folder)


def _locked(folder: Path, *, wait: bool) -> int | None:
    """Return a descriptor that holds a lock on a folder; None if it cannot be had."""
    if sys.platform == "win32":
        return None
    import fcntl

    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            return descriptor
        os.close(descriptor)
    return None
