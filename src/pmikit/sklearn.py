"""Estimators for scikit-learn: PPMI of a count matrix, and vectors for documents."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import scipy.sparse

import pmikit
from pmikit.analysis.features.new_words import with_new_words
from pmikit.analysis.features.wording import with_wording
from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, OptionError
from pmikit.core.extras import import_extra
from pmikit.core.options import real, whole
from pmikit.counts.table import Block
from pmikit.io.lists.word_lists import word_list
from pmikit.io.objects import items_of
from pmikit.io.settings import Reading
from pmikit.model.model import HasVectors, as_vectors
from pmikit.text.words.rules import tokeniser
from pmikit.vectors.texts.hidden import HIDDEN, HiddenWords

import_extra("sklearn", "sklearn", "pmikit.sklearn")

from sklearn.base import (  # noqa: E402
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    OneToOneFeatureMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

__all__ = ["PPMITransformer", "TextVectorizer"]

WORDING = 2048  # columns; more gain little, and each takes four bytes a text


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
    """Turn texts into features for a classifier: their meaning, and then their wording.

    The meaning is the vector that `encode` gives, from word vectors that are fitted to the texts.
    The wording is runs of letters and pairs of words, hashed to a fixed number of columns. A text
    with no known word gets a row of zeros, and a note says how many did.

    Parameters
    ----------
    dim : int, default=None
        The width of a word vector; 300 if None, or what the texts allow.
    wording : int, default=None
        The number of columns for wording. If None, 2,048; but 0 if `dim` or `vectors` is given,
        so that a row is as wide as those say.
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
    vectors : Vectors or Model or path, default=None
        Use these, and fit none.
    smoothing : float, default=None
        A word with this share of the tokens weighs half. If None, it is chosen as for `encode`.
    guess : bool, default=True
        Let words that are spelled like an unknown word stand in for it.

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
        wording: int | None = None,
        window: int | None = None,
        min_count: int = 2,
        recipe: str = "tuned",
        alpha: float | None = None,
        shift: float | None = None,
        power: float | None = None,
        stopwords: Any = None,
        tokenizer: Any = "words",
        keep_case: bool = False,
        vectors: HasVectors | None = None,
        smoothing: float | None = None,
        guess: bool = True,
    ) -> None:
        self.dim = dim
        self.wording = wording
        self.window = window
        self.min_count = min_count
        self.recipe = recipe
        self.alpha = alpha
        self.shift = shift
        self.power = power
        self.stopwords = stopwords
        self.tokenizer = tokenizer
        self.keep_case = keep_case
        self.vectors = vectors
        self.smoothing = smoothing
        self.guess = guess

    def fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Build a model of the texts, or take the given vectors, and keep those as `vectors_`."""
        options, defaults = self.get_params(), TextVectorizer().get_params()
        given, smoothing, wording, _ = map(
            options.pop, ("vectors", "smoothing", "wording", "guess")
        )
        if wording is None:
            wording = WORDING if given is None and self.dim is None else 0
        wording = whole(0, 2**20)("wording", wording)
        if given is not None:
            for name in options:
                if options[name] != defaults[name] and not callable(options[name]):
                    raise OptionError(
                        f"{name}= is for fitting vectors, and vectors= gives them. Leave it out."
                    )
            self.vectors_ = as_vectors(given)
            self._shared = {"vectors": (given, self.vectors_)}
        else:
            reading = {name: options.pop(name) for name in ("tokenizer", "keep_case")}
            corpus = pmikit.Corpus.from_texts(_texts(X), **reading)
            if isinstance(self.stopwords, HiddenWords):
                options["stopwords"] = [word for word in corpus.words if word in self.stopwords]
            self.vectors_ = pmikit.build(corpus, **options).without_corpus().vectors
            stopwords = self._to_share("stopwords")
            self._shared = {"stopwords": (self.stopwords, stopwords)}
            if isinstance(stopwords, HiddenWords):  # also those that only later texts have
                hidden = {**(self.vectors_.reading or {}), HIDDEN: sorted(stopwords.digests)}
                self.vectors_ = replace(self.vectors_, reading=hidden)
        if smoothing is not None:
            self.vectors_ = replace(
                self.vectors_, smoothing=real(1e-9, 1e9)("smoothing", smoothing)
            )
        self._n_features_out = self.vectors_.dim + wording
        return self

    def partial_fit(self, X: Iterable[str], y: Any = None) -> Self:
        """Learn the new words of more texts, and keep the space. If there is none yet, `fit`.

        Known words keep their vectors and weights, so a trained classifier goes on working. A word
        that occurs `min_count` times in these texts gets a vector from the words around it.
        """
        if not hasattr(self, "vectors_"):
            if self.vectors is None:
                return self.fit(X)
            self.fit([])  # which takes the given vectors, and reads no text
        least = whole(1)("min_count", self.min_count)
        self.vectors_ = with_new_words(self.vectors_, self._to_encode(_texts(X)), least)
        return self

    def _to_share(self, name: str) -> Any:
        """Return what does the work of `vectors` or `stopwords`, but holds no path or text."""
        given = getattr(self, name)
        if given is None or isinstance(given, HiddenWords):
            return given
        if name == "vectors":
            return as_vectors(given)
        is_code = isinstance(given, str) and re.fullmatch("(?i)[a-z]+(-[a-z]+)?", given)
        words = word_list(given)
        if is_code and not os.path.isfile(given):  # a built-in list is no secret
            return given
        return HiddenWords.of(words, Reading(keep_case=self.keep_case).folding)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(super().__getstate__())
        as_fitted = state.pop("_shared", {})  # the files may have changed or gone since
        for name in ("vectors", "stopwords"):
            given, shared = as_fitted.get(name, (None, None))
            state[name] = shared if state[name] is given else self._to_share(name)
        return state

    def _to_encode(self, texts: list[str]) -> list[Any]:
        """Return the texts themselves or, for a tokenizer of the user's, their words."""
        if not callable(self.tokenizer):
            return texts
        cut, fold = tokeniser(Reading(tokenizer=self.tokenizer)), self.vectors_.words.folding
        return [[fold(t if isinstance(t, str) else t[1]) for t in cut(text)] for text in texts]

    def _encode(self, texts: list[str]) -> Array:
        wording = self._n_features_out - self.vectors_.dim
        return with_wording(self.vectors_, self._to_encode(texts), wording, guess=self.guess)

    def fit_transform(self, X: Iterable[str], y: Any = None) -> Array:
        """Fit and transform; the texts may be an iterator."""
        # `transform` would wrap its rows in a frame without X's index, which this method's gets.
        texts = _texts(X)
        self.fit(texts)
        return self._encode(texts)

    def transform(self, X: Iterable[str]) -> Array:
        """Return a row of length one for each text."""
        check_is_fitted(self)
        return self._encode(_texts(X))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _texts(texts: Any) -> list[str]:
    if getattr(texts, "ndim", 1) != 1:
        raise InputError("TextVectorizer takes one column of texts, not a table. Select it.")
    return ["" if text is None else text for text in items_of(texts, "strings")]
