"""What a default build reads and costs on a cluster, and an estimate for 100 billion tokens.

Two worker processes do the tasks that 2, 8 or 32 workers would be given.
"""

import math
import socket
import subprocess
import sys
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, contextmanager
from functools import partial
from unittest.mock import patch

import psutil
from harness import Bench, report

import pmikit
from pmikit.core import mapping
from pmikit.corpus.merging import concatenate
from pmikit.counts.cached import CachedTable
from pmikit.fit.svd import split
from pmikit.runtime.cluster.client import Cluster
from pmikit.text.tokens.shards import Shard

STAGES = {
    "_first_cut": "reading",
    "_read_share": "reading",
    "_write_part": "recoding",
    "_lost_in": "totals",
    "_count_shard": "counting",
    "_sum_rows": "summing",
}
FITTING = "scoring, SVD and refit"
# The corpus of the estimate. Each share of 256 MB has two million distinct forms and words.
TOKENS, WORDS, CELLS, STRINGS, SHARDS, TASKS = 1e11, 4e5, 3.2e10, 2400 * 2e6, 1500, 80_000
DISK = 1e10  # bytes a second that the shared disk is assumed to move


def metered(function, item):
    """Run a task, and add the bytes that it mapped, and what else it used."""
    mapped, new = [], vars(mapping)["_pages"]

    def counted(*arguments):
        mapped.append(len(pages := new(*arguments)))
        return pages

    began, before = time.process_time(), psutil.Process().io_counters()
    with patch.object(mapping, "_pages", counted):
        result = function(item)
    after, seconds = psutil.Process().io_counters(), time.process_time() - began
    read, written = after.read_chars - before.read_chars, after.write_chars - before.write_chars
    return result, sum(mapped), {"seconds": seconds, "read": read, "written": written}


@contextmanager
def two_workers():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{(port := free.getsockname()[1])}"
    dask, local = [sys.executable, "-m", "dask"], ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    worker = [*dask, "worker", address, *local, "--nthreads=1", "--no-nanny", "--memory-limit=8G"]
    with ExitStack() as stack:
        for command in ([*dask, "scheduler", *local, "--port", str(port)], worker, worker):
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
        yield address


def measured(bench, text, address, workers):
    """Build, and return each stage's work on the workers, and some totals."""
    stages, totals, spread = defaultdict(Counter), Counter(), Cluster.map

    def watched(self, function, items, *limits):
        name = getattr(getattr(function, "func", function), "__name__", "")
        self.workers, stage, items = workers, stages[STAGES.get(name, FITTING)], list(items)
        totals["tasks"] += len(items)
        totals["sharded"] += sum(len(item.ids) for item in items if isinstance(item, Shard))
        for n, (result, mapped, used) in enumerate(spread(self, partial(metered, function), items)):
            stage.update(used)
            if name in STAGES:
                stage.update(read=mapped)
            elif not n:  # the vectors that all these tasks map, and each machine reads once
                totals.update(dense=mapped)
            yield result

    def on_client(holder, name, size):
        def timed(*arguments):
            began, result = time.process_time(), function(*arguments)
            totals.update({name: time.process_time() - began, f"{name} size": size(*arguments)})
            return result

        function = getattr(holder, name)
        return patch.object(holder, name, timed)

    def of(*arguments, keep=CachedTable.of):
        totals["cells"] = (table := keep(*arguments)).cells
        return table

    with (
        patch.object(Cluster, "map", watched),
        patch.object(CachedTable, "of", of),
        on_client(concatenate, "unite", lambda lists: sum(map(len, lists))),
        on_client(split, "_tiles", lambda *_: 0),
    ):
        began = time.perf_counter(), time.process_time()
        model = pmikit.build(text, scheduler=address, output=bench.work / "spread", overwrite=True)
    totals.update(seconds=time.perf_counter() - began[0], client=time.process_time() - began[1])
    totals.update(tokens=model.corpus.token_count, words=len(model.vectors))
    return stages, totals, (bench.work / "spread" / "manifest.json").read_bytes()


def estimate(few, many):
    """Scale up two runs on one text, with the tasks of 2 and of 32 workers."""
    (stages, totals), (more_stages, more_totals) = few, many
    by_tokens, by_cells = TOKENS / totals["tokens"], CELLS / totals["cells"]
    minutes, moved = {}, 0
    for name, stage in stages.items():
        scale = by_cells if name == FITTING else by_tokens
        merges = math.log2(SHARDS) / math.log2(32)
        seconds = more_stages[name]["seconds"] * merges if name == "summing" else stage["seconds"]
        minutes[name], own = seconds * scale / 60, (stage["read"] + stage["written"]) * scale
        detail = f"{own / 1e12:.1f} TB read or written; minutes on 64 workers"
        moved += own
        report(f"{name}, {seconds:.2f} s times {scale:,.0f}", detail, minutes[name] / 64)
    rests = [one["client"] - one["unite"] - one["_tiles"] for one in (totals, more_totals)]
    a_task = max(rests[1] - rests[0], 0) / (more_totals["tasks"] - totals["tasks"])
    a_string = more_totals["unite"] / more_totals["unite size"]
    client = {
        f"uniting vocabularies, at {a_string * 1e9:.0f} ns a string": STRINGS * a_string,
        f"sending tasks, at {a_task * 1e3:.1f} ms each": TASKS * a_task,
        "transposing the leading rows": totals["_tiles"] * by_cells,
        "the rest, by the number of words": rests[0] * WORDS / totals["words"],
    }
    for name, seconds in client.items():
        report(f"the client, {name}", "minutes", seconds / 60)
    for workers in (16, 64, 256):
        disk = (moved + workers * totals["dense"] * WORDS / totals["words"]) / DISK / 60
        hours = (sum(minutes.values()) / workers + sum(client.values()) / 60 + disk) / 60
        target = {"at_most": 2} if workers == 64 else {}
        report(
            f"{TOKENS:,.0f} tokens on {workers} workers",
            f"{disk:.0f} minutes of disk; hours",
            hours,
            **target,
        )


def shards(bench):
    with two_workers() as address:
        measured(bench, small := bench.tokens(1_700_000), address, 2)  # loads the kernels
        for text in (small, bench.text):
            runs = {workers: measured(bench, text, address, workers) for workers in (2, 8, 32)}
            assert len({manifest for *_, manifest in runs.values()}) == 1, "the models differ"
            for workers, (stages, totals, _) in runs.items():
                name = f"{totals['tokens']:,} tokens, {totals['tasks']} tasks for {workers} workers"
                detail = f"{totals['seconds']:.0f} s, with {totals['client']:.1f} s on the client; "
                detail += "passes over the tokens, with the one that recodes"
                report(name, detail, 1 + totals["sharded"] / totals["tokens"], at_most=4)
                read = (
                    f"{name} {one['read'] / totals['tokens']:.1f}" for name, one in stages.items()
                )
                report("    bytes read for each token", "; ".join(read))
    estimate(runs[2][:2], runs[32][:2])


if __name__ == "__main__":
    Bench(__doc__, [shards]).run()
