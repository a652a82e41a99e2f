"""Features for a classifier, beside TF-IDF. The table needs the columns `text` and `category`."""

import argparse
import logging
from itertools import islice

import numpy as np
import pandas as pd
from harness import report
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, train_test_split

import pmikit
from pmikit.sklearn import TextVectorizer

FEW = 10  # labels for each class


def build(texts):
    return pmikit.build(pmikit.Corpus.from_texts(texts))


def tfidf(**options):
    settings = {"sublinear_tf": True, "dtype": np.float32, **options}
    return lambda texts: TfidfVectorizer(**settings).fit(texts).transform


# Each is fitted on some texts, and returns the function that makes features.
FEATURES = {
    "TextVectorizer": lambda texts: TextVectorizer().fit(texts).transform,
    "build, encode": lambda texts: build(texts).encode,
    "TF-IDF of words": tfidf(),
    "TF-IDF of characters": tfidf(analyzer="char_wb", ngram_range=(2, 5), min_df=2),
}


def trained(features, rows):
    return LogisticRegression(C=30, max_iter=1000).fit(features(rows["text"]), rows["category"])


def accuracy(classifier, features, rows):
    return classifier.score(features(rows["text"]), rows["category"])


def classify(splits):
    """All features are fitted on all the training texts, however few of them have labels."""
    for name, fit in FEATURES.items():
        scores = []
        for known, test in splits:
            features = fit(known["text"])
            few = known.sample(frac=1, random_state=0).groupby("category").head(FEW)
            scores.append(
                [accuracy(trained(features, one), features, test) for one in (known, few)]
            )
        for labels, column in zip(
            ("all labels", f"{FEW} a class"), np.transpose(scores), strict=True
        ):
            spread = f"{column.mean():.3f} ± {column.std():.3f}; first fold {column[0]:.3f}"
            report(f"{name}, {labels}", spread)


def update(splits):
    """Train on some rows, add more text, and test the same classifier on the new features."""
    known, test = splits[0]
    for share in (0.5, 0.25):
        old, new = train_test_split(known, train_size=share, random_state=0)
        sizes = f"{len(old):,} rows and {len(new):,} more"

        vectorizer = TextVectorizer().fit(old["text"])
        classifier = trained(vectorizer.transform, old)
        before = accuracy(classifier, vectorizer.transform, test)
        after = accuracy(classifier, vectorizer.partial_fit(new["text"]).transform, test)
        detail = f"{before:.3f}, then {after:.3f}; loss"
        report(f"partial_fit, {sizes}", detail, before - after, at_most=0.02)

        model = build(old["text"])
        classifier = trained(model.encode, old)
        before, after, merged = (
            accuracy(classifier, one.encode, test)
            for one in (
                model,
                model.update(pmikit.Corpus.from_texts(new["text"])),
                pmikit.merge([model, build(new["text"])]),
            )
        )
        detail = f"{before:.3f}, then {after:.3f} (after merge {merged:.3f}); loss"
        report(f"update, {sizes}", detail, before - after, at_most=0.02)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (classify, update)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", help="a CSV file, such as BANKING77's train.csv")
    parser.add_argument("--only", nargs="+", choices=list(parts), default=list(parts))
    parser.add_argument("--folds", type=int, default=5, help="how many of the five to run")
    options = parser.parse_args()
    logging.getLogger("pmikit").setLevel(logging.ERROR)
    rows = pd.read_csv(options.table)
    folds = StratifiedKFold(5, shuffle=True, random_state=0).split(rows, rows["category"])
    splits = [(rows.iloc[known], rows.iloc[test]) for known, test in islice(folds, options.folds)]
    for name in options.only:
        parts[name](splits)
