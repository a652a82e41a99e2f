"""What the benchmarks share: their inputs, a timer for whole processes, and the report."""

import argparse
import contextlib
import json
import lzma
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import psutil

HERE = Path(__file__).parent
THREADS = 2
PMIKIT = [sys.executable, "-m", "pmikit"]
BASELINE = [sys.executable, "-c", "import numpy, scipy.sparse"]


@dataclass
class Run:
    seconds: float
    peak: int  # resident bytes
    output: str
    stopped: str = ""
    processor_seconds: float = 0

    @property
    def megabytes(self):
        return self.peak / 2**20

    @property
    def result(self):
        """What a job of peers.py returned."""
        return json.loads(self.output.splitlines()[-1])


def run(*command, memory_cap=None, time_cap=None, env=None):
    """Time a whole process. With a cap, its children's memory counts, and it may be stopped."""
    threads = dict.fromkeys(["OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"], str(THREADS))
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began, peak, stopped = time.perf_counter(), 0, ""
        environment = {**os.environ, **threads, **(env or {})}
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=err, env=environment)
        while not (ended := os.wait4(child.pid, os.WNOHANG if memory_cap else 0))[0]:
            with contextlib.suppress(psutil.Error):
                family = [psutil.Process(child.pid), *psutil.Process(child.pid).children(True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
                if peak > memory_cap or time.perf_counter() - began > (time_cap or 1e9):
                    stopped = "memory cap" if peak > memory_cap else "time cap"
                    for member in family:
                        member.kill()
            time.sleep(0.1)
        seconds, child.returncode = time.perf_counter() - began, ended[1]
        out.seek(0)
        err.seek(0)
        if ended[1] and not stopped:
            sys.exit(f"{' '.join(map(str, command))} failed:\n{err.read()[-2000:]}")
        unit = 1 if sys.platform == "darwin" else 1024
        busy = ended[2].ru_utime + ended[2].ru_stime
        return Run(seconds, max(peak, ended[2].ru_maxrss * unit), out.read(), stopped, busy)


def median_of(times, *command, **options):
    runs = sorted((run(*command, **options) for _ in range(times)), key=lambda one: one.seconds)
    return runs[times // 2]


def job(name, *arguments, **options):
    """Run a function of peers.py in a process of its own."""
    return run(sys.executable, HERE / "peers.py", name, *arguments, **options)


def against_import(command, times=9):
    """Return a command's time, and its ratio to importing NumPy and SciPy, run by turns."""
    pairs = [(run(*command).seconds, run(*BASELINE).seconds) for _ in range(times)]
    ours, baseline = (sorted(column)[times // 2] for column in zip(*pairs, strict=True))
    return ours, ours / baseline


def report(what, detail, value=None, *, at_least=None, at_most=None):
    line = f"{what}: {detail}"
    if value is not None:
        line += f" = {value:.3g}"
    if at_least is not None:
        line += f" (at least {at_least}: {'met' if value >= at_least else 'MISSED'})"
    if at_most is not None:
        line += f" (at most {at_most}: {'met' if value <= at_most else 'MISSED'})"
    print(line, flush=True)


class Bench:
    """The command line of a benchmark, and the files that it makes once and keeps."""

    def __init__(self, description, parts, **more):
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("corpus", type=Path, help="wiki17.txt.xz, or any text packed with xz")
        parser.add_argument("--work", type=Path, default=HERE / "work", help="for large files")
        parser.add_argument("--only", nargs="+", choices=[part.__name__ for part in parts])
        for name, settings in more.items():
            parser.add_argument(f"--{name}", **settings)
        self.options = parser.parse_args()
        self.work = self.options.work
        self.work.mkdir(parents=True, exist_ok=True)
        self._parts = parts

    def run(self):
        for part in self._parts:
            if part.__name__ in (self.options.only or [part.__name__]):
                part(self)

    def made(self, name, make):
        """Return a file in the work folder, calling `make(path)` if it is not there yet."""
        path = self.work / name
        if not path.exists():
            make(draft := path.with_name("draft-" + name))
            draft.rename(path)
        return path

    @property
    def text(self):
        def unpack(path):
            with lzma.open(self.options.corpus) as packed, path.open("wb") as plain:
                shutil.copyfileobj(packed, plain)

        return self.made("text.txt", unpack)

    def tokens(self, limit=0):
        """The text as pmikit tokenises it, for the peers; `limit` takes its first tokens."""
        name = f"tokens-{limit}.txt"
        return self.made(name, lambda path: job("tokenise", self.text, path, limit))

    def timed_build(self, name, *flags):
        """The median of three builds of the text. Deleting an old model is not timed."""
        runs = []
        for _ in range(3):
            shutil.rmtree(self.work / name, ignore_errors=True)
            runs.append(run(*self.build(self.text, name, *flags)))
        return sorted(runs, key=lambda one: one.seconds)[1]

    def build(self, source, name, *flags):
        output = ["-o", self.work / name, "--overwrite", "--threads", THREADS]
        return [*PMIKIT, "build", source, *output, *flags]

    @property
    def model(self):
        return self.made("wiki", lambda path: run(*self.build(self.text, path.name)))
