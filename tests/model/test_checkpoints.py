import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import reference

import pmikit
from pmikit.fit.svd import factors
from pmikit.model import build, checkpoints

ARGUMENTS = ["build", "text.txt", "-o", "model", "--dim", "4", "--max-words", "60"]
KILL = 9  # Windows has no such signal, but `os.kill` ends a process there just as abruptly

# A build in a process of its own, which sends itself a signal when it reaches some function.
STOPPED_BUILD = """
import os, signal, sys
from pmikit.cli.main import main
from pmikit.model import build, checkpoints
from pmikit.runtime.scratch import SpillStore
from pmikit.fit.svd import factors
import numpy

NUMBER = int(sys.argv[2])

def stop(*_, **__):
    SpillStore(0).put(numpy.zeros(9))
    os.kill(os.getpid(), NUMBER) if NUMBER == 9 else signal.raise_signal(NUMBER)

signal.signal(signal.SIGINT, signal.default_int_handler)
checkpoints.LONG_BUILD_TOKENS = factors.EXACT_CELLS = 0
setattr(build, sys.argv[1], stop)
del sys.argv[1:3]
main()
"""


@pytest.fixture(autouse=True)
def long_build(cli, monkeypatch):
    monkeypatch.setattr(checkpoints, "LONG_BUILD_TOKENS", 0)
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    units = reference.topical_units(0, units=200)
    Path("text.txt").write_text("".join(" ".join(unit) + "\n" for unit in units))


def stopped(function, number, *extra):
    command = [sys.executable, "-c", STOPPED_BUILD, function, str(int(number)), *ARGUMENTS, *extra]
    return subprocess.run(command, capture_output=True, check=False).returncode


def assert_built_afresh(**options):
    fresh = pmikit.build("text.txt", dim=4, max_words=60, **options)
    assert pmikit.load("model").vectors.matrix.tobytes() == fresh.vectors.matrix.tobytes()
    assert sorted(os.listdir()) == ["model", "text.txt"]


@pytest.mark.parametrize(
    ("function", "number", "resumed"),
    [
        ("read_inputs", KILL, []),
        ("checked_dim", signal.SIGTERM, ["corpus"]),
        ("embed", KILL, ["corpus", "counts"]),
    ],
)
def test_the_same_command_goes_on_after_a_kill(cli, monkeypatch, function, number, resumed):
    status = stopped(function, number)
    assert status == -number if os.name == "posix" else status in (KILL, 3)  # 3 is C's default
    assert bool(list(Path().glob(".model.building-*/scratch/*"))) == (number == KILL)
    with monkeypatch.context() as patch:
        if "corpus" in resumed:
            patch.delattr(build, "read_inputs")
        if "counts" in resumed:
            patch.delattr(checkpoints.CachedTable, "of")
        notes = cli(*ARGUMENTS).err
    assert [stage for stage in ("corpus", "counts") if f"its saved {stage}" in notes] == resumed
    assert_built_afresh()


def test_only_stages_that_still_hold_are_used(cli, tmp_path_factory):
    stopped("embed", KILL)
    (folder,), kept = Path().glob(".model.building-*"), tmp_path_factory.mktemp("kept") / "copy"
    shutil.copytree(folder, kept)

    notes = cli(*ARGUMENTS, "--alpha", "0.5").err
    assert ("its saved corpus" in notes, "its saved counts" in notes) == (True, False)

    shutil.copytree(kept, folder)
    os.truncate(next((folder / "cells").iterdir()), 10)
    assert "its saved counts" not in cli(*ARGUMENTS, "--overwrite").err
    assert_built_afresh()

    shutil.copytree(kept, folder)
    Path("text.txt").write_text(Path("text.txt").read_text().replace("w1 ", "w2 "))
    assert "continuing" not in cli(*ARGUMENTS, "--overwrite").err
    assert_built_afresh()


def test_a_recipe_with_no_refit_goes_on_from_its_scores(cli):
    stopped("embed", KILL, "--recipe", "quick")
    assert "its saved scores" in cli(*ARGUMENTS, "--recipe", "quick").err
    assert_built_afresh(recipe="quick")


def test_ctrl_c_leaves_nothing():
    assert stopped("embed", signal.SIGINT, "--scratch", "room") == 130
    assert (sorted(os.listdir()), os.listdir("room")) == (["room", "text.txt"], [])


def test_an_error_leaves_nothing(cli):
    assert "Lower --shift" in cli(*ARGUMENTS, "--shift", "15").error
    assert os.listdir() == ["text.txt"]


def test_two_builds_cannot_write_one_model(cli):
    with checkpoints.checkpoints(Path("model").resolve(), None):
        assert "another build is writing" in cli(*ARGUMENTS).error
