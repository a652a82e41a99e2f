"""Nothing is left behind, even by Windows's rules."""

import gc
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
import windows_rules

import pmikit
from pmikit.core.arrays import is_mapped, mapping_of
from pmikit.core.mapping import map_npy
from pmikit.explorer.library import Library
from pmikit.io import store
from pmikit.runtime import in_use
from pmikit.runtime.scratch import SpillStore, Spool, mapped

only_on_windows = pytest.mark.skipif(sys.platform != "win32", reason="others allow these names")


@pytest.fixture(autouse=True)
def temporary(cli, monkeypatch, tmp_path_factory):
    """The folder for temporary files, which must end up empty."""
    folder = tmp_path_factory.mktemp("temporary")
    Path("a.txt").write_text(
        "".join(f"{' '.join(u)}\n" for u in pmikit.examples.two_topics().units())
    )
    with monkeypatch.context() as patch:
        patch.setattr(tempfile, "tempdir", str(folder))
        windows_rules.enforce(patch)
        yield folder
    gc.collect()
    assert not os.listdir(folder)


def strays(model):
    arrays = json.loads(Path(model, "manifest.json").read_text())["arrays"]
    return set(os.listdir(model)) - {"manifest.json", *(one["file"] for one in arrays.values())}


def test_a_build_whose_model_is_still_held():
    model = pmikit.build("a.txt", output="m", dim=4)
    assert sorted(os.listdir()) == ["a.txt", "m"] and not strays("m")
    assert is_mapped(model.corpus.ids)
    assert list(model.corpus.units()) == list(pmikit.read("a.txt").units())


def test_a_build_that_stops():
    with pytest.raises(pmikit.PmikitError, match="shift") as failure:
        pmikit.build("a.txt", output="m", shift=15)
    assert failure.tb and os.listdir() == ["a.txt"]  # its frames hold the corpus


def test_a_model_that_is_replaced_and_put_back_while_it_is_open(cli, topics_model):
    topics_model.save("m")
    held = pmikit.load("m")
    Path("b.txt").write_text("flour and salt and flour\n")
    for command in ("embed m --dim 2", "update m b.txt", "build a.txt -o m --overwrite --dim 2"):
        assert (cli(*command.split()).status, strays("m")) == (0, set())
    topics_model.save("m", overwrite=True)
    assert sorted(os.listdir()) == ["a.txt", "b.txt", "m"] and not strays("m")
    for model in (held, pmikit.load("m", verify=True)):
        assert model.vectors.matrix.tobytes() == topics_model.vectors.matrix.tobytes()


def test_a_model_that_another_process_has_open(topics_model):
    topics_model.save("m")
    script = (
        "import pmikit; model = pmikit.load('m'); print(flush=True); input();"
        "print(model.vectors.matrix.tobytes().hex(), flush=True); input()"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", script], text=True, bufsize=1, **pipes) as other:
        other.stdout.readline()
        topics_model.embed(dim=2).save("m", overwrite=True)
        left = strays("m")
        other.stdin.write("\n")
        seen = other.stdout.readline().strip()
        other.kill()
    assert (left, seen) == (set(), topics_model.vectors.matrix.tobytes().hex())


def test_the_copy_of_an_open_model_can_be_deleted_by_any_program(topics_model):
    topics_model.save("m")
    held = pmikit.load("m")
    held.save("copy")
    for path in Path("copy").iterdir():
        path.unlink()
    os.rmdir("copy")
    assert held.info() == topics_model.info()


def test_a_copy_does_not_pass_damage_off_as_sound(topics_model, monkeypatch):
    monkeypatch.setattr(store.reading, "ALWAYS_VERIFIED", 0)
    monkeypatch.setattr(in_use, "ON_WINDOWS", True)
    topics_model.save("m")
    path = next(Path("m").glob("vectors.matrix-*"))
    path.write_bytes(path.read_bytes()[:-4] + bytes(4))
    with pytest.raises(pmikit.ModelError, match=f"{path.name} has been changed"):
        pmikit.load("m").save("copy")
    assert sorted(os.listdir()) == ["a.txt", "m"]


def test_scratch_arrays_that_outlive_their_job():
    numbers = np.arange(9000)
    with pmikit.resources(memory="1M", scratch="room"):
        spool, cleared = Spool(np.int64), SpillStore(0)
        spool.add(numbers)
        arrays = [spool.finish(), mapped(cleared.put(numbers)), mapped(SpillStore(0).put(numbers))]
        cleared.clear()
        assert len(list(Path("room").glob("*/*.bin"))) == 1
    assert not os.listdir("room")
    assert all(is_mapped(array) and (array == numbers).all() for array in arrays)
    assert mapping_of(arrays[0]).filename is None  # a cluster's workers must not be sent there


def test_a_corpus_that_is_rebuilt_and_deleted_while_it_is_open(topics_model):
    library = Library("library")
    (draft := library.draft()).files.joinpath("a.txt").write_text("tea")
    entry = library.keep(draft, topics_model, name="Topics")
    held = [pmikit.load(entry.model)]
    library.keep(library.draft(entry.id), topics_model.embed(dim=2), name="")
    held.append(pmikit.load(entry.model))
    assert not strays(entry.model) and not list(Path("library").glob(".drafts/[!.]*"))
    library.delete(entry.id)
    assert os.listdir("library") == [".drafts"]
    assert [model.vectors.dim for model in held] == [4, 2]


def test_a_mapped_file_on_another_disk_than_the_temporary_folder(monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", os.path.abspath("out of reach"))
    (inner := Path(".outer", "inner")).mkdir(parents=True)
    np.save(inner / "a.npy", np.arange(3))
    array = map_npy(inner / "a.npy")
    in_use.remove_folder(inner)
    in_use.remove_folder(inner.parent)
    assert not inner.parent.exists() and array.tolist() == [0, 1, 2]
    del array
    assert os.listdir() == ["a.txt"]


def test_a_save_waits_for_a_reader_of_the_manifest(topics_model, monkeypatch):
    topics_model.save("m")
    smaller = topics_model.embed(dim=2)
    with open("m/manifest.json") as reader:
        monkeypatch.setattr(in_use.time, "sleep", lambda _: reader.close())
        smaller.save("m", overwrite=True)
    assert pmikit.load("m").vectors.dim == 2


@pytest.mark.skipif(sys.platform == "win32", reason="only an administrator may make links")
def test_no_link_is_followed():
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("tea")
    os.symlink("mine", "link")
    in_use.remove_folder(Path("link"))
    assert os.listdir("mine") == ["notes.txt"]


@only_on_windows
def test_a_file_that_another_program_keeps_open_is_named(cli, topics_model, monkeypatch):
    monkeypatch.setattr(in_use, "PAUSES", ())
    topics_model.save("m")
    with open("out.vec", "w"):
        assert "close it there" in cli("export", "m", "out.vec", "--overwrite").error
    assert sorted(os.listdir()) == ["a.txt", "m", "out.vec"]


@only_on_windows
@pytest.mark.parametrize("name", ["con", "Aux.txt", "nul/a.txt", "model:2.txt", "why?.txt"])
def test_a_reserved_name_is_refused(cli, topics_model, name):
    topics_model.save("m")
    assert f"cannot write {name}: Windows " in cli("build", "a.txt", "-o", name).error.replace(
        "\\", "/"
    )
    assert ": Windows " in cli("export", "m", f"{name}.vec").error
    assert sorted(os.listdir()) == ["a.txt", "m"]
