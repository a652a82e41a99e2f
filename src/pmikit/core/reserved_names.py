"""The names that Windows does not allow a file or folder to have."""

from __future__ import annotations

import os
import re
import sys
from pathlib import PureWindowsPath

from pmikit.core.errors import OptionError

_CHARACTER = re.compile(r'[<>:"|?*]')
_DEVICE = re.compile(r"(?i)(CON|CONIN\$|CONOUT\$|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|$)")


def usable_name(name: str) -> str:
    """Return a name that this system will store as it is, changed no more than it must be."""
    if sys.platform == "win32":
        name = _CHARACTER.sub("_", name).rstrip(". ")
        name = f"_{name}" if _DEVICE.match(name) else name
    return name


def refuse_if_reserved(path: str | os.PathLike[str]) -> None:
    """Refuse a path by which Windows would write to a device, or to a hidden stream of a file."""
    if sys.platform == "win32":
        whole = PureWindowsPath(path)
        for name in whole.parts[bool(whole.anchor) :]:
            if found := _DEVICE.match(name):
                fault = f"keeps the name {found[1]} for a device"
            elif found := _CHARACTER.search(name):
                fault = f"does not allow {found[0]} in a name"
            else:
                continue
            raise OptionError(f"cannot write {path}: Windows {fault}. Choose another name.")
