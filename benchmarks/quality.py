"""How good the vectors are, beside word2vec. The peers' vectors are trained once and kept."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import Bench, job, report

import pmikit
from pmikit.analysis.evaluate import Testing, evaluate_sets
from pmikit.readers.gold import read_gold

PAIRS = ["wordsim353.tsv", "men.tsv", "simlex999.txt", "rare-words.tsv", "mturk287.tsv"]
ANALOGIES = ["questions-words.txt", "msr-analogies.tsv"]
RECIPES = {
    "without spelling": {"spelling": 0},
    "alpha 1": {"alpha": 1},
    "alpha 0.75": {"alpha": 0.75},
    "linear window 5": {"window": 5, "weighting": "linear"},
    "textbook": {"recipe": "textbook"},
}


def marks(bench, name, vectors):
    """Print each set's score, and return SIM and ANA."""
    sets = [read_gold(bench.options.gold / file) for file in PAIRS + ANALOGIES]
    found = [row.score for row in evaluate_sets(vectors, sets, Testing()) if not row.section]
    sim, ana = np.mean(found[:5]), np.mean(found[5:])
    report(name, f"SIM {sim:.3f}, ANA {ana:.3f} ({' '.join(f'{score:.3f}' for score in found)})")
    return sim, ana


def held_out(bench, vectors):
    """Score the items that took no part in choosing the recipe: every second one that is used."""
    frequent, sets = set(vectors.words[:30_000]), []
    for file in PAIRS:
        gold = read_gold(bench.options.gold / file)
        used = [pair for pair in gold.pairs if pair[0] in vectors and pair[1] in vectors]
        sets.append(replace(gold, pairs=used[1::2]))
    for file in ANALOGIES:
        gold = read_gold(bench.options.gold / file)
        plain = (q for q in gold.questions if "'" not in "".join(q[1]))
        used = [q for q in plain if all(word.lower() in frequent for word in q[1])]
        sets.append(replace(gold, questions=used[1::2]))
    found = [row.score for row in evaluate_sets(vectors, sets, Testing()) if not row.section]
    report("default, held-out half", "SIM", np.mean(found[:5]), at_least=0.55)
    report("default, held-out half", "ANA", np.mean(found[5:]), at_least=0.46)


def peer(bench, limit, skip_gram, epochs):
    def train(path):
        job("word2vec", bench.tokens(limit), skip_gram, epochs, path)

    vectors = pmikit.load_vectors(bench.made(f"word2vec-{limit}-{skip_gram}-{epochs}.bin", train))
    return marks(bench, f"gensim {'skip-gram' if skip_gram else 'CBOW'}, {epochs} epochs", vectors)


def whole(bench):
    vectors = pmikit.load(bench.model).vectors
    sim, ana = marks(bench, "default", vectors)
    report("default", "SIM", sim, at_least=0.55)
    report("default", "ANA", ana, at_least=0.46)
    held_out(bench, vectors)
    for skip_gram, epochs in ((0, 5), (1, 5), (1, 15)):
        peer(bench, 0, skip_gram, epochs)


def recipes(bench):
    for name, options in RECIPES.items():
        marks(bench, name, pmikit.load(bench.model).embed(**options).vectors)


def small(bench):
    for limit in (1_000_000, 4_000_000):
        ours = marks(bench, f"default, {limit:,} tokens", pmikit.build(bench.tokens(limit)).vectors)
        theirs = peer(bench, limit, 1, 20)
        report(f"{limit:,} tokens", "lead in SIM", ours[0] - theirs[0], at_least=0.05)


if __name__ == "__main__":
    gold = {"type": Path, "required": True, "help": "the folder of gold sets"}
    Bench(__doc__, [whole, recipes, small], gold=gold).run()
