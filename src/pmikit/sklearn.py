"""Estimators for scikit-learn: PPMI of a count matrix, and vectors for documents."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import scipy.sparse

import pmikit
from pmikit.arrays import Array, unit_rows
from pmikit.counts.table import Block
from pmikit.errors import InputError
from pmikit.extras import import_extra
from pmikit.readers.objects import items_of
from pmikit.runtime.report import note, plural

import_extra("sklearn", "sklearn", "pmikit.sklearn")

from sklearn.base import (  # noqa: E402
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

__all__ = ["PPMITransformer", "TextVectorizer"]


class PPMITransformer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn counts into max(log(P(column | row) / P(column)) - shift, 0).

    `fit` learns P(column), smoothed by `alpha`. A column that was empty then has no PMI, and stays
    zero like any unseen cell. Sparse input gives sparse output.

    Parameters
    ----------
    alpha : float, default=1.0
        Raise the columns' totals to this power; below 1, rare columns score less.
    shift : float, default=0.0
        Subtract this from each PMI before the clip.

    Examples
    --------
    >>> from pmikit.sklearn import PPMITransformer
    >>> PPMITransformer().fit_transform([[3, 1], [1, 3]]).round(4).tolist()
    [[0.4055, 0.0], [0.0, 0.4055]]
    """

    def __init__(self, *, alpha: float = 1.0, shift: float = 0.0) -> None:
        self.alpha = alpha
        self.shift = shift

    def _checked(self, counts: Any, *, reset: bool) -> Any:
        rules = {"accept_sparse": "csr", "dtype": np.float64, "ensure_non_negative": True}
        return validate_data(self, counts, reset=reset, **rules)

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn how likely each column is."""
        totals = np.asarray(self._checked(X, reset=True).sum(axis=0)).reshape(1, -1)
        counts = pmikit.Counts.from_table(totals)
        self.formula_ = pmikit.ppmi(counts, alpha=self.alpha, shift=self.shift).formula
        return self

    def transform(self, X: Any) -> Any:
        """Score each row against the columns' probabilities."""
        check_is_fitted(self)
        counts = self._checked(X, reset=False)
        table = scipy.sparse.csr_array(counts, copy=True)
        table.sum_duplicates()
        block = Block.from_scipy(table)
        formula = replace(self.formula_, word_mass=block.row_sums(block.data))
        seen = block.where((block.data > 0) & (formula.context_mass[block.indices] > 0))
        scores = formula.sparse_part(seen).to_scipy()
        return type(counts)(scores) if scipy.sparse.issparse(counts) else scores.toarray()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class TextVectorizer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fit word vectors to some texts, and give each text the weighted mean of its words' vectors.

    A text with no known word gets a row of zeros, and a note says how many did.

    Parameters
    ----------
    dim : int, default=None
        The width of a vector; 300 if None, or what the texts allow.
    window : int, default=None
        Words on each side; the recipe's if None.
    min_count : int, default=2
        Remove words that occur fewer times.
    recipe : str, default="tuned"
        "quick", "tuned" or "textbook".
    alpha : float, default=None
        Raise context totals to this power; the recipe's if None.
    shift : float, default=None
        Subtract this from each PMI before the clip; the recipe's if None.
    power : float, default=None
        Raise the singular values to this power; the recipe's if None.
    stopwords : path or list of str, default=None
        Words to remove, or the code of a built-in list, such as "en".
    tokenizer : str or callable, default="words"
        As for `pmikit.read`.
    keep_case : bool, default=False
        Do not lower-case words.

    Examples
    --------
    >>> from pmikit.sklearn import TextVectorizer
    >>> texts = ["strong tea", "weak tea", "strong rum", "weak rum"]
    >>> TextVectorizer(dim=2, recipe="textbook").fit_transform(texts).shape
    (4, 2)
    """

    def __init__(
        self,
        *,
        dim: int | None = None,
        window: int | None = None,
        min_count: int = 2,
        recipe: str = "tuned",
        alpha: float | None = None,
        shift: float | None = None,
        power: float | None = None,
        stopwords: Any = None,
        tokenizer: Any = "words",
        keep_case: bool = False,
    ) -> None:
        self.dim = dim
        self.window = window
        self.min_count = min_count
        self.recipe = recipe
        self.alpha = alpha
        self.shift = shift
        self.power = power
        self.stopwords = stopwords
        self.tokenizer = tokenizer
        self.keep_case = keep_case

    def _read(self, texts: Iterable[str]) -> pmikit.Corpus:
        return pmikit.Corpus.from_texts(texts, tokenizer=self.tokenizer, keep_case=self.keep_case)

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Build a model of the texts, and keep its vectors as `vectors_`."""
        options = self.get_params()
        del options["tokenizer"], options["keep_case"]
        self.vectors_ = pmikit.build(self._read(_texts(X)), **options).without_corpus().vectors
        self._n_features_out = self.vectors_.dim
        return self

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Array:
        """Fit and transform; the texts may be an iterator."""
        texts = _texts(X)
        return self.fit(texts).transform(texts)

    def transform(self, X: Iterable[str]) -> Array:
        """Return a row of length one for each text."""
        check_is_fitted(self)
        texts, vectors = _texts(X), self.vectors_
        # A last text of one word keeps the corpus from being empty, whatever the others hold.
        corpus = self._read([*texts, vectors.words[0]])
        found = map(vectors.words.find, corpus.words)
        words = np.array([-1 if id is None else id for id in found])[corpus.ids]
        origins = corpus.origins
        lengths = np.diff(origins.record_starts, append=corpus.token_count)
        rows, known = np.repeat(origins.record_numbers - 1, lengths), words >= 0
        cells = vectors.text_weights[words[known]], (rows[known], words[known])
        weights = scipy.sparse.csr_array(cells, shape=(len(texts) + 1, len(vectors)))
        means = unit_rows(weights[:-1] @ vectors.matrix)
        if empty := int(np.count_nonzero(~means.any(axis=1))):
            note(f"{plural(empty, 'text')} had no known word, and got a row of zeros.")
        return means

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(texts: Any) -> list[str]:
    if getattr(texts, "ndim", 1) != 1:
        raise InputError("TextVectorizer takes one column of texts, not a table. Select it.")
    return list(items_of(texts, "strings"))
