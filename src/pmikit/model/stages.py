"""What every question stands on: the stages of a model, in one subcorpus and one layer."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, TypeAlias

from pmikit.analysis.meaning.bootstrap import resample
from pmikit.analysis.meaning.spaces import RowSpace
from pmikit.analysis.sketches.grammar import Grammar
from pmikit.core import limits
from pmikit.core.arrays import Array
from pmikit.core.errors import MissingStageError
from pmikit.core.options import several, whole
from pmikit.core.wording import flag, if_offered, in_python
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.groups import groups
from pmikit.corpus.subcorpus import Label, Subset, copy_units, passing
from pmikit.counts.count import count_selection, recount
from pmikit.counts.counts import Counts
from pmikit.fit.embed import embed
from pmikit.fit.settings import Embedding
from pmikit.model.parts import Parts, scored
from pmikit.runtime.report import note
from pmikit.runtime.workspace import in_workspace, remembered, resumed
from pmikit.scores.scores import Scores, score
from pmikit.text.tokens.layers import check_layer, counted_layer
from pmikit.vectors.vectors import Vectors, reading_for_texts

Tests: TypeAlias = str | Iterable[str]

KEPT_SUBCORPORA = 3  # so that question after question with the same `where=` counts it once


@dataclass(frozen=True, eq=False)
class Stages:
    """A model's parts, and the units and the layer that were chosen. The rest is made on use."""

    whole: Parts
    chosen: Subset | None = None
    layer: str | None = None
    _resources: dict[str, Any] = field(default_factory=remembered, init=False)
    _subcorpora: dict[object, Stages] = field(default_factory=dict, init=False)
    _layers: dict[str, Stages] = field(default_factory=dict, init=False)
    _spaces: dict[str, RowSpace] = field(default_factory=dict, init=False)

    def narrowed(self, where: Tests | None) -> Stages:
        """Keep the units that pass every test."""
        if not (tests := several("where", where or ())):
            return self
        key = tests, *remembered().items()
        if (found := self._subcorpora.get(key)) is None:
            corpus = self.whole.counts.text(flag("where")).corpus
            found = self._subcorpora[key] = replace(
                self, chosen=passing(corpus, self.subset, tests)
            )
            for old in list(self._subcorpora)[:-KEPT_SUBCORPORA]:
                self._subcorpora.pop(old, None)
        return found

    def in_layer(self, name: str | None) -> Stages:
        """Take another layer as the words."""
        if name is None:
            return self
        if (name := check_layer("layer", name)) not in self._layers:
            found = replace(self, layer=name)
            if found.is_recounted:  # a layer that the corpus lacks is refused at once
                found.text(flag("layer"))
            self._layers[name] = found
        return self._layers[name]

    def groups(self, column: str, step: float | str | None) -> Iterator[tuple[Label, Stages]]:
        """Yield a subcorpus for each value of a column, or each bin of values."""
        for label, subset in groups(self.text("groupby"), self.subset, column, step):
            yield label, replace(self, chosen=subset)

    @property
    def subset(self) -> Subset:
        """The units, with all the tests that chose them."""
        return self.chosen or Subset(self.whole.where, self.whole.counts.units)

    @property
    def units(self) -> Array | None:
        """The units, or None for all of the corpus."""
        return self.subset.units

    @property
    def is_recounted(self) -> bool:
        """Whether the layer is another than the one that the model counted."""
        return self.layer not in (None, counted_layer(self.whole.reading or {}))

    @property
    def is_whole(self) -> bool:
        """Whether these are the model's own stages."""
        return not (self.chosen or self.is_recounted)

    def _resumed(self) -> AbstractContextManager[None]:
        return resumed(self.whole.counts.resources | self._resources)

    def text(self, need: str) -> Corpus:
        """Return all the model's text, in the layer. An error names what needs it."""
        corpus, kept = self.whole.counts.text(need).corpus, self.whole.kept
        if not (self.layer and self.is_recounted):
            return corpus
        if (key := f"{self.layer} text") not in kept:
            kept[key] = corpus.in_layer(self.layer)
        layered: Corpus = kept[key]
        return layered

    @cached_property
    def source(self) -> Parts:
        """The whole model, in the layer."""
        own, key = self.whole, f"{self.layer} parts"
        if self.is_recounted and key not in own.kept:
            corpus, selection = self.text(flag("layer")), own.counts.text(flag("layer"))
            with self._resumed():
                counts = count_selection(selection.chosen_again(corpus), own.counts.units)
            own.kept[key] = _recounted(own, counts, own.where, corpus.reading)
        source: Parts = own.kept.get(key, own)
        return source

    @cached_property
    def parts(self) -> Parts:
        """The subcorpus, in the layer."""
        if not self.chosen:
            return self.source
        with self._resumed():
            counts = recount(self.source.counts, flag("where"), self.units)
        return _recounted(self.source, counts, self.chosen.tests, self.source.reading)

    @cached_property
    def corpus(self) -> Corpus:
        """The text of the units alone."""
        text, units = self.source.counts.text("model.corpus"), self.units
        with self._resumed():
            return text.corpus if units is None else copy_units(text.corpus, units, text.ranked)[0]

    @cached_property
    def grammar(self) -> Grammar:
        """The grammatical relations. They are between lemmas, unless a layer was chosen."""
        return Grammar(self.whole.counts.text("a sketch").corpus, self.units, self.layer)

    @property
    def counts(self) -> Counts:
        """The table of the counting settings."""
        return self.parts.counts

    @cached_property
    def _scored(self) -> Parts:
        with self._resumed():
            return scored(self.parts)

    @property
    def scores(self) -> Scores:
        """The PPMI table of the vector recipe."""
        assert self._scored.scores
        return self._scored.scores

    @property
    def has_scores(self) -> bool:
        """Whether the recipe's window was counted, or still can be."""
        counts = self.whole.counts
        return bool(counts.selection) or not self.whole.recipe.counts_differ(counts.counting)

    @cached_property
    def row_scores(self) -> Scores:
        """The recipe's scores or, without the text, its formula on the stored table."""
        return self.scores if self.has_scores else score(self.counts, self.whole.recipe.scoring)

    def row_space(self, space: str) -> RowSpace:
        """Return the rows of `counts` or of `ppmi`, as vectors."""
        if space not in self._spaces:
            table = self.counts if space == "counts" else self.row_scores
            reading = reading_for_texts(self.parts.reading, self.counts.counting)
            self._spaces[space] = RowSpace(table, reading)
        return self._spaces[space]

    @property
    def embedded(self) -> Stages:
        """The model's own stages, or else a subcorpus or layer with vectors fitted to it."""
        return self if self.is_whole else self._fitted

    @cached_property
    def _fitted(self) -> Stages:
        what, how = ("subcorpus", "--where TEST") if self.chosen else ("layer", "--layer NAME")
        keeper = (
            "The model that embed() returns" if in_python() else f"`pmikit embed {how} -o MODEL`"
        )
        note(f"making vectors for the {what}." + if_offered("embed", f" {keeper} keeps them."))
        with self._resumed(), in_workspace():
            return Stages(fit_vectors(self._scored, embed))

    @property
    def vectors(self) -> Vectors:
        """The word vectors."""
        if (vectors := self.embedded.whole.vectors) is None:
            how = "model.embed()" if in_python() else "`pmikit embed MODEL`"
            remedy = if_offered(
                "embed", f"Make them with {how}.", "Its counts can still be explored."
            )
            raise MissingStageError(f"this model has no vectors. {remedy}")
        return vectors

    def resamples(self, times: int) -> Array:
        """Return vectors fitted to resamples of the text: those that were kept, if enough."""
        times, recipe = whole(2, limits.RESAMPLES)("times", times), self.whole.recipe
        rows, kept = times * len(self.vectors), self.parts.resamples
        if kept is None or len(kept) < rows:
            self.text("the bootstrap")
            assert self._scored.recipe_counts
            embedding = recipe.embedding.replace(dim=self.vectors.dim)
            with in_workspace():
                kept = resample(self._scored.recipe_counts, recipe.scoring, embedding, times)
        return kept[:rows]


