"""Keyness: how two corpora differ in their frequencies, and in one word's collocates."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from pmikit.arrays import Array, best
from pmikit.collocations.measures import Contingency, log_likelihood
from pmikit.collocations.words import frequencies_of
from pmikit.counts.counts import Counts
from pmikit.errors import InputError, NoDirectionError, OptionError, UnknownWordError
from pmikit.labels import Labels
from pmikit.options import check_top
from pmikit.results import Results
from pmikit.runtime.report import note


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


def places_in(labels: Labels, words: list[str]) -> Array:
    """Return the place of each word among some labels, or -1."""
    ids = {label: place for place, label in enumerate(labels)}
    return np.array([ids.get(word, -1) for word in words], np.int64)


@contextmanager
def in_model(side: str) -> Iterator[None]:
    """Say which of the two models lacks a word."""
    try:
        yield
    except (UnknownWordError, NoDirectionError) as error:
        raise type(error)(f"in model {side}, {error}") from None


def note_case(a: Labels, b: Labels) -> None:
    """Warn if only one of two vocabularies is in lower case."""
    if a.folding.lower != b.folding.lower and any(
        word != word.lower() for word in (b if a.folding.lower else a)
    ):
        note("only one of the two is in lower case, so words with capitals have no match.")


def _lined_up(values: Array, places: Array) -> Array:
    return np.where(places >= 0, values[places], 0)


def _difference(a: Array, size_a: float, b: Array, size_b: float) -> Array:
    """Signed G² of the two-by-two table of word against corpus."""
    return log_likelihood(Contingency.of(b, size_b, a + b, size_a + size_b))


def keywords(a: Counts, b: Counts, top: int | None) -> Results[Keyword]:
    """List the words whose frequency differs most."""
    note_case(a.words, b.words)
    words = list(dict.fromkeys([*a.words, *b.words]))
    columns, known = [], np.ones(len(words), bool)
    for counts in (a, b):
        labels, (frequencies, size) = counts.words, frequencies_of(counts)
        if counts.selection:  # a word too rare for this model still has its true frequency
            labels, frequencies = counts.selection.corpus.words, counts.tokens().frequencies
        places = places_in(labels, words)
        if counts.counting and not counts.selection:
            known &= places >= 0
        columns.append((_lined_up(frequencies, places), size))
    if not known.all():
        note(
            f"left out {(~known).sum():,} words whose frequency a --no-corpus model does not hold."
        )
    (in_a, size_a), (in_b, size_b) = columns
    known &= in_a + in_b > 0  # two subcorpora may both lack a word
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
        with in_model(side):
            id = counts.words.locate(word)
        places = places_in(counts.contexts, contexts)
        rows.append(row := _lined_up(counts.table.row(id), places))
        totals.append(total := counts.word_totals[id].item())
        if not total:
            raise InputError(f"{word!r} has no context in model {side}. Choose another word.")
        pmis.append(pmi := np.full(len(row), -np.inf))
        seen = np.flatnonzero(row)
        others = counts.context_totals[places[seen]]
        pmi[seen] = Contingency.of(row[seen], total, others, counts.total).pmi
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
