"""Lay out a `Preview`, and the files that it was made of, for the dialog."""

from __future__ import annotations

from typing import Any

from pmikit.core.errors import PmikitError
from pmikit.explorer.source_files import SourceFiles
from pmikit.io.catalogues import CATALOGUE
from pmikit.io.files.file import File
from pmikit.io.formats import SHEETS
from pmikit.model.preview import Preview
from pmikit.text.languages import name_of

SHOWN_WORDS = 40  # of a unit


def listing(files: SourceFiles) -> list[dict[str, Any]]:
    """List the files, folder by folder."""
    return [
        {"path": path, "new": path in files.new, "table": File(path).format in SHEETS}
        for path in sorted(files.paths, key=lambda path: path.casefold().rpartition("/"))
    ]


def refused(error: PmikitError) -> dict[str, Any]:
    """Return what the dialog shows of an error, and what it then asks for."""
    return {
        "problem": error.lines or [str(error)],
        "choices": {error.option: error.choices} if error.choices else {},
        "undecoded": error.undecoded,
    }


def shown(seen: Preview) -> dict[str, Any]:
    """Return what the dialog shows of a preview, and what it asks for to mend any faults."""
    faults = seen.faults
    return {
        "preview": _facts(seen),
        "choices": {one["option"]: one["choices"] for one in faults.values() if one["choices"]},
        "undecoded": [name for name, one in faults.items() if one["option"] == "file_encoding"],
    }


def _facts(seen: Preview) -> dict[str, Any]:
    left_out = seen.left_out or []
    return {
        "documents": seen.documents,
        "tokens": seen.tokens,
        "complete": seen.complete,
        "duplicates": seen.duplicates,
        "language": seen.language and name_of(seen.language),
        "unit": seen.unit,
        "text_columns": seen.text_columns,
        "columns": list(seen.columns.items()),
        "other_columns": [name for one in left_out if one.noun == "column" for name in one.places],
        "skipped": list(seen.skipped_files.items()),
        "catalogues": [path for path, why in seen.skipped_files.items() if why == CATALOGUE],
        "left_out": [one.worded() for one in left_out],
        "sample": [
            {"words": words[:SHOWN_WORDS], "cut": len(words) > SHOWN_WORDS} for words in seen.sample
        ],
    }
