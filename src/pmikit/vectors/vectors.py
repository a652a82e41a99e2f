"""The `Vectors` value, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pmikit.core.arrays import Array, row_norms, unit_rows
from pmikit.core.errors import MissingStageError
from pmikit.core.extras import import_extra
from pmikit.core.labels import Labels
from pmikit.core.options import PathLike, names, switch, whole
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.counts.settings import Counting
from pmikit.runtime.report import plural
from pmikit.runtime.workspace import in_workspace
from pmikit.text.lemmas.table import BY_DICTIONARY, LemmaTable
from pmikit.vectors import nearest, saved
from pmikit.vectors.axis import Axis, Placement, Weat
from pmikit.vectors.factors import Fit
from pmikit.vectors.inflections import by_dictionary
from pmikit.vectors.nearest import Answer, Neighbour, Words, no_direction
from pmikit.vectors.neighbourhood import NeighbourPair, all_neighbours
from pmikit.vectors.phrases import Directions
from pmikit.vectors.texts.hidden import HIDDEN, shareable
from pmikit.vectors.texts.weights import GENERAL_SMOOTHING

if TYPE_CHECKING:
    from pmikit.vectors.texts.reader import Encoder

Texts: TypeAlias = Iterable[str | Iterable[str] | None]


def reading_for_texts(
    reading: Mapping[str, Any] | None, counting: Counting | None
) -> dict[str, Any] | None:
    """Keep those of a model's settings that say what a word is. Others may name its files."""
    if not reading:
        return None
    kept = {name: reading.get(name) for name in ("tokenizer", "pattern", "keep_case", "language")}
    kept |= {name: reading[name] for name in (HIDDEN, BY_DICTIONARY) if name in reading}
    return kept | {
        "lemmas": bool(reading.get("lemmas")),
        "phrases": bool(reading.get("phrases")),
        "separator": reading.get("delimiter") or ","
        if reading.get("format") == "baskets"
        else None,
        "stopwords": list(counting.stopwords) if counting else [],
    }


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """Word vectors, made by `pmikit.svd` or `pmikit.load_vectors`.

    `vectors[word]` is one vector. `in`, `len` and iteration work on the words.

    Attributes
    ----------
    words : sequence of str
        The words, most frequent first if they come from text.
    matrix : numpy.ndarray
        A float32 row for each.
    """

    words: Labels
    matrix: Array
    frequencies: Array | None = None
    fit: Fit | None = None
    reading: dict[str, Any] | None = None  # how the text was tokenised
    smoothing: float = GENERAL_SMOOTHING  # a word at this rate weighs half in a text
    lemmas: LemmaTable | None = None  # of the corpus's words, if these are vectors of lemmas

    def __sklearn_clone__(self) -> Vectors:
        return self  # they never change, so there is nothing to copy

    def __getstate__(self) -> dict[str, Any]:
        """Pickle without what can be worked out again, and without the stop words."""
        state = {field.name: getattr(self, field.name) for field in fields(self)}
        return state | {"reading": shareable(self.reading, self.words.folding)}

    @property
    def dim(self) -> int:
        """The width of a vector."""
        return int(self.matrix.shape[1])

    def fitted(self) -> Fit:
        """Return what the SVD left."""
        if self.fit is None:
            raise MissingStageError("these vectors come from a file, which has no singular values.")
        return self.fit

    @property
    def singular_values(self) -> Array:
        """The singular values of the SVD that the vectors are, or that they started from."""
        return self.fitted().spectrum[: self.dim]

    def reconstruction_errors(self) -> Array:
        """Return that SVD's ‖M - M_d‖ / ‖M‖ for d = 1, 2, ..., as far as it is known.

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> import pmikit
        >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
        >>> vectors = pmikit.svd(scores, dim=4)
        >>> vectors.reconstruction_errors()[:3].round(2).tolist()
        [0.83, 0.66, 0.61]
        """
        fit = self.fitted()
        left = 1 - np.cumsum(fit.spectrum**2) / fit.norm**2
        return np.asarray(np.sqrt(np.where(left > 1e-12, left, 0)))

    def ordered(self, ids: Array) -> Array:
        """Return some rows with their dimensions in the fit's order, the strongest first."""
        rotation = self.fit.rotation if self.fit else None
        return np.asarray(self.matrix[ids] if rotation is None else self.matrix[ids] @ rotation.T)

    @cached_property
    def lengths(self) -> Array:
        """The length of each vector."""
        return row_norms(self.matrix)

    def __len__(self) -> int:
        return len(self.matrix)

    def __iter__(self) -> Iterator[str]:
        return iter(self.words)

    def __contains__(self, word: object) -> bool:
        return isinstance(word, str) and self.words.lookup(word) is not None

    def __getitem__(self, word: str) -> Array:
        return np.array(self.matrix[self.words.locate(word)])

    def direction(self, word: str) -> Array:
        """Return a word's vector at length one."""
        vector = self[word].astype(np.float64)
        if not vector.any():
            raise no_direction(word)
        return np.asarray(vector / np.linalg.norm(vector))

    def cosines(self, vector: Array) -> Array:
        """Return each word's cosine with a vector; zero for a word with no direction."""
        # einsum adds in one order, where BLAS's would depend on its number of threads.
        products = np.einsum("ij,j->i", self.matrix, unit_rows(vector[None])[0].astype(np.float32))
        return np.asarray(np.clip(products / np.where(self.lengths > 0, self.lengths, 1), -1, 1))

    def similarity(self, word: str, other: str) -> float:
        """Return the cosine of two words.

        Parameters
        ----------
        word : str
            A word of the vocabulary, or a phrase.
        other : str
            The word to compare it with.

        Returns
        -------
        float

        Examples
        --------
        >>> import pmikit
        >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
        >>> vectors = pmikit.svd(scores, dim=4)
        >>> round(vectors.similarity("flour", "sugar"), 3)
        0.901
        """
        directions = Directions(self)
        return float(np.clip(directions(word) @ directions(other), -1, 1))

    @public()
    def similar(
        self,
        word: Words | Array,
        top: int | None = 10,
        *,
        minus: Words | Array = (),
        text: bool = False,
        guess: bool = False,
        distinct: bool = False,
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
            Take `word` as one text, with the vector that `text_vector` gives it. Function words
            are then not listed.
        guess : bool, default=False
            Give an unknown word a vector from words that are spelled like it.
        distinct : bool, default=False
            Leave out the other forms of the word's lemma.

        Returns
        -------
        Results of Neighbour
            The nearest first.

        Examples
        --------
        >>> import pmikit
        >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
        >>> vectors = pmikit.svd(scores, dim=4)
        >>> vectors.similar("flour", top=1)[0].word
        'bake'
        """
        return nearest.similar(
            self,
            word,
            top,
            minus=minus,
            text=text,
            distinct=distinct,
            directions=Directions(self, partial(self.vector, guess=guess)),
            lemmas=partial(by_dictionary, self.words),
        )

    def analogy(
        self, a: str, b: str, c: str, *, method: str = "add", top: int | None = 10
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

        Returns
        -------
        Results of Answer
            The best first, without the three words themselves.

        Examples
        --------
        >>> import pmikit
        >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
        >>> vectors = pmikit.svd(scores, dim=4)
        >>> len(vectors.analogy("flour", "sugar", "sail", top=3))
        3
        """
        return nearest.analogy(self, (a, b, c), method, top, Directions(self))

    @public()
    def axis(self, *words: Words, low: Words, high: Words) -> Results[Placement]:
        """Place words between two poles of seed words, with an interval over the seeds.

        Parameters
        ----------
        *words : str or list of str
            The words to place.
        low : str or list of str
            The seeds of the negative pole. A string may separate them with commas.
        high : str or list of str
            The seeds of the positive pole.

        Returns
        -------
        Results of Placement
            The nearest to the high pole first.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> rows = vectors.axis("oven", "mast", low="flour,sugar", high="sail,tide")
        >>> [(row.word, row.score > 0) for row in rows]
        [('mast', True), ('oven', False)]
        """
        listed = tuple(word for some in words for word in names("words", some))
        return Axis(self, Directions(self), names("low", low), names("high", high)).place(listed)

    @public()
    def weat(self, words: Words, against: Words, *, low: Words, high: Words) -> Weat:
        """Test whether some words lean more to the high pole than others do (the WEAT).

        Parameters
        ----------
        words : str or list of str
            The first set of targets. A string may separate them with commas.
        against : str or list of str
            The second set.
        low : str or list of str
            The attribute words of one pole.
        high : str or list of str
            Those of the pole that `words` are expected to lean to.

        Returns
        -------
        Weat
            The effect size, a permutation test, and each word's place.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> vectors.weat("mast,rope,deck", "oven,pan,eggs", low="flour,sugar", high="sail,tide").p
        0.05
        """
        poles = Axis(self, Directions(self), names("low", low), names("high", high))
        return poles.weat(names("words", words), names("against", against))

    @property
    def rates(self) -> Array:
        """Each word's share of the kept tokens."""
        ranks = np.arange(1, len(self) + 1)  # a file gives only the order, so assume Zipf's law
        frequencies = 1 / ranks if self.frequencies is None else self.frequencies
        return np.asarray(frequencies / frequencies.sum())

    @cached_property
    def text_weights(self) -> Array:
        """The factor of each word's vector in a text's: at length one, and less if frequent."""
        weights = self.smoothing / (self.smoothing + self.rates)
        return np.asarray(np.where(self.lengths > 0, weights / np.maximum(self.lengths, 1e-30), 0))

    @cached_property
    def encoder(self) -> Encoder:
        """What reads a text for these vectors."""
        from pmikit.vectors.texts.reader import Encoder

        return Encoder(self.words, self.rates, self.text_weights, self.reading, self.lemmas)

    @public()
    def vector(self, word: str, *, guess: bool = False) -> Array:
        """Return a word's vector.

        Parameters
        ----------
        word : str
            A word of the vocabulary, or a phrase.
        guess : bool, default=False
            Give an unknown word a vector from words that are spelled like it. A note says which.

        Returns
        -------
        numpy.ndarray

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> np.allclose(vectors.vector("harbor", guess=True), vectors["harbour"])
        True
        """
        directions = Directions(self, partial(self.vector, guess=switch("guess", guess)))
        if directions.phrase(word):
            return directions(word).astype(np.float32)
        if not guess or word in self:
            return self[word]
        return self.encoder.guessed_vector(word, self.matrix)

    @public()
    def text_vector(self, text: Words, *, guess: bool = True) -> Array:
        """Return one text's vector: the row that `encode` gives it.

        Parameters
        ----------
        text : str or list of str
            A string, which is tokenised as the corpus was, or a list of words.
        guess : bool, default=True
            Let words that are spelled like an unknown word stand in for it. False skips it.

        Returns
        -------
        numpy.ndarray
            A vector of length one. A text with no known word is an error.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> vectors.text_vector("Whisk the eggs.").shape
        (4,)
        """
        from pmikit.vectors.texts.encode import Encoding

        return Encoding(self.encoder, self.matrix, switch("guess", guess)).one(text)

    @public()
    def encode(self, texts: Texts, *, guess: bool = True) -> Array:
        """Give each text the weighted mean direction of its words.

        Parameters
        ----------
        texts : iterable
            Strings, which are tokenised as the corpus was, or lists of words. It may be a stream,
            or a column of a data frame.
        guess : bool, default=True
            Let words that are spelled like an unknown word stand in for it. False skips it.

        Returns
        -------
        numpy.ndarray
            A float32 row of length one for each text, or of zeros if it has no known word. Notes
            say what was guessed, and how many rows are zeros.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> vectors.encode(["Whisk the eggs.", "All on deck!"]).shape
        (2, 4)
        """
        from pmikit.vectors.texts.encode import Encoding

        with in_workspace():
            return Encoding(self.encoder, self.matrix, switch("guess", guess)).run(texts)

    @public()
    def neighbors(self, top: int = 10) -> Results[NeighbourPair]:
        """List the nearest neighbours of every word, exactly.

        Parameters
        ----------
        top : int, default=10
            How many neighbours of each word.

        Returns
        -------
        Results of NeighbourPair
            `pmikit.export` writes them as a table or a graph.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> len(vectors.neighbors(top=2))
        46
        """
        with in_workspace():
            return all_neighbours(self.words, self.matrix, self.lengths, whole(1)("top", top))

    @public()
    def save(self, path: PathLike, *, dtype: Any = "float32", overwrite: bool = False) -> None:
        """Write a folder for `load_vectors`, with all that `encode` needs.

        It lists every word that has a vector, with its frequency, but holds no running text.

        Parameters
        ----------
        path : path
            The folder to write.
        dtype : str, default="float32"
            "float16" halves the size, and "int8" halves it again.
        overwrite : bool, default=False
            Replace saved vectors that are there, and never anything else.

        Examples
        --------
        >>> import pmikit
        >>> vectors = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4).vectors
        >>> vectors.save("small", dtype="int8")
        >>> pmikit.load_vectors("small").encode(["Whisk the eggs."]).shape
        (1, 4)
        """
        with in_workspace():
            saved.save(self, path, dtype, overwrite)

    def to_gensim(self) -> Any:
        """Return a copy as gensim's `KeyedVectors`.

        Returns
        -------
        gensim.models.KeyedVectors

        Examples
        --------
        >>> import pmikit
        >>> scores = pmikit.ppmi(pmikit.count(pmikit.examples.two_topics()), alpha=0.75)
        >>> vectors = pmikit.svd(scores, dim=4)
        >>> vectors.to_gensim().vector_size
        4
        """
        keyed = import_extra("gensim.models", "gensim", "to_gensim").KeyedVectors(self.dim)
        keyed.add_vectors(list(self.words), np.array(self.matrix))
        if self.frequencies is not None:
            keyed.expandos["count"] = np.array(self.frequencies)
        return keyed

    def __repr__(self) -> str:
        return f"<Vectors: {plural(len(self), 'word')}, {plural(self.dim, 'dimension')}>"
