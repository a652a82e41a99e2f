"""Vectors for what was not in the fit: words under the minimum count, and texts."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from pmikit.arrays import Array, unit_rows
from pmikit.counts.table import ScaledTable
from pmikit.counts.window_table import WindowTable
from pmikit.errors import InputError, MissingStageError
from pmikit.phrases.phrase_list import JOINER, PhraseList
from pmikit.readers.settings import Reading
from pmikit.scores.scores import Scores
from pmikit.vectors.shaping import with_constant
from pmikit.vectors.sweeps import Objective, solve_row
from pmikit.vectors.vectors import Vectors, no_direction


def fold_in(scores: Scores, vectors: Vectors, word: str) -> Array:
    """Count a word's contexts, score them as the table's were, and fit the row as theirs were."""
    selection, fit = scores.counts.text("folding a word in"), vectors.fitted()
    scaled = scores.counts.table if isinstance(scores.counts.table, ScaledTable) else None
    table = scaled.table if scaled else scores.counts.table
    if not isinstance(table, WindowTable) or scores.counts.whole_unit or fit.projection is None:
        raise MissingStageError(
            "folding a word in needs a window of plain words as contexts. Build with a lower "
            "--min-count instead."
        )
    id = selection.corpus.words.locate(word)
    if not table.text.frequencies[id]:
        vectors.words.locate(word)  # says that the subcorpus lacks it
    counts = table.around(id)[: scores.shape[1]]
    if scaled and (threshold := scores.scoring.subsample):
        rate = table.text.frequencies[id] / len(table.text)
        counts = counts * scaled.columns * np.sqrt(threshold / max(rate, threshold))
    formula, mass = scores.formula, counts.sum() + scores.scoring.add * len(counts)
    if fit.unseen is None:
        row = formula.row(counts, mass)
        contexts = np.flatnonzero(row)
        vector = row[contexts] @ fit.projection[contexts] * fit.scale
    else:
        objective = Objective.of(replace(formula, word_mass=np.array([mass])), fit.unseen)
        with threadpool_limits(1, "blas"):
            vector = solve_row(objective, counts, fit.projection) * fit.scale
    if fit.mapping is not None:
        vector = unit_rows(with_constant(vector[None]) @ fit.mapping)[0]
    if not vector.any():
        raise no_direction(word)
    return np.asarray(vector, np.float32)


def words_of(text: Any, reading: dict[str, Any] | None, version: int) -> list[str]:
    """Tokenise a text as a model's own text was. A list of words passes through."""
    from pmikit.corpus.rules import mark_elisions, tokeniser

    if not isinstance(text, str):
        if isinstance(text, bytes) or not isinstance(text, Iterable):
            raise InputError(f"a text is a string or a list of words, not {type(text).__name__}.")
        return list(map(str, text))
    recorded = {
        name: (reading or {}).get(name)
        for name in ("tokenizer", "pattern", "keep_case", "language")
    }
    if str(recorded["tokenizer"]).startswith("function"):
        raise InputError("this model was tokenised by a function of yours. Pass a list of words.")
    settings = Reading.of(recorded)
    tokens = tokeniser(settings, version)(mark_elisions(text, settings))
    folding = replace(settings.folding, version=version)
    return [folding(token if isinstance(token, str) else token[1]) for token in tokens]


def text_vector(vectors: Vectors, text: Any, reading: dict[str, Any] | None) -> Array:
    """Return a text's weighted mean direction, with its phrases joined if the model's were."""
    words = words_of(text, reading, vectors.words.folding.version)
    if (reading or {}).get("phrases"):
        present = set(words)
        joined = (word.split(JOINER) for word in vectors.words if JOINER in word)
        words = PhraseList(parts for parts in joined if present.issuperset(parts)).apply(words)
    return vectors.average(words)
