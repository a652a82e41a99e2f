"""Features for how a text is worded: the runs of letters in its words, and its pairs of words.

A mean of word vectors blurs near synonyms, and knows nothing of order or of rare words. These
columns hold what it loses. Each feature is hashed to a column and a sign (Weinberger and others
2009), so nothing is learnt, and a column means the same whatever text comes later.
"""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
import scipy.sparse

from pmikit.core.arrays import Array, edges, split_evenly, unit_rows
from pmikit.vectors.texts.encode import as_read
from pmikit.vectors.texts.reader import Encoder
from pmikit.vectors.vectors import Vectors

RUNS = (3, 4, 5)  # letters, of which a word's start and end each count as one
LETTERS = 40  # of a word, after which it gives no more runs
PAIR_WEIGHT = 0.7  # beside the runs
BATCH_CELLS = 2**22
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def _hash(text: str) -> int:
    return zlib.crc32(text.encode("utf-8", "surrogatepass"))


@lru_cache(2**14)
def _runs(word: str) -> tuple[int, ...]:
    marked = f"<{word[:LETTERS]}>"
    return tuple(_hash(marked[at : at + n]) for n in RUNS for at in range(len(marked) - n + 1))


def _hashed(keys: Array, sizes: Array, width: int) -> Any:
    """Return a sparse row for each group of keys, with a one or a minus one for each key."""
    mixed = keys.astype(np.uint64) * _MIXER
    mixed = (mixed ^ mixed >> np.uint64(32)) * _MIXER >> np.uint64(32)
    signs = np.where(mixed >> np.uint64(31), np.float32(-1), np.float32(1))
    columns = (mixed % np.uint64(width)).astype(np.int64)
    return scipy.sparse.csr_array((signs, columns, edges(sizes)), shape=(len(sizes), width))


def _of_runs(texts: list[list[str]], width: int) -> Array:
    distinct = [sorted(set(words)) for words in texts]
    codes = {word: code for code, word in enumerate(dict.fromkeys(chain(*distinct)))}
    runs = list(map(_runs, codes))
    of_words = _hashed(np.fromiter(chain(*runs), np.uint64), _sizes(runs), width)
    places = np.fromiter(map(codes.__getitem__, chain(*distinct)), np.int64)
    present = scipy.sparse.csr_array(
        (np.ones(len(places), np.float32), places, edges(_sizes(distinct))),
        shape=(len(texts), len(codes)),
    )
    return unit_rows((present @ of_words).toarray())


def _of_pairs(texts: list[list[str]], width: int) -> Array:
    pairs = [set(map(" ".join, zip(["", *one], [*one, ""], strict=True))) for one in texts]
    keys = np.fromiter(map(_hash, chain(*pairs)), np.uint64)
    return unit_rows(_hashed(keys, _sizes(pairs), width).toarray())


def _sizes(groups: Sequence[Any]) -> Array:
    return np.fromiter(map(len, groups), np.int64, len(groups))


def kept_words(encoder: Encoder, texts: list[Any]) -> list[list[str]]:
    """Return the words of some texts as `encode` reads them, without the stop words."""
    lists = [encoder.words_of(text) for text in as_read(texts, set(map(type, texts)))]
    stopped = set(filter(encoder.stopwords.__contains__, set(chain(*lists))))
    return [[word for word in words if word not in stopped] for words in lists]


def with_wording(vectors: Vectors, texts: list[Any], width: int, *, guess: bool) -> Array:
    """Return each text's vector and then `width` columns of wording. The two weigh the same."""
    meaning = vectors.encode(texts, guess=guess)
    if not width:
        return meaning
    rows = np.zeros((len(texts), vectors.dim + width), np.float32)
    known = np.flatnonzero(meaning.any(1))
    for low, high in split_evenly(_sizes(texts)[known] * 16 + width, BATCH_CELLS):
        some = known[low:high]
        words = kept_words(vectors.encoder, [texts[at] for at in some.tolist()])
        wording = unit_rows(_of_runs(words, width) + PAIR_WEIGHT * _of_pairs(words, width))
        rows[some] = np.hstack([meaning[some], wording]) / np.sqrt(2)
    return rows
