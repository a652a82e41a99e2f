"""Run tasks on a Dask cluster. Large arrays pass through a shared folder, not the scheduler."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pmikit.errors import FileError, OptionError
from pmikit.extras import import_extra

T = TypeVar("T")
R = TypeVar("R")

CONNECT_SECONDS = 10
WORKER_SHARE = 0.6  # Dask itself starts to spill at this part of a worker's limit


class Cluster:
    """A connection to a scheduler whose workers all see the scratch folder."""

    def __init__(self, scheduler: Any, folder: Path, context: Callable[..., Any]) -> None:
        """`context` makes the context that a task runs in, from its resources."""
        distributed = import_extra("distributed", "dask", "--scheduler")
        self._folder, self._context = folder, context
        self._ours = not isinstance(scheduler, distributed.Client)
        self._lost = distributed.KilledWorker
        self._futures: set[Any] = set()
        self._client = _connect(distributed, scheduler) if self._ours else scheduler
        try:
            self._check_workers(distributed)
        except BaseException:
            self.close()
            raise

    def _check_workers(self, distributed: Any) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise OptionError(
                "the Dask scheduler has no workers. Start some with `dask worker ADDRESS`."
            ) from error
        for worker, sees in self._client.run(os.path.isdir, str(self._folder)).items():
            if not sees:
                raise FileError(
                    f"the worker at {worker} cannot see {self._folder.parent}. "
                    "Pass --scratch a folder that every machine shares, under the same path."
                )
        self.workers = len(self._client.nthreads())

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Map on the workers and yield in order. Dask runs a lost worker's tasks again."""
        waiting: deque[Any] = deque()
        slots = 2 * max(1, sum(self._client.nthreads().values()))
        for item in items:
            task = _Task(function, item, self._folder, self._context)
            waiting.append(
                self._client.submit(task, pure=False, key=f"pmikit-{os.urandom(8).hex()}")
            )
            self._futures.add(waiting[-1])
            if len(waiting) > slots:
                yield self._result(waiting.popleft())
        while waiting:
            yield self._result(waiting.popleft())

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except self._lost as error:
            raise FileError(
                "one task killed every worker that tried it, most likely for want of memory. "
                "Raise the workers' --memory-limit."
            ) from error
        finally:
            self._futures.discard(future)

    def close(self) -> None:
        """Cancel what is unfinished, and disconnect if the connection was made here."""
        self._client.cancel(list(self._futures))
        if self._ours:
            self._client.close()


def _connect(distributed: Any, address: Any) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise OptionError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from error


@dataclass(frozen=True, eq=False)
class _Task:
    """One call, with one thread and its share of the worker's memory."""

    function: Callable[[Any], Any]
    item: Any
    folder: Path
    context: Callable[..., Any]

    def __call__(self) -> Any:
        worker = import_extra("distributed", "dask", "a worker").get_worker()
        limit = worker.memory_manager.memory_limit
        budget = int(limit * WORKER_SHARE) if limit else None
        with self.context(threads=1, memory=budget, scratch=self.folder):
            return self.function(self.item)
