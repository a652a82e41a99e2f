"""Let rare words borrow from words that are both spelled and used alike.

A family is the words that share a run of four or six characters, counting the word's two ends as
characters. Each word moves towards the mean direction of the rest of each of its families, in
proportion to its cosine with that direction. So *otter* borrows from *otters*, but *prague* takes
nothing from *sprague*: spelling only strengthens a likeness that the contexts already show.
"""

from __future__ import annotations

import numpy as np

from pmikit.arrays import Array, chunks, edges, row_norms
from pmikit.labels import Labels
from pmikit.runtime.tuning import worth_compiling

RUNS = (4, 6)
STRENGTH = 4.0
HALF_WAY = 100  # the weight is √(HALF_WAY / (HALF_WAY + frequency))
_MIX = np.uint64(0x9E3779B97F4A7C15)


def families(words: Labels, eligible: Array) -> tuple[Array, Array]:
    """Return where each family starts, and the members. A word with a digit is in none."""
    text = "\0" + "\0".join(words) + "\0"
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    owners = np.cumsum(codes == 0, dtype=np.int32) - 1
    eligible = np.append(eligible, False)
    eligible[owners[(codes >= ord("0")) & (codes <= ord("9"))]] = False
    keys, hashes = [], codes.astype(np.uint64)
    for length in range(2, max(RUNS) + 1):
        hashes = (hashes[:-1] ^ (hashes[:-1] >> np.uint64(31))) * _MIX + codes[length - 1 :]
        if length in RUNS:
            first = owners[: len(hashes)]
            inside = (first == owners[length - 2 :][: len(hashes)]) & eligible[first]
            keys.append((hashes[inside] * _MIX + np.uint64(length), first[inside]))
    runs, members = (np.concatenate(column) for column in zip(*keys, strict=True))
    order = np.argsort(runs, kind="stable")
    runs, members = runs[order], members[order]
    new_run = np.ones(len(runs), bool)
    new_run[1:] = runs[1:] != runs[:-1]
    once = new_run | (np.diff(members, prepend=-1) != 0)
    sizes = np.diff(np.flatnonzero(new_run[once]), append=np.count_nonzero(once))
    return edges(sizes[sizes > 1]), members[once][np.repeat(sizes > 1, sizes)]


def borrow_plainly(rows: Array, starts: Array, members: Array, weights: Array, out: Array) -> None:
    """The readable twin of `kernels.borrow`."""
    for family, weight in enumerate(weights):
        words = members[starts[family] : starts[family + 1]]
        others = rows[words].sum(axis=0) - rows[words]
        along, squared = (others * rows[words]).sum(axis=1), (others * others).sum(axis=1)
        shares = np.where(squared > 1e-6, np.maximum(along, 0) / np.maximum(squared, 1e-6), 0)
        out[words] += weight * shares[:, None] * others


def blend(matrix: Array, words: Labels, frequencies: Array, weight: float) -> None:
    """Turn each row of `matrix` towards its families, in place. Its length stays the same."""
    lengths = row_norms(matrix)
    filled = lengths > 0
    starts, members = families(words, filled)
    if not len(members):
        return
    sizes = np.diff(starts)
    weights = (sizes**-0.5).astype(np.float32)  # a small family says more
    totals = np.bincount(members, np.repeat(weights, sizes), len(matrix))
    pull = weight * STRENGTH * np.sqrt(HALF_WAY / (HALF_WAY + frequencies))
    pull = (pull / np.maximum(totals, 1e-9)).astype(np.float32)
    # All vectors lean one way. Take that out, or any two words would look alike enough to borrow.
    matrix /= np.where(filled, lengths, 1)[:, None]
    mean = (matrix.sum(axis=0, dtype=np.float64) / filled.sum()).astype(np.float32)
    matrix -= mean
    offsets = np.maximum(row_norms(matrix), 1e-3)
    matrix /= offsets[:, None]
    borrowed = np.zeros_like(matrix)
    if worth_compiling(20 * len(members)):
        from pmikit.vectors.kernels import borrow

        borrow(matrix, starts, members, weights, borrowed)
    else:
        borrow_plainly(matrix, starts, members, weights, borrowed)
    for start, rows in chunks(matrix):
        some = slice(start, start + len(rows))
        rows *= offsets[some, None]
        rows += mean
        rows += borrowed[some] * pull[some, None]
        rows *= (lengths[some] / np.maximum(row_norms(rows), 1e-12))[:, None]
