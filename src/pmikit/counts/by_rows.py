"""Count a whole table, a block of rows at a time, within the memory budget.

Blocks depend only on the words' frequencies, so they are the same for any budget, thread count or
cluster. A band is as many blocks as have room for an index of their words' positions. A segment is
as much of the stream as may be resident; with several, a band's rows are carried from each to the
next.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from pmikit.core.arrays import Array, edges, is_mapped, release, split_evenly
from pmikit.counts.table import BLOCK_BYTES, BLOCK_CELLS, Block
from pmikit.counts.window import Window
from pmikit.runtime.report import progress
from pmikit.runtime.scratch import Spool
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current, in_threads
from pmikit.text.tokens.tokens import Tokens

R = TypeVar("R")
Span = tuple[int, int]

EDGE = -1
STRETCH = 2**18  # tokens that are written to the stream at once
LONGEST_SEGMENT = 2**31  # positions within a segment are 32 bits wide
LEAST_STREAM_BYTES = 2**25  # that must be resident at once


def make_stream(tokens: Tokens, ranks: Array, drop: int | None) -> Array:
    """Write each token's rank, with `EDGE` around every unit, leaving out those ranked `drop`."""

    def write(start: int) -> Array:
        chunk = tokens.ids[start : start + STRETCH]
        low, high = np.searchsorted(tokens.unit_starts, [start, start + len(chunk)])
        part = np.insert(ranks.take(chunk), tokens.unit_starts[low:high] - start, EDGE)
        release(tokens.ids)
        return part if drop is None else part[part != drop]

    workspace, stream = current(), Spool(np.int32)
    threads = workspace.threads_within(workspace.free() / 8, 24 * STRETCH)
    for part in in_threads(write, range(0, len(tokens), STRETCH), threads):
        stream.add(part)
    release(tokens.unit_starts)
    stream.add(np.array([EDGE]))
    return stream.finish()


@dataclass(frozen=True, eq=False)
class Job:
    """All that a thread needs to count any rows."""

    stream: Array
    frequencies: Array  # of the rows
    window: Window
    width: int
    longest_segment: int = LONGEST_SEGMENT
    places: int = 1  # the columns of each context word: one, or one for each place in the window

    def most_cells(self, frequencies: Array) -> Array:
        """Bound the filled cells of rows with these frequencies."""
        bound: Array = np.minimum(frequencies * self.window.span, self.width)
        return bound

    def spans(self) -> list[Span]:
        """Return the rows of each block."""
        costs = self.most_cells(self.frequencies) + self.frequencies // 2 + 1
        return split_evenly(costs, BLOCK_CELLS)

    def finished(self, block: Block) -> Block:
        """Turn a block of summed weights into counts."""
        return replace(block, data=self.window.unscaled(block.data))


def count_blocks(job: Job, transform: Callable[[Block], R]) -> Iterator[R]:
    """Count every block, and yield what `transform` makes of each, in order."""
    spans = job.spans()
    if worth_compiling(len(job.stream) * job.window.span / 3):
        results = count_spans(job, transform, spans)
    else:
        results = (transform(job.finished(count_plainly(job, span))) for span in spans)
    with progress("Counting", len(spans)) as advance:
        for result in results:
            advance(1)
            yield result


def count_plainly(job: Job, span: Span) -> Block:
    """Count some rows by listing every pair."""
    stream, (low, high) = job.stream.astype(np.int64), span
    units = np.cumsum(stream == EDGE)
    centres = np.flatnonzero((stream >= low) & (stream < high))
    cells: list[Array] = []
    weights = []
    for step, side in job.window.sides:
        for distance, weight in enumerate(side, 1):
            others = np.clip(centres + step * distance, 0, len(stream) - 1)
            contexts = stream[others] * job.places + len(cells) % job.places
            counted = (units[others] == units[centres]) & (contexts >= 0) & (contexts < job.width)
            cells.append(((stream[centres] - low) * job.width + contexts)[counted])
            weights.append(np.full(len(cells[-1]), weight))
    distinct, which = np.unique(np.concatenate(cells), return_inverse=True)
    sums = np.zeros(len(distinct), np.int64)
    np.add.at(sums, which, np.concatenate(weights))
    indptr = np.searchsorted(distinct, np.arange(high - low + 1) * job.width)
    return Block(low, job.width, indptr, (distinct % job.width).astype(np.int32), sums)


