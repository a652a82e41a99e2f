"""Score cells and sort them into tiles in native code. The readable twins are in `tiles`."""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array
from pmikit.runtime.jit import kernel, prefetch

AHEAD = 16  # cells


@kernel
def above_chance(
    counts: tuple[Array, Array, Array],
    masses: tuple[Array, Array],
    total: float,
    ratios: tuple[Array, Array, Array],
) -> None:
    """Keep the cells that are seen more than expected, with the ratio of the two.

    `counts` and `ratios` are (indptr, indices, data). `masses` are of these rows and all columns.
    """
    (ends, columns, seen), (kept_ends, kept_columns, kept), written = counts, ratios, 0
    for row in range(len(ends) - 1):
        mass = masses[0][row]
        for cell in range(np.uint64(ends[row]), np.uint64(ends[row + 1])):
            ratio = np.float32(seen[cell] * total / (mass * masses[1][np.uint64(columns[cell])]))
            kept_columns[np.uint64(written)], kept[np.uint64(written)] = columns[cell], ratio
            written += int(ratio > 1)
        kept_ends[row + 1] = written


@kernel
def by_bands(
    cells: tuple[Array, Array, Array], cuts: Array, lengths: Array, values: Array, columns: Array
) -> None:
    """Write some rows' cells a band of columns at a time, counting columns from the band's start.

    `lengths` gets the cells of each band and row.
    """
    (ends, indices, data), written = cells, np.uint64(0)
    for band in range(len(cuts) - 1):
        low, high = cuts[band], cuts[band + 1]
        for row in range(len(ends) - 1):
            # Until its own band comes, a row's last length says how far the row has got.
            cell = start = np.uint64(ends[row] + lengths[-1, row])
            while cell < np.uint64(ends[row + 1]) and indices[cell] < high:
                values[written], columns[written] = data[cell], indices[cell] - low
                cell, written = cell + np.uint64(1), written + np.uint64(1)
            lengths[-1, row] += cell - start
            lengths[band, row] = cell - start


@kernel
def tally_columns(indices: Array, lengths: Array) -> None:
    """Add the number of cells in each column to `lengths`."""
    for column in indices:
        lengths[np.uint64(column)] += 1


@kernel
def scatter(
    part: tuple[Array, Array, Array, Array], cursors: Array, values: Array, rows: Array
) -> None:
    """Write each cell's value and row where its column's cursor is, and move that on."""
    names, ends, columns, data = part
    last = len(columns) - 1
    for n in range(len(names)):
        for cell in range(ends[n], ends[n + 1]):
            coming = cursors[np.uint64(columns[np.uint64(min(cell + AHEAD, last))])]
            prefetch(values, coming)
            prefetch(rows, coming)
            column = np.uint64(columns[np.uint64(cell)])
            at = np.uint64(cursors[column])
            values[at], rows[at] = data[np.uint64(cell)], names[n]
            cursors[column] += 1
