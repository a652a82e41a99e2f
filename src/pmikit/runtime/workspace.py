"""The threads, memory, scratch folder, back end and device that a job may use.

Stages ask `current()` for them, so that none of these is threaded through their signatures.
"""

from __future__ import annotations

import atexit
import os
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from concurrent.futures import Future
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Concatenate, ParamSpec, TypeVar, Unpack

from pmikit.core import limits
from pmikit.core.arrays import CHUNK
from pmikit.core.errors import ResourceError, file_error
from pmikit.core.option_types import ResourceOptions
from pmikit.core.options import Settings, one_of, option, path, whole
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.runtime import containers, memory
from pmikit.runtime.backend import Backend
from pmikit.runtime.blas import thread_pool
from pmikit.runtime.cluster.client import Cluster
from pmikit.runtime.cluster.tasks import WORKER_SHARE, at_work
from pmikit.runtime.scratch_folder import scratch_folder

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")

MARGIN = 24 * 2**20  # for the small allocations that no stage reckons with
LAST_SECONDS = 0.5  # that background jobs get when Python exits


@dataclass(frozen=True)
class Resources(Settings):
    """What a job may use. None of these changes its result."""

    threads: int | None = option(
        None, whole(1, limits.THREADS), "N", "Threads to use (default: every core)."
    )
    memory: int | None = option(
        None,
        memory.size,
        "SIZE",
        "Peak memory, such as 2G (default: what is free).",
        accepts="int | str",
    )
    scratch: str | None = option(None, path, "FOLDER", "Where to keep what does not fit in memory.")
    scheduler: Any = option(
        None,
        lambda _, value: value,
        "ADDRESS",
        "Spread the work over this Dask cluster.",
        accepts="object",
    )
    device: str = option("cpu", one_of("cpu", "cuda"), "cpu|cuda", "Where the vectors are fitted.")


class Threads:
    """The back end that runs tasks in this process."""

    shares_memory = True
    task_length = CHUNK

    def map(
        self, function: Callable[[T], R], items: Iterable[T], threads: int = 1, ahead: int = 0
    ) -> Iterator[R]:
        """Map in threads. A single item needs none."""
        if isinstance(items, Sized) and len(items) == 1:
            return map(function, items)
        return in_threads(function, items, threads, ahead)

    map_batched = map

    def parts(self, threads: int) -> int:
        """Return the number of threads."""
        return threads

    def sees(self, path: str) -> bool:
        """Tell whether this process can open a file."""
        return os.access(path, os.R_OK)

    def method(
        self, here: Callable[P, R], on_cluster: Callable[Concatenate[Any, P], R]
    ) -> Callable[P, R]:
        """Return a step's method for one process."""
        return here

    def close(self) -> None:
        """Do nothing: each map ends its own threads."""


