"""Choose between a tuned kernel and its readable twin.

Loading numba takes longer than the twins need for a small job, and on first use it compiles for
several seconds. So nothing up to the size of a usual novel loads it. The choice goes by size alone,
never by what is compiled already, since a twin may round otherwise.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

SMALL_JOB = 1_200_000  # for a step of a build, where later steps share the cost of loading
LONE_JOB_TIMES = 2  # how much larger a job must be to repay that cost alone

_times = ContextVar("times", default=1)


def worth_compiling(steps: float) -> bool:
    """Tell whether a job of about this many elementary steps should use the kernels."""
    return steps >= SMALL_JOB * _times.get()


@contextmanager
def lone_job() -> Iterator[None]:
    """Mark a job that no other kernels follow. Its twins must give exactly the same numbers."""
    token = _times.set(1 if "numba" in sys.modules else LONE_JOB_TIMES)
    try:
        yield
    finally:
        _times.reset(token)
