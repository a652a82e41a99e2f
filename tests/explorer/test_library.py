"""The library's folder, and the routes that list and change it."""

import io
import os
import shlex
import socket
import stat
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest.mock import Mock

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.core.errors import FileError, InputError
from pmikit.explorer import serve
from pmikit.explorer.app import make_app
from pmikit.explorer.library import Library
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.saved_models import adopt

TEA, MILK = "we drink hot tea\n" * 3, "cats drink cold milk\n" * 2


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "my library")


def drafted(library, files, of=None):
    draft = library.draft(of)
    for name, text in files.items():
        (path := draft.files / name).parent.mkdir(exist_ok=True)
        path.unlink(missing_ok=True)
        if text is not None:
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return draft


def kept(library, draft, name="Drinks", **facts):
    model = pmikit.build(draft.files, min_count=1, language="none", vectors=False)
    return library.keep(draft, model, name=name, **facts)


def added(library, name="Drinks", **facts):
    return kept(library, drafted(library, {"1790s/tea.txt": TEA}), name, **facts)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def client_of(library, **options):
    """A newly started explorer, as its page sees it."""
    app = make_app(ModelCache(None, library=library, **options), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})
    if uploads := client.get("/api/corpora").json()["uploads"]:
        client.headers["x-pmikit-token"] = uploads["token"]
    return client


def listed(client):
    return client.get("/api/corpora").json()["library"]["corpora"]


class TestFolder:
    def test_it_is_made_only_when_needed_and_is_private(self, library):
        assert listed(client_of(library)) == [] and not library.folder.exists()
        entry = added(library)
        modes = {stat.S_IMODE(f.stat().st_mode) for f in (library.folder, entry.folder)}
        assert modes == {0o700} or os.name == "nt"  # whose permissions do not show in a mode

    def test_every_corpus_outlasts_the_explorer(self, library):
        for n in range(7):
            added(library, options={"unit": "line"}, notes=[f"note {n}"])
        entries = Library(library.folder).entries()
        assert [one.name for one in entries] == [f"Drinks ({n})" for n in range(7, 1, -1)] + [
            "Drinks"
        ]
        assert (entries[0].options, entries[0].notes) == ({"unit": "line"}, ["note 6"])
        assert contents(entries[-1].files) == {"1790s/tea.txt": TEA.encode()}

    def test_a_rebuild_changes_nothing_until_it_is_kept(self, library):
        entry = added(library)
        before, change = contents(entry.folder), {"1790s/tea.txt": None, "milk.txt": MILK}
        drafted(library, change, entry.id).discard()
        draft = drafted(library, change, entry.id)
        assert contents(entry.folder) == before and library.entries() == [entry]
        library.rename(entry.id, "Pets")
        again = kept(library, draft)
        assert (again.id, again.name, library.entries()) == (entry.id, "Pets", [again])
        assert contents(again.files) == {"milk.txt": MILK.encode()}
        assert pmikit.load(again.model).info().tokens == 8

    def test_of_two_rebuilds_the_second_does_not_undo_the_first(self, library):
        entry = added(library)
        first, second = (drafted(library, {name: MILK}, entry.id) for name in ("a.txt", "b.txt"))
        kept(library, first)
        with pytest.raises(InputError, match="built again meanwhile"):
            kept(library, second)
        second.discard()
        assert sorted(contents(entry.files)) == ["1790s/tea.txt", "a.txt"]

    def test_a_rebuild_does_not_undo_a_command(self, library, cli):
        entry = added(library)
        Path("milk.txt").write_text(MILK)
        assert cli("update", entry.model, "milk.txt").status == 0
        assert listed(client_of(library))[0]["tokens"] == 20
        with pytest.raises(InputError, match="a command has changed the text"):
            library.draft(entry.id)

    def test_only_the_drafts_of_a_killed_explorer_are_cleared(self, library):
        live = drafted(library, {"tea.txt": TEA})
        killed = (
            "import os, sys; from pmikit.explorer.library import Library;"
            "print(Library(sys.argv[1]).draft().folder, flush=True); os._exit(1)"
        )
        run = subprocess.run([sys.executable, "-c", killed, library.folder], capture_output=True)
        left = Path(run.stdout.decode().strip())
        assert left.parent == live.folder.parent and left.is_dir() and library.entries() == []
        library.tidy()
        assert not left.exists() and kept(library, live).name == "Drinks"

    def test_a_model_that_is_in_use_goes_as_soon_as_it_can(self, library, monkeypatch):
        entry = added(library)
        with monkeypatch.context() as windows:
            windows.setattr(os, "unlink", Mock(side_effect=PermissionError))
            windows.setattr(Path, "rename", Mock(side_effect=PermissionError))
            library.delete(entry.id)
        assert library.entries() == [] and entry.model.exists()
        library.tidy()
        assert not entry.folder.exists()

    def test_it_is_not_taken_for_a_model(self, library, cli):
        added(library)
        assert "Name it with --library" in cli("explore", library.folder).error

    def test_a_file_in_its_place_is_named(self, library):
        library.folder.write_text("")
        with pytest.raises(FileError, match=r"cannot read the library .*my library"):
            library.entries()


