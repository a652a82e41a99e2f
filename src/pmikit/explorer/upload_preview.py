"""Lay out a `Preview`, and the files that it was made of, for the dialog."""

from __future__ import annotations

from typing import Any

from pmikit.core.errors import PmikitError
from pmikit.explorer.source_files import SourceFiles
from pmikit.io.catalogues import CATALOGUE
from pmikit.io.files.file import File
from pmikit.io.files.finding import UNREADABLE
from pmikit.io.formats import SHEETS
from pmikit.model.preview import Preview
from pmikit.model.summary import BRIEF_PLACES
from pmikit.runtime.report import first_few
from pmikit.text.languages import name_of

SHOWN_WORDS = 24  # of a unit
CONVERTIBLE = UNREADABLE[".doc"]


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


def shown(seen: Preview, files: SourceFiles, notes: list[str]) -> dict[str, Any]:
    """Return what the dialog shows of a preview, and what it asks for to mend any faults."""
    faults, facts = seen.faults, _facts(seen, files)
    choices = {"sheet": sheets} if (sheets := _left_out(seen, "sheet")) else {}
    choices |= {one["option"]: one["choices"] for one in faults.values() if one["choices"]}
    # Faults and catalogues have places of their own in the dialog.
    messages, catalogues = tuple(facts["faults"].values()), tuple(facts["catalogues"])
    notes = [one for one in notes if not (one.endswith(messages) or one.startswith(catalogues))]
    if old := [path for path, kind in seen.skipped_files.items() if kind == CONVERTIBLE]:
        notes.append(f"to count {first_few(old)}, save as .docx in your word processor first.")
    return {
        "preview": facts,
        "notes": notes,
        "choices": choices,
        "undecoded": [name for name, one in faults.items() if one["option"] == "file_encoding"],
    }


def _left_out(seen: Preview, noun: str) -> list[str]:
    return [name for one in seen.omissions if one.noun == noun for name in one.places]


def _facts(seen: Preview, files: SourceFiles) -> dict[str, Any]:
    return {
        "documents": seen.documents,
        "tokens": seen.tokens,
        "complete": seen.complete,
        "duplicates": seen.duplicates,
        "language": seen.language and name_of(seen.language),
        "unit": seen.unit,
        "text_columns": seen.text_columns,
        "columns": list(seen.columns.items()),
        "other_columns": _left_out(seen, "column"),
        "skipped": list(seen.skipped_files.items()),
        "faults": {path: fault["message"] for path, fault in seen.faults.items()},
        "catalogues": sorted(
            one for one in files.paths if seen.skipped_files.get(one) == CATALOGUE
        ),
        # The list of files says which of those are skipped.
        "left_out": [one.worded(BRIEF_PLACES) for one in seen.omissions if one.noun != "file"],
        "sample": [
            {"words": words[:SHOWN_WORDS], "cut": len(words) > SHOWN_WORDS} for words in seen.sample
        ],
    }
