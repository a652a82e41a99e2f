"""Tests on a column, such as `year>=1950` or `author=Austen|Eliot`."""

from __future__ import annotations

import operator
import re
from dataclasses import dataclass

from pmikit.errors import InputError, OptionError
from pmikit.labels import normalise

ORDERS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?")
_MISSING = ("", "na", "n/a", "nan", "null", "none", "-")


def _plain(text: str) -> str:
    return normalise(text.strip(), lower=True)


@dataclass(frozen=True)
class Condition:
    """One test."""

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
                "value, in quotes so that the shell leaves it alone: --where 'year>=1950'."
            )
        column, sign, value = match[1], match[2], _plain(match[3].strip("\"'"))
        if sign in ORDERS and not (_NUMBER.fullmatch(value) or _DATE.fullmatch(value)):
            raise OptionError(
                f"--where {text!r}: {sign} compares with a number or a date such as 1950-12-31."
            )
        return cls(column, sign, value)

    def holds(self, cell: str) -> bool:
        """Test a cell. An empty one is neither above nor below anything."""
        cell = _plain(cell)
        if self.sign not in ORDERS:
            equal = any(_same(cell, choice.strip()) for choice in self.value.split("|"))
            return equal != (self.sign == "!=")
        if cell in _MISSING:
            return False
        compare = ORDERS[self.sign]
        if _DATE.fullmatch(cell) and re.match(r"\d{4}(-|$)", self.value):
            return bool(compare(cell[: len(self.value)], self.value))
        if _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(self.value):
            return bool(compare(float(cell), float(self.value)))
        raise InputError(
            f"{self.column} is {cell[:60]!r}, which cannot be compared with {self.value}. Write "
            "numbers as 1234.5 and dates as 1950-12-31."
        )


def _same(cell: str, value: str) -> bool:
    if _NUMBER.fullmatch(cell) and _NUMBER.fullmatch(value) and max(len(cell), len(value)) < 16:
        return float(cell) == float(value)
    return cell == value
