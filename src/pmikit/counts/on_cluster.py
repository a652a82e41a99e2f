"""Count a table on a cluster: each task counts one shard of the text, and then rows are summed.

The sums are whole numbers, so they are the same however the text was cut.
"""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pmikit.core.arrays import Array, edges, split_evenly, tally
from pmikit.counts.by_rows import Job, Span, count_spans, make_stream
from pmikit.counts.table import Block
from pmikit.runtime.cluster.client import Cluster
from pmikit.runtime.in_use import remove_folder
from pmikit.runtime.report import progress
from pmikit.runtime.scratch import Held, SpillStore, Stored, fetch, shared
from pmikit.text.tokens.shards import Shard, shards_of
from pmikit.text.tokens.tokens import Tokens

R = TypeVar("R")

LARGEST_SUM = 2**24  # cells that one task may return


@dataclass(frozen=True, eq=False)
class Ranking:
    """What turns a shard's ids into the stream that is counted."""

    ranks: Held
    height: int
    drop: int | None


@dataclass(frozen=True, eq=False)
class Partial:
    """The table of one shard, in CSR form, in three files."""

    indptr: Stored
    indices: Stored
    sums: Stored

    def rows(self, low: int, high: int, width: int) -> Any:
        """Read some rows."""
        ends = fetch(self.indptr[low : high + 1])
        cells = slice(int(ends[0]), int(ends[-1]))
        indices, sums = fetch(self.indices[cells]), fetch(self.sums[cells])
        return Block(low, width, ends - ends[0], indices, sums).to_scipy()


def _count_shard(job: Job, ranking: Ranking, folder: Path, shard: Shard) -> Partial:
    tokens, ranks = shard.opened(), fetch(ranking.ranks)
    stream = make_stream(tokens, ranks, ranking.drop)
    frequencies = tally(stream, len(ranks) + 2)[: ranking.height]  # an edge is tallied last
    job = replace(job, stream=stream, frequencies=frequencies, window=replace(job.window, scale=1))
    stores, lengths = [SpillStore(-1, folder) for _ in range(3)], []
    for block in count_spans(job, lambda block: block, job.spans()):
        lengths.append(np.diff(block.indptr))
        last = stores[0].put(block.indices), stores[1].put(block.data)
    indptr = edges(np.concatenate(lengths))
    indices, sums = (replace(held, offset=0, shape=(int(indptr[-1]),)) for held in last)  # type: ignore[type-var]
    return Partial(stores[2].put(indptr), indices, sums)  # type: ignore[arg-type]


def _sum_rows(
    job: Job, transform: Callable[[Block], R], partials: list[Partial], spans: list[Span]
) -> list[R]:
    (first, _), (_, stop), stack = spans[0], spans[-1], list[Any]()
    for number, partial_table in enumerate(partials, 1):
        rows = partial_table.rows(first, stop, job.width)
        while number % 2 == 0:  # adding like to like moves each cell only log(shards) times
            rows, number = stack.pop() + rows, number // 2
        stack.append(rows)
    whole = stack.pop()
    while stack:
        whole = stack.pop() + whole
    results = []
    for low, high in spans:
        ends = whole.indptr[low - first : high - first + 1].astype(np.int64)
        cells = slice(ends[0], ends[-1])
        indices = whole.indices[cells].astype(np.int32)
        block = Block(low, job.width, ends - ends[0], indices, whole.data[cells])
        results.append(transform(job.finished(block)))
    return results


def count_on_cluster(
    cluster: Cluster,
    job: Job,
    tokens: Tokens,
    ranks: Array,
    drop: int | None,
    transform: Callable[[Block], R],
) -> Iterator[R]:
    """Yield what `count_blocks` would. The job needs no stream."""
    shards = shards_of(tokens, cluster.workers)
    ranking = Ranking(shared(ranks), len(job.frequencies), drop)
    spans, bounds, partials = job.spans(), edges(job.most_cells(job.frequencies) + 1), []
    costs = np.array([bounds[high] - bounds[low] for low, high in spans])
    groups = split_evenly(costs, min(LARGEST_SUM, costs.sum() / (2 * cluster.workers)))
    job = replace(job, frequencies=job.frequencies[:0])
    folder = Path(tempfile.mkdtemp(dir=cluster.folder))
    with progress("Counting", len(shards) + len(groups)) as advance:
        for table in cluster.map(partial(_count_shard, job, ranking, folder), shards):
            partials.append(table)
            advance(1)
        tasks = (spans[low:high] for low, high in groups)
        for results in cluster.map(partial(_sum_rows, job, transform, partials), tasks):
            advance(1)
            yield from results
    remove_folder(folder)
