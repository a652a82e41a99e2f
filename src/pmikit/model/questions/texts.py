"""Questions about the meaning of whole texts."""

from __future__ import annotations

from pmikit.core.arrays import Array
from pmikit.core.signatures import public
from pmikit.model.stages import HasStages, Tests, stages_of
from pmikit.vectors.nearest import Words
from pmikit.vectors.vectors import Texts


@public()
def text_vector(
    self: HasStages,
    text: Words,
    *,
    guess: bool = True,
    where: Tests | None = None,
    layer: str | None = None,
) -> Array:
    """Return one text's vector: the row that `encode` gives it.

    Parameters
    ----------
    text : str or Iterable[str]
        A string, which is tokenised as the corpus was, or a list of words.
    guess : bool, default=True
        Let words that are spelled like an unknown word stand in for it. False skips it.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    numpy.ndarray
        A vector of length one. A text with no known word is an error.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.text_vector("Whisk the eggs.").shape
    (4,)
    """
    return stages_of(self, where, layer).vectors.text_vector(text, guess=guess)


@public()
def encode(
    self: HasStages,
    texts: Texts,
    *,
    guess: bool = True,
    where: Tests | None = None,
    layer: str | None = None,
) -> Array:
    """Give each of many texts the weighted mean direction of its words.

    Parameters
    ----------
    texts : iterable
        Strings, which are tokenised as the corpus was, or lists of words. It may be a stream,
        or a column of a data frame.
    guess : bool, default=True
        Let words that are spelled like an unknown word stand in for it. False skips it.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    numpy.ndarray
        A float32 row of length one for each text, or of zeros if it has no known word.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.encode(["Whisk the eggs.", "All on deck!"]).shape
    (2, 4)
    """
    return stages_of(self, where, layer).vectors.encode(texts, guess=guess)
