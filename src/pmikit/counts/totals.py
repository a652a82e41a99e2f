"""The totals of a window's table, without counting any pair.

A word's total is a full window for each of its tokens, less the few places that are past the edge
of a unit or hold a word that is not counted.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from pmikit.arrays import CHUNK, Array
from pmikit.corpus.shards import Shard, shards_of
from pmikit.corpus.tokens import Tokens
from pmikit.counts.window import Window
from pmikit.counts.window_table import WindowTable
from pmikit.runtime.scratch import Held, mapped, shared
from pmikit.runtime.workspace import current, in_threads

Totals: TypeAlias = tuple[Array, Array, float]  # of the rows, of the columns, and their sum


@dataclass(frozen=True, eq=False)
class _Side:
    """A window as the words or the contexts see it, and a flag for each id that it ignores."""

    window: Window
    others: Held
    skipped: Held | None

    @classmethod
    def both(cls, table: WindowTable) -> list[_Side]:
        (height, width), ranks = table.selection.shape, table.selection.ranks
        skipped = None if table.skipped is None else shared(table.skipped)
        sides = (table.window, width), (table.window.mirrored(), height)
        return [cls(w, shared(ranks >= n), skipped) for w, n in sides[: 2 - table.symmetric]]

    def lost(self, tokens: Tokens) -> Array:
        """Sum, for each id, the places of its windows that are past an edge or hold `others`."""
        flags = mapped(self.others)
        skipped = None if self.skipped is None else mapped(self.skipped)
        sums = np.zeros(tokens.id_count, np.int64)
        for low, high in tokens.unit_ranges():
            units, starts = np.arange(low, high), tokens.unit_starts
            for step, weights in self.window.sides:
                outside = starts[units] - 1 if step < 0 else starts[units + 1]
                lost = np.cumsum(weights[::-1])[::-1]
                for distance, _, at in tokens.walk(outside, units, -step, len(weights), skipped):
                    np.add.at(sums, tokens.ids.take(at), lost[distance - 1])
        if len(holes := np.flatnonzero(flags if skipped is None else flags & ~skipped)):
            for found in tokens.scan(holes):
                units = tokens.units_of(found)
                for step, weights in self.window.mirrored().sides:
                    for distance, _, at in tokens.walk(found, units, step, len(weights), skipped):
                        np.add.at(sums, tokens.ids.take(at), weights[distance - 1])
        return sums


def _lost_in(sides: list[_Side], wanted: Held, shard: Shard) -> Array:
    tokens = shard.opened()
    return np.array([side.lost(tokens)[mapped(wanted)] for side in sides])


def _lost(sides: list[_Side], tokens: Tokens, wanted: Array) -> Array:
    workspace, lose = current(), partial(_lost_in, sides, shared(wanted))
    none = np.zeros((len(sides), len(wanted)), np.int64)
    if cluster := workspace.cluster:
        return sum(cluster.map(lose, shards_of(tokens, cluster.workers)), none)
    if len(tokens) < 2 * CHUNK:
        return sum(map(lose, shards_of(tokens, 1)), none)
    threads = workspace.threads_within(workspace.free() / 4, 48 * (CHUNK + tokens.id_count))
    return sum(in_threads(lose, shards_of(tokens, threads), threads), none)


def totals_of(tables: Sequence[WindowTable]) -> list[Totals]:
    """Total some windows over the same words and units, in one pass over the tokens.

    The totals of a whole-unit window are the units that hold each word, and the number of units.
    """
    windowed = [table for table in tables if not table.selection.counting.whole_unit]
    sides, ranked = {table: _Side.both(table) for table in windowed}, tables[0].selection.ranked
    listed = [side for some in sides.values() for side in some]
    lost = iter(_lost(listed, windowed[0].tokens, ranked) if listed else ())
    found: list[Totals] = []
    for table in tables:
        (height, width), held = table.selection.shape, table.tokens.frequencies[ranked]
        if table not in sides:
            found.append((held[:height], held[:width], table.tokens.unit_count))
            continue
        window = table.window
        sums = [held * (window.left.sum() + window.right.sum()) - next(lost) for _ in sides[table]]
        rows, columns = map(window.unscaled, (sums[0][:height], sums[-1][:width]))
        total = sum(sums[0][:height].tolist())
        found.append((rows, columns, total if window.scale == 1 else total / window.scale))
    return found
