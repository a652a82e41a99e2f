import socket
import threading

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.explorer.app import QUESTIONS, make_app
from pmikit.explorer.jobs import Job, StoppedError
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.parameters import split_labels
from pmikit.runtime.report import progress


def admitted(cache, *names):
    headers = {"authorization": "Bearer sesame"}
    return TestClient(make_app(cache, "sesame", names), "http://127.0.0.1", headers=headers)


def client_of(models, *names):
    return admitted(ModelCache(models), *names)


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


def test_a_word_has_as_many_occurrences_as_lines_where_phrases_are_joined():
    corpus = pmikit.Corpus.from_texts(["my new card is here", "the card is new", "a new card"])
    joined = pmikit.PhraseList([("new", "card")]).join(corpus)
    client = client_of({"cards": pmikit.build(joined, min_count=1, vectors=False)})
    for word, count, tokens in (("card", 3, 12), ("new_card", 2, 10)):
        found = client.get(f"/api/word?word={word}").json()
        assert (
            found["occurrences"] == client.get(f"/api/lines?word={word}").json()["total"] == count
        )
        assert found["per_million"] == pytest.approx(1e6 * count / tokens)


def test_a_line_opens_its_passage():
    corpus = pmikit.Corpus.from_texts(["Hello.\n\nIt rained. We had tea.\n\nBye."], unit="sentence")
    client = client_of({"letter": pmikit.build(corpus, min_count=1, vectors=False)})
    at = client.get("/api/lines?word=had").json()["rows"][0]["position"]
    opened = client.get(f"/api/passage?at={at}").json()
    assert opened == {"before": "It rained. We ", "after": "had tea."}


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


def test_long_work_reports_its_progress_blocks_nothing_and_can_be_stopped(client, monkeypatch):
    steps = threading.Semaphore(0)

    def slow(served, params):
        with progress("Shuffling", 4) as advance:
            for _ in range(4):
                advance(1)
                steps.acquire()

    monkeypatch.setitem(QUESTIONS, "change", slow)
    again = {"x-pmikit-asks-again": "yes"}
    while (waiting := client.get("/api/change", headers=again).json())["share"] != 0.25:
        pass
    assert waiting["waiting"] == "Working. Shuffling."
    assert client.get("/api/word?word=flour").json()["count"] == 6
    job = Job(lambda: slow(None, None), "", {})
    job.cancel()
    steps.release(8)
    with pytest.raises(StoppedError):
        job.result(None)


def test_rare_words_and_typed_forms_have_lines():
    corpus = pmikit.Corpus.from_texts(["the U.S. is well-known"] * 5 + ["the rare"])
    client = client_of({"m": pmikit.build(corpus, vectors=False)})
    found = [
        client.get("/api/word", params={"word": w}).json() for w in ("U.S.", "well-known", "rare")
    ]
    assert [(one["occurrences"], bool(one["rare"])) for one in found] == [(5, 0), (5, 0), (1, 1)]


def test_a_refit_counts_at_its_own_window_and_names_groups_it_cannot_use(client):
    groups = "a: flour sugar eggs\nb: sail mast rope\nc: zzz\nd: oven\ne:"
    found = client.get("/api/refit", params={"window": 1, "groups": groups}).json()
    notes = " ".join(note["text"] for note in found["notes"])
    assert "no known word: c, e" in notes and "within it: d" in notes
    model = pmikit.build(
        pmikit.examples.two_topics(), recipe="textbook", alpha=0.75, dim=4, window=1
    )
    usable = {"a": ["flour", "sugar", "eggs"], "b": ["sail", "mast", "rope"], "d": ["oven"]}
    assert found["verdict"] == model.separation(usable).caption


def test_each_step_of_a_smoothed_cell_can_be_checked(client):
    asked = "/api/cell?model=Three sentences&word=the&context=cat&add=0.5&alpha=0.5"
    steps = dict(client.get(asked).json()["arithmetic"])
    # The columns' totals are 3, 4, 2, 2 and 1.
    powers = sum((total + 2.5) ** 0.5 for total in (3, 4, 2, 2, 1))
    assert steps["smoothed total"] == "12 + 0.5 x 25 cells = 24.5"
    assert steps["P(context)"] == f"{6.5**0.5:.6g} / {powers:.6g} = {6.5**0.5 / powers:.4g}"
