"""How much a word weighs in the vector of a text: less if it is frequent.

The weight is `smoothing / (smoothing + rate)`, from Arora, Liang and Ma 2017.
"""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array

GENERAL_SMOOTHING = 1e-3  # the paper's value, which suits a large corpus on many subjects


def smoothing_for(frequencies: Array) -> float:
    """Return twice the rate of the median token's word.

    In a corpus on one subject, even frequent words tell texts apart, and this is high.

    >>> smoothing_for(np.array([30, 25, 20, 15, 10]))
    0.5
    """
    descending = np.sort(frequencies)[::-1]
    covered = np.cumsum(descending, dtype=np.float64)
    return float(2 * descending[covered.searchsorted(covered[-1] / 2)] / covered[-1])
