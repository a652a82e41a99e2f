"""The memory budget, growth with the size of the text, a billion tokens, and a cluster."""

import json
import sys
import time

import numpy as np
from harness import HERE, PMIKIT, Bench, job, median_of, report, run

import pmikit
from pmikit.corpus.shards import Shard
from pmikit.runtime.cluster import Cluster


def generated(bench, tokens):
    def make(path):
        run(sys.executable, HERE / "generate.py", path, tokens)

    return bench.made(f"generated-{tokens}.txt", make)


def budget(bench):
    free = run(*bench.build(bench.text, "timed"))
    tight = run(*bench.build(bench.text, "tight", "--memory", "600M"))
    manifests = ((bench.work / name / "manifest.json").read_bytes() for name in ("timed", "tight"))
    assert len(set(manifests)) == 1, "the models differ"
    report("--memory 600M", "peak MB", tight.megabytes, at_most=660)
    detail = f"{tight.seconds:.1f} s / {free.seconds:.1f} s, for the same bytes"
    report("its time", detail, tight.seconds / free.seconds, at_most=2)


def growth(bench):
    small, large = (
        job("pmikit_streamed_counts", generated(bench, tokens)).result["seconds"]
        for tokens in (17_000_000, 170_000_000)
    )
    detail = f"{large:.1f} s / {small:.1f} s"
    report("reading and counting, 170 against 17 million", detail, large / small, at_most=12)


def billion(bench):
    flags = ["--max-words", 400_000, "--memory", "7G"]
    built = run(*bench.build(generated(bench, bench.options.tokens), "large", *flags))
    info = json.loads(run(*PMIKIT, "info", bench.work / "large", "--format", "json").output)
    name = f"{info['tokens']:,} tokens, {info['words']:,} words, {info['dim']} dimensions"
    report(name, f"{built.seconds:.0f} s; peak GB", built.peak / 1e9, at_most=8)


def lookups(bench):
    """Ask about a word of 10,000 occurrences, in copies of the text that make a billion tokens."""

    def make(path):
        one = pmikit.build(bench.text, vectors=False)
        copies = -(-bench.options.tokens // one.corpus.token_count)
        pmikit.merge([one] * copies).save(path)

    corpus = pmikit.load(model := bench.made("copies", make)).corpus
    word = corpus.words[int(np.abs(corpus.frequencies - 10_000).argmin())]
    for name in ("collocates", "concordance"):
        seconds = median_of(5, *PMIKIT, name, model, word).seconds
        report(f"{name} of {word} in {corpus.token_count:,} tokens", "seconds", seconds, at_most=1)
    sizes = {path.name.split("-")[0]: path.stat().st_size for path in model.glob("corpus.*")}
    share = sizes.pop("corpus.index") / sum(sizes.values())
    report("the index", "share of the corpus", share, at_most=0.333)


def shards(bench):
    """Build on two workers, with the tasks of more, and add up the tokens that tasks are given."""
    from distributed import Client, LocalCluster

    spread, given = Cluster.map, []

    def watched(self, function, items):
        self.workers, items = workers, list(items)
        given.extend(len(item.ids) for item in items if isinstance(item, Shard))
        return spread(self, function, items)

    Cluster.map = watched
    local = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with local, Client(local) as client:
        for text in (bench.tokens(1_700_000), bench.text):
            for workers in (2, 8, 32):
                given.clear()
                began, used = time.perf_counter(), time.thread_time()
                output = {"output": bench.work / "spread", "overwrite": True}
                tokens = pmikit.build(text, scheduler=client, **output).corpus.token_count
                detail = f"{time.perf_counter() - began:.0f} s, {time.thread_time() - used:.1f} s "
                detail += "of them on the client's thread; passes, with the one that recodes"
                name = f"{tokens:,} tokens, tasks for {workers} workers"
                report(name, detail, 1 + sum(given) / tokens, at_most=4)


if __name__ == "__main__":
    Bench(
        __doc__, [budget, growth, billion, lookups, shards], tokens={"type": int, "default": 10**9}
    ).run()
