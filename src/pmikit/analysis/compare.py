"""Two corpora side by side: their frequencies, one word's collocates, and changes of meaning."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from pmikit.analysis.measures import Cells, log_likelihood
from pmikit.analysis.words import frequencies_of
from pmikit.arrays import Array, best, unit_rows
from pmikit.counts.counts import Counts
from pmikit.errors import InputError, NoDirectionError, OptionError, UnknownWordError
from pmikit.labels import Labels
from pmikit.options import check_top, whole
from pmikit.results import Results
from pmikit.runtime.report import note
from pmikit.vectors.vectors import Vectors

PEERS = 200  # words of about the same frequency, against which a word's movement is judged
LEAST_SPREAD = 0.02  # or between nearly equal models, any small distance would look unusual
MAD_TO_DEVIATION = 1.4826
MIN_COUNT = 20
NEIGHBOURS = 5


@dataclass(frozen=True)
class Keyword:
    """A word's frequency in two corpora. Both scores are positive if B has more of it."""

    word: str
    more_in: str
    count_a: float
    count_b: float
    per_million_a: float
    per_million_b: float
    log_likelihood: float
    log_ratio: float


@dataclass(frozen=True)
class CollocateChange:
    """A context that a word has gained or lost from A to B, with its PMI where it was seen."""

    word: str
    context: str
    change: str
    count_a: float
    count_b: float
    pmi_a: float | None
    pmi_b: float | None
    log_likelihood: float

    unprinted = ("word",)


@dataclass(frozen=True)
class Movement:
    """How far a word moved. `score` is in deviations above the distance of equally rare words."""

    word: str
    score: float
    distance: float
    count_a: float | None
    count_b: float | None
    neighbours_a: tuple[str, ...]
    neighbours_b: tuple[str, ...]


def _places(labels: Labels, words: list[str]) -> Array:
    ids = {label: place for place, label in enumerate(labels)}
    return np.array([ids.get(word, -1) for word in words], np.int64)


@contextmanager
def _in_model(side: str) -> Iterator[None]:
    """Say which of the two models lacks a word."""
    try:
        yield
    except (UnknownWordError, NoDirectionError) as error:
        raise type(error)(f"in model {side}, {error}") from None


def _note_case(a: Labels, b: Labels) -> None:
    if a.lower != b.lower and any(word != word.lower() for word in (b if a.lower else a)):
        note("only one of the two is in lower case, so words with capitals have no match.")


def _lined_up(values: Array, places: Array) -> Array:
    return np.where(places >= 0, values[places], 0)


def _difference(a: Array, size_a: float, b: Array, size_b: float) -> Array:
    """Signed G² of the two-by-two table of word against corpus."""
    return log_likelihood(Cells.of(b, size_b, a + b, size_a + size_b))


def keywords(a: Counts, b: Counts, top: int | None) -> Results[Keyword]:
    """List the words whose frequency differs most."""
    _note_case(a.words, b.words)
    words = list(dict.fromkeys([*a.words, *b.words]))
    columns, known = [], np.ones(len(words), bool)
    for counts in (a, b):
        labels, (frequencies, size) = counts.words, frequencies_of(counts)
        if counts.selection:  # a word too rare for this model still has its true frequency
            labels, frequencies = counts.selection.corpus.words, counts.selection.tokens.frequencies
        places = _places(labels, words)
        if counts.counting and not counts.selection:
            known &= places >= 0
        columns.append((_lined_up(frequencies, places), size))
    if not known.all():
        note(
            f"left out {(~known).sum():,} words whose frequency a --no-corpus model does not hold."
        )
    (in_a, size_a), (in_b, size_b) = columns
    scores = _difference(in_a, size_a, in_b, size_b)
    ratios = np.log2(np.where(in_b, in_b, 0.5) / size_b / (np.where(in_a, in_a, 0.5) / size_a))
    candidates = np.flatnonzero(known)
    chosen = candidates[best(np.abs(scores[candidates]), check_top(top))]
    figures = in_a, in_b, in_a / size_a * 1e6, in_b / size_b * 1e6, scores, ratios
    more_in = np.array(["A", "neither", "B"])[np.sign(scores[chosen]).astype(int) + 1].tolist()
    rows = map(Keyword, (words[n] for n in chosen), more_in, *(f[chosen].tolist() for f in figures))
    return Results(
        Keyword, rows, caption="Ranked by log-likelihood; a positive score means more in B."
    )


