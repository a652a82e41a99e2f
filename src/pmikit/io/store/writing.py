"""Save a model's folder in one step, with the permissions that it had."""

from __future__ import annotations

import json
import os
import threading
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

import numpy as np

from pmikit.core.arrays import Array, chunks, mapping_of
from pmikit.core.errors import (
    ExistingFileError,
    FileError,
    OptionError,
    damaged,
    file_error,
)
from pmikit.core.mapping import map_npy
from pmikit.core.options import PathLike, as_path
from pmikit.core.reserved_names import refuse_if_reserved
from pmikit.core.wording import flag, in_python
from pmikit.io.store.layout import (
    ARRAY_FILE,
    FORMAT,
    MANIFEST,
    checksum,
    is_damaged_model,
    is_model,
    is_ours,
    sealed,
)
from pmikit.io.store.packed import is_packed
from pmikit.runtime import in_use
from pmikit.runtime.access import Access
from pmikit.runtime.in_use import move, remove_file, remove_folder
from pmikit.runtime.output import UNFINISHED, replacing
from pmikit.runtime.scratch import SEALED
from pmikit.runtime.workspace import in_threads

WRITERS = 4  # threads, which mostly wait for the disk
CLAIMED = f".files{UNFINISHED}"
_claiming = threading.Lock()


def check_target(path: PathLike, *, overwrite: bool) -> Path:
    """Refuse to save over anything but an empty folder or, with `overwrite`, a model."""
    refuse_if_reserved(as_path(path))
    target = Path(os.path.realpath(as_path(path)))
    if not os.fspath(path):
        raise OptionError("the model's name is empty. Name a folder to save it in.")
    try:
        if is_model(target) or is_damaged_model(target):
            if not overwrite:
                raise ExistingFileError(
                    f"{path} is already a model. Pass {flag('overwrite', True)} to replace it, or "
                    "choose another name."
                )
        elif is_packed(target):
            raise ExistingFileError(
                f"{path} is a model in a zip file, which is only ever read. Save the new model "
                "under another name, or unpack this one first."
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


def _holds(path: Path, array: Array, crc: str) -> bool:
    try:
        there = map_npy(path)
    except Exception:  # it is absent, or its header fails in NumPy's parser
        return False
    return (there.dtype, there.shape) == (array.dtype, array.shape) and checksum(there) == crc


def _write_array(folder: Path, name: str, array: Array, access: Access | None) -> str:
    mapping, source = mapping_of(array), Path()
    if mapping is not None and mapping.filename and mapping.shape == array.shape:
        source = Path(mapping.filename)
    named = ARRAY_FILE.fullmatch(source.name)
    known = named[2] if named and named[1] in (name, SEALED) else None
    if known and access in (None, Access.of(source)):  # a link has the permissions of its source
        link = folder / f"{name}-{known}.npy"
        with suppress(OSError):  # a link costs nothing; where there can be none, copy
            # On Windows, to map a file under one name would lock it under all its names.
            if not (link.exists() or in_use.ON_WINDOWS):
                _claim(folder, [link.name])
                os.link(source, link)
            if source.samefile(link):
                return link.name
    file_name = f"{name}-{(crc := checksum(array))}.npy"
    if known not in (None, crc):  # under a new checksum, the damage could never be found
        raise damaged(source.parent, f"{source.name} has been changed")
    if _holds(folder / file_name, array, crc):  # Windows cannot replace a file that is mapped
        return file_name
    _claim(folder, [file_name])
    header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
    with replacing(folder / file_name, access=access) as file:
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


def _fill(folder: Path, facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> str:
    def write(name: str) -> tuple[str, dict[str, Any]]:
        array = arrays[name]
        file = _write_array(folder, name, array, before.get(name, strictest))
        return name, {"file": file, "dtype": array.dtype.str, "shape": list(array.shape)}

    if (old := _named(folder)) is None:  # a damaged model's files are known only by their names
        old = {name for name in os.listdir(folder) if name.rpartition("-")[0] in arrays}
    # An array keeps the permissions that it had, and a new one gets no more than any other has.
    found = {name.rpartition("-")[0] or name: Access.of(folder / name) for name in {MANIFEST, *old}}
    before = {name: access for name, access in sorted(found.items()) if access}
    strictest = reduce(Access.within, before.values()) if before else None
    _claim(folder, old)
    manifest: dict[str, Any] = {
        "kind": "pmikit",
        "format": FORMAT,
        **facts,
        "arrays": dict(in_threads(write, arrays, WRITERS, len(arrays))),
    }
    manifest["checksum"] = sealed(manifest)
    _sync(folder)
    with replacing(folder / MANIFEST, access=strictest) as file:
        file.write(json.dumps(manifest, indent=1).encode() + b"\n")
    _sync(folder)
    return str(manifest["checksum"])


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
        for name in set(filter(is_ours, os.listdir(folder))) - {CLAIMED} - (named or set()):
            try:
                if name in claimed or name.endswith(UNFINISHED):
                    remove_file(folder / name)
            except OSError:
                left.append(name)
        (folder / CLAIMED).unlink()
        if left:
            _claim(folder, left)


def _stamp(folder: Path) -> str | None:
    """Return the manifest's checksum, which changes whenever a model does; None if it has none."""
    try:
        return str(json.loads((folder / MANIFEST).read_bytes())["checksum"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _changed_meanwhile(path: PathLike) -> ExistingFileError:
    when, remedy = "while this command ran", "Run the command again."
    if in_python():
        when = "while this one was being made from it"
        remedy = "Load it and make your change again, or save under another name."
    return ExistingFileError(
        f"the model {path} changed {when}, so it was left as it is now. {remedy}"
    )


def write_folder(
    path: PathLike,
    facts: Mapping[str, Any],
    arrays: Mapping[str, Array],
    *,
    overwrite: bool,
    replaces: Collection[str] | None = None,
    mode: int = 0o777,
) -> str:
    """Save. Whatever happens, the folder holds the whole old model or the whole new one.

    The manifest's checksum is returned. With `replaces`, a model that is there must have one of
    those checksums. `mode` is for a new folder.
    """
    from filelock import FileLock

    target = check_target(path, overwrite=overwrite)
    draft = target.with_name(f".{target.name}{UNFINISHED}")
    lock = target.with_name(f".{target.name}.lock")
    try:
        with FileLock(lock):
            check_target(path, overwrite=overwrite)  # again, in case another save came first
            if replaces is not None and _stamp(target) not in (None, *replaces):
                raise _changed_meanwhile(path)
            try:
                remove_folder(draft)
                if target.exists():
                    return _fill(target, facts, arrays)
                draft.mkdir(mode)
                stamp = _fill(draft, facts, arrays)
                _sweep(draft)
                move(draft, target)
                return stamp
            finally:
                remove_folder(draft)
                _sweep(target)
                with suppress(OSError):
                    lock.unlink()
    except ExistingFileError:
        raise
    except OSError as error:
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        kept = " The model that was there is unchanged." if is_model(target) else ""
        raise FileError(f"{file_error('save', path, cause)}{kept}") from error
