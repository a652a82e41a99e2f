"""The time of each stage of a default build on few and on many threads."""

import os
import shutil
import sys

from harness import HERE, Bench, report, run

REST = "imports, and leaving"


def staged(bench, threads):
    """Return the median run's (seconds, processor seconds) for each stage, and for the whole."""
    runs = []
    for _ in range(bench.options.runs):
        shutil.rmtree(model := bench.work / "timed", ignore_errors=True)
        flags = ["build", bench.text, "-o", model, "--threads", threads]
        alone = {"OPENBLAS_NUM_THREADS": "1"}  # as the command has it by itself
        runs.append(run(sys.executable, HERE / "stages.py", *flags, env=alone))
    one = sorted(runs, key=lambda one: one.seconds)[len(runs) // 2]
    stages, whole = one.result, (one.seconds, one.processor_seconds)
    rest = [whole[n] - sum(times[n] for times in stages.values()) for n in range(2)]
    return stages | {REST: rest, "all": whole}


def stages(bench):
    bench.model  # noqa: B018  (it compiles the kernels)
    counts = sorted(bench.options.threads or {1, 2, os.cpu_count()})
    times = {threads: staged(bench, threads) for threads in counts}
    print(f"{'seconds (busy threads)':32}" + "".join(f"{threads:>14}" for threads in counts))
    for stage in times[counts[0]]:
        cells = (times[threads][stage] for threads in counts)
        print(f"{stage:32}" + "".join(f"{wall:7.2f} ({busy / wall:4.1f})" for wall, busy in cells))
    if 2 in times:
        whole, rest = times[2]["all"], times[2][REST]
        staged_only = [one - other for one, other in zip(whole, rest, strict=True)]
        for name, (wall, busy) in {"the stages": staged_only, "the whole command": whole}.items():
            alone = 2 * wall - busy  # a second in which no thread runs counts twice
            detail = f"{alone:.1f} s of {busy:.1f} s of work"
            report(f"{name}, work that runs on one thread", detail, alone / busy, at_most=0.1)
    for threads in counts[1:] if 1 in times else ():
        speed = times[1]["all"][0] / times[threads]["all"][0]
        detail = f"{speed:.2f} times as fast; the serial share by Amdahl's law"
        report(f"{threads} threads", detail, (threads / speed - 1) / (threads - 1))


if __name__ == "__main__":
    threads = {"type": int, "nargs": "+", "help": "by default 1, 2 and every core"}
    Bench(__doc__, [stages], threads=threads, runs={"type": int, "default": 3}).run()
