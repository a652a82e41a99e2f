"""The start page, in a real browser."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import pmikit

SOON = {"timeout": 20_000}
TEA = "we drink hot tea with milk\nthey pour green tea at noon\n" * 6


@pytest.fixture(autouse=True)
def _emptied(library):
    yield
    for entry in library.entries():
        library.delete(entry.id)


def added(library, name):
    draft = library.draft()
    (draft.files / "tea.txt").write_text(TEA)
    (draft.files / "scan.png").write_text("x")
    model = pmikit.build(draft.files, language="none", dim=2)
    return library.keep(draft, model, name=name, notes=["a word from the build."])


def test_a_newcomer_is_offered_their_files_and_then_the_teaching_corpora(page, library):
    page.goto("/")
    offered = page.locator("main :is(a, button)")
    expect(offered.first).to_have_text("Open your files", **SOON)
    assert offered.all_inner_texts()[1:3] == ["Paste text", "Two topics"]
    expect(page.locator("#search")).to_be_hidden()
    page.click("text=Three sentences")
    expect(page.locator("#corpus")).to_have_value("Three sentences")
    page.go_back()
    expect(page.locator("#welcome")).to_be_visible()


def test_a_corpus_is_renamed_downloaded_deleted_and_brought_back(page, library, tmp_path, errors):
    entry, name = added(library, "Letters"), "<i>Thé</i> & co"
    page.goto("/")
    page.click(".corpus >> text=Rename")
    page.keyboard.type(name)
    page.keyboard.press("Enter")
    expect(page.locator(".corpus h3")).to_have_text(name)
    expect(page.locator(".corpus >> text=Rename")).to_be_focused()
    with page.expect_download() as download:
        page.click(".corpus >> text=Download")
    download.value.save_as(saved := Path(tmp_path, download.value.suggested_filename))

    page.click(".corpus >> text=Delete")
    page.keyboard.press("Enter")  # which is on Cancel
    expect(page.locator(".asking")).to_have_count(0)
    assert entry.folder.exists()
    page.click(".corpus >> text=Delete")
    page.click(".asking .danger")
    expect(page.locator(".corpus")).to_have_count(0)
    assert not entry.folder.exists()

    page.click("text=Open your files")
    page.set_input_files("#uploading [type=file] >> nth=0", saved)
    expect(page.locator("#corpus option:checked")).to_have_text(name, **SOON)
    page.fill("#search input", "tea")
    page.keyboard.press("Enter")
    expect(page.locator("#lines .line")).to_have_count(12, **SOON)

    page.goto(f"/?model={entry.id}")
    expect(page.locator(".problem")).to_contain_text("It was deleted")
    assert all("404" in error for error in errors)
    errors.clear()


def test_the_notes_stay_in_reach_and_other_tabs_are_followed(page, library):
    entry = added(library, "Letters")
    page.goto(f"/?model={entry.id}&word=tea")
    page.click("nav >> text=Lines")
    page.click("#notes summary")
    expect(page.locator("#notes li")).to_have_text([re.compile(r"scan\.png"), re.compile("A word")])
    library.rename(entry.id, "Diaries")
    page.evaluate("new BroadcastChannel('library').postMessage(null)")  # as another tab does
    expect(page.locator("#corpus option:checked")).to_have_text("Diaries")


def test_on_a_dark_phone_and_by_axe(page, library):
    added(library, "Letters" * 20)
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    page.goto("/")
    page.click(".corpus summary")
    assert [fault["id"] for fault in Axe().run(page).response["violations"]] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
