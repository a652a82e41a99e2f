"""Text that a model holds is never added again, and its columns are found by name."""

import io
import os
import re
import shutil
import zipfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.core import arrays
from pmikit.corpus.merging.fingerprints import BASE, Fingerprints

A = "Strong tea at noon.\nThe mill stands still.\nRain fell all night.\n"
B = "Weak rum at dusk.\nA ferry left the quay.\nNobody saw the otter.\n"
C = "Saffron buns for sale.\n"
ROWS = "year,text\n1,tea one\n2,tea two\n3,tea three\n4,tea one\n"
link = os.link if os.name == "nt" else os.symlink  # Windows lets few users make a symbolic one


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, "utf-8")
    return name


def build(source, **options):
    return pmikit.build(source, min_count=1, vectors=False, **options)


def unstamped(source, **options):
    """Build a model that knows no more of its files than one of an earlier release."""
    corpus = pmikit.read(source, **options)
    return build(replace(corpus, origins=replace(corpus.origins, stamps=None, headings={})))


either_release = pytest.mark.parametrize("build", [build, unstamped])


def counts(model):
    return Counter(word for unit in model.corpus.units() for word in unit)


def words(*texts):
    return Counter(re.findall(r"[a-z]+", " ".join(texts).lower()))


@given(st.lists(st.text("abé, ", max_size=12), max_size=5))
def test_a_fingerprint_is_the_polynomial_of_the_text(texts):
    texts = [f"x{text}" for text in ["", *texts]]
    with pytest.MonkeyPatch.context() as patch:
        corpus = pmikit.Corpus.from_texts(texts)
        patch.setattr(arrays, "CHUNK", 3)
        found = Fingerprints.of_records(corpus)
    typed = [text.replace(" ", "").encode()[::-1] for text in texts]
    expected = [sum(b * pow(BASE, -n, 2**64) for n, b in enumerate(t)) % 2**64 for t in typed]
    assert found.hashes.tolist() == expected and found.lengths.tolist() == list(map(len, typed))


@either_release
def test_a_file_is_known_under_any_name(build, monkeypatch):
    model = build([write("a.txt", A), write("docs/b.txt", B)])
    link("docs/b.txt", "link.txt")
    write("copy.txt", B.replace("\n", "\r\n"))
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("inner/other.txt", B)
    whole = os.path.abspath("docs/b.txt")
    for name in "./docs/b.txt", whole, "link.txt", "copy.txt", "docs", "*.txt", "all.zip":
        assert model.update(name) is model
    monkeypatch.chdir("docs")
    assert model.update("b.txt") is model
    assert model.update(io.StringIO(B)) is model


@either_release
@pytest.mark.parametrize("unit", ["line", "paragraph", "sentence", "file"])
def test_only_the_new_file_of_a_folder_is_added(build, unit):
    write("docs/a.txt", A + "a corpo-\nration\n"), write("docs/c.txt", B)
    model = build("docs", unit=unit)
    write("docs/b.txt", C + "corporation\n"), write("docs/copy.txt", C + "corporation\n")
    newer = model.update("docs")
    assert counts(newer) == counts(model) + words(C, "corporation")
    assert list(newer.corpus.origins.names) == ["docs/a.txt", "docs/c.txt", "docs/b.txt"]
    assert newer.update("docs") is newer


def test_joined_phrases_hide_nothing():
    model = build(write("a.txt", A), phrases=["strong tea"])
    assert model.update(write("copy.txt", A)) is model


def test_nothing_new_leaves_the_model_untouched(cli):
    build(write("a.txt", A), output="m")
    assert cli("update", "m", write("b.txt", B)).status == 0
    before = {path: path.stat().st_mtime_ns for path in Path("m").iterdir()}
    again = cli("update", "m", "./b.txt")
    assert again.status == 0 and "nothing is new" in again.err and "Saved" not in again.err
    assert {path: path.stat().st_mtime_ns for path in Path("m").iterdir()} == before
    assert cli("update", "m", "b.txt", "-o", "n").status == 0
    assert counts(pmikit.load("n")) == words(A, B)


@either_release
@pytest.mark.parametrize("text", [A + C, C + A, A.replace("tea", "rum"), A[:20], B])
def test_a_changed_file_is_refused_by_name(build, text):
    model = build(write("docs/a.txt", A))
    write("docs/a.txt", text), write("docs/new.txt", C)
    with pytest.raises(pmikit.PmikitError, match=r"another version of ./docs/a.txt, .* Build"):
        model.update("./docs")


