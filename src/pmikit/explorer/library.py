"""The user's corpora, kept in a private folder from one run of the explorer to the next.

The folder holds:

    ID/corpus.json   its name, and the options and notes of its build
    ID/model/        an ordinary model, which any command can open
    ID/files/        the files that it was built from, under their own relative paths
    ID/lists/        a table of lemmas, if one was given
    .drafts/ID/      a corpus that is not yet whole
"""

from __future__ import annotations

import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from pmikit.core.errors import (
    FileError,
    InputError,
    ModelError,
    PmikitError,
    UnknownWordError,
    file_error,
)
from pmikit.core.options import PathLike, as_path
from pmikit.io.store.layout import MANIFEST
from pmikit.model.model import Model, load
from pmikit.runtime.in_use import move, remove_folder
from pmikit.runtime.output import replacing

RECORD, MODEL, FILES, LISTS, DRAFTS = "corpus.json", "model", "files", "lists", ".drafts"
DELETED = "deleted.json"  # what the record of a corpus becomes
ID = re.compile("[0-9a-f]{10}")
LONGEST_NAME = 200  # characters
PRIVATE = 0o700


@dataclass(frozen=True)
class Entry:
    """A corpus of the library. Its skipped files are in its model's account."""

    folder: Path
    name: str
    built: str = ""  # when, in ISO 8601
    options: dict[str, Any] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    tokens: int | None = None  # that its files gave

    @property
    def id(self) -> str:
        """What addresses call it. It never changes."""
        return self.folder.name

    @property
    def model(self) -> Path:
        """The folder of its model."""
        return self.folder / MODEL

    @property
    def files(self) -> Path:
        """The folder of its source files. A corpus that came as a model has none."""
        return self.folder / FILES

    @property
    def stamp(self) -> int | None:
        """A number that changes whenever its model does, even by a command."""
        with suppress(OSError):
            return (self.model / MANIFEST).stat().st_mtime_ns
        return None

    @property
    def has_files(self) -> bool:
        """Whether it can be built again."""
        return any(_files_in(self.files))


class Draft:
    """A folder in which a corpus is put together. No other explorer clears it while it is locked.

    A draft `of` a corpus starts with links to that corpus's files. So never write into a file
    that is there: remove it, and make another.
    """

    def __init__(self, folder: Path, of: Entry | None) -> None:
        self.folder, self.of = folder, of
        self.files, self.lists = folder / FILES, folder / LISTS
        self._lock = FileLock(f"{folder}.lock", thread_local=False)
        self._lock.acquire()
        try:
            folder.mkdir(PRIVATE)
            for part in (FILES, LISTS):
                if of and (of.folder / part).is_dir():
                    shutil.copytree(of.folder / part, folder / part, copy_function=_link)
                (folder / part).mkdir(exist_ok=True)
        except BaseException:
            self.discard()
            raise

    def discard(self) -> None:
        """Delete the draft. The library is as it was."""
        remove_folder(self.folder)
        self._lock.release()
        with suppress(OSError):
            os.unlink(self._lock.lock_file)


def _link(source: PathLike, target: PathLike) -> None:
    try:
        os.link(source, target)
    except OSError:  # not every file system has links
        shutil.copy2(source, target)


def _files_in(folder: Path) -> Iterator[Path]:
    return (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())


def _mirror(source: Path, target: Path) -> None:
    """Give `target` the files of `source`. If that is interrupted, it has only too many."""
    wanted = set(_files_in(source))
    unwanted = set(_files_in(target)) - wanted
    for name in wanted:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        move(source / name, target / name)
    # Where case does not matter, `A.txt` may just have taken the place of `a.txt`.
    kept = {(target / name).stat().st_ino for name in wanted}
    for name in unwanted:
        if (target / name).stat().st_ino not in kept:
            (target / name).unlink()


def _read(folder: Path) -> Entry:
    """Read a corpus's record. One whose record is damaged can still be opened and deleted."""
    try:
        facts = json.loads((folder / RECORD).read_bytes())
        name, built, notes = str(facts["name"]), str(facts["built"]), list(map(str, facts["notes"]))
        return Entry(folder, name, built, dict(facts["options"]), notes, facts["tokens"])
    except (OSError, ValueError, KeyError, TypeError):
        lost = f"{folder / RECORD} is damaged, so this corpus's name and settings are lost."
        return Entry(folder, folder.name, notes=[lost])


def _write(entry: Entry) -> None:
    facts = {name: value for name, value in asdict(entry).items() if name != "folder"}
    with replacing(entry.folder / RECORD) as file:
        file.write(json.dumps(facts, indent=1).encode() + b"\n")


def _refuse_to_lose_text(entry: Entry) -> None:
    """Keep a corpus from being built again if its files are not all that its model holds."""
    if not entry.has_files:
        raise InputError(
            f"{entry.name!r} came as a model, so the library lacks its files. To build it again, "
            "open those files as a new corpus."
        )
    with suppress(ModelError, FileError):  # a damaged model has nothing to lose
        if entry.tokens not in (None, load(entry.model).info().tokens):
            raise InputError(
                f"a command has changed the text of {entry.name!r}, and a build from its files "
                f"would undo that. Open the files in {entry.files} as a new corpus."
            )


