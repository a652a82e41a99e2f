"""Pairs, phrases and coherence beside NLTK and gensim; queries, readers and the explorer."""

import re
import statistics
import subprocess
import time
import urllib.request
from itertools import pairwise

from harness import PMIKIT, Bench, against_import, job, median_of, report, run


def middle(name, *arguments):
    return sorted((job(name, *arguments) for _ in range(3)), key=lambda one: one.seconds)[1]


def pairs(bench):
    peer = job("nltk_pairs", bench.tokens(), memory_cap=12 * 2**30)
    ours = middle("pmikit_pairs", bench.text)
    name = "top 1,000 pairs, NLTK" + f" (stopped at its {peer.stopped})" * bool(peer.stopped)
    detail = f"{peer.seconds:.0f} s / {ours.seconds:.1f} s"
    report(name, detail, peer.seconds / ours.seconds, at_least=15)
    detail = f"{peer.megabytes:,.0f} MB / {ours.megabytes:,.0f} MB"
    report("its memory", detail, peer.peak / ours.peak, at_least=3)


def phrases(bench):
    peer, ours = job("gensim_phrases", bench.tokens()), middle("pmikit_phrases", bench.text)
    detail = f"{peer.seconds:.1f} s / {ours.seconds:.1f} s"
    report("phrases, gensim", detail, peer.seconds / ours.seconds, at_least=5)


def coherence(bench):
    found = job("coherence", bench.model, bench.tokens()).result
    detail = f"scores within {found['gap']:.0e}; {found['gensim']:.1f} s / {found['ours']:.2f} s"
    report("coherence, gensim", detail, found["gensim"] / found["ours"], at_least=50)


def queries(bench):
    for command, *words in (
        ("collocates", "tea"),
        ("collocates", "the"),
        ("collocates", "the", "--left", "2"),
        ("concordance", "the"),
        ("concordance", "the", "of"),
        ("concordance", "the", "--sort", "left"),
    ):
        seconds, ratio = against_import([*PMIKIT, command, bench.model, *words], times=7)
        report(" ".join([command, *words]), f"{seconds:.2f} s / the import", ratio, at_most=3)


def diagnose(bench):
    build, ours = run(*bench.build(bench.text, "timed")), run(*PMIKIT, "diagnose", bench.model)
    detail = f"{ours.seconds:.1f} s / the build's {build.seconds:.1f} s"
    report("diagnose", detail, ours.seconds / build.seconds, at_most=1)
    detail = f"{ours.megabytes:,.0f} MB / the build's {build.megabytes:,.0f} MB"
    report("its memory", detail, ours.peak / build.peak, at_most=1)


def readers(bench):
    files = [
        bench.made(f"rows.{kind}", lambda path: job("convert", bench.text, path))
        for kind in ("csv", "jsonl", "parquet")
    ]
    rounds = [[job("pmikit_read", path) for path in (bench.text, *files)] for _ in range(3)]
    times = [
        statistics.median(one.result["seconds"] for one in runs)
        for runs in zip(*rounds, strict=True)
    ]
    for path, seconds, one in zip(files, times[1:], rounds[0][1:], strict=True):
        lost = rounds[0][0].result["tokens"] - one.result["tokens"]
        assert 0 <= lost < 100, "the corpora differ"  # in CSV, a paragraph of just NaN is missing
        memory = f"{one.megabytes:.0f} MB against {rounds[0][0].megabytes:.0f}"
        detail = f"{memory}; {seconds:.1f} s / plain text's {times[0]:.1f} s"
        report(f"reading {path.suffix}", detail, seconds / times[0], at_most=1.5)


def subcorpora(bench):
    rows = bench.made("rows.csv", lambda path: job("convert", bench.text, path))
    flags = "--keep-columns", "part", "--no-vectors"
    model = bench.made("parts", lambda path: run(*bench.build(rows, path.name, *flags)))
    for test in ("part<5", "part=0"):
        for name, times in job("subcorpus", model, test).result.items():
            for which, whole, seconds in zip(("first", "next"), times, times[2:], strict=False):
                detail = f"{seconds * 1000:.0f} ms / the whole's {whole * 1000:.0f} ms"
                report(f"{test}, {name}, {which}", detail, seconds / whole, at_most=1)
        for command, *words in (("collocates", "tea"), ("concordance", "tea"), ("words",)):
            whole = median_of(7, *PMIKIT, command, model, *words).seconds
            part = median_of(7, *PMIKIT, command, model, *words, "--where", test).seconds
            detail = f"{part:.2f} s / the whole's {whole:.2f} s"
            report(f"pmikit {command} --where {test}", detail, part / whole, at_most=1)


def keep_in_library(model, folder):
    import pmikit
    from pmikit.explorer.library import Library

    library = Library(folder)
    library.keep(library.draft(), pmikit.load(model), name="wiki")


def explorer(bench):
    from explorer_requests import LONGER, READY, REQUESTS

    library = bench.made("library", lambda folder: keep_in_library(bench.model, folder))
    command = [*PMIKIT, "explore", bench.model, "--library", library, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            printed = server.stderr.readline()
            origin, token = re.search(r"(http://\S+)/\?token=(\w+)", printed).groups()
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            opener.addheaders.append(("Authorization", f"Bearer {token}"))
            fetch = opener.open
            fetch(origin + READY).read()
            for name, path in REQUESTS.items():  # each once, so that no answer comes from a cache
                began = time.perf_counter()
                fetch(origin + path).read()
                report(f"explorer, {name}", "ms", 1000 * (time.perf_counter() - began), at_most=200)
            for name, path in LONGER.items():
                asked = urllib.request.Request(
                    origin + path, headers={"x-pmikit-asks-again": "yes"}
                )
                began, replies, status = time.perf_counter(), [], 202
                while status == 202:
                    status = fetch(asked).status
                    replies.append(1000 * (time.perf_counter() - began))
                longest = max(later - earlier for earlier, later in pairwise([0, *replies]))
                detail = f"done in {replies[-1]:.0f} ms; longest wait for a reply"
                report(f"explorer, {name}", detail, longest, at_most=200)
        finally:
            server.terminate()


if __name__ == "__main__":
    parts = [pairs, phrases, coherence, queries, diagnose, readers, subcorpora, explorer]
    Bench(__doc__, parts).run()
