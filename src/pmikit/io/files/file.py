"""Stream a file as bytes, text or lines."""

from __future__ import annotations

import codecs
import io
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from typing import IO, Any, Protocol, cast

from pmikit.core import limits, options
from pmikit.core.errors import InputError, PmikitError, file_error
from pmikit.core.open_files import refuse_if_out_of_files
from pmikit.core.options import PathLike
from pmikit.io.batch import BATCH_CHARACTERS
from pmikit.io.files import pipes
from pmikit.io.files.base_folder import base_folder
from pmikit.io.files.compression import (
    COMPRESSIONS,
    PACKED_TARS,
    Counted,
    failures,
    lines_in,
    unpacked,
)
from pmikit.io.files.decoding import Decoder
from pmikit.io.files.records import IN_LISTS, IN_TABLES, Record
from pmikit.io.settings import Reading
from pmikit.runtime.workspace import current

STDIN = pipes.STDIN
PACKED_START = 1 << 21  # bytes that are sure to hold the first block of a compressed stream
EXTENSIONS = {
    f".{extension}": format
    for format, extensions in {
        "csv": "csv",
        "tsv": "tsv tab",
        "excel": "xlsx xlsm xls ods",
        "jsonl": "jsonl ndjson",
        "json": "json",
        "parquet": "parquet",
        "conllu": "conllu conllup",
        "conll": "conll conllx conll06 conll09 conll2009 conll03 conll2003",
        "vertical": "vrt vert vertical",
        "html": "html htm xhtml hocr",
        "xml": "xml nxml tei",
        "docx": "docx docm",
        "odt": "odt",
        "epub": "epub",
        "pdf": "pdf",
        "subtitles": "srt vtt sbv ass ssa",
        "chat": "cha",
    }.items()
    for extension in extensions.split()
}


class InArchive(Protocol):
    """A file's place in an archive."""

    @property
    def archive(self) -> File:
        """The archive."""

    @property
    def size(self) -> int:
        """The file's bytes."""

    def open(self) -> AbstractContextManager[IO[bytes]]:
        """Yield the file's stream."""


