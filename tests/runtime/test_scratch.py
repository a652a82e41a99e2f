import pickle
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.core.arrays import is_mapped
from pmikit.core.errors import FileError
from pmikit.runtime.scratch import SpillStore, Spool, Stored, fetch, mapped


@given(st.lists(st.integers(0, 4000), max_size=6))
def test_a_spool_returns_what_it_was_given_and_leaves_no_file(tmp_path, lengths):
    parts = [np.arange(length) for length in lengths]
    with pmikit.resources(memory=48 * 2**15, scratch=tmp_path):
        spool = Spool(np.int64)
        for part in parts:
            spool.add(part)
        if sys.platform != "win32":  # where even a temporary file has a name
            assert not [path for path in tmp_path.rglob("*") if path.is_file()]
        whole = spool.finish()
    assert not list(tmp_path.iterdir())
    assert whole.tolist() == [n for length in lengths for n in range(length)]
    assert is_mapped(whole) == (8 * sum(lengths) > 2**15)


def test_a_shelf_keeps_one_file_where_it_is_told(tmp_path):
    arrays = [np.arange(n, n + 12.0).reshape(4, 3) for n in range(5)]
    with pmikit.resources(scratch=tmp_path):
        store = SpillStore(200)
        held = [store.put(array) for array in arrays]
        assert [isinstance(one, Stored) for one in held] == [False, False, True, True, True]
        assert len(list(tmp_path.glob("*/*"))) == 1
        for one, array in zip(pickle.loads(pickle.dumps(held)), arrays, strict=True):
            assert (fetch(one[1:3]) == array[1:3]).all()
            assert (mapped(one) == array).all()
    assert not list(tmp_path.iterdir())


def test_stored_rows_pass_two_to_the_31(tmp_path):
    np.memmap(tmp_path / "sparse", np.int32, "w+", shape=(2**31 + 9,))[-2:] = 7, 8
    stored = Stored(str(tmp_path / "sparse"), 4, "<i4", (2**31 + 8,))
    assert fetch(stored[2**31 + 5 :]).tolist() == [0, 7, 8]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, ValueError])
def test_scratch_is_removed_on_failure(tmp_path, failure):
    with pytest.raises(failure), pmikit.resources(scratch=tmp_path):
        SpillStore(0).put(np.ones(3))
        raise failure
    assert not list(tmp_path.iterdir())


def test_a_scratch_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with (
        pytest.raises(FileError, match=r"cannot make a scratch folder in .*file"),
        pmikit.resources(scratch=tmp_path / "file"),
    ):
        SpillStore(0).put(np.ones(3))
