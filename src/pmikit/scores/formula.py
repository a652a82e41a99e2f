"""The arithmetic of PMI, in the one place that every command takes it from.

    PMI(w, c) = log( P(w, c) / (P(w) P(c)) ) = log( (n(w, c) + k) N / (n(w) n_alpha(c)) )

Church and Hanks 1990; context smoothing and the shift are from Levy, Goldberg and Dagan 2015.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pmikit.core.arrays import Array
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block
from pmikit.scores.background import Background
from pmikit.scores.settings import BASES, Scoring


@dataclass(frozen=True, eq=False)
class Formula:
    """The totals after add-k and smoothing. Each over `total` is a probability."""

    word_mass: Array
    context_mass: Array
    total: float
    scoring: Scoring
    clip: bool
    root: bool = False  # whether a clipped score gives way to its square root

    @classmethod
    def of(cls, counts: Counts, scoring: Scoring, *, clip: bool) -> Formula:
        """Work out the totals."""
        (height, width), k = counts.shape, scoring.add
        words, contexts = counts.word_totals + k * width, counts.context_totals + k * height
        if scoring.alpha != 1:
            smoothed = np.where(contexts > 0, contexts**scoring.alpha, 0)
            contexts = smoothed * (contexts.sum() / smoothed.sum())
        return cls(words, contexts, counts.total + k * height * width, scoring, clip)

    def part(self, rows: Array, columns: Array) -> Formula:
        """Return the formula for a table of only these rows and columns."""
        return replace(
            self, word_mass=self.word_mass[rows], context_mass=self.context_mass[columns]
        )

    def log(self, value: Any) -> Any:
        """Take a logarithm in the unit of the scores."""
        natural = np.log(value)
        return natural if self.scoring.base == "e" else natural / math.log(BASES[self.scoring.base])

    def ratio(self, counts: Any, word_mass: Any, contexts: Any) -> Any:
        """Return seen over expected. Products come first, so a pair exactly at chance gives 1."""
        seen = counts + self.scoring.add if self.scoring.add else counts
        return seen * self.total / (word_mass * self.context_mass[contexts])

    def pmi(self, counts: Any, word_mass: Any, contexts: Any) -> Any:
        """Return the PMI of cells that have one."""
        return self.log(self.ratio(counts, word_mass, contexts))

    def score(self, pmi: Any) -> Any:
        """Shift and clip."""
        shifted = pmi - self.scoring.shift
        return self.damped(np.maximum(shifted, 0.0)) if self.clip else shifted

    def damped(self, scores: Any) -> Any:
        """Take the root of some clipped scores, if the formula has one."""
        return np.sqrt(scores) if self.root else scores

    def block_pmi(self, block: Block) -> Array:
        """Return the PMI of each seen cell of a block."""
        pmi: Array = self.pmi(block.data, block.spread(self.word_mass), block.indices)
        return pmi

    def row(self, counts: Array, word_mass: float) -> Array:
        """Return the scores of a dense row of counts, with zero where there is none."""
        scores = np.zeros(len(counts))
        cells = np.arange(len(counts)) if self.scoring.add else np.flatnonzero(counts)
        scores[cells] = self.score(self.pmi(counts[cells], word_mass, cells))
        return scores

    @cached_property
    def background(self) -> Background | None:
        """What the unseen cells score under add-k."""
        if not self.scoring.add:
            return None
        rows = self.log(self.scoring.add * self.total / self.word_mass) - self.scoring.shift
        return Background(rows, -self.log(self.context_mass), self.clip)

    def sparse_part(self, block: Block) -> Block:
        """Return the seen cells' scores, less the background if there is one."""
        scores = self.score(self.block_pmi(block))
        if self.background:
            scores -= self.background.at(block.rows(), block.indices)
        scored = replace(block, data=scores)
        return scored.where(scores != 0) if self.clip else scored

    def dense(self, block: Block) -> Array:
        """Return a block's scores in full."""
        dense: Array = self.sparse_part(block).to_scipy().toarray()
        if self.background:
            rows = np.arange(block.first, block.first + block.height)[:, None]
            dense += self.background.at(rows, np.arange(block.width))
        return dense

    def squared_lengths(self, part: Block) -> Array:
        """Return the squared length of each whole row, given the rows' sparse part."""
        if not self.background:
            return part.row_sums(np.square(part.data))
        beneath = self.background.at(part.rows(), part.indices)
        extra = part.row_sums(part.data * (part.data + 2 * beneath))
        squares: Array = np.maximum(self.background.squared_lengths[part.span] + extra, 0)
        return squares
