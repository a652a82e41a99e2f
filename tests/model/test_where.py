"""Every test that pmikit writes chooses its own units, in a build and in a model alike."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pmikit
from pmikit import PmikitError
from pmikit.io.columns.where import Comparison, Not, Value, parse

PIECES = [
    "and",
    " and ",
    " ",
    "not(",
    ")",
    "|",
    "=",
    "<",
    "!",
    '"',
    "'",
    "\\",
    "\n",
    "a",
    "É",
    "-.",
]
TEXTS = st.lists(st.sampled_from([*PIECES, " or b", "0", "7", ","]), max_size=5).map("".join)
NUMBERS = ["7", "007", "7.0", "-2.5", "1950", "2019", "0", "1e30", "12345678901234567891", "NA"]
DATES = ["1950", "1950-03", "1950-03-02", "1950-03-02 00:00", "25/3/1950", "4/5/1950", "unknown"]
STAMPS = ["1551441600", "1551441600.5", "1583064000000", "19140728", "191407", "2019", "0", "?"]
SECONDS = [1551441600, 1561982400, 1583064000]


def table(name, cells):
    return pd.DataFrame({"text": [f"tea row{n}" for n in range(len(cells))], name: cells})


def rows(corpus):
    return sorted(int(unit[1][3:]) for unit in corpus.units())


def model_of(name, cells):
    frame = table(name, cells)
    return pmikit.build(frame, keep_columns=[name], min_count=1, vectors=False)


@given(TEXTS, st.lists(TEXTS, min_size=1, max_size=3), st.sampled_from(["=", "!=", "<"]))
def test_what_is_written_is_read_back(name, texts, sign):
    test = Comparison(name, sign, tuple(map(Value, texts)))
    first, rest = parse([f"{test} and {Not((test, test))}"])
    for read in (first, *rest.tests):
        assert (read.column, read.sign, [v.text for v in read.values]) == (name, sign, texts)


@settings(max_examples=150, deadline=None)
@given(
    st.sampled_from(["date", "t", "pub-year", "a and b", "x>1", "not(a", "it's"]),
    st.one_of(
        st.lists(cells, min_size=1, max_size=6)
        for cells in (
            TEXTS,
            *map(st.sampled_from, (NUMBERS, DATES, STAMPS, NUMBERS + DATES + STAMPS + ["A|B"])),
        )
    ),
    st.sampled_from([None, None, 10, 0.3, "year", "month", "day"]),
)
def test_the_tests_of_a_group_choose_exactly_its_units(name, cells, step):
    model = model_of(name, cells)
    try:
        groups = model.groupby(name, step=step)
    except PmikitError:
        assert step is not None
        return
    for part in groups.values():
        where = " and ".join(part.info().where)
        assert rows(model.where(where).corpus) == rows(part.corpus)
        assert rows(pmikit.read(table(name, cells), where=where)) == rows(part.corpus)


@pytest.mark.parametrize(
    ("name", "cells", "test", "expected"),
    [
        ("pub-year", [1850, 1910, 1920], "pub-year!=1920 and pub-year>1900", [1]),
        ("a.b c", ["War and Peace", "x"], "a.b c=War and Peace and a.b c!=x", [0]),
        ("tag", ["A|B", "A", "B"], "tag='A|B'", [0]),
        ("tag", ["A|B", "A", "B"], "tag=A|B", [1, 2]),
        ("tag", ["007", "7", "<18"], 'tag="007"|"<18"', [0, 2]),
        ("created_utc", SECONDS, "created_utc>=2020", [2]),
        ("createdAt", [s * 1000 for s in SECONDS], "createdAt=2019-07", [1]),
        ("timestamp", [f"{s}.25" for s in SECONDS], "timestamp<2020", [0, 1]),
        ("time", [s * 10**9 for s in SECONDS], "time>=1561982400", [1, 2]),
        ("created_utc", SECONDS, "created_utc>1551441600", [1, 2]),
        ("t", SECONDS, "t>=2020-01-01", [2]),
        ("user_id", SECONDS, "user_id>=2020", [0, 1, 2]),
        ("price", [19140728, 19181111], "price>=1918", [0, 1]),
        ("date", [19140728, 19181111], "date>=1918", [1]),
        ("date", ["04/05/2021"] * 40 + ["25/03/2021", "unknown"], "date<2021-05", [40]),
        ("year", ["1900", "unknown", "1950"], "not(year>1920)", [0, 1]),
    ],
)
def test_a_build_and_a_model_choose_the_same_rows(name, cells, test, expected):
    assert rows(model_of(name, cells).where(test).corpus) == expected
    assert rows(pmikit.read(table(name, cells), where=test)) == expected


@pytest.mark.parametrize(
    ("name", "cells", "step", "counts"),
    [
        ("created_utc", SECONDS, "year", {2019: 2, 2020: 1}),
        ("t", [s * 1000.0 for s in SECONDS], "year", {2019: 2, 2020: 1}),
        ("date", [19140728, 19141225, 19181111], "year", {1914: 2, 1918: 1}),
        ("date", ["25/03/2021", "04/05/2021", "unknown"], "month", {"2021-03": 1, "2021-05": 1}),
        ("id", [19140728, 19141225], 10**4, {19140000: 2}),
    ],
)
def test_bins(name, cells, step, counts):
    trend = model_of(name, cells).trend("tea", by=name, step=step)
    assert {row.group: row.count for row in trend} == counts


def test_a_stray_cell_is_named(caplog):
    model_of("date", ["25/03/2021", "04/05/2021", "lost"]).groupby("date", step="month")
    assert "is no date: 'lost'" in caplog.text


def test_numbers_that_may_be_dates_are_not_guessed():
    with pytest.raises(PmikitError, match="Unix times"):
        model_of("t", SECONDS).where("t>=2020")
    with pytest.raises(PmikitError, match="Unix times"):
        pmikit.read(table("t", SECONDS), where="t>=2020")
    with pytest.raises(PmikitError, match="holds numbers"):
        model_of("id", SECONDS).groupby("id", step="year")


@pytest.mark.parametrize("test", ["year!=1900,1901", "year!=1900-1910", "not(year=1900 1901)"])
def test_a_build_refuses_a_value_that_a_model_refuses(test, tmp_path):
    years = [1900, 1901, 1902]
    with pytest.raises(PmikitError, match="holds numbers"):
        model_of("year", years).where(test)
    with pytest.raises(PmikitError, match="holds numbers"):
        pmikit.read(table("year", years), where=test)
    (tmp_path / "a.txt").write_text("tea cup")
    (tmp_path / "about.csv").write_text("file,year\na.txt,1900\n")
    with pytest.raises(PmikitError, match="holds numbers"):
        pmikit.read(tmp_path / "a.txt", metadata=tmp_path / "about.csv", where=test)


def test_a_build_takes_an_odd_value_that_a_cell_may_hold():
    assert rows(pmikit.read(table("year", [1900, 1901]), where="year!=unknown")) == [0, 1]
    cells = [*map(str, range(1900, 1930)), "1950s"]
    assert rows(pmikit.read(table("year", cells), where="year!=1950s")) == list(range(30))


def test_files_of_one_name_are_told_apart(tmp_path):
    for n, name in enumerate(["a.txt", "sub/a.txt", "b=c.txt"]):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(f"tea row{n}")
    model = pmikit.build(tmp_path, min_count=1, vectors=False)
    for part in model.groupby("file").values():
        where = part.info().where
        assert rows(model.where(where).corpus) == rows(part.corpus)
        assert rows(pmikit.read(tmp_path, where=where)) == rows(part.corpus)
