"""Turn a file's bytes into text, and say where that fails."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import webencodings

from pmikit.core.errors import InputError
from pmikit.core.wording import advise, flag, in_page

LONG_BLOCK = 1 << 16  # bytes, in which NumPy counts line feeds faster than Python


class EncodingError(InputError):
    """A file is not in the encoding that it is read in."""


@dataclass(frozen=True)
class Decoder:
    """How the file of some `name` is decoded."""

    name: str
    encoding: str
    errors: str
    among_others: bool = False  # whose encoding may be right, so that it must not change

    def pieces(
        self, blocks: Iterable[bytes], line: int, *, midway: bool
    ) -> Iterator[tuple[str, int]]:
        """Yield each piece of text, and the number of the line that it ends in."""
        decoder: Any = codecs.getincrementaldecoder(self.encoding)(self.errors)
        utf8 = codecs.lookup(self.encoding).name == "utf-8"
        may_have_nul = not utf8  # UTF-7 writes one with no zero byte
        if utf8 and not midway:  # a byte order mark may say UTF-16
            decoder = webencodings.IncrementalDecoder("utf-8", self.errors)
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for block in chain(blocks, [b""]):
            waits = not (midway or getattr(decoder, "encoding", None))  # for a byte order mark
            try:
                piece = decoder.decode(block, not block)
            except UnicodeError as error:
                raise self._undecodable(error, block, line) from error
            # Either step would take longer than decoding, so it waits until there is cause for it.
            if translated := "\r" in piece or newlines.getstate()[1]:
                piece = newlines.decode(piece, not block)
            may_have_nul |= b"\0" in block
            if may_have_nul and "\0" in piece:
                raise self._binary(line + piece.count("\n", 0, piece.index("\0")))
            is_utf8 = utf8 and (midway or decoder.encoding is webencodings.UTF8)
            if is_utf8 and not translated and len(block) > LONG_BLOCK and not waits:
                line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            else:
                line += piece.count("\n")
            if piece:
                yield piece, line

    def _binary(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line:,}: this is binary data, not {self.encoding} text. Save it "
            "as plain text, give a compressed file its extension (.gz, .bz2, .xz, .zst), or "
            f"{advise('encoding', 'utf-16')} if that is its encoding."
        )

    def _undecodable(self, error: UnicodeError, block: bytes, line: int) -> InputError:
        what = "the text"
        if isinstance(error, UnicodeDecodeError):
            before = bytes(error.object[: error.start]).decode(self.encoding, "replace")
            line += before.replace("\r\n", "\n").replace("\r", "\n").count("\n")
            what = f"the byte 0x{error.object[error.start]:02x}"
        if b"\0" in block:
            return self._binary(line)
        option, way = "encoding", flag("encoding")
        if self.among_others:
            example = None if in_page() else f"{self.name}=cp1252"
            option, way = "file_encoding", flag("file_encoding", example)
        fault = EncodingError(
            f"{self.name}, line {line:,}: {what} is not valid {self.encoding}. Name the file's "
            f"encoding with {way} (cp1252 and latin-1 are common), or save it as UTF-8.",
            option=option,
        )
        fault.undecoded = (self.name,) if self.among_others else ()
        return fault
