import csv
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

expect.set_options(timeout=20_000)


def settle(page):
    expect(page.locator("h1")).to_be_visible()
    expect(page.locator("[aria-busy]")).to_have_count(0)
    expect(page.locator(".problem")).to_have_count(0)


def downloaded(page, selector):
    with page.expect_download() as download:
        page.locator(selector).first.click()
    return Path(download.value.path()).read_bytes()


def downloaded_rows(page, within, label="Download CSV"):
    return list(
        csv.DictReader(
            downloaded(page, f"{within} >> text={label}").decode("utf-8-sig").splitlines()
        )
    )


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
    page.click("#collocates th.context a")
    expect(page.locator("#collocates td a").first).to_have_text("and")
    shown = page.locator("#collocates td.context a").all_inner_texts()
    assert [row["context"] for row in downloaded_rows(page, "#collocates")] == shown


def test_search_by_keyboard_and_an_unknown_word(page, errors):
    page.goto("/?view=word")
    settle(page)
    page.keyboard.type("/har")
    expect(page.locator("#completions bdi")).to_have_text(["harbour"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("harbour")
    page.keyboard.type("flouur\n")
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'flour'")
    assert "404" in errors.pop()
    page.click(".problem >> text=flour")
    expect(page.locator("h1")).to_have_text("flour")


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
    page.fill(
        "#pasting textarea",
        "the &lt;script>alert(1)&lt;/script> cat sat\nהחתול ישב שם\nהכלב ישב שם",
    )
    page.click("#pasting .primary")
    page.wait_for_url(re.compile("Pasted"))
    settle(page)
    pasted = page.url
    page.goto(f"{pasted}&word=cat")
    expect(page.locator("#lines")).to_contain_text("<script>alert(1)</script>")
    page.goto(f"{pasted}&word=ישב")
    settle(page)
    before, word = (page.locator(part).first.bounding_box() for part in (".before", ".after b"))
    assert before["x"] > word["x"]


PERIODS = "/?model=Two periods"
VIEWS = [
    "/?model=Three sentences",
    "/?word=flour&context=pan&other=sugar&shared=eggs&shown=score",
    "/?view=table&row=flour&column=pan",
    "/?view=model",
    "/?view=sketch&model=A small treebank&word=drink&other=make",
    PERIODS + "&view=lines&word=seed *&where=year>1910",
    PERIODS + "&view=senses&word=broadcast&by=year&step=20&group=1900&sense=1",
    PERIODS + "&view=trends&word=wire",
    PERIODS + "&view=keywords",
    PERIODS + "&view=change&row=broadcast",
    PERIODS + "&view=meaning&text=oats&a=sow&b=seed&c=news&low=sow&high=news,voice&words=oats",
]


@pytest.mark.parametrize("view", VIEWS)
def test_on_a_dark_phone_and_by_axe(page, view):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(view)
    settle(page)
    faults = Axe().run(page).response["violations"]
    assert [f["id"] for f in faults if f["impact"] in ("serious", "critical")] == []
    for mark in page.locator(".line mark").all()[:3]:
        assert 0 <= mark.bounding_box()["x"] < 360
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    page.click("#theme")
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_number_that_rounds_to_zero_has_no_sign(page):
    page.goto("/")
    script = "import('/static/numbers.js').then((n) => [n.fixed(-1e-9), n.fixed(-0.05)])"
    assert page.evaluate(script) == ["0.00", "\N{MINUS SIGN}0.05"]


def test_every_line_can_be_reached_filtered_and_downloaded(page, errors):
    page.goto(PERIODS + "&view=lines&word=broadcast")
    page.locator("[data-key=Last]").first.click()
    expect(page.locator("#lines")).to_contain_text("101 to 120 of 120")
    assert len(downloaded_rows(page, "#lines", "All lines as CSV")) == 120
    page.locator(".line button").last.press("Enter")
    expect(page.locator("blockquote")).to_contain_text("Wire.")
    page.locator(".line .value").last.click()
    expect(page.locator(".line")).to_have_count(3)
    page.click("nav >> text=Word")
    expect(page.locator(".heading")).to_contain_text("3 occurrences")
    page.click("[aria-label='Remove year=1939']")
    page.click("#filter summary")
    page.fill("[name='year>=']", "1930")
    page.keyboard.press("Enter")
    expect(page.locator(".heading")).to_contain_text("30 occurrences")
    page.wait_for_load_state("networkidle")
    errors[:] = [error for error in errors if "400" not in error]  # too few lines for neighbours


def test_lines_are_sorted_by_two_keys_and_shown_in_their_sentences(page):
    page.goto(PERIODS + "&view=lines&word=broadcast")
    page.select_option("[name=sort]", "-year")
    page.select_option("[name=then]", "R1")
    page.get_by_label("Whole sentences").check()
    expect(page.locator("#lines .lines:not(.aligned)")).to_be_visible()
    rows = downloaded_rows(page, "#lines", "All lines as CSV")
    keys = [
        (-int(row["columns.year"]), re.findall(r"\w+", row["right"].lower())[:1]) for row in rows
    ]
    assert len(keys) == 120 and keys == sorted(keys, key=lambda key: (key[0], not key[1], key[1]))


def test_the_rest_and_a_match_have_as_many_lines_as_their_rows_say(page):
    page.goto(PERIODS + "&view=keywords&where=year>=1930%0Ayear<1945&min=1&top=1000")
    against = page.locator("#keywords td.count_against a").first
    count = against.inner_text()
    against.click()
    expect(page.locator("#filter")).to_contain_text("not(year>=1930 and year<1945)")
    expect(page.locator("#lines")).to_contain_text(f"of {count} occurrence")
    page.goto(PERIODS + '&view=lines&word="[A-Z].*"')
    row = page.locator("#matches td.count a").first
    count = row.inner_text()
    row.click()
    expect(page.locator("#lines")).to_contain_text(f"of {count} occurrence")
    page.goto(PERIODS + "&view=trends&queries=broadcast%0Abraodcast")
    expect(page.locator("#trend")).to_contain_text("braodcast")
    expect(page.locator("#trend svg")).to_be_visible()


def test_the_legend_keeps_its_colours_when_the_address_moves(page):
    page.goto("/?view=table")
    before = page.url
    page.locator(".mark-rect.role-mark > path").nth(1).press("Enter")
    expect(page).not_to_have_url(before)
    assert page.locator("[fill^='url(']").first.get_attribute("fill").startswith("url(#")


def test_only_the_token_is_marked_and_a_list_keeps_its_place(page):
    page.goto("/")
    page.click("#paste")
    page.fill(
        "#pasting textarea", "😀 other the mother x " + "\nx ".join(f"w{n}" for n in range(40))
    )
    page.click("#pasting .primary")
    page.wait_for_url(re.compile("Pasted"))
    page.goto(f"{page.url}&word=x&context=the&top=100")
    expect(page.locator("#lines .before")).to_have_text("😀 other the mother")
    assert (
        page.locator("#lines .before mark").evaluate("(m) => m.previousSibling.data") == "😀 other "
    )
    page.locator("#collocates td.context a").last.click()
    expect(page.locator("#collocates tr:last-child [aria-current]")).to_be_in_viewport()


def test_a_grown_network_has_no_overlap_and_the_map_takes_the_keyboard(page):
    page.goto("/?word=flour&grown=sugar%09pan%09eggs%09oven%09the%09we")
    settle(page)
    boxes = [node.bounding_box() for node in page.locator(".node rect").all()]
    for n, a in enumerate(boxes):
        for b in boxes[:n]:
            assert abs(a["y"] - b["y"]) > 24 or not -b["width"] < b["x"] - a["x"] < a["width"]
    assert "sugar" in "".join(
        ElementTree.fromstring(downloaded(page, "#network >> text=SVG")).itertext()
    )
    assert downloaded(page, "#map >> text=PNG").startswith(b"\x89PNG")
    page.press("#map [role=link][tabindex='0']", "ArrowRight")
    name = page.evaluate("document.activeElement.dataset.key")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(name)


def test_a_table_with_a_misspelt_word_has_a_note_and_a_legend(page):
    page.goto("/?view=table&words=flour,suggar&contexts=pan,eggs")
    expect(page.locator(".role-legend")).to_contain_text("PPMI")
    page.click("[role=note] >> text=sugar")
    expect(page.locator("[data-key='sugar / pan']")).to_have_count(1)


@pytest.mark.parametrize(
    ("view", "chosen", "lines"),
    [
        (PERIODS + "&view=trends&word=wire&step=20", "#trend [role=link] >> nth=1", 60),
        (PERIODS + "&view=keywords&where=year>=1920", "#keywords [data-key=wire]", 60),
        (PERIODS + "&view=change&where=year>=1930&row=broadcast", "#path h3 a >> nth=1", 90),
        ("/?view=sketch&model=A small treebank&word=drink", "[data-key='tea count']", 4),
        ("/?word=s*", "#collocates [data-key='eggs count']", 7),
    ],
)
def test_a_number_leads_to_as_many_lines(page, view, chosen, lines):
    page.goto(view)
    settle(page)
    page.locator(chosen).press("Enter")
    expect(page.locator("#lines")).to_contain_text(f" of {lines} occurrences")


def test_an_opening_quotation_mark_clings_to_the_match(page):
    page.goto("/?view=model")
    written = page.evaluate(
        """async (lefts) => {
            const source = performance.getEntriesByType("resource").map((one) => one.name)
                .find((name) => name.endsWith("/lines.js"));
            const { lineTable } = await import(source);
            return lefts.map((left) =>
                lineTable([{ left, match: "Yes", right: "", columns: {} }]).textContent);
        }""",
        ['He said, "', '"No."', "He said"],
    )
    assert written == ['He said, "Yes', '"No." Yes', "He said Yes"]
