"""Refuse texts that were given in the place of file names, and show the line that reads them."""

from __future__ import annotations

import glob
import os
import re
from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

from pmikit.core.errors import MissingFileError
from pmikit.core.wording import in_python
from pmikit.io.files.file import STDIN
from pmikit.io.formats import OF_FILES
from pmikit.io.settings import Reading
from pmikit.io.tables.arrow import is_column, is_frame

SAMPLE = 100  # strings that are looked at
SHOWN = 60  # characters of a text, or of an option's value
LONGEST_PATH = 1000

_EXTENSION = re.compile(r"[^\s.]\.(?:[a-z][a-z\d]{0,6}|[A-Z]{2,6}|7z|\*)$|[/\\]\*\.\w+$")
_ROOTED = re.compile(r"(?:[~.]*|[A-Za-z]:)[/\\]\S")
_PROSE = re.compile(r"\s|[!,;\u3001\u3002\uff01\uff0c\uff1f]|\w[.?]$")


def _is_prose(item: str) -> bool:
    """Tell a string that is written as text is, and not as a path is."""
    if len(item) > LONGEST_PATH or "\n" in item.strip():
        return True
    if _EXTENSION.search(item.strip()) or _ROOTED.match(item):
        return False
    first, *rest = re.split(r"[/\\]", item)
    return bool(_PROSE.search(item)) and not (rest and os.path.isdir(first))


def _names_a_file(item: str) -> bool:
    if item == STDIN or os.path.exists(item):
        return True
    searchable = len(item) <= LONGEST_PATH and "\0" not in item
    return searchable and next(glob.iglob(item), None) is not None


def _first_text(items: list[Any]) -> str | None:
    """Return the first of some strings that is a text, if they are texts on the whole."""
    if any(isinstance(item, os.PathLike) for item in items):
        return None
    strings = [str(item) for item in items if isinstance(item, str) and item.strip()]
    texts = [item for item in strings if _is_prose(item) and not _names_a_file(item)]
    bare = [item for item in strings if item.isalpha() and not os.path.exists(item)]
    # One missing name, or a few, is more likely a slip in the name of a folder.
    if texts or len(bare) > 2:
        texts += bare
    return texts[0] if 2 * len(texts) > len(strings) else None


def _argument(name: str, value: Any) -> str:
    """Write an option as it was passed. A long value is taken to be in a variable of its name."""
    if callable(value):
        own = getattr(value, "__qualname__", "")
        return f"{name}={own if own.isidentifier() else name}"
    written = repr(os.fspath(value) if isinstance(value, os.PathLike) else value)
    return f"{name}={name if len(written) > SHOWN or written.startswith('<') else written}"


def _call(function: str, first: str, options: Mapping[str, Any]) -> str:
    return f"{function}({', '.join([first, *(_argument(*one) for one in options.items())])})"


def _line(function: str, texts: str, options: Mapping[str, Any]) -> str:
    """Write the call that does with texts what `function` does with files."""
    options = {name: value for name, value in options.items() if name not in OF_FILES}
    if function == "pmikit.preview" or options.get("format") == "baskets":  # these take no Corpus
        if function == "model.update":  # which reads a column as the model's baskets were read
            options = {}
        return f"import pyarrow; {_call(function, f'pyarrow.array({texts})', options)}"
    reading = Reading.pick(options)
    corpus = _call("pmikit.Corpus.from_texts", texts, reading)
    rest = {name: value for name, value in options.items() if name not in reading}
    return corpus if function == "pmikit.read" else _call(function, corpus, rest)


def refuse_texts(source: Any, function: str, options: Mapping[str, Any]) -> Any:
    """Return a source still unread, unless it is plainly text where `function` takes paths."""
    is_table = is_frame(source) or is_column(source) or hasattr(source, "readline")
    if is_table or not in_python() or not isinstance(source, Iterable):
        return source
    items = iter([source] if isinstance(source, str) else source)
    sample = list(islice(items, 1))
    if sample and isinstance(sample[0], str):
        sample += islice(items, SAMPLE - 1)
    if (text := _first_text(sample)) is None:
        return chain(sample, items) if items is source else source
    shown = text if len(text) <= SHOWN else f"{text[:SHOWN]}..."
    one = isinstance(source, str)
    again = "make the iterator again, as some of it is used up, and " if items is source else ""
    raise MissingFileError(
        f"there is no file or folder {shown!r}, and {function.split('.')[-1]} takes "
        f"{'a string as the name of one' if one else 'strings as the names of files'}.",
        remedy=f"If {'this is a text' if one else 'these are texts'}, {again}write:\n"
        f"    {_line(function, '[text]' if one else 'texts', options)}",
    )
