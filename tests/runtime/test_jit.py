import errno
import importlib.util
import itertools
import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from numba.core import event

from pmikit.runtime import jit

MODULE = """
from pmikit.runtime.jit import kernel

@kernel
def _double(n):
    return 2 * n

@kernel
def add_double(out, n):
    out[0] += _double(n)
    if n < 0:
        raise ValueError("negative")
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Load the kernels afresh, as a new process would, and tell whether one had to be compiled."""
    (tmp_path / "kernels.py").write_text(MODULE)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr("numba.misc.appdirs.user_cache_dir", lambda *_, **__: f"{tmp_path}/home/c")

    def call():
        spec = importlib.util.spec_from_file_location("kernels", tmp_path / "kernels.py")
        monkeypatch.setitem(sys.modules, "kernels", module := importlib.util.module_from_spec(spec))
        spec.loader.exec_module(module)
        with event.install_recorder("numba:compile") as compiled:
            module.add_double(out := np.zeros(1), 21)
        assert out[0] == 42
        return "compiled" if compiled.buffer else "loaded"

    return call


@pytest.mark.parametrize("user_cache", [True, False])
def test_kernels_run_where_the_package_cannot_be_written_to(run, tmp_path, user_cache):
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    if not user_cache:
        (tmp_path / "home").touch()
    assert [run(), run()] == ["compiled", "loaded" if user_cache else "compiled"]


@pytest.mark.parametrize("files", ["*.nbi", "*.nbc"])
def test_a_damaged_cache_is_compiled_again_and_mended(run, tmp_path, files):
    run()
    (path,) = tmp_path.rglob(files)
    os.truncate(path, 30)
    assert [run(), run()] == ["compiled", "loaded"]


def test_kernels_run_when_the_disk_is_full(run, tmp_path, monkeypatch):
    def full(*paths):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "replace", full)
    assert run() == "compiled"
    assert not list(tmp_path.rglob("*.nb?"))


def test_a_kernel_that_raises_is_not_run_again(run):
    run()
    with pytest.raises(ValueError, match="negative"):
        sys.modules["kernels"].add_double(out := np.zeros(1), -1)
    assert out[0] == -2


def test_arguments_share_a_kernel_exactly_when_numba_gives_them_one_type():
    square = np.zeros((2, 2))
    arrays = [square, square[:1], square.T, square[0], square[:, 0], square.astype(np.float32)]
    arrays.append(np.frombuffer(bytes(16)))
    values = [*arrays, 1, -1, 2**63, 1.0, True, np.int32(1), None, (square, 1), (square.T, 1)]
    for a, b in itertools.combinations(values, 2):
        assert (jit._kind(a) == jit._kind(b)) == (numba.typeof(a) == numba.typeof(b)), (a, b)


def test_scipy_is_kept_from_numba_and_can_still_be_used(tmp_path):
    (tmp_path / "job.py").write_text(f"""{MODULE}
import sys, numpy
from pmikit.runtime.lean_imports import keep_numba_lean
keep_numba_lean()
add_double(out := numpy.zeros(1), 21)
assert "scipy.linalg" not in sys.modules
import numba, scipy.linalg
print(scipy.linalg.norm(out), numba.njit(lambda a: a @ a)(out))
""")
    assert subprocess.check_output([sys.executable, tmp_path / "job.py"]).split() == [
        b"42.0",
        b"1764.0",
    ]
