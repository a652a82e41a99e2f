"""Building a model, beside gensim, GloVe, SciPy and hyperhyper; and how soon a command answers."""

import os
import tempfile
from pathlib import Path

import numpy as np
from harness import BASELINE, PMIKIT, Bench, against_import, job, median_of, report, run

EPOCHS = 5


def build(bench):
    run(*bench.build(bench.text, "timed"))  # compiles the kernels, if they are not cached
    ours = bench.timed_build("timed")
    packed = run(*bench.build(bench.options.corpus, "timed"))
    report("build", f"{ours.seconds:.1f} s from text, {packed.seconds:.1f} s from xz")
    report("peak memory", "GB", max(ours.peak, packed.peak) / 1e9, at_most=1.2)
    quick = bench.timed_build("timed", "--recipe", "quick")
    for name, skip_gram, targets in (("skip-gram", 1, (50, 120)), ("CBOW", 0, (None, 7))):
        peer = job("word2vec", bench.tokens(), skip_gram, 1).result
        seconds = peer["vocabulary"] + EPOCHS * peer["training"]
        for recipe, own, target in zip(("tuned", "quick"), (ours, quick), targets, strict=True):
            detail = f"{seconds:.0f} s (one epoch timed, and multiplied) / {own.seconds:.1f} s"
            report(f"gensim {name}, {recipe}", detail, seconds / own.seconds, at_least=target)


def svd(bench):
    found = job("solvers", bench.model).result
    detail = f"{found['exact']:.0f} s / {found['ours']:.1f} s"
    report("PROPACK", detail, found["exact"] / found["ours"], at_least=8)
    report("its ten nearest neighbours", "share kept", found["kept"], at_least=0.95)


def counts(bench):
    peer = job("numpy_counts", bench.text)
    ours = sorted((job("pmikit_counts", bench.text) for _ in range(3)), key=lambda r: r.seconds)[1]
    assert ours.result == peer.result, "the two tables differ"
    detail = f"{peer.seconds:.1f} s / {ours.seconds:.1f} s"
    report("text to a matrix of counts, NumPy", detail, peer.seconds / ours.seconds, at_least=5)


def glove(bench):
    if not bench.options.glove:
        return report("GloVe", "skipped: name the folder of its programs with --glove")
    tools, tokens = bench.options.glove.resolve(), bench.tokens().resolve()
    script = """cd "$3" && "$1/vocab_count" -min-count 5 <"$2" >vocab.txt &&
        "$1/cooccur" -memory 4 -window-size 10 -vocab-file vocab.txt <"$2" >records.bin"""
    runs = []
    for _ in range(3):
        with tempfile.TemporaryDirectory(dir=bench.work) as folder:
            os.sync()  # or pmikit, which waits for the disk, would wait for others' files too
            ours = job("pmikit_records", bench.text, f"{folder}/ours.bin")
            peer = run("sh", "-c", script, "sh", tools, tokens, folder)
            values = (np.fromfile(f"{folder}/{name}.bin")[1::2] for name in ("ours", "records"))
            assert np.allclose(*map(np.sort, values)), "the two tables differ"
        runs.append((peer.seconds, ours.seconds))
    peer, ours = np.median(runs, axis=0)
    report("text to GloVe's records", f"{peer:.1f} s / {ours:.1f} s", peer / ours, at_least=8)


def start(bench):
    for query in (
        ["--help"],
        ["similar", bench.model, "guitar"],
        ["explain", bench.model, "hydrogen", "atom"],
    ):
        seconds, ratio = against_import([*PMIKIT, *query])
        report(query[0], f"{seconds:.2f} s / the import", ratio, at_most=2)
    notes = bench.work / "notes.txt"
    notes.write_text(
        run(
            *BASELINE[:2], "import pmikit\nfor u in pmikit.examples.two_topics().units(): print(*u)"
        ).output
    )
    seconds, ratio = against_import(bench.build(notes, "notes"))
    report("build of notes.txt", f"{seconds:.2f} s / the import", ratio, at_most=4)
    command = bench.build(bench.tokens(1_000_000), "small")
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (run(*command, env={"NUMBA_CACHE_DIR": cache}).seconds for _ in range(2))
    ratio = (cold - warm) / median_of(5, *BASELINE).seconds
    report("compiling the kernels", f"{cold - warm:.1f} s / the import", ratio, at_most=40)


def first(bench):
    """A new user's first build of a book, with nothing compiled or unpacked, against later ones."""
    if not bench.options.book:
        return report("the first build", "skipped: name a novel with --book")
    with tempfile.TemporaryDirectory() as cache:
        empty = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME"], cache)
        command = bench.build(bench.options.book, "book")
        cold, warm = run(*command, env=empty).seconds, median_of(3, *command, env=empty).seconds
    report("the first build", f"{cold:.1f} s / {warm:.1f} s", cold / warm, at_most=2)


def hyperhyper(bench):
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        caps = {"memory_cap": 16 * 2**30, "time_cap": bench.options.patience}
        peer = job("hyperhyper", bench.tokens(), f"{folder}/bunch", **caps)
    outcome = f"stopped at its {peer.stopped} after " if peer.stopped else ""
    report("hyperhyper", f"{outcome}{peer.seconds:.0f} s, {peer.megabytes:,.0f} MB")


if __name__ == "__main__":
    patience = {"type": float, "default": 900, "help": "seconds to give hyperhyper"}
    programs = {"type": Path, "help": "the build folder of github.com/stanfordnlp/GloVe"}
    book = {"type": Path, "help": "a novel, as plain text"}
    parts = [build, svd, counts, glove, start, first, hyperhyper]
    Bench(__doc__, parts, patience=patience, glove=programs, book=book).run()
