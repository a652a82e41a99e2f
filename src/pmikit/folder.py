"""A folder of plain arrays and one JSON manifest, saved atomically and opened by memory-mapping.

An array's file is named by its checksum and never changes. A save writes the new files beside the
old ones, and then replaces the manifest, which is the one step that changes the model.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import threading
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from pmikit.arrays import Array, chunks, mapping_of
from pmikit.errors import (
    ExistingFileError,
    FileError,
    MissingFileError,
    ModelError,
    OptionError,
    damaged,
    did_you_mean,
    file_error,
)
from pmikit.readers.files import MANIFEST, PathLike, is_model
from pmikit.runtime.output import UNFINISHED, replacing
from pmikit.runtime.scratch import SEALED
from pmikit.runtime.workspace import in_threads

FORMAT = 2
ALWAYS_VERIFIED = 2**21  # bytes; reading larger files on every query would cost too much
WRITERS = 4  # threads, which mostly wait for the disk
CLAIMED = f".files{UNFINISHED}"
_claiming = threading.Lock()
_ARRAY_FILE = re.compile(r"([a-z0-9_.]+)-([0-9a-f]{8})\.npy")


def checksum(array: Array) -> str:
    """Return the CRC-32 of an array's bytes."""
    crc = 0
    for _, chunk in chunks(array):
        crc = zlib.crc32(np.ascontiguousarray(chunk).data, crc)
    return f"{crc:08x}"


