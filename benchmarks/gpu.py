"""Check `--device cuda` on a GPU: its tests, its time, and its neighbours against the CPU's."""

import subprocess
import sys
import time
from functools import cache, partial

import numpy as np
from harness import HERE, Bench, report
from stages import STAGES, watch

import pmikit
from pmikit.counts.table import StoredTable, stack
from pmikit.counts.window_table import WindowTable
from pmikit.fit import embed as fitting
from pmikit.fit.gpu.table import check_gpu
from pmikit.model.stages import parts_of


def tests(bench):
    command = [sys.executable, "-m", "pytest", "-q", "--tb=short", "-k", "real"]
    done = subprocess.run([*command, HERE.parent / "tests/fit/gpu/test_gpu.py"], check=False)
    report("the tests on the GPU", "exit status", done.returncode, at_most=0)


@cache
def counted(bench):
    return pmikit.build(bench.text, vectors=False)


def timed(function, times=1):
    """Return the last result, and the median time."""
    seconds = []
    for _ in range(times):
        began, result = time.perf_counter(), None
        result = function()
        seconds.append(time.perf_counter() - began)
    return result, np.median(seconds)


def nearest(vectors, word):
    return {row.word for row in vectors.similar(word, top=10)}


def neighbours(bench):
    for recipe in ("tuned", "quick", "textbook"):
        embed = partial(counted(bench).embed, recipe=recipe)
        first, cold = timed(partial(embed, device="cuda"))
        (ours, warm), (cpu, usual) = (timed(partial(embed, device=d), 3) for d in ("cuda", "cpu"))
        first, ours, cpu = (model.vectors for model in (first, ours, cpu))
        assert first.matrix.tobytes() == ours.matrix.tobytes(), "two runs on the GPU differ"
        detail = f"{warm:.2f} s on the GPU ({cold:.1f} s at first) against {usual:.2f} s"
        report(f"{recipe}, from the tokens", detail, usual / warm, at_least=1)
        words = np.random.default_rng(0).choice(np.flatnonzero(cpu.lengths), 300, replace=False)
        kept = [len(nearest(ours, w) & nearest(cpu, w)) / 10 for w in cpu.words.take(words)]
        report(
            "the CPU's ten nearest neighbours of 300 words", "kept", np.mean(kept), at_least=0.95
        )


def from_counts(bench):
    """Time the default recipe from its two tables of counts, which are in the host's memory."""
    import cupy

    count, tables, model = WindowTable.blocks, {}, counted(bench).embed(device="cuda")

    def stored(self, transform, places=1, contexts=None):
        if places not in tables:
            blocks = count(self, lambda block: block, places, contexts)
            tables[places] = StoredTable(stack(blocks))
        return tables[places].blocks(transform)

    WindowTable.blocks = stored
    stages = {name: places for name, places in STAGES.items() if name != "totals"}
    stages["copying the counts"] = stages.pop("counting")
    seconds = watch(stages, cupy.cuda.runtime.deviceSynchronize)
    settings = parts_of(model).recipe.embedding
    with pmikit.resources(device="cuda"):
        embed = partial(fitting.embed, model.scores, settings)
        assert embed().matrix.tobytes() == model.vectors.matrix.tobytes()
        seconds.clear()
        _, took = timed(embed, runs := 5)
    WindowTable.blocks = count
    for stage, (wall, _) in seconds.items():
        report(stage, "seconds", wall / runs)
    name = cupy.cuda.runtime.getDeviceProperties(0)["name"].decode()
    report(f"vectors from counts on {name}", "seconds", took, at_most=1)
    report("the GPU's memory", "GB", cupy.get_default_memory_pool().total_bytes() / 1e9)


if __name__ == "__main__":
    bench = Bench(__doc__, [tests, from_counts, neighbours])
    try:
        check_gpu()
    except pmikit.PmikitError as error:
        sys.exit(str(error))
    bench.run()
