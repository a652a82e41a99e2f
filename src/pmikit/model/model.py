"""The `Model`: subcorpora, changed copies, saving and loading. Its questions are in `questions`."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from pmikit.analysis.meaning.alignment import aligned, check_width
from pmikit.core.errors import InputError, ModelError, damaged
from pmikit.core.option_types import EmbedOptions, UpdateOptions
from pmikit.core.options import PathLike, several
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.counts.count import count_selection
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.fit.embed import embed
from pmikit.io import store
from pmikit.io.settings import UPDATE_OPTIONS, Reading
from pmikit.model.lineage import Lineage
from pmikit.model.parts import Parts, pack, unpack, without_corpus
from pmikit.model.questions import (
    axes,
    collocations,
    diagnostics,
    searching,
    semantics,
    studies,
    texts,
    vocabulary,
)
from pmikit.model.recipe import RECIPE_SPECS
from pmikit.model.stages import Stages, Tests, fit_vectors, stages_of
from pmikit.runtime.report import note, plural
from pmikit.runtime.workspace import Resources, in_workspace
from pmikit.scores.scores import Scores
from pmikit.vectors.files import load_vectors
from pmikit.vectors.vectors import Vectors

if TYPE_CHECKING:
    from pmikit.corpus.reading.read import Source


class Model:
    """Counts, with the corpus behind them and the vectors made from them, if it has those.

    Make one with `pmikit.build` or `pmikit.load`. A model never changes: `where`, `embed` and the
    like return a new one.
    """

    def __init__(self, made: Parts | Stages) -> None:
        self._stages = made if isinstance(made, Stages) else Stages(made)

    @property
    def corpus(self) -> Corpus:
        """The text. That of a subcorpus is copied out on first use."""
        return self._stages.corpus

    @property
    def counts(self) -> Counts:
        """The table of the counting settings."""
        return self._stages.counts

    @property
    def scores(self) -> Scores:
        """The PPMI table of the vector recipe."""
        return self._stages.scores

    @property
    def vectors(self) -> Vectors:
        """The word vectors. Those of a subcorpus or another layer are fitted on first use."""
        return self._stages.vectors

    words = vocabulary.words
    phrases = vocabulary.phrases
    coherence = vocabulary.coherence

    explain = collocations.explain
    collocates = collocations.collocates
    pairs = collocations.pairs
    network = collocations.network
    concordance = collocations.concordance
    sketch = collocations.sketch

    similar = semantics.similar
    similarity = semantics.similarity
    shared_contexts = semantics.shared_contexts
    why_similar = semantics.why_similar
    analogy = semantics.analogy
    vector = semantics.vector
    bootstrap = semantics.bootstrap

    axis = axes.axis
    weat = axes.weat

    text_vector = texts.text_vector
    encode = texts.encode
    search = searching.search

    trend = studies.trend
    senses = studies.senses
    keywords = studies.keywords
    change = studies.change

    info = diagnostics.info
    separation = diagnostics.separation
    diagnose = diagnostics.diagnose

    @public()
    def where(self, *tests: Tests) -> Model:
        """Return the subcorpus of the units that pass every test. No token is copied.

        It keeps the whole model's vocabulary, so a word that it lacks has a count of zero. Its
        vectors are fitted when a question first needs them; `embed` gives a model that keeps them.

        Parameters
        ----------
        *tests : str or list of str
            Tests on columns, such as "year>=1950" or "author=Austen|Eliot".

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> import pandas as pd
        >>> table = pd.DataFrame({"text": ["strong tea", "weak tea"], "year": [1890, 1960]})
        >>> model = pmikit.build(table, keep_columns="year", min_count=1, vectors=False)
        >>> late = model.where("year>=1950")
        >>> late.counts["tea", "weak"], late.counts["tea", "strong"]
        (1, 0)
        """
        listed = [test for some in tests for test in several("where", some)]
        return self._with(self._stages.narrowed(listed))

    @public()
    def layer(self, name: str | None) -> Model:
        """Return the model with another layer of the same text as its words.

        It is counted with the model's settings, and its vectors are fitted when first needed.

        Parameters
        ----------
        name : str
            "word", "lemma", "pos", "tag" (the finer tags) or "dep". None is the model's own.

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.treebank(), min_count=1, vectors=False)
        >>> model.layer("lemma").words("drink*")[0].count
        7
        """
        return self._with(self._stages.in_layer(name))

    def _with(self, stages: Stages) -> Model:
        return self if stages is self._stages else Model(stages)

    @public()
    def groupby(self, column: str, *, step: float | str | None = None) -> dict[Any, Model]:
        """Return a subcorpus for each value of a column, or for each bin of its values.

        Units with no value are left out, and a note says how many.

        Parameters
        ----------
        column : str
            A kept column, or `file`.
        step : float or str, default=None
            The width of a bin: a number or, for dates, "year", "month" or "day".

        Returns
        -------
        dict
            The subcorpora, in order. A bin's label is its start.

        Examples
        --------
        >>> import pmikit
        >>> import pandas as pd
        >>> table = pd.DataFrame({"text": ["strong tea", "weak tea"], "year": [1890, 1960]})
        >>> model = pmikit.build(table, keep_columns="year", min_count=1, vectors=False)
        >>> {start: part.words()[0].word for start, part in model.groupby("year", step=50).items()}
        {1850: 'tea', 1950: 'tea'}
        """
        return {label: Model(group) for label, group in self._stages.groups(column, step)}

    @public()
    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model as a folder. That of a subcorpus holds only its own text.

        A model is not saved over the folder that it comes from if something else has changed
        that since, because the other change would be lost.

        Parameters
        ----------
        path : path
            The folder to write.
        overwrite : bool, default=False
            Replace a model that is there, and never anything else.

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.save("notes", overwrite=True)
        """
        lineage = self._stages.parts.lineage
        with in_workspace():
            stamp = store.write_folder(
                path,
                *pack(self._stages.parts),
                overwrite=overwrite,
                replaces=lineage.may_replace(path),
                mode=lineage.widest,
            )
        lineage.saved(path, stamp)

    @public(RECIPE_SPECS, Resources)
    def embed(
        self, *, align_to: Model | Vectors | PathLike | None = None, **options: Unpack[EmbedOptions]
    ) -> Model:
        """Return the model with new vectors. A setting that is None stays as the model has it.

        A subcorpus gets vectors for the words that reach the minimum count within it.

        Parameters
        ----------
        align_to : Model or Vectors or path, default=None
            Rotate the new vectors to match these, so that a classifier of theirs still works.
        **options
            `help` lists them.

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.embed(dim=2).vectors
        <Vectors: 23 words, 2 dimensions>
        """
        counts, recipe = self._stages.source.counts, self._stages.source.recipe
        given: dict[str, Any] = dict(options)
        if (target := None if align_to is None else as_vectors(align_to)) is not None:
            given["dim"] = given.get("dim") or target.dim
        if counts.counting and not counts.selection:
            if any(given.get(name) is not None for name in recipe.window):
                counts.text("another window")
            if given.get("positions"):
                counts.text(flag("positions"))
            wanted = recipe.changed(counts.counting, {"recipe": given.get("recipe")})
            if wanted.counts_differ(counts.counting):
                note("the model has no corpus, so the vectors come from its stored table's window.")
            given |= {name: getattr(counts.counting, name) for name in recipe.window}
            if wanted.embedding.positions and given.get("positions") is None:
                note(
                    f"the model has no corpus, so the vectors are made without {flag('positions')}."
                )
                given["positions"] = 0
        recipe = recipe.changed(counts.counting, given)
        with in_workspace(**Resources.pick(given)):
            parts = Parts(
                self.counts,
                recipe,
                self._stages.source.reading,
                vectors=None if counts.selection else self._stages.source.vectors,
                where=self._stages.subset.tests,
                name=self._stages.source.name,
                lineage=self._stages.source.lineage.changed(),
                account=self._stages.source.account,
            )
            if target is None:
                return Model(fit_vectors(parts, embed))
            corpus = self.corpus if counts.selection else None
            check_width(recipe.embedding.dim, target)
            parts = fit_vectors(
                parts, lambda scores, embedding: aligned(embed(scores, embedding), target, corpus)
            )
            return Model(parts)

    @public(Reading.specs(UPDATE_OPTIONS, encoding=None, tokenizer=None, no_header=None), Resources)
    def update(self, source: Source | Corpus, **options: Unpack[UpdateOptions]) -> Model:
        """Return the model with more text, and with its vectors in the same space.

        The counts are those of one build over all the text. The new text is read as the old was,
        except for the options that are given. Text that the model already holds is not added
        again, and a file that has changed is refused. With nothing new, the model itself is
        returned.

        Parameters
        ----------
        source : object
            Anything that `read` takes, or a `Corpus`.
        **options
            `help` lists them.

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> newer = model.update(pmikit.Corpus.from_texts(["saffron and flour"] * 5))
        >>> "saffron" in newer.vectors
        True
        """
        from pmikit.model.update import extended  # the readers would slow every question down

        text, old = self._stages.source.counts.text("update"), self._stages.parts.vectors
        with in_workspace(**Resources.pick(options)):
            corpus = extended(self.corpus, source, Reading.pick(options))
            if corpus is self.corpus:
                return self
            counts = count_selection(Selection.of(corpus, text.counting))
            lineage = Lineage.joining([self._stages.source.lineage])
            updated = Model(
                Parts(counts, self._stages.source.recipe, corpus.reading, lineage=lineage)
            )
            return updated if old is None else updated.embed(align_to=old)

    @public()
    def resampled(self, times: int = 20) -> Model:
        """Return the model with vectors fitted to resamples of its text. Saving it keeps them.

        Parameters
        ----------
        times : int, default=20
            The number of resamples.

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.resampled(3).info().resamples
        3
        """
        resamples = self._stages.resamples(times)
        return Model(replace(self._stages.embedded.parts, resamples=resamples))

    def without_corpus(self) -> Model:
        """Return the model with its table stored in place of its text.

        It keeps the counted words, but no file name, `where` test or list of stop words.

        Returns
        -------
        Model

        Examples
        --------
        >>> import pmikit
        >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
        >>> model.without_corpus().info().has_corpus
        False
        """
        return Model(without_corpus(self._stages.parts))

    def _find_damage(self) -> None:
        """Name a damaged file, which is the likely cause when a question fails unexpectedly."""
        if self._stages.whole.check:
            self._stages.whole.check()

    def __sklearn_clone__(self) -> Model:
        return self  # it never changes, so there is nothing to copy

    def __repr__(self) -> str:
        source, subset = self._stages.source, self._stages.subset
        counts = source.counts
        stages = [counts.selection and counts.selection.corpus, counts, source.vectors]
        shown = [repr(stage)[1:-1] for stage in stages if stage]
        if subset.units is not None:
            shown = [plural(len(subset.units), "unit"), *([] if self._stages.chosen else shown[1:])]
        tests = f" where {' and '.join(subset.tests)}" if subset.tests else ""
        return f"<Model{tests}: {'; '.join(shown)}>"


