"""What `collocates` and `pairs` share: their options, their filters and their rows."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pmikit.analysis.collocations.arithmetic import arithmetic
from pmikit.analysis.collocations.measures import (
    MEASURES,
    NEED_WHOLE_TABLE,
    UNSIGNED,
    Contingency,
    check_measure,
    pmi_interval,
)
from pmikit.analysis.collocations.order import is_thin
from pmikit.analysis.collocations.relations import bare_words, dependency_counts, related
from pmikit.core.arrays import Array
from pmikit.core.errors import OptionError
from pmikit.core.labels import Labels
from pmikit.core.options import Settings, names, one_of, option, real, text
from pmikit.core.results import Results
from pmikit.core.wording import flag
from pmikit.counts.count import recount
from pmikit.counts.counts import Counts
from pmikit.counts.selection import found_ids
from pmikit.counts.settings import WHOLE_UNIT, Counting, check_side
from pmikit.io.lists.word_lists import WORD_LIST, word_list
from pmikit.runtime.report import plural
from pmikit.scores.settings import BASES, UNITS, check_base


def _window(name: str, value: Any) -> int | str:
    return Counting.of({name: value}).window


@dataclass(frozen=True)
class Span(Settings):
    """A window in which to count again."""

    window: int | str | None = option(
        None,
        _window,
        "N|all",
        "How many words on each side to look at; all takes the whole unit (default: the model's "
        "window).",
    )
    left: int | None = option(None, check_side, "N", "How many words to look at on the left.")
    right: int | None = option(None, check_side, "N", "How many words to look at on the right.")

    def changes(self, counts: Counts) -> dict[str, Any]:
        """Return the counting options that this span overrides."""
        sides = {side: getattr(self, side) for side in ("left", "right")}
        changes = {side: reach for side, reach in sides.items() if reach is not None}
        counting = counts.counting
        spanned = counting is None or counting.has_window or counting.whole_unit
        if not spanned and (changes or self.window):
            raise OptionError(
                "this model's contexts do not come from a window. Leave out the span."
            )
        if self.window == WHOLE_UNIT:
            changes["weighting"] = "flat"
        if self.window is not None:
            return {"window": self.window, "left": None, "right": None, **changes}
        return {"window": 5, **changes} if changes and counts.whole_unit else changes

    def counted(self, counts: Counts) -> Counts:
        """Return the counts in this span."""
        return recount(counts, "another span", **self.changes(counts))


@dataclass(frozen=True)
class Ranking(Span):
    """How pairs are filtered and ordered."""

    measure: str | None = option(
        None, check_measure, "NAME", f"The score to rank by: {', '.join(MEASURES)}."
    )
    min_pair_count: float = option(
        0.0, real(0, 1e18), "N", "Leave out pairs seen fewer times than this."
    )
    min_score: float | None = option(
        None, real(-1e18, 1e18), "S", "Leave out pairs that score less than this."
    )
    stopwords: tuple[str, ...] = option(
        (),
        lambda _, value: word_list(value),
        "FILE|CODE",
        "Leave these words out of the list: a file of them, or a language code such as en.",
        accepts=WORD_LIST,
    )
    pos: tuple[str, ...] = option(
        (),
        names,
        "TAG,...",
        "In tagged text, list only collocates that usually have one of these parts of speech, "
        "such as NOUN,ADJ.",
    )
    relation: tuple[str, ...] = option(
        (),
        names,
        "NAME,...",
        "In parsed text, count the words in this grammatical relation instead of those nearby: "
        "obj gives a verb's objects, and obj-of the verbs that a noun is the object of.",
    )
    base: str = option(
        "e",
        check_base,
        "e|2|10",
        "The base of the PMI measures: 2 gives bits.",
        accepts="str | float",
    )
    totals: str = option(
        "table",
        one_of("table", "words"),
        "table|words",
        "What expected counts are computed from: the totals of the table of pairs, or word "
        "frequencies, as in Sketch Engine and NLTK. logDice always uses frequencies.",
    )
    encoding: str | None = option(None, text, "NAME", "The encoding of the file of stop words.")

    def __post_init__(self) -> None:
        if self.encoding:
            object.__setattr__(self, "stopwords", word_list(self.stopwords, self.encoding))
        super().__post_init__()

    def table(self, counts: Counts) -> Counts:
        """Return the counts to rank."""
        if not self.relation:
            return self.counted(counts).with_pairs()
        if self.changes(counts):
            raise OptionError(
                f"{flag('relation')} takes the place of a window. Leave out the span."
            )
        return dependency_counts(counts)

    def allowed_contexts(self, counts: Counts) -> Array:
        """Flag the contexts that pass the filters. Labels and units always do."""
        counting, labels = counts.counting, counts.contexts
        if counting is None or counting.word_contexts:
            return self.allowed_words(counts, labels)
        if counting.contexts not in ("positions", "dependencies"):
            return np.ones(len(labels), bool)
        if counting.contexts == "positions":
            bare = Labels.of((label.rpartition("@")[0] for label in labels), folding=labels.folding)
            return self.allowed_words(counts, bare)
        allowed = self.allowed_words(counts, bare_words(labels))
        return allowed & related(labels, self.relation) if self.relation else allowed

    def allowed_words(self, counts: Counts, words: Labels) -> Array:
        """Flag the words that pass the filters."""
        allowed = np.ones(len(words), bool)
        if self.stopwords:
            allowed &= ~_among(words, words.take(found_ids(words, self.stopwords)))
        if self.pos:
            corpus = counts.text(flag("pos")).corpus
            tagged = np.bincount(corpus.ids, corpus.tagged(self.pos), len(corpus.words))
            allowed &= _among(
                words, corpus.words.take(np.flatnonzero(2 * tagged >= corpus.frequencies))
            )
        return allowed

    def cells(self, o: Any, r: Any, c: Any, n: Any, frequencies: Any = None) -> Contingency:
        """Make two-by-two tables, in the chosen base. Dice needs the summed `frequencies`."""
        cells = Contingency.of(o, r, c, n, math.log(BASES[self.base]))
        cells = replace(cells, frequencies=frequencies)
        if self.totals == "words":
            # One token may stand in several windows, so a pair can outnumber its words.
            return replace(
                cells,
                capped=False,
                r=np.broadcast_to(r, cells.o.shape) * 1.0,
                c=np.broadcast_to(c, cells.o.shape) * 1.0,
            )
        return cells

    def margins(self, counts: Counts) -> tuple[Array, Array, float]:
        """Return the totals of the words, of the contexts and of everything."""
        if self.totals == "table" or counts.whole_unit:
            return counts.word_totals, counts.context_totals, counts.total
        if not (counts.counting and counts.counting.word_contexts and counts.token_count):
            raise OptionError(
                f"{flag('totals')} needs text, with plain words as contexts. Leave it out."
            )
        assert counts.frequencies is not None
        return *(counts.frequencies[:size] for size in counts.shape), counts.token_count  # type: ignore[return-value]

    def scores(self, cells: Contingency) -> tuple[Array, Array]:
        """Return the scores, and the places of those that reach the minimum."""
        scores = MEASURES[str(self.measure)](_for_measure(cells, str(self.measure)))
        return scores, np.flatnonzero(
            scores >= (-np.inf if self.min_score is None else self.min_score)
        )


def _for_measure(cells: Contingency, measure: str) -> Contingency:
    """Raise the totals to the counts, if the measure needs all four cells."""
    if cells.capped or measure not in NEED_WHOLE_TABLE:
        return cells
    return Contingency.of(cells.o, cells.r, cells.c, cells.n, cells.unit)


def _among(labels: Labels, chosen: Labels) -> Array:
    return np.fromiter(map(set(chosen).__contains__, labels), bool, len(labels))


@dataclass(frozen=True)
class Collocate:
    """A word and a context, with the evidence for their score.

    `left` and `right` split the count by the side on which the context fell. `units` and
    `documents` say in how many units and documents the pair occurs. `support`, `confidence` and
    `lift` are for baskets.
    """

    word: str
    context: str
    score: float
    count: float
    expected: float
    pmi: float
    pmi_low: float
    pmi_high: float
    thin: bool
    side: str | None = None
    left: float | None = None
    right: float | None = None
    units: int | None = None
    documents: int | None = None
    support: float | None = None
    confidence: float | None = None
    lift: float | None = None
    group: str | int | float | None = None
    where: tuple[str, ...] | None = None

    unprinted = ("left", "right", "thin")


class Scored(Results[Collocate]):
    """Pairs that were just ranked, with the two-by-two table behind each score."""

    cells: Contingency
    measure: str
    totals: str

    def with_rows(self, rows: Iterable[Collocate]) -> Results[Collocate]:
        """Return a plain list of other rows, for the tables belong to these."""
        return Results(Collocate, rows, caption=self.caption, unprinted=self._unprinted)

    def arithmetic(self, place: int, measure: str | None = None) -> list[tuple[str, str]]:
        """List the steps to one row's score or, given another measure, to that."""
        measure, cells = measure or self.measure, self.cells[np.array([place])]
        return arithmetic(measure, _for_measure(cells, measure), self.totals)


