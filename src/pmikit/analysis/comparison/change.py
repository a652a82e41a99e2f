"""Semantic change: which words changed their company between subcorpora, beyond chance."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pmikit.analysis.collocations.grammatical import function_words
from pmikit.analysis.comparison.chance import judged
from pmikit.analysis.comparison.company import BLOCK, CONTEXTS, DIRECTIONS, Company, Usage
from pmikit.analysis.comparison.documents import Design, Group
from pmikit.analysis.comparison.settings import ChangeOptions
from pmikit.analysis.comparison.statistics import q_values
from pmikit.core.arrays import Array, best
from pmikit.core.errors import InputError
from pmikit.core.results import Results
from pmikit.core.wording import flag, if_offered
from pmikit.corpus.subcorpus import Label
from pmikit.counts.selection import Selection
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import plural, progress
from pmikit.runtime.workspace import current, in_threads
from pmikit.vectors.vectors import Vectors

SHOWN = 5  # collocates and neighbours
DESCRIBED = 50  # rows of a list that get them
BYTES_A_CELL = 20  # of a table with a row for each group in each shuffle
LEVEL = 0.05  # a word passes the test with a lower q

Collocates = Callable[[Group, str, int], tuple[str, ...]]


@dataclass(frozen=True)
class Change:
    """How far a word's company differs between the target and the other side.

    `distance` is one minus the cosine of its two vectors, and `expected` is the distance that
    chance alone gives. `effect` is the excess as a share of the room above `expected`: 0 is no
    change, and 1 is no company in common. `score` is the excess in standard deviations of chance.
    In one word's path, each `group` is measured against the first. A figure that cannot be known
    is None.
    """

    word: str
    group: Label | None
    effect: float | None = None
    distance: float | None = None
    expected: float | None = None
    score: float | None = None
    p: float | None = None
    q: float | None = None
    count: int | float | None = None  # a table's may be a fraction
    count_against: int | float | None = None
    neighbours: tuple[str, ...] | None = None
    neighbours_against: tuple[str, ...] | None = None
    collocates: tuple[str, ...] | None = None
    collocates_against: tuple[str, ...] | None = None
    where: tuple[str, ...] = ()

    unprinted = ("where",)
    labels = ("group",)


def _rank(row: Change) -> tuple[float, float]:
    """Put the words that pass the test first, by their effect, and the others after, by their p."""
    assert row.p is not None and row.q is not None and row.effect is not None
    return 0 if row.q < LEVEL else row.p, -row.effect


def _with_q(rows: list[Change]) -> list[Change]:
    q = iter(q_values(np.array([row.p for row in rows if row.p is not None])).tolist())
    return [row if row.p is None else replace(row, q=next(q)) for row in rows]


class _Study:
    def __init__(
        self,
        selection: Selection,
        vectors: Vectors,
        design: Design,
        options: ChangeOptions,
        collocates: Collocates,
    ) -> None:
        self._words, self._design, self._collocates = selection.corpus.words, design, collocates
        self._options, self._selection, self._vectors = options, selection, vectors
        self.counts = np.stack([selection.tokens.take(g.units).frequencies for g in design.groups])
        self._enough, self._sizes = self.counts >= options.min_count, design.sizes
        self.listed = np.ones(len(self._words), bool)
        if not options.function_words:
            corpus = selection.corpus
            self.listed = ~function_words(
                corpus.words, corpus.frequencies, corpus.token_count, guess=False
            )

    def _shuffle(self) -> int:
        """Deal the documents, and return how many words can be measured at once."""
        workspace, options, design = current(), self._options, self._design
        rows = len(design.groups) * (options.shuffles + 1)
        each = BYTES_A_CELL * rows * (DIRECTIONS + BLOCK // 4)
        spare = workspace.require(
            each + 8 * rows * min(CONTEXTS, len(self._vectors)),
            "this test",
            if_offered("shuffles", f"lower {flag('shuffles')} or ") + "take fewer groups",
        )
        dealt = design.shuffled(options.shuffles, options.seed)
        self._company = Company(self._selection, self._vectors, design, dealt)
        return workspace.threads_within(spare, each)

    def _usage(self, id: int, positions: Array) -> Usage:
        return self._company.usage(positions, np.array(self.groups_of(id)))

    def _judged(self, usage: Usage, groups: list[int]) -> dict[str, Any]:
        return judged(usage, [self._sizes[group] for group in groups], len(self._design.labels))

    def _measured(self, ids: Array) -> Iterator[tuple[dict[str, Any], Array]]:
        """Yield each word's figures, and its real vectors in its first group and its last."""

        def measure(word: tuple[int, Array]) -> tuple[dict[str, Any], Array]:
            usage = self._usage(*word)
            return self._judged(usage, self.groups_of(word[0])), usage.vectors[[0, -1], 0]

        with progress("Shuffling", len(ids)) as advance:
            threads = self._shuffle()
            words = list(zip(ids.tolist(), self._company.occurrences(ids), strict=True))
            for found in in_threads(measure, words, threads):
                advance(1)
                yield found

    def groups_of(self, id: int) -> list[int]:
        """List the groups in which a word is frequent enough."""
        return list(np.flatnonzero(self._enough[:, id]).tolist())

    def side(self, id: int, group: int, vector: Array, suffix: str = "") -> dict[str, Any]:
        """Describe a word in one group."""
        contexts = self._company.contexts
        used = self.counts[group, contexts] >= SHOWN
        usable = np.flatnonzero((contexts != id) & used & self.listed[contexts])
        near = contexts[usable[best(self._company.cosines(vector)[usable], SHOWN)]]
        return {
            f"neighbours{suffix}": tuple(self._words.take(near)),
            f"collocates{suffix}": self._collocates(
                self._design.groups[group], self._words[id], SHOWN
            ),
        }

    def path(self, id: int) -> list[Change]:
        """Measure a word in each group against the first."""
        self._shuffle()
        usage = self._usage(id, *self._company.occurrences(np.array([id])))
        known, rows = self.groups_of(id), []
        for place, group in enumerate(self._design.groups):
            fields: dict[str, Any] = {
                "count": int(self.counts[place, id]),
                "where": group.subset.tests,
            }
            if place in known:
                fields |= self.side(id, place, usage.vectors[known.index(place), 0])
            if place in known[1:]:
                fields |= self._judged(usage.among([0, known.index(place)]), [known[0], place])
            rows.append(Change(self._words[id], group.label, **fields))
        return _with_q(rows)

    def ranked(self, ids: Array, top: int | None, *, grouped: bool) -> list[Change]:
        """Rank words. With many groups, the two sides that are shown are the last and the first."""
        rows, shown = [], {}
        for id, (figures, vectors) in zip(ids.tolist(), self._measured(ids), strict=True):
            if figures:
                known = self.groups_of(id)
                own, other = (known[-1], known[0]) if grouped else known
                counts = {
                    "count": int(self.counts[own, id]),
                    "count_against": int(self.counts[other, id]),
                }
                where = self._design.groups[own].subset.tests
                rows.append(Change(self._words[id], None, **figures, **counts, where=where))  # type: ignore[arg-type]
                shown[rows[-1].word] = id, own, other, vectors[::-1] if grouped else vectors
        rows = sorted(_with_q(rows), key=_rank)
        self.tested, self.passed = len(rows), sum(_rank(row)[0] == 0 for row in rows)
        rows = rows[:top]
        for place, row in enumerate(rows[:DESCRIBED]):
            id, own, other, (first, second) = shown[row.word]
            rows[place] = replace(
                row, **self.side(id, own, first), **self.side(id, other, second, "_against")
            )
        return rows


