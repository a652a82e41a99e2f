"""Gold sets: pairs of words with a rating, and analogies."""

from __future__ import annotations

import math
import os
import re
from collections import Counter
from dataclasses import dataclass

from pmikit.errors import InputError
from pmikit.readers.files import PathLike, one_file
from pmikit.readers.word_lists import content_lines, split_line

_HEADING = re.compile(
    r"(word|w|term)[ _]?[\dabcd]|[abcd]([_ ]?(prime|star)|['*])?|answer|expected", re.IGNORECASE
)
_RATINGS = ("simlex999", "score", "similarity", "sim", "rating", "human (mean)")


@dataclass(frozen=True)
class PairSet:
    """Pairs of words, and how alike people judged them."""

    name: str
    pairs: list[tuple[str, str, float]]


@dataclass(frozen=True)
class AnalogySet:
    """Questions `a b c d`, read as "a is to b as c is to d", each with its section."""

    name: str
    questions: list[tuple[str, list[str]]]


def _rating(cell: str) -> float | None:
    try:
        value = float(cell.replace(",", ".").replace("\u2212", "-"))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _first_rating(cells: list[str]) -> int | None:
    return next((n for n in range(2, len(cells)) if _rating(cells[n]) is not None), None)


def read_gold(path: PathLike, encoding: str | None = None) -> PairSet | AnalogySet:
    """Read either kind of set; the shape of most rows says which it is."""
    file = one_file(path, encoding)
    name = os.path.basename(file.name)
    rows = [(n, _cells(line)) for n, line in content_lines(file) if not line.startswith("#")]
    data = [cells for _, cells in rows if not cells[0].startswith(":")]
    rated = Counter(map(_first_rating, data))
    if data and rated[None] <= len(data) / 2 + (len(data) < 4) and len(rated) > (None in rated):
        column = max((at for at in rated if at is not None), key=lambda at: rated[at])
        return PairSet(name, _pairs(file.name, rows, column))
    if data and sum(len(cells) == 4 for cells in data) >= len(data) / 2:
        return AnalogySet(name, _questions(file.name, rows))
    raise InputError(
        f"{file.name} is not a gold set. Each line must be two words and a rating, or the four "
        "words of an analogy."
    )


def _cells(line: str) -> list[str]:
    spaced = line.split()
    if len(spaced) == 3 and not re.search("[,;|]", spaced[0] + spaced[1]) and "\t" not in line:
        return [cell.strip('"') for cell in spaced]  # its comma, if it has one, is a decimal comma
    return split_line(line) or [line]


def _pairs(
    name: str, rows: list[tuple[int, list[str]]], column: int
) -> list[tuple[str, str, float]]:
    pairs: list[tuple[str, str, float]] = []
    first = 0
    for number, cells in rows:
        rating = _rating(cells[column]) if len(cells) > column else None
        if rating is not None:
            pairs.append((cells[first], cells[first + 1], rating))
        elif pairs:
            raise InputError(
                f"{name}, line {number:,}: expected two words and a rating, not "
                f"{' '.join(cells)[:80]!r}. Mend or remove the line."
            )
        else:  # a title or a header, which may say where the columns are
            header = [cell.lower() for cell in cells]
            column = next((header.index(n) for n in _RATINGS if n in header), column)
            first = next((n for n, cell in enumerate(header) if _HEADING.fullmatch(cell)), 0)
    return pairs


def _questions(name: str, rows: list[tuple[int, list[str]]]) -> list[tuple[str, list[str]]]:
    questions: list[tuple[str, list[str]]] = []
    section = ""
    for number, cells in rows:
        if cells[0].startswith(":"):
            if not section and len(questions) <= 1:  # what came before was a title
                questions = []
            section = " ".join(cells).lstrip(": ")
        elif len(cells) == 4:
            if len(questions) <= 1 and all(map(_HEADING.fullmatch, cells)) and not section:
                questions = []
            else:
                questions.append((section, cells))
        elif questions:
            raise InputError(
                f"{name}, line {number:,}: expected the four words of an analogy, not "
                f"{' '.join(cells)[:80]!r}. Mend or remove the line."
            )
    return questions
