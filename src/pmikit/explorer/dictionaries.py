"""A dictionary that was typed into the page. The page gives its text, and never a path."""

from __future__ import annotations

from typing import Any

from pmikit.explorer.parameters import Parameters
from pmikit.io.files.file import File
from pmikit.io.files.records import IN_LISTS
from pmikit.io.lists.dictionaries import read_dictionary
from pmikit.runtime.workspace import current, in_workspace

SAVED_AS = "dictionary.json"


class Dictionary(dict[str, list[str]]):
    """Named groups of queries. Python cites them in full, and a command by their file."""

    def __str__(self) -> str:
        return SAVED_AS


def typed_dictionary(params: Parameters) -> Dictionary:
    """Read the text as the command would read a file that holds it."""
    text = (params.get("dictionary") or "").strip()
    with in_workspace():
        path = current().scratch / ("typed.json" if text.startswith("{") else "typed.txt")
        path.write_text(text, "utf-8")
        file = File(str(path), shown_as="the dictionary", separators=IN_LISTS)
        return Dictionary(read_dictionary(file))


def dictionary_option(params: Parameters) -> dict[str, Any]:
    """Return the option for a question, if it is about the groups of a dictionary."""
    return {"dictionary": typed_dictionary(params)} if params.get("dictionary") else {}
