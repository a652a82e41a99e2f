import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from made_files import workbook
from playwright.sync_api import expect

import pmikit

expect.set_options(timeout=20_000)


@pytest.fixture
def dialog(page, library):
    for entry in library.entries():
        library.delete(entry.id)
    page.goto("/")
    page.get_by_role("button", name="Open your files").click()
    return page.locator("#uploading")


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def choose(dialog, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    dialog.get_by_label("Your files").set_input_files(file)


def drop(page, path):
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for type in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": type, "x": 300, "y": 300, "data": data})


def shows(dialog, *units):
    expect(dialog.locator("#preview:not([aria-busy]) .units li")).to_have_text(list(units))


def built(dialog, library):
    dialog.locator(".primary").click()
    dialog.page.wait_for_url(re.compile("model="))
    (entry,) = library.entries()
    assert entry.id in dialog.page.url
    return entry, pmikit.load(entry.model)


def test_a_folder_is_built_added_to_and_rebuilt(page, dialog, library, tmp_path):
    files = {
        "1790s/notes.txt": "Tea, tea, tea!",
        "1800s/notes.txt": "Tea or tea.",
        "1800s/<b>draft.txt": "No more.",
        "broken.docx": "cut off",
        "a scan.jpg": b"\xff\xd8",
        "catalogue.csv": "file,place\n1790s/notes.txt,Bath\n1800s/notes.txt,York\n",
    }
    folder = written(tmp_path / "letters", files)
    dialog.get_by_label("Your folder").set_input_files(folder)
    expect(dialog.locator("li", has_text="a scan.jpg")).to_contain_text("skipped: an image")
    expect(dialog.locator(".problem")).to_contain_text("1 file cannot be read")
    dialog.locator(".primary").click()  # a build that fails leaves the list and the offer
    expect(dialog.locator(".problem")).to_contain_text('this file, tick "Skip what cannot be read"')
    expect(dialog.locator("li", has_text="a scan.jpg")).to_contain_text("skipped: an image")
    expect(dialog.locator(".offer")).to_be_visible()
    dialog.get_by_label("broken.docx").uncheck()
    expect(dialog.locator(".problem")).to_have_count(0)
    dialog.get_by_label("1800s/<b>draft.txt").uncheck()
    shows(dialog, "tea tea tea", "tea or tea")
    dialog.get_by_role("button", name="Use it as the catalogue").click()
    expect(dialog.locator("#preview")).to_contain_text("Columns: place")
    entry, model = built(dialog, library)
    assert entry.name == "letters"
    assert {line.source for line in model.where("place=York").concordance("tea")} == {
        "1800s/notes.txt"
    }

    page.goto("/")
    page.get_by_role("button", name="Add files").click()
    shows(dialog, "tea tea tea", "tea or tea")
    dialog.get_by_label("Your folder").set_input_files(written(folder, {"late.txt": "Tea time."}))
    expect(dialog.locator("summary").first).to_have_text("7 files, 1 new, 1 skipped, 2 left out")
    assert built(dialog, library)[1].corpus.token_count == 8

    page.goto("/")
    page.get_by_role("button", name="Rebuild").click()
    drop(page, folder)
    expect(dialog.locator("footer")).to_contain_text("No files were taken")
    dialog.get_by_label("1800s/<b>draft.txt").check()
    dialog.get_by_label("Keep capitals").check()
    dialog.get_by_label("Min. count").fill("1")
    rebuilt, model = built(dialog, library)
    assert (rebuilt.id, model.corpus.token_count) == (entry.id, 10)
    assert {"Tea", "tea"} <= set(model.corpus.words)


def test_a_folder_that_is_chosen_again_brings_its_corrections(page, dialog, library, tmp_path):
    files = {
        "old/a.txt": b"Un caf\xe9 noir" + b" tea or milk" * 5,
        "list.csv": "file,place\na.txt,Bath\n",
    }
    dialog.get_by_label("Your folder").set_input_files(folder := written(tmp_path / "box", files))
    dialog.get_by_label("Encoding of old/a.txt").select_option("cp1252")
    dialog.get_by_role("button", name="Use it as the catalogue").click()
    built(dialog, library)
    page.get_by_role("button", name="Add files").click()
    written(
        folder,
        {"old/a.txt": "Un thé vert" + " tea or milk" * 5, "list.csv": "file,place\na.txt,York\n"},
    )
    drop(page, folder)  # while the dialog is still opening
    expect(dialog).to_contain_text("2 files had changed")
    shows(dialog, "un thé vert" + " tea or milk" * 5)
    dialog.locator(".primary").click()
    expect(dialog).to_have_count(0)
    model = pmikit.load(library.entries()[0].model)
    assert [line.source for line in model.where("place=York").concordance("un")] == ["old/a.txt"]


def test_no_setting_carries_over_to_the_next_files(dialog):
    choose(dialog, "old.txt", b"Un caf\xe9 noir")
    dialog.get_by_label("Encoding of old.txt").select_option("cp1252")
    shows(dialog, "un café noir")
    dialog.get_by_text("More settings").click()
    dialog.get_by_label("Keep capitals").check()
    shows(dialog, "Un café noir")
    choose(dialog, "old.txt", "Un thé vert".encode())
    shows(dialog, "un thé vert")
    expect(dialog.locator(".field > span:visible, .box:visible")).to_have_text(["Name", "Language"])


def test_a_sheet_and_columns_with_commas_on_a_dark_phone(page, dialog, library, tmp_path):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    head = ["id", "place, as written", "said, in full"]
    sheets = {"Asked": [head, [1, "Bath", "More tea?"]], "Told": [head, [2, "York", "Weak tea."]]}
    dialog.get_by_label("Your files").set_input_files(workbook(tmp_path / "talks.xlsx", sheets))
    dialog.get_by_label("Sheet").select_option("Told")
    dialog.get_by_label("Text column").select_option("said, in full")
    shows(dialog, "weak tea")
    dialog.get_by_label("id", exact=True).uncheck()
    dialog.locator(".primary").click()
    expect(dialog.locator(".problem")).to_contain_text("Min. count")
    dialog.get_by_label("Min. count").fill("1")  # the message has brought it forward
    dialog.get_by_text("More settings").click()
    shows(dialog, "weak tea")
    faults = Axe().run(page, "#uploading").response["violations"]
    assert [f["id"] for f in faults if f["impact"] in ("serious", "critical")] == []
    assert dialog.evaluate("node => node.scrollWidth <= node.clientWidth")
    assert list(built(dialog, library)[1].corpus.columns) == ["place, as written"]


def test_a_dropped_folder_takes_a_lemma_list_and_drops_duplicates(page, dialog, library, tmp_path):
    text = "The kine grazed by the river, and the swine lay in the mud beside the old barn."
    written(tmp_path, {"farm/a/b.csv": f'text\n"{text}"\n"{text}"\nA cow came.\n'})
    written(tmp_path, {"lemmas.csv": "word,lemma\nswine,cow\n"})
    dialog.get_by_role("button", name="Cancel").click()
    expect(dialog).to_have_count(0)
    drop(page, tmp_path / "farm")
    dialog.get_by_label("Drop duplicates").check()  # offered, as there are some
    dialog.get_by_text("More settings").click()
    dialog.get_by_label("Add a lemma list").set_input_files(tmp_path / "lemmas.csv")
    expect(dialog.get_by_role("checkbox", name="Lemma list")).to_be_checked()
    dialog.get_by_label("Min. count").fill("1")
    lines = built(dialog, library)[1].concordance('[lemma="cow" & word!="kine"]')
    assert [line.source for line in lines] == ["a/b.csv"] * 2