@either_release
def test_a_changed_file_is_known_after_its_folder_has_moved(build):
    model = build(write("docs/a.txt", A))
    shutil.move("docs", "moved")
    with pytest.raises(pmikit.PmikitError, match="another version"):
        model.update(write("moved/a.txt", A + C))


def test_the_same_name_in_another_folder_is_new_text(monkeypatch):
    write("one/notes.txt", "Minutes\n" + A), write("two/notes.txt", "Minutes\n" + B)
    expected = words(A, B, "minutes minutes")
    assert counts(unstamped("one/notes.txt").update("two/notes.txt")) == expected
    monkeypatch.chdir("one")
    model = build("notes.txt")
    monkeypatch.chdir("../two")
    assert counts(model.update("notes.txt")) == expected
    assert counts(pmikit.merge([model, build("notes.txt")])) == expected


def test_a_file_named_twice_is_built_once():
    os.link(write("docs/a.txt", A), "hard.txt"), link("docs/a.txt", "soft.txt")
    assert counts(build(["docs", "./docs/a.txt", "hard.txt", "soft.txt"])) == words(A)


def test_a_file_named_twice_is_added_once_with_one_note(caplog):
    model = build(write("a.txt", A)).update([write("b.txt", B), "./b.txt"])
    assert counts(model) == words(A + B)
    assert caplog.text.count("named twice") == 1


@either_release
def test_the_rest_of_a_filtered_file_is_added(build):
    whole = build(write("rows.csv", ROWS), keep_columns="year")
    first = build("rows.csv", keep_columns="year", where="year=1")
    assert counts(first.update("rows.csv", where="year=4")) == words("tea one " * 2)
    assert counts(first.update("rows.csv")) == counts(whole)
    assert counts(whole.where("year>2").update("rows.csv")) == counts(whole)
    assert whole.update("rows.csv", where="year>2") is whole


def test_a_saved_subcorpus_knows_its_file():
    whole = build(write("rows.csv", ROWS), keep_columns="year")
    whole.where("year<3").save("early")
    assert counts(pmikit.load("early").update("rows.csv")) == counts(whole)
    assert counts(pmikit.merge(["early", whole.where("year>1")])) == counts(whole)


def test_a_frame_adds_only_its_new_rows():
    frame = pd.DataFrame({"text": (A + B + C).splitlines(), "year": 1})
    model = build(frame[:6], keep_columns="year")
    assert model.update(frame[:6]) is model and model.update(frame[5:1:-1]) is model
    assert counts(model.update(frame[::-1])) == words(A, B, C)
    assert counts(model.update(frame[:6].assign(year=2))) == words(A, B, A, B)
    grown = pd.concat([frame, pd.DataFrame({"text": ["Milk."], "year": 1})])
    assert counts(model.update(frame).update(grown)) == words(A, B, C, "milk")
    # A few rows may be said again.
    assert counts(model.update(frame[5:])) == words(A, B, C, frame.text[5])


def test_a_file_that_joins_others_adds_only_the_rest():
    model = build([write("a.txt", A), write("b.txt", B)]).update(write("all.txt", B + C + A))
    assert counts(model) == words(A, B, C) and model.update("all.txt") is model


def test_standard_input_has_no_name_to_be_known_by(monkeypatch):
    def piped(text):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        return "-"

    model = build(piped(A)).update(piped(B))
    assert counts(model) == words(A, B) and model.update(piped(B)) is model


@either_release
def test_a_merge_counts_a_shared_file_once(build):
    write("a.txt", A), write("b.txt", B), write("c.txt", C)
    models = [build("c.txt"), build(["a.txt", "b.txt"]), build(["./b.txt", "c.txt"])]
    assert counts(pmikit.merge(models)) == words(A, B, C)
    with pytest.raises(pmikit.PmikitError, match=r"different versions of a\.txt"):
        pmikit.merge([models[1], build(write("a.txt", A.replace("tea", "rum")))])


@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_a_model_of_an_earlier_release_knows_its_text(release):
    model = pmikit.load(Path(__file__).parents[1] / "data" / release)
    corpus = model.corpus
    bounds = np.append(corpus.origins.record_starts, corpus.token_count)
    texts = [corpus.typed(*span) for span in zip(bounds, bounds[1:], strict=False)]
    assert model.update(pd.Series(texts)) is model


