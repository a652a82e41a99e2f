"""Keep the files of a saved model from being read as text."""

from __future__ import annotations

import os
from contextlib import suppress

from pmikit.core.errors import InputError
from pmikit.core.shells import quoted
from pmikit.core.wording import in_page, in_python
from pmikit.io.files.faults import OF_A_FILE
from pmikit.io.files.file import File
from pmikit.io.store.layout import MANIFEST, is_array, is_manifest


def _is_of_a_model(file: File) -> bool:
    name = os.path.basename(file.path)
    if name == MANIFEST and (file.member or os.path.isfile(file.path)):
        with suppress(*OF_A_FILE), file.opened() as (stream, _):  # its reader names any fault
            return is_manifest(stream.read(4096))
    return is_array(name)


def _way_out(model: File) -> str:
    if in_page():
        return "Open it by itself, with Open your files."
    if model.member:
        if model.on_disk.extension != ".zip" or model.depth > 1:
            return "Unpack it, and name its folder as the model."
        name = model.on_disk.name
    else:
        name = os.path.dirname(model.name) or "."
    if in_python():
        return f"Open it with pmikit.load({name!r})."
    return f"Name it as any command's MODEL, as in `pmikit explore {quoted(name)}`."


def without_models(files: list[File]) -> list[File]:
    """Pass over any model among some files, as a folder's walk does. A model alone is an error."""
    others = [file for file in files if not _is_of_a_model(file)]
    if files and not others:
        what = "holds" if files[0].member else "is part of"
        raise InputError(
            f"{files[0].on_disk.name} {what} a saved model, not text. {_way_out(files[0])}"
        )
    return others
