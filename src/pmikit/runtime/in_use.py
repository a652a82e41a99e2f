"""Remove and move files that may be in use. Only Windows objects to that.

There a mapped file can be neither deleted nor replaced, and keeps its folder from being deleted or
renamed. But if it was opened by `open_to_map`, it can be moved away, and marked for the system to
delete when its last mapping ends. That holds whichever process has it, and even if that is killed.
"""

from __future__ import annotations

import os
import shutil
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ON_WINDOWS = os.name == "nt"
PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)  # seconds between the tries to move a file
ROUNDS = 3  # of removing a folder


def _delete_on_close(path: Path) -> None:
    os.close(os.open(path, os.O_RDONLY | getattr(os, "O_TEMPORARY", 0)))


def _set_aside(path: Path, folder: Path) -> None:
    """Move a file out of a folder and of any hidden one around it, which may be removed next."""
    folder = folder.absolute()
    outermost = next((one for one in reversed(folder.parents) if one.name[:1] == "."), folder)
    name = f".pmikit-{os.urandom(8).hex()}.deleted"
    try:
        aside = path.rename(Path(tempfile.gettempdir(), name))
    except OSError:  # a file that is in use cannot move to another disk
        aside = path.rename(outermost.parent / name)
    try:
        _delete_on_close(aside)
    except OSError:
        aside.rename(path)  # where a later removal will look for it
        raise


def remove_file(path: Path) -> None:
    """Remove a file, if it is there. An array that is mapped from it can still be read."""
    try:
        path.unlink(missing_ok=True)
    except PermissionError:
        if not ON_WINDOWS:
            raise
    if ON_WINDOWS and os.path.lexists(path):
        _set_aside(path, path.parent)


def remove_folder(folder: Path) -> None:
    """Remove a folder, or as much of it as can be removed. Links are not followed."""
    for _ in range(ROUNDS):  # a cluster's worker that was cut off may still be adding files
        shutil.rmtree(folder, ignore_errors=True)
        if not os.path.isdir(folder):
            return
        for path in list(folder.rglob("*")) if ON_WINDOWS else ():
            with suppress(OSError):
                if (
                    path.is_file()
                    and folder.parent.resolve() / folder.name in path.resolve().parents
                ):
                    _set_aside(path, folder)


def move(source: Path, target: Path) -> None:
    """Rename a file or folder, in one step, in place of any file that is there.

    Windows refuses while either is open, as it is for a moment in a virus scanner or a reader.
    """
    for pause in PAUSES if ON_WINDOWS else ():
        with suppress(PermissionError):
            os.replace(source, target)
            return
        time.sleep(pause)
    os.replace(source, target)
