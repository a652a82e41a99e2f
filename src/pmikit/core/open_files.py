"""Tell when a failure is only that the process may open no more files.

Any step can meet that limit, and would blame the file in hand: as damaged, absent or forbidden.
"""

from __future__ import annotations

import errno
import os

from pmikit.core.errors import ResourceError

_ADVICE = {
    errno.EMFILE: (
        "this program has as many files open as the system allows it.",
        "Raise the limit, as with `ulimit -n 1024`, and run it again.",
    ),
    errno.ENFILE: (
        "the system has as many files open as it allows.",
        "Close some other programs, and run this one again.",
    ),
}


def _is(code: int, error: BaseException) -> bool:
    if isinstance(error, OSError) and error.errno:
        return error.errno == code
    # The loader of libraries, and libraries in other languages, give only the system's words.
    foreign = type(error) in (OSError, ImportError)
    return foreign and os.strerror(code) in str(error)


def lack_of_files(error: BaseException | None) -> ResourceError | None:
    """Return the error to report instead, if that limit caused this one or one behind it."""
    seen = set()
    while error is not None and id(error) not in seen and not isinstance(error, ResourceError):
        seen.add(id(error))
        for code, (reason, remedy) in _ADVICE.items():
            if _is(code, error):
                lack: ResourceError = ResourceError(f"too many open files: {reason}", remedy=remedy)
                return lack
        error = error.__cause__ or error.__context__
    return None


def refuse_if_out_of_files(error: BaseException) -> None:
    """Raise that error, before a handler takes this one for a fault of a file."""
    if lack := lack_of_files(error):
        raise lack from error