def with_vectors(model: Model) -> Model:
    """Return a model as it is, or a subcorpus or another layer with vectors of its own."""
    return Model(stages_of(model).embedded)


@public()
def load(path: PathLike, *, verify: bool = False) -> Model:
    """Open a saved model, by memory-mapping.

    Parameters
    ----------
    path : path
        The model's folder, or a zip file of it, such as the explorer's `model.zip`.
    verify : bool, default=False
        Check every byte of the large files too.

    Returns
    -------
    Model

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.save("notes")
    >>> pmikit.load("notes").vectors
    <Vectors: 23 words, 4 dimensions>
    """
    facts, arrays = store.read_folder(path, verify=verify)
    if facts.get("holds") == "vectors":
        raise ModelError(
            f"{path} holds only vectors, and this needs a whole model. For vectors, use "
            "pmikit.load_vectors or `pmikit similar`."
        )
    try:
        return Model(
            replace(
                unpack(facts, arrays),
                name=os.path.basename(os.path.abspath(path)),
                check=partial(store.refuse_if_changed, list(arrays.values())),
                lineage=Lineage.opened(path, facts["checksum"], store.widest_mode(path, facts)),
            )
        )
    except (KeyError, TypeError) as error:
        raise damaged(path, f"its manifest lacks {error}") from error


HasVectors: TypeAlias = Model | Vectors | PathLike


def only_vectors(path: PathLike) -> bool:
    """Tell a file or a folder of vectors from a model."""
    if store.is_packed(path):
        return store.holds_vectors(path)
    return os.path.isfile(os.path.expanduser(path)) or store.holds(path) == "vectors"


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
    if isinstance(source, str | os.PathLike) and only_vectors(source):
        return load_vectors(source)
    return as_model(source).vectors
