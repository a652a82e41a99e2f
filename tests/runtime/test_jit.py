import os
import subprocess
import sys

import pytest

MODULE = """
from pmikit.runtime.jit import kernel

@kernel
def double(n):
    return 2 * n
"""


@pytest.mark.parametrize("user_cache", [True, False])
def test_kernels_run_where_the_package_cannot_be_written_to(tmp_path, user_cache):
    (tmp_path / "locked.py").write_text(MODULE)
    (tmp_path / "__pycache__").touch()  # a file in the folder's place stops even root
    home = tmp_path / ("home" if user_cache else "__pycache__")
    env = {**os.environ, "HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    command = [sys.executable, "-c", "import locked; print(locked.double(21))"]
    assert subprocess.check_output(command, cwd=tmp_path, env=env, text=True) == "42\n"
    assert bool(list(tmp_path.rglob("*.nbi"))) == user_cache


def test_a_cached_kernel_runs_without_loading_the_compiler(tmp_path):
    (tmp_path / "kept.py").write_text("import numpy" + MODULE.replace("2 * n", "numpy.ones(n) * 2"))
    program = "import kept, sys; print(kept.double(3).sum(), 'numba.np.arraymath' in sys.modules)"
    command = [sys.executable, "-c", program]
    runs = [subprocess.check_output(command, cwd=tmp_path, text=True) for _ in range(2)]
    assert runs == ["6.0 True\n", "6.0 False\n"]
