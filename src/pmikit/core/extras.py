"""Import an optional library, or say how to install it."""

from __future__ import annotations

import importlib
import platform
from collections.abc import Iterator
from typing import Any

from pmikit.core.errors import MissingExtraError
from pmikit.core.shells import command_line


def _requirements(extra: str) -> Iterator[tuple[str, bool]]:
    """Yield an extra's libraries, and whether each is made for this system and Python."""
    from importlib import metadata

    from packaging.markers import Marker

    try:
        declared = metadata.requires("pmikit") or []
    except metadata.PackageNotFoundError:
        return
    for requirement, _, marker in (line.partition(";") for line in declared):
        if f"extra == '{extra}'" in marker.replace('"', "'"):
            yield requirement.strip(), Marker(marker).evaluate({"extra": extra})


def install_command(extra: str) -> str:
    """Return the command that adds an extra, however pmikit itself was installed.

    It names the extra's libraries: pmikit is on no package index, so pip must not look for it.
    """
    libraries = [library for library, is_made in _requirements(extra) if is_made]
    return f"pip install {command_line(libraries or [f'.[{extra}]'])}"


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """Import a module that belongs to an extra."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        cause = f"is not installed. Run: {install_command(extra)}"
        if {is_made for _, is_made in _requirements(extra)} == {False}:
            system = platform.system().replace("Darwin", "macOS")
            cause = (
                f"has no build for Python {platform.python_version()} on {system}. "
                "The manual's page on installing says where it runs."
            )
        raise MissingExtraError(
            f"{purpose} needs {module.partition('.')[0]}, which {cause}"
        ) from error
