"""The articles in an export from Nexis, without its cover page and labels."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pmikit.core.errors import InputError
from pmikit.core.wording import advise
from pmikit.io.columns.dates import date_of
from pmikit.io.files.file import File
from pmikit.io.markup.record import Record
from pmikit.io.settings import Reading
from pmikit.runtime.omissions import leave_out

# Today's exports end each article with one of these. Older ones start each with its number.
_ENDS = ("End of Document", "Ende des Dokuments", "Fin du document", "Einde van document")
_NUMBER = re.compile(r"\d+ of \d+ DOCUMENTS?|Do[kc]ument \d+ (von|de) \d+")
_LENGTH = re.compile(r"(?i)(length|länge|longueur) ?: \d[\d,. ]* (words?|wörter|mots|woorden)")
_COPYRIGHT = re.compile(r"Copyright (© ?)?\d{4}\b|All Rights Reserved$")
_HEAD = re.compile(
    r"(?i)(section|length|byline|dateline|highlight|rubrik|länge|autor|rubrique|longueur) ?:(.*)"
)
_FOOT = re.compile(r"Classification$|(Load-Date|LOAD-DATE|LANGUAGE|UPDATE|DATE-CHARGEMENT) ?:")
_DATE = re.compile(r"([^\W\d]+,? )?([^\W\d]+\.? \d\d?,|\d\d?\.? [^\W\d]+|[^\W\d]+,?) \d{4}\b")
_BODY, _HEADINGS = "Body", ("Graphic", "Notes", "Correction")
_KEPT_FIELDS = ("section", "byline")
LONGEST_LABEL = 1000  # characters


def _line(text: str) -> str:
    return " ".join(text[:LONGEST_LABEL].split())


def _first(pattern: re.Pattern[str], lines: Sequence[str], start: int = 0) -> int:
    """Find the first line that a pattern starts, or else the end."""
    return next((n for n in range(start, len(lines)) if pattern.match(lines[n])), len(lines))


def _article(lines: list[str], *, numbered: bool) -> tuple[list[int], dict[str, str]] | None:
    """Say which lines are an article's headline and text, and what its labels tell."""
    length = _first(_LENGTH, lines)
    has_body = not numbered and _BODY in lines
    labels = lines.index(_BODY) if has_body else length
    dates = [
        n
        for n in range(1, min(labels, length))
        if _DATE.match(lines[n]) and not _COPYRIGHT.match(lines[n])
    ]
    if not dates or labels == len(lines):
        return None
    date = dates[0] if numbered else dates[-1]
    start = labels + 1
    while not has_body and start < len(lines) and _HEAD.match(lines[start]):
        start += 1
    if numbered:  # the source, the date and the headline
        headline = list(range(date + 1, _first(_HEAD, lines)))
    else:  # the headline, the source and the date, perhaps after a cover page
        has_cover = any(":" in line for line in lines[: max(date - 2, 0)])
        headline = list(range(date - 2 if has_cover else 0, date - 1))
    body = range(start, _first(_FOOT, lines, start))
    text = [n for n in body if lines[n] not in _HEADINGS]
    while text and _COPYRIGHT.match(lines[text[-1]]):
        text.pop()
    day = _DATE.match(lines[date])
    typed = day[0] if day else ""
    columns = {"source": lines[date - 1], "date": date_of(typed.lower()) or typed}
    for field in filter(None, map(_HEAD.match, lines[date:start])):
        if field[1].lower() in _KEPT_FIELDS:
            columns[field[1].lower()] = field[2].partition(";")[0].strip()
    return headline + text, columns


def _spans(lines: list[str]) -> tuple[list[tuple[int, int]], bool]:
    """Find where each article lies, and whether they are numbered. Other documents have none."""
    if not any(_LENGTH.match(line) or line.lower().startswith("load-date:") for line in lines):
        return [], False
    if starts := [n for n, line in enumerate(lines) if _NUMBER.fullmatch(line)]:
        return [(start + 1, stop) for start, stop in pairwise([*starts, len(lines)])], True
    ends = [n for n, line in enumerate(lines) if line in _ENDS]
    if ends and _BODY in lines[ends[-1] :]:
        ends.append(len(lines))
    return [(start + 1, stop) for start, stop in pairwise([-1, *ends])], False


def articles_of(records: list[Record], file: File, reading: Reading) -> list[Record]:
    """Make a document of each article, if these are the records of an export from Nexis.

    A label leaves an empty record, so that the other paragraphs keep their numbers.
    """
    lines = [_line(record.text) for record in records]
    spans, numbered = _spans(lines)
    if not spans or reading.keep_boilerplate:
        return records
    read = [replace(record, text="") for record in records]
    for number, (start, stop) in enumerate(spans, 1):
        if (article := _article(lines[start:stop], numbered=numbered)) is None:
            raise InputError(
                f"{file.name} is an export from Nexis, but the text of article {number:,} cannot "
                "be told from its labels. Export it again in English, as full documents, or "
                f"{advise('keep_boilerplate', True)} to count the labels too."
            )
        columns = {"document": str(number), **article[1]}
        for place in article[0]:
            read[start + place] = replace(records[start + place], columns=columns)
    leave_out(file.name, "Nexis label", "boilerplate", sum(not one.text for one in read))
    return read


def is_nexis(start: str) -> bool:
    """Tell the start of an export that was saved as plain text."""
    if "DOCUMENT" not in start and "ument 1 " not in start:
        return False
    return bool(_spans([_line(line) for line in start.splitlines()])[0])


def nexis_records(file: File, reading: Reading) -> list[Record]:
    """Read an export in plain text, whose paragraphs are parted by empty lines."""
    paragraphs = map(str.strip, re.split(r"\n\s*\n", "".join(file.text())))
    return articles_of([Record(text) for text in paragraphs if text], file, reading)
