"""Make standard output and standard error behave alike on every system."""

from __future__ import annotations

import errno
import io
import os
import stat
import sys
from typing import Any, TextIO

# Windows reports a closed pipe as an invalid argument.
_CLOSED = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


class _Pipe(io.FileIO):
    """A pipe whose reader, such as `head`, may leave early. The command still does all its work."""

    def write(self, data: Any, /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno not in _CLOSED:
                raise
            return len(data)


def prepared(stream: TextIO | None) -> TextIO:
    """Return a stream that gives a terminal its own encoding, and a file or pipe UTF-8."""
    if stream is None:  # it was closed, or Windows started Python with no console
        return open(os.devnull, "w", encoding="utf-8", errors="backslashreplace")
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    if stream.isatty():
        stream.reconfigure(errors="backslashreplace")
        return stream
    mode = os.fstat(stream.fileno()).st_mode
    is_pipe = stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode)
    return io.TextIOWrapper(
        io.BufferedWriter((_Pipe if is_pipe else io.FileIO)(stream.fileno(), "w", closefd=False)),
        "utf-8",
        "backslashreplace",
        newline="\n",
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )
