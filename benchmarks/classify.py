"""Classify BANKING77 with document vectors, beside TF-IDF with an SVD: `classify.py FILE.csv`."""

import sys

import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer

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

if __name__ == "__main__":
    rows, folds = pd.read_csv(sys.argv[1]), StratifiedKFold(5, shuffle=True, random_state=0)
    for name, steps in FEATURES.items():
        pipeline = make_pipeline(*steps, Normalizer(), LogisticRegression(C=30, max_iter=1000))
        scores = cross_val_score(pipeline, rows["text"], rows["category"], cv=folds)
        print(f"{name}: accuracy {scores.mean():.3f} (± {scores.std():.3f} over five folds)")
