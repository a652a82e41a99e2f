"""Run tasks on a Dask cluster. Large arrays pass through a shared folder, not the scheduler."""

from __future__ import annotations

import logging
import os
import pkgutil
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

from pmikit.core.arrays import CHUNK
from pmikit.core.errors import FileError, OptionError, PmikitError, file_error
from pmikit.core.extras import import_extra
from pmikit.core.wording import current_wording, flag
from pmikit.runtime.cluster.tasks import Filed, Task, check_version
from pmikit.runtime.scratch_folder import UnsharedFolderError
from pmikit.version import __version__

T = TypeVar("T")
R = TypeVar("R")
P = ParamSpec("P")

CONNECT_SECONDS = 10  # that the scheduler may take to answer
SILENT_SECONDS = 30  # that the cluster may be without a live worker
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
        self._ours = not isinstance(scheduler, self._dask.Client)
        self._futures: set[Any] = set()
        self._seen: dict[str, bool] = {}
        self._gone = False
        if not self._ours and scheduler.status != "running":
            raise OptionError("this Dask client is closed. Pass an open one, or an address.")
        self._client = _connect(self._dask, scheduler) if self._ours else scheduler
        try:
            self._check()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _talking(self) -> Iterator[None]:
        """Turn a broken connection into an error that says so."""
        try:
            if self._client.status != "running":
                raise ConnectionError
            yield
        except PmikitError:
            raise
        except (OSError, CancelledError, self._dask.client.ClosedClientError) as error:
            self._gone = True
            raise FileError(
                "the Dask scheduler has stopped answering. Start it again with `dask scheduler`, "
                "and run this again."
            ) from error

    def _workers(self) -> dict[str, Any]:
        with self._talking():
            client = self._client
            found = client.sync(client.scheduler.identity, callback_timeout=CONNECT_SECONDS)
        return dict(found["workers"])

    def _on_each(self, function: Callable[..., Any], *arguments: Any) -> dict[str, Any]:
        """Return each worker's result or error. All must answer."""
        results = None
        with self._talking(), suppress(TimeoutError):
            options = {"on_error": "return", "callback_timeout": SILENT_SECONDS}
            results = dict(self._client.run(function, *arguments, **options))
        if results is None:
            beats = {name: one["last_seen"] for name, one in self._workers().items()}
            silent = sorted(beats, key=beats.__getitem__)[:1] or ["its address"]
        else:
            silent = [name for name, result in results.items() if isinstance(result, OSError)]
        if silent or results is None:
            raise FileError(
                f"the worker at {silent[0]} does not answer. See its log for the cause, end it or "
                "start it again, and run this again."
            )
        return results

    def _check(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError as error:
            raise OptionError(
                "the Dask scheduler has no workers. Start some with `dask worker ADDRESS`."
            ) from error
        try:  # by a function of the standard library, which a machine without pmikit can run
            own = self._client.run_on_scheduler(pkgutil.resolve_name, VERSION_NAME)
        except ImportError as error:
            own = error
        check_version("the scheduler", own)
        for worker, version in self._on_each(pkgutil.resolve_name, VERSION_NAME).items():
            check_version(f"the worker at {worker}", version)
        for worker, sees in self._on_each(os.access, str(self.folder), os.W_OK).items():
            if sees is not True:
                raise UnsharedFolderError.of(worker, self.folder.parent)
        self.workers = len(self._workers())

    def sees(self, path: str) -> bool:
        """Tell whether every worker sees a file."""
        if (own := _sizes([path])) == [None] or Path(path).is_relative_to(self.folder):
            return own != [None]
        if path not in self._seen:
            self._seen[path] = all(own == one for one in self._on_each(_sizes, [path]).values())
        return self._seen[path]

    def check_sees(self, paths: Iterable[str]) -> None:
        """Refuse files that a worker does not see as they are here, by one of each folder."""
        tried = list({os.path.dirname(path): path for path in paths}.values())
        own = _sizes(tried)
        for worker, sizes in self._on_each(_sizes, tried).items():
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
        slots = 2 * max(self.workers, sum(one["nthreads"] for one in self._workers().values()))
        if len(pickled := self._dask.protocol.pickle.dumps(function)) > SMALL_FUNCTION:
            function = Filed(self.folder / f"{os.urandom(8).hex()}.pickle")
            try:
                function.path.write_bytes(pickled)
            except OSError as error:
                raise file_error("write", function.path, error) from error
        for item in items:
            task = Task(function, item, self.folder, self._context, __version__, wording)
            with self._talking():
                key = f"pmikit-{os.urandom(8).hex()}"
                waiting.append(self._client.submit(task, pure=False, key=key))
            self._futures.add(waiting[-1])
            if len(waiting) > slots:
                yield self._result(waiting.popleft())
        while waiting:
            yield self._result(waiting.popleft())

    def _wait(self, future: Any) -> None:
        """Wait for a task, for as long as some worker sends heartbeats."""
        heard: dict[str, float] = {}
        since = time.monotonic()
        while not future.done():
            with self._talking(), suppress(TimeoutError):
                future.exception(timeout=1)
                return
            beats = {name: one["last_seen"] for name, one in self._workers().items()}
            if beats.items() - heard.items():
                heard, since = beats, time.monotonic()
            elif time.monotonic() - since > SILENT_SECONDS:
                raise FileError(
                    f"no Dask worker has been alive for {SILENT_SECONDS} seconds. See their logs "
                    "for the cause, start some with `dask worker ADDRESS`, and run this again."
                )

    def _result(self, future: Any) -> Any:
        self._wait(future)
        try:
            result = future.result()
        except self._dask.KilledWorker as error:
            raise FileError(
                "one task killed every worker that tried it, most likely for want of memory. "
                "Raise the workers' --memory-limit."
            ) from error
        except CancelledError:
            with self._talking():
                raise
        self._futures.discard(future)
        return result

    def close(self) -> None:
        """Cancel what is unfinished, and disconnect if the connection was made here."""
        if not self._gone:
            with suppress(FileError), self._talking():
                self._client.cancel(list(self._futures))
        if self._ours:
            log = logging.getLogger("distributed.client")  # it reports its cut-off reconnection
            was, log.disabled = log.disabled, log.disabled or self._gone
            with suppress(TimeoutError):
                self._client.close(timeout=2)
            log.disabled = was


def _apply_to_each(function: Callable[[T], R], items: Iterable[T]) -> list[R]:
    return [function(item) for item in items]


def _sizes(paths: list[str]) -> list[int | None]:
    return [os.path.getsize(path) if os.access(path, os.R_OK) else None for path in paths]


def _connect(distributed: Any, address: Any) -> Any:
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise OptionError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from error
