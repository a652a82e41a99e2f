"""A small part of the table, cell by cell."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from pmikit.errors import InputError
from pmikit.labels import Labels
from pmikit.results import Results
from pmikit.scores.scores import Scores, state_of

MOST_LABELS = 60
USUAL_LABELS = 25


@dataclass(frozen=True)
class Cell:
    """One cell's count, scores and state."""

    word: str
    context: str
    count: float
    pmi: float | None
    ppmi: float
    state: str


def _ids(labels: Labels, chosen: Iterable[str] | None) -> list[int]:
    if chosen is None:
        return list(range(min(len(labels), USUAL_LABELS)))
    ids = list(
        dict.fromkeys(map(labels.locate, chosen.split() if isinstance(chosen, str) else chosen))
    )
    if not 1 <= len(ids) <= MOST_LABELS:
        raise InputError(
            f"a grid takes from 1 to {MOST_LABELS} words and contexts, not {len(ids):,}."
        )
    return ids


def grid(
    scores: Scores, words: Iterable[str] | None, contexts: Iterable[str] | None
) -> Results[Cell]:
    """List the cells of some words and contexts; by default, the first of each, or the words again."""
    counts = scores.counts
    rows = _ids(counts.words, words)
    if contexts is None and words is not None:
        contexts = [word for word in counts.words.take(rows) if word in counts.contexts] or None  # type: ignore[arg-type]
    columns, cells = _ids(counts.contexts, contexts), []
    for row in rows:
        for column, count in zip(columns, counts.table.row(row)[columns].tolist(), strict=True):
            pmi = scores.pmi_of(count, row, column)
            ppmi = max((pmi or 0.0) - scores.scoring.shift, 0.0) if pmi is not None else 0.0
            cells.append(
                Cell(
                    counts.words[row],
                    counts.contexts[column],
                    count,
                    pmi,
                    ppmi,
                    state_of(count, pmi),
                )
            )
    return Results(Cell, cells)
