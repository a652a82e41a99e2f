import csv
import re
import signal
import subprocess
import sys
from unittest import mock

import numpy as np
import pytest

import pmikit
from pmikit.counts.window_table import WindowTable
from pmikit.runtime.workspace import current, in_threads

# VmHWM, unlike the figure of getrusage, does not start from the parent's size.
MEASURED = """
import sys
from pmikit.cli.main import run
status = run(sys.argv[1:])
print(*(line for line in open("/proc/self/status") if line.startswith("VmHWM")))
sys.exit(status)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_budget_that_a_refusal_names_is_kept_and_changes_nothing(tmp_path):
    ids = np.exp(np.random.default_rng(0).random((5000, 40)) * np.log(9000)).astype(int)
    text = tmp_path / "text.txt"
    text.write_text("".join(" ".join(f"w{n}" for n in row) + "\n" for row in ids))
    free = pmikit.build(text, dim=10, min_count=1)

    def build(budget):
        options = ["-o", tmp_path / "m", "--dim", "10", "--min-count", "1", "--memory", budget]
        command = [sys.executable, "-c", MEASURED, "build", text, *options]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    budget, refused = "20M", []
    while (done := build(budget)).returncode:
        stage, budget = re.search(
            r"error: (.*) needs .* Pass --memory (\d+M)", done.stderr
        ).groups()
        assert stage not in refused
        refused.append(stage)
    assert refused in (["reading"], ["reading", "the SVD"])
    assert int(done.stdout.split()[-2]) / 1024 <= 1.1 * int(budget[:-1])
    assert pmikit.load(tmp_path / "m").vectors.matrix.tobytes() == free.vectors.matrix.tobytes()


def test_an_inner_block_inherits_and_the_outer_one_returns():
    with pmikit.resources(threads=3, memory="8G"):
        with pmikit.resources(threads=1):
            assert (current().threads, current().budget) == (1, 2**33)
        assert current().threads == 3
    assert current().settings.memory is None


def test_the_library_leaves_the_process_as_it_is(tmp_path, either_path):
    def state():
        return csv.field_size_limit(), sys.getswitchinterval(), signal.getsignal(signal.SIGTERM)

    def texts():
        for _ in range(3):
            during.append(state())
            yield "strong tea " * 100_000

    before, during = state(), []
    (tmp_path / "long.csv").write_text(f'id,text\n1,"{"tea " * 50_000}\nrum"\n')
    with pmikit.resources(threads=2):
        assert pmikit.read(tmp_path / "long.csv").token_count == 50_001
        pmikit.Corpus.from_texts(texts())
    assert {*during, state()} == {before} and before[0] == 131_072


@pytest.mark.parametrize("stage", ["counts", "scores", "subcorpus"])
def test_a_lazy_value_keeps_the_budget_of_its_block(english, stage):
    with pmikit.resources(memory="64G"):
        counts = pmikit.count(english)
        model = pmikit.build(english, vectors=False)
    budgets = []
    lazy = {"counts": counts, "scores": pmikit.ppmi(counts)}.get(stage)
    lazy = lazy or model.where("file!=x").scores
    blocks = WindowTable.blocks

    def watched(table, transform):
        budgets.append(current().budget)
        return blocks(table, transform)

    with mock.patch.object(WindowTable, "blocks", watched):
        assert lazy.matrix.nnz
        with pmikit.resources(memory="32G"):
            counts.stored()
    assert budgets == [2**36, 2**35]


def test_threads_keep_the_order_and_do_not_run_far_ahead():
    items = iter(range(100))
    results = in_threads(lambda n: n * n, items, 3)
    assert [next(results) for _ in range(5)] == [0, 1, 4, 9, 16]
    assert next(items) <= 9
