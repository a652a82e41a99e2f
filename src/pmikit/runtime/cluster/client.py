"""Run tasks on a Dask cluster. Large arrays pass through a shared folder, not the scheduler."""

from __future__ import annotations

import os
import pkgutil
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pmikit.core.arrays import CHUNK
from pmikit.core.errors import FileError, file_error
from pmikit.core.extras import import_extra
from pmikit.core.wording import current_wording, flag
from pmikit.runtime.cluster.connection import Connection
from pmikit.runtime.cluster.tasks import Filed, Task, check_version
from pmikit.runtime.scratch_folder import UnsharedFolderError
from pmikit.version import __version__

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")

TASKS_A_WORKER = 4  # where small items are sent in batches
SMALL_FUNCTION = 2**16  # bytes, with its arguments; a larger one is not sent with each task
VERSION_NAME = "pmikit:__version__"


class Cluster:
    """A connection to a scheduler whose workers all have this pmikit and see the scratch folder."""

    shares_memory = False
    task_length = 4 * CHUNK

    def __init__(self, scheduler: Any, folder: Path, context: Callable[..., Any]) -> None:
        """`context` makes the context that a task runs in, from its resources."""
        self._dask = import_extra("distributed", "dask", flag("scheduler"))
        self.folder, self._context = folder, context
        self._futures: set[Any] = set()
        self._seen: dict[str, bool] = {}
        self._link = Connection(self._dask, scheduler)
        self._client = self._link.client
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    def _check(self) -> None:
        link = self._link
        link.wait_for_a_worker()
        try:  # by a function of the standard library, which a machine without pmikit can run
            own = link.ask(self._client.run_on_scheduler, pkgutil.resolve_name, VERSION_NAME)
        except ImportError as error:
            own = error
        check_version("the scheduler", own)
        for worker, version in link.on_each(pkgutil.resolve_name, VERSION_NAME, every=True).items():
            check_version(f"the worker at {worker}", version)
        for worker, sees in link.on_each(os.access, str(self.folder), os.W_OK).items():
            if sees is not True:
                raise UnsharedFolderError.of(worker, self.folder.parent)
        self.workers = max(len(link.live_workers()), 1)

    def sees(self, path: str) -> bool:
        """Tell whether every worker sees a file."""
        if (own := _sizes([path])) == [None] or Path(path).is_relative_to(self.folder):
            return own != [None]
        if path not in self._seen:
            theirs = self._link.on_each(_sizes, [path]).values()
            self._seen[path] = all(own == one for one in theirs)
        return self._seen[path]

    def check_sees(self, paths: Iterable[str]) -> None:
        """Refuse files that a worker does not see as they are here, by one of each folder."""
        tried = list({os.path.dirname(path): path for path in paths}.values())
        own = _sizes(tried)
        for worker, sizes in self._link.on_each(_sizes, tried).items():
            for path, here, there in zip(tried, own, sizes, strict=True):
                if here != there:
                    raise FileError(
                        f"the worker at {worker} {'cannot see' if there is None else 'has another'}"
                        f" {path}. Put the input in a folder that every machine shares, under the "
                        "same path."
                    )

    def parts(self, threads: int) -> int:
        """Return the number of workers."""
        return self.workers

    def method(
        self, here: Callable[P, R], on_cluster: Callable[Concatenate[Any, P], R]
    ) -> Callable[P, R]:
        """Return a step's method for a cluster."""
        return partial(on_cluster, self)

    def map_batched(
        self, function: Callable[[T], R], items: Sequence[T], threads: int = 1, ahead: int = 0
    ) -> Iterator[R]:
        """Map on the workers, with a few tasks for each."""
        size = max(-(-len(items) // (TASKS_A_WORKER * self.workers)), 1)
        batches = (items[start : start + size] for start in range(0, len(items), size))
        for results in self.map(partial(_apply_to_each, function), batches):
            yield from results

    def map(
        self, function: Callable[[T], R], items: Iterable[T], threads: int = 1, ahead: int = 0
    ) -> Iterator[R]:
        """Map on the workers and yield in order. Dask runs a lost worker's tasks again."""
        waiting: deque[Any] = deque()
        wording = current_wording()
        slots = 2 * max(self.workers, sum(self._link.live_workers().values()))
        if len(pickled := self._dask.protocol.pickle.dumps(function)) > SMALL_FUNCTION:
            function = Filed(self.folder / f"{os.urandom(8).hex()}.pickle")
            try:
                function.path.write_bytes(pickled)
            except OSError as error:
                raise file_error("write", function.path, error) from error
        for item in items:
            task = Task(function, item, self.folder, self._context, __version__, wording)
            with self._link.talking():
                key = f"pmikit-{os.urandom(8).hex()}"
                waiting.append(self._client.submit(task, pure=False, key=key))
            self._futures.add(waiting[-1])
            if len(waiting) > slots:
                yield self._result(waiting.popleft())
        while waiting:
            yield self._result(waiting.popleft())

    def _result(self, future: Any) -> Any:
        try:
            result = self._link.result(future)
        except self._dask.KilledWorker as error:
            raise FileError(
                "one task killed every worker that tried it, most likely for want of memory. "
                "Raise the workers' --memory-limit."
            ) from error
        self._futures.discard(future)
        return result

    def close(self) -> None:
        """Cancel what is unfinished, and disconnect if the connection was made here."""
        self._link.close(self._futures)


def _apply_to_each(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    return [function(item) for item in items]


def _sizes(paths: list[str]) -> list[int | None]:
    return [os.path.getsize(path) if os.access(path, os.R_OK) else None for path in paths]
