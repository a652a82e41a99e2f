"""Searching the text."""

from __future__ import annotations

from dataclasses import replace
from typing import Unpack

from pmikit.analysis.meaning.search import Passage, Searcher, SearchOptions
from pmikit.core import option_types
from pmikit.core.options import check_top
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.model.stages import HasStages, Tests, stages_of
from pmikit.runtime.workspace import in_workspace


@public(SearchOptions)
def search(
    self: HasStages,
    text: str,
    top: int | None = 10,
    *,
    where: Tests | None = None,
    layer: str | None = None,
    **options: Unpack[option_types.SearchOptions],
) -> Results[Passage]:
    """List the passages of the corpus that are nearest in meaning to a text.

    A subcorpus is searched with the whole model's vectors.

    Parameters
    ----------
    text : str
        A word, a question or a passage.
    top : int, default=10
        How many rows to return. None returns them all.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    **options
        `help` lists them.

    Returns
    -------
    Results of Passage
        The nearest first.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> "anchor" in model.search("Drop the anchor!")[0].text
    True
    """
    stages, least = stages_of(self, where, layer), SearchOptions.of(options).min_length
    corpus, top, kept = stages.text("search"), check_top(top), stages.source.kept
    if "searcher" not in kept:
        entire = replace(stages, chosen=None).embedded
        vectors, counts = entire.vectors, entire.parts.recipe_counts or entire.counts
        kept["searcher"] = Searcher(corpus, vectors, counts.text("search").ranked[: len(vectors)])
    with in_workspace():
        searcher: Searcher = kept["searcher"]
        return searcher.search(text, stages.units, least, top)
