"""One lemma for each word: the one that it has most often in the text."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from pmikit.core.arrays import Array, chunks, owner
from pmikit.corpus.corpus import Corpus
from pmikit.text.lemmas.table import CASINGS, ITSELF, LOWER, LemmaTable, casing_of_each
from pmikit.text.tokens.layers import counted_layer


def usual_lemmas(
    corpus: Corpus, ids: Array, units: Array | None = None
) -> tuple[list[str], Array] | None:
    """Return some words' lemmas, and the share of their tokens that have a capital.

    Both are for all the units, or for some. There are none if the corpus has no lemmas, or counts
    something else than words.
    """
    if counted_layer(corpus.reading) != "word" or "lemma" not in corpus.layers:
        return None
    casings = _casings(corpus, ids, units)
    capitals = 1 - casings[:, LOWER] / np.maximum(casings.sum(axis=1), 1)
    if corpus.lemma_table:
        return _by_table(corpus, corpus.lemma_table, ids, casings.argmax(axis=1)), capitals
    return _by_layer(corpus, ids, units), capitals


def _tokens(corpus: Corpus, codes: Array, units: Array | None) -> Iterator[tuple[Array, Array]]:
    """Yield the words and some other codes of the tokens in some units, a stretch at a time."""
    chosen = None if units is None else np.bincount(units, minlength=len(corpus.unit_starts)) > 0
    for (start, words), (_, own) in zip(chunks(corpus.ids), chunks(codes), strict=True):
        if chosen is None:
            yield words, own
        else:
            kept = chosen[owner(corpus.unit_starts, start + np.arange(len(words)))]
            yield words[kept], own[kept]


def _casings(corpus: Corpus, ids: Array, units: Array | None) -> Array:
    """Count how often some words are typed in each casing."""
    of_form = casing_of_each(corpus.forms.labels)
    counts = np.zeros((len(corpus.words), len(CASINGS)), np.int64)
    for words, typed in _tokens(corpus, corpus.forms.codes, units):
        casings = of_form.take(typed)
        at = slice(None) if units is not None else np.flatnonzero(casings != LOWER)
        np.add.at(counts.ravel(), words[at].astype(np.int64) * len(CASINGS) + casings[at], 1)
    if units is None:  # most tokens are in lower case, and those need no counting
        counts[:, LOWER] = corpus.frequencies - counts.sum(axis=1)
    return counts[ids]


def _by_table(corpus: Corpus, table: LemmaTable, ids: Array, casings: Array) -> list[str]:
    """Take the lemma of a word's usual casing, so that *Wales* is no plural of *wale*."""
    words = list(corpus.words.take(ids))
    rows = ids if table.words == corpus.words else table.words.places(words)
    usual = np.full(len(ids), ITSELF)
    usual[rows >= 0] = table.codes[rows[rows >= 0], casings[rows >= 0]]
    listed = np.flatnonzero(usual != ITSELF)
    for place, lemma in zip(listed.tolist(), table.lemmas.take(usual[listed]), strict=True):
        words[place] = lemma
    return words


def _by_layer(corpus: Corpus, ids: Array, units: Array | None) -> list[str]:
    layer, lemmas = corpus.layers["lemma"], list(corpus.words.take(ids))
    places = np.full(len(corpus.words), -1, np.int64)
    places[ids] = np.arange(len(ids))
    pairs, counts = np.empty(0, np.int64), np.empty(0, np.int64)
    for words, codes in _tokens(corpus, layer.codes, units):
        found = places.take(words) << 32 | codes
        new, times = np.unique(found[found >= 0], return_counts=True)
        pairs, same = np.unique(np.concatenate([pairs, new]), return_inverse=True)
        counts = np.bincount(same, np.concatenate([counts, times])).astype(np.int64)
    labels = layer.labels.take(pairs & 0xFFFFFFFF)
    ranked = sorted(zip(counts.tolist(), labels, (pairs >> 32).tolist(), strict=True))
    for _, lemma, place in ranked:  # the commonest comes last, and a tie goes by spelling
        lemmas[place] = lemma
    return lemmas
