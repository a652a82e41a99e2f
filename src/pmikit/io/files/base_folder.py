"""Read as a command that was started in some folder would, without moving the whole process."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class BaseFolder:
    """Where relative paths start."""

    prefix: str = ""  # the folder with a separator after it, or "" for the working directory

    def locate(self, path: str) -> str:
        """Return a path that can be opened."""
        return os.path.join(self.prefix, path)

    def name_of(self, path: str) -> str:
        """Return what messages and concordance lines call a file. It has `/` on every system."""
        return path.removeprefix(self.prefix).replace(os.sep, "/")


_WORKING_DIRECTORY = BaseFolder()
_base = ContextVar("base_folder", default=_WORKING_DIRECTORY)


def base_folder() -> BaseFolder:
    """Return the folder from which this job reads."""
    return _base.get()


@contextmanager
def reading_from(folder: os.PathLike[str]) -> Iterator[None]:
    """Name a block's files by their paths within a folder, and look for its side files there."""
    token = _base.set(BaseFolder(os.path.join(folder, "")))
    try:
        yield
    finally:
        _base.reset(token)
