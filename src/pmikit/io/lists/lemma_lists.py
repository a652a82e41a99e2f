"""Lemma lists: tables of word and lemma, and the lists of AntConc and WordSmith."""

from __future__ import annotations

import re
from dataclasses import replace

from pmikit.core.errors import InputError
from pmikit.core.folding import KEEP_CASE
from pmikit.io.files.encodings import Encodings
from pmikit.io.files.file import File, one_file
from pmikit.io.lists.word_lists import Lines, content_lines, split_line, table_lines
from pmikit.io.settings import Reading
from pmikit.runtime.report import first_few, note

_WORD = re.compile(r"(?i)((word|inflected)[ _-]?)?forms?|words?|tokens?|types?|terms?")
_LEMMA = re.compile(r"(?i)lemm?a(s|ta)?|head[ _-]?words?|base([ _-]?form)?")
_ARROW = re.compile(r"([^\s,;]+?)(?:/\d+)?\s*->(.*)")  # go -> goes,went
HEADER_WITHIN = 10  # rows
_HOW = "Write a word and its lemma in each row, under the header word,lemma."


def listed_lemmas(reading: Reading) -> dict[str, str]:
    """Read the lemma list of a build, if it has one."""
    if not reading.lemma_list:
        return {}
    # Like a catalogue's, its encoding need not be that of the texts.
    file = replace(one_file(reading.lemma_list, reading.encoding), found=True)
    return read_lemma_list(*Encodings(reading).given_to([file]))


def read_lemma_list(file: File) -> dict[str, str]:
    """Return each listed word's lemma. A word that is listed twice keeps its first."""
    lemmas, twice = dict[str, str](), []
    for word, lemma in _arrows(file) or _pairs(file):
        word, lemma = KEEP_CASE(word), KEEP_CASE(lemma)
        if lemmas.setdefault(word, lemma) != lemma:
            twice.append(word)
    if not lemmas:
        raise InputError(f"{file.name} holds no lemmas. {_HOW}")
    if twice:
        words = first_few(list(dict.fromkeys(twice)))
        note(f"{file.name} gives several lemmas for {words}. The first is used.")
    return lemmas


def _arrows(file: File) -> list[tuple[str, str]]:
    lines = () if file.format == "excel" else content_lines(file)
    matches = filter(None, (_ARROW.fullmatch(line) for _, line in lines))
    return [(word, m[1]) for m in matches for word in m[2].replace(",", " ").split()]


def _pairs(file: File) -> list[tuple[str, str]]:
    rows = table_lines(file) or [(n, split_line(line)) for n, line in content_lines(file)]
    if header := _header(rows):
        start, word, lemma = header
    else:
        start, (word, lemma) = 0, _two_columns(file, rows)
    pairs = []
    for line, cells in rows[start:]:
        if len(cells) > max(word, lemma) and cells[word] and cells[lemma]:
            pairs.append((cells[word], cells[lemma]))
        elif not header:  # under a header, an empty cell is a word that was left as it is
            raise InputError(f"{file.name}, line {line}: a word or its lemma is missing. {_HOW}")
    return [pair for pair in pairs if not (header and pair == _names(rows, *header))]


def _names(rows: Lines, start: int, word: int, lemma: int) -> tuple[str, str]:
    """Return the two headings, which joined files repeat."""
    return rows[start - 1][1][word], rows[start - 1][1][lemma]


def _header(rows: Lines) -> tuple[int, int, int] | None:
    """Find the first row of data, and the columns of the words and of the lemmas."""
    for at, (_, cells) in enumerate(rows[:HEADER_WITHIN]):
        words = [n for n, cell in enumerate(cells) if _WORD.fullmatch(cell)]
        lemmas = [n for n, cell in enumerate(cells) if _LEMMA.fullmatch(cell)]
        if words and lemmas:
            return at + 1, words[0], lemmas[0]
    return None


def _two_columns(file: File, rows: Lines) -> tuple[int, int]:
    """Check that a table with no header has just two columns, with the lemmas in the second."""
    for line, cells in rows:
        if len(cells) > 2:
            raise InputError(f"{file.name}, line {line}: there are {len(cells)} cells. {_HOW}")
    pairs = [cells for _, cells in rows if len(cells) == 2]
    # Many words share a lemma, and few have two. So the column that repeats more has the lemmas.
    if len({a for a, _ in pairs}) < len({b for _, b in pairs}):
        raise InputError(
            f"{file.name} seems to have its lemmas in the first column. Add a header that says "
            "which is which: lemma,word or word,lemma."
        )
    return 0, 1
