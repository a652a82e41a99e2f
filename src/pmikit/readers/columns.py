"""What a column's cells stand for, and tests on them, such as `year>=1950` or `party=A|B`."""

from __future__ import annotations

import operator
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from pmikit.errors import InputError, OptionError
from pmikit.labels import normalise

ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
MISSING = ("", "na", "n/a", "nan", "null", "none", "-")
YEAR = r"\d{4}"
_NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?"
_ISO_DATE = r"\d{4}-\d\d(-\d\d.*)?"
_YEAR_LAST = r"(\d\d?)([/.-])(\d\d?)\2(\d{4})( \d\d?:.*)?"
_WRITTEN = ("%Y/%m/%d", "%Y-%m-%d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


def plain(cell: str) -> str:
    """Return the form in which cells are compared."""
    return normalise(cell.strip(), lower=True)


def number_of(cell: str) -> Decimal | None:
    """Return the number in a plain cell, if it holds one."""
    return Decimal(cell) if re.fullmatch(_NUMBER, cell) else None


def date_of(cell: str, day_first: bool | None = None) -> str | None:
    """Return the date in a plain cell as ISO 8601 text, if it holds one that has one reading.

    >>> [date_of(cell) for cell in ("5 march 1950", "05.03.1950", "3/25/1950", "3/5/1950")]
    ['1950-03-05', '1950-03-05', '1950-03-25', None]
    """
    if re.fullmatch(_ISO_DATE, cell):
        return cell[:10] + cell[10:11].replace("t", " ") + cell[11:]
    if match := re.fullmatch(_YEAR_LAST, cell):
        day, month = int(match[1]), int(match[3])
        if day_first is None and match[2] != "." and day != month and max(day, month) <= 12:
            return None
        day, month = (month, day) if month > 12 or day_first is False else (day, month)
        cell = f"{match[4]}-{month}-{day}"
    for form in _WRITTEN if len(cell) < 20 and re.search(r"\D\d{4}$|^\d{4}[/-]", cell) else ():
        with suppress(ValueError):
            return datetime.strptime(cell.replace(",", ""), form).date().isoformat()
    return None


def day_comes_first(cells: Iterable[str]) -> bool | None:
    """Tell from the days past the twelfth whether a column's 3/5/1950 is in May, if they agree."""
    matches = [match for cell in cells if (match := re.fullmatch(_YEAR_LAST, cell))]
    first, second = (any(int(match[n]) > 12 for match in matches) for n in (1, 3))
    return None if first == second else first


def type_of(cells: list[str]) -> str:
    """Call a column of plain cells `number`, `date` or `text`. Missing values do not count."""
    known = [cell for cell in cells if cell not in MISSING]
    if known and all(re.fullmatch(_NUMBER, cell) for cell in known):
        return "number"
    order = day_comes_first(known)
    dates = known and all(re.fullmatch(YEAR, cell) or date_of(cell, order) for cell in known)
    return "date" if dates else "text"


def not_comparable(column: str, cell: str, other: str) -> InputError:
    """Describe a cell that is no number and no date."""
    cause = f"which cannot be {other}"
    if re.fullmatch(_YEAR_LAST, cell) and not date_of(cell):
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
        if not match:
            raise OptionError(
                f"--where {text!r} is not a test. Write a column, one of = != < <= > >=, and a "
                "value, all in quotes: --where 'year>=1950'."
            )
        column, sign, value = match[1], match[2], plain(match[3].strip("\"'"))
        if sign in ORDERS and number_of(value) is None and not date_of(value):
            raise OptionError(
                f"--where {text!r}: {sign} compares with a number or a date such as 1950-12-31."
            )
        return cls(column, sign, value)

    def holds(self, cell: str, day_first: bool | None = None) -> bool:
        """Test a cell. An empty one is neither above nor below anything."""
        cell = plain(cell)
        if self.sign not in ORDERS:
            choices = (choice.strip() for choice in self.value.split("|"))
            sides = (_comparable(cell, choice, day_first) or (cell, choice) for choice in choices)
            return any(first == second for first, second in sides) != (self.sign == "!=")
        if cell in MISSING:
            return False
        if both := _comparable(cell, self.value, day_first):
            return bool(ORDERS[self.sign](*both))
        raise not_comparable(self.column, cell, f"compared with {self.value}")

    def holds_for_any(self, names: Iterable[str]) -> bool:
        """Test a thing that has several names, such as a file. An order is that of the last."""
        if self.sign in ORDERS:
            return self.holds(list(names)[-1])
        return (all if self.sign == "!=" else any)(map(self.holds, names))


def _comparable(
    cell: str, value: str, day_first: bool | None
) -> tuple[str, str] | tuple[Decimal, Decimal] | None:
    """Return both as numbers, or as dates with the cell's cut to the precision of the value."""
    if (first := number_of(cell)) is not None:
        return None if (second := number_of(value)) is None else (first, second)
    bound = value if re.fullmatch(YEAR, value) else date_of(value, day_first)
    return (date[: len(bound)], bound) if bound and (date := date_of(cell, day_first)) else None
