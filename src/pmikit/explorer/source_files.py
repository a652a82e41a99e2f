"""The user's files in a draft of the library, each under its own relative path."""

from __future__ import annotations

import filecmp
import json
import re
import secrets
from collections.abc import AsyncIterator, Collection
from itertools import chain, count
from pathlib import Path

from starlette.concurrency import run_in_threadpool

from pmikit.core.errors import InputError, PmikitError, file_error
from pmikit.core.reserved_names import usable_name
from pmikit.explorer.library import Draft
from pmikit.io.files.finding import is_litter
from pmikit.runtime.in_use import move

MOST_BYTES, MOST_FILES = 2**30, 5000  # of one upload
LONGEST_PART = 240  # bytes of a name, which leaves room for a number
LEFT_OUT = ".left-out"  # no reading enters a hidden folder
FORBIDDEN = r"\x00-\x1f\ud800-\udfff"


class TooLargeError(InputError):
    """An upload is past its limit."""


def _safe_part(part: str) -> str:
    part = re.sub(f"[{FORBIDDEN}]", "_", part).encode()[-LONGEST_PART:].decode(errors="ignore")
    return usable_name(part)


def safe_path(path: str) -> str:
    """Keep a path as it is, but for what would leave its folder or be refused by the disk.

    >>> safe_path("1790s/notes [1].txt"), safe_path("../../notes.txt")
    ('1790s/notes [1].txt', 'notes.txt')
    """
    parts = (_safe_part(part) for part in re.split(r"[/\\]", path))
    return "/".join(part for part in parts if part.strip(". ")) or "file"


def _tagged(path: str, tag: str) -> str:
    folder, slash, name = path.rpartition("/")
    stem, dot, extensions = name.partition(".")
    return f"{folder}{slash}{stem} ({tag}){dot}{extensions}"


def _paths_in(folder: Path) -> set[str]:
    return {one.relative_to(folder).as_posix() for one in folder.rglob("*") if one.is_file()}


class SourceFiles:
    """A folder that a build reads whole. A file that is left out is set aside, and not deleted."""

    def __init__(self, draft: Draft) -> None:
        self.folder, self._aside, self._draft = draft.files, draft.files / LEFT_OUT, draft
        self.left_out = _paths_in(self._aside)
        read = {path for path in _paths_in(self.folder) if not path.startswith(f"{LEFT_OUT}/")}
        self.paths = read | self.left_out
        self.new: set[str] = set()
        self.earlier: dict[str, str] = {}  # the copy of a file that has changed, and its old path
        self.lemma_list = min(_paths_in(draft.lists), default=None)
        self._bytes = 0

    def _place_of(self, path: str) -> Path:
        return (self._aside if path in self.left_out else self.folder) / path

    async def add(self, path: str, body: AsyncIterator[bytes], *, newer: bool) -> str | None:
        """Keep a file, unless it is a system's litter, and return the path that it now has.

        A file that is here already is kept once. Another with the same path gets a number or, if
        it is a `newer` text of that file, takes its place.
        """
        return await run_in_threadpool(self._keep, await self._receive(path, body), path, newer)

    async def add_bundle(self, body: AsyncIterator[bytes], *, newer: bool) -> None:
        """Keep many small files, for which a request each would be slow.

        A line of JSON lists each one's path and size. Their bytes follow it.
        """
        await run_in_threadpool(self._unbundle, await self._receive("the files", body), newer)

    def _unbundle(self, bundle: Path, newer: bool) -> None:
        try:
            with bundle.open("rb") as file:
                for path, size in json.loads(file.readline()):
                    if len(content := file.read(size)) != size:
                        raise ValueError(path)
                    (arrived := bundle.with_suffix(".part")).write_bytes(content)
                    self._keep(arrived, path, newer)
        except PmikitError:
            raise
        except OSError as error:
            raise file_error("keep", "the files", error) from error
        except (ValueError, TypeError) as error:
            raise InputError("the files did not arrive whole. Choose them again.") from error
        finally:
            bundle.unlink()

    def _keep(self, arrived: Path, path: str, newer: bool) -> str | None:
        try:
            if any(map(is_litter, (path := safe_path(path)).split("/"))):
                return None
            if len(self.new) >= MOST_FILES:
                raise TooLargeError(
                    f"an upload takes up to {MOST_FILES:,} files. Pack them in a zip."
                )
            return self._put(arrived, path, newer)
        finally:
            arrived.unlink(missing_ok=True)

    def _put(self, arrived: Path, path: str, newer: bool) -> str:
        try:
            for name in chain([path], (_tagged(path, str(number)) for number in count(2))):
                if not (place := self._place_of(name)).exists():
                    break
                if place.is_file() and filecmp.cmp(arrived, place, shallow=False):
                    return name
                if newer and name == path and name in self.paths and name not in self.new:
                    self._keep_earlier(name)
                    break
            place.parent.mkdir(parents=True, exist_ok=True)
            move(arrived, place)
        except OSError as error:
            raise file_error("keep", path, error) from error
        self.paths.add(name)
        self.new.add(name)
        return name

    def _keep_earlier(self, path: str) -> None:
        """Set a file aside under another name, to make room for its newer text."""
        tags = chain(["earlier"], (f"earlier {number}" for number in count(2)))
        names = (_tagged(path, tag) for tag in tags)
        copy = next(name for name in names if not self._place_of(name).exists())
        (self._aside / copy).parent.mkdir(parents=True, exist_ok=True)
        move(self._place_of(path), self._aside / copy)
        self.paths.add(copy)
        self.left_out.add(copy)
        self.earlier[copy] = path

    async def set_lemma_list(self, path: str, body: AsyncIterator[bytes]) -> str:
        """Keep a table of lemmas apart from the texts, in place of any earlier one."""
        name = safe_path(path).rpartition("/")[2]
        arrived = await self._receive(name, body)
        if self.lemma_list:
            (self._draft.lists / self.lemma_list).unlink()
        move(arrived, self._draft.lists / name)
        self.lemma_list = name
        return name

    @property
    def lemma_list_path(self) -> str | None:
        """The way to the table of lemmas from `folder`."""
        return self.lemma_list and f"../{self._draft.lists.name}/{self.lemma_list}"

    async def _receive(self, name: str, body: AsyncIterator[bytes]) -> Path:
        """Write a file where no reading will meet half of it."""
        arriving, size = self._draft.folder / secrets.token_hex(8), 0
        try:
            with arriving.open("xb") as file:
                async for piece in body:
                    if self._bytes + (size := size + len(piece)) > MOST_BYTES:
                        raise TooLargeError(
                            f"an upload takes up to {MOST_BYTES >> 20:,} MB. Build with some of "
                            "the files, and add the others afterwards."
                        )
                    file.write(piece)
        except BaseException as error:
            arriving.unlink(missing_ok=True)
            if isinstance(error, OSError):
                raise file_error("keep", name, error) from error
            raise
        self._bytes += size
        return arriving

    def leave_out(self, paths: Collection[str]) -> None:
        """Set these files aside, and bring any others back."""
        for path in self.left_out ^ self.paths.intersection(paths):
            target = (self.folder if path in self.left_out else self._aside) / path
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                self._place_of(path).rename(target)
            except OSError as error:
                raise file_error("move", path, error) from error
            self.left_out ^= {path}
