"""BANKING77: classifying, searching and updating. Run it as `classify.py FILE.csv`."""

import logging
import sys

import bm25s
import numpy as np
import pandas as pd
from harness import report
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

import pmikit
from pmikit.sklearn import PPMITransformer, TextVectorizer

DIM = 300
FEATURES = {
    "TextVectorizer": [TextVectorizer(dim=DIM)],
    "counts, PPMITransformer, TruncatedSVD": [
        CountVectorizer(min_df=2),
        PPMITransformer(),
        TruncatedSVD(DIM, random_state=0),
    ],
    "TF-IDF, TruncatedSVD": [TfidfVectorizer(min_df=2), TruncatedSVD(DIM, random_state=0)],
}

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def classifier():
    return LogisticRegression(C=30, max_iter=1000)


def classify(rows):
    """The first fold's test rows took no part in choosing TextVectorizer's settings."""
    for name, steps in FEATURES.items():
        pipeline = make_pipeline(*steps, Normalizer(), classifier())
        scores = cross_val_score(pipeline, rows["text"], rows["category"], cv=FOLDS)
        report(name, f"{scores.mean():.3f} ± {scores.std():.3f}; first fold {scores[0]:.3f}")


def search(rows):
    """Each row of the first fold is a query to the others. A hit has the query's intent."""
    known, asked = (rows.iloc[part] for part in next(FOLDS.split(rows, rows["category"])))
    model, found = pmikit.build(known, keep_columns="category", min_count=2), {}
    found["pmikit"] = [
        [row.columns["category"] for row in model.search(text)] for text in asked["text"]
    ]
    for name, stopwords in (("bm25s", "en"), ("bm25s, no stop list", None)):
        index = bm25s.BM25()
        units, queries = (
            bm25s.tokenize(list(part["text"]), stopwords=stopwords, show_progress=False)
            for part in (known, asked)
        )
        index.index(units, show_progress=False)
        places = index.retrieve(queries, k=10, show_progress=False).documents
        found[name] = known["category"].to_numpy()[places]
    for name, intents in found.items():
        hits = np.array(intents) == asked["category"].to_numpy()[:, None]
        report(name, f"first result {hits[:, 0].mean():.3f}, of the first ten {hits.mean():.3f}")


def update(rows):
    """Train on the vectors of some rows, add more text, and test with the new vectors."""
    known, test = train_test_split(rows, test_size=0.2, random_state=0)
    for share in (0.8, 0.5, 0.25):
        old, new = train_test_split(known, train_size=share, random_state=0)
        model = pmikit.build(old, min_count=2)
        trained = classifier().fit(model.encode(old["text"]), old["category"])
        before, updated, merged = (
            trained.score(one.encode(test["text"]), test["category"])
            for one in (
                model,
                model.update(new),
                pmikit.merge([model, pmikit.build(new, min_count=2)]),
            )
        )
        detail = f"{before:.3f}, after merge {merged:.3f}, after update {updated:.3f}; loss"
        report(f"{len(old):,} rows and {len(new):,} more", detail, before - updated, at_most=0.02)


if __name__ == "__main__":
    logging.getLogger("pmikit").setLevel(logging.ERROR)
    for part in (classify, search, update):
        if part.__name__ in (sys.argv[2:] or [part.__name__]):
            part(pd.read_csv(sys.argv[1]))
