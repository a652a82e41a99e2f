"""Put a model that was downloaded earlier back in the library, in place of reading it as text."""

from __future__ import annotations

from pathlib import Path

from pmikit.core.errors import InputError, PmikitError
from pmikit.explorer.library import Draft, Entry, Library
from pmikit.io.store import packed
from pmikit.io.store.layout import MANIFEST, is_array
from pmikit.model.model import load


def _saved_model(folder: Path) -> Path | None:
    """Return the zip file or the model's folder, if `folder` holds one and nothing else.

    Some browsers unpack what they download, so a user may have either.
    """
    files = [path for path in folder.rglob("[!.]*") if path.is_file()]
    if len(files) == 1 and packed.is_packed(files[0], alone=True):
        return files[0]
    arrays = [file for file in files if file.name != MANIFEST]
    if all(is_array(file.name) for file in arrays) and len({f.parent for f in files}) == 1:
        return arrays[0].parent if arrays else None
    return None


def adopt(library: Library, draft: Draft) -> Entry | None:
    """If the files of a new draft are a saved model, keep it as a corpus. That ends the draft."""
    if draft.of or not (path := _saved_model(draft.files)):
        return None
    shown = "model" if path == draft.files else path.name
    try:
        model = load(path, verify=True)
    except PmikitError as error:
        raise InputError(str(error).replace(str(path), shown)) from error
    title = packed.title_of(path) if path.is_file() else ""
    own = library.draft()  # which holds no source files
    try:
        entry = library.keep(own, model, name=title or Path(shown).stem)
    finally:
        own.discard()
    draft.discard()
    return entry
