"""Give each file the encoding that the user named for it."""

from __future__ import annotations

import os
import unicodedata
from dataclasses import replace
from fnmatch import fnmatchcase

from pmikit.core.errors import OptionError
from pmikit.core.wording import flag
from pmikit.io.files.file import File
from pmikit.io.settings import Reading


def _ends(path: str) -> list[str]:
    """List a path's ends, from the whole of it to the file's name."""
    # macOS may store an accent apart from its letter.
    parts = unicodedata.normalize("NFC", os.path.normpath(path)).replace(os.sep, "/").split("/")
    return ["/".join(parts[n:]) for n in range(len(parts))]


class Encodings:
    """The entries of `file_encoding`. Each names the end of a path, or is a pattern for it."""

    def __init__(self, reading: Reading) -> None:
        entries = (entry.rpartition("=") for entry in reading.file_encoding)
        self._named = {_ends(file)[0]: encoding for file, _, encoding in entries}
        self._patterns = [name for name in self._named if set(name) & set("*?[")]

    def _entry(self, file: File) -> str | None:
        """Return the longest name that fits the file or, failing that, the first pattern."""
        ends = _ends(file.name) if self._named else []
        exact = (end for end in ends if end in self._named)
        loose = (one for one in self._patterns if any(fnmatchcase(end, one) for end in ends))
        return next(exact, None) or next(loose, None)

    def refuse_unused(self, files: list[File]) -> None:
        """Refuse an entry that fits no file: the one that was meant might be garbled in silence."""
        ends = {end for file in files for end in _ends(file.name)} if self._named else set()
        for name in self._named:
            if name not in ends and not any(fnmatchcase(end, name) for end in ends):
                raise OptionError(
                    f"{flag('file_encoding')} names {name!r}, which is not in the input.",
                    remedy="Check the name.",
                    option="file_encoding",
                    typed=name,
                    known=ends,
                )

    def given_to(self, files: list[File]) -> list[File]:
        """Return the files, each with its own encoding."""
        if not self._named:
            return files
        # `notes.txt` is the file whose whole name that is, if there is one, and no other.
        whole = self._named.keys() & {_ends(file.name)[0] for file in files}
        return [
            replace(file, encoding=self._named[entry])
            if (entry := self._entry(file)) and (entry not in whole or entry == _ends(file.name)[0])
            else file
            for file in files
        ]
