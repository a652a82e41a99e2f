"""Searching the text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack, overload

from pmikit.analysis.search.collection import Collection
from pmikit.analysis.search.hits import Hits
from pmikit.analysis.search.query import Query, QueryReader
from pmikit.analysis.search.searcher import Search, SearchOptions
from pmikit.core import option_types
from pmikit.core.errors import ArgumentTypeError, NoDirectionError
from pmikit.core.options import check_top
from pmikit.core.signatures import public
from pmikit.core.wording import command_name, if_offered
from pmikit.model.stages import HasStages, Stages, Tests, stages_of
from pmikit.runtime.blas import one_blas_thread
from pmikit.runtime.report import first_few, note
from pmikit.runtime.workspace import in_workspace
from pmikit.vectors.nearest import remark_on_minus


def _collection(stages: Stages) -> Collection:
    corpus, kept = stages.text("search"), stages.source.kept
    key = "words to search" if stages.whole.vectors is None else "words and vectors to search"
    if key not in kept:
        vectors = ranked = None
        if stages.whole.vectors is not None:
            entire = replace(stages, chosen=None).embedded
            vectors, counts = entire.vectors, entire.parts.recipe_counts or entire.counts
            ranked = counts.text("search").ranked[: len(vectors)]
        kept[key] = Collection(corpus, vectors, ranked)
    collection: Collection = kept[key]
    return collection


def _texts(given: Any) -> list[str]:
    if isinstance(given, str):
        return [given]
    if hasattr(given, "to_pylist"):  # a column of Arrow
        given = given.to_pylist()
    if isinstance(given, Mapping):
        raise ArgumentTypeError(
            "text must be a string or a list of strings, not a dict. Pass its values(), and the "
            "lists of hits come in that order."
        )
    if isinstance(given, bytes) or hasattr(given, "columns") or not isinstance(given, Iterable):
        raise ArgumentTypeError(
            f"text must be a string or a list of strings, not {type(given).__name__}."
        )
    texts = list(given)
    for place, text in enumerate(texts):
        if not isinstance(text, str):
            raise ArgumentTypeError(
                f"the query at index {place} is {text!r:.60}, not a string. Leave it out."
            )
    return list(map(str, texts))


def _remark_on_operators(text: str) -> None:
    remark_on_minus(text)
    if pattern := re.search(r"(?<![\w*])\w{1,40}\*(?!\S)", text):
        note(
            f"a search has no wildcards, so {pattern[0]!r} is read without its star. "
            f"{command_name('concordance')} takes them."
        )


def _nothing_to_find(query: Query, collection: Collection) -> NoDirectionError:
    if not query.absent:
        return NoDirectionError(f"{query.text[:60]!r} has no word to search for. Use words.")
    absent = first_few([repr(word[:60]) for word in query.absent])
    if collection.corpus.reading.get("format") == "baskets":
        return NoDirectionError(
            f"no basket has {absent}. Name whole items, with commas between them."
            + if_offered("words", f" {command_name('words')} lists them.")
        )
    return NoDirectionError(f"the corpus has no form of {absent}. Use other words.")


@overload
def search(  # type: ignore[overload-overlap]
    self: HasStages,
    text: str,
    top: int | None = 10,
    *,
    where: Tests | None = None,
    layer: str | None = None,
    **options: Unpack[option_types.SearchOptions],
) -> Hits: ...
@overload
def search(
    self: HasStages,
    text: Iterable[str],
    top: int | None = 10,
    *,
    where: Tests | None = None,
    layer: str | None = None,
    **options: Unpack[option_types.SearchOptions],
) -> list[Hits]: ...
@public(SearchOptions)
def search(
    self: HasStages,
    text: str | Iterable[str],
    top: int | None = 10,
    *,
    where: Tests | None = None,
    layer: str | None = None,
    **options: Unpack[option_types.SearchOptions],
) -> Hits | list[Hits]:
    """List the passages that best answer a text, by its words and their meaning.

    A model with no vectors is searched by the words alone. A subcorpus is searched with the whole
    model's frequencies and vectors.

    Parameters
    ----------
    text : str or Iterable[str]
        A word, a question or a passage; or a list of such queries, which is quicker than a loop.
    top : int, default=10
        How many passages to return for a query. None returns all that are found.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    **options
        `help` lists them.

    Returns
    -------
    Results of Passage, or a list with one for each query
        The best first. A query that has no word of the corpus is an error, but in a list it only
        has no hits.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.search("anchors")[0].matched
    ('anchor',)
    >>> [len(hits) for hits in model.search(["flour", "the boat"], top=2)]
    [2, 2]
    """
    stages, least = stages_of(self, where, layer), SearchOptions.of(options).min_length
    top, texts = check_top(top), _texts(text)
    _remark_on_operators(" ".join(texts))
    with in_workspace():
        collection = _collection(stages)
        queries = QueryReader(collection).read(texts)
        lost = [query for query in queries if not (query.terms or len(query.spelled))]
        if lost and isinstance(text, str):
            raise _nothing_to_find(lost[0], collection)
        if lost:
            named = first_few([repr(query.text[:60]) for query in lost])
            note(f"the corpus lacks the words of these queries, so they have no hits: {named}.")
        with one_blas_thread():
            answers = list(Search(collection, stages.units, least, top).answers(queries))
    return answers[0] if isinstance(text, str) else answers
