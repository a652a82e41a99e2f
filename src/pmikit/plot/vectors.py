"""Charts of the vectors."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from pmikit.analysis import geometry
from pmikit.analysis.separation import NAMES
from pmikit.errors import InputError
from pmikit.model.model import Model
from pmikit.plot.common import BLUE, GREY, ORANGE, alt, data, titled
from pmikit.readers.word_lists import word_groups
from pmikit.vectors.vectors import Vectors

MOST_POINTS = 400
USUAL_WORDS = 40


def _vectors(source: Model | Vectors) -> Vectors:
    return source if isinstance(source, Vectors) else source.vectors


def spectrum(source: Model | Vectors) -> Any:
    """The singular values, and the reconstruction error at each width."""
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
            axis=alt.Axis(titleColor=ORANGE),
        )
    )
    kept = f"At width {vectors.dim}, the error is {rows[vectors.dim - 1]['error']:.4f}."
    return titled(alt.layer(values, errors).resolve_scale(y="independent"), "The spectrum", kept)


def separation(model: Model, groups: Any) -> Any:
    """Mean cosines within and between groups of words, in each space."""
    spaces = [row for row in model.separation(groups) if not row.varied and row.gap is not None]
    rows = [
        {
            "space": f"{NAMES[row.space]}: gap {row.gap:.3f}",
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
        bars, "Separation", "The wider the gap, the better the groups are told apart.", height=170
    )


def word_map(
    source: Model | Vectors, words: Iterable[str] | None = None, *, groups: Any = None
) -> Any:
    """Some words on their two principal axes; by default, those of `groups`, or the most frequent."""
    vectors = _vectors(source)
    members = {
        vectors.words[id]: name
        for name, listed in (word_groups(groups) if groups is not None else {}).items()
        for id in map(vectors.words.find, listed)
        if id is not None
    }
    usual = vectors.words.take(np.flatnonzero(vectors.lengths)[:USUAL_WORDS])
    chosen = (words.split() if isinstance(words, str) else list(words or ())) or list(
        members or usual
    )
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
    return titled(stems + dots + labels, "A map of words", points.caption, height=400)


def _spread_labels(rows: list[dict[str, Any]]) -> None:
    """Move each label down until it is clear of the others; collapsed words share a point."""
    width, height = (float(np.ptp([row[axis] for row in rows])) or 1.0 for axis in "xy")
    placed: list[dict[str, Any]] = []
    for row in sorted(rows, key=lambda row: -row["y"]):
        row["label_y"] = row["y"]
        for other in sorted(placed, key=lambda other: -other["label_y"]):
            leftmost = min(row, other, key=lambda one: one["x"])
            beside = abs(row["x"] - other["x"]) < width * (len(leftmost["word"]) + 2) / 60
            if beside and abs(row["label_y"] - other["label_y"]) < height / 26:
                row["label_y"] = other["label_y"] - height / 26
        placed.append(row)
