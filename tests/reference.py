"""The method written out densely, from its definitions, with nothing from pmikit."""

from collections import Counter

import numpy as np
import pytest


def vocabulary(units, min_count=1, stopwords=()):
    frequencies = Counter(word for unit in units for word in unit)
    kept = [w for w, n in frequencies.items() if n >= min_count and w not in stopwords]
    return sorted(kept, key=lambda word: (-frequencies[word], word))


def count(units, words, left=5, right=5, weighting="flat", close_gaps=False):
    ids, reach = {word: n for n, word in enumerate(words)}, max(left, right)
    table = np.zeros((len(words), len(words)))
    for whole in units:
        unit = [word for word in whole if word in ids] if close_gaps else whole
        for here, word in enumerate(unit):
            for there in range(max(0, here - left), min(len(unit), here + right + 1)):
                distance = abs(here - there)
                if distance and word in ids and unit[there] in ids:
                    weights = {
                        "flat": 1,
                        "linear": (reach - distance + 1) / reach,
                        "harmonic": 1 / distance,
                    }
                    table[ids[word], ids[unit[there]]] += weights[weighting]
    return table


def pmi(table, alpha=1.0, add=0.0, base=np.e):
    """Unseen cells are -inf or NaN."""
    table = np.asarray(table, float) + add
    contexts = np.where(table.sum(0) > 0, table.sum(0) ** alpha, 0)
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = table / table.sum(1, keepdims=True) / (contexts / contexts.sum())
        return np.log(ratio) / np.log(base)


def ppmi(table, shift=0.0, **options):
    return np.fmax(pmi(table, **options) - shift, 0)


def cosines(rows):
    unit = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return unit @ unit.T


def topical_units(seed, units=600, words=400, topics=8, length=12):
    """Generated text: each unit mixes one topic's own words with words that all topics share."""
    rng = np.random.default_rng(seed)
    zipf = 1 / np.arange(1, words + 1)
    weights = [zipf * np.where(np.arange(words) % topics == t, 12, 1) for t in range(topics)]
    return [
        [f"w{n}" for n in rng.choice(words, rng.integers(1, 2 * length), p=w / w.sum())]
        for w in (weights[t] for t in rng.integers(topics, size=units))
    ]


def gensim(module="models"):
    """A module of gensim's, which has no build for the newest Python."""
    return pytest.importorskip(f"gensim.{module}")