def test_a_file_that_was_read_with_its_boilerplate_by_an_earlier_release_is_known():
    book = (
        "A header\n*** START OF THE PROJECT GUTENBERG EBOOK TEA ***\nThe tariff[1] on tea rose.\n"
    )
    model = unstamped(write("book.txt", book), keep_boilerplate=True)
    del model.corpus.reading["keep_boilerplate"]
    assert model.update("book.txt") is model
    with pytest.raises(pmikit.PmikitError, match="another version"):
        model.update(write("book.txt", book + "It fell.\n"))


def test_columns_chosen_by_number_are_found_by_name():
    write("old.csv", "id,text,user\n1,tea and cup,ann\n")
    write("new.csv", "id,user,text\n2,bob,milk and sugar\n")
    build("old.csv", column=2, keep_columns="3", output="m")
    newer = pmikit.load("m").update("new.csv")
    assert counts(newer) == words("tea and cup milk and sugar")
    assert list(newer.corpus.columns["3"].labels) == ["ann", "bob"]
    with pytest.raises(pmikit.PmikitError, match="has no column 'text'"):
        newer.update(write("other.csv", "id,user\n3,eve\n"))
    with pytest.raises(pmikit.PmikitError, match="is 'user', not 'text'"):
        unstamped("old.csv", column=2).update("new.csv")
    assert counts(newer.update("old.csv", column="user"))["ann"] == 1


def test_a_column_that_was_found_is_looked_for_first():
    model = build(write("old.csv", "id,body\n1,hot tea\n"))
    assert counts(model.update(write("b.csv", "text,body\nbob,milk\n"))) == words("hot tea milk")
    assert counts(model.update(write("c.csv", "id,text\n2,rum\n"))) == words("hot tea rum")


def test_the_columns_of_baskets_are_found_by_name():
    write("old.csv", "cart,thing\na,tea\na,milk\n"), write("new.csv", "thing,cart\nrum,b\ntea,b\n")
    model = build("old.csv", format="baskets", basket_column="1", column=2)
    assert counts(model.update("new.csv")) == words("tea milk rum tea")


def test_the_sheet_is_remembered_and_another_is_new_text():
    pytest.importorskip("openpyxl")

    def workbook(name, **sheets):
        with pd.ExcelWriter(name) as book:
            for title, text in sheets.items():
                pd.DataFrame({"text": [text]}).to_excel(book, sheet_name=title, index=False)
        return name

    model = build(workbook("old.xlsx", notes="bob", talk="hot tea"), sheet="talk")
    assert counts(model.update(workbook("b.xlsx", talk="rum", notes="eve"))) == words("hot tea rum")
    assert counts(model.update(workbook("c.xlsx", only="milk"))) == words("hot tea milk")
    assert counts(model.update("old.xlsx", sheet="notes")) == words("hot tea bob")


CHAT = ["see you tomorrow", "my card is late", "good morning all", "ok", "call me back please"]


def test_a_short_message_may_be_said_again():
    model = build([write("a.txt", A), write("1.txt", "thanks\n")]).update(
        write("2.txt", "thanks\n")
    )
    write("inbox/a.txt", "thanks\n"), write("inbox/b.txt", "thanks\n")
    model = model.update("inbox").update(pd.Series(["thanks"]))
    assert counts(model) == words(A, "thanks " * 5)
    assert model.update(["1.txt", "2.txt", "inbox"]) is model
    shutil.move("inbox", "moved")
    assert model.update("moved") is model


@pytest.mark.parametrize(("old", "new"), [(CHAT, CHAT[::2]), (CHAT[::2], CHAT)])
def test_scattered_stock_replies_are_no_copy(old, new):
    model = build(write("monday.txt", "\n".join(old)))
    assert counts(model.update(write("tuesday.txt", "\n".join(new)))) == words(*old, *new)


def test_many_scattered_rows_are_a_copy():
    rows = pd.Series([f"this is message number {n}" for n in range(40)])
    model = build(rows)
    assert model.update(rows[::2]) is model


def test_two_files_with_one_name_have_two_values(monkeypatch):
    write("one/notes.txt", A), write("two/notes.txt", B)
    monkeypatch.chdir("one")
    model = build("notes.txt")
    monkeypatch.chdir("../two")
    for both in model.update("notes.txt"), pmikit.merge([model, build("notes.txt")]):
        assert list(both.corpus.files.labels) == ["notes.txt", "notes.txt (2)"]
        assert counts(both.where('file="notes.txt"')) == words(A)
        assert counts(both.where('file="notes.txt (2)"')) == words(B)
