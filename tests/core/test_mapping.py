import mmap
import sys

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from pmikit.core.arrays import mapping_of, release
from pmikit.core.mapping import map_array, map_npy, open_to_map

SHAPES = arrays.array_shapes(min_dims=0, max_dims=3, min_side=0, max_side=20)


@given(arrays.arrays(st.sampled_from(["u1", "<i4", ">i8", "<f4"]), SHAPES), st.sampled_from("CF"))
def test_an_array_is_as_numpy_saved_it(tmp_path_factory, array, order):
    np.save(path := tmp_path_factory.mktemp("npy") / "a.npy", np.asarray(array, order=order))
    found = map_npy(path)
    np.testing.assert_array_equal(found, array, strict=True)
    assert not found.flags.writeable


@pytest.mark.parametrize("offset", [0, 8, mmap.ALLOCATIONGRANULARITY, 70_000])
@pytest.mark.parametrize("length", [0, 1, 9_000])
def test_an_array_may_start_anywhere_and_outlasts_its_pages(tmp_path, offset, length):
    np.arange(30_000, dtype=np.int32).tofile(path := tmp_path / "numbers")
    with open_to_map(path) as file:
        found = map_array(file, np.int32, (length,), offset)
    release(found)
    assert found.tolist() == list(range(offset // 4, offset // 4 + length))
    if length:
        assert (mapping_of(found).filename, mapping_of(found).offset) == (str(path), offset)


def test_a_short_file_and_an_array_of_objects_are_refused(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([{}, {}]))
    np.save(short := tmp_path / "short.npy", np.arange(5000))
    short.write_bytes(short.read_bytes()[:-1])
    for name, fault in ("objects.npy", "plain values"), ("short.npy", "shorter"):
        with pytest.raises(ValueError, match=fault):
            map_npy(tmp_path / name)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lists mappings in this way")
def test_no_file_stays_open_and_the_last_view_ends_the_mapping(tmp_path):
    np.save(path := tmp_path / "a.npy", np.arange(5000))
    process, view = psutil.Process(), map_npy(path)[-2:]
    assert str(path) not in [file.path for file in process.open_files()]
    assert str(path) in [one.path for one in process.memory_maps()]
    assert view.tolist() == [4998, 4999]
    del view
    assert str(path) not in [one.path for one in process.memory_maps()]


@pytest.mark.skipif(sys.platform == "win32" or sys.version_info >= (3, 13), reason="Python maps it")
def test_a_kept_error_holds_no_pages_of_a_mapping_that_failed(tmp_path):
    (path := tmp_path / "numbers").write_bytes(bytes(8))
    with path.open("ab") as unreadable, pytest.raises(PermissionError) as caught:
        map_array(unreadable, np.uint8, (8,))
    held = [one for one in caught.traceback[-1].locals.values() if isinstance(one, mmap.mmap)]
    assert [pages.closed for pages in held] == [True]
