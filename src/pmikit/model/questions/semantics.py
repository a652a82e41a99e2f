"""Questions about the meaning of words."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pmikit.analysis.meaning.bootstrap import BootstrapNeighbour, with_intervals
from pmikit.analysis.meaning.evidence import with_evidence
from pmikit.analysis.meaning.similarity import Similarity, earlier_cosines
from pmikit.analysis.meaning.spaces import SharedContext
from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, OptionError
from pmikit.core.options import one_of, switch
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.model.fold_in import directions_of, stand_in, word_vector
from pmikit.model.stages import HasStages, Stages, Tests, stages_of
from pmikit.runtime.report import keeping_notes
from pmikit.runtime.workspace import in_workspace
from pmikit.vectors import nearest
from pmikit.vectors.inflections import (
    Lemmas,
    by_corpus,
    by_dictionary,
    distinct_from,
    share_a_lemma,
    without_forms,
)
from pmikit.vectors.nearest import Answer, Neighbour, Words

check_space = one_of("svd", "ppmi", "counts")


@public()
def similar(
    self: HasStages,
    word: Words | Array,
    top: int | None = 10,
    *,
    minus: Words | Array = (),
    text: bool = False,
    guess: bool = False,
    distinct: bool = False,
    fold_in: bool = False,
    space: str = "svd",
    where: Tests | None = None,
    layer: str | None = None,
) -> Results[Neighbour]:
    """List the nearest neighbours of a word, of several together, of a text or of a vector.

    Parameters
    ----------
    word : str or numpy.ndarray or list
        A word or phrase, a vector of the same width, or several, whose directions are added.
    top : int, default=10
        How many rows to return. None returns them all.
    minus : str or numpy.ndarray or list, default=()
        Words or vectors whose directions are taken away.
    text : bool, default=False
        Take `word` as one text, with the vector that `text_vector` gives it. Function words are
        then not listed.
    guess : bool, default=False
        Give a word that has no vector the one that `vector` guesses for it.
    distinct : bool, default=False
        Leave out the other forms of the word's lemma.
    fold_in : bool, default=False
        Give a word that was too rare for a vector a rough one, from its contexts.
    space : str, default="svd"
        "svd" for the vectors, or "ppmi" or "counts" for one word's row of those tables.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Results of Neighbour
        The nearest first. For baskets and small tables, each row is a `CountedNeighbour`, which
        also says whether its evidence is thin.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.similar("flour", top=1)[0].word
    'bake'
    """
    stages, space = stages_of(self, where, layer), check_space("space", space)
    guess, fold_in = switch("guess", guess), switch("fold_in", fold_in)
    if fold_in and switch("text", text):
        raise OptionError(
            f"{flag('text', True)} and {flag('fold_in', True)} do not go together. Give only one."
        )
    if space == "svd":
        vectors, vector_of = stages.vectors, partial(stand_in, stages, guess=guess, fold=fold_in)
        word = list(word) if isinstance(word, Iterator) else word  # it is read twice
        neighbours = nearest.similar(
            vectors,
            word,
            top,
            minus=minus,
            text=text,
            distinct=distinct,
            directions=directions_of(stages, vector_of),
            lemmas=partial(_lemmas, stages),
        )
        if not vectors.fitted().residuals:
            return neighbours
        return with_evidence(stages.embedded.counts, nearest.words_among(word), neighbours)
    what, options = flag("space", space), {"text": text, "guess": guess, "fold_in": fold_in}
    word = nearest.one_word(what, word, minus, options)
    rows = stages.row_space(space)
    found, phrase = partial(rows.similar, word), rows.phrase(word)
    inner, lemmas = list(phrase.words if phrase else ()), partial(_lemmas, stages)
    with in_workspace():
        if distinct:
            neighbours = distinct_from([word, *inner], found, top, lemmas())
        else:
            neighbours = without_forms(inner, found, top, lemmas)
    rows.remark(word)
    return neighbours


def _lemmas(stages: Stages) -> Lemmas:
    """Return the model's own lemmas, or else a dictionary's."""
    counts = stages.source.counts
    if counts.selection and "lemma" in counts.selection.corpus.layers:
        return by_corpus(counts.selection.corpus)
    return by_dictionary(counts.words)


@public()
def similarity(
    self: HasStages,
    word: str,
    other: str,
    *,
    space: str = "svd",
    where: Tests | None = None,
    layer: str | None = None,
) -> float:
    """Return the cosine of two words.

    Parameters
    ----------
    word : str
        A word of the vocabulary, or a phrase.
    other : str
        The word to compare it with.
    space : str, default="svd"
        "svd" for the vectors, or "ppmi" or "counts" for the rows of those tables.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    float

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> round(model.similarity("flour", "bake", space="counts"), 4)
    0.7551
    """
    stages, space = stages_of(self, where, layer), check_space("space", space)
    if space != "svd":
        cosine = stages.row_space(space).similarity(word, other)
        stages.row_space(space).remark(word, other)
        return cosine
    directions = directions_of(stages)
    return float((directions(word) @ directions(other)).clip(-1, 1))


@public()
def shared_contexts(
    self: HasStages,
    word: str,
    other: str,
    *,
    top: int | None = 10,
    space: str = "ppmi",
    where: Tests | None = None,
    layer: str | None = None,
) -> Results[SharedContext]:
    """List the contexts that make two words alike. The vectors' are those of the PPMI rows.

    Parameters
    ----------
    word : str
        A word of the vocabulary, or a phrase.
    other : str
        The word to compare it with.
    top : int, default=10
        How many rows to return. None returns them all.
    space : str, default="ppmi"
        "svd" for the vectors, or "ppmi" or "counts" for the rows of those tables.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Results of SharedContext
        Those that add most to the cosine first.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> len(model.shared_contexts("flour", "bake", top=3))
    3
    """
    space = check_space("space", space).replace("svd", "ppmi")
    rows = stages_of(self, where, layer).row_space(space)
    shared = rows.shared(word, other, top)
    rows.remark(word, other)
    return shared


@public()
def why_similar(
    self: HasStages,
    word: str,
    other: str,
    *,
    top: int | None = 10,
    space: str = "svd",
    where: Tests | None = None,
    layer: str | None = None,
) -> Similarity:
    """Split a cosine into its parts from contexts, inflections and spelling, and list the contexts.

    Parameters
    ----------
    word : str
        A word of the vocabulary, or a phrase.
    other : str
        The word to compare it with.
    top : int, default=10
        How many shared contexts to list. None lists them all.
    space : str, default="svd"
        "svd" for the vectors, or "ppmi" or "counts" for the rows of those tables.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Similarity

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.why_similar("flour", "bake").from_spelling
    0.0
    """
    stages, space = stages_of(self, where, layer), check_space("space", space)
    cosine = similarity(self, word, other, space=space, where=where, layer=layer)
    earlier: tuple[float, float] | None = cosine, cosine
    spelling = stages.whole.recipe.embedding.spelling
    if space == "svd" and (spelling or stages.vectors.fitted().inflected is not None):
        with keeping_notes():  # `similarity` gave them
            directions = directions_of(stages)
            folded = {one: directions(one) for one in (word, other) if one not in stages.vectors}
        earlier = earlier_cosines(stages.vectors, stages.embedded.parts.scores, word, other, folded)
    shared = stages.row_space(space.replace("svd", "ppmi")).shared(word, other, top)
    if earlier is None:
        return Similarity(word, other, space, cosine, shared_contexts=shared)
    plain, inflected = earlier[0], earlier[1] if spelling else cosine
    parts = plain, inflected - plain, cosine - inflected
    return Similarity(word, other, space, cosine, *parts, shared)


@public()
def analogy(
    self: HasStages,
    a: str,
    b: str,
    c: str,
    *,
    method: str = "add",
    top: int | None = 10,
    where: Tests | None = None,
    layer: str | None = None,
) -> Results[Answer]:
    """Complete an analogy: `a` is to `b` as `c` is to what?

    Parameters
    ----------
    a : str
        The first word, such as *man*.
    b : str
        The second word, such as *king*.
    c : str
        The third word, such as *woman*.
    method : str, default="add"
        "add" for 3CosAdd, or "mul" for 3CosMul.
    top : int, default=10
        How many rows to return. None returns them all.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Results of Answer
        The best first, without the three words themselves. If the vectors borrowed from
        inflections, the words' other forms are left out too, unless two of them share a lemma.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> len(model.analogy("flour", "sugar", "sail", top=3))
    3
    """
    stages = stages_of(self, where, layer)
    vectors, directions = stages.vectors, directions_of(stages)

    def answers(top: int | None) -> Results[Answer]:
        return nearest.analogy(vectors, (a, b, c), method, top, directions)

    found = answers(top)
    if vectors.fitted().inflected is None or share_a_lemma([a, b, c], lemmas := _lemmas(stages)):
        return found
    # Forms that borrowed from each other are so near that they would crowd out the answer.
    return distinct_from([a, b, c, *directions.inner_words([a, b, c])], answers, top, lemmas)


@public()
def vector(
    self: HasStages,
    word: str,
    *,
    guess: bool = False,
    where: Tests | None = None,
    layer: str | None = None,
) -> Array:
    """Return a word's vector. One that is out of vocabulary is folded in from its contexts.

    Parameters
    ----------
    word : str
        Any word of the corpus, or a phrase.
    guess : bool, default=False
        Give a word that the corpus lacks, or a plain typo in it, a vector from words that are
        spelled like it. A note says which.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    numpy.ndarray

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.vector("flour").shape
    (4,)
    """
    stages = stages_of(self, where, layer)
    vector_of = partial(word_vector, stages, guess=switch("guess", guess))
    directions = directions_of(stages, vector_of)
    return directions(word).astype("float32") if directions.phrase(word) else vector_of(word)


@public()
def bootstrap(
    self: HasStages,
    word: str,
    times: int = 20,
    *,
    top: int | None = 10,
    distinct: bool = False,
    where: Tests | None = None,
    layer: str | None = None,
) -> Results[BootstrapNeighbour]:
    """List neighbours with an interval for each cosine. Kept resamples are used if enough.

    Parameters
    ----------
    word : str
        A word of the vocabulary.
    times : int, default=20
        The number of resamples.
    top : int, default=10
        How many rows to return. None returns them all.
    distinct : bool, default=False
        Leave out the other forms of the word's lemma.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Results of BootstrapNeighbour

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> row = model.bootstrap("flour", 5)[0]
    >>> row.low <= row.cosine <= row.high
    True
    """
    stages = stages_of(self, where, layer)
    if directions_of(stages).phrase(word):
        raise InputError(
            f"the bootstrap needs one word, and {word!r} is a phrase that was not joined. Build "
            f"with {flag('phrases', True)} to join it, or ask for its neighbours alone."
        )
    neighbours = similar(self, word, top, distinct=distinct, where=where, layer=layer)
    return with_intervals(stages.vectors, stages.resamples(times), word, neighbours)
