"""Check that a model moves between systems, and gives the same answers there.

    python scripts/test_portability.py FOLDER

Run it on each system in turn, with the same folder. It builds some models there, unless this system
already has, and writes down their answers. Then it puts the same questions to the models of every
other system. It also compares the two builds: all but their vectors must be the same bytes.
"""

import contextlib
import json
import math
import platform
import sys
from pathlib import Path

import numpy as np

import pmikit

MANUAL = Path(__file__).resolve().parent.parent / "docs" / "guides"
HERE = f"{platform.system()}-{platform.machine()}-{platform.python_version()}".lower()
ROUNDING = 1e-4  # of an answer that is worked out from vectors in single precision
SOLVER = 0.01  # by how much a cosine may differ between builds on different processors
QUESTIONS = {
    "manual": {
        "words": lambda model: model.words(top=100),
        "collocates": lambda model: model.collocates("model"),
        "lemmas": lambda model: model.collocates("be", layer="lemma"),
        "concordance": lambda model: model.concordance("café"),
        "cql": lambda model: model.concordance('[lemma="count"] "the"'),
        "pairs": lambda model: model.pairs(),
        "phrases": lambda model: model.phrases(),
        "similar": lambda model: model.similar("model"),
        "search": lambda model: model.search("memory budget"),
    },
    "periods": {
        "keywords": lambda model: model.keywords("year>=1920"),
        "subcorpus": lambda model: model.words(where="year<1910"),
    },
    "treebank": {"sketch": lambda model: model.sketch("drink")},
}


def answers(folder):
    found = {}
    for name, questions in QUESTIONS.items():
        model = pmikit.load(folder / name, verify=True)
        found |= {title: ask(model).to_dicts() for title, ask in questions.items()}
    if empty := [title for title, rows in found.items() if not rows]:
        sys.exit(f"There is nothing to compare in {', '.join(empty)}.")
    return json.loads(json.dumps(found))


def build(folder):
    texts = folder.parent / "texts"
    if not texts.exists():
        (texts / "été").mkdir(parents=True)
        (texts / "été" / "café.txt").write_bytes("A naïve café in İzmir.\r\n".encode())
        for page in MANUAL.glob("*.md"):
            (texts / f"{page.stem}.txt").write_bytes(page.read_text("utf-8").encode())
    with contextlib.chdir(folder.parent):
        pmikit.build("texts", language="en", dim=32).save(folder / "manual", overwrite=True)
    for name, corpus in (("periods", "two_periods"), ("treebank", "treebank")):
        model = pmikit.build(getattr(pmikit.examples, corpus)(), min_count=1, vectors=False)
        model.save(folder / name, overwrite=True)
    (folder / "answers.json").write_text(json.dumps(answers(folder)))


def alike(one, other):
    if isinstance(one, dict) and isinstance(other, dict):
        return alike(list(map(list, one.items())), list(map(list, other.items())))
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(alike, one, other))
    if isinstance(one, float) and isinstance(other, float):
        return math.isclose(one, other, rel_tol=ROUNDING)
    return one == other


def exact_arrays(folder):
    """Return the bytes of every array but the vectors, and the stamps that hash a file's path."""
    return {
        (file.parent.name, file.name.rpartition("-")[0]): file.read_bytes()
        for file in folder.glob("*/*.npy")
        if not file.name.startswith(("vectors.", "corpus.source_stamps"))
    }


def cosines(folder):
    rows = np.asarray(pmikit.load(folder / "manual").vectors.matrix, np.float64)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows @ rows.T


def check(own, other):
    """Print how another system's models fare here, and tell whether all is well."""
    there, here = json.loads((other / "answers.json").read_bytes()), answers(other)
    faults = [f"the answers to {title}" for title in there if not alike(there[title], here[title])]
    ours, theirs = exact_arrays(own), exact_arrays(other)
    faults += ["/".join(key) for key in sorted(ours | theirs) if ours.get(key) != theirs.get(key)]
    gap = math.inf if faults else np.abs(cosines(own) - cosines(other)).max()
    if faults or not gap <= SOLVER:
        print(f"{other.name} on {HERE}: {', '.join(faults) or f'cosines, by {gap:.2g},'} differ")
        return False
    print(
        f"{other.name} on {HERE}: {len(there)} answers and {len(ours)} arrays are the same, "
        f"and the two builds' cosines are within {gap:.1g}"
    )
    return True


def main(folder):
    own = folder / HERE
    if not (own / "answers.json").exists():
        build(own)
    others = [file.parent for file in sorted(folder.glob("*/answers.json")) if file.parent != own]
    if not others:
        print(f"Built on {HERE}. Now run this on another system.")
    passed = [check(own, other) for other in others]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
