"""Run the `pmikit` command, and print the seconds and processor seconds of each stage."""

import json
import os
import sys
import time
from collections import defaultdict
from importlib import import_module

STAGES = {
    "reading": [("model.checkpoints", "Checkpoints.corpus")],
    "totals": [("counts.count", "totals_of")],
    "positions": [("fit.embed", "_positions")],
    "counting": [("fit.embed", "cached_counts")],
    "SVD": [("fit.embed", "factor")],
    "refit": [("fit.embed", "refitted")],
    "centring, joining and spelling": [("fit.embed", "finish")],
    "saving": [("model.model", "Model.save")],
}


def watch(stages=STAGES, wait=lambda: None):
    """Time some functions from now on. One that another calls counts for its caller."""
    times, inside = defaultdict(lambda: [0.0, 0.0]), []

    def timed(stage, function):
        def call(*arguments, **options):
            inside.append(stage)
            began = time.perf_counter(), time.process_time()
            result = function(*arguments, **options)
            wait()
            if inside.pop() and not inside:
                times[stage][0] += time.perf_counter() - began[0]
                times[stage][1] += time.process_time() - began[1]
            return result

        return call

    for stage, places in stages.items():
        for module, path in places:
            *within, name = path.split(".")
            holder = import_module(f"pmikit.{module}")
            holder = getattr(holder, *within) if within else holder
            setattr(holder, name, timed(stage, getattr(holder, name)))
    return times


if __name__ == "__main__":
    # As many cores as threads, or the thread that hands out the work would have one to itself.
    threads = int(sys.argv[sys.argv.index("--threads") + 1])
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    from pmikit.cli import main as command

    def watched(run=command.run):
        import_module(
            "pmikit.text.words.native"
        )  # with numba, so that no stage holds a long import
        seconds = watch()
        status = run()
        print(json.dumps(seconds))
        return status

    command.run = watched
    command.main()
