"""The questions that take two models, or vectors from anywhere."""

from __future__ import annotations

import os
from typing import Any, TypeAlias

from pmikit.analysis import compare
from pmikit.analysis.compare import CollocateChange, Keyword, Movement
from pmikit.analysis.evaluate import Evaluation, GoldSet, Testing, evaluate_sets
from pmikit.errors import InputError
from pmikit.model.model import Model, load
from pmikit.readers.files import PathLike, find_files
from pmikit.readers.gold import read_gold
from pmikit.results import Results
from pmikit.vectors.files import load_vectors
from pmikit.vectors.vectors import Vectors

HasVectors: TypeAlias = Model | Vectors | PathLike


def as_model(source: Model | PathLike) -> Model:
    """Return a model, opening it if it is a path."""
    if isinstance(source, Model):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"expected a model or its path, not {type(source).__name__}. Make one with "
            "pmikit.build."
        )
    return load(source)


def as_vectors(source: HasVectors) -> Vectors:
    """Return the vectors of a model, a saved model or a file of vectors."""
    if isinstance(source, Vectors):
        return source
    if isinstance(source, str | os.PathLike) and os.path.isfile(os.path.expanduser(source)):
        return load_vectors(source)
    return as_model(source).vectors


def gold_sets(paths: Any, encoding: str | None) -> list[GoldSet]:
    """Read gold sets from files, folders or globs. A folder's notes (.md) are passed over."""
    named = [
        path for item in paths for path in (item if isinstance(item, list | tuple) else [item])
    ]
    for path in named:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"a gold set is a file, not {path!r:.60}. Pass its path.")
    files = [file for file in find_files(named) if file.extension != ".md"] if named else []
    if not files:
        raise InputError("there is no gold set. Name a file of rated pairs or of analogies.")
    return [read_gold(file.path, encoding) for file in files]


def evaluate(
    source: HasVectors, *gold: Any, encoding: str | None = None, **options: Any
) -> Results[Evaluation]:
    """Score a model or any vectors on files of rated pairs and of analogies."""
    sets, testing = gold_sets(gold, encoding), Testing.of(options)
    return evaluate_sets(as_vectors(source), sets, testing)


def compare_words(
    a: Model | PathLike, b: Model | PathLike, *, top: int | None = 20
) -> Results[Keyword]:
    """List the words whose frequency differs most between two models."""
    return compare.keywords(as_model(a).counts, as_model(b).counts, top)


def compare_collocates(
    a: Model | PathLike, b: Model | PathLike, word: str, *, top: int | None = 10
) -> Results[CollocateChange]:
    """List the collocates that a word gained, and those that it lost, from `a` to `b`."""
    return compare.collocate_changes(as_model(a).counts, as_model(b).counts, word, top)


def compare_meanings(
    a: HasVectors,
    b: HasVectors,
    word: str | None = None,
    *,
    top: int | None = 20,
    min_count: int = compare.MIN_COUNT,
) -> Results[Movement]:
    """Rank the words seen `min_count` times on both sides by how far their meaning moved."""
    return compare.movements(as_vectors(a), as_vectors(b), top, min_count, word)
