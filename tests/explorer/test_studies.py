"""The questions of the Frequencies, Trends, Keywords and Change views."""

import json
import shlex
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.explorer.app import make_app
from pmikit.explorer.calls import Origin
from pmikit.explorer.model_cache import ModelCache

SPEECHES = """year,speaker,text
1900,Ann,"civil war, and a civil peace for 1,000 soldiers"
1901,Ann,war and peace and trade
1901,Ann,a soldier at war
1912,"Bob, Jr.",trade and tariffs and peace and trade
"""
DICTIONARY = "fight: war, soldier*, civil war\nsell: trade, tariff*"
GROUPS = {"fight": ["war", "soldier*", "civil war"], "sell": ["trade", "tariff*"]}


@pytest.fixture(scope="module")
def get(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    (folder / "speeches.csv").write_text(SPEECHES, "utf-8")
    speeches = pmikit.build(
        folder / "speeches.csv", min_count=1, vectors=False, language="none", output=folder / "m"
    )
    models = {"speeches": speeches, "periods": pmikit.build(pmikit.examples.two_periods(), dim=8)}
    app = make_app(ModelCache(models, Origin(str(folder / "m"))), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})
    return lambda question, **params: client.get(f"/api/{question}", params=params).json()


def counts(found, *keys):
    return [tuple(row[key] for key in (*keys, "count")) for row in found["rows"]]


@pytest.mark.parametrize(
    ("typed", "totals"),
    [
        ("war, peace", [3, 3]),
        ("war,peace,\n trade , war", [3, 3, 3]),
        ("war\uff0cpeace", [3, 3]),
        ("civil war, 1,000", [1, 1]),
        ('"war" "," "and", "and" []{1,2} "and"', [1, 3]),
    ],
)
def test_commas_separate_queries_but_do_not_cut_one(get, typed, totals):
    rows = get("trend", queries=typed, by="year", step=100)["rows"]
    assert [row["count"] for row in rows] == totals


@pytest.mark.parametrize("question", ["trend", "dispersion"])
def test_no_match_is_said(get, question):
    assert "matches 'peace war'" in get(question, queries="peace war", by="year")["error"]
    found = get(question, queries="trade, peace war", by="year")
    assert "matches 'peace war'" in found["notes"][0]["text"]
    assert "no query" in get(question, queries=",", by="year")["error"]


def test_each_part_of_the_documents_has_its_own_lines(get):
    rows = get("trend", queries="and", by="position", step=25)["rows"]
    # The middles of `and`: 28% of the first text, 30% and 70%, and 21%, 50% and 79%.
    assert [row["count"] for row in rows] == [1, 2, 2, 1]
    for row in rows:
        lines = get("lines", word="and", position=f"{row['group']}-{row['until']}")
        assert lines["total"] == row["count"]
    for wrong in ("50", "60-50", "0-101", "a-b"):
        assert "as in 90-100" in get("lines", word="and", position=wrong)["error"]


@pytest.mark.parametrize("by", ["", "speaker"])
def test_a_strip_has_as_many_lines_as_it_says(get, by):
    found = get("dispersion", queries="war, and", by=by, where="year!=1901")
    assert [row["count"] for row in found["rows"]] == [1, 0, 1, 3]
    for row in found["rows"]:
        lines = get("lines", word=row["query"], where="\n".join(row["where"]))
        assert lines["total"] == row["count"]


def test_a_strip_that_no_column_marks_offers_no_lines(get):
    rows = get("dispersion", queries="war")["rows"]
    assert [(row["count"], row["where"]) for row in rows] == [(1, None)] * 3 + [(0, None)]


def test_an_ngram_has_as_many_lines_as_it_says(get):
    found = get("frequencies", length=2)
    assert ("war and", 1) in counts(found, "word")  # the other one crosses a comma
    for word, count in counts(found, "word"):
        assert get("lines", word=word, unbroken="yes")["total"] == count


@pytest.mark.parametrize(
    "text",
    [
        DICTIONARY,
        DICTIONARY.replace("\n", "\r\n\r\n"),
        json.dumps(GROUPS),
        "group\tword\n" + "".join(f"{n}\t{e}\n" for n, some in GROUPS.items() for e in some),
    ],
)
def test_a_dictionary_is_read_as_it_was_pasted(get, text):
    read = get("dictionary", dictionary=text)["groups"]
    assert {group["name"]: group["entries"] for group in read} == GROUPS
    assert counts(get("frequencies", dictionary=text), "word") == [("fight", 5), ("sell", 4)]
    assert get("lines", word="fight", dictionary=text)["total"] == 5


def test_a_dictionary_is_text_and_never_a_path(get, tmp_path):
    (tmp_path / "own.txt").write_text("private: war")
    found = get("frequencies", dictionary=str(tmp_path / "own.txt"))
    assert counts(found, "word") == [(tmp_path.drive[:1] or "1", 0)]  # C: names a group
    assert get("dictionary", dictionary='{"a": [')["error"].startswith("the dictionary, line 1")


@pytest.mark.parametrize(
    ("question", "asked"),
    [
        ("frequencies", {}),
        ("frequencies", {"word": "fight"}),
        ("trend", {"by": "speaker", "queries": "sell"}),
        ("keywords", {"where": "year!=1901", "min_count": 1}),
        ("lines", {"word": "fight"}),
    ],
)
def test_the_command_reads_the_saved_dictionary(get, cli, question, asked):
    found = get(question, dictionary=DICTIONARY, **asked)
    Path(get("dictionary", dictionary=DICTIONARY)["file"]).write_text(json.dumps(GROUPS))
    _, name, *rest = shlex.split(found["cite"]["command"])
    assert cli(name, "--format=json", *rest).json == found["rows"] != []
    assert repr(GROUPS) in found["cite"]["python"]


def test_the_cited_dispersion_plot_is_the_one_shown(get, cli, monkeypatch):
    saved = []
    monkeypatch.setattr(pmikit.plot, "save", lambda chart, *_, **how: saved.append(chart))
    found = get("dispersion", queries="war, civil peace", by="speaker", where="year<1912")
    exec(found["cite"]["python"], {})
    assert cli(*shlex.split(found["cite"]["command"])[1:]).status == 0
    (shown,) = found["chart"]["datasets"].values()
    assert [json.loads(json.dumps(chart.data["values"])) for chart in saved] == [shown, shown]


def test_a_path_is_as_fine_as_its_word_allows(get):
    asked = {"model": "periods", "word": "broadcast", "by": "year", "step": 20}
    assert "chart" not in get("change", **asked)  # one comparison is a sentence
    found = get("change", **asked, any_step="yes")  # 30 in each decade
    assert counts(found, "group") == [(year, 30) for year in range(1900, 1940, 10)]
    assert "chart" in found
    assert get("change", **asked, any_step="yes", min_count=40)["step"] == 20
