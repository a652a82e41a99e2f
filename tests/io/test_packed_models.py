"""A model in a zip file, as the explorer hands it out, opens wherever its folder does."""

import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import pmikit
from pmikit.core import limits
from pmikit.io.store import packed


@pytest.fixture
def folder(tmp_path, topics_model):
    topics_model.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.fixture
def zipped(folder):
    with open(path := folder.with_suffix(".zip"), "wb") as file:
        packed.pack(folder, file, "Two topics")
    return path


def repacked(folder, change=lambda name, data: data, prefix="model/", extra=()):
    """Pack a model as another program would."""
    with zipfile.ZipFile(path := folder.with_name("again.zip"), "w", zipfile.ZIP_DEFLATED) as out:
        for file in sorted(folder.iterdir()):
            if (data := change(file.name, file.read_bytes())) is not None:
                out.writestr(prefix + file.name, data)
        for name, data in extra:
            out.writestr(name, data)
    return path


@pytest.mark.parametrize("question", [["similar", "flour"], ["concordance", "flour"], ["words"]])
def test_commands_answer_as_they_do_for_the_folder(cli, folder, zipped, question):
    name, *rest = *question, "--format", "json"
    assert cli(name, zipped, *rest).json == cli(name, folder, *rest).json != []


@pytest.mark.parametrize("prefix", ["", "study/my model/", "../../"])
def test_it_may_be_packed_again_in_any_way_and_nothing_is_written(folder, topics_model, prefix):
    litter = [(f"__MACOSX/._{file.name}", b"") for file in folder.iterdir()]
    path = repacked(folder, prefix=prefix, extra=[*litter, ("../README", "Hello")])
    before = sorted(folder.parent.rglob("*"))
    assert np.array_equal(pmikit.load(path).vectors.matrix, topics_model.vectors.matrix)
    assert sorted(folder.parent.rglob("*")) == before


@pytest.mark.parametrize("saved", sorted(Path(__file__).parents[1].glob("data/*/manifest.json")))
def test_models_of_earlier_releases_open(saved, tmp_path):
    path = repacked(shutil.copytree(saved.parent, tmp_path / "old"))
    assert pmikit.load(path).words().to_dicts() == pmikit.load(saved.parent).words().to_dicts()


def test_so_do_saved_vectors(cli, topics_model, tmp_path):
    topics_model.vectors.save(saved := tmp_path / "vectors")
    asked = "flour", "--format", "json"
    assert cli("similar", repacked(saved), *asked).json == cli("similar", saved, *asked).json


def test_the_folder_that_it_was_unpacked_into_leads_to_it(cli, zipped):
    shutil.unpack_archive(zipped, "downloads")
    assert f"Name {Path('downloads/model')}." in cli("info", "downloads").error


def test_large_arrays_go_to_scratch_files(tmp_path, english):
    pmikit.build(english, vectors=False).save(tmp_path / "model")
    with pmikit.resources(memory="32M"):
        model = pmikit.load(repacked(tmp_path / "model"))
    expected = pmikit.load(tmp_path / "model").concordance("iterator")
    assert model.concordance("iterator").to_dicts() == expected.to_dicts() != []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda name, data: None if "matrix" in name else data, "is missing"),
        (lambda name, data: data[:-4] if "matrix" in name else data, "is cut off"),
        (lambda name, data: data[:-1] + b"\x01" if "matrix" in name else data, "has been changed"),
        (lambda name, data: None if "manifest" in name else data, "cannot be read"),
        (lambda name, data: data.replace(b'"alpha": 0.75', b'"alpha": 1'), "has been changed"),
    ],
)
def test_damage_is_named(cli, folder, change, fault):
    error = cli("info", repacked(folder, change)).error
    assert "again.zip is damaged" in error and fault in error and "pmikit build" not in error


def test_a_download_that_was_cut_off_says_so(cli, zipped):
    zipped.write_bytes(zipped.read_bytes()[:2000])
    assert "the zip file is cut off" in cli("explore", zipped).error


def test_two_models_or_a_bomb_are_refused(cli, folder, monkeypatch):
    second = [(f"other/{file.name}", file.read_bytes()) for file in folder.iterdir()]
    assert "holds 2 models" in cli("info", repacked(folder, extra=second)).error
    monkeypatch.setattr(limits, "SMALL_UNPACKED", 1000)
    bomb = repacked(folder, extra=[("model/zeros", bytes(2**24))])
    assert "over 200 times its size" in cli("info", bomb).error


def test_it_is_never_written_over(cli, folder, zipped):
    before = zipped.read_bytes()
    assert "only ever read" in cli("embed", zipped, "--dim", 3).error
    assert "is a model" in cli("export", folder, zipped, "--to", "glove", "--overwrite").error
    assert cli("embed", zipped, "--dim", 3, "-o", "narrow").status == 0
    assert pmikit.load("narrow").vectors.dim == 3 and zipped.read_bytes() == before


@pytest.mark.parametrize("flags", [["-o", "x"], ["-o", "x", "--column", "kind"], ["--preview"]])
def test_a_model_is_never_read_as_text(cli, folder, zipped, flags):
    tar = shutil.make_archive("model", "gztar", folder.parent, "model")
    for source in (zipped, tar, folder / "*", folder / "manifest.json"):
        error = cli("build", source, *flags).error
        assert "a saved model, not text" in error and "--column" not in error
    assert "a saved model, not text" in cli("update", folder, zipped).error


def test_among_texts_it_is_skipped_and_another_manifest_is_not(zipped, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    shutil.copy(zipped, texts)
    (texts / "manifest.json").write_text('[{"text": "tea and milk"}]')
    assert sorted(pmikit.read(texts).words) == ["and", "milk", "tea"]
