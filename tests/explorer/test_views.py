"""The Word, Lines, Senses, Table, Model and Meaning views: what is said is what is shown."""

import csv
import io
import math
import re
from pathlib import Path

import pytest
from made_files import pdf
from playwright.sync_api import expect
from starlette.testclient import TestClient

import pmikit
from pmikit.explorer import text_views
from pmikit.explorer.app import make_app
from pmikit.explorer.model_cache import ModelCache

expect.set_options(timeout=20_000)
PERIODS = "/?model=Two periods"
TRIPS = ["She went to Wales, and he has gone too.", "They go every year, and go far."] * 3
STORY = (
    "She went to Wales in the spring, and her brother has gone there too.\n"
    "They go every year to see the mountains, and they go far into the valleys.\n"
    "The weather is often wet, but the people of the villages are always kind to them."
)


def client_of(model):
    app = make_app(ModelCache({"m": model}), "sesame")
    return TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})


@pytest.fixture(scope="module")
def periods():
    return client_of(pmikit.build(pmikit.examples.two_periods(), dim=8))


@pytest.fixture(scope="module")
def trips():
    """A model with lemmas, a rare word, no vectors, and too many words to show them all."""
    texts = [*TRIPS, "A zebra.", *[" ".join(f"w{n}" for n in range(80))] * 2]
    corpus = pmikit.Corpus.from_texts(texts, language="en")
    return client_of(pmikit.build(corpus, min_count=2, vectors=False))


def test_no_function_word_is_offered_to_start_from():
    corpus = pmikit.Corpus.from_texts(
        ["She had been in the old mill, and he had too."] * 5, language="en"
    )
    about = client_of(pmikit.build(corpus, vectors=False)).get("/api/about").json()
    assert sorted(about["suggestions"]) == ["mill", "old"]


def test_the_pages_and_the_download_of_a_sense_hold_each_line_once(periods, monkeypatch):
    monkeypatch.setattr(text_views, "DOWNLOADED_AT_ONCE", 25)
    every = {
        row["position"] for row in periods.get("/api/lines?word=broadcast&top=200").json()["rows"]
    }
    seen = []
    for row in periods.get("/api/senses?word=broadcast").json()["rows"]:
        asked = f"word=broadcast&sense={row['sense']}"
        pages = [periods.get(f"/api/lines?{asked}&top=40&skip={n}").json() for n in (0, 40, 80)]
        paged = [line["position"] for page in pages for line in page["rows"]]
        saved = csv.DictReader(io.StringIO(periods.get(f"/api/lines.csv?{asked}").text))
        assert paged == [int(line["position"]) for line in saved]
        assert len(paged) == row["count"] == pages[0]["total"]
        assert paged[:4] == [line["position"] for line in row["lines"]]
        seen += paged
    assert sorted(seen) == sorted(every)
    assert "no sense 9" in periods.get("/api/lines?word=broadcast&sense=9").json()["error"]


def test_a_score_is_explained_even_after_it_left_the_list(periods):
    last = periods.get("/api/collocates?word=seed&measure=t&top=1000").json()["rows"][-1]
    found = periods.get(f"/api/score?word=seed&measure=t&top=1&context={last['context']}").json()
    score = (last["count"] - last["expected"]) / math.sqrt(last["count"])
    assert found["steps"][-1][1].endswith(f" = {score:.6g}")
    assert "no collocate" in periods.get("/api/score?word=seed&context=zebra").json()["error"]


def test_a_rare_word_does_not_stop_the_table(trips):
    alone = trips.get("/api/axes?word=zebra").json()
    assert "zebra" in alone["notes"][0]["text"] and "and" in alone["words"]
    typed = trips.get("/api/axes?words=zebra,wales").json()
    assert "notes" not in typed and typed["contexts"][0] == "wales"


def test_a_form_leads_to_its_lemma_and_back(trips):
    for asked in ("word=went", "word=go&layer=lemma"):
        found = trips.get(f"/api/forms?{asked}").json()
        assert {row["word"]: row["count"] for row in found["rows"]} == {
            "go": 6,
            "went": 3,
            "gone": 3,
        }
    found = trips.get("/api/word?word=went&layer=lemma").json()
    assert (found["word"], found["occurrences"]) == ("go", 12)


def test_a_form_that_is_a_lemma_by_one_slip_leads_to_its_usual_lemma(tmp_path):
    rows = (f"1\tis\t{lemma}\tAUX\t_\t_\t0\troot\t_\t_\n" for lemma in ("be", "be", "is"))
    other = "2\tit\tit\tPRON\t_\t_\t1\tnsubj\t_\t_\n\n"
    (tmp_path / "a.conllu").write_text("".join(row + other for row in rows))
    client = client_of(pmikit.build(tmp_path / "a.conllu", min_count=2, vectors=False))
    assert client.get("/api/word?word=is&layer=lemma").json()["word"] == "be"


@pytest.mark.parametrize(
    ("query", "is_phrase"),
    [("every year", True), ("year", False), ("every *", False), ('"every" []', False)],
)
def test_only_plain_words_in_a_row_are_a_phrase(trips, query, is_phrase):
    assert trips.get("/api/word", params={"word": query}).json()["phrase"] is is_phrase


@pytest.mark.parametrize("layer", ["", "lemma"])
def test_a_model_with_no_vectors_is_searched_and_its_matches_marked(trips, layer):
    (marked,) = trips.get(f"/api/search?text=w79&top=1&layer={layer}").json()["marked"]
    for pieces in marked.values():
        assert [piece for piece in pieces if piece[1]] == [["w79", "matched"]]
    short, whole = ("".join(text for text, _ in marked[name]) for name in ("short", "whole"))
    assert short.startswith("...") and whole == " ".join(f"w{n}" for n in range(80))


