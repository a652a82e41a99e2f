"""Tables as tools export them: paths through lists, formatted runs and headers of several rows."""

import csv
import json

import pandas
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit import PmikitError
from pmikit.io.tables.headers import header_of

CHATS = [
    {"id": 1, "messages": [{"role": "user", "content": "Tea?"}, {"role": "bot", "content": "Yes"}]},
    {"id": 2, "messages": []},
    {"id": 3, "messages": [{"role": "user", "content": "More tea"}]},
]


def units(source, **options):
    return [" ".join(unit) for unit in pmikit.read(source, language="none", **options).units()]


def cells(corpus, name):
    column = corpus.column(name)
    return list(column.labels.take(column.codes))


@pytest.fixture
def saved(tmp_path):
    def save(value, name="a.json"):
        path = tmp_path / name
        if name.endswith(".json"):
            path.write_text(json.dumps(value, indent=1), "utf-8")
        elif name.endswith(".jsonl"):
            path.write_text("".join(json.dumps(record) + "\n" for record in value), "utf-8")
        elif name.endswith(".parquet"):
            pandas.DataFrame(value).to_parquet(path)
        elif name.endswith(".xlsx"):
            pandas.DataFrame(value).to_excel(path, header=False, index=False)
        else:
            with path.open("w", newline="") as out:
                csv.writer(out).writerows(value)
        return path

    return save


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.parquet", "frame"])
def test_each_item_of_a_list_is_a_row_with_its_parents_fields(saved, name):
    frame = name == "frame"
    source = pandas.read_parquet(saved(CHATS, "a.parquet")) if frame else saved(CHATS, name)
    corpus = pmikit.read(source, column="messages.content", language="none")
    assert list(corpus.units()) == [["tea"], ["yes"], ["more", "tea"]]
    assert corpus.document_count == 3
    assert cells(corpus, "id") == ["1", "1", "3"]
    assert cells(corpus, "messages.role") == cells(corpus, "role") == ["user", "bot", "user"]
    assert corpus.origins.record_numbers.tolist() == [1, 1, 3]
    assert units(source, column="messages.content", where="role=user") == ["tea", "more tea"]


@pytest.mark.parametrize("column", [(), "messages", "words"])
def test_an_error_about_the_column_offers_the_paths(saved, column):
    with pytest.raises(PmikitError, match=r"'messages.content', 'messages.role'"):
        units(saved(CHATS), column=column)


def test_a_parents_text_is_not_counted_again_for_each_item(saved):
    with pytest.raises(PmikitError, match="'id' is not in the list 'messages'"):
        units(saved(CHATS), column=["id", "messages.content"])


def test_a_path_goes_through_several_lists(saved):
    chats = [{"name": name, "messages": [{"text": name}, {"text": "tea"}]} for name in "ab"]
    corpus = pmikit.read(saved({"chats": {"list": chats}}), column="chats.list.messages.text")
    assert list(corpus.units()) == [["a"], ["tea"], ["b"], ["tea"]]
    assert cells(corpus, "name") == ["a", "a", "b", "b"]
    assert corpus.origins.record_numbers.tolist() == [1, 2, 3, 4]


def test_messengers_bytes_become_characters_and_other_files_keep_theirs(saved):
    def escaped(text):
        return text.encode().decode("latin-1")

    message = {"sender_name": escaped("Zoë"), "timestamp_ms": 1, "content": escaped("Café, чай")}
    thread = {"participants": [{"name": "A"}], "messages": [message]}
    corpus = pmikit.read(saved(thread), column="messages.content")
    assert list(corpus.units()) == [["café", "чай"]]
    assert cells(corpus, "sender_name") == ["Zoë"]
    assert units(saved([{"text": "weiß«"}])) == ["weiß"]  # which would be valid UTF-8 too


@pytest.mark.parametrize("column", [(), "messages.text", "text_entities"])
def test_telegrams_runs_are_joined_without_spaces(saved, column):
    bold, link = {"type": "bold", "text": "bean"}, {"type": "text_link", "text": "s", "href": "x"}
    entities = [{"type": "plain", "text": "Water "}, bold, link]
    message = {"type": "message", "text": ["Water ", bold, link], "text_entities": entities}
    corpus = pmikit.read(saved({"name": "Plot", "messages": [message]}), column=column)
    assert list(corpus.units()) == [["water", "beans"]]
    assert not any("text" in name for name in corpus.columns)


