"""Let rare words borrow from words that are both spelled and used alike.

A family is the words that share a run of four or six characters, counting the word's two ends as
characters. Each word moves towards the mean direction of the rest of each of its families, in
proportion to its cosine with that direction. So *otter* borrows from *otters*, but *prague* takes
nothing from *sprague*: spelling only strengthens a likeness that the contexts already show.

A word also moves towards the mean of the words that end in the same two letters. In most languages
that mean says little about the subject, and much about the grammar: *quelled* is a past tense.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pmikit.core.arrays import Array, edges, library, on_gpu, on_same_device, row_norms
from pmikit.core.labels import Labels
from pmikit.fit.gpu.table import GpuTable
from pmikit.fit.panels import each_panel, lengths_of, total
from pmikit.fit.svd.tiles import is_large
from pmikit.runtime.workspace import current, in_threads

RUNS = (4, 6)
STRENGTH = 4.0
HALF_WAY = 100  # the weight is √(HALF_WAY / (HALF_WAY + frequency))
ENDING, SHORTEST_STEM = 2, 2  # characters
ENDING_PRIOR = 10  # the mean of a rare ending is shrunk, as if so many more words were at zero
_MIX = np.uint64(0x9E3779B97F4A7C15)


def _characters(words: Labels, eligible: Array) -> tuple[Array, Array, Array]:
    """Return the code points, with a zero around each word; each one's word; and who may borrow."""
    text = "\0" + "\0".join(words) + "\0"
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    owners = np.cumsum(codes == 0, dtype=np.int32) - 1
    eligible = np.append(eligible, False)
    eligible[owners[(codes >= ord("0")) & (codes <= ord("9"))]] = False
    return codes, owners, eligible


def families(words: Labels, eligible: Array) -> tuple[Array, Array]:
    """Return where each family starts, and the members. A word with a digit is in none."""
    codes, owners, eligible = _characters(words, eligible)

    def runs_of(length: int) -> tuple[Array, Array]:
        hashes = codes.astype(np.uint64)
        for n in range(1, length):
            hashes = (hashes[:-1] ^ (hashes[:-1] >> np.uint64(31))) * _MIX + codes[n:]
        first = owners[: len(hashes)]
        inside = (first == owners[length - 2 :][: len(hashes)]) & eligible[first]
        return hashes[inside] * _MIX + np.uint64(length), first[inside]

    def in_range(n: int) -> tuple[Array, Array]:
        chosen = np.flatnonzero(ranges == n)
        return _grouped(runs[chosen], members[chosen])

    threads = current().threads
    runs, members = map(np.concatenate, zip(*in_threads(runs_of, RUNS, threads), strict=True))
    ranges = (runs >> np.uint64(60)).astype(np.uint8)
    sizes, grouped = zip(*in_threads(in_range, range(16), threads), strict=True)
    return edges(np.concatenate(sizes)), np.concatenate(grouped)


def endings(words: Labels, eligible: Array) -> tuple[Array, Array]:
    """Return the families of words that end alike, as `families` does."""
    codes, _, eligible = _characters(words, eligible)
    ends = np.flatnonzero(codes == 0)
    members = np.flatnonzero(eligible[:-1] & (np.diff(ends) > ENDING + SHORTEST_STEM))
    keys = sum(codes[ends[members + 1] - n - 1].astype(np.int64) << 21 * n for n in range(ENDING))
    sizes, members = _grouped(np.asarray(keys), members.astype(np.int32))
    return edges(sizes), members


def _grouped(runs: Array, members: Array) -> tuple[Array, Array]:
    """Return the size of each family of two or more, and the members."""
    order = np.argsort(runs)
    runs, members = runs[order], members[order]
    new_run = np.ones(len(runs), bool)
    new_run[1:] = runs[1:] != runs[:-1]
    members = np.sort(np.cumsum(new_run) << 32 | members).astype(np.int32)  # in order in each run
    once = new_run | (np.diff(members, prepend=-1) != 0)
    sizes = np.diff(np.flatnonzero(new_run[once]), append=np.count_nonzero(once))
    return sizes[sizes > 1], members[once][np.repeat(sizes > 1, sizes)]


