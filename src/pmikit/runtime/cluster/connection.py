"""Talk to a Dask scheduler, and never wait for a machine that has gone.

A machine that is cut off refuses nothing: it is only silent, and Dask's own calls may then wait for
ever. So every request runs on the client's event loop, while this thread watches the heartbeats.
"""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Awaitable, Callable, Collection, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from pmikit.core.errors import FileError, OptionError, PmikitError
from pmikit.runtime.report import note

CONNECT_SECONDS = 10  # that a cluster may take to be there at all
SILENT_SECONDS = 30  # after which a machine counts as lost, as it does for Dask's own connections
LOOK_SECONDS = 1.0  # between two looks at the heartbeats
CLOSE_SECONDS = 2


class Connection:
    """A Dask client, and when each of its workers was last heard."""

    def __init__(self, dask: Any, scheduler: Any) -> None:
        """`scheduler` is an address, or a client, which is then left open."""
        self._dask, self._ours = dask, not isinstance(scheduler, dask.Client)
        if not self._ours and scheduler.status != "running":
            raise OptionError("this Dask client is closed. Pass an open one, or an address.")
        self.client = _connect(dask, scheduler) if self._ours else scheduler
        self._beats: dict[str, float] = {}  # by the scheduler's clock
        self._heard: dict[str, float] = {}  # by this machine's
        self._live: dict[str, int] = {}
        self._gone = self._told_of_loss = False

    @contextmanager
    def talking(self) -> Iterator[None]:
        """Turn a broken connection into an error that says so."""
        try:
            if self.client.status != "running":
                raise ConnectionError
            yield
        except PmikitError:
            raise
        except (OSError, CancelledError, self._dask.client.ClosedClientError) as error:
            self._gone = True
            raise FileError(
                "the Dask scheduler has stopped answering. See that it is running and that this "
                "machine can reach it, and run this again."
            ) from error

    @contextmanager
    def _request(self, call: Callable[..., Awaitable[Any]], *given: Any) -> Iterator[Future[Any]]:
        """Start one of the client's methods, and give it up at the end of the block."""
        import asyncio

        async def request() -> Any:
            return await call(*given)  # on its own loop, the client is asynchronous

        with self.talking():
            answer = asyncio.run_coroutine_threadsafe(request(), self.client.loop.asyncio_loop)
            try:
                yield answer
            finally:
                answer.cancel()

    def ask(self, call: Callable[..., Awaitable[Any]], *given: Any) -> Any:
        """Return the answer to a request that needs only the scheduler."""
        with self._request(call, *given) as answer:
            return answer.result(SILENT_SECONDS)

    def live_workers(self) -> dict[str, int]:
        """Return the workers that send heartbeats, each with its number of threads."""
        listed = self.ask(lambda: self.client.scheduler.identity())["workers"]
        now, beats = time.monotonic(), {name: one["last_seen"] for name, one in listed.items()}
        self._heard = {
            name: self._heard[name] if beat == self._beats.get(name) else now
            for name, beat in beats.items()
        }
        live = [name for name, heard in self._heard.items() if now - heard <= SILENT_SECONDS]
        if live and not self._told_of_loss and (lost := self._live.keys() - live):
            self._told_of_loss = True
            note(f"the worker at {min(lost)} is lost. Dask will give its tasks to the others.")
        self._beats, self._live = beats, {name: listed[name]["nthreads"] for name in live}
        return self._live

    def wait_for_a_worker(self) -> None:
        """Refuse a cluster that has no worker, and does not get one soon."""
        deadline = time.monotonic() + CONNECT_SECONDS
        while not self.live_workers():
            if time.monotonic() > deadline:
                raise OptionError(
                    "the Dask scheduler has no workers. Start some with `dask worker ADDRESS`."
                )
            time.sleep(LOOK_SECONDS / 10)

    def _watch(self, since: float) -> dict[str, int]:
        """Return the live workers, unless none has been heard for too long."""
        live = self.live_workers()
        if time.monotonic() - max([since, *self._heard.values()]) > SILENT_SECONDS:
            raise FileError(
                f"no Dask worker has been alive for {SILENT_SECONDS} seconds. See their logs "
                "for the cause, start some with `dask worker ADDRESS`, and run this again."
            )
        return live

    def on_each(
        self, function: Callable[..., Any], *given: Any, every: bool = False
    ) -> dict[str, Any]:
        """Return each live worker's result or error. With `every`, none may be lost meanwhile."""
        since = time.monotonic()
        while True:
            if not (asked := set(self._watch(since))):
                time.sleep(LOOK_SECONDS)
                continue
            run = partial(self.client.run, workers=list(asked), on_error="return")
            with self._request(run, function, *given) as answer:
                while not _is_done(answer) and asked <= self.live_workers().keys():
                    pass
                results: dict[str, Any] = answer.result() if answer.done() else {}
            failed = {name for name, result in results.items() if isinstance(result, OSError)}
            if results and not failed:
                return results
            self._refuse_unreachable(failed)
            if every and (silent := asked & self._heard.keys() - self._live.keys()):
                raise FileError(
                    f"the worker at {min(silent)} does not answer. See its log for the cause, end "
                    "it or start it again, and run this again."
                )

    def _refuse_unreachable(self, failed: set[str]) -> None:
        """Wait until the workers that failed to answer are lost. One that lives on is an error."""
        self.live_workers()
        beats = self._beats
        while failed := failed & self._live.keys():
            time.sleep(LOOK_SECONDS)
            if beating := [
                n for n in failed & self.live_workers().keys() if self._beats[n] > beats[n]
            ]:
                raise FileError(
                    f"the worker at {min(beating)} is running, but the scheduler cannot connect to "
                    "it. Open that port in the firewall, or give `dask worker` a --host and a "
                    "--worker-port that the scheduler can reach."
                )

    def result(self, future: Any) -> Any:
        """Return a task's result or raise its error, however often Dask has to run it again."""
        since = time.monotonic()
        finished = None
        with self._request(_outcome, future) as answer:
            while not _is_done(answer):
                self._watch(since)
                finished = finished or (time.monotonic() if future.done() else None)
                if finished and time.monotonic() - finished > SILENT_SECONDS:
                    self.on_each(os.getpid)  # Dask would try a worker behind a firewall for ever
                    finished = None
            result, error = answer.result()
        if error:
            raise error
        return result

    def close(self, unfinished: Collection[Any]) -> None:
        """Disconnect, which cancels every task. On a user's own client, cancel only these."""
        client = self.client
        if not self._ours:
            with suppress(FileError):
                self.ask(client.cancel, list(unfinished))
            return
        if (
            (unfinished or self._gone)
            and client.status == "running"
            and (stream := client.scheduler_comm)
        ):
            client.status = "closing"  # so that it does not connect again
            client.loop.add_callback(stream.abort)  # what it has yet to send may never be taken
        log = logging.getLogger("distributed.client")  # it reports its cut-off reconnection
        was, log.disabled = log.disabled, log.disabled or self._gone
        with suppress(TimeoutError):
            client.close(timeout=CLOSE_SECONDS)
        log.disabled = was


def _is_done(answer: Future[Any]) -> bool:
    """Wait a moment for an answer."""
    wait([answer], LOOK_SECONDS)
    return answer.done()


async def _outcome(future: Any) -> tuple[Any, BaseException | None]:
    """Return a task's result and its error, which must not pass for one of the connection."""
    try:
        return await future, None
    except BaseException as error:
        if future.status != "error":
            raise
        return None, error


def _connect(dask: Any, address: Any) -> Any:
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise OptionError(
            f"no Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and pass the address that it prints."
        ) from error
    client.rpc.timeout = SILENT_SECONDS  # a later request may need a new connection
    return client
