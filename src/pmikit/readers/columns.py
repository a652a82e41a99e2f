"""What a column's cells stand for, and tests on them, such as `year>=1950` or `party=A|B`."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from pmikit.errors import InputError, OptionError
from pmikit.folding import LOWER_CASE
from pmikit.readers.dates import bound_of, date_of, day_comes_first, is_ambiguous, span_of

ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
MISSING = ("", "na", "n/a", "nan", "null", "none", "-")
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?"


def plain(cell: str) -> str:
    """Return the form in which cells are compared."""
    return LOWER_CASE(cell.strip())


def number_of(cell: str) -> Decimal | None:
    """Return the number in a plain cell, if it holds one."""
    return Decimal(cell) if re.fullmatch(_NUMBER, cell) else None


def type_of(cells: list[str]) -> str:
    """Call a column of plain cells `number`, `date` or `text`. Missing values do not count."""
    known = [cell for cell in cells if cell not in MISSING]
    if known and all(re.fullmatch(_NUMBER, cell) for cell in known):
        return "number"
    order = day_comes_first(known)
    dates = known and all(bound_of(cell, order) for cell in known)
    return "date" if dates else "text"


def not_comparable(column: str, cell: str, other: str) -> InputError:
    """Describe a cell that is no number and no date."""
    cause = f"which cannot be {other}"
    if is_ambiguous(cell):
        cause += ": it may have the day or the month first"
    return InputError(
        f"{column} is {cell[:60]!r}, {cause}. Write numbers as 1234.5 and dates as 1950-12-31."
    )


@dataclass(frozen=True)
class Condition:
    """One test. It serves for the rows that a build reads, and for a subcorpus."""

    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: str) -> Condition:
        """Read a test as the user typed it."""
        match = re.fullmatch(r"\s*([^<>=!]+?)\s*(>=|<=|!=|==|=|>|<)\s*([^<>=].*?|)\s*", text)
        if text.lstrip().startswith("not("):
            raise OptionError(f"--where {text!r} is for a model. Here, write tests with != or <.")
        if not match:
            raise OptionError(
                f"--where {text!r} is not a test. Write a column, one of = != < <= > >=, and a "
                "value, all in quotes: --where 'year>=1950'."
            )
        column, sign = match[1], match[2]
        value = plain(re.sub(r"""^(["'])(.*)\1$""", r"\2", match[3]))
        if re.search(r"(\s(and|or)\s|[&,;])[\w\s]+(!?=|<|>)", value) and "://" not in value:
            raise OptionError(
                f"--where {text!r} holds several tests. Give each apart, or write `column=a|b`."
            )
        if sign in ORDERS and number_of(value) is None and not date_of(value):
            raise OptionError(
                f"--where {text!r}: {sign} compares with a number or a date such as 1950-12-31."
            )
        return cls(column, sign, value)

    def holds(self, cell: str, day_first: bool | None = None) -> bool:
        """Test a cell. An empty one is neither above nor below anything."""
        cell = plain(cell)
        if self.sign not in ORDERS:
            equal = any(
                choice == cell or _compared(operator.eq, cell, choice, day_first)
                for choice in (self.value, *self.choices)
            )
            return equal != (self.sign == "!=")
        if cell in MISSING:
            return False
        if (result := _compared(ORDERS[self.sign], cell, self.value, day_first)) is None:
            raise not_comparable(self.column, cell, f"compared with {self.value}")
        return result

    @property
    def choices(self) -> list[str]:
        """The values, any of which a cell may equal."""
        return [choice.strip() for choice in self.value.split("|")]

    def check_type(self, kind: str, day_first: bool | None) -> None:
        """Refuse a value that no cell of a column of numbers or dates could equal."""
        for choice in self.choices * (kind != "text"):
            fits = bound_of(choice, day_first) or (
                kind == "number" and number_of(choice) is not None
            )
            if not fits and choice not in MISSING:
                raise OptionError(
                    f"{self.column} holds {kind}s, and {choice!r} is none. Separate several values "
                    "with |."
                )

    def holds_for_any(self, names: Iterable[str]) -> bool:
        """Test a thing that has several names, such as a file. An order is that of the last."""
        if self.sign in ORDERS:
            return self.holds(list(names)[-1])
        return (all if self.sign == "!=" else any)(map(self.holds, names))


def _compared(
    compare: Callable[[Any, Any], Any], cell: str, value: str, day_first: bool | None
) -> bool | None:
    """Compare numbers, or dates to the precision of the value; None if there is no answer."""
    if (number := number_of(value)) is not None and (own := number_of(cell)) is not None:
        return bool(compare(own, number))
    if not ((bound := bound_of(value, day_first)) and (date := bound_of(cell, day_first))):
        return None
    first, last = span_of(date, len(bound))  # a year or a month may lie on both sides of a day
    return bool(compare(first, bound)) if compare(first, bound) == compare(last, bound) else None
