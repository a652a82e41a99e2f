"""Choose between a tuned kernel and its readable twin.

Loading numba takes longer than the twins need for a small job, so small jobs never load it.
"""

SMALL_JOB = 400_000


def worth_compiling(steps: float) -> bool:
    """Tell whether a job of about this many elementary steps should use the kernels."""
    return steps >= SMALL_JOB
