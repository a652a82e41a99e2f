"""Choose a corpus's units by their columns, and copy them out."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from math import floor
from typing import TypeAlias

import numpy as np

from pmikit.arrays import Array, owner, tally
from pmikit.corpus.coded import Coded, Origins
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.recoding import recode
from pmikit.corpus.tokens import Tokens
from pmikit.corpus.vocabulary import rank_words
from pmikit.errors import OptionError
from pmikit.readers import columns
from pmikit.readers.columns import Condition
from pmikit.readers.dates import date_of
from pmikit.readers.metadata import names_of
from pmikit.runtime.report import first_few, note, plural

Label: TypeAlias = str | int | float

_AND = r"\s+and\s+(?=not\(|\w+\s*(?:!?=|<|>))"  # as results write several tests
DATE_STEPS = {"year": 4, "month": 7, "day": 10}  # characters of an ISO date


@dataclass(frozen=True, eq=False)
class Subset:
    """Some units, in order, and the tests that chose them. Without `units`, it has them all."""

    tests: tuple[str, ...] = ()
    units: Array | None = None

    def of(self, values: Array) -> Array:
        """Take these units' part of an array that has a value for every unit."""
        return values if self.units is None else values[self.units]

    def narrowed(self, tests: tuple[str, ...], places: Array) -> Subset:
        """Keep the units at some places among these."""
        return Subset(self.tests + tests, places if self.units is None else self.units[places])


def _apart(joined: str) -> list[str]:
    """Split tests at `and`, but not inside `not(...)`."""
    tests: list[str] = []
    for text in re.split(_AND, joined.strip()):
        if tests and tests[-1].startswith("not(") and tests[-1].count("(") > tests[-1].count(")"):
            tests[-1] += f" and {text}"
        else:
            tests.append(text)
    return tests


def _failing(corpus: Corpus, subset: Subset, text: str) -> Subset:
    """Keep the units that fail any of the tests in `not(...)`."""
    if not text.endswith(")"):
        raise OptionError(f"--where {text!r} lacks its closing bracket.")
    flags = np.ones(corpus.unit_count, bool)
    flags[passing(corpus, Subset(), (text[4:-1],)).units] = False
    if not len(places := np.flatnonzero(subset.of(flags))):
        raise OptionError(f"no unit passes --where {text!r}. Loosen the test.")
    return subset.narrowed((text,), places)


def passing(corpus: Corpus, subset: Subset, tests: tuple[str, ...]) -> Subset:
    """Keep the units that pass every test."""
    kept = subset
    for text in (one for joined in tests for one in _apart(joined)):
        if text.startswith("not("):
            kept = _failing(corpus, kept, text)
            continue
        test = Condition.parse(text)
        column = corpus.column(test.column)
        present = np.flatnonzero(tally(codes := kept.of(column.codes), len(column.labels)))
        cells, holds = list(column.labels.take(present)), np.zeros(len(column.labels), bool)
        if column is corpus.files:
            paths = list(corpus.origins.distinct_names.labels.take(present))
            holds[present] = [test.holds_for_any(names_of(path)) for path in paths]
        else:
            test.check_type(column.type, column.day_first)
            holds[present] = [test.holds(cell, column.day_first) for cell in cells]
        if not holds.any():
            after = f", after {' and '.join(kept.tests)}," * bool(kept.tests)
            raise OptionError(
                f"no unit passes --where {text!r}. Loosen the test. The values of "
                f"{test.column}{after} are {first_few(sorted(map(repr, cells)))}."
            )
        kept = kept.narrowed((text,), np.flatnonzero(holds[codes]))
    return kept


def _checked_step(step: object, name: str, column: Coded) -> Decimal | str | None:
    if step is None:
        return None
    if column.type == "text":
        cells = (cell for cell in column.cells if cell not in columns.MISSING)
        odd = (c for c in cells if columns.number_of(c) is None and not date_of(c))
        raise columns.not_comparable(name, next(odd, ""), "put in a bin by --step")
    text = str(step).strip().lower()
    if text in DATE_STEPS and column.type == "date":
        return text
    width = Decimal(1) if text == "year" else columns.number_of(text)
    if width is None or width <= 0 or (column.type == "date" and width != int(width)):
        kinds = "year, month, day or a number of years" if column.type == "date" else "above 0"
        raise OptionError(f"{name} holds {column.type}s, so --step must be {kinds}, not {step!r}.")
    return width


