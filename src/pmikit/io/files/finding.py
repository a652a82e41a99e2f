"""Find the input files: in folders, globs and archives."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import compress

from pmikit.core import limits
from pmikit.core.errors import InputError, MissingFileError, file_error
from pmikit.core.options import PathLike
from pmikit.core.wording import command_name, if_offered
from pmikit.io.files.archives import is_archive, members
from pmikit.io.files.encodings import Encodings
from pmikit.io.files.faults import OF_A_FILE, Faults, together
from pmikit.io.files.file import EXTENSIONS, STDIN, File, one_file
from pmikit.io.files.saved_models import without_models
from pmikit.io.files.thinning import Thinning
from pmikit.io.settings import Reading
from pmikit.io.store import is_model
from pmikit.runtime.omissions import leave_out
from pmikit.runtime.report import note, plural

LITTER = ("thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r", "__macosx", "$recycle.bin")
ZIPPED = ("excel", "docx", "odt", "epub")  # formats that are zip archives
UNREADABLE = {
    extension: kind
    for kind, extensions in {
        "an image": "bmp gif heic ico jp2 jpeg jpg png psd svg tif tiff webp",
        "sound or video": "avi flac m4a mkv mov mp3 mp4 ogg wav webm wmv",
        "a word processor's file": "doc pages rtf wpd wps",
        "a presentation": "key odp ppt pptx",
        "an e-book": "azw azw3 djvu mobi",
        "an archive": "7z lz4 rar",
        "a statistics package's file": "dta rda rdata rds sas7bdat sav",
        "part of a web page": "css download js mht mhtml otf ttf woff woff2",
    }.items()
    for extension in (f".{name}" for name in extensions.split())
}

# These may well hold text, so they are read if they are named by themselves.
BYPRODUCTS = {
    "a backup or temporary copy": ("~", ".bak", ".wbk", ".asd", ".tmp", ".orig", ".swp"),
    "a shortcut": (".lnk", ".url", ".webloc", ".desktop", ".gdoc", ".gsheet", ".gslides"),
    "facts about an image": (".xmp", ".aae"),
    "an unfinished download": (".crdownload",),
}


def is_litter(name: str) -> bool:
    """Tell whether a file or folder is a system's own, which is passed over in silence."""
    name = name.lower()
    return name.startswith((".", "~$")) or name in LITTER or name.endswith("zone.identifier")


def _byproduct(path: str) -> str | None:
    path = path.lower()
    return next((kind for kind, endings in BYPRODUCTS.items() if path.endswith(endings)), None)


def _walk(top: str) -> Iterator[str]:
    """Yield a folder's files. Links to folders are followed, to each folder once."""

    def fail(error: OSError) -> None:
        raise file_error("read", error.filename, error)

    seen = set()
    for folder, subfolders, files in os.walk(top, onerror=fail, followlinks=True):
        real = os.path.realpath(folder)
        above = os.path.realpath(top).startswith(real.rstrip(os.sep) + os.sep)
        if real in seen or above or is_model(folder):
            subfolders.clear()
            continue
        seen.add(real)
        subfolders[:] = sorted(name for name in subfolders if not is_litter(name))
        yield from (os.path.join(folder, name) for name in sorted(files) if not is_litter(name))


def _paths(item: str) -> list[str]:
    if os.path.isdir(item):
        if is_model(item):
            commands = if_offered(
                "embed",
                f"Use {command_name('embed')} or {command_name('merge')}.",
                "Open its zip file by itself.",
            )
            raise InputError(f"{item} is a model, not text. {commands}")
        if not (found := list(_walk(item))):
            raise InputError(f"the folder {item} holds no files. Name one that does.")
        return found
    if item == STDIN or os.path.exists(item):
        return [item]
    matches = glob.glob(item, recursive=True) if any(c in item for c in "*?[") else []
    matches.sort(key=lambda path: path.replace(os.sep, "/"))  # the same order on every system
    if found := [p for p in matches if os.path.isfile(p) and not is_litter(os.path.basename(p))]:
        return found
    if found := [path for folder in matches if os.path.isdir(folder) for path in _walk(folder)]:
        return found
    folder, name = os.path.split(item)
    siblings = os.listdir(folder or ".") if os.path.isdir(folder or ".") else []
    reason = f"there is no file or folder {item[:200]!r}."
    raise MissingFileError(reason, remedy="Check the path.", typed=name, known=siblings)


def _sharing_allowance(files: list[File]) -> list[File]:
    """Divide what packed files may unpack to, so that many small ones are held as one is."""
    flags = [bool(f.compression or is_archive(f.path) or f.format in ZIPPED) for f in files]
    if len(packed := list(compress(files, flags))) < 2:
        return files
    size = sum(file.size() for file in {file.on_disk for file in packed})
    together = max(packed[0].portion, limits.EXPANSION * size / limits.SMALL_UNPACKED)
    portion = min(together / len(packed), 1)
    return [
        replace(f, portion=portion) if flag else f for f, flag in zip(files, flags, strict=True)
    ]


def _is_litter_within(archive: str, path: str) -> bool:
    return any(map(is_litter, path[len(archive) :].replace("/../", "/").split("/")))


