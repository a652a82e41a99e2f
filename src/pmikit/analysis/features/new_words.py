"""Give vectors to the new words of some texts, and leave all the others as they are."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import scipy.sparse

from pmikit.analysis.features.wording import kept_words
from pmikit.core.arrays import Array, unit_rows
from pmikit.core.labels import Labels
from pmikit.vectors.vectors import Vectors

WINDOW = 10  # words on each side; as in the tuned recipe, the nth weighs 1/n


def _from_neighbours(vectors: Vectors, texts: list[list[str]], new: list[str]) -> Array:
    """Return the mean direction of the known words around each new one, weighed as in a text."""
    gap = [""] * WINDOW
    tokens = list(chain(gap, *(chain(words, gap) for words in texts)))
    known, own = vectors.words.places(tokens), Labels.of(new).places(tokens)
    places = np.flatnonzero(own >= 0)
    near = scipy.sparse.csr_array((len(new), len(vectors)), dtype=np.float32)
    for offset in (*range(-WINDOW, 0), *range(1, WINDOW + 1)):
        some = places[known[places + offset] >= 0]
        neighbours = known[some + offset]
        weights = (vectors.text_weights[neighbours] / abs(offset)).astype(np.float32)
        near += scipy.sparse.csr_array((weights, (own[some], neighbours)), shape=near.shape)
    return unit_rows(near @ vectors.matrix)


def with_new_words(vectors: Vectors, texts: list[Any], min_count: int) -> Vectors:
    """Add the words that occur so often in some texts, and near a word that has a vector.

    A known word keeps its vector and its weight, so a text of known words keeps its row.
    """
    lists = kept_words(vectors.encoder, texts)
    counts = Counter(chain(*lists))
    unknown = [word for word, _ in counts.most_common() if word not in vectors.words]
    new = [word for word in unknown if counts[word] >= min_count and "\0" not in word]
    rows = _from_neighbours(vectors, lists, new)
    placed = np.flatnonzero(rows.any(1))
    new, frequencies = [new[at] for at in placed.tolist()], vectors.frequencies
    if frequencies is not None:
        # In much more text than there was, a count stands for a lower rate.
        scale = min(frequencies.sum() / max(counts.total(), 1), 1)
        added = np.ceil(np.array([counts[word] for word in new]) * scale)
        frequencies = np.concatenate([frequencies, added.astype(frequencies.dtype)])
    grown = replace(
        vectors,
        words=Labels.of([*vectors.words, *new], folding=vectors.words.folding),
        matrix=np.vstack([vectors.matrix, rows[placed] * np.median(vectors.lengths)]),
        frequencies=frequencies,
        fit=None,
    )
    return replace(grown, smoothing=float(vectors.smoothing * grown.rates[0] / vectors.rates[0]))
