"""How good the vectors are, beside word2vec and fastText, which are trained once and kept."""

from dataclasses import replace
from pathlib import Path

import altair as alt
import numpy as np
import simplemma
from harness import Bench, job, report

import pmikit
from pmikit.analysis.evaluation.gold_sets import EvaluationOptions, evaluate_sets
from pmikit.io.lists.gold import read_gold

PAIRS = ["wordsim353.tsv", "men.tsv", "simlex999.txt", "rare-words.tsv", "mturk287.tsv"]
ANALOGIES = ["questions-words.txt", "msr-analogies.tsv"]
OTHERS = ["mturk-771.csv", "simverb.txt"]
CHANGES = {
    "no inflections": {"inflections": 0},
    "no spelling": {"spelling": 0},
    "no endings": {"endings": 0},
    "no positions": {"positions": 0},
    "no refit": {"sweeps": 0},
    "no damping": {"damp": False, "unseen_weight": 1},
    "a plain SVD": {
        "sweeps": 0,
        "positions": 0,
        "inflections": 0,
        "spelling": 0,
        "center": False,
        "solver": "exact",
    },
}
TARGETS = {
    "tuned": {"SIM": 0.58, "ANA": 0.69, "SEM": 0.62, "SimVerb": 0.22},
    "quick": {"SIM": 0.55, "ANA": 0.47},
    "textbook": {},
}
PEERS = [("CBOW", 5), ("skip-gram", 1), ("skip-gram", 2), ("skip-gram", 5), ("fastText", 5)]


def look(vectors):
    """The share of the ten nearest words of other lemmas that have the same first four letters."""

    def lemma(word):
        return simplemma.lemmatize(word, "en").lower()

    def others(word):
        nearest = (row.word for row in vectors.similar(word, top=30))
        return [other for other in nearest if lemma(other) != lemma(word)][:10]

    words = vectors.words[200:9700:19]
    return np.mean([other[:4] == word[:4] for word in words for other in others(word)])


def second_half(gold, vectors):
    """Keep the items that took no part in choosing the recipes: every second one that is used."""
    if hasattr(gold, "pairs"):
        return replace(
            gold, pairs=[p for p in gold.pairs if all(w in vectors for w in p[:2])][1::2]
        )
    frequent = {word for word in vectors.words[:30_000] if "'" not in word}
    used = [q for q in gold.questions if all(word.lower() in frequent for word in q[1])]
    return replace(gold, questions=used[1::2])


def marks(bench, name, vectors, *, held_out=False):
    """Print each set's score, and return SIM, ANA, SEM, LOOK and SimVerb."""
    sets = [read_gold(bench.options.gold / file) for file in PAIRS + ANALOGIES + OTHERS]
    rows = evaluate_sets(
        vectors, [second_half(s, vectors) if held_out else s for s in sets], EvaluationOptions()
    )
    found = [row.score for row in rows if not row.section]
    meaning = [row for row in [row for row in rows if row.section][:5] if row.used]
    sem = np.average([row.score for row in meaning], weights=[row.used for row in meaning])
    scores = {"SIM": np.mean(found[:5]), "ANA": np.mean(found[5:7]), "SEM": sem}
    scores |= {"LOOK": look(vectors), "SimVerb": found[-1]}
    summary = ", ".join(f"{key} {score:.3f}" for key, score in scores.items())
    report(name, f"{summary} ({' '.join(f'{score:.3f}' for score in found)})")
    return scores


def train(bench, tokens, peer, epochs, *output):
    if peer == "fastText":
        return job("fasttext", tokens, epochs, *output).result
    return job("word2vec", tokens, int(peer == "skip-gram"), epochs, *output).result


def peer_vectors(bench, peer, epochs, tokens):
    def make(path):
        train(bench, tokens, peer, epochs, path)

    return pmikit.load_vectors(bench.made(f"{peer}-{epochs}-{tokens.stem}.bin", make))


def peer_marks(bench, peer, epochs, tokens):
    return marks(bench, f"{peer}, {epochs} epochs", peer_vectors(bench, peer, epochs, tokens))


def tokens_of(bench, text):
    return bench.made(f"tokens-{text.name}", lambda to: job("tokenise", text, to, 0))


def ours(bench):
    """Score the recipes, and return their points of the chart."""
    points = []
    for recipe, targets in TARGETS.items():
        built = bench.timed_build(recipe, "--recipe", recipe)
        seconds = built.seconds
        vectors = pmikit.load(bench.work / recipe).vectors
        scores = marks(bench, f"{recipe}, {seconds:.1f} s, {built.peak / 1e9:.2f} GB", vectors)
        points.append({"tool": "pmikit", "label": recipe, "seconds": seconds, **scores})
        if targets:
            marks(bench, f"{recipe}, held-out half", vectors, held_out=True)
            for key, target in targets.items():
                report(recipe, key, scores[key], at_least=target)
            report(recipe, "LOOK", scores["LOOK"], at_most=0.08)
    marks(bench, "tuned, no dictionary", pmikit.build(bench.text, language="none").vectors)
    return points