def _unpacked(file: File, thinning: Thinning | None, faults: Faults) -> Iterator[File]:
    if not is_archive(file.path):
        yield file
    elif not thinning or thinning.opens_archive():
        archive = replace(file, found=True, glanced=bool(thinning and not thinning.spares_files))
        try:
            inside = members(archive, thinning)
        except OF_A_FILE as error:
            faults[file.name] = error
            return
        for member in _sharing_allowance(inside):
            if not _is_litter_within(file.path, member.path):
                yield from _unpacked(member, thinning, faults)


def _identity(path: str) -> object:
    """Return what all the names of a file share, whether they are links or differ in case."""
    try:
        status = os.stat(path)
    except OSError:
        return path
    # Some network drives number no file.
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)


def find_files(inputs: Iterable[PathLike], encoding: str = "utf-8") -> list[File]:
    """Expand folders, globs and archives. A file that is named twice is read once."""
    files, faults = _found(inputs, encoding, None)
    if faults:
        raise together(faults, others=False)
    return [replace(file, found=False) for file in files]  # they all have one encoding


def _found(
    inputs: Iterable[PathLike], encoding: str, thinning: Thinning | None
) -> tuple[list[File], Faults]:
    """Return the files, and the faults of the archives that cannot be listed."""
    items = [os.path.expanduser(os.fspath(item)) for item in inputs]
    paths, named = [path for item in items for path in _paths(item)], set(items)
    paths = thinning.of(paths) if thinning else paths
    files = [File(path, encoding, found=path not in named) for path in paths]
    distinct: dict[object, File] = {}
    for file in files:
        distinct.setdefault(_identity(file.path), file)
    if len(distinct) < len(files):
        note(f"{plural(len(files) - len(distinct), 'file')} named twice will be read once.")
    if not files:
        raise InputError("there is no input. Name a file, a folder or a glob.")
    files = _sharing_allowance(list(distinct.values()))
    faults: Faults = {}
    files = [member for file in files for member in _unpacked(file, thinning, faults)]
    if not (files or faults):
        raise InputError(f"the archive {next(iter(distinct.values())).name} holds no files.")
    return without_models(files), faults


def _kind_if_unreadable(file: File, reading: Reading) -> str | None:
    if file.found and not (file.member or os.path.isfile(file.path)):
        return "a broken link or a device"
    if file.found and (kind := _byproduct(file.path)):
        return kind
    if kind := UNREADABLE.get(file.extension):
        return None if reading.format == "text" or (reading.format and not file.found) else kind
    unknown = file.extension not in (*EXTENSIONS, ".txt")
    if file.found and unknown and not file.compression and not reading.format:
        with file.opened() as (stream, _):
            head = stream.read(4096)
        return "binary data" if b"\0" in head and file.is_plain_utf8() else None
    return None


@dataclass(frozen=True)
class Inputs:
    """The files to read, and what kind of thing each of the others is."""

    files: list[File]
    skipped: dict[str, str]
    passed_over: int = 0  # other files that a build would read, if these were thinned out
    faults: Faults = field(default_factory=dict)  # of those that could not even be looked into

    @classmethod
    def of(
        cls, paths: Iterable[PathLike], reading: Reading, thinning: Thinning | None = None
    ) -> Inputs:
        """Find the files. One that cannot be read is skipped, unless it was named by itself."""
        files, skipped = [], {}
        found, faults = _found(paths, reading.encoding, thinning)
        encodings = Encodings(reading)
        if not thinning or thinning.saw_all:
            beside = filter(None, [reading.metadata, reading.lemma_list])
            encodings.refuse_unused([*found, *map(one_file, beside)])
        for file in encodings.given_to(found):
            try:
                kind = _kind_if_unreadable(file, reading)
            except OF_A_FILE as error:
                faults[file.name] = error
                continue
            if kind and (file.found or file.extension not in (".css", ".js", ".svg", ".key")):
                skipped[file.name] = kind
            else:
                files.append(file)
        if faults and not files:
            raise together(faults, others=False)
        if not files:
            (name, kind), *rest = skipped.items()
            others = f" Nor can it read {plural(len(rest), 'other file')}." if rest else ""
            fault = "" if kind in BYPRODUCTS else ", in a format that pmikit cannot read"
            raise InputError(
                f"{name} is {kind}{fault}.{others} Save the text as .txt, .docx, .html or .pdf."
            )
        passed_over = 0
        for path in thinning.passed_over if thinning else ():
            folder, name = os.path.split(path)
            if is_litter(name) or "__MACOSX" in folder:
                continue
            if kind := _byproduct(name) or UNREADABLE.get(name[name.rfind(".") :].lower()):
                skipped[File(path).name] = kind
            else:
                passed_over += 1
        return cls(files, skipped, passed_over, faults)

    def report(self, read: set[str], wanted: list[File]) -> None:
        """Report the files that were skipped, and those of the wanted ones that gave no text."""
        skipped = self.skipped | {f.name: "no text" for f in wanted if f.name not in read}
        for name, kind in skipped.items():
            leave_out(name, "file", kind, 1)
