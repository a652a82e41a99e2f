"""What runs on a worker."""

from __future__ import annotations

import pickle
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from pmikit.core.errors import OptionError
from pmikit.core.extras import import_extra
from pmikit.core.wording import Wording, worded_by
from pmikit.runtime.blas import one_blas_thread
from pmikit.version import __version__

WORKER_SHARE = 0.6  # Dask itself starts to spill at this part of a worker's limit

at_work: ContextVar[str | None] = ContextVar("worker", default=None)  # its address, within a task


def check_version(who: str, version: object, wanted: str = __version__) -> None:
    """Refuse a scheduler or worker whose pmikit is not the client's."""
    if version != wanted:
        has = f"has pmikit {version}" if isinstance(version, str) else f"lacks pmikit ({version})"
        raise OptionError(f"{who} {has}. Install pmikit {wanted} there, and start it again.")


@lru_cache(2)
def _loaded(path: Path) -> Any:
    return pickle.loads(path.read_bytes())


@dataclass(frozen=True)
class Filed:
    """A function that each worker reads once, from the job's own scratch folder."""

    path: Path

    def __call__(self, item: Any) -> Any:
        """Apply the function to an item."""
        return _loaded(self.path)(item)


@dataclass(frozen=True, eq=False)
class Task:
    """One call, with one thread and its share of the worker's memory."""

    function: Callable[[Any], Any]
    item: Any
    folder: Path
    context: Callable[..., Any]
    version: str  # the client's, for a worker may have joined since the check
    wording: Wording

    def __call__(self) -> Any:
        """Run on the worker that this was sent to."""
        worker = import_extra("distributed", "dask", "a worker").get_worker()
        check_version(f"the worker at {worker.address}", __version__, self.version)
        limit = worker.memory_manager.memory_limit
        budget = int(limit * WORKER_SHARE) if limit else None
        token = at_work.set(worker.address)
        try:
            with (
                self.context(threads=1, memory=budget, scratch=self.folder),
                worded_by(self.wording),
                one_blas_thread(),
            ):
                return self.function(self.item)
        finally:
            at_work.reset(token)
