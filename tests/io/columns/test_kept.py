"""Columns are kept without being asked for, and come back with their types."""

import datetime
import json
import pickle
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.corpus.reading import cell_coder
from pmikit.io.columns.types import type_of, value_of

pandas = pytest.importorskip("pandas")

TYPED = f"""year,score,ok,day,code,note,essay,text
1950,1.5,TRUE,25.3.1950,007,NA,{"word " * 60},strong tea
NA,2,false,,12,,{"word " * 60},weak tea
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def build(source, **options):
    return pmikit.build(source, min_count=1, vectors=False, **options)


def values(model, word="tea"):
    return [hit.columns for hit in model.concordance(word, top=None)]


def test_all_but_long_texts_are_kept_with_their_types():
    build(write("a.csv", TYPED), output="m")
    model = pmikit.load("m")
    first, second = values(model)
    day = datetime.date(1950, 3, 25)
    assert first == {
        "year": 1950,
        "score": 1.5,
        "ok": True,
        "day": day,
        "code": "007",
        "note": "NA",
    }
    assert repr(list(second.values())) == "[None, 2.0, False, None, '12', None]"
    assert model.corpus.origins.left_out == {"essay": "long text"}
    hits = model.concordance("tea")
    assert json.loads(json.dumps(hits.to_dicts()))[0]["columns"]["day"] == "1950-03-25"
    assert "year=1950, score=1.5" in str(hits)


@pytest.mark.parametrize(
    ("keep", "names"),
    [("none", []), ([], []), ("essay", ["essay"]), ("*,essay", TYPED.split(",")[:7])],
)
def test_the_option_overrides(keep, names):
    assert list(pmikit.read(write("a.csv", TYPED), keep_columns=keep).columns) == names


def test_each_is_a_column_of_a_frame_even_with_no_hit():
    hits = build(write("a.csv", TYPED)).concordance("tea")
    for some in (hits, hits[:0]):
        types = [str(kind) for kind in some.to_arrow().schema.types[-6:]]
        assert types == ["int64", "double", "bool", "date32[day]", "string", "string"]
        assert list(some.to_pandas()) == some.to_arrow().column_names
    frame = hits.to_pandas()
    assert (frame.year.dtype, frame.day[0].year, frame.code[0]) == ("Int64", 1950, "007")


def test_a_name_that_clashes_gets_a_prefix():
    table = {"line": [7], "columns.line": [8], "source": ["x"], "text": ["strong tea"]}
    (row,) = build(pyarrow.table(table)).concordance("tea").to_arrow().to_pylist()
    assert (row["line"], row["columns.columns.line"], row["columns.line"]) == (0, 7, 8)
    assert (row["source"], row["columns.source"]) == ("the table", "x")


@pytest.mark.parametrize("through", ["pandas", "arrow", "parquet"])
def test_a_source_that_has_types_keeps_them(through):
    moment = datetime.datetime(2020, 1, 1, tzinfo=datetime.UTC)
    row = {"zip": "1234", "x": 2.0, "id": 2**62 + 1, "at": moment, "day": moment.date()}
    table = pyarrow.Table.from_pylist([{**row, "blob": b"x", "user": {"a": 1}, "text": "hot tea"}])
    pyarrow.parquet.write_table(table, "a.parquet")
    model = build({"pandas": table.to_pandas(), "arrow": table, "parquet": "a.parquet"}[through])
    assert repr(values(model)) == repr([row])
    assert set(model.corpus.origins.left_out) == {"blob", "user"}
    assert model.concordance("tea").to_pandas()["at"][0] == moment


def test_odd_cells_of_json_stop_nothing():
    plain = {
        "text": "hot tea",
        "n": "1",
        "on": "2020-03-01",
        "user": {"id": 4},
        "odd": 1,
        "no": [{}],
    }
    rows = [plain] * 1000 + [{**plain, "text": "hot rum", "odd": {"a": [1]}, "n": "\ud83d"}]
    model = build(write("a.jsonl", "\n".join(map(json.dumps, rows))))
    on = datetime.date(2020, 3, 1)
    assert values(model, "rum") == [{"n": "?", "on": on, "user.id": 4, "odd": '{"a": [1]}'}]


def test_objects_that_have_no_spelling_are_left_out():
    frame = pandas.DataFrame({"text": ["tea"], "a": [object()], "b": [{"x"}], "c": [None]})
    assert list(pmikit.read(frame).columns) == ["c"]


def test_repeated_empty_and_very_many_names():
    corpus = pmikit.read(write("a.csv", ",a,a,a.1,text\n0,1,2,3,tea\n"))
    assert {n: c.at(0) for n, c in corpus.columns.items()} == {"a": "1", "a.2": "2", "a.1": "3"}
    wide = pmikit.read(pyarrow.table({"text": ["tea"]} | {f"c{n}": [n] for n in range(300)}))
    assert (len(wide.columns), len(wide.origins.left_out)) == (50, 250)


def test_files_with_other_columns_are_alike_in_a_folder_a_merge_and_an_update():
    a = write("in/a.csv", "Year,town,text\n1950,Leeds,strong tea\n")
    b = write("in/b.csv", "text,year,cups\nweak tea,1960.5,2\n")
    expected = [
        {"Year": 1950.0, "town": "Leeds", "cups": None},
        {"Year": 1960.5, "town": None, "cups": 2},
    ]
    for model in (build("in"), pmikit.merge([build(a), build(b)]), build(a).update(b)):
        assert repr(values(model)) == repr(expected)
    assert values(build(a, keep_columns="none").update(b)) == [{}, {}]


def test_a_column_never_holds_only_its_short_values():
    a = write("in/a.csv", "note,text\nshort,strong tea\n")
    b = write("in/b.csv", f"note,text\n{'long ' * 60},weak tea\n")
    assert values(build("in")) == values(build(b).update(a)) == [{}, {}]
    assert [len(row["note"]) for row in values(build(a).update(b))] == [5, 299]


def test_another_export_is_not_new_but_another_year_is():
    texts = [f"answer {n} is about strong tea" for n in range(9)]
    model = build(pandas.DataFrame({"text": texts, "id": range(9), "year": 2019}))
    again = pandas.DataFrame({"text": texts, "id": range(10, 19), "year": 2019})
    assert model.update(again).corpus.unit_count == 9
    assert model.update(again.assign(year=2020)).corpus.unit_count == 18


def test_what_is_shared_holds_no_column():
    rows = "".join(f"secret{n},strong tea and weak rum {n % 3}\n" for n in range(9))
    write("secretA/1.csv", "secret_name,text\n" + rows)
    model = pmikit.build("secretA", path_columns="{secret}/*", min_count=1, dim=2)
    Path("out").mkdir()
    model.without_corpus().save("out/m")
    for name in ("a.vec", "a.npz", "a.csv"):
        pmikit.export(model, f"out/{name}")
    data = [path.read_bytes() for path in Path("out").rglob("*.*")]
    data += map(pickle.dumps, [model.without_corpus(), model.vectors, model.pairs(3)])
    assert b"secret" not in b"".join(data)


def test_comments_of_a_treebank_are_columns():
    word = "1\ttea\ttea\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    text = (
        f"# newdoc id = d\n# meta::year = 1950\n# sent_id = a\n# text = tea\n"
        f"# text_fr = thé\n{word}"
        f"# sent_id = b\n{word}# newdoc id = e\n# sent_id = c\n{word}"
    )
    found = [tuple(row.values()) for row in values(build(write("a.conllu", text)))]
    assert found == [("d", 1950, "a"), ("d", 1950, "b"), ("e", None, "c")]
    assert pmikit.read("a.conllu", where="year=1950").unit_count == 2


def test_a_hit_joins_back_to_a_frame_or_a_list():
    texts = ["hot rum", None, "", "hot tea", "?", "more tea"]
    frame = pandas.DataFrame({"text": texts}, index=list("fedcba"))
    for source in (frame, frame.text, pmikit.Corpus.from_texts(texts)):
        assert [(hit.line, hit.row) for hit in build(source).concordance("tea")] == [(3, 3), (5, 5)]


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("a.csv", '\nn,text\n1,"hot\n\nrum"\n\n,\n2,\n  \n3,tea 3\n\n4,tea 4\n', [8, 10]),
        ("a.tsv", "n\ttext\n1\thot rum\n\n\t\n3\ttea 3\n4\ttea 4\n", [5, 6]),
        ("a.jsonl", '{"text":"rum"}\n\n{"text":"tea 3"}\n{"text":""}\n{"text":"tea 4"}\n', [3, 5]),
    ],
)
def test_a_hit_joins_back_to_a_file_that_pandas_read(name, text, lines):
    build(write(name, text), output="m")
    read = {"a.csv": {}, "a.tsv": {"sep": "\t"}}
    frame = (
        pandas.read_csv(name, **read[name]) if name in read else pandas.read_json(name, lines=True)
    )
    grown = build(pmikit.Corpus.from_texts(["other words"])).update(name)
    for model in (pmikit.load("m"), grown):
        hits = model.concordance("tea")
        assert [frame.text.iloc[hit.row] for hit in hits] == ["tea 3", "tea 4"]
        assert [hit.line for hit in hits] == lines


@given(
    st.one_of(
        st.lists(kind, min_size=1)
        for kind in (
            st.integers(1 - 2**63, 2**63 - 1),
            st.floats(allow_nan=False, allow_infinity=False),
            st.booleans(),
            st.dates(),
        )
    )
)
def test_values_survive_being_written(column):
    kind = type_of(list(map(str, column)))
    assert repr([value_of(str(value), kind, lambda: None) for value in column]) == repr(column)


@pytest.mark.parametrize(
    "cells", [["007"], ["+44123"], ["1" * 25], ["1,950"], ["3/5/1950"], ["1950-03"], ["1", "inf"]]
)
def test_a_value_that_a_type_would_change_is_text(cells):
    assert type_of(cells) == "text"


def test_cells_are_coded_alike_in_stretches(monkeypatch):
    monkeypatch.setattr(cell_coder, "HELD_CELLS", 1)
    coder = cell_coder.CellCoder()
    for some in ("ab", "ca", "b"):
        coder.extend(some)
    coded = coder.finish()
    assert (list(coded.labels), coded.codes.tolist()) == (["a", "b", "c"], [0, 1, 2, 0, 1])


def test_search_has_the_same_row_and_columns():
    texts = ["weak rum at sea", None, "strong tea at noon", "hot tea at home", "dark rum at sea"]
    frame = pandas.DataFrame({"text": texts, "year": range(1950, 1955)})
    hits = pmikit.build(frame, min_count=1, dim=2).search("tea").to_pandas()
    assert len(hits) == 2
    assert hits[["text", "year"]].values.tolist() == frame.iloc[hits.row].values.tolist()


def test_a_column_that_was_left_out_says_why():
    with pytest.raises(pmikit.OptionError, match=r"not kept \(long text\)"):
        build(write("a.csv", TYPED)).where("essay=x")


def test_a_missing_value_in_any_spelling_leaves_numbers_as_numbers():
    model = build(write("a.csv", "n,text\n1,hot tea\nn/a,hot tea\n#DIV/0!,hot tea\n"))
    assert values(model) == [{"n": 1}, {"n": None}, {"n": None}]


def test_a_large_column_has_the_same_type_at_a_glance():
    table = {"link": [f"a.org/{n}" for n in range(1200)], "n": list(map(str, range(1200)))}
    types = build(pyarrow.table(table | {"text": ["hot tea"] * 1200})).info().column_types
    assert (types["link"], types["n"]) == ("text", "number")