def whole(bench):
    points = ours(bench)
    timed = {peer: train(bench, bench.tokens(), peer, 1) for peer in ("CBOW", "skip-gram")}
    part = bench.tokens(4_000_000)  # fastText is timed on a part, and scaled up
    seconds = train(bench, part, "fastText", 1)["training"]
    scale = bench.tokens().stat().st_size / part.stat().st_size
    timed["fastText"] = {"vocabulary": 0, "training": seconds * scale}
    for peer, epochs in PEERS:
        seconds = timed[peer]["vocabulary"] + epochs * timed[peer]["training"]
        report(f"{peer}, {epochs} epochs", f"{seconds:.0f} s (one epoch timed, and multiplied)")
        scores = peer_marks(bench, peer, epochs, bench.tokens())
        points.append({"tool": peer, "label": f"×{epochs}", "seconds": seconds, **scores})
    draw(points, bench.work / "quality.png")


def draw(points, path):
    """Chart quality against time, in a panel for each score."""
    time = alt.X("seconds:Q", scale=alt.Scale(type="log", domain=[3, 3000]), title="seconds")
    time = time.axis(values=[10, 30, 100, 300, 1000])
    tools = alt.Color("tool:N", sort=["pmikit"], title=None, legend=alt.Legend(orient="bottom"))
    titles = {"SIM": "Word similarity", "ANA": "Analogies", "SEM": "Analogies about meaning"}
    panels = []
    for key, title in titles.items():
        score = alt.Y(f"{key}:Q", scale=alt.Scale(zero=False, padding=20))
        base = alt.Chart(alt.Data(values=points), title=title, width=250, height=240)
        base = base.encode(time, score, tools)
        line = base.transform_filter(alt.datum.tool != "pmikit").mark_line(opacity=0.4)
        labels = base.mark_text(dy=-11).encode(text="label:N")
        panels.append(line + base.mark_circle(size=70, opacity=1) + labels)
    alt.hconcat(*panels).save(path, scale_factor=1.5)


def recipes(bench):
    for name, options in CHANGES.items():
        marks(bench, name, pmikit.load(bench.model).embed(**options).vectors)


def small(bench):
    texts = [bench.tokens(1_000_000), bench.tokens(4_000_000)]
    if other := bench.options.genre:
        texts.append(tokens_of(bench, other))
    for tokens in texts:
        own = marks(bench, f"tuned, {tokens.name}", pmikit.build(tokens).vectors)
        theirs = peer_marks(bench, "skip-gram", 20, tokens)
        report(tokens.name, "lead in SIM", own["SIM"] - theirs["SIM"], at_least=0.05)


def fiction(bench):
    if not (text := bench.options.novels):
        return report("fiction", "skipped: name a text with --novels")
    own = marks(bench, "tuned", pmikit.build(text).vectors)
    marks(bench, "tuned, no dictionary", pmikit.build(text, language="none").vectors)
    theirs = peer_marks(bench, "skip-gram", 10, tokens_of(bench, text))
    for key, lead in (("SIM", 0.06), ("SimVerb", 0)):
        report(text.name, f"lead in {key}", own[key] - theirs[key], at_least=lead)


def german(bench):
    """Gur350, on the pairs that all the vectors have."""
    if not (text := bench.options.german):
        return report("German", "skipped: name a text with --german")
    builds = {"tuned": {}, "no dictionary": {"language": "none"}, "quick": {"recipe": "quick"}}
    made = {name: pmikit.build(text, **options).vectors for name, options in builds.items()}
    for peer in ("skip-gram", "fastText"):
        made[peer] = peer_vectors(bench, peer, 5, tokens_of(bench, text))
    gold = read_gold(bench.options.gold / "gur350-de.tsv")
    shared = [p for p in gold.pairs if all(w.lower() in v for w in p[:2] for v in made.values())]
    for name, vectors in made.items():
        [row] = evaluate_sets(vectors, [replace(gold, pairs=shared)], EvaluationOptions())
        report(name, f"Gur350, {row.used} pairs", row.score)


if __name__ == "__main__":
    texts = {
        "genre": "a small text of another genre",
        "novels": "some million words of English fiction",
        "german": "some million words of German",
    }
    more = {name: {"type": Path, "help": what} for name, what in texts.items()}
    gold = {"type": Path, "required": True, "help": "the folder of gold sets"}
    Bench(__doc__, [whole, recipes, small, fiction, german], gold=gold, **more).run()