def _bin(cell: str, column: Coded, step: Decimal | str | None) -> Decimal | str | None:
    """Return what a plain cell is grouped by, or None if it is missing."""
    if column.type == "text":
        return cell or None
    if cell in columns.MISSING:
        return None
    if column.type == "date":
        cell = date_of(cell, column.day_first) or cell
        if step is None:
            return cell
        if isinstance(step, str) and step != "year":
            return cell[: DATE_STEPS[step]] if len(cell) >= DATE_STEPS[step] else None
        cell = cell[:4]
    return floor(Decimal(cell) / step) * step if isinstance(step, Decimal) else Decimal(cell)


def _in_natural_order(key: Decimal | str) -> object:
    """Put `file2` before `file10`."""
    return re.sub(r"\d+", lambda run: run[0].zfill(20), key) if isinstance(key, str) else key


def groups(
    corpus: Corpus, subset: Subset, name: str, step: object
) -> Iterator[tuple[Label, Subset]]:
    """Yield the units that have each value of a column, or that fall in each bin, in order."""
    column = corpus.column(name)
    width, codes = _checked_step(step, name, column), subset.of(column.codes)
    keys = [_bin(cell, column, width) for cell in column.cells]
    if column is corpus.files and width is None:
        keys = list(column.labels)  # two files may differ only in letter case
    spelled = dict(zip(reversed(keys), reversed(list(column.labels)), strict=True))
    ordered = sorted((key for key in spelled if key is not None), key=_in_natural_order)  # type: ignore[arg-type]
    places: dict[object, int] = {key: place for place, key in enumerate(ordered)}
    bins = np.array([places.get(key, len(ordered)) for key in keys])[codes]
    sizes = np.bincount(bins, minlength=len(ordered) + 1)
    if sizes[-1]:
        note(f"left out {plural(sizes[-1], 'unit')} with no {name}.")
    members = np.split(np.argsort(bins, kind="stable"), np.cumsum(sizes))
    for key, chosen in zip(ordered, members, strict=False):
        label: Label = spelled[key] if column.type == "text" else str(key)
        if isinstance(key, Decimal):
            label = int(key) if key == int(key) else float(key)
        tests: tuple[str, ...] = (f"{name}={label}",)
        if isinstance(width, Decimal):
            tests = f"{name}>={label}", f"{name}<{Decimal(key) + width:f}"
        if len(chosen):
            yield label, subset.narrowed(tests, chosen)


def _origins(corpus: Corpus, units: Array, unit_starts: Array) -> Origins:
    """Return the origins of some units, once they have been moved to new starts."""
    old, starts = corpus.origins, corpus.unit_starts[units]
    inside = np.isin(owner(corpus.unit_starts, old.record_starts), units)
    marks = np.union1d(starts, old.record_starts[inside])
    moved = marks + (unit_starts[:-1] - starts)[owner(starts, marks)]
    records, first_of_record = np.unique(owner(old.record_starts, marks), return_index=True)
    sources, first_of_source = np.unique(owner(old.source_starts, marks), return_index=True)
    return Origins(
        old.names.take(sources),
        old.nouns.take(sources),
        moved[first_of_source],
        moved[first_of_record],
        old.record_numbers[records],
    )


def _compacted(coded: Coded, codes: Array) -> Coded:
    used = tally(codes, len(coded.labels)) > 0
    return Coded(coded.labels.take(np.flatnonzero(used)), recode([(codes, np.cumsum(used) - 1)]))


def copy_units(corpus: Corpus, units: Array, kept_words: Array) -> tuple[Corpus, Array]:
    """Return a corpus of some units, and each word's id in it.

    It holds nothing of the other units, except that `kept_words` stay even if they do not occur.
    """

    def of_tokens(values: Array) -> Array:
        return Tokens(values, corpus.unit_starts, 0).take(units).ids

    tokens = corpus.tokens.take(units)
    one_more = np.where(tokens.frequencies > 0, tokens.frequencies + 1, tokens.mask(kept_words))
    words, one_more, ranks = rank_words(corpus.words, one_more)
    copy = Corpus(
        words=words,
        frequencies=one_more - 1,
        ids=recode([(tokens.ids, ranks)]),
        unit_starts=tokens.unit_starts,
        forms=_compacted(corpus.forms, of_tokens(corpus.forms.codes)),
        origins=_origins(corpus, units, tokens.unit_starts),
        reading=corpus.reading,
        columns={name: _compacted(c, c.codes[units]) for name, c in corpus.columns.items()},
        annotations={n: _compacted(a, of_tokens(a.codes)) for n, a in corpus.annotations.items()},
        heads=None if corpus.heads is None else of_tokens(corpus.heads),
        mark_tags=corpus.mark_tags,
    )
    return copy, ranks
