"""Encoding, guessing, and vectors to ship."""

import logging
import random
import string
import time
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from harness import THREADS, Bench, report
from quality import marks

import pmikit

TEXTS, LOOPED = 100_000, 10_000


def seconds(function, times=3):
    def once():
        began = time.perf_counter()
        function()
        return time.perf_counter() - began

    return sorted(once() for _ in range(times))[times // 2]


def against(what, ours, theirs, target):
    """Time both by turns, five times, and report the run with the median ratio."""
    runs = [(TEXTS / LOOPED * seconds(theirs, 1), seconds(ours, 1)) for _ in range(5)]
    slow, quick = sorted(runs, key=lambda one: one[0] / one[1])[2]
    report(what, f"{slow:.1f} s / {quick:.2f} s", slow / quick, at_least=target)


def encode(bench):
    """The loops run on every tenth text, and their time is multiplied by ten."""
    model, step = pmikit.load(bench.model), TEXTS // LOOPED
    with bench.text.open(encoding="utf-8") as lines:
        paragraphs = list(islice((line for line in lines if len(line) > 40), TEXTS))
    keyed, lists = model.vectors.to_gensim(), list(map(model.vectors.encoder.words_of, paragraphs))

    def loop(texts):
        for text in texts[::step]:
            with suppress(pmikit.NoDirectionError):
                model.text_vector(text)

    def by_gensim():
        return [keyed.get_mean_vector(one) for one in lists[::step] if one]

    openings = [" ".join(paragraph.split()[:12]) for paragraph in paragraphs]
    with pmikit.resources(threads=THREADS):
        for name, texts in (("paragraphs", paragraphs), ("their first 12 words", openings)):
            against(f"text_vector, {name}", partial(model.encode, texts), partial(loop, texts), 20)
        against("gensim, tokens", partial(model.encode, lists), by_gensim, 5)


def typos(words):
    """Change, add or drop one letter of each of 1,000 words, so that it is no word."""
    generator, made = random.Random(0), {}
    usable = [word for word in words if len(word) >= 7 and word.isalpha() and word.isascii()]
    while len(made) < 1000:
        word, letter = generator.choice(usable), generator.choice(string.ascii_lowercase)
        at, (added, dropped) = (
            generator.randrange(len(word)),
            generator.choice([(1, 1), (1, 0), (0, 1)]),
        )
        if (typo := word[:at] + letter * added + word[at + dropped :]) not in words:
            made.setdefault(word, typo)
    return made


def guess(bench):
    import fasttext

    def train(path):
        settings = {"dim": 300, "thread": THREADS, "verbose": 0}
        fasttext.train_unsupervised(str(bench.tokens()), "skipgram", **settings).save_model(
            str(path)
        )

    vectors = pmikit.load(bench.model).vectors
    peer, made = fasttext.load_model(str(bench.made("fasttext.bin", train))), typos(vectors.words)
    theirs = pmikit.Vectors(vectors.words, np.array([peer[word] for word in vectors.words]))
    found = {}
    for name, space, vector in (
        ("fastText", theirs, peer.get_word_vector),
        ("pmikit", vectors, lambda typo: vectors.vector(typo, guess=True)),
    ):
        near = ([row.word for row in space.similar(vector(typo))] for typo in made.values())
        found[name] = np.mean([word in own for word, own in zip(made, near, strict=True)])
    report("typos", "among the ten nearest", found["pmikit"], at_least=round(found["fastText"], 3))


def ship(bench):
    vectors = pmikit.load(bench.model).vectors
    for dtype in ("float32", "float16", "int8"):
        vectors.save(path := bench.work / f"small-{dtype}", dtype=dtype, overwrite=True)
        size = sum(file.stat().st_size for file in path.iterdir())
        matrix = vectors.matrix.size * np.dtype(dtype).itemsize
        report(dtype, f"{size / 1e6:.1f} MB, against the matrix", size / matrix, at_most=1.1)
        marks(bench, dtype, pmikit.load_vectors(path))


def neighbors(bench):
    with pmikit.resources(threads=THREADS):
        report("all neighbours", "seconds", seconds(pmikit.load(bench.model).vectors.neighbors, 1))


if __name__ == "__main__":
    logging.getLogger("pmikit").setLevel(logging.ERROR)
    gold = {"type": Path, "help": "the folder of gold sets, for `ship`"}
    Bench(__doc__, [encode, guess, ship, neighbors], gold=gold).run()