def _gate(own: Array, others: Array) -> Array:
    along, squared = (others * own).sum(axis=1), (others * others).sum(axis=1)
    return np.where(squared > 1e-6, np.maximum(along, 0) / np.maximum(squared, 1e-6), 0)


def borrow_plainly(
    rows: Array, families: tuple[Array, Array, Array], pulls: Array, gated: bool, out: Array
) -> None:
    """The readable twin of `kernels.borrow`."""
    starts, members, weights = families
    for family, weight in enumerate(weights):
        words = members[starts[family] : starts[family + 1]]
        others, shares = rows[words].sum(axis=0) - rows[words], weight * pulls[words]
        if gated:
            shares *= _gate(rows[words], others)
        out[words] += shares[:, None] * others


def _borrow_on_gpu(
    rows: Array, families: tuple[Array, Array, Array], pulls: Array, gated: bool, out: Array
) -> None:
    starts, members, weights = (on_same_device(rows, part) for part in families)
    table = GpuTable(0, len(rows), starts, members, library(rows).ones(len(members), np.float32))
    sums, family = table.times(rows), table.rows()
    shares = weights[family] * on_same_device(rows, pulls)[members]
    for first in range(0, len(members) * gated, len(rows)):
        some = slice(first, first + len(rows))
        own = rows[members[some]]
        shares[some] *= _gate(own, sums[family[some]] - own)
    by_word = replace(table, data=shares).transposed()
    out += by_word.times(sums) - by_word.row_sums(by_word.data)[:, None] * rows


def _borrow(
    rows: Array, families: tuple[Array, Array, Array], pulls: Array, gated: bool, out: Array
) -> None:
    """Let each thread borrow for its own words, so that their sums keep their order."""
    if on_gpu(rows):
        return _borrow_on_gpu(rows, families, pulls, gated, out)
    if not is_large((len(rows), len(rows))):
        return borrow_plainly(rows, families, pulls.astype(np.float32), gated, out)
    from pmikit.fit.kernels import borrow

    threads = min(current().threads, 4)  # each adds up every family, so more gain nothing
    owners = np.arange(len(rows)) * threads // len(rows)
    shares = [np.where(owners == n, pulls, 0).astype(np.float32) for n in range(threads)]
    list(in_threads(lambda share: borrow(rows, families, share, gated, out), shares, threads))


def blend(
    matrix: Array, words: Labels, frequencies: Array, weight: float, ending: float = 0
) -> None:
    """Turn each row of `matrix` towards its families, in place. Its length stays the same."""
    lengths, height = lengths_of(matrix), len(matrix)
    filled = lengths > 0
    starts, members = families(words, filled)
    if not (len(members) or ending):
        return
    pulls = weight * np.sqrt(HALF_WAY / (HALF_WAY + frequencies))
    # All vectors lean one way. Take that out, or any two words would look alike enough to borrow.
    divisors, moved = (
        on_same_device(matrix, np.where(filled, lengths, 1)[:, None]),
        np.empty_like(matrix),
    )
    lengths = on_same_device(matrix, lengths)

    def direct(span: slice) -> Array:
        sums: Array = np.divide(matrix[span], divisors[span], out=moved[span]).sum(axis=0)
        return sums

    mean = on_same_device(matrix, (total(direct, matrix) / max(filled.sum(), 1)).astype(np.float32))

    def offset(span: slice) -> None:
        rows = np.subtract(moved[span], mean, out=matrix[span])
        rows /= np.maximum(row_norms(rows), 1e-3)[:, None]

    each_panel(offset, matrix)
    sizes = np.diff(starts)
    weights = (sizes**-0.5).astype(np.float32)  # a small family says more
    totals = np.maximum(np.bincount(members, np.repeat(weights, sizes), height), 1e-9)
    _borrow(matrix, (starts, members, weights), STRENGTH * pulls / totals, True, moved)
    if ending:
        starts, members = endings(words, filled)
        weights = (1 / (np.diff(starts) - 1 + ENDING_PRIOR)).astype(np.float32)
        _borrow(matrix, (starts, members, weights), ending * pulls, False, moved)

    def restore(span: slice) -> None:
        scale = lengths[span] / np.maximum(row_norms(moved[span]), 1e-12)
        np.multiply(moved[span], scale[:, None], out=matrix[span])

    each_panel(restore, matrix)
