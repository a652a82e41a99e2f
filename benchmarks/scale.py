"""The memory budget, growth with the size of the text, and a billion tokens."""

import json
import sys

import numpy as np
from harness import HERE, PMIKIT, Bench, job, median_of, report, run

import pmikit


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


if __name__ == "__main__":
    Bench(__doc__, [budget, growth, billion, lookups], tokens={"type": int, "default": 10**9}).run()
