"""How much evidence stands behind a neighbour, in baskets and in small tables."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pmikit.analysis.collocations.explain import THIN
from pmikit.core.results import Results
from pmikit.counts.counts import Counts
from pmikit.vectors.nearest import Neighbour


@dataclass(frozen=True)
class CountedNeighbour(Neighbour):
    """A neighbour, the count that it shares with the word asked about, and whether that is thin.

    `shared` is None if no word of the table was asked about. The neighbour's own total then counts.
    """

    shared: float | None
    thin: bool


def _shared(counts: Counts, asked: list[int], found: list[int]) -> list[float]:
    """Return the most that each found word shares with any word that was asked about."""
    rows = np.array([counts.table.row(id) for id in asked])
    if counts.symmetric:
        most = rows[:, found].max(axis=0)
    else:
        most = np.array([np.minimum(rows, counts.table.row(id)).sum(axis=1).max() for id in found])
    return [int(count) if float(count).is_integer() else count for count in most.tolist()]


def with_evidence(
    counts: Counts, words: Iterable[str], neighbours: Results[Neighbour]
) -> Results[Neighbour]:
    """Add to the neighbours of some words what each shares with them, and mark the thin ones."""
    asked = [id for id in map(counts.words.lookup, words) if id is not None]
    found = [counts.words.locate(row.word) for row in neighbours]
    evidence = _shared(counts, asked, found) if asked else counts.word_totals[found].tolist()
    rows = [
        CountedNeighbour(row.word, row.cosine, count if asked else None, count <= THIN)
        for row, count in zip(neighbours, evidence, strict=True)
    ]
    caption = ""
    if any(row.thin for row in rows):
        if not asked:
            cause = f"was seen {THIN} times or fewer"
        elif counts.symmetric:
            cause = f"was seen with the word {THIN} times or fewer"
        else:
            cause = f"shares a count of {THIN} or less with the word's row"
        caption = f"A thin neighbour {cause}, so it may be here by chance."
    return Results(CountedNeighbour, rows, caption=caption)
