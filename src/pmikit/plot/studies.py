"""Charts over the groups of a study."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from itertools import chain, count
from typing import Any, Unpack

import numpy as np

from pmikit.analysis.comparison.change import Change
from pmikit.analysis.comparison.trend import Trend
from pmikit.core import option_types
from pmikit.core.display import printable
from pmikit.core.errors import InputError
from pmikit.core.look import Look
from pmikit.core.results import Results
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.io.columns.where import Comparison, comparisons, parse
from pmikit.plot.common import BLUE, GREY, POSITION_TITLE, WIDTH, alt, data, titled
from pmikit.runtime.report import note

# Okabe and Ito's colours, which the colour-blind can tell apart. Shapes do the same in grey print.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down"]
TICKS, DATE_TICKS = 12, 8
DATE_UNITS = (4, "Y", "%Y"), (7, "M", "%b %Y"), (10, "D", "%Y-%m-%d")
NAME = 15  # pixels for a group's name on the axis
WIDEST = 1200


def _checked(rows: Any, kind: type[Trend | Change], how: str) -> None:
    first = rows[0] if isinstance(rows, Results) and rows else None
    if not isinstance(first, kind) or first.group is None:
        raise InputError(f"this chart is drawn from the rows of {how}. Pass those.")


def _along(
    rows: Sequence[Trend | Change], look: Look
) -> tuple[dict[Any, dict[str, Any]], Any, bool]:
    """Return each group's place and stretch, the axis, and whether the groups have an order.

    A bin that has no text ends a stretch, so that no line is drawn across it.
    """
    places: dict[Any, dict[str, Any]]
    ends = {row.group: row.until for row in rows if isinstance(row, Trend) and row.until}
    if ends:
        places = {g: {"x": (float(g) + end) / 2, "stretch": 0} for g, end in ends.items()}
        return places, alt.X("x:Q", title=POSITION_TITLE, scale=alt.Scale(domain=[0, 100])), True
    tests = {row.group: row.where for row in rows}
    column = printable(_last(rows[0].where).column)
    dates = all(re.match(r"\d{4}-\d\d", str(group)) for group in tests)
    if not dates and isinstance(rows[0].group, str):
        places = {group: {"x": group, "stretch": 0} for group in tests}
        return (
            places,
            alt.X(
                "x:N",
                sort=None,
                title=column,
                axis=_name_axis(list(tests), look.width or _width(places, False)),
            ),
            False,
        )
    places, stretch, expected = {}, 0, None
    for group, where in tests.items():
        stretch += expected is not None and expected != (str(group) if dates else group)
        places[group] = {"x": group, "stretch": stretch}
        expected = _after(str(group), _last(where), dates)
    if dates:
        scale, axis = alt.Scale(type="utc", padding=12), _date_axis(list(map(str, tests)))
        return places, alt.X("x:T", title=column, scale=scale, axis=axis), True
    scale = alt.Scale(zero=False, nice=False, padding=12)
    return places, alt.X("x:Q", title=column, scale=scale, axis=_number_axis(list(tests))), True


def _name_axis(names: list[Any], width: int) -> Any:
    """Write names level if they fit, and else on a slant."""
    level = len(names) * (max(len(str(name)) for name in names) + 2) * 6 <= width
    crowded = len(names) * 10 > width
    return alt.Axis(labelAngle=0 if level else -45, labelLimit=220, labelOverlap=crowded)


def _number_axis(numbers: list[Any]) -> Any:
    """Put no tick between two whole numbers, such as years."""
    if not all(isinstance(number, int) for number in numbers):
        return alt.Axis(format="~f")
    return alt.Axis(format="d", values=_ticks(min(numbers), max(numbers), TICKS))


def _ticks(low: int, high: int, most: int, first_steps: Sequence[int] = ()) -> list[int]:
    """Return round whole numbers from `low` to `high`."""
    steps = chain(first_steps, (size * 10**power for power in count() for size in (1, 2, 5)))
    step = next(step for step in steps if step * most > high - low)
    return list(range(low + -low % step, high + 1, step))


def _date_axis(dates: list[str]) -> Any:
    """Name years, months or days: the longest of which the dates span several."""
    for size, unit, format in DATE_UNITS:
        ends = np.array([min(dates)[:size], max(dates)[:size]], f"datetime64[{unit}]")
        first, last = ends.astype(np.int64).tolist()
        if last - first >= 4 or max(map(len, dates)) <= size:
            if unit == "Y":  # NumPy counts from 1970
                ticks = [year - 1970 for year in _ticks(first + 1970, last + 1970, TICKS)]
            else:
                ticks = _ticks(first, last, DATE_TICKS, (1, 2, 3, 6, 12))
            moments = np.array(ticks, f"datetime64[{unit}]").astype("datetime64[ms]")
            return alt.Axis(format=format, values=moments.astype(np.int64).tolist())
    return alt.Axis()


def _width(places: dict[Any, Any], ordered: bool) -> int:
    return WIDTH if ordered else min(max(WIDTH, NAME * len(places)), WIDEST)


def _last(where: Sequence[str]) -> Comparison:
    """Return the test that ends a group's own."""
    return list(comparisons(parse(where[-1:])))[-1]


def _after(label: str, test: Comparison, dates: bool) -> Any:
    """Return the label of the next bin, if the groups are bins."""
    if dates:
        return str(np.datetime64(label) + 1) if len(label) <= 10 else None
    return float(test.values[0].text.removesuffix("-01")) if test.sign == "<" else None


