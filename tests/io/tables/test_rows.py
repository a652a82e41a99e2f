"""Text in tables: CSV, TSV, Excel, JSON, Parquet, pandas and Arrow."""

import bz2
import csv
import datetime
import gzip
import io
import json
import lzma

import numpy as np
import openpyxl
import pandas
import pyarrow
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit import PmikitError
from pmikit.core import limits
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.io.tables.delimited import read_cells
from pmikit.runtime.memory import resident

FRAME = pandas.DataFrame(
    {
        "year": [1949, 1950, 1960, 2001],
        "text": ["Strong tea, please", 'She said "no"\nto café', None, "the end; at last"],
        "author": ["Ames", "Bo", "Cy", "Bo"],
    }
)
UNITS = ["strong tea please", "she said no to café", "the end at last"]
WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "semicolons.csv": lambda frame, path: frame.to_csv(
        path, sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n"
    ),
    "a.tsv": lambda frame, path: frame.to_csv(path, sep="\t", index=False),
    "a.xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "array.jsonl": lambda frame, path: frame.to_json(path, orient="records"),
    "a.json": lambda frame, path: frame.to_json(path, orient="records", indent=2),
    "wrapped.json": lambda frame, path: frame.to_json(path, orient="table"),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
}


def units(source, **options):
    return [" ".join(unit) for unit in pmikit.read(source, **options).units()]


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, "utf-8", newline="")
        return tmp_path / name

    return write


@pytest.mark.parametrize("name", WRITERS)
def test_every_format_gives_the_same_corpus(name, tmp_path, caplog):
    WRITERS[name](FRAME, tmp_path / name)
    assert units(tmp_path / name) == UNITS
    assert "1 row (no text" in caplog.text
    corpus = pmikit.read(tmp_path / name, where="year>=1950", keep_columns="year,author")
    assert [" ".join(unit) for unit in corpus.units()] == UNITS[1:]
    years = corpus.column("year")
    assert list(years.labels.take(years.codes)) == ["1950", "2001"]


@pytest.mark.parametrize(("suffix", "module"), [(".gz", gzip), (".bz2", bz2), (".xz", lzma)])
@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl", "a.parquet"])
def test_the_format_shows_under_a_compression(name, suffix, module, tmp_path):
    WRITERS[name](FRAME, tmp_path / name)
    packed = tmp_path / (name + suffix)
    packed.write_bytes(module.compress((tmp_path / name).read_bytes()))
    assert units(packed) == UNITS


def test_pandas_and_arrow():
    table = pyarrow.Table.from_pandas(FRAME)
    for source in (FRAME, FRAME["text"], FRAME.convert_dtypes(), table, table["text"]):
        assert units(source) == UNITS
    assert units(FRAME, column=["author", "text"], where="year=1960") == ["cy"]
    assert units(pandas.DataFrame({"words": [np.array(["a", "b"])]})) == ["a b"]


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl", "a.json", "a.parquet", "frame"])
def test_rows_keep_their_numbers_across_blocks(name, tmp_path):
    years = [str(n) for n in range(9000)]
    years[8500] = "1,5"
    source = pandas.DataFrame({"year": years, "text": "word " * 30})
    if name != "frame":
        WRITERS[name](source, tmp_path / name)
        source = tmp_path / name
    number = "8,502" if name == "a.csv" else "8,501"
    with pytest.raises(PmikitError, match=f" {number}: year is '1,5'"):
        pmikit.read(source, where="year>5")


def test_a_cell_of_a_megabyte(file):
    path = file("a.csv", 'id,text\n1,"' + "word,\n" * 180_000 + '"\n2,end\n')
    assert np.diff(pmikit.read(path).unit_starts).tolist() == [180_000, 1]


def test_a_stray_quotation_mark_swallows_no_row(file):
    path = file("a.tsv", 'id\ttext\n1\t"open\n2\tmiddle\n3\tclose"\n4\t"Hi" she said\n')
    assert units(path) == ["open", "middle", "close", "hi she said"]


@pytest.mark.parametrize(
    "text",
    [
        "TableStatistics of 2021\n\nid,text\n1,a b\n2,c\n",
        "sep=;\nid;text\n1;a b\n2;c\n",
        'id, Text \n1, "a, b"\n2, c\n,\n,\n',
        "id|text|\n1|a b|\n2|c|",
        "id\ttext\r1\ta b\r2\tc\r",
    ],
)
def test_csv_as_people_save_it(text, file):
    assert units(file("a.csv", text)) == ["a b", "c"]


def test_no_header_and_another_extension(file):
    path = file("a.dat", "1,a b\n2,c\n")
    assert units(path, format="csv", no_header=True, column="2") == ["a b", "c"]