@dataclass(frozen=True)
class File:
    """An input file, or a `span` of its bytes that holds whole lines, members or row groups."""

    path: str
    encoding: str = "utf-8"
    span: tuple[int, int] | None = None
    first_line: int = 1
    shown_as: str = ""
    errors: str = "strict"  # what becomes of bytes that the encoding lacks
    found: bool = False  # in a folder, glob or archive, and not named by itself
    member: InArchive | None = None
    separators: str = IN_TABLES  # at which its reader may split a line
    portion: float = 1  # of `limits.SMALL_UNPACKED`, which the packed files of one input share
    glanced: bool = False  # whether to list only the start of a tar archive
    on_read: Callable[[float], None] | None = field(default=None, compare=False)
    on_end: Callable[[int], None] | None = field(default=None, compare=False)  # gets the lines
    on_gap: Callable[[int], None] | None = field(default=None, compare=False)  # see `Sheet.gaps`
    # What the start of a file has shown, by path. The copies and parts of a file share it.
    layouts: dict[str, str] = field(default_factory=dict, compare=False, repr=False)
    raised_marks: dict[str, bool] = field(default_factory=dict, compare=False, repr=False)

    @property
    def name(self) -> str:
        """What messages and concordance lines call the file."""
        if self.shown_as:
            return self.shown_as
        return "standard input" if self.path == STDIN else base_folder().name_of(self.path)

    @property
    def compression(self) -> str | None:
        """The module that unpacks the file, if its extension calls for one."""
        suffix = os.path.splitext(self.path)[1].lower()
        return COMPRESSIONS.get(suffix) or PACKED_TARS.get(suffix)

    @property
    def extension(self) -> str:
        """The extension under that of any compression."""
        stem, suffix = os.path.splitext(self.path.lower())  # far quicker than pathlib
        return os.path.splitext(stem)[1] if suffix in COMPRESSIONS else suffix

    @property
    def format(self) -> str:
        """The format that the extension implies."""
        return EXTENSIONS.get(self.extension, "text")

    @property
    def on_disk(self) -> File:
        """The file itself, or the outermost archive that holds it."""
        return self.member.archive.on_disk if self.member else self

    @property
    def uncut(self) -> File:
        """The whole file, without any `span`."""
        return replace(self, span=None, first_line=1, on_read=None, on_end=None, on_gap=None)

    @property
    def midway(self) -> bool:
        """Whether this is a part of a file, and not its first."""
        return bool(self.span and self.span[0])

    @property
    def depth(self) -> int:
        """The number of archives around the file."""
        return self.member.archive.depth + 1 if self.member else 0

    @property
    def allowance(self) -> int:
        """The bytes that the file may unpack to, however small it is."""
        return int(self.portion * limits.SMALL_UNPACKED)

    @property
    def most_unpacked(self) -> int:
        """The most bytes that the file may unpack to."""
        return max(self.allowance, limits.EXPANSION * self.on_disk.uncut.size())

    def size(self) -> int:
        """Return the bytes on disk or in the archive; zero for a pipe."""
        if self.span:
            return self.span[1] - self.span[0]
        if self.member:
            return self.member.size
        return os.path.getsize(self.path) if os.path.isfile(self.path) else 0

    def changed(self) -> int:
        """Return when the file was last written."""
        return os.stat(self.on_disk.path).st_mtime_ns

    def is_plain_utf8(self) -> bool:
        """Tell whether the file would be read as UTF-8, from any line on."""
        with self.opened() as (stream, _):
            marked = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        return not marked and codecs.lookup(self.encoding).name == "utf-8"

    @contextmanager
    def restating_failures(self) -> Iterator[None]:
        """Turn a failure to read or unpack the file into a message."""
        try:
            yield
        except PmikitError:
            raise
        except failures(self.compression) as error:
            refuse_if_out_of_files(error)
            if isinstance(error, OSError) and (error.errno or not self.compression):
                raise file_error("read", self.name, error) from error
            fault = "is cut off" if isinstance(error, EOFError) else "cannot be unpacked"
            raise InputError(
                f"{self.name} {fault} ({error}). Download or compress it again, "
                "or mend its extension if it is not compressed."
            ) from error

    @contextmanager
    def opened(self, *, archive: bool = False) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Yield the unpacked stream and the one beneath it."""
        with self.restating_failures(), ExitStack() as stack:
            source = self.member.open() if self.member else pipes.opened(self.path)
            raw: IO[bytes] = stack.enter_context(source)
            if not self.compression:
                yield raw, raw
                return
            if not raw.seekable():
                raw = cast("IO[bytes]", Counted(raw))
            yield stack.enter_context(unpacked(self.compression, raw, archive=archive)), raw

    def peek(self, size: int) -> bytes:
        """Return the first bytes, which will be read again. A device cannot spare any."""
        if self.path != STDIN and os.path.isfile(self.on_disk.path):
            with self.opened() as (stream, _):
                return stream.read(size)
        if not pipes.can_hold(self.path):
            return b""
        with self.restating_failures():
            if not self.compression:
                return pipes.peek(self.path, size)
            start = io.BytesIO(pipes.peek(self.path, PACKED_START))
            with unpacked(self.compression, start) as stream:
                return stream.read(size)

    def blocks(self, *, look_ahead: bool = True) -> Iterator[bytes]:
        """Yield the unpacked bytes. Every reader gets them here, so the limit holds for all."""
        with self.opened() as (stream, raw):
            # To ask for a whole block would cost more than reading a small file does.
            size = 0 if self.compression or self.member or self.path == STDIN else self.size()
            done, stop = self.span or (0, size or sys.maxsize)
            expansion = _Expansion(self, raw, look_ahead)
            blocks: Iterator[bytes] = iter(
                lambda: stream.read(min(BATCH_CHARACTERS, stop - done)), b""
            )
            if self.span and self.compression:
                blocks = lines_in(self.compression, raw, self.span, BATCH_CHARACTERS, expansion.add)
            elif done:
                stream.seek(done)
            for block in blocks:
                if self.compression:
                    expansion.add(block)
                reached = raw.tell() if self.compression else done + len(block)
                if self.on_read:
                    self.on_read(reached - done)
                done = reached
                yield block

    def whole(self) -> bytes:
        """Return all the bytes, for a format that cannot be streamed."""
        data = io.BytesIO()
        for block in self.blocks():
            data.write(block)
            if max(data.tell(), self.size()) > limits.DOCUMENT_BYTES:
                raise InputError(
                    f"{self.name} is over {limits.DOCUMENT_BYTES >> 20:,} MB, the limit for a "
                    "file that must be held whole. Split it, or save its text as plain text."
                )
            if data.tell() > BATCH_CHARACTERS:
                current().require(data.tell() / 4, f"reading {self.name}")
        return data.getvalue()

    def decoded(self, blocks: Iterable[bytes]) -> Iterator[str]:
        """Decode the file's bytes, with every kind of line ending as a line feed."""
        return (piece for piece, _ in self._decoded(blocks))

    def _decoded(self, blocks: Iterable[bytes]) -> Iterator[tuple[str, int]]:
        decoder, line = Decoder(self.name, self.encoding, self.errors, self.found), self.first_line
        for piece, line in decoder.pieces(blocks, self.first_line, midway=self.midway):
            yield piece, line
        if self.on_end:
            self.on_end(line - self.first_line)

    def text(self) -> Iterator[str]:
        """Yield the decoded text."""
        return self.decoded(self.blocks())

    def whole_lines(self, *, or_words: bool = False) -> Iterator[tuple[int, str]]:
        """Yield text cut after line ends or, with `or_words`, before a space in a long line.

        Each piece comes after the number of its first line.
        """
        waiting, first = list[str](), self.first_line
        record = Record(self.name, self.separators)
        for piece, line in self._decoded(self.blocks()):
            cut = piece.rfind("\n") + 1
            if not cut and or_words and (any(waiting) or len(piece) >= BATCH_CHARACTERS // 8):
                cut = max(piece.rfind(" "), piece.rfind("\t"), 0)
            if cut:
                waiting.append(piece[:cut])
                record.add(waiting[-1])
                text, waiting = "".join(waiting), []
                yield first, text
                first, record = line, Record(self.name, self.separators)
            waiting.append(piece[cut:])
            record.add(waiting[-1])
        if any(waiting):
            text, waiting = "".join([*waiting, "\n"]), []
            yield first, text

    def lines(self) -> Iterator[str]:
        """Yield the lines, each with its line feed."""
        for _, text in self.whole_lines():
            second = text.index("\n") + 1  # only the first can be long, so it is copied just once
            yield text[:second]
            yield from (line + "\n" for line in text[second:].split("\n")[:-1])

    def seekable(self) -> Any:
        """Return a path or buffer for a library that must jump about in the file."""
        if self.member:
            return io.BytesIO(self.whole())
        if self.path != STDIN and not self.compression:
            with self.opened():
                return self.path
        copy = tempfile.TemporaryFile(dir=current().scratch)  # noqa: SIM115
        copy.writelines(self.blocks())
        copy.seek(0)
        return copy


class _Expansion:
    """Holds what a compressed file has unpacked to against the bytes that were read of it."""

    def __init__(self, file: File, raw: IO[bytes], look_ahead: bool) -> None:
        self._file, self._raw, self._unpacked = file, raw, 0
        self._look_ahead = look_ahead

    def add(self, block: bytes) -> None:
        """Count an unpacked block."""
        file = self._file
        self._unpacked += len(block)
        read = self._raw.tell() - (file.span[0] if file.span else 0)
        if file.member:  # the archive may have packed it once more
            read = min(read, file.on_disk.size())
        if self._unpacked <= limits.EXPANSION * read:
            return
        if self._unpacked > file.allowance and not file.span:
            raise too_packed(file)
        # Parsing takes far more time and memory than unpacking, and a share cannot tell what the
        # others unpack to. So the whole file is tried first, unless it is a pipe.
        if self._look_ahead and file.on_disk.size():
            self._look_ahead = False
            for _ in file.uncut.blocks(look_ahead=False):
                pass


def too_packed(file: File) -> InputError:
    """Describe a file that unpacks to far more than text does."""
    return InputError(
        f"{file.name} unpacks to over {limits.EXPANSION} times its size, which is the limit, and "
        "far more than text does. If you trust it, unpack it yourself."
    )


def one_file(path: PathLike, encoding: str | None = None) -> File:
    """Return a side file, such as a word list."""
    encoding = Reading.of({"encoding": encoding}).encoding
    located = base_folder().locate(os.path.expanduser(options.path("path", path)))
    return File(located, encoding, separators=IN_LISTS)
