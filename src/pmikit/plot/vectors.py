"""Charts of the vectors."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Any, Unpack

import numpy as np

from pmikit.analysis.diagnostics import geometry
from pmikit.analysis.diagnostics.separation import space_names
from pmikit.core import option_types
from pmikit.core.errors import InputError
from pmikit.core.look import Look
from pmikit.core.options import listed
from pmikit.core.signatures import public
from pmikit.core.wording import command_name, if_offered
from pmikit.io.lists.groups import Groups, word_groups
from pmikit.model.model import Model
from pmikit.model.stages import parts_of
from pmikit.plot.common import BLUE, GREY, ORANGE, alt, data, titled
from pmikit.runtime.report import first_few, note
from pmikit.vectors.vectors import Vectors

MOST_POINTS = 400
USUAL_WORDS = 40


def _vectors(source: Model | Vectors) -> Vectors:
    if not isinstance(source, Model | Vectors):
        raise InputError(
            f"this chart is drawn from vectors, not from {type(source).__name__}. Give it a Model "
            "or Vectors."
        )
    return source if isinstance(source, Vectors) else source.vectors


@public(Look)
def spectrum(source: Model | Vectors, **options: Unpack[option_types.ChartOptions]) -> Any:
    """The singular values, and the reconstruction error at each width.

    Parameters
    ----------
    source : Model or Vectors
        A model or its vectors.
    **options
        `help` lists them.

    Returns
    -------
    altair.Chart
        It shows in a notebook, and `save` writes it.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> chart = pmikit.plot.spectrum(model)
    >>> chart.title.text
    'The spectrum'
    """
    vectors = _vectors(source)
    rows = geometry.spectrum(vectors).to_dicts()
    base = data(rows[:: 1 + len(rows) // MOST_POINTS]).encode(
        x=alt.X("dim:Q", title="width", axis=alt.Axis(tickMinStep=1), scale=alt.Scale(nice=False)),
        tooltip=[
            "dim:Q",
            alt.Tooltip("singular_value:Q", format=".4f"),
            alt.Tooltip("error:Q", format=".4f"),
        ],
    )
    few = len(rows) <= 50
    values = base.mark_line(color=BLUE, point=few and {"color": BLUE}).encode(
        y=alt.Y("singular_value:Q", title="singular value", axis=alt.Axis(titleColor=BLUE))
    )
    errors = base.mark_line(color=ORANGE, point=few and {"color": ORANGE}).encode(
        y=alt.Y(
            "error:Q",
            title="reconstruction error",
            scale=alt.Scale(domain=[0, 1]),
            axis=alt.Axis(titleColor=ORANGE, grid=False),
        )
    )
    kept = f"At width {vectors.dim}, the SVD's error is {rows[vectors.dim - 1]['error']:.4f}."
    cut = data([{"dim": vectors.dim}]).mark_rule(color=GREY, strokeDash=[4, 3]).encode(x="dim:Q")
    layers = alt.layer(values, errors, cut).resolve_scale(y="independent")
    return titled(layers, Look.among(options), "The spectrum", kept)


@public(Look)
def separation(model: Model, groups: Groups, **options: Unpack[option_types.ChartOptions]) -> Any:
    """Mean cosines within and between groups of words, in each space.

    Parameters
    ----------
    model : Model
        A model.
    groups : path or mapping or list
        Groups of words: a file, a mapping from names to lists, or a list of lists.
    **options
        `help` lists them.

    Returns
    -------
    altair.Chart
        It shows in a notebook, and `save` writes it.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> chart = pmikit.plot.separation(model, pmikit.examples.topic_groups())
    >>> chart.title.text
    'Separation'
    """
    if not isinstance(model, Model):
        raise InputError(
            "this chart compares a model's stages, so it takes a Model, not "
            f"{type(model).__name__}. Make one with pmikit.build."
        )
    spaces = [row for row in model.separation(groups) if not row.varied and row.gap is not None]
    names = space_names(parts_of(model).recipe.embedding)
    rows = [
        {
            "space": f"{names[row.space]}: gap {row.gap:.3f}",
            "pairs": f"{kind} groups",
            "cosine": getattr(row, kind),
        }
        for row in spaces
        for kind in ("within", "between")
    ]
    bars = (
        data(rows)
        .mark_bar()
        .encode(
            x=alt.X("cosine:Q", title="mean cosine"),
            y=alt.Y("space:N", sort=None, title=None),
            yOffset=alt.YOffset("pairs:N", sort=None),
            color=alt.Color(
                "pairs:N",
                sort=None,
                scale=alt.Scale(range=[BLUE, GREY]),
                legend=alt.Legend(title=None, orient="bottom"),
            ),
            tooltip=["space:N", "pairs:N", alt.Tooltip("cosine:Q", format=".4f")],
        )
    )
    return titled(
        bars,
        Look.among(options),
        "Separation",
        "The wider the gap, the better the groups are told apart.",
        height=170,
    )


def _members(vectors: Vectors, groups: dict[str, list[str]]) -> dict[str, str]:
    """Return the group of each word that can be placed. The others get a note."""
    members, absent = {}, []
    for name, words in groups.items():
        for word in words:
            if (id := vectors.words.lookup(word)) is not None and vectors.lengths[id]:
                members[vectors.words[id]] = name
            else:
                absent.append(word)
    if not members:
        listing = if_offered("words", f"{command_name('words')} lists the words.", "Name others.")
        raise InputError(f"no word of these groups has a vector. {listing}")
    if absent:
        note(f"left out words that have no vector: {first_few(absent)}.")
    return members


@public(Look)
def word_map(
    source: Model | Vectors,
    words: Iterable[str] | None = None,
    *,
    groups: Groups | None = None,
    **options: Unpack[option_types.ChartOptions],
) -> Any:
    """Some words on their two principal axes.

    Parameters
    ----------
    source : Model or Vectors
        A model or vectors.
    words : Iterable[str], default=None
        The words to place; by default, those of `groups`, or the first.
    groups : path or mapping or list, default=None
        Groups of words: a file, a mapping from names to lists, or a list of lists.
    **options
        `help` lists them.

    Returns
    -------
    altair.Chart
        It shows in a notebook, and `save` writes it.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> chart = pmikit.plot.word_map(model, ["flour", "sugar", "sail"])
    >>> chart.title.text
    'A map of words'
    """
    vectors = _vectors(source)
    members = {} if groups is None else _members(vectors, word_groups(groups))
    usual = members or vectors.words.take(np.flatnonzero(vectors.lengths)[:USUAL_WORDS])
    named = [] if words is None else listed("words", words)
    chosen = named or list(usual)
    if len(chosen) > MOST_POINTS:
        raise InputError(f"a map takes up to {MOST_POINTS} words, not {len(chosen):,}. Name fewer.")
    points = geometry.word_map(vectors, chosen)
    rows = [{**row, "group": members.get(row["word"], "other")} for row in points.to_dicts()]
    _spread_labels(rows)
    x, y = (alt.Scale(padding=pixels, zero=False, nice=False) for pixels in (70, 20))
    base = data(rows).encode(
        x=alt.X("x:Q", axis=None, scale=x), y=alt.Y("y:Q", axis=None, scale=y), tooltip=["word:N"]
    )
    legend = alt.Legend(title=None, orient="bottom")
    colour = alt.Color("group:N", sort=None, legend=legend) if members else alt.value(BLUE)
    dots = base.mark_circle(size=45, opacity=1).encode(color=colour)
    stems = base.mark_rule(color=GREY, opacity=0.5).encode(y2="label_y:Q")
    labels = base.mark_text(align="left", dx=6, fontSize=12).encode(
        y=alt.Y("label_y:Q", axis=None, scale=y), text="word:N"
    )
    return titled(
        stems + dots + labels, Look.among(options), "A map of words", points.caption, height=400
    )


def _spread_labels(rows: list[dict[str, Any]]) -> None:
    """Move each label up or down until it is clear of the dots and of the other labels."""
    xs, ys = (np.array([row[axis] for row in rows]) for axis in "xy")
    letter, line = (np.ptp(xs) or 1.0) / 58, (np.ptp(ys) or 1.0) / 25
    # What is in the way, as left edge, right edge and height: the dots, and then each label.
    taken = np.stack([xs - letter / 2, xs + letter / 2, ys], axis=1)
    for row in sorted(rows, key=lambda row: -row["y"]):
        left, right = row["x"] + letter * 0.6, row["x"] + letter * (len(row["word"]) + 1.5)
        near = taken[(taken[:, 0] < right) & (taken[:, 1] > left), 2]
        places = (row["y"] + sign * step * line / 2 for step in count() for sign in (-1, 1))
        row["label_y"] = float(next(y for y in places if (abs(near - y) > 0.95 * line).all()))
        taken = np.vstack([taken, [left, right, row["label_y"]]])