def describe_side(left: float, right: float) -> str:
    """Name the side that has two thirds of a count or more."""
    return "left" if left >= 2 * right else "right" if right >= 2 * left else "both"


def make_results(
    counts: Counts,
    ranking: Ranking,
    labels: tuple[Iterable[str], Iterable[str]],
    observed: Array,
    cells: Contingency,
    extra: Mapping[str, Array],
    unprinted: Iterable[str] = (),
    last: str = "",
) -> Results[Collocate]:
    """Write the rows of some chosen pairs."""
    low, high = pmi_interval(cells)
    columns = {"score": ranking.scores(cells)[0], "count": observed, "expected": cells.e}
    columns |= {"pmi": cells.pmi, "pmi_low": low, "pmi_high": high, "thin": is_thin(cells), **extra}
    if counts.whole_unit:
        columns |= {name: MEASURES[name](cells) for name in ("support", "confidence", "lift")}
        columns["units"], unprinted = observed, [*unprinted, "units"]
    rows = []
    for word, context, *values in zip(
        *labels, *(c.tolist() for c in columns.values()), strict=True
    ):
        row = dict(zip(columns, values, strict=True))
        side = describe_side(row["left"], row["right"]) if "left" in row else None
        rows.append(Collocate(word, context, side=side, **row))
    caption = f"Ranked by {ranking.measure}{_scope(counts)}"
    if ranking.totals == "words":
        caption += ", with word frequencies as totals"
    if not last and ranking.measure in UNSIGNED:
        last = "Pairs below chance come last."
    caption += f". {last} " if last else ". "
    caption += f"PMI is in {UNITS[ranking.base]}, with a 95% interval."
    scored = Scored(Collocate, rows, caption=caption, unprinted=unprinted)
    scored.cells, scored.measure = cells, str(ranking.measure)
    scored.totals = "units" if counts.whole_unit else "pairs"
    return scored


def _scope(counts: Counts) -> str:
    if counts.whole_unit:
        return f", over {counts.total:,} units"
    if counts.counting and counts.counting.has_window:
        left, right = counts.counting.sides
        return f", within {plural(left, 'word')} on the left and {right} on the right"
    return ""