def _tidy(name: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", name).split())


class Library:
    """A folder of corpora, which is made when it is first needed. Explorers may share one."""

    def __init__(self, folder: PathLike | None = None) -> None:
        usual = platformdirs.user_data_path("pmikit", appauthor=False) / "library"
        self.folder = as_path(usual if folder is None else folder).absolute()

    def _has(self, id: str) -> bool:
        return bool(ID.fullmatch(id)) and (self.folder / id / RECORD).is_file()

    def entries(self) -> list[Entry]:
        """List the corpora, with the last built first."""
        try:
            found = [_read(self.folder / id) for id in os.listdir(self.folder) if self._has(id)]
        except FileNotFoundError:
            return []
        except OSError as error:
            raise file_error("read the library", self.folder, error) from error
        return sorted(found, key=lambda entry: entry.built, reverse=True)

    def get(self, id: str) -> Entry | None:
        """Return a corpus, if it is here."""
        return _read(self.folder / id) if self._has(id) else None

    def __getitem__(self, id: str) -> Entry:
        if entry := self.get(id):
            return entry
        raise UnknownWordError("this corpus is no longer in the library. Choose another.")

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """Be the only one that changes the library."""
        try:
            self.folder.mkdir(PRIVATE, parents=True, exist_ok=True)
            (self.folder / DRAFTS).mkdir(PRIVATE, exist_ok=True)
            with FileLock(self.folder / DRAFTS / ".lock"):
                yield
        except OSError as error:
            if isinstance(error, PmikitError):
                raise
            raise file_error("write to the library", self.folder, error) from error

    def _clear(self) -> None:
        """Remove the drafts of explorers that have stopped, and what is left of deleted corpora."""
        drafts = self.folder / DRAFTS
        for id in filter(ID.fullmatch, {path.stem for path in drafts.iterdir()}):
            with suppress(OSError):  # a lock that is held raises one
                with FileLock(drafts / f"{id}.lock", timeout=0):
                    remove_folder(drafts / id)
                (drafts / f"{id}.lock").unlink()
        for id in filter(ID.fullmatch, os.listdir(self.folder)):
            if (self.folder / id / DELETED).is_file() and not self._has(id):
                with suppress(OSError):
                    parts = list(filter(Path.is_dir, (self.folder / id).iterdir()))
                    for part in parts:
                        remove_folder(part)
                    # On Windows, a file that is open in another program waits for a later time.
                    if not any(map(Path.exists, parts)):
                        remove_folder(self.folder / id)

    def tidy(self) -> None:
        """Remove what earlier explorers left unfinished, if the library may be written."""
        if (self.folder / DRAFTS).is_dir():
            with suppress(FileError), self._changing():
                self._clear()

    def draft(self, of: str | None = None) -> Draft:
        """Begin a new corpus or, given an id, another build of that one."""
        with self._changing():
            self._clear()
            if of:
                _refuse_to_lose_text(self[of])
            return Draft(self.folder / DRAFTS / secrets.token_hex(5), self[of] if of else None)

    def _free_name(self, name: str) -> str:
        name = _tidy(name)[:LONGEST_NAME] or "Corpus"
        taken = {entry.name for entry in self.entries()}
        numbered = (f"{name} ({n})" if n > 1 else name for n in range(1, len(taken) + 2))
        return next(one for one in numbered if one not in taken)

    def keep(
        self,
        draft: Draft,
        model: Model,
        *,
        name: str,
        options: Mapping[str, Any] | None = None,
        notes: Iterable[str] = (),
    ) -> Entry:
        """Put a draft and its model in the library, which ends the draft.

        A corpus that is built again keeps its id and its name. If this fails, the draft stays.
        """
        now = datetime.now(UTC).isoformat(timespec="microseconds")
        built = Entry(
            draft.folder, name, now, dict(options or {}), list(notes), model.info().tokens
        )
        model.save(built.model, overwrite=True)
        with self._changing():
            entry = self._replace(draft.of, built) if draft.of else self._add(built)
        draft.discard()
        return entry

    def _add(self, built: Entry) -> Entry:
        _write(named := replace(built, name=self._free_name(built.name)))
        move(built.folder, self.folder / built.id)
        return replace(named, folder=self.folder / built.id)

    def _replace(self, earlier: Entry, built: Entry) -> Entry:
        entry = self.get(earlier.id)
        if entry is None:  # it was deleted meanwhile, but this build is wanted
            return self._add(replace(built, name=earlier.name))
        if entry.built != earlier.built:
            raise InputError(
                f"{entry.name!r} was built again meanwhile, perhaps in another tab, so it was left "
                "as it is now. Close this dialog, and make your change again."
            )
        _refuse_to_lose_text(entry)
        load(built.model).save(entry.model, overwrite=True)
        for part in (FILES, LISTS):
            _mirror(built.folder / part, entry.folder / part)
        _write(entry := replace(built, folder=entry.folder, name=entry.name))
        return entry

    def rename(self, id: str, name: str) -> Entry:
        """Give a corpus another name."""
        if not 1 <= len(name := _tidy(name)) <= LONGEST_NAME:
            raise InputError(f"a name has from 1 to {LONGEST_NAME} characters. Type another.")
        with self._changing():
            if any(other.name == name and other.id != id for other in self.entries()):
                raise InputError(f"another corpus is called {name!r}. Type another name.")
            _write(entry := replace(self[id], name=name))
        return entry

    def delete(self, id: str) -> None:
        """Delete a corpus, with the library's copies of its files."""
        with self._changing():
            folder = self[id].folder
            move(folder / RECORD, folder / DELETED)  # so that it goes in one step
            self._clear()
