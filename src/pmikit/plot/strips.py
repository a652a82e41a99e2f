"""The dispersion plot: a strip for each document, with a mark wherever a word stands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Unpack

from pmikit.analysis.comparison.settings import Sampling
from pmikit.analysis.dispersion import Dispersion
from pmikit.analysis.dispersion import dispersion as find_marks
from pmikit.core import option_types
from pmikit.core.errors import InputError
from pmikit.core.look import Look
from pmikit.core.options import several
from pmikit.core.signatures import public
from pmikit.io.lists.groups import Groups
from pmikit.model.model import Model
from pmikit.model.questions.dictionaries import group_queries
from pmikit.model.stages import stages_of
from pmikit.plot.common import POSITION_TITLE, WIDTH, alt, data, headed
from pmikit.queries.query import Matching, Query
from pmikit.runtime.report import plural
from pmikit.runtime.workspace import in_workspace

MOST_QUERIES = 12
SIDE_BY_SIDE = 4
LINE = 13  # pixels that a label needs
TALLEST = 720


def _caption(found: Dispersion, by: str | None) -> str:
    documents = plural(found.documents, "document")
    if found.joined > 1:
        what = f"values of {by}" if by else "documents"
        return (
            f"{documents}. A strip pools up to {found.joined:,} {what}, and is named by the first."
        )
    if found.pooled:
        return f"{documents}, pooled by {by}."
    return f"{documents}. A mark shows a match in that {100 / found.bins:g}% of the text."


def _shade(found: Dispersion) -> Any:
    """Shade by the rate where strips pool documents, and otherwise by the count."""
    legend = {"orient": "bottom", "gradientLength": 140, "gradientThickness": 8, "format": ",d"}
    if found.pooled:
        scale = alt.Scale(range=["#dbe6f3", "#0b2545"], zero=True, interpolate="rgb")
        key = alt.Legend(title="per million tokens", tickCount=2, **legend)
        return alt.Color("per_million:Q", scale=scale, legend=key)
    most = max((mark.count for mark in found.marks), default=1)
    if most == 1:
        return alt.value("#0b2545")
    scale = alt.Scale(domain=[1, most], range=["#3572b0", "#000000"], interpolate="rgb")
    key = alt.Legend(title="matches in a mark", values=[1, most], **legend)
    return alt.Color("count:Q", scale=scale, legend=key)


def _rows(found: Dispersion, lone: bool, every: int) -> list[dict[str, Any]]:
    """Return a row for each strip and each mark. A lone document has a line for each query."""
    panels = {query: place for place, query in enumerate(found.totals)}

    def placed(query: str, strip: int) -> dict[str, Any]:
        line = panels[query] if lone else strip
        return {"query": query, "panel": panels[query], "line": line, "strip": found.strips[strip]}

    rows = []
    for query, totals in found.totals.items():
        for strip, (name, total) in enumerate(zip(found.strips, totals, strict=True)):
            row = {**placed(query, strip), "start": 0, "end": 100, "total": total}
            row["where"] = found.where[strip]
            if lone or (strip % every == 0 and panels[query] % SIDE_BY_SIDE == 0):
                row["name"] = query if lone else name
            rows.append(row)
    return rows + [
        placed(mark.query, mark.strip)
        | {"start": mark.start, "end": mark.end, "count": mark.count}
        | ({"per_million": mark.per_million} if found.pooled else {})
        for mark in found.marks
    ]


@public(Sampling, Matching, Look)
def dispersion(
    model: Model,
    *queries: str | Iterable[str],
    dictionary: Groups | None = None,
    encoding: str | None = None,
    **options: Unpack[option_types.DispersionOptions],
) -> Any:
    """Draw where some words stand in each document. With `by`, a strip pools a group's documents.

    Parameters
    ----------
    model : Model
        A model, or a subcorpus.
    *queries : str
        Words, wildcards, words in a row, or CQL. With `dictionary`, the names of some groups.
    dictionary : path or mapping, default=None
        Draw these named groups of queries.
    encoding : str, default=None
        The encoding of the dictionary's file; UTF-8 if None.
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
    >>> pmikit.plot.dispersion(model, "wire", "seed").title.text
    'Dispersion'
    """
    if not isinstance(model, Model):
        raise InputError(
            f"this chart is drawn from text, not from {type(model).__name__}. Give it a Model."
        )
    look, sampling = Look.among(options), Sampling.among(options)
    listed = [query for some in queries for query in several("queries", some)]
    stages, unbroken = stages_of(model, None, None), Matching.among(options).unbroken
    if dictionary is None:
        corpus = stages.text("a dispersion plot")
        parsed = [Query.in_text(corpus, query, unbroken=unbroken) for query in listed]
    else:
        parsed = group_queries(stages, dictionary, encoding, listed, unbroken=unbroken)
    if not 1 <= len(parsed) <= MOST_QUERIES:
        raise InputError(f"the dispersion chart takes from 1 to {MOST_QUERIES} queries. Name them.")
    with in_workspace():
        found = find_marks(stages.source.counts, stages.subset, parsed, sampling)

    lone = len(found.strips) == 1
    lines = len(found.totals if lone else found.strips)
    columns = 1 if lone else min(len(found.totals), SIDE_BY_SIDE)
    width = (look.width or max(WIDTH, min(300 * columns, 720))) // columns
    height = look.height or min(TALLEST, lines * (30 if lines <= 6 else 20))
    every = -(-LINE * lines // height)
    x = alt.X(
        "start:Q",
        title=POSITION_TITLE,
        scale=alt.Scale(domain=[0, 100]),
        axis=alt.Axis(values=[0, 25, 50, 75, 100], grid=False),
    )
    gaps = alt.Scale(paddingInner=0.25 if every == 1 else 0, paddingOuter=0.1)
    base = alt.Chart().encode(y=alt.Y("line:O", axis=None, scale=gaps))
    strips, marks = (base.transform_filter(f"{no}isValid(datum.total)") for no in ("", "!"))
    label = {"fontSize": 10, "limit": 260, "color": "#222"}
    layers = [
        strips.mark_rect(color="#f1f2f4", aria=False).encode(x=x, x2="end:Q"),
        marks.mark_rect(aria=False).encode(x=x, x2="end:Q", color=_shade(found)),
        strips.transform_filter("isValid(datum.name)")
        .mark_text(align="right", x=-6, **label)
        .encode(text="name:N"),
    ]
    if every == 1:
        totals = strips.mark_text(align="left", x=width + 5, **label)
        layers.append(totals.encode(text=alt.Text("total:Q", format=",")))
    chart = alt.layer(*layers, view=alt.ViewBackground(stroke=None), width=width, height=height)
    if not lone:
        header = alt.Header(title=None, labelFontSize=12, labelFontStyle="italic", labelPadding=4)
        panels = alt.Facet("query:N", sort=alt.EncodingSortField("panel", op="min"), header=header)
        chart = chart.facet(panels, columns=columns, data=data([]).data, align="none", spacing=30)
        chart = chart.resolve_axis(x="independent")
        if found.pooled:  # a frequent word would leave the others blank
            chart = chart.resolve_scale(color="independent")
    title = f"Dispersion in {found.strips[0]}" if found.documents == 1 and lone else "Dispersion"
    caption = _caption(found, sampling.by)
    if every == 1:
        caption += " The counts are on the right."
    chart = headed(chart, look, title, caption, width * columns)
    chart.data = data(_rows(found, lone, every)).data  # last, since Altair copies at every step
    return chart
