"""What the user has chosen in the dialog, and what the dialog may offer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from pmikit.core.errors import InputError
from pmikit.explorer.source_files import MOST_BYTES, MOST_FILES
from pmikit.io.files.finding import UNREADABLE
from pmikit.io.settings import COUNT_FORMATS, FORMATS
from pmikit.text.languages import NAMES

OF_FILES = ("attributes", "basket_column", "column", "delimiter", "encoding", "format", "sheet")
TEXTS = (*OF_FILES, "language", "metadata", "min_count", "path_columns", "tokenizer", "unit")
SWITCHES = ("drop_duplicates", "keep_boilerplate", "keep_case", "no_header", "skip_malformed")
# The type of each option. `lemma_list` says only whether to use the one that was sent.
OPTIONS: dict[str, type] = {
    **dict.fromkeys(TEXTS, str),
    **dict.fromkeys((*SWITCHES, "lemma_list"), bool),
    "keep_columns": list,
    "file_encoding": dict,
}
OFFERED = {
    "formats": [format for format in FORMATS if format not in COUNT_FORMATS],
    "languages": sorted(NAMES.items(), key=lambda language: language[1]),
    "unread": list(UNREADABLE),  # extensions of the files that are skipped unopened
    "most_bytes": MOST_BYTES,
    "most_files": MOST_FILES,
}


def _is(value: Any, kind: type | None) -> bool:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return type(value) is kind and all(isinstance(part, str) for part in parts)


@dataclass(frozen=True)
class Choices:
    """The options of a build, the paths of the files to leave out, and a name for the corpus."""

    options: dict[str, Any]
    left_out: list[str]
    name: str

    @classmethod
    def of(cls, body: bytes) -> Choices:
        """Read what the page sent. The library checks the values of the options."""
        refusal = InputError("the explorer cannot read these settings. Reload the page.")
        try:
            sent = {"options": {}, "left_out": [], "name": ""} | json.loads(body or "{}")
            options = {name: value for name, value in sent["options"].items() if value}
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            raise refusal from error
        kinds = [(value, OPTIONS.get(name)) for name, value in options.items()]
        if not all(_is(*one) for one in [*kinds, (sent["left_out"], list), (sent["name"], str)]):
            raise refusal
        return cls(options, sent["left_out"], sent["name"])
