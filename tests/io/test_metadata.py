from pathlib import Path

import pandas as pd
import pytest

import pmikit
from pmikit import PmikitError

TEXTS = {"1900-Ames.txt": "weak tea", "old/Bell.txt": "strong rum", "Café.txt": "strong tea"}


@pytest.fixture(autouse=True)
def folder(cli):
    Path("talks/old").mkdir(parents=True)
    for name, text in TEXTS.items():
        Path("talks", name).write_text(text, "utf-8")


def build(**options):
    return pmikit.build("talks", min_count=1, vectors=False, **options)


def texts(model):
    return sorted(" ".join(unit) for unit in model.corpus.units())


def test_file_is_always_a_column():
    model = build()
    assert list(model.groupby("file")) == ["1900-Ames.txt", "Café.txt", "old/Bell.txt"]
    for name in ("Bell.txt", "bell", "old/Bell.txt", "talks/old/Bell.txt"):
        assert texts(model.where(f"file={name}")) == texts(build(where=f"file={name}"))
        assert texts(model.where(f"file={name}")) == ["strong rum"]
    assert texts(model.where("file!=Bell|Café")) == ["weak tea"]
    assert build(by="file").counts["rum", "old/Bell.txt"] == 1


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("m.csv", "file,year\n1900-Ames.txt,1900\nBell.txt,1950\nCafé.txt,2000\n"),
        ("talks/m.csv", "year,Speech\n1900,1900-ames\n1950,BELL\n2000,Cafe\u0301\n"),
        (
            "m.txt",
            "Talks\n\npath;year\r\nC:\\a\\1900-Ames.txt;1900\r\nold\\Bell.txt;1950\r\nCafé;2000",
        ),
        ("m.xlsx", {"year": [1900, 1950, 2000], "Filename": list(TEXTS)}),
    ],
)
@pytest.mark.parametrize("unit", ["line", "file"])
def test_a_spreadsheet_is_joined_by_name(name, content, unit):
    if isinstance(content, dict):
        pd.DataFrame(content).to_excel(name, index=False)
    else:
        Path(name).write_text(content, "utf-8")
    model = build(metadata=name, unit=unit, output="model")
    expected = {1900: ["weak tea"], 1950: ["strong rum"], 2000: ["strong tea"]}
    assert {year: texts(part) for year, part in model.groupby("year").items()} == expected
    assert pmikit.load("model").info().column_types["year"] == "number"
    assert texts(build(metadata=name, where="year>1900")) == ["strong rum", "strong tea"]


def test_what_has_no_partner_is_reported(cli):
    Path("m.csv").write_text("file,year\nBell.txt,1950\nCafé.txt,2000\nDunn.txt,2001\n", "utf-8")
    notes = cli(
        "build", "talks", "--metadata=m.csv", "--min-count=1", "--no-vectors", "-o", "m"
    ).err
    assert "1 row without a file: Dunn.txt" in notes
    assert "1 file without a row in m.csv: talks/1900-Ames.txt" in notes
    assert texts(pmikit.load("m").where("year=")) == ["weak tea"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("file,year\nBell.txt,1\nCafé,2\n", "row 2: 'Bell.txt' may be talks/Bell.txt or talks/old"),
        ("file,year\nCafé.txt,1\ncafé,2\n", "row 3: row 2 names 'café' too"),
        ("speaker,year\nDunn,1\n", "no column of m.csv names an input file"),
    ],
)
def test_a_join_that_would_be_a_guess(content, cause):
    Path("talks/Bell.txt").write_text("more tea")
    Path("m.csv").write_text(content, "utf-8")
    with pytest.raises(PmikitError, match=cause):
        build(metadata="m.csv")


def test_a_number_that_matches_by_chance_is_not_the_name(caplog):
    for path in ("d/a/1.txt", "d/b/2.txt", "d/b/3.txt"):
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        Path(path).write_text(f"tea {Path(path).stem}")
    Path("m.csv").write_text("month,title,year\n3,b/1.txt,1900\n1,2.txt,1950\n2,4.txt,2000\n")
    model = pmikit.build("d", metadata="m.csv", min_count=1, vectors=False)
    assert {year: texts(part) for year, part in model.groupby("year").items()} == {1950: ["tea 2"]}
    assert "took the column 'title'" in caplog.text and "2 rows without a file" in caplog.text
