"""Import an optional library, or say how to install it."""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from typing import Any

from pmikit.core.errors import MissingExtraError
from pmikit.core.shells import command_line


def _requirements(extra: str) -> Iterator[str]:
    from importlib import metadata

    try:
        declared = metadata.requires("pmikit") or []
    except metadata.PackageNotFoundError:
        return
    for requirement, _, marker in (line.partition(";") for line in declared):
        if f"extra == '{extra}'" in marker.replace('"', "'"):
            yield requirement.strip()


def install_command(extra: str) -> str:
    """Return the command that adds an extra, however pmikit itself was installed.

    It names the extra's libraries: pmikit is on no package index, so pip must not look for it.
    """
    return f"pip install {command_line(list(_requirements(extra)) or [f'.[{extra}]'])}"


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """Import a module that belongs to an extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {module.partition('.')[0]}, which is not installed. "
            f"Run: {install_command(extra)}"
        ) from error