def _verdict(passed: int, shown: int) -> str:
    if not passed:
        return f"None changed beyond chance (q < {LEVEL}), so they are listed by p."
    rest = " The others follow, by p." if shown > passed else ""
    return f"{passed:,} changed beyond chance (q < {LEVEL}), largest effect first.{rest}"


def change(
    selection: Selection,
    vectors: Vectors,
    design: Design,
    word: str | None,
    options: ChangeOptions,
    top: int | None,
    collocates: Collocates,
) -> Results[Change]:
    """Rank the words by how far they changed, or follow one word."""
    study = _Study(selection, vectors, design.testable(), options, collocates)
    ids = np.sort(selection.ranked[: len(vectors)])
    ids = ids[study.listed[ids]]
    if word is not None:
        ids = selection.ranked[[vectors.words.locate(word)]]
    most = np.sort(study.counts[:, ids], axis=0)[-2]
    if most.max(initial=0) < options.min_count:
        what = "no word occurs" if word is None else f"{word!r} does not occur"
        raise InputError(
            f"{what} {plural(options.min_count, 'time')} in each of two groups (the most is "
            f"{most.max(initial=0):,}). Lower {flag('min_count')}, or take larger groups."
        )
    how, grouped = f"{options.shuffles:,} shuffles of the documents", options.by is not None
    if word is not None and grouped:
        first = design.groups[study.groups_of(int(ids[0]))[0]].label
        with one_blas_thread():
            rows = study.path(int(ids[0]))
        return Results(Change, rows, caption=f"Each group against {first}, in {how}.")
    with one_blas_thread():
        rows = study.ranked(ids[most >= options.min_count], top, grouped=grouped)
    caption = f"{design.describe()}: {plural(study.tested, 'word')} tested, in {how}."
    if word is None:
        caption += f" {_verdict(study.passed, len(rows))}"
    if grouped:
        caption += " The two sides shown are a word's last group and its first."
    unprinted = ["collocates", "collocates_against"] if word is None else []
    return Results(Change, rows, caption=caption, unprinted=unprinted)
