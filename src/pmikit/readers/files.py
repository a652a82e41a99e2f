"""Find the input files, and stream them as bytes, text or lines."""

from __future__ import annotations

import codecs
import glob
import importlib
import io
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain
from lzma import LZMAError
from pathlib import Path
from typing import IO, Any, TypeAlias

from pmikit.errors import InputError, MissingFileError, did_you_mean, file_error
from pmikit.readers.batch import BATCH_CHARACTERS
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note, plural
from pmikit.runtime.workspace import current

PathLike: TypeAlias = str | os.PathLike[str]

STDIN = "-"
MANIFEST = "manifest.json"
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
EXTENSIONS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".xlsx": "excel",
    ".xlsm": "excel",
    ".xls": "excel",
    ".ods": "excel",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".parquet": "parquet",
    ".conllu": "conllu",
}


@dataclass(frozen=True)
class File:
    """An input file, or a range of its bytes that begins and ends at the edge of a line."""

    path: str
    encoding: str = "utf-8"
    span: tuple[int, int] | None = None
    first_line: int = 1
    shown_as: str = ""
    on_read: Callable[[float], None] | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        """What messages and concordance lines call the file."""
        return self.shown_as or ("standard input" if self.path == STDIN else self.path)

    @property
    def compression(self) -> str | None:
        """The module that unpacks the file, if its extension calls for one."""
        return COMPRESSIONS.get(Path(self.path).suffix.lower())

    @property
    def extension(self) -> str:
        """The extension under that of any compression."""
        path = Path(self.path.lower())
        return (path.with_suffix("") if self.compression else path).suffix

    @property
    def format(self) -> str:
        """The format that the extension implies."""
        return EXTENSIONS.get(self.extension, "text")

    def size(self) -> int:
        """Return the bytes on disk; zero for a pipe."""
        if self.span:
            return self.span[1] - self.span[0]
        return os.path.getsize(self.path) if os.path.isfile(self.path) else 0

    @contextmanager
    def opened(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """Yield the unpacked stream and the one beneath it, and restate any failure to read."""
        try:
            with ExitStack() as stack:
                raw = (
                    sys.stdin.buffer
                    if self.path == STDIN
                    else stack.enter_context(open(self.path, "rb"))
                )
                if self.compression:
                    module = importlib.import_module(self.compression)
                    yield stack.enter_context(module.open(raw)), raw
                else:
                    yield raw, raw
        except (EOFError, LZMAError, zlib.error, OSError) as error:
            if isinstance(error, OSError) and (error.errno or not self.compression):
                raise file_error("read", self.name, error) from error
            fault = "is cut off" if isinstance(error, EOFError) else "cannot be unpacked"
            raise InputError(
                f"{self.name} {fault} ({error}). Download or compress it again, "
                "or mend its extension if it is not compressed."
            ) from error

    def blocks(self) -> Iterator[bytes]:
        """Yield the unpacked bytes."""
        with self.opened() as (stream, raw):
            done, stop = self.span or (0, sys.maxsize)
            if done:
                stream.seek(done)
            while block := stream.read(min(BATCH_CHARACTERS, stop - done)):
                reached = raw.tell() if self.compression and raw.seekable() else done + len(block)
                if self.on_read:
                    self.on_read(reached - done)
                done = reached
                yield block

    def text(self) -> Iterator[str]:
        """Yield the decoded text, with every kind of line ending as a line feed."""
        utf8 = codecs.lookup(self.encoding).name == "utf-8"
        decoder = codecs.getincrementaldecoder("utf-8-sig" if utf8 else self.encoding)()
        newlines = io.IncrementalNewlineDecoder(decoder, translate=True)
        line = self.first_line
        for block in chain(self.blocks(), [b""]):
            try:
                piece = newlines.decode(block, final=not block)
            except UnicodeError as error:
                raise self._undecodable(error, block, line) from error
            if "\0" in piece:
                raise self._binary(line + piece.count("\n", 0, piece.index("\0")))
            line += piece.count("\n")
            if piece:
                yield piece

    def _binary(self, line: int) -> InputError:
        return InputError(
            f"{self.name}, line {line:,}: this is binary data, not {self.encoding} text. "
            "Save it as plain text, give a compressed file its extension (.gz, .bz2 or .xz), "
            "or pass --encoding utf-16 if that is its encoding."
        )

    def _undecodable(self, error: UnicodeError, block: bytes, line: int) -> InputError:
        what = "the text"
        if isinstance(error, UnicodeDecodeError):
            before = bytes(error.object[: error.start]).decode(self.encoding, "replace")
            line += before.replace("\r\n", "\n").replace("\r", "\n").count("\n")
            what = f"the byte 0x{error.object[error.start]:02x}"
        if b"\0" in block:
            return self._binary(line)
        return InputError(
            f"{self.name}, line {line:,}: {what} is not valid {self.encoding}. Name the file's "
            "encoding with --encoding (cp1252 and latin-1 are common), or save it as UTF-8."
        )

    def whole_lines(self, *, or_words: bool = False) -> Iterator[str]:
        """Yield text cut after line ends or, with `or_words`, before a space in a long line."""
        waiting: list[str] = []
        for piece in self.text():
            cut = piece.rfind("\n") + 1
            if not cut and or_words:
                cut = max(piece.rfind(" "), piece.rfind("\t"), 0)
            if cut:
                yield "".join([*waiting, piece[:cut]])
                waiting = []
            waiting.append(piece[cut:])
        if rest := "".join(waiting):
            yield rest + "\n"

    def lines(self) -> Iterator[str]:
        """Yield the lines, each with its line feed."""
        return chain.from_iterable(io.StringIO(t, newline="\n") for t in self.whole_lines())

    def seekable(self) -> Any:
        """Return a path or buffer for a library that must jump about in the file."""
        if self.path != STDIN and not self.compression:
            with self.opened():
                return self.path
        copy = tempfile.TemporaryFile(dir=current().scratch)  # noqa: SIM115
        copy.writelines(self.blocks())
        copy.seek(0)
        return copy


def find_files(inputs: Iterable[PathLike], encoding: str = "utf-8") -> list[File]:
    """Expand folders and globs, in name order. A file that is named twice is read once."""
    paths = [path for item in inputs for path in _expand(os.path.expanduser(os.fspath(item)))]
    distinct: dict[str, str] = {}
    for path in paths:
        distinct.setdefault(os.path.realpath(path), path)
    if len(distinct) < len(paths):
        note(f"{plural(len(paths) - len(distinct), 'file')} named twice will be read once.")
    if not paths:
        raise InputError("there is no input. Name a file, a folder or a glob.")
    return [File(path, encoding) for path in distinct.values()]


def _expand(item: str) -> list[str]:
    if os.path.isdir(item):
        if is_model(item):
            raise InputError(f"{item} is a model, not text. Use `pmikit embed` or `pmikit merge`.")
        if not (found := _walk(item)):
            raise InputError(f"the folder {item} holds no files. Name one that does.")
        return found
    if item == STDIN or os.path.exists(item):
        return [item]
    matches = sorted(glob.glob(item, recursive=True)) if any(c in item for c in "*?[") else []
    if found := [path for path in matches if os.path.isfile(path)]:
        return found
    if found := [path for folder in matches for path in _walk(folder)]:
        return found
    folder, name = os.path.split(item)
    siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    hint = did_you_mean(name, siblings) or " Check the path."
    if " " in item and not folder and not os.path.splitext(item)[1][1:].isalnum():
        hint += " In Python, pass strings of text through Corpus.from_texts."
    raise MissingFileError(f"there is no file or folder {item[:200]!r}.{hint}")


def is_model(folder: PathLike) -> bool:
    """Tell whether a folder holds a saved model."""
    try:
        with open(os.path.join(folder, MANIFEST), "rb") as manifest:
            return bool(re.search(rb'"kind":\s*"pmikit"', manifest.read(1 << 24)))
    except OSError:
        return False


def _walk(top: str) -> list[str]:
    """List a folder's files, except for hidden ones and saved models."""

    def fail(error: OSError) -> None:
        raise file_error("read", error.filename, error)

    found = []
    for folder, subfolders, files in os.walk(top, onerror=fail):
        subfolders[:] = sorted(
            name
            for name in subfolders
            if not name.startswith((".", "__MACOSX")) and not is_model(os.path.join(folder, name))
        )
        visible = (name for name in sorted(files) if not name.startswith((".", "~$")))
        found += [os.path.join(folder, name) for name in visible]
    return found


def one_file(path: PathLike, encoding: str | None = None) -> File:
    """Return a side file, such as a word list."""
    return File(os.path.expanduser(os.fspath(path)), Reading.of({"encoding": encoding}).encoding)
