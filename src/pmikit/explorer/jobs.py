"""Work in a thread of its own, which reports its progress and can be stopped."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from typing import Any

from pmikit.core.errors import PmikitError
from pmikit.core.open_files import lack_of_files
from pmikit.core.wording import Controls, worded_by
from pmikit.runtime.report import listening
from pmikit.runtime.workspace import in_workspace

PATIENCE = 0.15  # seconds that a request waits for a job before it says so
FORGOTTEN = 5  # seconds without a request, after which nobody wants a question's answer


class NotReadyError(Exception):
    """The answer needs work that is still going on."""

    def __init__(self, message: str, share: float | None = None) -> None:
        super().__init__(message)
        self.share = share


class StoppedError(Exception):
    """The work was cancelled, or forgotten."""


class Job:
    """A function's run. It stops at its next step if cancelled or, if `fleeting`, forgotten."""

    def __init__(
        self,
        work: Callable[[], Any],
        what: str,
        labels: Mapping[str, str],
        *,
        fleeting: bool = False,
    ) -> None:
        self.notes: list[str | PmikitError] = []
        self.future: Future[Any] = Future()
        self._what, self._fleeting, self.cancelled = what, fleeting, False
        self._stage: tuple[str, float | None] = what, None
        self._wanted_until = time.monotonic() + FORGOTTEN
        threading.Thread(target=self._run, args=[work, labels], daemon=True).start()

    def _run(self, work: Callable[[], Any], labels: Mapping[str, str]) -> None:
        try:
            with worded_by(Controls(labels)), listening(self), in_workspace():
                result = work()
        except Exception as error:  # the request that needs the result reports it
            self.future.set_exception(lack_of_files(error) or error)
        else:
            self.future.set_result(result)

    def noted(self, message: str | PmikitError) -> None:
        """Keep a note."""
        if str(message) not in map(str, self.notes):
            self.notes.append(message)

    def advanced(self, what: str, share: float | None) -> None:
        """Keep the progress, or stop."""
        if self.cancelled or (self._fleeting and time.monotonic() > self._wanted_until):
            raise StoppedError
        self._stage = f"{self._what} {what}.", share

    def cancel(self) -> None:
        """Stop at the next step."""
        self.cancelled = True

    @property
    def failed(self) -> bool:
        """Whether it ended without a result."""
        return self.future.done() and self.future.exception() is not None

    def result(self, patience: float | None = PATIENCE) -> Any:
        """Return the result, or after so many seconds say how far the work has come."""
        until = time.monotonic() + FORGOTTEN + (float("inf") if patience is None else patience)
        self._wanted_until = max(self._wanted_until, until)
        if wait([self.future], patience).not_done:
            raise NotReadyError(*self._stage)
        return self.future.result()
