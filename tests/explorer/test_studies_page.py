"""The Frequencies, Trends, Keywords and Change views, in a browser."""

import json
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.explorer.test_page import PERIODS, downloaded, downloaded_rows, settle


def agree(page, table):
    """The chosen row, the heading of the lines and their total all give one number."""
    settle(page)
    count = page.locator(f"{table} tr:has([aria-current]) td.count").inner_text()
    expect(page.locator("#lines .hint").first).to_contain_text(f": {count} line")
    expect(page.locator("#lines")).to_contain_text(f" of {count} occurrence")
    return int(count)


def test_queries_are_drawn_and_kept_and_their_lines_follow_the_table(page, errors):
    page.goto(PERIODS + "&view=trends&step=20")
    page.fill("[name=queries]", "broadcast, wire")
    page.click("#trend button.primary")
    page.click("#trend [aria-label='broadcast, 1900: 60']")
    assert agree(page, "#figures") == 60
    page.fill("[name=step]", "10")
    page.press("[name=step]", "Enter")
    assert agree(page, "#figures") == 30
    page.locator("#lines a.value").first.click()
    expect(page.locator("#filter")).to_contain_text("year=1900")
    assert agree(page, "#figures") == 3
    page.click("[aria-label='Remove year=1900']")
    page.click("nav [data-key=lines]")
    page.click("nav [data-key=trends]")
    expect(page.locator("[name=queries]")).to_have_value("broadcast, wire")
    settle(page)
    groups = [int(row["group"]) for row in downloaded_rows(page, "#figures")]
    expect(page.locator("[name=step]")).to_have_attribute("placeholder", f"{groups[2] - groups[0]}")
    page.fill("[name=queries]", "wire wire wire")
    page.press("[name=queries]", "Enter")
    expect(page.locator("#trend .problem")).to_contain_text("matches 'wire wire wire'")
    expect(page.locator("#trend svg")).to_have_count(0)
    errors.clear()


def test_a_keywords_lines_follow_its_group(page):
    page.goto(PERIODS + "&view=keywords&step=20&top=100")
    page.locator("#keywords tr:has-text('1920') [data-key=wire]").click()
    assert agree(page, "#keywords") == 60
    page.fill("[name=step]", "10")
    page.press("[name=step]", "Enter")
    assert agree(page, "#keywords") == 30
    expect(page.locator("#keywords")).to_contain_text("q is the false discovery rate")


def test_a_dictionary_goes_from_view_to_view(page):
    page.goto(PERIODS + "&view=frequencies")
    page.check("[name=groups]")
    page.fill("[name=dictionary]", "<b>radio</b>: wire, broadcast\nfarm: oats")
    page.click("text=Count the groups")
    page.click("#frequencies [data-key='<b>radio</b>']")
    assert agree(page, "#frequencies") == 180
    saved = json.loads(downloaded(page, "text=Download dictionary.json"))
    assert saved == {"<b>radio</b>": ["wire", "broadcast"], "farm": ["oats"]}
    page.locator("text=its words").first.click()
    page.click("#frequencies [data-key=wire]")
    assert agree(page, "#frequencies") == 60
    page.click("nav [data-key=trends]")
    page.check("[name=groups]")
    page.select_option("[name=by]", "position")
    page.click("#figures td.count a >> nth=2")
    expect(page.locator("#lines .hint").first).to_contain_text("10% to 20%")
    count = agree(page, "#figures")
    page.click("text=Read all")
    expect(page.locator("h1")).to_have_text("Lines")
    expect(page.locator("#lines")).to_contain_text(f" of {count} occurrence")
    page.go_back()
    page.fill("[name=dictionary]", "many: " + "wire, " * 2000)
    page.click("text=Count the groups")
    expect(page.locator("#dictionary .problem")).to_contain_text("was not used")


def test_change_opens_on_a_path(page):
    page.goto(PERIODS + "&view=change")
    expect(page.locator("#path .pair")).to_have_text("broadcast")
    expect(page.locator("#path [aria-label^='observed, ']")).to_have_count(4)


@pytest.mark.parametrize(
    ("view", "table"),
    [
        ("frequencies&length=2", "#frequencies"),
        ("trends&chart=dispersion&by=year&step=10&groups=yes&dictionary=a: seed", "#figures"),
    ],
)
def test_the_new_parts_on_a_dark_phone(page, view, table):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{PERIODS}&view={view}")
    if table == "#figures":
        page.locator(".dispersion .mark-rect.role-mark path").first.dispatch_event("click")
    else:
        page.click(f"{table} td.count a")
    expect(page).to_have_url(re.compile("point=|row="))
    assert agree(page, table) > 0
    faults = Axe().run(page).response["violations"]
    assert [f["id"] for f in faults if f["impact"] in ("serious", "critical")] == []
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
