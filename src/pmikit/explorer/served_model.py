"""A model that is being explored, with what is kept in memory to answer quickly."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

from pmikit.arrays import Array
from pmikit.counts.table import Block, Table
from pmikit.diagnostics.diagnose import Diagnosis, diagnosis
from pmikit.diagnostics.table_statistics import TableStatistics, table_statistics
from pmikit.errors import ResourceError
from pmikit.model.model import Model
from pmikit.model.stages import parts_of, row_space
from pmikit.runtime.workspace import in_workspace

R = TypeVar("R")

KEPT_ROWS = 128
MOST_HELD_TOKENS = 100_000_000
PATIENCE = 0.1  # seconds that a request waits for the background before it says so


class NotReadyError(Exception):
    """The answer needs work that is still going on in the background."""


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
    """A model, any groups of words that come with it, and its passes over the whole table."""

    def __init__(self, model: Model, groups: Mapping[str, list[str]] | None = None) -> None:
        self.model, self.groups, self.info = model, groups, model.info()
        self.counts = replace(model.counts, table=KeptRows(model.counts.table))
        jobs: dict[str, Callable[[], Any]] = {
            space: partial(self._hold, space) for space in ("ppmi", "counts")
        }
        jobs["statistics"] = self._statistics
        self._results: dict[str, Future[Any]] = {name: Future() for name in jobs}
        threading.Thread(target=self._work, args=[jobs], daemon=True).start()

    def _work(self, jobs: Mapping[str, Callable[[], object]]) -> None:
        for name, job in jobs.items():
            try:
                with in_workspace():
                    self._results[name].set_result(job())
            except Exception as error:  # the request that needs the result reports it
                self._results[name].set_exception(error)

    def _hold(self, space: str) -> None:
        if (self.info.tokens or 0) > MOST_HELD_TOKENS:
            raise ResourceError(
                f"the rows of over {MOST_HELD_TOKENS:,} tokens are not held in memory. "
                f"Use `pmikit similar --space {space}`."
            )
        row_space(self.model, space).hold()

    def _statistics(self) -> tuple[TableStatistics, Diagnosis]:
        table = table_statistics(
            self.model.counts, self.info.recipe["alpha"], self.info.recipe["shift"]
        )
        parts = parts_of(self.model)
        return table, diagnosis(table, parts.vectors, None, parts.recipe.embedding.steps)

    def result(self, name: str) -> Any:
        """Return what a background job made, or say that it is not done."""
        if wait([self._results[name]], PATIENCE).not_done:
            raise NotReadyError("Reading the whole table. This happens once.")
        return self._results[name].result()

    def finish(self) -> None:
        """Wait for the background jobs."""
        wait(self._results.values())
