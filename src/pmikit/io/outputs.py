"""Write a file that a user named, without destroying an input or a model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import IO

from pmikit.core.errors import ExistingFileError
from pmikit.core.options import PathLike, as_path
from pmikit.core.reserved_names import refuse_if_reserved
from pmikit.io.store.layout import has_arrays, is_model
from pmikit.io.store.packed import is_packed
from pmikit.runtime.output import replacing

_inputs: ContextVar[tuple[str, ...]] = ContextVar("inputs", default=())


@contextmanager
def sparing(inputs: Iterable[str]) -> Iterator[None]:
    """Refuse, within a block, to write an output over any of some paths."""
    token = _inputs.set(tuple(inputs))
    try:
        yield
    finally:
        _inputs.reset(token)


def refuse_if_input(path: PathLike) -> None:
    """Refuse an output that is, by any name or link, one of the inputs given to `sparing`."""
    for name in _inputs.get():
        try:
            same = os.path.samefile(os.path.expanduser(name), os.path.expanduser(path))
        except (OSError, ValueError):
            continue
        if same:
            raise ExistingFileError(
                f"writing {path} would destroy {name}, which this command reads. "
                "Choose another name."
            )


def output_file(path: PathLike, *, overwrite: bool) -> AbstractContextManager[IO[bytes]]:
    """Open a file that a user named, as `replacing` does, unless it is an input or in a model."""
    typed = as_path(path)
    refuse_if_reserved(typed)
    if is_model(typed) or is_packed(typed):
        raise ExistingFileError(f"{path} is a model, which a file never replaces. Name a file.")
    real = Path(os.path.realpath(typed))
    for file in (typed, real):  # a model's own files may be links
        with suppress(PermissionError):
            if is_model(file.parent) or has_arrays(file.parent):
                raise ExistingFileError(
                    f"{path} is inside the model {os.path.abspath(file.parent)}, and writing "
                    "there could destroy it. Name a file outside that folder."
                )
    if real.is_file():
        refuse_if_input(path)
    return replacing(path, overwrite=overwrite)
