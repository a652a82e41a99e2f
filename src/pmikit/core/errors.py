"""The errors that pmikit raises. Each is a `PmikitError` and the built-in that fits."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Self

_suggesting = ContextVar("suggesting", default=True)
_MAY_BE_IN_USE = 5, 32, 33  # Windows's codes for access denied, and a sharing or lock violation


@contextmanager
def without_suggestions() -> Iterator[None]:
    """Seek no close spellings for the errors of a block. That is slow, and nobody will see them."""
    token = _suggesting.set(False)
    try:
        yield
    finally:
        _suggesting.reset(token)


class PmikitError(Exception):
    """A mistake that the user can mend. The message names the cause and the way out.

    A program should look at the class and the attributes, because the wording may change.

    Attributes
    ----------
    reason : str
        What is wrong. It is the whole message if there are no suggestions and no separate remedy.
    remedy : str
        What to do about it, or "".
    option : str or None
        The keyword argument whose value was refused, if the error is about one.
    typed : str or None
        The word or name that was not found.
    suggestions : tuple of str
        Known words or names that are spelled like `typed`.
    choices : tuple of str
        The values that `option` may take, if the input offers a few, such as a workbook's sheets.
    lines : tuple of str
        The message in parts, if it lists the faults of several files. Otherwise empty.
    undecoded : tuple of str
        The files, among others, that need a `file_encoding`.
    """

    lines: tuple[str, ...] = ()
    undecoded: tuple[str, ...] = ()

    def __init__(
        self,
        reason: str = "",
        *,
        remedy: str = "",
        option: str | None = None,
        typed: str | None = None,
        known: Iterable[str] = (),
        choices: Iterable[str] = (),
    ) -> None:
        self.choices = tuple(choices)
        self.reason, self.remedy, self.option, self.typed = reason, remedy, option, typed
        self.suggestions = close_spellings(typed, known) if typed and _suggesting.get() else ()
        # Unpickling passes the whole message as `reason`, and then restores the attributes.
        super().__init__(" ".join(filter(None, [reason, offer(self.suggestions), remedy])))

    def __str__(self) -> str:
        return str(self.args[0])  # a KeyError would put it in quotes


class OptionError(PmikitError, ValueError):
    """An option is out of range, or does not go with another."""


class UnknownOptionError(OptionError, TypeError):
    """A call takes no such keyword argument."""


class InputError(PmikitError, ValueError):
    """A file or value cannot be used as it is."""


class ArgumentTypeError(InputError, TypeError):
    """An argument is of the wrong type."""


class FileError(PmikitError, OSError):
    """The system refused to read or write a file. `path` names it, if that is known."""

    path: str | None = None

    def at(self, path: object) -> Self:
        """Record the path, and return the error."""
        self.path = str(path)
        return self


class MissingFileError(FileError, FileNotFoundError):
    """A file or model is not there."""


class ExistingFileError(FileError, FileExistsError):
    """Writing would destroy something."""


class ModelError(PmikitError, ValueError):
    """A saved model is damaged, or comes from a newer pmikit."""


class MissingStageError(PmikitError, AttributeError):
    """A model lacks the stage that was asked for."""


class UnknownWordError(PmikitError, KeyError):
    """A word is out of vocabulary."""


class RareWordError(UnknownWordError):
    """A word is in the text, but was too rare to be kept."""


class NoDirectionError(PmikitError, ValueError):
    """A word's row is empty, so it has no angle to any other."""


class ResourceError(MemoryError, PmikitError):  # in the other order, Dask cannot send it back
    """The job needs more memory, or more open files, than it may use."""

    __init__ = PmikitError.__init__


class MissingExtraError(PmikitError, ImportError):
    """An optional library is not installed."""


def close_spellings(typed: str, known: Iterable[str]) -> tuple[str, ...]:
    """Return up to three known names that are spelled like the one that was typed."""
    near = {name.lower(): name for name in known if abs(len(name) - len(typed)) <= 3}
    close = difflib.get_close_matches(typed.lower(), near, n=3, cutoff=0.72)
    return tuple(near[name] for name in close)


def offer(suggestions: tuple[str, ...]) -> str:
    """Word some suggestions as a question; "" if there are none."""
    return f"Did you mean {' or '.join(map(repr, suggestions))}?" if suggestions else ""


def file_error(action: str, path: object, error: OSError) -> FileError:
    """Restate an error of the operating system in the house style."""
    message = f"cannot {action} {path}: {(error.strerror or str(error)).lower().rstrip('.')}."
    if isinstance(error, FileNotFoundError):
        return MissingFileError(f"{message} Check the path.").at(path)
    remedy = "Check the path, its permissions and the free space on the disk."
    if getattr(error, "winerror", None) in _MAY_BE_IN_USE:
        remedy = "If it is open in another program, close it there. If not, check its permissions."
    return FileError(f"{message} {remedy}").at(path)


def damaged(path: object, fault: str) -> ModelError:
    """Describe a model that cannot be trusted."""
    return ModelError(f"the model {path} is damaged: {fault}. Copy it again, or build it again.")
