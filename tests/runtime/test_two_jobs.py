import stat
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from pmikit.model.checkpoints import checkpoints
from pmikit.runtime import workspace
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.workspace import current, in_workspace


def blas_threads():
    return {one["num_threads"] for one in threadpool_info() if one["user_api"] == "blas"}


def test_blas_is_limited_until_the_last_job_ends():
    with threadpool_limits(2, "blas"):
        before, first, second = blas_threads(), one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() <= {1}
        assert blas_threads() == before


def test_the_threads_of_a_job_get_one_scratch_folder(monkeypatch):
    both, make = threading.Barrier(2), workspace.scratch_folder

    def slowly(parent):
        with suppress(threading.BrokenBarrierError):
            both.wait(0.1)
        made.append(make(parent))
        return made[-1]

    made = []
    monkeypatch.setattr(workspace, "scratch_folder", slowly)
    with in_workspace(), ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda job: job.scratch, [current()] * 2))
    assert len(made) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or groups")
def test_scratch_and_checkpoints_are_private(tmp_path):
    with in_workspace(scratch=str(tmp_path)), checkpoints(tmp_path / "m", None) as kept:
        folders = current().scratch, kept.scratch.parent
        assert [stat.S_IMODE(folder.stat().st_mode) for folder in folders] == [0o700, 0o700]
