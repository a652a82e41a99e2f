"""Scores as the solvers take them: counts that can be streamed, and the formula for their cells."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from pmikit.core.errors import OptionError
from pmikit.core.wording import flag
from pmikit.counts.counts import Counts
from pmikit.counts.table import Blocks
from pmikit.counts.window_table import PositionTable, WindowTable
from pmikit.scores.formula import Formula
from pmikit.scores.scores import Scores
from pmikit.scores.settings import Scoring

REACH = 2  # of the positions, on each side
# The contexts of damped positions are the words that are seen so often, within these limits.
POSITION_COUNT, POSITION_CONTEXTS = 50, (4_096, 16_384)


@dataclass(frozen=True, eq=False)
class Streamed:
    """`ranked` says that the rows are in order of frequency. `tokens` are read to count them."""

    table: Blocks
    formula: Formula
    ranked: bool
    tokens: int

    @classmethod
    def of(cls, scores: Scores) -> Streamed:
        """Take some scores as they are."""
        counts = scores.counts
        ranked = counts.counting is not None
        return cls(counts.table, scores.formula, ranked, counts.token_count or 0)

    @classmethod
    def of_positions(cls, counts: Counts, *, damped: bool = False) -> Streamed:
        """Score each word against the words two places to either side, each place apart.

        A context is expected at its own rate in the text, as in Church and Hanks 1990. If the table
        is `damped`, it has no rare contexts, and holds the roots of the scores.
        """
        selection = counts.text(flag("positions"))
        if not selection.counting.word_contexts:
            raise OptionError(
                f"{flag('positions')} needs plain words as contexts. Pass {flag('positions', 0)}."
            )
        if counts.whole_unit and selection.corpus.reading.get("format") == "baskets":
            raise OptionError(
                f"{flag('positions')} needs words in order, and a basket has none. Leave it out."
            )
        window = {"window": REACH, "left": None, "right": None, "weighting": "flat"}
        counting = selection.counting.replace(**window, close_gaps=True)
        table = WindowTable(replace(selection, counting=counting), counts.units)
        assert counts.frequencies is not None
        rates, (height, width) = counts.frequencies.astype(np.float64), selection.shape
        if damped:
            width = min(width, int(np.clip((rates >= POSITION_COUNT).sum(), *POSITION_CONTEXTS)))
        masses = rates[:height], np.repeat(rates[:width], 2 * REACH)
        formula = Formula(*masses, float(rates.sum()), Scoring(), clip=True, root=damped)
        return cls(PositionTable(table, width), formula, True, counts.token_count or 0)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of words and of contexts."""
        return len(self.formula.word_mass), len(self.formula.context_mass)
