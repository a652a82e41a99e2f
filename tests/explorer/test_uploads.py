import io
import threading
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.testclient import TestClient

import pmikit
from pmikit.explorer import source_files
from pmikit.explorer.app import make_app
from pmikit.explorer.library import Library
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.source_files import safe_path
from pmikit.runtime.report import progress

PLAIN = {"language": "none", "min_count": "1"}
LETTERS = {
    "1790s/notes.txt": "strong tea today",
    "1800s/notes.txt": "weak tea tomorrow",
    "1800s/~$draft.docx": "lock",
    "a scan.jpg": "",
    "catalogue.csv": 'file,"place, as written"\n1790s/notes.txt,Bath\n1800s/notes.txt,York\n',
}


def client_of(models):
    headers = {"authorization": "Bearer sesame", "x-pmikit-token": models.token or ""}
    return TestClient(make_app(models, "sesame"), "http://localhost", headers=headers)


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "library")


@pytest.fixture
def client(library):
    return client_of(ModelCache(None, library=library))


class Dialog:
    """The requests that the page makes."""

    def __init__(self, client, library, files=(), **asked):
        self.client, self.library = client, library
        self.begun = client.post("/api/uploads", params=asked).json()
        self.route = f"/api/uploads/{self.begun['name']}"
        self.paths = [self.put(*file).json()["path"] for file in dict(files).items()]

    def put(self, path, content, **asked):
        return self.client.put(self.route, params={"file": path, **asked}, content=content)

    def run(self, step, left_out=(), **options):
        sent = {"options": PLAIN | self.begun["options"] | options, "left_out": left_out}
        assert self.client.post(f"{self.route}/{step}", json=sent).status_code == 200
        return self.client.get(f"{self.route}/outcome").json()

    def build(self, **options):
        entry = self.library[self.run("build", **options)["built"]]
        return entry, pmikit.load(entry.model)


@pytest.fixture
def dialog(client, library):
    return lambda files=(), **asked: Dialog(client, library, files, **asked)


def texts(model):
    return sorted(map(" ".join, model.corpus.units()))


@given(st.text(st.sampled_from("./\\ a\0:é\ud800"), max_size=12))
def test_a_path_stays_in_its_folder(path):
    safe = safe_path(path)
    assert not Path(safe).is_absolute() and "\0" not in safe
    assert {"", ".", ".."}.isdisjoint(safe.split("/")) and safe_path(safe) == safe


def test_a_folder_is_previewed_with_what_is_skipped_and_why(dialog):
    outcome = dialog(LETTERS).run("preview")
    seen = outcome["preview"]
    paths = ["a scan.jpg", "catalogue.csv", "1790s/notes.txt", "1800s/notes.txt"]
    assert [file["path"] for file in outcome["files"]] == paths
    assert dict(seen["skipped"]) == {
        "a scan.jpg": "an image",
        "catalogue.csv": "a catalogue of the other files",
    }
    assert (seen["catalogues"], seen["documents"], seen["tokens"]) == (["catalogue.csv"], 2, 6)
    assert seen["sample"][0]["words"] == ["strong", "tea", "today"]


def test_an_old_word_file_comes_with_a_way_out(dialog):
    outcome = dialog({"a.txt": "one tea", "old.doc": ""}).run("preview")
    assert outcome["notes"] == ["to count old.doc, save as .docx in your word processor first."]
    assert outcome["preview"]["left_out"] == []  # it is in the list of files


def test_lines_cite_the_users_paths_and_the_model_names_no_other(dialog, tmp_path):
    upload = dialog(LETTERS, folder="letters")
    upload.put("lemmas.csv", "word,lemma\nweak,strong\n", lemma_list="yes")
    entry, model = upload.build(metadata="catalogue.csv", lemma_list=True)
    lines = model.concordance('[lemma="strong"]')
    assert [line.source for line in lines] == ["1790s/notes.txt", "1800s/notes.txt"]
    assert len(model.where('"place, as written"=York').concordance("tea")) == 1
    assert entry.name == "letters"
    assert not any(bytes(tmp_path) in file.read_bytes() for file in entry.model.iterdir())


