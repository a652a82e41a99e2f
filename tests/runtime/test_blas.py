"""Apple's Accelerate is limited for each thread by itself, so no thread may be missed."""

import os
import platform
import subprocess
import sys
import threading

import pytest

import pmikit
from pmikit.runtime import blas
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.workspace import in_threads

MANY, ONE = 0, 1  # as in Apple's thread_api.h
HAS_THE_SETTING = sys.platform == "darwin" and int(platform.mac_ver()[0].split(".")[0]) >= 15


class Accelerate(threading.local):
    model = MANY

    def BLASGetThreading(self):
        return self.model

    def BLASSetThreading(self, model):
        self.model = model


@pytest.fixture
def threading_model(monkeypatch):
    """Ask the real library where there is one, and otherwise a stand-in."""
    if not HAS_THE_SETTING:
        stand_in = Accelerate()
        monkeypatch.setattr(blas, "_accelerate", lambda: stand_in)
    return blas._accelerate().BLASGetThreading


def test_the_limit_holds_in_a_job_and_its_threads_and_is_then_lifted(threading_model):
    before = threading_model()
    with one_blas_thread():
        with one_blas_thread():
            assert set(in_threads(lambda _: threading_model(), range(8), 3)) == {ONE}
        assert threading_model() == ONE
    assert threading_model() == before


@pytest.mark.parametrize("recipe", [{}, {"recipe": "textbook"}])
def test_every_thread_of_a_fit_is_limited(threading_model, english, recipe):
    model, seen = pmikit.build(english, max_words=1500, vectors=False, **recipe), set()
    in_fit = os.path.join("pmikit", "fit", "")

    def watch(frame, event, _):
        file, here = frame.f_code.co_filename, threading.current_thread() is threading.main_thread()
        if event == "call" and ("linalg" in file if here else in_fit in file):
            seen.add((here, threading_model()))

    pytest.importorskip("scipy.linalg")  # so that only its work is watched
    threading.setprofile(watch)
    sys.setprofile(watch)
    try:
        model.embed(dim=8, threads=2)
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    assert seen == {(True, ONE), (False, ONE)}


def test_the_command_sets_the_limits_before_numpy_reads_them():
    code = """if True:
        import os, sys
        from pmikit.cli.main import main
        def watch(event, arguments):
            if event == "import" and arguments[0] == "numpy":
                print(os.environ.get("VECLIB_MAXIMUM_THREADS"), os.environ["OPENBLAS_NUM_THREADS"])
        sys.addaudithook(watch)
        main()"""
    environment = {**os.environ, "VECLIB_MAXIMUM_THREADS": "8"}
    environment.pop("OPENBLAS_NUM_THREADS", None)
    command = [sys.executable, "-c", code, "info", "absent"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout.splitlines()[:1] == ["1 1"], done.stderr