def thread_bytes(width: int) -> int:
    """Return what a thread may use while it counts a block of rows."""
    return BLOCK_BYTES + 40 * width


def count_spans(job: Job, transform: Callable[[Block], R], spans: list[Span]) -> Iterator[R]:
    """Count some blocks in native code, a band at a time."""
    workspace, stream = current(), job.stream
    per_thread, least = thread_bytes(job.width), min(stream.nbytes, LEAST_STREAM_BYTES)
    spare = workspace.require(per_thread + least, "counting") + least
    threads = workspace.threads_within(spare / 6, per_thread)
    spare -= (threads - 1) * per_thread
    occurrences = np.array([job.frequencies[low:high].sum() for low, high in spans])
    longest = job.longest_segment
    if 4 * occurrences.max() > spare / 4 or (is_mapped(stream) and stream.nbytes > 0.6 * spare):
        longest = min(longest, max(spare // 16, 1))
    costs = 4 * occurrences
    if longest < len(stream):
        cells = np.array([job.most_cells(job.frequencies[low:high]).sum() for low, high in spans])
        costs = costs + 12 * cells
    for low, high in split_evenly(costs, spare * (0.4 if longest < len(stream) else 0.2)):
        yield from _count_band(job, stream, spans[low:high], longest, transform, threads)


def _index(segment: Array, first: int, stop: int, threads: int) -> tuple[Array, Array]:
    """Sort the positions of some words by word, and return them and where each word's start."""
    from pmikit.counts import kernels

    threads = min(threads, 1 + len(segment) // (STRETCH + 16 * (stop - first)))
    cuts = np.linspace(0, len(segment), threads + 1).astype(int).tolist()
    tallies = np.zeros((threads, stop - first), np.int64)

    def tally(n: int) -> None:
        kernels.tally_rows(segment[cuts[n] : cuts[n + 1]], first, tallies[n])

    list(in_threads(tally, range(threads), threads))
    starts = edges(tallies.sum(axis=0))
    cursors, positions = tallies.cumsum(axis=0) - tallies + starts[:-1], np.empty(starts[-1], "u4")

    def scatter(n: int) -> None:
        kernels.index_rows(segment[: cuts[n + 1]], cuts[n], first, cursors[n], positions)

    list(in_threads(scatter, range(threads), threads))
    return positions, starts


def _count_band(
    job: Job,
    stream: Array,
    spans: list[Span],
    longest: int,
    transform: Callable[[Block], R],
    threads: int,
) -> Iterator[R]:
    from pmikit.counts import kernels

    first, stop = spans[0][0], spans[-1][1]
    stream = stream.view()
    stream.flags.writeable = False  # so that one compiled kernel serves memory and files
    carried: dict[Span, Block] = {}

    def add(base: int, positions: Array, starts: Array, span: Span) -> Block:
        low, high = span
        size = int(job.most_cells(job.frequencies[low:high]).sum()) + 1
        indptr = np.zeros(high - low + 1, np.int64)
        indices, sums = np.empty(size, np.int32), np.empty(size, np.int64)
        old = carried.pop(span, None) or Block(low, job.width, indptr.copy(), indices, sums)
        kernels.count_rows(
            stream,
            base,
            positions,
            starts[low - first : high - first + 1],
            (job.window.left, job.window.right),
            job.width,
            job.places,
            (old.indptr, old.indices, old.data),
            (indptr, indices, sums),
        )
        return Block(low, job.width, indptr, indices[: indptr[-1]], sums[: indptr[-1]])

    for base in range(0, len(stream), longest):
        positions, starts = _index(stream[base : base + longest], first, stop, threads)
        count = partial(add, base, positions, starts)
        if base + longest < len(stream):
            for span, block in zip(spans, in_threads(count, spans, threads), strict=True):
                carried[span] = block
        else:
            finish = partial(_finish, job, transform, count)
            yield from in_threads(finish, spans, threads, current().ahead(BLOCK_BYTES))
        del count, positions
        release(stream)


def _finish(
    job: Job, transform: Callable[[Block], R], count: Callable[[Span], Block], span: Span
) -> R:
    return transform(job.finished(count(span)))
