"""The limits of the control groups that the process is in, of version 1 or 2."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MOUNT, MEMBERSHIPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def _folders(controller: str) -> Iterator[Path]:
    """Yield the process's own group and all above it, since the limits of each apply."""
    groups = {"": "/", controller: "/"}
    with suppress(OSError, ValueError):
        for _, names, path in (line.split(":", 2) for line in MEMBERSHIPS.read_text().splitlines()):
            groups |= {name: path for name in names.split(",") if name in groups}
    for name, path in groups.items():
        own = Path(path.lstrip("/"))
        yield from (MOUNT / name / folder for folder in (own, *own.parents))


def free_memory() -> float:
    """Return the bytes that may still be taken. Cached files do not count as taken."""
    free = math.inf
    for folder in _folders("memory"):
        for limit, used in (("memory.max", "anon"), ("memory.limit_in_bytes", "total_rss")):
            with suppress(OSError, ValueError):  # there is no such group, or its limit is "max"
                most, figures = int((folder / limit).read_text()), {}
                with suppress(OSError):
                    figures = dict(
                        map(str.split, (folder / "memory.stat").read_text().splitlines())
                    )
                free = min(free, most - int(figures.get(used, 0)))
    return free


def cores() -> float:
    """Return how many cores' worth of time the quota allows, rounded up."""
    allowed = math.inf
    for folder in _folders("cpu"):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / f).read_text() for f in files).split())
                allowed = min(allowed, math.ceil(quota / period)) if quota > 0 else allowed
    return allowed
