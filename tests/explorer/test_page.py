import math
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def settle(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator(".problem")).to_have_count(0)


def test_a_word_its_lines_its_neighbours_and_back(page):
    page.goto("/?word=flour")
    page.click("#collocates [data-key=sugar]")
    expect(page.locator("#lines td mark")).to_have_text(["sugar"] * 5)
    page.click("#space-ppmi [data-key=pan]")
    expect(page.locator("#shared")).to_contain_text("whisk")
    expect(page.locator(".node")).to_have_count(7)
    page.press(".node[data-key=eggs]", "Enter")
    expect(page.locator(".node[data-key=oven]")).to_be_visible()
    page.reload()
    expect(page.locator(".node[data-key=oven]")).to_be_visible()
    page.go_back()
    expect(page.locator(".node")).to_have_count(7)
    page.click("th.context a")
    expect(page.locator("#collocates td a").first).to_have_text("and")
    with page.expect_download() as download:
        page.click("text=Download CSV")
    assert "flour,sugar," in Path(download.value.path()).read_text("utf-8-sig")


def test_search_by_keyboard_and_an_unknown_word(page, errors):
    page.goto("/")
    settle(page)
    page.keyboard.type("/har")
    expect(page.locator("#completions bdi")).to_have_text(["harbour"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("harbour")
    page.keyboard.type("flouur\n")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'flour'")
    assert "404" in errors.pop()
    page.go_back()
    expect(page.locator("#collocates")).to_be_visible()


def test_a_cell_follows_the_sliders_and_the_keys(page):
    page.goto("/?view=table")
    page.locator("[data-key='flour / sugar']").click(force=True)
    pmi = math.log(5 * 720 / (30 * 35))
    expect(page.locator("#cell")).to_contain_text(f"{pmi:.4f} nats")
    page.fill("[name=shift]", "1")
    expect(page.locator("#cell")).to_contain_text(f"{pmi - 1:.4f}")
    expect(page.locator("[aria-label='flour / sugar: 0.23']")).to_have_count(1)
    page.press("[data-key='flour / sugar']", "ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".pair")).to_contain_text("never seen")


def test_a_refit_at_full_width_has_no_error(page):
    page.goto("/?view=model")
    expect(page.locator("#refit")).to_contain_text("bake = flour")
    page.fill("[name=dim]", "23")
    expect(page.locator("#refit .tiles dd")).to_have_text(["0.0000", "0", re.compile(r"0\.\d+")])


def test_pasted_markup_is_text_and_hebrew_runs_right_to_left(page):
    page.goto("/")
    page.click("#paste")
    page.fill("dialog textarea", "the <script>alert(1)</script> cat sat\nהחתול ישב שם\nהכלב ישב שם")
    page.click("dialog .primary")
    page.wait_for_url(re.compile("Pasted"))
    settle(page)
    pasted = page.url
    page.goto(f"{pasted}&word=cat")
    expect(page.locator("#lines")).to_contain_text("<script>alert(1)</script>")
    page.goto(f"{pasted}&word=ישב")
    settle(page)
    before, word = (page.locator(part).first.bounding_box() for part in (".before", ".after b"))
    assert before["x"] > word["x"]


@pytest.mark.parametrize("view", ["word", "table", "model"])
@pytest.mark.parametrize("model", ["Two topics", "Three sentences"])
def test_a_dark_phone(page, model, view):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(f"/?model={model}&view={view}")
    settle(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.click("#theme")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_number_that_rounds_to_zero_has_no_sign(page):
    page.goto("/")
    script = "import('/static/numbers.js').then((n) => [n.fixed(-1e-9), n.fixed(-0.05)])"
    assert page.evaluate(script) == ["0.00", "\N{MINUS SIGN}0.05"]
