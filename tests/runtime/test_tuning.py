import sys

from pmikit.runtime import tuning


def test_a_lone_job_must_be_larger_to_load_numba_but_not_to_use_it(monkeypatch):
    steps = 1.5 * tuning.SMALL_JOB
    monkeypatch.setitem(sys.modules, "numba", None)
    with tuning.lone_job():
        assert tuning.worth_compiling(steps)
    monkeypatch.delitem(sys.modules, "numba")
    with tuning.lone_job():
        assert not tuning.worth_compiling(steps)
        assert tuning.worth_compiling(tuning.LONE_JOB_TIMES * steps)
    assert tuning.worth_compiling(steps)
