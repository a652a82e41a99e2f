"""A weighted window's table without its faintest cells, which a refit can do without.

A third of the cells of a wide window hold a pair that met just once, far apart. A rare word needs
such evidence. A frequent one has better, so its row drops them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from pmikit.core.arrays import Array
from pmikit.counts.table import Block, Blocks

R = TypeVar("R")

# A row keeps the counts above √(its word's frequency) / RARITY, and all those above FAINT.
FAINT, RARITY = 0.3, 60


def _thinned(floors: Array, transform: Callable[[Block], R], block: Block) -> R:
    block = replace(block, data=np.asarray(block.data, np.float32))  # as if it had been cached
    return transform(block.where(block.data > block.spread(floors)))


@dataclass(frozen=True, eq=False)
class ThinnedTable:
    """A table, and the frequency of each row's word."""

    table: Blocks
    frequencies: Array

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows."""
        floors = np.minimum(np.sqrt(self.frequencies) / RARITY, FAINT).astype(np.float32)
        return self.table.blocks(partial(_thinned, floors, transform))
