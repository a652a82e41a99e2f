"""The errors that pmikit raises. Each is a `PmikitError` and the built-in that fits."""

from __future__ import annotations

import difflib
import importlib
from collections.abc import Iterable
from typing import Any


class PmikitError(Exception):
    """A mistake that the user can mend. The message names the cause and the way out."""


class OptionError(PmikitError, ValueError):
    """An option is out of range, or does not go with another."""


class InputError(PmikitError, ValueError):
    """A file or value cannot be used as it is."""


class FileError(PmikitError, OSError):
    """The system refused to read or write a file."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or model is not there."""


class ExistingFileError(FileError, FileExistsError):
    """Writing would destroy something."""


class ModelError(PmikitError, ValueError):
    """A saved model is damaged, or comes from a newer pmikit."""


class MissingStageError(PmikitError, AttributeError):
    """A model lacks the stage that was asked for."""


class UnknownWordError(PmikitError, KeyError):
    """A word is not in the vocabulary."""

    def __str__(self) -> str:
        return str(self.args[0])  # KeyError would put the whole message in quotes


class NoDirectionError(PmikitError, ValueError):
    """A word's row is empty, so it has no angle to any other."""


class ResourceError(PmikitError, MemoryError):
    """The job needs more memory than it may use."""


class MissingExtraError(PmikitError, ImportError):
    """An optional library is not installed."""


def flag(name: str) -> str:
    """Spell a keyword argument as its command-line flag."""
    return "--" + name.replace("_", "-")


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Return a sentence that offers close spellings, with a space before it, or nothing."""
    near = {name.lower(): name for name in known if abs(len(name) - len(typed)) <= 3}
    close = difflib.get_close_matches(typed.lower(), near, n=3, cutoff=0.72)
    return f" Did you mean {' or '.join(repr(near[name]) for name in close)}?" if close else ""


def file_error(action: str, path: object, error: OSError) -> FileError:
    """Restate an error of the operating system in the house style."""
    message = f"cannot {action} {path}: {(error.strerror or str(error)).lower()}."
    if isinstance(error, FileNotFoundError):
        return MissingFileError(f"{message} Check the path.")
    return FileError(f"{message} Check the path, its permissions and the free space on the disk.")


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """Import an optional library, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {module.partition('.')[0]}, which is not installed. "
            f'Run: pip install "pmikit[{extra}]"'
        ) from error
