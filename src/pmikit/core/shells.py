"""Write a command that can be pasted into bash, zsh, cmd or PowerShell.

One form means the same to them all: double quotation marks around an argument, and only single
ones inside it. cmd knows no others, and Windows PowerShell 5.1 drops the double ones inside.
"""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterable

_BARE = re.compile(r"[\w./][\w./:+=-]*|--[\w./:+=-]*|-\w*")
_EXPANDED_BY_POWERSHELL = r"[`\u201c-\u201e]|\$(?=[\w{(?^:$])"
_EXPANDED_BY_BASH = r'["`$]|!(?!=)|\\(?![^\\\n])'


def quoted(argument: str) -> str:
    """Write one argument. If no form suits every shell, it suits the shells of this system.

    >>> print(quoted("tea"), quoted("year>=1950"), quoted("[lemma='go']"))
    tea "year>=1950" "[lemma='go']"
    """
    if _BARE.fullmatch(argument):
        return argument
    if sys.platform == "win32":
        escaped = re.sub(_EXPANDED_BY_POWERSHELL, r"`\g<0>", argument)
        escaped = re.sub(r'\\+(?="|\Z)', r"\g<0>\g<0>", escaped)
        return '"' + escaped.replace('"', '""') + '"'
    if re.search(f"{_EXPANDED_BY_BASH}|{_EXPANDED_BY_POWERSHELL}", argument):
        return shlex.quote(argument)
    return f'"{argument}"'


def command_line(arguments: Iterable[str]) -> str:
    """Write a program's name and its arguments."""
    return " ".join(map(quoted, arguments))


def with_single_quotes(test: str) -> str:
    """Respell the quoted values of a test, if they then mean the same.

    >>> print(with_single_quotes('title="War and Peace"'))
    title='War and Peace'
    """
    respelled = re.sub(r'(^|[=<>|(]\s*|\sand\s+)"([^"\\]*)"', r"\1'\2'", test)
    return test if "'" in test or '"' in respelled else respelled
