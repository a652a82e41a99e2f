from dataclasses import replace

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.counts import by_rows, kernels
from pmikit.counts.table import Block, StoredTable, stack
from pmikit.counts.window import Window
from pmikit.runtime import tuning
from pmikit.runtime.workspace import Workspace

ONE = np.ones(1, np.int64)


def job_of(units, **options):
    counts = pmikit.count(pmikit.Corpus.from_tokens(units), **options)
    table, selection = counts.table, counts.selection
    stream = by_rows.make_stream(table.tokens, selection.ranks, None)
    job = by_rows.Job(stream, counts.frequencies, table.window, counts.shape[1])
    return job, list(counts.words)


def dense(job):
    return stack(by_rows.count_blocks(job, lambda block: block)).to_scipy().toarray()


@pytest.fixture
def tuned(monkeypatch):
    monkeypatch.setattr(tuning, "SMALL_JOB", 0)


@given(
    st.lists(st.lists(st.sampled_from("abcdef"), min_size=2, max_size=9), min_size=1, max_size=5),
    st.integers(1, 4),
    st.integers(0, 4),
    st.integers(1, 12),
)
def test_segments_may_be_cut_anywhere(either_path, units, left, right, longest):
    job, words = job_of(units, left=left, right=right)
    expected = reference.count(units, words, left, right)
    assert (dense(replace(job, longest_segment=longest)) == expected).all()


@pytest.mark.parametrize(("threads", "spare"), [(1, 2**30), (3, 2**30), (1, 0)])
def test_any_bands_and_threads_give_the_same_counts(tuned, monkeypatch, threads, spare):
    units = reference.topical_units(0, units=300, words=150)
    job, words = job_of(units)
    bands, count_band = [], by_rows._count_band
    monkeypatch.setattr(by_rows, "BLOCK_CELLS", 500)
    monkeypatch.setattr(by_rows, "_count_band", lambda *a: bands.append(a[3]) or count_band(*a))
    monkeypatch.setattr(Workspace, "require", lambda *_: spare)
    monkeypatch.setattr(by_rows, "LEAST_STREAM_BYTES", 4000)
    with pmikit.resources(threads=threads):
        assert (dense(job) == reference.count(units, words)).all()
    assert spare or (len(bands) > 5 and bands[0] < len(job.stream) / 5)


def sparse_file(path, dtype, length):
    """A huge array that takes no room, on disk or in memory, but where it is written to."""
    return np.asarray(np.memmap(path, dtype, "w+", shape=(length,)))


@pytest.mark.parametrize(("base", "position"), [(2**31, 5), (2**31 + 9, 2**31 - 1)])
def test_positions_pass_two_to_the_31(tmp_path, base, position):
    at = base + position
    stream = sparse_file(tmp_path / "stream", np.int32, at + 9)
    stream[at - 1 : at + 2] = 1, 0, 2
    stream.flags.writeable = False
    cells = np.zeros(2, np.int64), np.zeros(4, np.int32), np.zeros(4, np.int64)
    positions, before = np.array([position], np.uint32), (cells[0].copy(), *cells[1:])
    kernels.count_rows(stream, base, positions, np.arange(2), (ONE, 7 * ONE), 3, 1, before, cells)
    assert Block(0, 3, cells[0], cells[1][:2], cells[2][:2]).to_scipy().toarray().tolist() == [
        [0, 1, 7]
    ]


def test_cell_numbers_pass_two_to_the_31(tmp_path):
    far = 2**31 + 3
    indices = sparse_file(tmp_path / "indices", np.int32, far + 2)
    data = sparse_file(tmp_path / "data", np.int8, far + 2)
    indices[far:], data[far:] = (0, 2), (4, 9)
    table = StoredTable(Block(0, 3, np.array([0, far, far + 2]), indices, data))
    assert table.row(1).tolist() == [4, 0, 9]


def test_rows_times_columns_and_sums_pass_two_to_the_31(either_path):
    width = 70_000
    frequencies = np.zeros(width, np.int64)
    frequencies[-2:] = 1
    stream = np.array([-1, width - 2, width - 1, -1], np.int32)
    job = by_rows.Job(stream, frequencies, Window(ONE, 2**40 * ONE), width)
    table = stack(by_rows.count_blocks(job, lambda block: block)).to_scipy()
    assert (table.nnz, table[width - 2, width - 1], table[width - 1, width - 2]) == (2, 2**40, 1)
