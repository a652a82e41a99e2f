"""Windows's rules for files that are in use, enforced on Linux.

A file that is open or mapped cannot be deleted or replaced, under any of its names, and no folder
around it can be renamed. A file that is only mapped can be moved, and deleted on closing.
"""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path

from pmikit.runtime import in_use


def _open_files():
    found = set()
    for descriptor in os.listdir("/proc/self/fd"):
        with suppress(OSError):
            found.add(os.stat(f"/proc/self/fd/{descriptor}").st_ino)
    return found


def _mapped_files():
    return {int(line.split()[4]) for line in Path("/proc/self/maps").read_text().splitlines()}


def _refuse(path, files, folder=None):
    with suppress(FileNotFoundError):
        if os.lstat(path, dir_fd=folder).st_ino in files:
            raise PermissionError(errno.EACCES, "It is in use", os.fspath(path))


def _is_being_written(path):
    """Such a file is closed first on Windows, and elsewhere keeps its lock until it is in place."""
    return os.fspath(path).endswith((".unfinished", ".lock")) and os.path.isfile(path)


def enforce(monkeypatch):
    """Other systems keep their own rules."""
    if sys.platform != "linux":
        return
    real_unlink = os.unlink

    def unlink(path, *, dir_fd=None):
        if not _is_being_written(path):
            _refuse(path, _open_files() | _mapped_files(), dir_fd)
        real_unlink(path, dir_fd=dir_fd)

    def renaming(real):
        def rename(source, target):
            if not _is_being_written(source):
                _refuse(source, _open_files())
            busy = _open_files() | _mapped_files()
            for path in [target, *(Path(source).rglob("*") if os.path.isdir(source) else ())]:
                _refuse(path, busy)
            real(source, target)

        return rename

    monkeypatch.setattr(os, "unlink", unlink)
    for name in ("rename", "replace"):
        monkeypatch.setattr(os, name, renaming(getattr(os, name)))
    monkeypatch.setattr(in_use, "ON_WINDOWS", True)
    monkeypatch.setattr(in_use, "_delete_on_close", real_unlink)