def test_a_file_that_was_left_out_can_come_back(dialog):
    entry, model = dialog(LETTERS).build(left_out=["1790s/notes.txt", "catalogue.csv"])
    assert texts(model) == ["weak tea tomorrow"]
    again = dialog(corpus=entry.id)
    assert again.begun["left_out"] == ["1790s/notes.txt", "catalogue.csv"]
    rebuilt, model = again.build()
    assert (rebuilt.id, texts(model)) == (entry.id, ["strong tea today", "weak tea tomorrow"])


def test_an_added_file_never_replaces_another_or_is_counted_twice(dialog):
    entry, _ = dialog({"a.txt": "one tea", "b.txt": "two teas"}).build()
    adding = dialog({"a.txt": "one tea", "b.txt": "more tea"}, corpus=entry.id, adding="yes")
    assert adding.paths == ["a.txt", "b (2).txt"]
    assert texts(adding.build()[1]) == ["more tea", "one tea", "two teas"]


def test_each_earlier_text_of_a_file_is_kept_and_not_counted(dialog):
    entry, _ = dialog({"a/b.txt": "one tea"}).build()
    for text in ("two teas", "more tea"):
        adding = dialog(corpus=entry.id, adding="yes")
        earlier = adding.put("a/b.txt", text, newer="yes").json()["earlier"]
        _, model = adding.build(left_out=[*adding.begun["left_out"], *earlier])
        assert texts(model) == [text]
    assert earlier == {"a/b (earlier 2).txt": "a/b.txt"}
    assert texts(dialog(corpus=entry.id).build()[1]) == ["more tea", "one tea", "two teas"]


@pytest.mark.parametrize(("first", "then"), [("cp1252", "utf-8"), ("utf-8", "cp1252")])
def test_each_file_keeps_its_encoding_when_others_are_added(dialog, first, then):
    entry, _ = dialog({"a.txt": "un café".encode(first)}).build(encoding=first)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("c.txt", "un pâté".encode(then))
    new = {"b.txt": "un thé".encode(then), "c [1].zip": packed.getvalue()}
    adding = dialog(new, corpus=entry.id, adding="yes")
    assert "encoding" not in adding.begun["options"]
    expected = ["un café", "un pâté", "un thé"]
    assert texts(adding.build(**{"encoding": then} if then != "utf-8" else {})[1]) == expected
    assert texts(dialog(corpus=entry.id).build()[1]) == expected


@pytest.mark.parametrize("step", ["preview", "build"])
def test_only_the_files_in_another_encoding_are_asked_about(dialog, step):
    upload = dialog({"new.txt": "un thé", "old/a.txt": b"un caf\xe9.", "old/b.txt": b"\xe9t\xe9."})
    outcome = upload.run(step)
    assert outcome["undecoded"] == ["old/a.txt", "old/b.txt"]
    entry, model = upload.build(file_encoding=dict.fromkeys(outcome["undecoded"], "cp1252"))
    assert texts(model) == ["un café", "un thé", "été"]
    _, model = dialog(corpus=entry.id).build(left_out=["old/a.txt"])
    assert texts(model) == ["un thé", "été"]


def test_a_lemma_list_has_its_own_encoding(dialog):
    upload = dialog({"a.txt": "deux thés"})
    upload.put("lemmas.csv", b"word,lemma\nth\xe9s,caf\xe9\n", lemma_list="yes")
    (path,) = upload.run("preview", lemma_list=True)["undecoded"]
    _, model = upload.build(lemma_list=True, file_encoding={path: "cp1252"})
    assert len(model.concordance('[lemma="café"]')) == 1


