"""Questions that place words between two poles."""

from __future__ import annotations

from pmikit.core.options import names
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.model.fold_in import directions_of
from pmikit.model.stages import HasStages, Stages, Tests, stages_of
from pmikit.vectors.axis import Axis, Placement, Weat
from pmikit.vectors.nearest import Words


def _poles(stages: Stages, low: Words, high: Words) -> Axis:
    return Axis(stages.vectors, directions_of(stages), names("low", low), names("high", high))


@public()
def axis(
    self: HasStages,
    *words: Words,
    low: Words,
    high: Words,
    where: Tests | None = None,
    layer: str | None = None,
) -> Results[Placement]:
    """Place words between two poles of seed words, with an interval over the seeds.

    Parameters
    ----------
    *words : str or list of str
        The words to place.
    low : str or list of str
        The seeds of the negative pole. A string may separate them with commas.
    high : str or list of str
        The seeds of the positive pole.
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Results of Placement
        The nearest to the high pole first.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> rows = model.axis("oven", "mast", low="flour,sugar", high="sail,tide")
    >>> [(row.word, row.score > 0) for row in rows]
    [('mast', True), ('oven', False)]
    """
    listed = tuple(word for some in words for word in names("words", some))
    return _poles(stages_of(self, where, layer), low, high).place(listed)


@public()
def weat(
    self: HasStages,
    words: Words,
    against: Words,
    *,
    low: Words,
    high: Words,
    where: Tests | None = None,
    layer: str | None = None,
) -> Weat:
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
    where : str or list of str, default=None
        Short for `model.where(...)` before this question.
    layer : str, default=None
        Short for `model.layer(...)` before this question.

    Returns
    -------
    Weat
        The effect size, a permutation test, and each word's place.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> model.weat("mast,rope,deck", "oven,pan,eggs", low="flour,sugar", high="sail,tide").p
    0.05
    """
    poles = _poles(stages_of(self, where, layer), low, high)
    return poles.weat(names("words", words), names("against", against))