def test_a_lone_column_says_what_it_took_for_a_header(file, caplog):
    assert units(file("a.csv", "review\ngood tea\n")) == ["good tea"]
    assert "took 'review' as the header" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "q,a\nx,y\n", "Its columns: 'q', 'a'. Choose with column=. If that row is data"),
        ("a.jsonl", '{"q": "x", "a": "y"}\n', r"Its columns: 'q', 'a'. Choose with column=\.$"),
        ("a.csv", 'id,text\n1,"a\nb"\n2,c,d\n3,e\n', r"row 3 \(line 4\): it has 3 cells"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,c\n', "row 3: a quotation mark"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3: this is not JSON"),
        ("a.jsonl", '{"text": "a"}\n7\n', "line 2: this is not an object"),
        ("a.jsonl", '{"text": [{"a": 1}]}\n', "line 1: a cell holds named fields"),
        ("a.json", '[{"text": "a"},\n{"text": "b"}', "may be cut off"),
        ("a.json", "[]", "holds no records"),
        ("a.csv", "", "is empty"),
        ("a.parquet", "text", "not a whole Parquet file"),
        ("a.xlsx", "text", "not a workbook"),
    ],
)
def test_refusals(name, text, message, file):
    with pytest.raises(PmikitError, match=message):
        pmikit.read(file(name, text))


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [("a.csv", "id,text\n1,a\n2,x,y\n3,b\n", "row 3"), ("a.jsonl", '"a"\n{\n"b"\n', "line 2")],
)
def test_skipped_rows_are_named(name, text, place, file, caplog):
    assert units(file(name, text), skip_malformed=True) == ["a", "b"]
    assert "1 row (malformed: " in caplog.text and f" {place})." in caplog.text


def test_nested_keys(file):
    path = file("a.jsonl", json.dumps({"post": {"body": "a b"}}) + '\n{"post": null}\n')
    assert units(path, column="post.body") == ["a b"]


def test_workbooks(tmp_path, monkeypatch):
    book, path = openpyxl.Workbook(), tmp_path / "a.xlsx"
    book.active.append(["notes"])
    sheet = book.create_sheet("Data")
    for row in (["day", "text"], *([datetime.date(y, 5, 1), f"in {y}"] for y in (1949, 1951))):
        sheet.append(row)
    book.save(path)
    assert units(path, sheet="data", where="day>=1950-01-01") == ["in 1951"]
    with pytest.raises(PmikitError, match=r"Sheet, Data\. Choose with sheet="):
        pmikit.read(path, column="1")
    monkeypatch.setattr(limits, "EXCEL_BYTES", 100)
    with pytest.raises(PmikitError, match="the limit for a workbook"):
        pmikit.read(path)


def test_an_option_of_another_format_is_refused(file):
    with pytest.raises(PmikitError, match="column= is for csv"):
        pmikit.read(file("a.txt", "a b\n"), column="text")


def test_words_by_label(file):
    path = file("a.csv", "intent,text\nlost,my card card\nfee,my fee\nlost,card\n")
    counts = pmikit.build(path, by="intent", min_count=1, vectors=False).counts
    table = pandas.DataFrame(counts.matrix.toarray(), list(counts.words), list(counts.contexts))
    assert table.to_dict() == {
        "lost": {"card": 3, "my": 1, "fee": 0},
        "fee": {"card": 0, "my": 1, "fee": 1},
    }


@given(
    st.lists(st.text('ab ,;"\n\té', max_size=8).map("x{}x".format), min_size=1, max_size=6),
    st.sampled_from(",;"),
    st.sampled_from(["", "long" * 30]),
)
def test_cells_come_back_as_the_csv_module_wrote_them(file, texts, delimiter, padding):
    texts = [text + padding for text in texts]
    rows, out = [["id", "text"], *([str(n), text] for n, text in enumerate(texts))], io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(rows)
    found = read_cells(File(str(file("a.csv", out.getvalue()))), Reading())
    assert [row.cells for row in found] == rows


def test_line_numbers_with_long_and_short_rows(file):
    long = "word " * 30
    path = file("a.csv", f'id,text\n1,"{long}"\n2,"{long}\n{long}"\n3,{long}\n4,a,b\n')
    with pytest.raises(PmikitError, match=r"row 5 \(line 6\)"):
        pmikit.read(path)


@pytest.mark.parametrize("separator", ";,\t|")
@pytest.mark.parametrize("ending", [" ", "\n"])
def test_long_quoted_cells_do_not_hide_the_separator(tmp_path, separator, ending):
    texts = [f'one, two; "three"{ending}' * 1500] * 4
    pandas.DataFrame({"text": texts, "id": range(4)}).to_csv(
        tmp_path / "a.csv", sep=separator, index=False
    )
    corpus = pmikit.read(tmp_path / "a.csv")
    assert (corpus.unit_count, corpus.token_count) == (4, 4 * 4500)


def test_a_very_long_cell_is_one_unit_or_is_refused(tmp_path, either_path, monkeypatch):
    monkeypatch.setattr("pmikit.io.batch.BATCH_CHARACTERS", 20)
    (tmp_path / "a.csv").write_text(f"id,text\n1,a b\n2,{'strong tea ' * 50}\n3,c d\n")
    corpus = pmikit.read(tmp_path / "a.csv", keep_columns="id")
    assert list(map(len, corpus.units())) == [2, 100, 2]
    assert [corpus.columns["id"].at(unit) for unit in range(3)] == ["1", "2", "3"]
    (tmp_path / "b.csv").write_text('text\n"' + "strong tea\n" * 2_000_000 + '"\n')
    refused = pytest.raises(MemoryError, match=r"a record of over \d+ MB in .*b.csv")
    with pmikit.resources(memory=resident() + 100 * 2**20), refused:
        pmikit.read(tmp_path / "b.csv")


def test_missing_values_are_not_words(tmp_path, caplog):
    (tmp_path / "a.csv").write_text('id,text\n1,"good tea"\n2,NA\n3,None\n4,#N/A\n5,\\N\n6,Na\n')
    assert list(pmikit.read(tmp_path / "a.csv").units()) == [["good", "tea"], ["none"], ["na"]]
    assert "3 rows (no text" in caplog.text