def _recounted(
    parts: Parts, counts: Counts, where: tuple[str, ...], reading: dict[str, Any] | None
) -> Parts:
    lineage = parts.lineage.changed()
    return Parts(counts, parts.recipe, reading, where=where, name=parts.name, lineage=lineage)


def fit_vectors(parts: Parts, fit: Callable[[Scores, Embedding], Vectors]) -> Parts:
    """Score counts by their recipe, and add the vectors that `fit` makes of the scores."""
    parts = scored(parts)
    assert parts.scores
    vectors = fit(parts.scores, parts.recipe.embedding)
    if not parts.counts.selection:  # only the model still knows how its text was read
        reading = reading_for_texts(parts.reading, parts.counts.counting)
        vectors = replace(vectors, reading=reading)
        if parts.vectors:
            vectors = replace(vectors, lemmas=parts.vectors.lemmas)
    return replace(parts, vectors=vectors)


class HasStages(Protocol):
    """A `Model`, as the modules below it see one."""

    _stages: Stages


def stages_of(model: HasStages, where: Tests | None = None, layer: str | None = None) -> Stages:
    """Return what a question works on. This is where `where=` and `layer=` take effect."""
    return model._stages.in_layer(layer).narrowed(where)


def parts_of(model: HasStages) -> Parts:
    """Return what a model is made of."""
    return model._stages.parts


def name_of(model: HasStages) -> str:
    """Return what a comparison calls a model: a subcorpus's tests, or else its folder."""
    return " and ".join(model._stages.subset.tests) or model._stages.whole.name