@pytest.mark.parametrize("column", [(), "blocks"])
def test_slack_gives_the_words_that_it_showed(saved, column):
    def section(*elements):
        return {"type": "rich_text_section", "elements": elements}

    link = {"type": "link", "url": "https://example.org", "text": "jam"}
    first = section({"type": "user", "user_id": "U1"}, {"type": "text", "text": " tea & "}, link)
    second = section(*({"type": "text", "text": text} for text in ("to", "day")), {"type": "emoji"})
    message = {
        "type": "message",
        "ts": "1.2",
        "text": "<@U1> tea &amp; <https://example.org|jam>\ntoday :smile::+1:",
        "blocks": [{"type": "rich_text", "elements": [first, second]}],
    }
    joined = {"type": "message", "ts": "1.3", "text": "<@U2> has joined the channel"}
    assert units(saved([message, joined]), column=column) == ["tea jam today"]


def test_an_array_of_one_record_is_no_wrapper(saved):
    assert units(saved([{"text": "Tea", "attachments": [{"text": "Jam"}]}])) == ["tea"]


ANSWERS = [["2023-01-04 10:00", "R_0", "Longer hours"], ["2023-02-06 11:00", "R_1", "More chairs"]]
NAMES, LABELS = ["StartDate", "ResponseId", "Q1"], ["Start Date", "Response ID", "What else?"]
IDS = [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1_TEXT")]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize(
    "under",
    [
        [LABELS, IDS],
        [LABELS, [*IDS[:2], "x"]],
        [LABELS],
        [["Startdatum", "Antwort-ID", "Was noch?"]],
        [IDS],
        [],
    ],
)
def test_qualtrics(saved, name, under):
    corpus = pmikit.read(saved([NAMES, *under, *ANSWERS], name), column="Q1", language="none")
    assert list(corpus.units()) == [["longer", "hours"], ["more", "chairs"]]
    assert corpus.origins.record_numbers[0] == 2 + len(under)
    assert sum(one.count for one in corpus.account.left_out) == len(under)


def test_surveymonkey(saved):
    rows = [
        ["Respondent ID", "Collector ID", "Why?", "Drink?", ""],
        ["", "", "Open-Ended Response", "Tea", "Other (please specify)"],
        ["11", "7", "It is warm", "", "Cocoa"],
    ]
    assert units(saved(rows, "a.csv"), column="Why?") == ["it is warm"]
    assert units(saved(rows, "a.csv"), column="Drink?.Other (please specify)") == ["cocoa"]
    assert units(saved([rows[0], rows[2]], "a.csv"), column="Why?") == ["it is warm"]


@pytest.mark.parametrize("levels", [None, ["group", "field"]])
@pytest.mark.parametrize("index", [None, "id"])
@pytest.mark.parametrize("how", ["a.csv", "no index.csv", "a.xlsx"])
def test_the_levels_of_pandas(tmp_path, how, index, levels):
    names = [("post", "title"), ("post", "body"), ("about", "year")]
    columns = pandas.MultiIndex.from_tuples(names, names=levels)
    frame = pandas.DataFrame([["A", "Strong tea", 1950], ["B", "Weak tea", 1960]], columns=columns)
    frame.index.name, path = index, tmp_path / how
    if how.endswith(".xlsx"):
        frame.to_excel(path)
    else:
        frame.to_csv(path, index=how == "a.csv")
    corpus = pmikit.read(path, column="post.body", language="none")
    assert list(corpus.units()) == [["strong", "tea"], ["weak", "tea"]]
    assert cells(corpus, "about.year") == ["1950", "1960"]


@pytest.mark.parametrize(
    "text",
    [
        "tag,tag,text\nred,hot,Tea\nblue,cold,Milk",
        "tag,tag,year,text\nred,hot,unknown,Tea\nblue,cold,1950,Milk",
        "age,text\ntwelve,Tea\n13,Milk\n14,Jam",
        ",year,text\n,1940,Tea\n1,1950,Milk",
        ",text\n,Tea\n1,Milk",
        "respondent_id,text\n,Tea\n2,Milk",
        "StartDate,ResponseId,text\n,,Tea\n2020-01-01,R_1,Milk",
    ],
)
def test_a_true_first_row_is_kept(text):
    rows = [line.split(",") for line in text.split("\n")]
    assert header_of(rows, merges_cells=False) == (rows[0], 1)


@given(st.lists(st.lists(st.sampled_from(["", "1", "tea", "NA"]), min_size=3, max_size=3)))
def test_under_plain_distinct_names_every_row_is_data(rows):
    assert header_of([["id", "year", "text"], *rows], merges_cells=True)[1] == 1


def test_lists_that_are_far_too_deep_are_refused(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"text": ' + "[" * 600 + '"x"' + "]" * 600 + "}")
    with pytest.raises(PmikitError, match="lists that are over 32 deep"):
        pmikit.read(path)
