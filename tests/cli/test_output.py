"""Tables, JSON and CSV, in which a user's text stays text."""

import csv
import io
import json
from dataclasses import dataclass

from hypothesis import given
from hypothesis import strategies as st

from pmikit import Results
from pmikit.cli.output import show


@dataclass
class Row:
    word: str
    score: object = None


def shown(capsys, rows, style):
    show(Results(Row, rows, caption="A caption."), style)
    return capsys.readouterr()


def cells(capsys, rows):
    return list(csv.reader(io.StringIO(shown(capsys, rows, "csv").out)))


@given(st.text() | st.text('\x1b\x9b\u202e\n\r\\"a\ud800'))
def test_json_loses_nothing_and_no_format_emits_a_control(capsys, word):
    assert json.loads(shown(capsys, [Row(word)], "json").out) == [{"word": word, "score": None}]
    for style in ("table", "json", "csv"):
        assert not set(shown(capsys, [Row(word)], style).out) & set("\x1b\x9b\u202e\r\0")


def test_csv_defuses_formulas_but_not_numbers(capsys):
    rows = [Row("=1+1", -0.5), Row(" @x", None), Row('a,"b"', 1 / 3)]
    expected = [["word", "score"], ["'=1+1", "-0.5"], ["' @x", ""], ['a,"b"', repr(1 / 3)]]
    assert cells(capsys, rows) == expected


def test_csv_gives_each_nested_key_its_column(capsys):
    rows = [Row("a", {"x": 1}), Row("b", {"y": 2})]
    assert cells(capsys, rows) == [["word", "score.x", "score.y"], ["a", "1", ""], ["b", "", "2"]]


def test_an_empty_list_is_still_data_and_the_caption_stays_out_of_it(capsys):
    assert shown(capsys, [], "csv") == ("word,score\n", "A caption.\n")
    assert shown(capsys, [], "json") == ("[]\n", "A caption.\n")
    assert shown(capsys, [], "table").out.startswith("(nothing found)")
