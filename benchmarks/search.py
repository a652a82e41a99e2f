"""Search beside bm25s with a stemmer: the quality of the ranking, rare words, and speed."""

import json
import logging
import random
import re
import time
from collections import defaultdict
from pathlib import Path

import bm25s
import numpy as np
import pandas as pd
import Stemmer
from harness import PMIKIT, THREADS, Bench, median_of, report, run

import pmikit

GAINS = 1 / np.log2(np.arange(2, 12))
QUERIES = 1000


class Peer:
    def __init__(self, texts):
        self.index = bm25s.BM25()
        self.index.index(self.tokens(texts), show_progress=False)

    @staticmethod
    def tokens(texts):
        stemmer = Stemmer.Stemmer("en")
        return bm25s.tokenize(texts, stopwords="en", stemmer=stemmer, show_progress=False)

    def search(self, queries):
        return self.index.retrieve(self.tokens(queries), k=10, show_progress=False).documents


def cranfield(folder):
    """Each of the three readers returns texts, queries, and each query's relevant texts."""

    def texts(name):
        records = re.split(r"(?m)^\.I ", (folder / name).read_text())[1:]
        return [" ".join(record.split(".W", 1)[1].split()) for record in records]

    relevant = defaultdict(set)
    for query, text, grade in map(str.split, (folder / "cranqrel").read_text().splitlines()):
        if int(grade) > 0:
            relevant[int(query) - 1].add(int(text) - 1)
    queries = texts("cran.qry")
    return texts("cran.all.1400"), queries, [relevant[n] for n in range(len(queries))]


def intents(file):
    """Five hundred rows are queries to the others. A hit has the query's category."""
    rows = pd.read_csv(file).sample(frac=1, random_state=0)
    asked, known = rows[:500], rows[500:].reset_index()
    members = {name: set(some.index) for name, some in known.groupby("category")}
    return list(known["text"]), list(asked["text"]), [members[name] for name in asked["category"]]


def beir(folder):
    def texts(name):
        with (folder / name).open(encoding="utf-8") as lines:
            rows = list(map(json.loads, lines))
        return {row["_id"]: f"{row.get('title', '')} {row['text']}".strip() for row in rows}

    corpus, queries, relevant = texts("corpus.jsonl"), texts("queries.jsonl"), defaultdict(set)
    places = {id: place for place, id in enumerate(corpus)}
    for query, text, grade in pd.read_csv(folder / "qrels/test.tsv", sep="\t", dtype=str).values:
        if int(grade) > 0:
            relevant[query].add(places[text])
    return list(corpus.values()), [queries[id] for id in relevant], list(relevant.values())


def collections(bench):
    for path in bench.options.collections or ():
        read = intents if path.is_file() else cranfield if (path / "cranqrel").exists() else beir
        yield path.stem, *read(path)


def ndcg(rankings, relevant):
    """nDCG@10 of each query. A text counts once, however many of its passages are found."""
    return np.array(
        [
            sum(
                gain for gain, text in zip(GAINS, dict.fromkeys(found), strict=False) if text in own
            )
            / GAINS[: len(own)].sum()
            for found, own in zip(rankings, relevant, strict=True)
        ]
    )


def rows_found(model, queries):
    return [[hit.row for hit in hits] for hits in model.search(queries)]


def quality(bench):
    for name, texts, queries, relevant in collections(bench):
        corpus = pmikit.Corpus.from_texts(texts)
        theirs = ndcg(Peer(texts).search(queries), relevant)
        ours, by_words = (
            ndcg(rows_found(pmikit.build(corpus, vectors=vectors), queries), relevant)
            for vectors in (True, False)
        )
        error = (ours - theirs).std(ddof=1) / len(queries) ** 0.5
        detail = f"nDCG@10 {ours.mean():.3f}, with no vectors {by_words.mean():.3f}, "
        detail += f"bm25s {theirs.mean():.3f}; lead (standard error {error:.3f})"
        report(name, detail, (ours - theirs).mean(), at_least=0.02)


def rare(bench):
    """Search for words that occur once, alone and with two other words of their paragraph."""
    model, draw = pmikit.load(bench.model), random.Random(0)
    corpus = model.corpus
    positions = draw.sample(list(np.flatnonzero(corpus.frequencies[corpus.ids] == 1)), 20 * QUERIES)
    kinds = defaultdict(list)
    for position in positions:
        word, typed = corpus.words[corpus.ids[position]], corpus.typed(position, position + 1)
        kind = "numbers" if word[0].isdigit() else "words" if typed.islower() else "names"
        unit = int(corpus.tokens.units_of(position))
        others = draw.choices(corpus.ids[slice(*corpus.unit_starts[unit : unit + 2])], k=2)
        kinds[kind].append((word, " ".join([word, *(corpus.words[id] for id in others)])))
    for kind, cases in sorted(kinds.items()):
        words, longer = zip(*cases[: QUERIES // 3], strict=True)
        for how, queries in (("alone", words), ("with two others", longer)):
            found = [
                any(word in map(corpus.spelling, hit.matched) for hit in hits)
                for word, hits in zip(words, model.search(queries), strict=True)
            ]
            report(f"{len(words)} rare {kind}, {how}", "found", np.mean(found), at_least=0.95)


def command(bench):
    """Run first, because a child's peak starts from its parent's memory."""
    asked = [*PMIKIT, "search", bench.model, "how do volcanoes form"]
    report("a command", "seconds", median_of(5, *asked).seconds, at_most=1)
    peak = run(*asked, "--memory", "400M").megabytes
    report("with a budget of 400 MB", "peak MB", peak, at_most=400)


def batch(bench):
    """Queries are six words in a row. bm25s has its index already, and pmikit starts afresh."""
    with bench.text.open(encoding="utf-8") as lines:
        texts = [line for line in lines if line.strip()]
    draw, queries = random.Random(0), []
    for text in draw.sample([text for text in texts if text.count(" ") > 20], QUERIES):
        first = draw.randrange(len(words := text.split()) - 6)
        queries.append(" ".join(words[first : first + 6]))

    def seconds(searcher):
        began = time.perf_counter()
        searcher.search(queries)
        return time.perf_counter() - began

    peer = Peer(texts)
    with pmikit.resources(threads=THREADS):
        runs = [(seconds(pmikit.load(bench.model)), seconds(peer)) for _ in range(3)]
    ours, theirs = sorted(runs, key=lambda one: one[0] / one[1])[1]
    report(f"{QUERIES:,} queries", f"{ours:.1f} s / bm25s {theirs:.1f} s", ours / theirs, at_most=1)


if __name__ == "__main__":
    logging.getLogger("pmikit").setLevel(logging.ERROR)
    described = "for `quality`: Cranfield's folder, a BEIR folder, or a CSV of text and category"
    more = {"type": Path, "nargs": "+", "help": described}
    Bench(__doc__, [command, quality, rare, batch], collections=more).run()
