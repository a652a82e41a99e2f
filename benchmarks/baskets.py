"""How stable, and how right, are the neighbours of items in baskets?

    python benchmarks/baskets.py [BASKETS.csv ...]

Each file has a basket in each row, with commas between the items. Baskets and a table with planted
groups are always measured too. docs/explanation/baskets.md explains the columns.
"""

import argparse
import csv
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

import pmikit

TOP, FREQUENT = 10, 100
PLANTED = {"small": (3_000, 170, 12), "large": (100_000, 3_000, 150)}  # baskets, items, groups
ON_TOPIC = 0.4  # the share of a planted basket that is drawn from its group


def read(path):
    with path.open(newline="", encoding="utf-8") as file:
        rows = [sorted({cell.strip().lower() for cell in row} - {""}) for row in csv.reader(file)]
    return [row for row in rows if row]


def planted(size, items, groups, rng):
    """Return baskets whose items follow Zipf's law. An item's name begins with its group."""
    rates, group = 1 / (np.arange(items) + 3), rng.permutation(items) % groups
    rates /= rates.sum()
    shares = np.bincount(group, rates)
    names, baskets = np.array([f"g{g}_{n}" for n, g in enumerate(group)]), []
    for topic, many in enumerate(rng.multinomial(size, shares)):
        chances = rates * (ON_TOPIC * (group == topic) / shares[topic] + 1 - ON_TOPIC)
        lengths = rng.geometric(0.22, many)
        drawn = rng.choice(names, lengths.sum(), p=chances)
        baskets += [sorted(set(some.tolist())) for some in np.split(drawn, lengths.cumsum())[:-1]]
    return baskets


def shuffled(baskets, rng):
    """Deal the items out again, so that only their popularity and the baskets' sizes are left."""
    items = iter(rng.permutation(list(chain(*baskets))).tolist())
    return [sorted({next(items) for _ in basket}) for basket in baskets]


def build(baskets, recipe):
    return pmikit.build(baskets, format="baskets", recipe=recipe)


def neighbours(model):
    lists = {}
    for row in model.vectors.neighbors(TOP):
        lists.setdefault(row.word, set()).add(row.neighbor)
    return lists


def halves(baskets, recipe, seed):
    order = np.random.default_rng(seed).permutation(len(baskets))
    return [build([baskets[n] for n in order[side::2]], recipe) for side in (0, 1)]


def agreement(pairs, items):
    """Return the mean share of an item's neighbours in one half that it has in the other too."""
    shares = [len(a[w] & b[w]) / TOP for a, b in pairs for w in items if w in a and w in b]
    return float(np.mean(shares))


def right(lists):
    """Return the share of neighbours that are in the item's own planted group."""
    return float(np.mean([a.split("_")[0] == b.split("_")[0] for a in lists for b in lists[a]]))


def confirmed(models, pairs):
    """Return how often a firm neighbour, and a thin one, is a neighbour in the other half."""
    found = {False: [], True: []}
    for (model, _), (own, other) in zip(models, pairs, strict=True):
        for word in own.keys() & other.keys():
            for row in model.similar(word, TOP):
                found[row.thin].append(row.word in other[word])
    return [float(np.mean(found[thin] or np.nan)) for thin in (False, True)]


def measure(name, baskets, splits):
    counts, noise = Counter(chain(*baskets)), shuffled(baskets, np.random.default_rng(0))
    frequent = [item for item, count in counts.items() if count >= FREQUENT]
    print(f"\n{name}: {len(baskets):,} baskets, {len(counts):,} items, {len(frequent):,} frequent")
    for recipe in ("tuned", "residual"):
        models = [halves(baskets, recipe, seed) for seed in range(splits)]
        pairs = [tuple(map(neighbours, both)) for both in models]
        by_chance = [tuple(map(neighbours, halves(noise, recipe, 0)))]
        whole = neighbours(build(baskets, recipe))
        listed = Counter(chain(*whole.values()))
        figures = {
            "agree": agreement(pairs, counts),
            "frequent": agreement(pairs, frequent),
            "shuffled": agreement(by_chance, counts),
            "hubs": sum(count for _, count in listed.most_common(TOP)) / listed.total(),
        }
        if name.startswith("planted"):
            figures["right"] = right(whole)
        elif recipe == "residual":
            figures["firm"], figures["thin"] = confirmed(models, pairs)
        print(f"  {recipe:9}", "  ".join(f"{k} {v:.3f}" for k, v in figures.items()), flush=True)


def measure_table(height=200, width=40, groups=5):
    """Measure a small table in which each group of rows favours its own columns."""
    group, rng = np.arange(height) % groups, np.random.default_rng(7)
    rates = np.outer(8 / np.sqrt(np.arange(height) + 3), 4 / np.sqrt(np.arange(width) + 3))
    rates *= 1 + 1.5 * (group[:, None] == np.arange(width) % groups)
    names = [f"g{g}_{n}" for n, g in enumerate(group)]
    labels = names, [f"c{n}" for n in range(width)]
    tables = [pmikit.Counts.from_table(rng.poisson(rates), *labels) for _ in range(2)]
    print(f"\nplanted table: {height} rows, {width} columns")
    for recipe in ("tuned", "residual"):
        pair = [neighbours(pmikit.build(table, recipe=recipe)) for table in tables]
        print(f"  {recipe:9} agree {agreement([pair], names):.3f}  right {right(pair[0]):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--splits", type=int, default=5, help="random halvings of each file")
    options = parser.parse_args()
    for path in options.files:
        measure(path.name, read(path), options.splits)
    for name, sizes in PLANTED.items():
        measure(f"planted, {name}", planted(*sizes, np.random.default_rng(7)), 1)
    measure_table()


if __name__ == "__main__":
    main()
