"""The `file` column: what a user may call a file, and which files pass a test on their names."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace

from pmikit.core.arrays import Array
from pmikit.io.columns.cells import plain
from pmikit.io.columns.conditions import ORDERS, Condition
from pmikit.io.columns.where import Comparison
from pmikit.io.files.file import File

FILE = "file"
FILE_HEADINGS = ("file", "filename", "file name", "path", "file path", "filepath")


def names_of(path: str) -> list[str]:
    """List what a user may call a file, from the most exact name to the least.

    >>> names_of("talks/1950.txt.gz")
    ['talks/1950.txt.gz', '1950.txt.gz', 'talks/1950.txt', '1950.txt', 'talks/1950', '1950']
    """
    paths = [plain(os.path.normpath(path)).replace("\\", "/")]
    for _ in range(2 if File(path).compression else 1):
        paths.append(os.path.splitext(paths[-1])[0])
    split = (whole.split("/") for whole in paths)
    return list(dict.fromkeys("/".join(parts[n:]) for parts in split for n in range(len(parts))))


def within_shared_folder(paths: Iterable[str]) -> list[str]:
    """Return the cells of the `file` column: the paths, without the folder that they all share.

    >>> within_shared_folder(["talks/old/Bell.txt", "talks/new.txt"])
    ['old/Bell.txt', 'new.txt']
    """
    paths = [path.replace("\\", "/") for path in paths]  # as in a model of 0.1.0 from Windows
    shared = os.path.commonprefix(paths).rfind("/") + 1  # noqa: RUF071
    return [path[shared:] for path in paths]


def files_passing(test: Comparison, paths: list[str], chosen: Array) -> list[bool]:
    """Test some files by their names. A file's own name, in quotes, means that file alone."""
    cells = within_shared_folder(paths)
    own = set(cells)
    exact = {v.text for v in test.values if test.sign not in ORDERS and v.text in own and v.quoted}
    others = tuple(value for value in test.values if value.text not in exact)
    condition = Condition(replace(test, values=others), FILE)
    flags = [
        test.sign == "="
        if cells[place] in exact
        else condition.holds_for_any([cells[place], *names_of(paths[place])])
        for place in chosen
    ]
    condition.finish()
    return flags
