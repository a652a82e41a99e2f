"""The threads, memory, scratch folder, cluster and device that a job may use.

Stages ask `current()` for them, so that none of these is threaded through their signatures.
"""

from __future__ import annotations

import os
import signal
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pmikit import limits
from pmikit.errors import ResourceError, file_error
from pmikit.options import Settings, one_of, option, text, whole
from pmikit.runtime import memory

if TYPE_CHECKING:
    from concurrent.futures import Future

    from pmikit.runtime.cluster import Cluster

T = TypeVar("T")
R = TypeVar("R")

QUICK_TURN = 2e-4  # seconds
MARGIN = 24 * 2**20  # for the small allocations that no stage reckons with


@dataclass(frozen=True)
class Resources(Settings):
    """What a job may use. None of these changes its result."""

    threads: int | None = option(
        None, whole(1, limits.THREADS), "N", "Threads to use (default: every core)."
    )
    memory: int | None = option(
        None, memory.size, "SIZE", "Peak memory, such as 2G (default: what is free)."
    )
    scratch: str | None = option(None, text, "FOLDER", "Where to keep what does not fit in memory.")
    scheduler: Any = option(
        None, lambda _, value: value, "ADDRESS", "Spread the work over this Dask cluster."
    )
    device: str = option("cpu", one_of("cpu", "cuda"), "cpu|cuda", "Where the SVD runs.")


class Workspace:
    """Resources in use."""

    def __init__(self, settings: Resources) -> None:
        self.settings = settings
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.threads = settings.threads or cores or 1
        self.cluster: Cluster | None = None
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    @cached_property
    def budget(self) -> int:
        """The most memory that the process may hold."""
        return self.settings.memory or memory.resident() + int(0.85 * memory.available())

    def free(self) -> int:
        """Return the bytes that may still be taken."""
        return self.budget - memory.resident() - MARGIN

    def require(self, amount: float, stage: str, advice: str = "") -> int:
        """Refuse a stage that needs more than is free; else return the bytes left beside it."""
        if amount > self.free() / 2:
            memory.trim()
        spare = self.free() - int(amount)
        if spare >= 0:
            return spare
        enough = memory.spell(1.1 * (self.budget - spare))
        if self.settings.memory:
            limit = f"--memory is {memory.spell(self.budget)}. Pass --memory {enough} or more"
        else:
            limit = f"only {memory.spell(self.budget)} is free. Use a larger machine"
        raise ResourceError(
            f"{stage} needs about {enough} of memory, but {limit}{advice and ', or ' + advice}."
        )

    def threads_within(self, spare: float, each: float) -> int:
        """Return how many threads to run, when each after the first takes `each` of `spare`."""
        return min(self.threads, 1 + int(max(spare, 0) // max(each, 1)))

    @property
    def scratch(self) -> Path:
        """A folder of this job's own, made on first use and removed when the job ends."""
        if self._scratch is None:
            parent = self.settings.scratch
            parent = parent and os.path.abspath(os.path.expanduser(parent))
            try:
                if parent:
                    os.makedirs(parent, exist_ok=True)
                self._scratch = tempfile.TemporaryDirectory(
                    prefix="pmikit-", dir=parent, ignore_cleanup_errors=True
                )
            except OSError as error:
                raise file_error("make a scratch folder in", parent or "TMPDIR", error) from error
        return Path(self._scratch.name)

    def close(self) -> None:
        """Leave the cluster and remove the scratch files."""
        try:
            if self.cluster:
                self.cluster.close()
        finally:
            self.remove_scratch()

    def remove_scratch(self) -> None:
        """Remove the scratch folder, if one was made."""
        if self._scratch:
            self._scratch.cleanup()


@dataclass(frozen=True)
class _Terminate:
    """A handler of SIGTERM that removes scratch files, and then lets the signal do its work."""

    workspace: Workspace
    outer: Any

    def __call__(self, number: int, frame: Any) -> None:
        self.workspace.remove_scratch()
        signal.signal(number, self.outer)
        signal.raise_signal(number)


@contextmanager
def _tidy_if_terminated(workspace: Workspace) -> Iterator[None]:
    outer = signal.getsignal(signal.SIGTERM)
    programs_own = outer != signal.SIG_DFL and not isinstance(outer, _Terminate)
    if programs_own or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGTERM, ours := _Terminate(workspace, outer))
    try:
        yield
    finally:
        if signal.getsignal(signal.SIGTERM) is ours:
            signal.signal(signal.SIGTERM, outer)


_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)


def current() -> Workspace:
    """Return the workspace of the job in progress, or one with the defaults."""
    return _current.get() or Workspace(Resources())


@contextmanager
def resources(**options: Any) -> Iterator[None]:
    """Set `threads`, `memory`, `scratch`, `scheduler` or `device` for the calls in a block.

    >>> import pmikit
    >>> with pmikit.resources(threads=1, memory="8G"):
    ...     counts = pmikit.count(pmikit.Corpus.from_texts(["the cat sat"]))
    """
    Resources.of(options)
    outer, given = _current.get(), Resources.pick(options)
    if outer and not given:
        yield
        return
    workspace = Workspace((outer.settings if outer else Resources()).but(**given))
    token = _current.set(workspace)
    try:
        if workspace.settings.scheduler is not None:
            from pmikit.runtime.cluster import Cluster

            workspace.cluster = Cluster(workspace.settings.scheduler, workspace.scratch)
        with _tidy_if_terminated(workspace):
            yield
    finally:
        _current.reset(token)
        workspace.close()


def in_threads(function: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """Map in threads and yield in order. Few results wait at once, however many items there are."""
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(copy_context().run, function, item))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def quick_turns() -> Iterator[None]:
    """Let a thread that comes back from a kernel have the interpreter at once.

    It would otherwise wait 5 ms each time for one that runs Python, and the two would not overlap.
    """
    usual = sys.getswitchinterval()
    if usual <= QUICK_TURN:
        yield
        return
    sys.setswitchinterval(QUICK_TURN / 2)
    try:
        yield
    finally:
        sys.setswitchinterval(usual)
