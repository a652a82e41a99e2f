"""The questions that take two models, or vectors from anywhere."""

from __future__ import annotations

import os
from typing import Any, TypeAlias

from pmikit.analysis import compare
from pmikit.analysis.compare import CollocateChange, Keyword, Movement
from pmikit.analysis.evaluate import Evaluation, Testing, evaluate_sets
from pmikit.errors import InputError
from pmikit.model.model import Model, load
from pmikit.readers.files import PathLike, find_files
from pmikit.readers.gold import AnalogySet, PairSet, read_gold
from pmikit.results import Results
from pmikit.vectors.files import load_vectors
from pmikit.vectors.vectors import Vectors

HasVectors: TypeAlias = Model | Vectors | PathLike


def as_vectors(source: HasVectors, encoding: str | None = None) -> Vectors:
    """Return the vectors of a model, a saved model or a file of vectors."""
    if isinstance(source, Vectors):
        return source
    if isinstance(source, Model):
        return source.vectors
    return (
        load_vectors(source, encoding=encoding) if os.path.isfile(source) else load(source).vectors
    )


def gold_sets(paths: Any, encoding: str | None) -> list[PairSet | AnalogySet]:
    """Read gold sets from files, folders or globs. A folder's notes (.md) are passed over."""
    named = [
        path for item in paths for path in (item if isinstance(item, list | tuple) else [item])
    ]
    if not named:
        raise InputError("there is no gold set. Name a file of rated pairs or of analogies.")
    return [read_gold(file.path, encoding) for file in find_files(named) if file.extension != ".md"]


def evaluate(
    source: HasVectors, *gold: Any, encoding: str | None = None, **options: Any
) -> Results[Evaluation]:
    """Score a model or any vectors on files of rated pairs and of analogies."""
    sets, testing = gold_sets(gold, encoding), Testing.of(options)
    return evaluate_sets(as_vectors(source), sets, testing)


def compare_words(a: Model, b: Model, *, top: int | None = 20) -> Results[Keyword]:
    """List the words whose frequency differs most between two models."""
    return compare.keywords(a.counts, b.counts, top)


def compare_collocates(
    a: Model, b: Model, word: str, *, top: int | None = 10
) -> Results[CollocateChange]:
    """List the collocates that a word gained, and those that it lost, from `a` to `b`."""
    return compare.collocate_changes(a.counts, b.counts, word, top)


def compare_meanings(
    a: HasVectors,
    b: HasVectors,
    word: str | None = None,
    *,
    top: int | None = 20,
    min_count: int = 20,
) -> Results[Movement]:
    """Rank the shared words, each seen `min_count` times in both, by how far their meaning moved."""
    return compare.movements(as_vectors(a), as_vectors(b), top, min_count, word)