def _occurring(rows: Results[Trend]) -> set[str]:
    """Return the queries that have a match. The others' intervals would look like a curve."""
    found = {row.query for row in rows if row.count}
    if absent := [
        query for query in dict.fromkeys(row.query for row in rows) if query not in found
    ]:
        near = f" near {rows[0].context!r}" if rows[0].context else ""
        reason = f"nothing in this text matches {' or '.join(map(repr, absent))}{near}"
        if not found:
            raise InputError(f"{reason}, so there is no trend to draw. Try another query.")
        note(f"{reason}, so that is not drawn.")
    return found


@public(Look)
def trend(rows: Results[Trend], **options: Unpack[option_types.ChartOptions]) -> Any:
    """Draw a trend with its intervals: the rate, or a pair's PMI. A group with no text is a gap.

    A query that never occurs is not drawn.

    Parameters
    ----------
    rows : Results of Trend
        What `Model.trend` returned.
    **options
        `help` lists them.

    Returns
    -------
    altair.Chart
        It shows in a notebook, and `save` writes it.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), vectors=False)
    >>> pmikit.plot.trend(model.trend("wire", "seed", by="year", step=10)).title.text
    'Frequency'
    """
    _checked(rows, Trend, "Model.trend")
    look = Look.of(options)
    (places, x, ordered), context = _along(rows, look), rows[0].context
    value, low, high = ("pmi", "pmi_low", "pmi_high") if context else ("per_million", "low", "high")
    title = printable(f"PMI with {context}, in nats") if context else "per million tokens"
    drawn = _occurring(rows)
    points = [
        {**row, **places[row["group"]], "where": " and ".join(row["where"])}
        for row in rows.to_dicts()
        if row["query"] in drawn
    ]
    sizes = Counter((point["query"], point["stretch"]) for point in points)
    for point in points:  # a band needs two points, so a lone one gets a bar
        point["bar"] = not ordered or sizes[point["query"], point["stretch"]] == 1
        point["series"] = printable(point["query"]) + " "  # Vega trips over a bare "constructor"
    series = list(dict.fromkeys(point["series"] for point in points))
    legend = alt.Legend(title=None, orient="bottom", symbolOpacity=1, labelLimit=WIDTH, columns=6)
    colour = alt.Color("series:N", scale=alt.Scale(domain=series, range=COLOURS), legend=legend)
    shape = alt.Shape("series:N", scale=alt.Scale(domain=series, range=SHAPES), legend=legend)
    apart = {"detail": "stretch:N"} if ordered else {"xOffset": alt.XOffset("query:N", sort=None)}
    base = data(points).encode(x=x, color=colour, **apart)
    bounds = {"y": alt.Y(f"{low}:Q", title=title), "y2": f"{high}:Q"}
    layers = [base.transform_filter("datum.bar").mark_rule(aria=False).encode(**bounds)]
    if ordered:
        layers += [base.mark_area(opacity=0.15).encode(**bounds)]
        layers += [base.mark_line(strokeWidth=1.5).encode(y=f"{value}:Q")]
    marks = base.mark_point(filled=True, opacity=1, size=40 if len(places) <= 60 else 12)
    tooltip = [
        "query:N",
        "where:N",
        "count:Q",
        "documents:Q",
        alt.Tooltip(f"{value}:Q", format=".2f"),
    ]
    return titled(
        alt.layer(*layers, marks.encode(y=f"{value}:Q", shape=shape, tooltip=tooltip)),
        look,
        "Association" if context else "Frequency",
        rows.caption,
        _width(places, ordered),
    )


@public(Look)
def change(rows: Results[Change], **options: Unpack[option_types.ChartOptions]) -> Any:
    """Draw a word's distance from its first group, beside the distance that chance gives.

    Parameters
    ----------
    rows : Results of Change
        What `Model.change` returned for a word, with `by`.
    **options
        `help` lists them.

    Returns
    -------
    altair.Chart
        It shows in a notebook, and `save` writes it.

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_periods(), dim=8)
    >>> pmikit.plot.change(model.change("broadcast", by="year", step=10)).title.text
    'The company of broadcast'
    """
    _checked(rows, Change, f"Model.change for one word, with {flag('by')}")
    look = Look.of(options)
    places, x, ordered = _along(rows, look)
    first = next((row for row in rows if row.collocates is not None), None)
    points = [
        {
            **places[row.group],
            "line": line,
            "where": " and ".join(row.where),
            "distance": 0 if row is first else value,
            "collocates": ", ".join(row.collocates or ()),
        }
        for row in rows
        for line, value in (("observed", row.distance), ("shuffled documents", row.expected))
    ]
    colour = alt.Color(
        "line:N",
        scale=alt.Scale(range=[BLUE, GREY]),
        legend=alt.Legend(title=None, orient="bottom"),
    )
    base = data(points).encode(
        x=x,
        y=alt.Y("distance:Q", title=printable(f"distance from {(first or rows[0]).group}")),
        color=colour,
        tooltip=["collocates:N"],
    )
    marks = (
        base.mark_line(point=True).encode(detail="stretch:N")
        if ordered
        else base.mark_circle(size=60)
    )
    return titled(
        marks,
        look,
        f"The company of {rows[0].word}",
        rows.caption,
        _width(places, ordered),
    )
