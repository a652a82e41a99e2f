"""`pmikit.build`: every stage, from text or a table to a model."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, Unpack

from pmikit.analysis.phrases.find import phrases_to_join
from pmikit.analysis.phrases.phrase_list import PhraseList
from pmikit.core.errors import OptionError
from pmikit.core.option_types import BuildOptions
from pmikit.core.options import PathLike
from pmikit.core.signatures import public
from pmikit.core.wording import advise, flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.accounting import accounted
from pmikit.corpus.reading.read import Source, paths_in, read, read_inputs
from pmikit.corpus.reading.stray_texts import refuse_texts
from pmikit.counts.count import count_selection, count_twice
from pmikit.counts.counts import Counts, stored_counts
from pmikit.counts.selection import Selection
from pmikit.counts.settings import Counting
from pmikit.fit.embed import checked_dim, embed
from pmikit.fit.gpu.table import check_gpu
from pmikit.fit.refit.refitting import to_factor
from pmikit.fit.settings import Embedding
from pmikit.fit.svd.factors import is_for_gpu, rough_rows
from pmikit.io.files.closing import closing_on_error
from pmikit.io.files.file import one_file
from pmikit.io.files.finding import Inputs, find_files
from pmikit.io.formats import check_options
from pmikit.io.lists.word_lists import word_list
from pmikit.io.settings import COUNT_FORMATS, Reading
from pmikit.io.store import check_target
from pmikit.model.checkpoints import Checkpoints, checkpoints, file_facts, fingerprint
from pmikit.model.model import Model
from pmikit.model.parts import Parts
from pmikit.model.recipe import (
    RECIPE_OPTIONS,
    RECIPE_SPECS,
    SCORE_OPTIONS,
    WINDOW_OPTIONS,
    Recipe,
    suits_residuals,
)
from pmikit.model.stages import fit_vectors
from pmikit.runtime.report import keeping_notes, note, plural
from pmikit.runtime.workspace import Resources, current, in_workspace
from pmikit.scores.scores import Scores, score
from pmikit.text.lemmas.pending import PendingTable
from pmikit.vectors.vectors import Vectors

MIN_COUNT = 5
Phrases: TypeAlias = bool | PathLike | Iterable[Any] | None


@dataclass(frozen=True)
class _Plan:
    """The options of a build, sorted into stages and checked before any work is done."""

    reading: Reading
    counting: Counting | None
    recipe: Recipe
    overrides: dict[str, Any]

    @classmethod
    def of(cls, source: Any, options: Mapping[str, Any]) -> _Plan:
        reading, counted = Reading.of(Reading.pick(options)), Counting.pick(options)
        if "stopwords" in counted:
            counted["stopwords"] = word_list(counted["stopwords"], reading.encoding)
        overrides = {
            name: options.get(name) for name in RECIPE_OPTIONS if name not in WINDOW_OPTIONS
        }
        overrides["weighting"] = counted.pop("weighting", None)
        if isinstance(source, Corpus | Counts):
            _refuse(Reading.pick(options), "the source has been read already")
        counting: Counting | None
        if isinstance(source, Counts) or reading.format in COUNT_FORMATS:
            _refuse(counted, "a table of counts is taken whole")
            counting = source.counting if isinstance(source, Counts) else None
            chosen, usual = (counting or Counting()).record(), Counting().record()
            shared = {name: chosen[name] for name in WINDOW_OPTIONS if chosen[name] != usual[name]}
        else:
            format = source.reading["format"] if isinstance(source, Corpus) else reading.format
            defaults = {"window": "all"} if format == "baskets" else {"min_count": MIN_COUNT}
            counting = Counting.of({**defaults, **counted})
            shared = {name: getattr(counting, name) for name in WINDOW_OPTIONS if name in counted}
            if counting.by and counting.by not in reading.keep_columns:
                reading = reading.replace(keep_columns=(*reading.keep_columns, counting.by))
        recipe = Recipe.named(overrides["recipe"] or "tuned", counting, shared)
        if overrides["residuals"] and not overrides["recipe"]:
            recipe = Recipe.named("residual", counting, shared)
        return cls(reading, counting, recipe.changed(counting, overrides), overrides)

    def recipe_for(self, source: Selection | Counts, *, aloud: bool) -> Recipe:
        """Choose the recipe once the source is known, unless an option has chosen it."""
        choosing = "recipe", "residuals", "sweeps", *SCORE_OPTIONS
        kind = suits_residuals(source)
        if not kind or any(self.overrides[name] is not None for name in choosing):
            return self.recipe
        if aloud:
            note(
                f"for {kind}, the vectors are made by the residual recipe, whose neighbours are "
                "more stable."
                + if_offered("recipe", f" {flag('recipe', 'tuned')} gives the recipe for text.")
            )
        with keeping_notes():  # planning gave them
            recipe = Recipe.named("residual", self.counting, self.recipe.shared)
            return recipe.changed(self.counting, self.overrides)


def _refuse(options: Mapping[str, Any], reason: str) -> None:
    for name, value in options.items():
        if not (name == "min_count" and str(value) == "1"):
            raise OptionError(f"{flag(name, value)} cannot apply, because {reason}. Leave it out.")


@public(Reading, Counting.specs(min_count=MIN_COUNT, weighting=None), RECIPE_SPECS, Resources)
def build(
    source: Source | Corpus | Counts,
    *,
    output: PathLike | None = None,
    overwrite: bool = False,
    vectors: bool = True,
    keep_corpus: bool = True,
    phrases: Phrases = False,
    **options: Unpack[BuildOptions],
) -> Model:
    """Read, count, score and embed.

    The options are the flags of `pmikit build`. A setting of the vectors that is None is the
    recipe's.

    Parameters
    ----------
    source : object
        Anything that `read` takes, a `Corpus`, or `Counts`. A string names a file: for strings of
        text, pass `Corpus.from_texts(texts)`.
    output : path, default=None
        The folder to save the model in. With it, a build that was killed goes on.
    overwrite : bool, default=False
        Replace what an earlier call wrote.
    vectors : bool, default=True
        False stops before the SVD.
    keep_corpus : bool, default=True
        False keeps the words and their counts, but not the text.
    phrases : bool or PhraseList or path, default=False
        True finds phrases and joins them. A `PhraseList`, or its file, says which to join.
    **options
        `help` lists them.

    Returns
    -------
    Model

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.similar("flour", top=1)[0].word
    'bake'
    """
    plan, given = _Plan.of(source, options), Resources.pick(options)
    if not isinstance(source, Corpus | Counts):
        own = {"output": output, "overwrite": overwrite, "phrases": phrases}
        asked: dict[str, Any] = {name: value for name, value in own.items() if value}
        asked |= {
            n: False for n, on in (("vectors", vectors), ("keep_corpus", keep_corpus)) if not on
        }
        source = refuse_texts(source, "pmikit.build", asked | options)
    if isinstance(phrases, str | os.PathLike):
        phrases = PhraseList.load(phrases, encoding=plan.reading.encoding)
    elif not isinstance(phrases, bool | PhraseList | None):
        phrases = PhraseList(phrases)
    with ExitStack() as stack:
        settings, stages = current().settings.replace(**given), None
        if output is not None:
            stages = stack.enter_context(
                checkpoints(check_target(output, overwrite=overwrite), settings.scratch)
            )
            given["scratch"] = stages.scratch
        stack.enter_context(in_workspace(**given))
        if vectors and settings.device == "cuda":
            check_gpu()
        counted = _to_count(source, plan, phrases, stages)
        parts = _parts(counted, plan.recipe_for(counted, aloud=vectors), scored=vectors)
        model = Model(fit_vectors(parts, partial(_fit, stages)) if vectors else parts)
        if not keep_corpus:
            model = model.without_corpus()
        if output is not None:
            model.save(output, overwrite=overwrite)
    return model


def _parts(source: Selection | Counts, recipe: Recipe, *, scored: bool) -> Parts:
    if isinstance(source, Counts):
        return Parts(source, recipe, source.selection.corpus.reading if source.selection else None)
    if not scored:
        if not (counts := count_selection(source)).total:
            note(
                "no two kept words share a window, so there are no collocates. If each line holds "
                f"one word, {advise('unit', 'paragraph')} or {advise('unit', 'file')}."
            )
        return Parts(counts, recipe, source.corpus.reading)
    counts, own = count_twice(source, **recipe.window)
    return Parts(
        counts.with_pairs(), recipe, source.corpus.reading, own, score(own, recipe.scoring)
    )


@closing_on_error()
def _to_count(
    source: Any, plan: _Plan, phrases: Any, stages: Checkpoints | None
) -> Selection | Counts:
    if isinstance(source, Counts) or plan.counting is None:
        _refuse({"phrases": phrases} if phrases else {}, "a table of counts is taken whole")
        return source if isinstance(source, Counts) else _table(source, plan.reading)
    paths = None
    if not isinstance(source, Corpus):
        paths, source = paths_in(source)

    inputs = paths and Inputs.of(paths, plan.reading)

    def corpus() -> Corpus:
        if inputs:
            text = accounted(partial(read_inputs, inputs), plan.reading)
        else:
            options = {name: getattr(plan.reading, name) for name in Reading.names()}
            text = source if isinstance(source, Corpus) else read(source, **options)
        if isinstance(text.lemma_table, PendingTable):
            text.lemma_table.start()
        return _joined(text, phrases)

    if stages and inputs and not any(map(callable, [plan.reading.tokenizer, plan.reading.tagger])):
        tables = plan.reading.metadata, plan.reading.lemma_list
        described = [one_file(table) for table in tables if table]
        if files := file_facts(inputs.files + described):
            listed = list(phrases) if isinstance(phrases, PhraseList) else bool(phrases)
            key = fingerprint(files, plan.reading.record(), listed)
            return Selection.of(stages.corpus(key, corpus), plan.counting)
    return Selection.of(corpus(), plan.counting)


def _table(source: Any, reading: Reading) -> Counts:
    from pmikit.counts.from_table import read_counts

    paths, _ = paths_in(source)
    if paths is None:
        raise OptionError(
            f"{flag('format', reading.format)} reads files. For a table in memory, use "
            "Counts.from_table."
        )
    files = find_files(paths, reading.encoding)
    check_options(files[0].name, str(reading.format), reading)
    return stored_counts(*read_counts(files, reading))


def _joined(corpus: Corpus, phrases: Any) -> Corpus:
    if phrases is True:
        phrases = PhraseList(phrases_to_join(corpus))
        note(f"joining {plural(len(phrases), 'phrase')}.")
    return phrases.join(corpus) if phrases else corpus


def _fit(stages: Checkpoints | None, scores: Scores, embedding: Embedding) -> Vectors:
    if not (stages and stages.keeps(scores)):
        return embed(scores, embedding)
    dim, rough = checked_dim(scores, embedding), embedding.solver == "rough"
    table = to_factor(scores, embedding)
    by_rows = embedding.sweeps or embedding.residuals or rough_rows(table, dim, rough=rough)
    keep = stages.table if by_rows or is_for_gpu(scores.shape) else stages.operator
    return embed(scores, embedding, keep(scores, table))
