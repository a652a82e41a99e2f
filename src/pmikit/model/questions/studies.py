"""Questions that compare a model's subcorpora."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Unpack

from pmikit.analysis.collocations.collocates import collocates
from pmikit.analysis.collocations.ranking import Ranking
from pmikit.analysis.comparison.change import Change
from pmikit.analysis.comparison.change import change as change_of
from pmikit.analysis.comparison.company import WIDTH
from pmikit.analysis.comparison.design import design_of, groups_by
from pmikit.analysis.comparison.documents import Design, Group
from pmikit.analysis.comparison.keyness import Keyness
from pmikit.analysis.comparison.keywords import keywords as keywords_of
from pmikit.analysis.comparison.settings import ChangeOptions, Grouping, KeynessOptions, Sampling
from pmikit.analysis.comparison.trend import Positions, Trend
from pmikit.analysis.comparison.trend import trend as trend_of
from pmikit.analysis.meaning.senses import Sense, SenseOptions
from pmikit.analysis.meaning.senses import senses as senses_of
from pmikit.core import option_types
from pmikit.core.errors import InputError, OptionError
from pmikit.core.options import check_top, several
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.core.wording import advise, flag, if_offered
from pmikit.corpus.groups import group_places
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.fit.embed import embed
from pmikit.fit.settings import Embedding
from pmikit.io.lists.groups import Groups
from pmikit.model.parts import Parts
from pmikit.model.questions.dictionaries import group_queries
from pmikit.model.stages import HasStages, Stages, Tests, stages_of
from pmikit.queries.query import Matching, Query
from pmikit.runtime.report import note
from pmikit.runtime.workspace import in_workspace
from pmikit.scores.scores import score
from pmikit.vectors.vectors import Vectors


def _design(stages: Stages, against: Tests | None, options: Sampling) -> Design:
    corpus, other = stages.text("comparing subcorpora"), several("against", against or ())
    entire = replace(stages, chosen=None).subset
    return design_of(corpus, entire, stages.subset, other, options)


def _context_vectors(source: Parts) -> Vectors:
    """Return the whole model's vectors or, if it has none, rough ones."""
    if not source.vectors and "rough" not in source.kept:
        note("there are no vectors, so rough ones are fitted for this question.")
        embedding = Embedding(dim=min(WIDTH, *source.counts.shape), solver="rough", center=True)
        source.kept["rough"] = embed(score(source.counts, source.recipe.scoring), embedding)
    return source.vectors or source.kept["rough"]


def _shared_space(source: Parts) -> tuple[Selection, Vectors]:
    """Return the words of the whole model, and vectors that know its context directions."""
    counts = source.counts
    selection = counts.text("change")
    if not selection.counting.word_contexts:
        how = if_offered("contexts", f"without {flag('contexts')} or {flag('by')}", "it from text")
        raise InputError(f"change needs plain words as contexts. Build {how}.")
    if source.vectors and source.recipe_counts and source.vectors.fitted().projection is not None:
        ranked = source.recipe_counts.text("change").ranked
        return Selection(selection.corpus, selection.counting, ranked), source.vectors
    note("the model has no vectors, so its context directions are fitted for this question.")
    embedding = Embedding(dim=min(WIDTH, *counts.shape), solver="rough")
    return selection, embed(score(counts, source.recipe.scoring), embedding)


@public(Sampling, Matching)
def trend(
    self: HasStages,
    *queries: str | Iterable[str],
    context: str | None = None,
    where: Tests | None = None,
    layer: str | None = None,
    dictionary: Groups | None = None,
    encoding: str | None = None,
    **options: Unpack[option_types.TrendOptions],
) -> Results[Trend]:
    """Give the frequency of some queries in each group, with intervals.

    With `by="position"`, the groups are the tenths of each document, or parts of `step` percent.

    Parameters
    ----------
    *queries : str
        Words, wildcards, words in a row, or CQL. With `dictionary`, the names of some groups.
    context : str, default=None
        Count each word's pairs with this context, and give their PMI.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    dictionary : path or mapping, default=None
        Named groups of queries. Each is followed as one word, unless `queries` names some.
    encoding : str, default=None
        The encoding of the dictionary's file; UTF-8 if None.
    **options
        `help` lists them.

    Returns
    -------
    Results of Trend
        A row for each group and query. A group with no text has none.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), vectors=False)
    >>> [(row.group, row.count) for row in model.trend("wire", by="year", step=20)]
    [(1900, 0), (1920, 60)]
    """
    settings, matching = Sampling.among(options), Matching.among(options)
    names = [query for some in queries for query in several("queries", some)]
    if not names and dictionary is None:
        raise InputError(f"there is no query. Name a word to follow, or {advise('dictionary')}.")
    if context is not None and dictionary is not None:
        raise OptionError(
            f"a group of {flag('dictionary')} has no PMI. Leave out {flag('context')}."
        )
    stages = stages_of(self, where, layer)
    corpus = stages.text("comparing subcorpora")
    positions = Positions.asked(corpus, stages.subset, settings.by, settings.step)
    found = positions or groups_by(corpus, stages.subset, settings)
    documents = corpus.documents_by(settings.document).of_units
    listed: list[str] | list[Query] = names
    if dictionary is not None:
        listed = group_queries(stages, dictionary, encoding, names, unbroken=matching.unbroken)
    others = None
    if not positions and stages.subset.units is not None:
        others = group_places(corpus, str(settings.by), settings.step)
    with in_workspace():
        counts = stages.source.counts
        return trend_of(counts, listed, context, found, others, documents, matching.unbroken)