def collocate_changes(a: Counts, b: Counts, word: str, top: int | None) -> Results[CollocateChange]:
    """List the contexts that one word gained most, and then those that it lost most.

    A context is gained if it makes up more of the word's row in B, is above chance there, and has
    a higher PMI; so one that is merely more frequent everywhere in B is not.
    """
    windows = [
        counts.counting and (counts.counting.sides, counts.counting.contexts) for counts in (a, b)
    ]
    if windows[0] != windows[1]:
        raise OptionError("the models count in different windows. Build both with the same one.")
    contexts = list(dict.fromkeys([*a.contexts, *b.contexts]))
    rows, totals, pmis = [], [], []
    for side, counts in (("A", a), ("B", b)):
        with _in_model(side):
            id = counts.words.locate(word)
        places = _places(counts.contexts, contexts)
        rows.append(row := _lined_up(counts.table.row(id), places))
        totals.append(total := counts.word_totals[id].item())
        if not total:
            raise InputError(f"{word!r} has no context in model {side}. Choose another word.")
        pmis.append(pmi := np.full(len(row), -np.inf))
        seen = np.flatnonzero(row)
        others = counts.context_totals[places[seen]]
        pmi[seen] = Cells.of(row[seen], total, others, counts.total).pmi
    scores, found = _difference(rows[0], totals[0], rows[1], totals[1]), []
    for change, sign, now, before in (
        ("gained", 1, pmis[1], pmis[0]),
        ("lost", -1, pmis[0], pmis[1]),
    ):
        changed = np.flatnonzero((sign * scores > 0) & (now > 0) & (now > before))
        for n in changed[best(sign * scores[changed], check_top(top))]:
            pmi_a, pmi_b = (float(pmi[n]) if pmi[n] > -np.inf else None for pmi in pmis)
            figures = rows[0][n].item(), rows[1][n].item(), pmi_a, pmi_b, float(scores[n])
            found.append(CollocateChange(word, contexts[n], change, *figures))
    return Results(CollocateChange, found, caption=f"What {word} gained and lost, from A to B.")


def procrustes(source: Array, target: Array) -> Array:
    """Return the rotation that brings the rows of `source` nearest to those of `target`."""
    left, _, right = np.linalg.svd((source.T @ target).astype(np.float64), full_matrices=False)
    return np.asarray(left @ right, np.float32)


def _against_peers(distances: Array, frequencies: Array) -> Array:
    """Rare words always seem to move, so judge each distance among words that are as rare."""
    order, scores = np.argsort(frequencies, kind="stable"), np.empty(len(distances))
    for peers in np.array_split(order, max(1, len(order) // PEERS)):
        excess = distances[peers] - np.median(distances[peers])
        scores[peers] = excess / max(MAD_TO_DEVIATION * np.median(np.abs(excess)), LEAST_SPREAD)
    return scores


def _distances(a: Vectors, in_a: Array, b: Vectors, in_b: Array) -> Array:
    """Return one minus each word's cosine with itself, once the two spaces are aligned."""
    dim = min(a.dim, b.dim)
    if len(in_a) < 2 * dim:
        note(
            f"{len(in_a):,} shared words cannot fix {dim} dimensions, so distances come out too "
            "small. Embed both models with a lower --dim."
        )
    # The leading dimensions of an SVD are a narrower SVD. A file's are in no order, so all stay.
    first, second = (
        unit_rows(v.matrix[ids, : dim if v.fit else None]) for v, ids in ((a, in_a), (b, in_b))
    )
    cosines = np.einsum("ij,ij->i", first @ procrustes(first, second), second)
    return np.asarray(np.clip(1 - cosines.astype(np.float64), 0, 2))


def _side(vectors: Vectors, id: int) -> tuple[float | None, tuple[str, ...]]:
    count = None if vectors.frequencies is None else vectors.frequencies[id].item()
    return count, tuple(row.word for row in vectors.similar(vectors.words[id], NEIGHBOURS))


def movements(
    a: Vectors, b: Vectors, top: int | None, min_count: int, word: str | None
) -> Results[Movement]:
    """Align two spaces (Hamilton, Leskovec and Jurafsky 2016), and rank the words that moved."""
    top, min_count = check_top(top), whole(1)("min_count", min_count)
    _note_case(a.words, b.words)
    in_b = _places(b.words, list(a.words))
    asked = np.zeros(len(a), bool)
    if word is not None:
        for side, vectors in (("A", a), ("B", b)):
            with _in_model(side):
                vectors.direction(word)
        id = a.words.locate(word)
        asked[id], in_b[id] = True, b.words.locate(word)
    in_a = np.flatnonzero((in_b >= 0) & (a.lengths > 0) & (b.lengths[in_b] > 0))
    in_b, asked = in_b[in_a], asked[in_a]
    counts = [v.frequencies[ids] for v, ids in ((a, in_a), (b, in_b)) if v.frequencies is not None]
    # A file has no counts, but it lists its words by frequency.
    frequencies = np.min(counts, axis=0) if counts else -np.maximum(in_a, in_b)
    kept = frequencies >= min_count if counts else np.ones(len(in_a), bool)
    if len(in_a) < 2:
        raise InputError("A and B share under two words. Compare models of the same language.")
    if kept.sum() < 2:
        raise InputError(
            f"A and B share under two words seen {min_count} times in each. Lower --min-count."
        )
    if (asked & ~kept).any():
        note(f"{word!r} is seen under {min_count} times on one side, so its score is too high.")
    in_a, in_b, frequencies, asked = (c[kept | asked] for c in (in_a, in_b, frequencies, asked))
    distances = _distances(a, in_a, b, in_b)
    scores, rows = _against_peers(distances, frequencies), []
    for n in best(scores, top) if word is None else np.flatnonzero(asked):
        (count_a, near_a), (count_b, near_b) = _side(a, in_a[n]), _side(b, in_b[n])
        figures = float(scores[n]), float(distances[n]), count_a, count_b
        rows.append(Movement(a.words[in_a[n]], *figures, near_a, near_b))
    caption = f"Of {len(in_a):,} shared words. A score above 4 is unusual at any frequency."
    return Results(Movement, rows, caption=caption)
