import os
import subprocess
import sys
from pathlib import Path

import pytest

from pmikit.runtime import in_use
from pmikit.runtime.scratch_folder import scratch_folder


@pytest.mark.parametrize("on_windows", sorted({in_use.ON_WINDOWS, True}))
def test_only_a_killed_jobs_scratch_folder_is_removed(tmp_path, monkeypatch, on_windows):
    monkeypatch.setattr(in_use, "ON_WINDOWS", on_windows)
    (tmp_path / "pmikit-notes").mkdir()
    killed = (
        "import os, sys; from pmikit.runtime.scratch_folder import scratch_folder\n"
        f"from pmikit.runtime import in_use; in_use.ON_WINDOWS = {on_windows}\n"
        "folder = scratch_folder(sys.argv[1]); os.kill(os.getpid(), 9)"
    )
    live = scratch_folder(str(tmp_path))
    with live:
        subprocess.run([sys.executable, "-c", killed, tmp_path], check=False)
        assert len(os.listdir(tmp_path)) == 3
        with scratch_folder(str(tmp_path)):
            pass
        assert set(os.listdir(tmp_path)) == {"pmikit-notes", Path(live.name).name}