@public(SenseOptions, Grouping)
def senses(
    self: HasStages,
    word: str,
    *,
    top: int | None = 3,
    where: Tests | None = None,
    layer: str | None = None,
    **options: Unpack[option_types.SenseOptions],
) -> Results[Sense]:
    """Group a word's occurrences by their contexts, the same way on every run.

    Parameters
    ----------
    word : str
        A word, or any query.
    top : int, default=3
        How many lines to give in each row. None gives them all.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    **options
        `help` lists them.

    Returns
    -------
    Results of Sense
        The largest sense first; with `by`, in each group.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), dim=8)
    >>> [(row.sense, row.count) for row in model.senses("broadcast", senses=2)]
    [(1, 60), (2, 60)]
    """
    chosen, top = SenseOptions.among(options), check_top(top)
    stages, grouping = stages_of(self, where, layer), Grouping.among(options)
    corpus, found = stages.text("senses"), None
    query = Query.parse(corpus, word)
    if grouping.by is not None or grouping.step is not None:
        groups = groups_by(corpus, stages.subset, grouping)
        found = [(group.label, group.subset) for group in groups]
    with in_workspace():
        return senses_of(query, _context_vectors(stages.source), stages.units, found, chosen, top)


@public(KeynessOptions)
def keywords(
    self: HasStages,
    where: Tests | None = None,
    against: Tests | None = None,
    *,
    top: int | None = 20,
    layer: str | None = None,
    dictionary: Groups | None = None,
    encoding: str | None = None,
    **options: Unpack[option_types.KeywordOptions],
) -> Results[Keyness]:
    """List what marks a subcorpus, or each group, with documents as the evidence.

    Where there are too few, as with one novel against the rest, their passages stand in.

    Parameters
    ----------
    where : str or list of str, default=None
        Short for `model.where(...)` before this question. With `by`, it is what is grouped.
    against : str or list of str, default=None
        The other side, as tests on the whole model. If None, all that is not in the subcorpus.
    top : int, default=20
        How many rows to return for each group. None returns them all.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    dictionary : path or mapping, default=None
        Test these named groups of queries instead of words.
    encoding : str, default=None
        The encoding of the dictionary's file; UTF-8 if None.
    **options
        `help` lists them.

    Returns
    -------
    Results of Keyness
        What marks the subcorpus first, and what marks the other side last, unless `negative`.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), vectors=False)
    >>> row = model.keywords("year>=1920")[0]
    >>> row.word, row.count_against, row.q < 0.001
    ('wire', 0, True)
    """
    stages, settings, top = (
        stages_of(self, where, layer),
        KeynessOptions.of(options),
        check_top(top),
    )
    design, text = _design(stages, against, settings), stages.source.counts.text("keywords")
    groups: list[Query] = []
    if dictionary is not None:
        if settings.length > 1:
            raise OptionError(
                f"{flag('dictionary')} says what is tested. Leave out {flag('length')}."
            )
        groups = group_queries(stages, dictionary, encoding, [], unbroken=False)
    with in_workspace():
        return keywords_of(
            text, design, settings, top, grouped=settings.by is not None, dictionary=groups
        )


@public(ChangeOptions)
def change(
    self: HasStages,
    word: str | None = None,
    *,
    where: Tests | None = None,
    against: Tests | None = None,
    top: int | None = 20,
    layer: str | None = None,
    **options: Unpack[option_types.ChangeOptions],
) -> Results[Change]:
    """List the words that changed their company between subcorpora, beyond chance.

    Parameters
    ----------
    word : str, default=None
        Report on this word alone; with `by`, on its path over the groups.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question. With `by`, it is what is grouped.
    against : str or list of str, default=None
        The other side, as tests on the whole model. If None, all that is not in the subcorpus.
    top : int, default=20
        How many rows to return. None returns them all.
    layer : str, default=None
        Short for `model.layer(...)` before this question.
    **options
        `help` lists them.

    Returns
    -------
    Results of Change
        The words that pass the test, largest effect first, and then the others. The first 50 rows
        have collocates and neighbours.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), dim=8)
    >>> model.change(where="year>=1920")[0].word
    'broadcast'
    """
    stages, settings, top = stages_of(self, where, layer), ChangeOptions.of(options), check_top(top)
    design = _design(stages, against, settings).testable()
    return change_between(stages.source, design, word, settings, top)


def change_between(
    source: Parts, design: Design, word: str | None, settings: ChangeOptions, top: int | None
) -> Results[Change]:
    """Measure the change of company between the groups of a design."""

    @cache
    def counts_of(group: Group) -> Counts:
        return recount(source.counts, "change", group.units)

    def best_collocates(group: Group, word: str, size: int) -> tuple[str, ...]:
        return tuple(row.context for row in collocates(counts_of(group), word, Ranking(), size))

    with in_workspace():
        space = _shared_space(source)
        return change_of(*space, design, word, settings, top, best_collocates)
