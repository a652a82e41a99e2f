"""A model that is being explored, with what is kept in memory to answer quickly."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import wait
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import Any, TypeVar

from pmikit.analysis.diagnostics.diagnose import Diagnosis, diagnosis
from pmikit.analysis.diagnostics.table_statistics import TableStatistics, table_statistics
from pmikit.core.arrays import Array
from pmikit.core.errors import ResourceError
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block, Table
from pmikit.explorer.calls import Call, Origin
from pmikit.explorer.jobs import Job
from pmikit.explorer.labels import labels_for
from pmikit.model.info import Info
from pmikit.model.model import Model
from pmikit.model.stages import parts_of, stages_of

R = TypeVar("R")

KEPT_ROWS = 128
MOST_HELD_TOKENS = 100_000_000
KEPT_PARTS = 4
READING = "Reading the whole table. This happens once."


class KeptRows:
    """A table that remembers what it has counted, so that a slider recounts nothing."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._row = lru_cache(KEPT_ROWS)(table.row)
        self._cell = lru_cache(KEPT_ROWS)(table.cell)

    def row(self, word: int) -> Array:
        """Return a row, dense."""
        return self._row(word).copy()

    def cell(self, word: int, context: int) -> float:
        """Return one count."""
        return self._cell(word, context)

    def blocks(self, transform: Callable[[Block], R]) -> Iterator[R]:
        """Apply a function to each block of rows."""
        return self._table.blocks(transform)


class ServedModel:
    """A model or a part of one, any groups of words that come with it, and its long work."""

    def __init__(
        self,
        model: Model,
        groups: Mapping[str, list[str]] | None = None,
        origin: Origin | None = None,
        whole: ServedModel | None = None,
    ) -> None:
        self.model, self.groups = model, groups
        self.origin, self.whole = origin or Origin(), whole or self
        self._jobs: dict[str, Job] = {}
        self._lock = threading.Lock()
        self._part = lru_cache(KEPT_PARTS)(self._narrowed)
        if whole is None:
            threading.Thread(target=self.finish, daemon=True).start()

    @cached_property
    def info(self) -> Info:
        """What the model holds."""
        return self.model.info()

    @cached_property
    def counts(self) -> Counts:
        """The counts, with the rows that were asked for kept."""
        return replace(self.model.counts, table=KeptRows(self.model.counts.table))

    def labels(self, question: str) -> dict[str, str]:
        """Return what the messages of a question call each option."""
        layers = self.whole.info.layers
        return labels_for(question, layers, can_rebuild=self.origin.can_rebuild)

    def _narrowed(self, where: tuple[str, ...], layer: str | None) -> ServedModel:
        model = self.model.layer(layer).where(where)
        if stages_of(model).is_whole:
            return self
        return ServedModel(model, self.groups, self.origin.narrowed(where, layer), self)

    def part(self, where: tuple[str, ...], layer: str | None) -> ServedModel:
        """Return a subcorpus, in a layer."""
        return self._part(where, layer) if where or layer else self

    @property
    def with_vectors(self) -> Model:
        """The model with its vectors. A part is given its own, as on the command line."""
        return self.model if self.whole is self else self.result("vectors")

    def listed(self, call: Call, *, vectors: bool = False) -> dict[str, Any]:
        """Answer a call with its rows, and with how to get the same outside the page."""
        rows = call.run(self.with_vectors if vectors else self.model)
        cite = call.cited(self.origin)
        return {"rows": rows, "caption": rows.caption, "total": rows.total, "cite": cite}

    def _hold(self, space: str) -> None:
        if (self.info.tokens or 0) > MOST_HELD_TOKENS:
            raise ResourceError(
                f"the rows of over {MOST_HELD_TOKENS:,} tokens are not held in memory. "
                "Filter the corpus, or go by the vectors' neighbours."
            )
        stages_of(self.model).row_space(space).hold()

    def _statistics(self) -> tuple[TableStatistics, Diagnosis]:
        table = table_statistics(
            self.model.counts, self.info.recipe["alpha"], self.info.recipe["shift"]
        )
        parts = parts_of(self.model)
        return table, diagnosis(table, parts.vectors, None, parts.recipe.embedding.steps)

    def _job(self, name: str) -> Job:
        jobs: dict[str, tuple[Callable[[], Any], str]] = {
            "statistics": (self._statistics, READING),
            "vectors": (self.model.embed, "Making vectors for this part of the corpus."),
        }
        work, what = jobs.get(name, (partial(self._hold, name), READING))
        with self._lock:
            if name not in self._jobs:
                self._jobs[name] = Job(work, what, self.labels(name))
            return self._jobs[name]

    def result(self, name: str) -> Any:
        """Return what some long work made, or say that it is not done."""
        return self._job(name).result(0.1)

    def finish(self) -> None:
        """Do the passes over the whole table, one after another."""
        for name in ("ppmi", "counts", "statistics"):
            wait([self._job(name).future])
