"""The `Model`, with a method for each question. The work is done in `analysis` and the stages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from pmikit import limits
from pmikit.arrays import Array
from pmikit.corpus.corpus import Corpus
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.errors import MissingStageError
from pmikit.model import folder
from pmikit.model.parts import Parts, pack, unpack, without_corpus
from pmikit.model.recipe import RECIPE_OPTIONS
from pmikit.options import one_of, refuse_unknown, whole
from pmikit.readers.files import PathLike
from pmikit.readers.word_lists import word_groups
from pmikit.results import Results
from pmikit.runtime.report import note
from pmikit.runtime.workspace import Resources, resources
from pmikit.scores.scores import Scores, score
from pmikit.scores.settings import Scoring
from pmikit.vectors.lookalikes import distinct_from
from pmikit.vectors.settings import Embedding
from pmikit.vectors.vectors import Answer, Neighbour, Vectors

if TYPE_CHECKING:  # each analysis is imported when it is used, so that a query starts quickly
    from pmikit.analysis.bootstrap import SureNeighbour
    from pmikit.analysis.coherence import Coherence
    from pmikit.analysis.concordance import Line
    from pmikit.analysis.diagnose import Diagnosis
    from pmikit.analysis.explain import Explanation
    from pmikit.analysis.ranking import Collocate
    from pmikit.analysis.separation import Separation
    from pmikit.analysis.similarity import Similarity
    from pmikit.analysis.spaces import RowSpace, SharedContext
    from pmikit.analysis.words import Word
    from pmikit.model.info import Info
    from pmikit.phrases.find import Phrase

check_space = one_of("svd", "ppmi", "counts")


class Model:
    """Counts, with the corpus behind them and the vectors made from them, if it has those.

    Make one with `pmikit.build` or `pmikit.load`. A model never changes: `embed` and the like
    return a new one.
    """

    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._spaces: dict[str, RowSpace] = {}

    @property
    def corpus(self) -> Corpus:
        """The text."""
        return self.counts.text("model.corpus").corpus

    @property
    def counts(self) -> Counts:
        """The table of the counting settings."""
        return self._parts.counts

    @cached_property
    def _scored(self) -> Parts:
        parts = self._parts
        if parts.scores:
            return parts
        with resources():
            counts = recount(self.counts, "scoring the recipe's window", **parts.recipe.window)
            return replace(parts, recipe_counts=counts, scores=score(counts, parts.recipe.scoring))

    @property
    def scores(self) -> Scores:
        """The PPMI table of the vector recipe."""
        assert self._scored.scores
        return self._scored.scores

    @property
    def vectors(self) -> Vectors:
        """The word vectors."""
        if self._parts.vectors is None:
            raise MissingStageError(
                "this model has no vectors. Make them with `pmikit embed MODEL`, or model.embed()."
            )
        return self._parts.vectors

    @property
    def _has_scores(self) -> bool:
        return bool(self.counts.selection) or not self._parts.recipe.counts_differ(
            self.counts.counting
        )

    @cached_property
    def _row_scores(self) -> Scores:
        """The recipe's scores or, without the text, its formula on the stored table."""
        return self.scores if self._has_scores else score(self.counts, self._parts.recipe.scoring)

    def save(self, path: PathLike, *, overwrite: bool = False) -> None:
        """Write the model as a folder. `overwrite` replaces a model, and never anything else."""
        folder.write_folder(path, *pack(self._parts), overwrite=overwrite)

    def embed(self, **options: Any) -> Model:
        """Return the model with new vectors, from its recipe with some options changed."""
        refuse_unknown(options, [*RECIPE_OPTIONS, *Resources.names()])
        from pmikit.vectors.embed import embed

        counts, recipe = self.counts, self._parts.recipe
        if counts.counting and not counts.selection:
            if any(options.get(name) is not None for name in recipe.window):
                counts.text("another window")
            if recipe.changed(counts.counting, options).counts_differ(counts.counting):
                note("the model has no corpus, so the vectors come from its stored table's window.")
            options |= {name: getattr(counts.counting, name) for name in recipe.window}
            if options.get("positions"):
                counts.text("--positions")
            if recipe.changed(counts.counting, options).embedding.positions:
                note("the model has no corpus, so the vectors are made without --positions.")
                options["positions"] = 0
        recipe = recipe.changed(counts.counting, options)
        with resources(**Resources.pick(options)):
            return fitted(Parts(counts, recipe, self._parts.reading), embed)

    def without_corpus(self) -> Model:
        """Return the model with its table stored in place of its text."""
        return Model(without_corpus(self._parts))

    def info(self) -> Info:
        """Describe the model and its settings."""
        from pmikit.model.info import info

        return info(self._parts)

    def words(
        self,
        pattern: str | None = None,
        *,
        top: int | None = 20,
        where: Any = None,
        removed: bool = False,
    ) -> Results[Word]:
        """List words by frequency. `pattern` is a wildcard; `removed` adds rare and stop words."""
        from pmikit.analysis.words import list_words

        return list_words(self.counts, pattern, top, where, removed)

    def explain(self, word: str, context: str, **options: Any) -> Explanation:
        """Show all that lies behind one score. The options are those of `pmikit.ppmi`."""
        from pmikit.analysis.explain import explain

        behind = self.scores if self._parts.vectors and self._has_scores else None
        return explain(self.counts, word, context, Scoring.of(options), behind)

    def _space(self, space: str) -> Vectors | RowSpace:
        return self.vectors if check_space("space", space) == "svd" else self._rows(space.lower())

    def _rows(self, space: str) -> RowSpace:
        from pmikit.analysis.spaces import RowSpace

        if space not in self._spaces:
            self._spaces[space] = RowSpace(self.counts if space == "counts" else self._row_scores)
        return self._spaces[space]

    def similar(
        self, word: str, top: int | None = 10, *, space: str = "svd", distinct: bool = False
    ) -> Results[Neighbour]:
        """List the nearest words, among the vectors, the rows of PPMI or the rows of counts.

        `distinct` leaves out the word's inflections and look-alikes.
        """
        nearest = partial(self._space(space).similar, word)
        with resources():
            return distinct_from([word], nearest, top) if distinct else nearest(top)

    def similarity(self, word: str, other: str, *, space: str = "svd") -> float:
        """Return the cosine of two words."""
        return self._space(space).similarity(word, other)

    def shared_contexts(
        self, word: str, other: str, *, top: int | None = 10, space: str = "ppmi"
    ) -> Results[SharedContext]:
        """List the contexts that make two words alike. The vectors' are those of the PPMI rows."""
        return self._rows(check_space("space", space).replace("svd", "ppmi")).shared(
            word, other, top
        )

    def why_similar(
        self, word: str, other: str, *, top: int | None = 10, space: str = "svd"
    ) -> Similarity:
        """Split a cosine into its parts from contexts and spelling, and list those contexts."""
        from pmikit.analysis.similarity import Similarity, without_spelling

        space = check_space("space", space)
        cosine = self.similarity(word, other, space=space)
        plain: float | None = cosine
        if space == "svd" and self._parts.recipe.embedding.spelling:
            plain = without_spelling(self.vectors, self._parts.scores, word, other)
        shared = self.shared_contexts(word, other, top=top, space=space)
        rest = None if plain is None else cosine - plain
        return Similarity(word, other, space, cosine, plain, rest, shared)

    def analogy(
        self, a: str, b: str, c: str, *, method: str = "add", top: int | None = 10
    ) -> Results[Answer]:
        """`a` is to `b` as `c` is to what? `method` is "add" (3CosAdd) or "mul" (3CosMul)."""
        return self.vectors.analogy(a, b, c, method=method, top=top)

    def vector(self, word: str) -> Array:
        """Return a word's vector, folding in its contexts if it was too rare to be given one."""
        from pmikit.model.fold_in import fold_in

        if word in self.vectors or not self.counts.selection:
            return self.vectors[word]
        return fold_in(self.scores, self.vectors, word)

    def text_vector(self, text: str | Iterable[str]) -> Array:
        """Return the weighted mean direction of a text, or of a list of words."""
        from pmikit.model.fold_in import text_vector

        return text_vector(self.vectors, text, self._parts.reading)

    def resampled(self, times: int = 20) -> Model:
        """Return the model with vectors fitted to so many resamples. Saving it keeps them."""
        from pmikit.analysis.bootstrap import resample

        times, kept = whole(2, limits.RESAMPLES)("bootstrap", times), self._parts.resamples
        rows, recipe = times * len(self.vectors), self._parts.recipe
        if kept is None or len(kept) < rows:
            self.counts.text("--bootstrap")
            assert self._scored.recipe_counts
            embedding = recipe.embedding.but(dim=self.vectors.dim)
            with resources():
                kept = resample(self._scored.recipe_counts, recipe.scoring, embedding, times)
        return Model(replace(self._parts, resamples=kept[:rows]))

    def bootstrap(
        self, word: str, times: int = 20, *, top: int | None = 10, distinct: bool = False
    ) -> Results[SureNeighbour]:
        """List neighbours with an interval for each cosine. Kept resamples are used if enough."""
        from pmikit.analysis.bootstrap import sure_neighbours

        neighbours = self.vectors.similar(word, top, distinct=distinct)  # a mistake need not wait
        resamples = self.resampled(times)._parts.resamples
        assert resamples is not None
        return sure_neighbours(self.vectors, resamples, word, neighbours)

    def collocates(self, query: str, top: int | None = 20, **options: Any) -> Results[Collocate]:
        """Rank the contexts of a word, a wildcard or words in a row; by logDice unless told."""
        from pmikit.analysis.collocates import collocates
        from pmikit.analysis.ranking import Ranking

        with resources():
            return collocates(self.counts, query, Ranking.of(options), top)

    def pairs(
        self,
        top: int | None = 20,
        *,
        context: str | None = None,
        each: bool = False,
        **options: Any,
    ) -> Results[Collocate]:
        """Rank all pairs, one context's, or `each` context's; by log-likelihood unless told."""
        from pmikit.analysis.pairs import pairs
        from pmikit.analysis.ranking import Ranking

        with resources():
            return pairs(self.counts, Ranking.of(options), top, context, each)

    def network(
        self, *words: str, top: int = 8, depth: int = 2, **options: Any
    ) -> Results[Collocate]:
        """List the edges from words to their collocates, and from those to theirs."""
        from pmikit.analysis.network import network
        from pmikit.analysis.ranking import Ranking

        return network(self.counts, words, Ranking.of(options), top, depth)

    def concordance(
        self, query: str, context: str | None = None, *, top: int | None = 100, **options: Any
    ) -> Results[Line]:
        """List the lines that hold a query; with a context, one for each time it was counted."""
        from pmikit.analysis.concordance import Showing, concordance

        return concordance(self.counts, query, context, Showing.of(options), top)

    def phrases(self, top: int | None = 20, **options: Any) -> Results[Phrase]:
        """List expressions of two to five words."""
        from pmikit.phrases.find import find_phrases
        from pmikit.phrases.settings import Phrasing

        with resources():
            return find_phrases(
                self.counts.text("finding phrases").corpus, Phrasing.of(options), top
            )

    def coherence(
        self, topics: Any, *, encoding: str | None = None, **options: Any
    ) -> Results[Coherence]:
        """Score topics, given as a file, a mapping or a list of lists of words."""
        from pmikit.analysis.coherence import Windowing, coherence

        corpus = self.counts.text("coherence").corpus
        return coherence(corpus, word_groups(topics, encoding), Windowing.of(options))

    def separation(
        self, groups: Any, *, refit: bool = False, encoding: str | None = None
    ) -> Results[Separation]:
        """Show how well counts, PPMI rows and vectors keep groups of words apart."""
        from pmikit.analysis.separation import separation

        stages = self.counts, self._row_scores, self._parts.vectors
        with resources():
            return separation(
                *stages, self._parts.recipe.embedding, word_groups(groups, encoding), refit
            )

    def diagnose(
        self,
        groups: Any = None,
        *,
        alpha: float | None = None,
        refit: bool = False,
        encoding: str | None = None,
    ) -> Diagnosis:
        """Report on the table, the vectors and any groups. `alpha` defaults to the recipe's."""
        from pmikit.analysis.diagnose import diagnosis
        from pmikit.analysis.survey import survey

        scoring = self._parts.recipe.scoring
        scoring = scoring if alpha is None else scoring.but(alpha=alpha)
        apart = None if groups is None else self.separation(groups, refit=refit, encoding=encoding)
        with resources():
            table = survey(self.counts, scoring.alpha, scoring.shift)
            return diagnosis(table, self._parts.vectors, apart, self._parts.recipe.embedding.steps)

    def __repr__(self) -> str:
        stages = [self.counts.selection and self.corpus, self.counts, self._parts.vectors]
        return f"<Model: {'; '.join(repr(stage)[1:-1] for stage in stages if stage)}>"


def fitted(parts: Parts, fit: Callable[[Scores, Embedding], Vectors]) -> Model:
    """Score a model's counts by its recipe, and add the vectors that `fit` makes of the scores."""
    scored = Model(parts)._scored
    assert scored.scores
    return Model(replace(scored, vectors=fit(scored.scores, parts.recipe.embedding)))


def load(path: PathLike, *, verify: bool = False) -> Model:
    """Open a saved model, by memory-mapping. `verify` checks every byte of the large files too."""
    facts, arrays = folder.read_folder(path, verify=verify)
    try:
        return Model(unpack(facts, arrays))
    except (KeyError, TypeError) as error:
        raise folder.damaged(path, f"its manifest lacks {error}") from error