def test_an_error_brings_its_choices_and_the_controls_that_it_names(dialog):
    upload = dialog({"a.csv": 'id,"said, in full","where, roughly"\n1,strong tea,Bath\n'})
    outcome = upload.run("preview")
    assert outcome["problem"][0].startswith("a.csv: which column")
    assert outcome["choices"] == {"column": ["id", "said, in full", "where, roughly"]}
    assert "column" in outcome["named"] and "unit" not in outcome["named"]
    _, model = upload.build(column="said, in full", keep_columns=["where, roughly"])
    assert (texts(model), list(model.corpus.columns)) == (["strong tea"], ["where, roughly"])


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({".DS_Store": "x"}, {}, "only hidden or temporary files"),
        ({"a.txt": "tea"}, {"left_out": ["a.txt"]}, "every file is left out"),
        ({"a.txt": "tea"}, {"metadata": "../corpus.json"}, "Catalogue is none of the ticked"),
        ({"a.txt": "tea time"}, {"min_count": "9"}, "Min. count"),
        ({"scans/a.jpg": ""}, {}, "scans/a.jpg is an image"),
    ],
)
def test_a_failed_build_names_its_cause_and_keeps_nothing(dialog, library, files, options, cause):
    (problem,) = dialog(files).run("build", **options)["problem"]
    assert cause in problem and str(library.folder) not in problem
    assert library.entries() == []


@pytest.mark.parametrize(
    "body", ["{", "[]", '{"options": {"tagger": "x"}}', '{"options": {"lemma_list": "x.csv"}}']
)
def test_settings_that_the_dialog_lacks_are_refused(dialog, client, body):
    assert client.post(f"{dialog().route}/build", content=body).status_code == 400


def test_a_stopped_rebuild_changes_nothing(dialog, client, library, monkeypatch):
    entry, _ = dialog({"a.txt": "one tea"}).build()
    adding = dialog({"b.txt": "two teas"}, corpus=entry.id, adding="yes")
    stopped, build = threading.Event(), pmikit.build

    def held(*source, **options):
        with progress("Waiting"):
            stopped.wait(20)
        return build(*source, **options)

    monkeypatch.setattr(pmikit, "build", held)
    client.post(f"{adding.route}/build", json={"options": PLAIN, "left_out": ["a.txt"]})
    client.delete(f"{adding.route}/outcome")
    assert client.get(f"{adding.route}/outcome").json()["stopped"]  # though it has yet to notice
    stopped.set()
    assert "preview" in adding.run("preview")  # which waits until it has
    client.delete(adding.route)
    assert library.entries() == [entry]
    assert [path.name for path in library.folder.rglob("*.txt")] == ["a.txt"]


def test_small_files_come_in_one_request(dialog):
    upload = dialog()
    bundle = b'[["a/1.txt", 8], ["Thumbs.db", 1], ["none.txt", 0], ["2.txt", 4]]\none\nmore-last'
    assert upload.put("", bundle, bundle="yes").status_code == 200
    for broken in (b'[["3.txt", 9]]\ncut', b"[3]\n", b"tea"):
        assert "did not arrive whole" in upload.put("", broken, bundle="yes").json()["error"]
    assert texts(upload.build()[1]) == ["last", "more", "one"]


def test_the_limits(dialog, monkeypatch):
    monkeypatch.setattr(source_files, "MOST_BYTES", 100)
    monkeypatch.setattr(source_files, "MOST_FILES", 2)
    upload = dialog({"a.txt": "tea"})
    sent = {"b.txt": "b" * 99, "c.txt": "c" * 97, "d.txt": ""}
    assert [upload.put(*file).status_code for file in sent.items()] == [413, 200, 413]
    assert [file["path"] for file in upload.run("preview")["files"]] == ["a.txt", "c.txt"]


def test_only_the_page_may_send_files(client, library):
    for headers in ({"x-pmikit-token": "x"}, {"origin": "http://x.example"}):
        assert client.post("/api/uploads", headers=headers).status_code == 403
    assert client_of(ModelCache(None)).post("/api/uploads").status_code == 403
    assert not library.folder.exists()
