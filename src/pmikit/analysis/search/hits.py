"""A passage that a search found, and how a list of them is shown."""

from __future__ import annotations

import html
import shutil
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

from pmikit.core.display import figure, printable
from pmikit.core.kept_columns import spelled
from pmikit.core.results import REPR_ROWS, Results
from pmikit.io.columns.types import Value

EXCERPT, LEAD = 260, 50  # characters that are shown, and before the first mark among them
WIDEST = 100
BRACKETS = {"matched": "[{}]", "near": "{{{}}}", "": "{}"}
TAGS = {"matched": "<mark>{}</mark>", "near": "<u>{}</u>", "": "{}"}


@dataclass(frozen=True)
class Passage:
    """A passage as it was typed, where it is from, and why it was found.

    Attributes
    ----------
    cosine : float or None
        How near it is to the query in meaning. None if either has no word with a vector.
    source : str
        Its file.
    line : int
        The line or row where it starts.
    columns : dict
        Its value in each column.
    text : str
        The passage, with single spaces.
    score : float
        What passages are ranked by, up to 2. It is over 1 if the passage has all the query's words
        as they were typed. Scores of different queries cannot be compared.
    row : int or None
        Its place, from 0, in a list or a table.
    matched : tuple of str
        Its words that are forms of the query's.
    near : tuple of str
        Its words that stand in for those of the query that it lacks.
    matched_spans, near_spans : tuple of (int, int)
        Where those words start and stop in `text`.
    query : str
        What was searched for.
    """

    cosine: float | None
    source: str
    line: int
    columns: dict[str, Value]
    text: str
    score: float
    row: int | None
    matched: tuple[str, ...]
    near: tuple[str, ...]
    matched_spans: tuple[tuple[int, int], ...]
    near_spans: tuple[tuple[int, int], ...]
    query: str

    clipped = ("text",)


def _marks(hit: Passage) -> list[tuple[int, int, str]]:
    marks = [(*span, "matched") for span in hit.matched_spans]
    return sorted(marks + [(*span, "near") for span in hit.near_spans])


def pieces(hit: Passage, first: int = 0, end: int | None = None) -> Iterator[tuple[str, str]]:
    """Yield a stretch of a passage in pieces, each with its kind: matched, near or none."""
    for start, stop, kind in _marks(hit):
        if first <= start and (end is None or stop <= end):
            yield hit.text[first:start], ""
            yield hit.text[start:stop], kind
            first = stop
    yield hit.text[first:end], ""


def excerpt(hit: Passage) -> Iterator[tuple[str, str]]:
    """Yield the pieces of the short stretch with the most different marked words."""
    text, marks = hit.text, _marks(hit)

    def worth(first: int) -> int:
        shown = (mark for mark in marks if first <= mark[0] and mark[1] <= first + EXCERPT)
        kinds = {text[start:stop].lower(): kind for start, stop, kind in shown}
        return sum(2 if kind == "matched" else 1 for kind in kinds.values())

    last = max(len(text) - EXCERPT, 0)
    first = max([0, *(min(max(mark[0] - LEAD, 0), last) for mark in marks[:200])], key=worth)
    end = first + EXCERPT
    if first:
        first = text.rfind(" ", max(first - 20, 0), first) + 1 or first
        yield "...", ""
    if (space := f"{text} ".find(" ", end, end + 20)) > 0:
        end = space
    yield from pieces(hit, first, end)
    if end < len(text):
        yield "...", ""


class Hits(Results[Passage]):
    """Passages, each printed under its place, with the words that found it marked."""

    def _entries(self, limit: int | None) -> Iterator[tuple[str, str, Passage]]:
        """Yield each hit with its heading, and with its query if that starts here."""
        several, query, rank = "query" not in self._unprinted, None, 0
        for hit in self._rows[:limit]:
            rank = rank + 1 if hit.query == query else 1
            source = "" if "source" in self._unprinted else f"{printable(hit.source)}, "
            facts = f"{rank}. {source}line {hit.line:,}", figure(spelled(hit.columns))
            heading = "  ".join(filter(None, [*facts, f"score {hit.score:.2f}"]))
            yield printable(hit.query) if several and rank == 1 else "", heading, hit
            query = hit.query

    def _text(self, limit: int | None) -> str:
        width, blocks = min(shutil.get_terminal_size((WIDEST, 0)).columns, WIDEST), []
        for query, heading, hit in self._entries(limit):
            text = "".join(BRACKETS[kind].format(printable(own)) for own, kind in excerpt(hit))
            lines = textwrap.wrap(text, max(width - 3, 20), break_on_hyphens=False)
            blocks += [f"Query: {query}"] if query else []
            blocks.append("\n   ".join([heading, *lines]))
        shown, legend = self._rows[:limit], []
        if any(hit.matched for hit in shown):
            legend.append("[ ] marks a word of the query.")
        if any(hit.near for hit in shown):
            legend.append("{ } marks a word that is near in meaning.")
        footer = " ".join(filter(None, [self._footer(limit), *legend]))
        return "\n\n".join(filter(None, [*(blocks or ["(nothing found)"]), footer]))

    def _repr_html_(self) -> str:
        blocks = []
        for query, heading, hit in self._entries(REPR_ROWS):
            parts = (TAGS[kind].format(html.escape(printable(own))) for own, kind in excerpt(hit))
            blocks += [f"<p><b>{html.escape(query)}</b></p>"] if query else []
            blocks.append(
                f'<p dir="auto"><small>{html.escape(heading)}</small><br>{"".join(parts)}</p>'
            )
        body, footer = "".join(blocks) or "<p>(nothing found)</p>", self._footer(REPR_ROWS)
        return f'<div class="tex2jax_ignore">{body}<p>{html.escape(footer)}</p></div>'


def joined(lists: list[Hits]) -> Hits:
    """Put the hits of several queries in one list, which names the queries when it is printed."""
    rows = [hit for hits in lists for hit in hits]
    unprinted = lists[0]._unprinted - {"query"}  # noqa: SLF001
    return Hits(Passage, rows, unprinted=unprinted, kept=lists[0]._kept)  # noqa: SLF001
