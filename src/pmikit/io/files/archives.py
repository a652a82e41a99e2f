"""Zip and tar archives, whose members are streamed and never unpacked to disk."""

from __future__ import annotations

import re
import tarfile
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import IO, Any

from pmikit.core import limits
from pmikit.core.errors import InputError
from pmikit.io.files.closing import watched
from pmikit.io.files.file import File, too_packed
from pmikit.io.files.thinning import MOST_FILES, Thinning

GLANCED_BYTES = 2**22  # of a packed tar, which must be unpacked to be listed
_ENCRYPTED = 1  # among the flags of a zip file's member
_NAME = r"\.(zip|tgz|tbz2?|txz|tzst|tar(\.(gz|bz2|xz|zst))?)$"


def is_archive(path: str) -> bool:
    """Tell an archive by its extension."""
    return bool(re.search(_NAME, path.lower()))


class _Open:
    """An archive that is open, with the size of each member. A link is no member."""

    def __init__(self, file: File) -> None:
        self._stack = ExitStack()
        watched(_recent)
        self.sizes: dict[str, int] = {}
        self.all_listed = True
        self.open: Callable[[str], IO[bytes] | None]
        stream, total = self._stack.enter_context(file.opened(archive=True))[0], 0
        for name, size in self._zip(stream) if file.extension == ".zip" else self._tar(stream):
            self.sizes[name], total = size, total + size
            if total > file.most_unpacked:
                raise too_packed(file)
            if len(self.sizes) > limits.ARCHIVE_MEMBERS:
                raise InputError(
                    f"{file.name} holds over {limits.ARCHIVE_MEMBERS:,} files, the limit. Split it."
                )
            long = len(self.sizes) > MOST_FILES or (file.compression and total > GLANCED_BYTES)
            if file.glanced and file.extension != ".zip" and long:
                self.all_listed = False
                break

    def _zip(self, stream: IO[bytes]) -> Iterator[tuple[str, int]]:
        archive, members = zipfile.ZipFile(stream), dict[str, zipfile.ZipInfo]()

        def open_member(name: str) -> IO[bytes]:
            if members[name].flag_bits & _ENCRYPTED:
                raise zipfile.BadZipFile("it has a password")
            return archive.open(members[name])

        self.open = open_member
        for member in archive.infolist():
            # PowerShell 5 writes backslashes, which Python takes for `/` only on Windows.
            if not (name := member.filename.replace("\\", "/")).endswith("/"):
                members[name] = member
                yield name, member.file_size

    def _tar(self, stream: IO[bytes]) -> Iterator[tuple[str, int]]:
        archive, members = tarfile.TarFile(fileobj=stream), dict[str, tarfile.TarInfo]()
        self.open = lambda name: archive.extractfile(members[name])
        for member in archive:
            if member.isfile():
                members[member.name] = member
                yield member.name, member.size
        # tarfile takes a header that is cut off or broken for the end, which is a block of zeros.
        if stream.tell() != archive.offset + tarfile.BLOCKSIZE or any(stream.read(2**16)):
            raise tarfile.ReadError("its list of files breaks off")

    def __del__(self) -> None:
        self._stack.close()


class _Recent(threading.local):
    """The archives that a thread has open. An open archive cannot serve two threads."""

    def __init__(self) -> None:
        # Members are read in order, so each archive is unpacked once more.
        self.opened = lru_cache(limits.ARCHIVE_DEPTH)(lambda file, changed: _Open(file))
        self.blocks = 0  # of `closing_archives`, one inside another

    def close(self) -> None:
        """Close those of this thread."""
        self.opened.cache_clear()


_recent = _Recent()


@contextmanager
def closing_archives() -> Iterator[None]:
    """Close, after the outermost block, the archives that it kept open between their members."""
    _recent.blocks += 1
    try:
        yield
    finally:
        _recent.blocks -= 1
        if not _recent.blocks:
            _recent.close()


@contextmanager
def _restating_failures(file: File, name: str) -> Iterator[None]:
    try:
        with replace(file, shown_as=name).restating_failures():
            yield
    except (zipfile.BadZipFile, tarfile.TarError, NotImplementedError, RuntimeError) as error:
        raise InputError(
            f"{name} cannot be unpacked ({error}). Copy the archive again, or unpack it yourself."
        ) from error


@dataclass(frozen=True)
class Member:
    """A file's place in an archive."""

    archive: File
    name: str
    size: int

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """Yield its bytes."""
        with _restating_failures(self.archive, f"{self.archive.name}/{self.name}"):
            stream = _recent.opened(self.archive, self.archive.changed()).open(self.name)
            assert stream
            with stream:
                yield stream


def members(archive: File, thinning: Thinning | None = None) -> list[File]:
    """List an archive's files: in name order or, where it cannot be entered midway, in its own."""
    if archive.depth == limits.ARCHIVE_DEPTH:
        raise InputError(
            f"{archive.name} lies too deep: archives may be nested {limits.ARCHIVE_DEPTH} deep. "
            "Unpack the outer one."
        )
    with _restating_failures(archive, archive.name):
        opened = _recent.opened(archive, archive.changed())
    anywhere = not (archive.compression or archive.depth)
    names = sorted(opened.sizes) if anywhere else list(opened.sizes)
    if thinning:
        names = thinning.of(names, f"{archive.path}/")
        thinning.all_listed &= opened.all_listed
    return [
        replace(
            archive,
            path=f"{archive.path}/{name.removeprefix('./')}",
            member=Member(archive, name, opened.sizes[name]),
        )
        for name in names
    ]


def check_package(file: File, source: Any) -> None:
    """Refuse a workbook or npz file, which is a zip archive, if it unpacks past the limit."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(source) as package:  # its reader will say
        if sum(part.file_size for part in package.infolist()) > file.most_unpacked:
            raise too_packed(file)
    if not isinstance(source, str):
        source.seek(0)
