"""A corpus as a search sees it: its words as typed, its sections, and the words' vectors."""

from __future__ import annotations

from functools import cached_property

import numpy as np

from pmikit.analysis.search.postings import Finder
from pmikit.analysis.search.terms import Terms
from pmikit.core.arrays import Array, chunks, row_norms
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.passages import section_starts
from pmikit.corpus.unjoining import text_of
from pmikit.text.tokens.layers import counted_layer
from pmikit.text.tokens.tokens import Tokens
from pmikit.vectors.vectors import Vectors

ROWS_AT_ONCE = 4096


class Collection:
    """What all the searches of one model share. `ranked` is the corpus's id of each vector's word.

    Whatever the model counts, such as lemmas or joined phrases, the words are matched as typed.
    """

    def __init__(self, corpus: Corpus, vectors: Vectors | None, ranked: Array | None) -> None:
        self._model_corpus, self._counted, self._ranked = corpus, text_of(corpus), ranked
        has_words = "word" in self._counted.layers
        self.corpus = self._counted.in_layer("word") if has_words else self._counted
        self.vectors = vectors
        self.terms = Terms(self.corpus, by_lemmas=counted_layer(corpus.reading) == "lemma")
        own = self.corpus.tokens
        self.starts = section_starts(self.corpus)
        self.lengths = np.diff(self.starts)
        self.sections = Tokens(own.ids, self.starts, own.id_count, own.frequencies, own.index)
        self.finder = Finder(self.sections)
        self._scales = np.full(own.id_count, -1, np.float32)  # each is worked out on first use

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def weights(self) -> Array:
        """How much each word says of its passage: more if it is rare."""
        return np.log1p(len(self) / np.maximum(self.corpus.frequencies, 1)).astype(np.float32)

    @cached_property
    def rows(self) -> Array:
        """Each word's row in the vectors, or -1."""
        counted = self._counted
        rows = np.full(len(counted.words), -1, np.int64)
        if self.vectors is None or self._ranked is None:
            return np.full(len(self.corpus.words), -1, np.int64)
        if counted is self._model_corpus:
            rows[self._ranked] = np.arange(len(self._ranked))
        else:
            rows = self.vectors.words.places(list(counted.words))
        if counted is self.corpus:
            return rows
        # A word takes the row of what it is counted as. Of several, that is the most frequent.
        none = len(self.vectors)
        rows, own = np.where(rows < 0, none, rows), np.full(len(self.corpus.words), none)
        for (_, words), (_, ids) in zip(chunks(self.corpus.ids), chunks(counted.ids), strict=True):
            np.minimum.at(own, words, rows[ids])
        return np.where(own < none, own, -1)

    def scales(self, ids: Array) -> Array:
        """Return what brings each of some words' vectors to length one; zero if it has none."""
        scales = self._scales.take(ids)
        if self.vectors is not None and len(new := ids[scales < 0]):
            for some in np.array_split(new, 1 + len(new) // ROWS_AT_ONCE):
                lengths = row_norms(self.vectors.matrix.take(rows := self.rows[some], axis=0))
                self._scales[some] = ((rows >= 0) & (lengths > 0)) / np.maximum(lengths, 1e-20)
            scales = self._scales.take(ids)
        return scales

    def directions(self, ids: Array) -> Array:
        """Return some words' vectors at length one, with zeros for a word that has none."""
        if self.vectors is None:
            return np.zeros((len(ids), 0), np.float32)
        directions: Array = self.vectors.matrix.take(self.rows[ids], axis=0)
        directions *= self.scales(ids)[:, None]
        return directions