class Workspace:
    """Resources in use."""

    def __init__(self, settings: Resources) -> None:
        self.settings, self.thread = settings, threading.current_thread()
        self.backend: Backend = Threads()
        self._scratch: tempfile.TemporaryDirectory[str] | None = None
        self._making_scratch = threading.Lock()
        self.pipes: dict[str, IO[bytes]] = {}  # by path: those that are open, and not yet read

    @cached_property
    def threads(self) -> int:
        """The most threads to run: by default, the cores that the process may use."""
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.settings.threads or int(min(cores or 1, containers.cores()))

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
        enough = memory.spell(wanted := 1.1 * (self.budget - spare))
        if worker := at_work.get():
            limit = (
                f"a task on the worker at {worker} may use {memory.spell(self.budget)}. Start the "
                f"workers with a memory limit of {memory.spell(wanted / WORKER_SHARE)} or more"
            )
        elif self.settings.memory:
            limit = (
                f"{flag('memory')} is {memory.spell(self.budget)}. Pass {flag('memory', enough)} "
                "or more"
            )
        else:
            limit = f"only {memory.spell(self.budget)} is free. Use a larger machine"
        raise ResourceError(
            f"{stage} needs about {enough} of memory, but {limit}{advice and ', or ' + advice}."
        )

    def threads_within(self, spare: float, each: float) -> int:
        """Return how many threads to run, when each after the first takes `each` of `spare`."""
        return min(self.threads, 1 + int(max(spare, 0) // max(each, 1)))

    def ahead(self, each: float) -> int:
        """Return how many more results of some size may wait, for `in_threads`."""
        return self.threads if self.free() > 8 * self.threads * each else 0

    @property
    def scratch(self) -> Path:
        """A private folder of this job's own, made on first use and removed when the job ends."""
        with self._making_scratch:
            if self._scratch is None:
                self._scratch = self._new_scratch()
        return Path(self._scratch.name)

    def _new_scratch(self) -> tempfile.TemporaryDirectory[str]:
        parent = self.settings.scratch
        parent = parent and os.path.abspath(os.path.expanduser(parent))
        try:
            if parent and not at_work.get():  # a late task must not bring its job's folder back
                os.makedirs(parent, exist_ok=True)
            return scratch_folder(parent)
        except OSError as error:
            raise file_error("make a scratch folder in", parent or "TMPDIR", error) from error

    def close(self) -> None:
        """Close the back end and remove the scratch files."""
        try:
            for pipe in self.pipes.values():
                pipe.close()
            self.backend.close()
        finally:
            self.remove_scratch()

    def remove_scratch(self) -> None:
        """Remove the scratch folder, if one was made."""
        if self._scratch:
            self._scratch.cleanup()


_current: ContextVar[Workspace | None] = ContextVar("workspace", default=None)
_blocks: ContextVar[Resources | None] = ContextVar("blocks", default=None)
_open: set[Workspace] = set()


def in_job() -> bool:
    """Tell whether `current` gives a workspace that lasts."""
    return _current.get() is not None


def current() -> Workspace:
    """Return the workspace of the job in progress, or one with the defaults."""
    return _current.get() or Workspace(Resources())


@contextmanager
def in_workspace(**options: Any) -> Iterator[None]:
    """Work within the resources in force, with some of them changed."""
    outer, given = _current.get(), Resources.pick(options)
    if outer and not given:
        yield
        return
    workspace = Workspace((outer.settings if outer else Resources()).replace(**given))
    workspace.pipes = outer.pipes if outer else {}
    token = _current.set(workspace)
    _open.add(workspace)
    try:
        if (scheduler := workspace.settings.scheduler) is not None:
            workspace.backend = Cluster(scheduler, workspace.scratch, in_workspace)
        yield
    finally:
        _current.reset(token)
        _open.discard(workspace)
        if outer:  # which closes the pipes
            workspace.pipes = {}
        workspace.close()


@public(Resources)
def resources(**options: Unpack[ResourceOptions]) -> AbstractContextManager[None]:
    """Set the threads, memory, scratch folder, cluster or device for the calls in a block.

    A lazy value that is made in the block, such as the matrix of some counts, keeps the block's
    threads, memory and scratch folder, even if it is first read after the block.

    Parameters
    ----------
    **options
        What the calls may use.

    Returns
    -------
    context manager

    Examples
    --------
    >>> import pmikit
    >>> with pmikit.resources(threads=1, memory="8G"):
    ...     counts = pmikit.count(pmikit.examples.two_topics())

    """
    return _block(Resources.pick(options))


@contextmanager
def _block(options: dict[str, Any]) -> Iterator[None]:
    token = _blocks.set((_blocks.get() or Resources()).replace(**options))
    try:
        with in_workspace(**options):
            yield
    finally:
        _blocks.reset(token)


def remembered() -> dict[str, Any]:
    """Return what the user's `resources` blocks have set, for a lazy value to keep."""
    settings = _blocks.get()
    kept = {name: settings and getattr(settings, name) for name in ("threads", "memory", "scratch")}
    return Resources.pick(kept)


def resumed(options: Mapping[str, Any]) -> AbstractContextManager[None]:
    """Work with what a lazy value remembered. Whatever is set now comes first."""
    now = current().settings
    return _block({name: value for name, value in options.items() if getattr(now, name) is None})


def remove_all_scratch() -> None:
    """Remove the scratch files of every job, for a process that is about to be ended."""
    for workspace in list(_open):
        workspace.remove_scratch()


@atexit.register
def _end_background_jobs() -> None:
    """Interrupt the jobs of daemon threads, as Ctrl-C would, and give them a moment to end.

    Python would end those threads wherever they are. Inside NumPy's C++, that aborts the process.
    """
    threads = {one.thread for one in list(_open) if one.thread.daemon and one.thread.is_alive()}
    if not threads:
        return
    import ctypes

    for thread in threads:
        ident, stop = ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ident, stop)
    for thread in threads:
        thread.join(LAST_SECONDS / len(threads))


def in_threads(
    function: Callable[[T], R], items: Iterable[T], threads: int, ahead: int = 0
) -> Iterator[R]:
    """Map in threads and yield in order. Few results wait at once, however many items there are.

    Where results are small, `ahead` lets so many more wait, so that a slow item stops no thread.
    """
    pool = thread_pool(threads)
    waiting: deque[Future[R]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(copy_context().run, function, item))
            if len(waiting) > threads + ahead:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)