class TestRoutes:
    def test_a_second_explorer_sees_each_change(self, library):
        entry, one, other = added(library), client_of(library), client_of(library)

        def tokens():
            return other.get("/api/about", params={"model": entry.id}).json().get("tokens")

        assert tokens() == 12
        kept(library, drafted(library, {"milk.txt": MILK}, entry.id))
        one.patch(f"/api/library/{entry.id}", params={"name": " <b>Tea</b>\n& milk "})
        assert (tokens(), listed(other)[0]["name"]) == (20, "<b>Tea</b> & milk")
        one.delete(f"/api/library/{entry.id}")
        assert (tokens(), listed(other)) == (None, [])
        assert not any(contents(library.folder).values())

    def test_refusals_change_nothing(self, library):
        entry, _ = added(library), added(library, "Other")
        (library.folder / "notes").mkdir()
        client, before = client_of(library), contents(library.folder)
        for name in (" ", "x" * 201, "Other"):
            assert (
                client.patch(f"/api/library/{entry.id}", params={"name": name}).status_code == 400
            )
        for id in ("notes", ".drafts", "%2e%2e", "0123456789"):
            assert client.delete(f"/api/library/{id}").status_code == 404
        del client.headers["x-pmikit-token"]
        for asking in (client, client_of(library, read_only=True)):
            assert asking.delete(f"/api/library/{entry.id}").status_code == 403
            assert asking.patch(f"/api/library/{entry.id}?name=x").status_code == 403
            assert asking.post("/api/paste?keep=yes", content=TEA).status_code == 403
        assert contents(library.folder) == before and (library.folder / "notes").is_dir()

    def test_a_damaged_corpus_hides_no_other_and_can_be_built_again(self, library):
        unnamed, broken = added(library), added(library, "Broken")
        (unnamed.folder / "corpus.json").write_text("[")
        next(broken.model.glob("*.npy")).unlink()
        first, second = listed(client := client_of(library))
        assert "is damaged" in first["problem"] and "is damaged" in second["notes"][0]
        kept(library, library.draft(broken.id))
        assert [one["tokens"] for one in listed(client)] == [12, 12]

    def test_skipped_files_and_notes_outlast_the_explorer(self, library):
        kept(library, drafted(library, {"a.txt": TEA, "scan.png": "x"}), notes=["a note."])
        (corpus,) = listed(client_of(library))
        assert corpus["notes"] == ["a note."] and "scan.png" in corpus["left_out"][0]

    def test_pasted_text_is_saved_only_when_asked(self, library):
        client = client_of(library)
        assert client.post("/api/paste", content=TEA).is_success and not library.folder.exists()
        id = client.post("/api/paste?keep=yes", content=TEA).json()["name"]
        assert contents(library[id].files) == {"pasted.txt": TEA.encode()}

    def test_the_commands_that_are_shown_run_from_any_folder(self, library, cli):
        asked = {"model": added(library).id, "word": "drink"}
        shown = client_of(library).get("/api/lines", params=asked).json()
        rows = cli(*shlex.split(shown["cite"]["command"])[1:], "--format", "json").json
        assert len(rows) == len(shown["rows"]) == 3


class TestDownloads:
    @pytest.fixture
    def downloaded(self, library):
        entry = added(library, "Thé, 1790")
        return client_of(library).get("/api/model.zip", params={"model": entry.id}).content

    def test_the_zip_comes_back_under_its_name(self, downloaded, tmp_path):
        other = Library(tmp_path / "other")
        entry = adopt(other, drafted(other, {"model (1).zip": downloaded}))
        assert (entry.name, entry.has_files, other.entries()) == ("Thé, 1790", False, [entry])
        assert pmikit.load(entry.model).concordance("tea").total == 3
        with pytest.raises(InputError, match="came as a model"):
            other.draft(entry.id)

    def test_so_does_the_folder_that_a_browser_unpacked(self, library, downloaded):
        draft = drafted(library, {".DS_Store": "x"})
        zipfile.ZipFile(io.BytesIO(downloaded)).extractall(draft.files)
        assert pmikit.load(adopt(library, draft).model).concordance("tea").total == 3

    def test_one_that_is_cut_off_is_refused_and_texts_are_left_alone(self, library, downloaded):
        draft = drafted(library, {"model.zip": downloaded[:900]})
        with pytest.raises(InputError, match=r"^the model model\.zip is damaged"):
            adopt(library, draft)
        (draft.files / "tea.txt").write_text(TEA)
        assert adopt(library, draft) is None and len(library.entries()) == 1
        draft.discard()


@pytest.mark.parametrize(
    ("arguments", "folder", "may_change"),
    [
        ([], "data/pmikit/library", True),
        (["--library", "mine"], "mine", True),
        (["--host", "0.0.0.0"], None, False),
        (["--host", "0.0.0.0", "--library", "mine"], "mine", False),
        (["model"], None, False),
        (["model", "--library", "mine"], "mine", True),
    ],
)
def test_which_library_the_command_shows(
    cli, topics_model, monkeypatch, tmp_path, arguments, folder, may_change
):
    made = []
    monkeypatch.setattr(serve, "listen", lambda *_: socket.create_server(("127.0.0.1", 0)))
    monkeypatch.setattr(serve, "make_server", lambda models, *_: made.append(models) or Mock())
    topics_model.save("model")
    assert cli("explore", "--no-browser", *arguments).status == 0
    (models,) = made
    assert (models.library and models.library.folder) == (folder and tmp_path / folder)
    assert bool(models.token) == may_change
