"""Close the input after a mistake, so that the user can mend it.

A notebook keeps the last error, and with it every reader that was at work. Windows lets nobody
replace, move or delete a file that one of those has open.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")
_watched: ContextVar[WeakValueDictionary[int, Any] | None] = ContextVar("watched", default=None)


def watched(file: T) -> T:
    """Return an open file, which `closing_on_error` will close if it must."""
    if (files := _watched.get()) is not None:
        files[id(file)] = file
    return file


@contextmanager
def closing_on_error() -> Iterator[None]:
    """Close the files that a block has opened, if it fails."""
    files = WeakValueDictionary[int, Any]()
    token = _watched.set(files)
    try:
        yield
    except BaseException:
        for reference in files.valuerefs():  # a copy, since threads may still be opening files
            if (file := reference()) is not None:
                file.close()
        raise
    finally:
        _watched.reset(token)
