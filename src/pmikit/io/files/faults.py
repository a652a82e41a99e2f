"""The files of an input that cannot be read: one error for them all, or a list of the skipped."""

from __future__ import annotations

from typing import TypeAlias

from pmikit.core.errors import FileError, InputError, OptionError, PmikitError
from pmikit.core.wording import advise, flag
from pmikit.io.files.decoding import EncodingError
from pmikit.runtime.omissions import leave_out
from pmikit.runtime.report import LISTED, note, plural

# What one file can be to blame for. A lack of memory or of a library is no reason to skip it.
OF_A_FILE = (InputError, OptionError, FileError)
Faults: TypeAlias = dict[str, PmikitError]  # by the name of the file


def together(faults: Faults, *, others: bool) -> PmikitError:
    """Make one error, of the first one's class. `others` says that some files can be read."""
    first, *rest = errors = list(faults.values())
    if not (rest or others):
        return first
    if others:
        them, skip = "them" if rest else "this file", advise("skip_malformed", True)
        lines = [*map(str, errors), f"To go on without {them}, {skip}."]
    else:  # most likely for one cause
        lines = list(map(str, errors[:LISTED]))
        if len(errors) > LISTED:
            lines.append(f"So it is with {plural(len(errors) - LISTED, 'other file')}.")
    if rest and all(error.option == "file_encoding" for error in errors):
        lines.append(f"If every file has the same encoding, name it with {flag('encoding')}.")
    if rest:
        lines.insert(0, f"{len(errors):,} files cannot be read:")
    error = type(first)(" ".join(lines))
    vars(error).update(vars(first), lines=tuple(lines) if rest else ())
    error.undecoded = tuple(name for name, fault in faults.items() if fault.undecoded)
    return error


def _cause(error: PmikitError) -> str:
    """Word a fault without quoting the file."""
    if isinstance(error, EncodingError):
        return "another encoding"
    if isinstance(error, FileError):
        return "cannot be opened"
    if isinstance(error, OptionError):
        return "lacks the column or sheet" if error.typed else "unlike the others"
    return "damaged"


def report_skipped(faults: Faults, *, asked: bool) -> None:
    """List the files as left out. Unless that was `asked` for, say that a build would stop."""
    for name, error in faults.items():
        leave_out(name, "file", _cause(error), 1)
        stop = f"without {flag('skip_malformed', True)}, a build would stop here"
        note(f"{'skipped a file' if asked else stop}: {error}")
