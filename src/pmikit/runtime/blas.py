"""Hold BLAS to one thread, so that its sums are the same on every run."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache, lru_cache
from typing import Any

ACCELERATE = "/System/Library/Frameworks/Accelerate.framework/Accelerate"
SINGLE_THREADED = 1  # of Accelerate's BLAS_THREADING

_lock = threading.Lock()
_limits = ExitStack()
_jobs = 0


@lru_cache(maxsize=1)
def _libraries(modules: int) -> Any:
    """Find the loaded BLAS libraries. This is slow, and only an import can bring a new one."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


@cache
def _accelerate() -> Any:
    """Return Apple's BLAS if it can be limited, as it can from macOS 15. threadpoolctl does not."""
    library = ctypes.CDLL(ACCELERATE) if sys.platform == "darwin" else None
    return library if hasattr(library, "BLASSetThreading") else None


def _set_accelerate(threading_model: int) -> int:
    """Set how Accelerate works for the calling thread alone, and return the earlier setting."""
    if (library := _accelerate()) is None:
        return threading_model
    earlier = int(library.BLASGetThreading())
    library.BLASSetThreading(threading_model)
    return earlier


def thread_pool(threads: int) -> ThreadPoolExecutor:
    """Return a pool whose threads keep to the limit of `one_blas_thread`."""
    return ThreadPoolExecutor(threads, initializer=_set_accelerate, initargs=(SINGLE_THREADED,))


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Limit BLAS for a block.

    OpenBLAS's limit is the whole process's, so the last job to end lifts it. Accelerate has one
    for each thread, so a job must start its threads with `thread_pool`.
    """
    global _jobs
    with _lock:
        # Each job sets it again, since SciPy's own BLAS may have been loaded in between.
        _limits.enter_context(_libraries(len(sys.modules)).limit(limits=1))
        _jobs += 1
    earlier = _set_accelerate(SINGLE_THREADED)
    try:
        yield
    finally:
        _set_accelerate(earlier)
        with _lock:
            _jobs -= 1
            if not _jobs:
                _limits.close()
