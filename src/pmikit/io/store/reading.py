"""Open a model's folder, and find any damage."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from pmikit.core.arrays import Array, mapping_of
from pmikit.core.errors import (
    MissingFileError,
    ModelError,
    PmikitError,
    damaged,
    file_error,
)
from pmikit.core.mapping import map_npy
from pmikit.core.options import PathLike, as_path
from pmikit.core.wording import command_name, in_python
from pmikit.io.store import packed
from pmikit.io.store.layout import (
    ARRAY_FILE,
    FORMAT,
    MANIFEST,
    checksum,
    is_damaged_model,
    is_model,
    sealed,
)

ALWAYS_VERIFIED = 2**21  # bytes; reading larger files on every query would cost too much


def widest_mode(path: PathLike, manifest: Mapping[str, Any]) -> int:
    """Return the mode of a folder that is closed to those who cannot read all of a model."""
    folder, readers = as_path(path), 0o044
    with suppress(OSError):
        readers &= folder.stat().st_mode << 2  # those who may enter
        for name in (MANIFEST, *(entry["file"] for entry in manifest["arrays"].values())):
            readers &= (folder / name).stat().st_mode
    return 0o700 | (0o070 if readers & 0o040 else 0) | (0o007 if readers & 0o004 else 0)


def refuse_if_changed(arrays: Iterable[Array]) -> None:
    """Check every byte of some arrays, if they are mapped from a model's files."""
    for array in arrays:
        mapping = mapping_of(array)
        file = Path(mapping.filename or "" if mapping is not None else "")
        if (named := ARRAY_FILE.fullmatch(file.name)) and checksum(array) != named[2]:
            raise damaged(file.parent, f"{file.name} has been changed")


def _read_manifest(path: PathLike, folder: Path) -> dict[str, Any]:
    if not folder.exists():
        siblings = os.listdir(folder.parent) if folder.parent.is_dir() else []
        raise MissingFileError(
            f"there is no model {path}.",
            remedy=f"Make one with {command_name('build')}.",
            typed=folder.name,
            known=(name for name in siblings if is_model(folder.parent / name)),
        )
    if not is_model(folder) and not is_damaged_model(folder):
        if is_model(inner := folder / "model"):  # as when a model.zip was unpacked into it
            raise ModelError(f"{path} is not a pmikit model, but it holds one. Name {inner}.")
        build = f"`pmikit build {path} -o MODEL`"
        if in_python():
            build = f"pmikit.build({os.fspath(path)!r}, output=...)"
        raise ModelError(f"{path} is not a pmikit model. Make one with {build}, and name that.")
    return _checked_manifest(path, (folder / MANIFEST).read_bytes)


def _checked_manifest(path: PathLike, read: Callable[[], bytes]) -> dict[str, Any]:
    try:
        manifest = json.loads(read())
        version = int(manifest["format"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise damaged(path, f"{MANIFEST} cannot be read") from error
    if version > FORMAT:
        raise ModelError(
            f"the model {path} has format {version}, from a newer pmikit; this one reads up to "
            f"format {FORMAT}. Upgrade pmikit."
        )
    if manifest.get("checksum") != sealed(manifest):
        raise damaged(path, f"{MANIFEST} has been changed")
    return dict(manifest)


def _read_array(
    path: PathLike, read: Callable[[str], Array], entry: Mapping[str, Any], *, verify: bool
) -> Array:
    file = entry["file"]
    if not (named := ARRAY_FILE.fullmatch(file)):
        raise damaged(path, f"{file!r} is not the name of an array")
    try:
        array = read(file)
    except PmikitError:
        raise
    except FileNotFoundError as error:
        raise damaged(path, f"{file} is missing") from error
    except OSError as error:
        raise file_error("read", as_path(path) / file, error) from error
    except Exception as error:  # a broken header fails in NumPy's parser, in many ways
        raise damaged(path, f"{file} is cut off or is not an array") from error
    same = [array.dtype.str, list(array.shape)] == [entry["dtype"], entry["shape"]]
    if same and (verify or array.nbytes <= ALWAYS_VERIFIED):
        same = checksum(array) == named[2]
    if not same:
        raise damaged(path, f"{file} has been changed")
    return array


def _read_packed(path: PathLike) -> tuple[dict[str, Any], dict[str, Array]]:
    with packed.opened(path) as files:
        manifest = _checked_manifest(path, files.manifest)
        entries = manifest["arrays"].items()
        return manifest, {n: _read_array(path, files.array, e, verify=True) for n, e in entries}


def read_folder(path: PathLike, *, verify: bool = False) -> tuple[dict[str, Any], dict[str, Array]]:
    """Open a folder, or a zip of one. Each file's size is checked, and with `verify` each byte."""
    if packed.is_packed(path):
        return _read_packed(path)
    folder = as_path(path)
    manifest = _read_manifest(path, folder)

    def mapped(file: str) -> Array:
        return map_npy(folder / file)

    try:
        entries = manifest["arrays"].items()
        return manifest, {n: _read_array(path, mapped, e, verify=verify) for n, e in entries}
    except ModelError:
        if _read_manifest(path, folder) == manifest:
            raise
    return read_folder(path, verify=verify)  # a save replaced the model while it was being opened
