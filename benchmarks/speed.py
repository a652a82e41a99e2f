"""Building a model, beside gensim, SciPy and hyperhyper; and how soon a command answers."""

import tempfile

from harness import BASELINE, PMIKIT, Bench, against_import, job, median_of, report, run

EPOCHS = 5


def build(bench):
    run(*bench.build(bench.text, "timed"))  # compiles the kernels, if they are not cached
    ours = median_of(3, *bench.build(bench.text, "timed"))
    packed = run(*bench.build(bench.options.corpus, "timed"))
    report("build", f"{ours.seconds:.1f} s from text, {packed.seconds:.1f} s from xz")
    report("peak memory", "GB", max(ours.peak, packed.peak) / 1e9, at_most=1.5)
    for name, skip_gram, target in (("skip-gram", 1, 25), ("CBOW", 0, 7)):
        peer = job("word2vec", bench.tokens(), skip_gram, 1).result
        seconds = peer["vocabulary"] + EPOCHS * peer["training"]
        detail = f"{seconds:.0f} s (one epoch timed, and multiplied) / {ours.seconds:.1f} s"
        report(f"gensim {name}", detail, seconds / ours.seconds, at_least=target)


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


def hyperhyper(bench):
    with tempfile.TemporaryDirectory(dir=bench.work) as folder:
        caps = {"memory_cap": 16 * 2**30, "time_cap": bench.options.patience}
        peer = job("hyperhyper", bench.tokens(), f"{folder}/bunch", **caps)
    outcome = f"stopped at its {peer.stopped} after " if peer.stopped else ""
    report("hyperhyper", f"{outcome}{peer.seconds:.0f} s, {peer.megabytes:,.0f} MB")


if __name__ == "__main__":
    patience = {"type": float, "default": 900, "help": "seconds to give hyperhyper"}
    Bench(__doc__, [build, svd, counts, start, hyperhyper], patience=patience).run()