def _sealed(manifest: Mapping[str, Any]) -> str:
    content = {key: value for key, value in manifest.items() if key != "checksum"}
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def check_target(path: PathLike, *, overwrite: bool) -> Path:
    """Refuse to save over anything but an empty folder or, with `overwrite`, a model."""
    if not os.fspath(path):
        raise OptionError("the model's name is empty. Name a folder to save it in.")
    target = Path(os.path.realpath(os.path.expanduser(path)))
    try:
        if is_model(target) or _is_damaged_model(target):
            if not overwrite:
                raise ExistingFileError(
                    f"{path} is already a model. Pass --overwrite to replace it, or choose "
                    "another name."
                )
        elif target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise ExistingFileError(
                f"{path} exists and is not a pmikit model, so it will not be replaced. "
                "Choose another name."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
    except FileError:
        raise
    except OSError as error:
        raise file_error("write", path, error) from error
    return target


def _is_damaged_model(folder: Path) -> bool:
    """Tell a model whose manifest is lost or broken: it holds our arrays, and nothing else."""
    names = set(os.listdir(folder)) - {MANIFEST} if folder.is_dir() else set()
    return bool(names) and all(map(_is_ours, names))


def _is_ours(name: str) -> bool:
    if named := _ARRAY_FILE.fullmatch(name):
        return "." in named[1]  # ours are in sections, unlike a user's `scores-20240131.npy`
    return name.startswith(".") and name.endswith(UNFINISHED)


def _holds(path: Path, array: Array, crc: str) -> bool:
    try:
        there = np.asarray(np.lib.format.open_memmap(path, "r"))
    except Exception:  # it is absent, or its header fails in NumPy's parser
        return False
    return (there.dtype, there.shape) == (array.dtype, array.shape) and checksum(there) == crc


def _write_array(folder: Path, name: str, array: Array) -> str:
    mapping = mapping_of(array)
    if mapping is not None and mapping.filename and mapping.shape == array.shape:
        source = Path(mapping.filename)
        if (named := _ARRAY_FILE.fullmatch(source.name)) and named[1] in (name, SEALED):
            link = folder / f"{name}-{named[2]}.npy"
            with suppress(OSError):  # a link costs nothing; where there can be none, copy
                if not link.exists():
                    _claim(folder, [link.name])
                    os.link(source, link)
                if source.samefile(link):
                    return link.name
    file_name = f"{name}-{(crc := checksum(array))}.npy"
    if _holds(
        folder / file_name, array, crc
    ):  # it may be mapped, and then Windows cannot replace it
        return file_name
    _claim(folder, [file_name])
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    with replacing(folder / file_name) as file:
        np.lib.format.write_array_header_1_0(file, header)
        for _, chunk in chunks(array):
            file.write(np.ascontiguousarray(chunk).data)
    return file_name


def _claim(folder: Path, names: Iterable[str]) -> None:
    """List files that are ours to remove, as soon as the manifest does not name them."""
    with _claiming, (folder / CLAIMED).open("a") as file:
        file.writelines(f"{name}\n" for name in names)


def _named(folder: Path) -> set[str] | None:
    """Return the files that the manifest names; None if it cannot be read."""
    try:
        return {e["file"] for e in json.loads((folder / MANIFEST).read_bytes())["arrays"].values()}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return None


def _fill(folder: Path, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    def write(name: str) -> tuple[str, dict[str, Any]]:
        array = arrays[name]
        file = _write_array(folder, name, array)
        return name, {"file": file, "dtype": array.dtype.str, "shape": list(array.shape)}

    if (old := _named(folder)) is None:  # a damaged model's files are known only by their names
        old = {name for name in os.listdir(folder) if name.rpartition("-")[0] in arrays}
    _claim(folder, old)
    manifest = {
        "kind": "pmikit",
        "format": FORMAT,
        **facts,
        "arrays": dict(in_threads(write, arrays, WRITERS, len(arrays))),
    }
    manifest["checksum"] = _sealed(manifest)
    _sync(folder)
    with replacing(folder / MANIFEST) as file:
        file.write(json.dumps(manifest, indent=1).encode() + b"\n")
    _sync(folder)


def _sync(folder: Path) -> None:
    with suppress(OSError):  # not every system can open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _sweep(folder: Path) -> None:
    """Remove the old model's files, or a failed save's. What is in use waits for the next save."""
    with suppress(OSError, ValueError):
        if (named := _named(folder)) is None and (folder / MANIFEST).exists():
            return
        claimed, left = (folder / CLAIMED).read_text().split(), []
        for name in set(filter(_is_ours, os.listdir(folder))) - {CLAIMED} - (named or set()):
            try:
                if name in claimed or name.endswith(UNFINISHED):
                    (folder / name).unlink()
            except OSError:
                left.append(name)
        (folder / CLAIMED).unlink()
        if left:
            _claim(folder, left)


def stamp(path: PathLike) -> bytes:
    """Return what changes whenever a model does."""
    try:
        return (Path(os.path.expanduser(path)) / MANIFEST).read_bytes()
    except OSError:
        return b""


def holds(path: PathLike) -> str | None:
    """Tell whether a folder holds a `model`, or only `vectors`; None if it is neither."""
    if not is_model(os.path.expanduser(path)):
        return None
    return "vectors" if re.search(rb'"holds":\s*"vectors"', stamp(path)) else "model"


def write_folder(
    path: PathLike,
    facts: Mapping[str, Any],
    arrays: Mapping[str, Array],
    *,
    overwrite: bool,
    replaces: bytes | None = None,
) -> None:
    """Save. Whatever happens, the folder holds the whole old model or the whole new one.

    `replaces` is the `stamp` of the model that this one was made from, which must still be there.
    """
    from filelock import FileLock

    target = check_target(path, overwrite=overwrite)
    draft = target.with_name(f".{target.name}{UNFINISHED}")
    lock = target.with_name(f".{target.name}.lock")
    try:
        with FileLock(lock):
            check_target(path, overwrite=overwrite)  # again, in case another save came first
            if replaces is not None and stamp(path) != replaces:
                raise ExistingFileError(
                    f"the model {path} changed while this command ran, so it was left as it is "
                    "now. Run the command again."
                )
            try:
                shutil.rmtree(draft, ignore_errors=True)
                if target.exists():
                    _fill(target, facts, arrays)
                else:
                    draft.mkdir()
                    _fill(draft, facts, arrays)
                    _sweep(draft)
                    draft.rename(target)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
                _sweep(target)
                with suppress(OSError):
                    lock.unlink()
    except ExistingFileError:
        raise
    except OSError as error:
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        kept = " The model that was there is unchanged." * is_model(target)
        raise FileError(f"{file_error('save', path, cause)}{kept}") from error


def refuse_if_changed(arrays: Iterable[Array]) -> None:
    """Check every byte of some arrays, if they are mapped from a model's files."""
    for array in arrays:
        mapping = mapping_of(array)
        file = Path(mapping.filename or "" if mapping is not None else "")
        if (named := _ARRAY_FILE.fullmatch(file.name)) and checksum(array) != named[2]:
            raise damaged(file.parent, f"{file.name} has been changed")


def _read_manifest(path: PathLike, folder: Path) -> dict[str, Any]:
    if not folder.exists():
        siblings = os.listdir(folder.parent) if folder.parent.is_dir() else []
        hint = did_you_mean(folder.name, (n for n in siblings if is_model(folder.parent / n)))
        raise MissingFileError(
            f"there is no model {path}.{hint or ' Make one with `pmikit build`.'}"
        )
    if not is_model(folder) and not _is_damaged_model(folder):
        raise ModelError(
            f"{path} is not a pmikit model. Make one with `pmikit build {path} -o MODEL`, "
            "and name that."
        )
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(path, f"{MANIFEST} cannot be read") from error
    if version > FORMAT:
        raise ModelError(
            f"the model {path} has format {version}, from a newer pmikit; this one reads up to "
            f"format {FORMAT}. Upgrade pmikit."
        )
    if manifest.get("checksum") != _sealed(manifest):
        raise damaged(path, f"{MANIFEST} has been changed")
    return dict(manifest)


def _read_array(path: PathLike, folder: Path, entry: Mapping[str, Any], *, verify: bool) -> Array:
    file = entry["file"]
    if not (named := _ARRAY_FILE.fullmatch(file)):
        raise damaged(path, f"{file!r} is not the name of an array")
    try:
        array: Array = np.asarray(np.lib.format.open_memmap(folder / file, "r"))
    except FileNotFoundError as error:
        raise damaged(path, f"{file} is missing") from error
    except OSError as error:
        raise file_error("read", folder / file, error) from error
    except Exception as error:  # a broken header fails in NumPy's parser, in many ways
        raise damaged(path, f"{file} is cut off or is not an array") from error
    same = [array.dtype.str, list(array.shape)] == [entry["dtype"], entry["shape"]]
    if same and (verify or array.nbytes <= ALWAYS_VERIFIED):
        same = checksum(array) == named[2]
    if not same:
        raise damaged(path, f"{file} has been changed")
    return array


def read_folder(path: PathLike, *, verify: bool = False) -> tuple[dict[str, Any], dict[str, Array]]:
    """Open a folder. Every file's size is checked, and with `verify` every byte."""
    folder = Path(os.path.expanduser(path))
    manifest = _read_manifest(path, folder)
    try:
        entries = manifest["arrays"].items()
        return manifest, {n: _read_array(path, folder, e, verify=verify) for n, e in entries}
    except ModelError:
        if _read_manifest(path, folder) == manifest:
            raise
    return read_folder(path, verify=verify)  # a save replaced the model while it was being opened