@pytest.mark.parametrize("name", ["a.pdf", "a.csv"])
def test_a_passage_has_plain_line_ends(tmp_path, name):
    lines = ["The first line of a para-", "graph goes on here, and", "then ends."]
    content = pdf(lines) if name == "a.pdf" else 'text\n"{}\r\n{}\r\n{}"\n'.format(*lines)
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    client = client_of(pmikit.build(tmp_path / name, min_count=1, vectors=False))
    assert client.get("/api/passage?at=0").json()["after"] == "\n".join(lines)


def saved_rows(page, selector):
    with page.expect_download() as download:
        page.locator(selector).first.click()
    return list(csv.DictReader(Path(download.value.path()).read_text("utf-8-sig").splitlines()))


def test_a_senses_count_opens_that_many_lines_in_any_group(page):
    page.goto(PERIODS + "&view=senses&word=broadcast&senses=2&by=year&step=10")
    page.click("[data-key='sense 1']")
    expect(page.locator("#lines")).to_contain_text("1 to 50 of 60")
    assert len(saved_rows(page, "#lines >> text=All lines as CSV")) == 60
    page.locator("#shares td a:has(.bar)").first.click()
    expect(page.locator("#lines")).to_contain_text("1 to 30 of 30")
    expect(page.locator(".sense:has(#lines) h2")).to_contain_text("30 occurrences")
    page.fill("[name=step]", "7")  # no group starts where that one did
    page.keyboard.press("Enter")
    expect(page.locator("#lines")).to_contain_text("of 60")
    expect(page.locator("#senses")).not_to_contain_text("Only the lines")


def test_all_lines_are_saved_beside_a_sample(page):
    page.goto(PERIODS + "&view=lines&word=broadcast&sample=yes")
    assert len(saved_rows(page, "text=All lines as CSV")) == 120
    sample = [row["left"] for row in saved_rows(page, "text=This sample as CSV")]
    assert sample == [text.strip() for text in page.locator(".before").all_text_contents()]


def test_the_model_under_a_filter_has_the_sizes_of_the_subcorpus(page):
    corpus = pmikit.examples.two_periods()
    part = pmikit.build(corpus, vectors=False).where("year<1920").info().tokens
    page.goto(PERIODS + "&view=model&where=year<1920")
    expect(page.locator(".heading")).to_contain_text(f"{part:,} of {corpus.token_count:,} tokens")


def test_a_score_shows_its_own_arithmetic_and_its_lines_are_a_few_keys_away(page):
    page.goto("/?word=flour")
    page.locator("#collocates td a").first.focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    score = float(page.locator("#collocates td.score").nth(1).inner_text())
    result = page.locator("#arithmetic dd").last
    expect(result).to_contain_text("14 + log2(")
    assert float(result.inner_text().split(" = ")[-1]) == pytest.approx(score, abs=0.05)
    expect(page.locator("#collocates [aria-current]")).to_have_count(1)
    for _ in range(3):
        page.keyboard.press("Tab")
    expect(page.locator("#lines :focus")).to_have_count(1)
    page.select_option("[name=measure]", "t")
    expect(result).to_contain_text("(O - E) / sqrt(O)")


def test_a_network_is_whole_on_screen_and_saves_what_is_drawn(page):
    page.set_viewport_size({"width": 1010, "height": 720})  # the narrowest with two columns
    page.goto("/?word=flour&grown=pan%09sugar%09eggs%09oven%09the%09we%09mast")  # mast is cut off
    expect(page.locator(".node[data-key=oven]")).to_be_visible()
    titles = page.locator(".edge title").all_text_contents()
    rows = saved_rows(page, "#network >> text=Download CSV")
    assert [f"{row['word']} / {row['context']}" for row in rows] == [
        t.split(":")[0] for t in titles
    ]
    half = page.locator("#collocates .panel").bounding_box()["width"]
    assert float(page.locator(".network").get_attribute("width")) > half
    assert page.locator("#network .scroll").evaluate("(one) => one.scrollWidth <= one.clientWidth")


def test_a_phrase_has_neighbours(page):
    page.goto(PERIODS + "&word=seed oats")
    page.locator("#space-svd td a").first.click()
    expect(page.locator("#shared tbody tr").first).to_be_visible()
    expect(page.locator(".problem")).to_have_count(0)


def test_a_sketch_on_a_phone_breaks_no_word(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/?view=sketch&model=A small treebank&word=drink&other=make")
    expect(page.locator("#sketch td").first).to_be_visible()
    broken = """(all) => all.filter((one) => !one.textContent.includes(" ")
        && one.getClientRects().length > 1).map((one) => one.textContent)"""
    assert page.locator("#sketch table bdi").evaluate_all(broken) == []
    assert page.locator("#sketch td.wording").first.bounding_box()["width"] > 250


def test_lemmas_are_one_click_away(page):
    page.goto("/")
    page.locator("#paste").click()
    page.fill("#pasting textarea", STORY)
    page.click("#pasting .primary")
    page.wait_for_url(re.compile("model="))
    page.goto(page.url + "&word=went")
    expect(page.locator("#forms")).to_contain_text("the lemma go (4 occurrences)")
    page.get_by_label("Lemmas").check()
    expect(page.locator("h1")).to_have_text("go")
    expect(page.locator(".line b")).to_have_text(["went", "gone", "go", "go"])
    page.click("#forms >> text=gone")
    expect(page.get_by_label("Lemmas")).not_to_be_checked()
    expect(page.locator(".line b")).to_have_text(["gone"])


def test_a_search_marks_the_words_of_the_query(page):
    page.goto(PERIODS + "&view=meaning&text=oats&top=5")
    expect(page.locator(".passages mark:not(.near)")).to_have_text([re.compile("^[Oo]ats$")] * 5)
