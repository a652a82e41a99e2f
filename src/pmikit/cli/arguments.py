"""Make up for Windows's shells, which expand no pattern and have their own rules for quoting."""

from __future__ import annotations

import glob
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PureWindowsPath

from pmikit.core.errors import OptionError

_TOKEN = re.compile(r'(?:"[^"]*"?|[^\s"])+')


def _matches(pattern: str) -> list[str]:
    """List the paths that a pattern stands for. A path that exists is no pattern."""
    from pmikit.io.files.finding import is_litter

    pattern = os.path.expanduser(pattern)
    paths = [] if os.path.exists(pattern) else sorted(glob.glob(pattern))
    return [path for path in paths if not is_litter(os.path.basename(path))]


def models(patterns: Iterable[str]) -> list[str]:
    """Expand the patterns among some models' paths."""
    return [path for pattern in patterns for path in _matches(pattern) or [pattern]]


def inputs(patterns: Iterable[str]) -> list[str]:
    """On Windows, let `texts/*` stand for the folders beside the files too, as it does in bash."""
    from pmikit.io.store import is_model

    found = []
    for pattern in patterns:
        found.append(pattern)
        paths = _matches(pattern) if sys.platform == "win32" and "**" not in pattern else []
        if any(map(os.path.isfile, paths)):  # otherwise, reading takes the folders by itself
            found += [path for path in paths if os.path.isdir(path) and not is_model(path)]
    return found


def quoting_fault(typed: str, arguments: Sequence[str]) -> tuple[str | None, str] | None:
    """Say how the quotation marks in the text of some arguments went wrong, and in which shell.

    The same text may be sound if another shell wrote it.
    """
    if any(argument.count('"') == 1 for argument in arguments) and re.search(
        r'(?:^|\s)"[^"]*[^\\]\\"(?:\s[^"]*)?$', typed
    ):
        return None, (
            "a backslash hides the closing quotation mark. Leave out the backslash at the end of "
            "the folder's name."
        )
    for token in _TOKEN.findall(typed):
        if token.startswith("'") and token.count("'") == 1:
            return "cmd", (
                f"cmd does not take ' as a quotation mark, so it cut an argument after {token}. "
                'Use double ones, as in "civil war" and "year>=1950".'
            )
    # PowerShell itself adds marks only around an argument with a space in it.
    added = 2 * sum(not argument or bool(re.search(r"\s", argument)) for argument in arguments)
    if typed.count('"') > added and not any('"' in argument for argument in arguments):
        return "powershell", (
            "Windows PowerShell drops double quotation marks inside an argument. Put single ones "
            """inside double ones, as in "[word='Bush']"."""
        )
    return None


def _shell(arguments: list[str]) -> str | None:
    """Name the program that wrote the command line, past launchers that only handed it on."""
    import psutil

    with suppress(psutil.Error, OSError, ValueError):
        process = psutil.Process()
        while True:
            process = psutil.Process(process.ppid())
            program, *given = process.cmdline()
            name = PureWindowsPath(program).stem.lower().removesuffix("_ise")
            if name in ("cmd", "powershell") or given[-len(arguments) :] != arguments:
                return name
    return None


def refuse_lost_quotes() -> None:
    """On Windows, stop if the shell has changed an argument, and the answer would be another's."""
    if sys.platform == "win32" and (arguments := sys.argv[1:]):
        import ctypes

        command_line = ctypes.WINFUNCTYPE(ctypes.c_wchar_p)(
            ("GetCommandLineW", ctypes.windll.kernel32)
        )
        tokens = list(_TOKEN.finditer(line := command_line()))
        typed = line[tokens[len(sys.orig_argv) - len(arguments) - 1].end() :]
        if (fault := quoting_fault(typed, arguments)) and fault[0] in (None, _shell(arguments)):
            raise OptionError(fault[1])
