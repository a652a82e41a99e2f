import socket

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.explorer.app import make_app
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.parameters import split_labels


def client_of(models, *names):
    return TestClient(make_app(ModelCache(models), names), base_url="http://127.0.0.1")


@pytest.fixture(scope="module")
def client():
    return client_of(None, "class.example")


def test_a_cell_is_the_one_worked_out_by_hand(client):
    cell = client.get("/api/cell?model=Three sentences&word=the&context=cat").json()
    assert [cell[n] for n in ("count", "word_total", "context_total", "total")] == [2, 3, 4, 12]
    assert cell["ratio"] == pytest.approx(2)


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/word?word=flouur", 404, "'flour'"),
        ("/api/word", 400, "word"),
        ("/api/about?model=other", 404, "no model"),
        ("/api/collocates?word=flour&top=1001", 400, "1,000"),
        ("/api/collocates?word=flour&measure=best", 400, "measure"),
        ("/api/cell?word=flour&context=pan&alpha=nan", 400, "\u03b1 must be"),
        ("/api/collocates?word=flour&min_pair_count=-1", 400, "Min. count must be"),
        ("/api/collocates?word=flour&window=0", 400, "Span must be"),
        ("/api/neighbours?word=flour&space=x", 400, "space"),
        ("/api/chart", 400, "chart"),
        ("/api/refit?groups=pyproject.toml", 400, "two groups"),
        ("/api/word?word=" + "a" * 9000, 414, "8,000"),
        ("/static/..%2Fapp.py", 404, "no such"),
        ("/api/other", 404, "no such"),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_bad_request_names_its_cause(client, path, status, cause):
    response = client.get(path)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_only_known_hosts_and_the_page_itself_are_answered(client):
    hosts = {"localhost:1": 200, "[::1]:1": 200, "class.example": 200, "other.example": 400}
    assert {h: client.get("/", headers={"host": h}).status_code for h in hosts} == hosts
    foreign = {"origin": "http://other.example"}
    assert client.post("/api/paste", content="a b", headers=foreign).status_code == 403


def test_pasted_text_is_checked_and_capped(client):
    bodies = [b"", b"\xff", b"a " * 50_001, b"a" * 500_000]
    statuses = [client.post("/api/paste", content=body).status_code for body in bodies]
    assert statuses == [400, 400, 413, 413]


def test_a_table_has_defused_csv_and_no_lines():
    counts = pmikit.Counts.from_table([[2, 1], [1, 3]], words=["a", "b"], contexts=["=1+1", "c"])
    client = client_of({"table": pmikit.build(counts, vectors=False)})
    assert client.get("/api/ready").json() == {"ready": True}
    assert "a,'=1+1," in client.get("/api/collocates.csv?word=a").text
    assert client.get("/api/about").json()["has_corpus"] is False
    assert "needs the text" in client.get("/api/lines?word=a").json()["error"]
    assert client.post("/api/paste", content="a b").status_code == 400


def test_a_taken_port(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is already in use" in cli("explore", "--port", port).error


@pytest.fixture(scope="module")
def shop():
    """Words with spaces and commas in them, against many contexts that are not words."""
    words = ["whole milk", "sour cream", "1,000", "soda"]
    cells = [[1 + (row * column) % 5 for column in range(70)] for row in range(1, 5)]
    counts = pmikit.Counts.from_table(cells, words=words, contexts=[f"c{n}" for n in range(70)])
    return client_of({"shop": pmikit.build(counts, dim=3)})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("whole milk,soda", ["whole milk", "soda"]),
        (" whole milk, 1,000, ", ["whole milk", "1,000"]),
        ("1,000 soda", ["1,000", "soda"]),
        ("soda other,more", ["soda", "other", "more"]),
    ],
)
def test_a_list_keeps_its_labels_whole(text, expected):
    counts = pmikit.Counts.from_table([[1], [2], [3]], words=["whole milk", "1,000", "soda"])
    assert split_labels(text, counts.words) == expected


def test_groups_may_hold_words_with_spaces(shop):
    groups = "dairy: whole milk, sour cream\nrest: soda, 1,000"
    assert "gap" in shop.get("/api/refit", params={"groups": groups}).json()


def test_contexts_that_are_not_words(shop):
    assert "is a context" in shop.get("/api/word?word=c1").json()["error"]
    assert shop.get("/api/network?word=c1").json()["rows"] == []
    rows = shop.get("/api/axes?word=soda").json()["words"]
    assert rows == ["soda", "whole milk", "sour cream", "1,000"]
