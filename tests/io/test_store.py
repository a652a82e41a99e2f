"""Saving is atomic, and a model that cannot be trusted is refused."""

import errno
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import reference

import pmikit
from pmikit.io import store
from pmikit.io.store import reading

DATA = Path(__file__).parents[1] / "data"


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()}


@pytest.fixture
def saved(topics_model, tmp_path):
    topics_model.save(tmp_path / "m")
    return tmp_path / "m"


@pytest.fixture(scope="module")
def other():
    return pmikit.build(pmikit.examples.three_sentences(), min_count=1, dim=2)


@pytest.mark.parametrize(
    "options",
    [{}, {"subsample": 0.01, "left": 1}, {"max_contexts": 9}, {"keep_corpus": False}],
    ids=str,
)
def test_a_model_comes_back_as_it_was(tmp_path, options):
    model = pmikit.build(pmikit.examples.two_topics(), dim=4, **options)
    model.save(tmp_path / "m")
    loaded = pmikit.load(tmp_path / "m", verify=True)
    assert loaded.info() == model.info()
    assert loaded.explain("flour", "the") == model.explain("flour", "the")
    assert loaded.similar("flour") == model.similar("flour")
    assert (loaded.counts.matrix != model.counts.matrix).nnz == 0
    loaded.save(tmp_path / "copy")
    assert contents(tmp_path / "copy") == contents(tmp_path / "m")


def test_the_files_are_plain_arrays(saved, topics_model):
    arrays = json.loads((saved / "manifest.json").read_text())["arrays"]
    assert {entry["file"] for entry in arrays.values()} | {"manifest.json"} == set(contents(saved))
    matrix = np.load(saved / arrays["vectors.matrix"]["file"], allow_pickle=False)
    assert np.array_equal(matrix, topics_model.vectors.matrix)


@pytest.mark.parametrize("name", ["format-1", "format-1-no-corpus"])
def test_models_of_format_1_still_open(name):
    """They are two_topics at dim=4, with the textbook recipe but linear weights and alpha 0.75."""
    model = pmikit.load(DATA / name, verify=True)
    units = list(pmikit.examples.two_topics().units())
    words = reference.vocabulary(units)
    assert model.counts.words == words
    assert np.array_equal(model.counts.matrix.toarray(), reference.count(units, words))
    assert model.explain("crew", "deck").pmi == pytest.approx(1.5278, abs=1e-4)
    scores = reference.ppmi(reference.count(units, words, weighting="linear"), alpha=0.75)
    left, values, _ = np.linalg.svd(scores)
    expected = reference.cosines(left[:, :4] * values[:4] ** 0.5)
    assert reference.cosines(model.vectors.matrix) == pytest.approx(expected, abs=1e-4)
    assert model.info().has_corpus == (name == "format-1")
    if model.info().has_corpus:
        assert list(model.corpus.units()) == units
        assert model.corpus.typed(0, 3) == "flour sugar butter"
        assert model.scores.matrix.toarray() == pytest.approx(scores, abs=1e-5)


def test_a_model_of_format_1_keeps_its_own_recipe():
    model = pmikit.load(DATA / "format-1-tuned", verify=True)
    assert (model.info().recipe["sweeps"], model.info().recipe["spelling"]) == (0, 1)
    again, stored = (reference.cosines(m.vectors.matrix) for m in (model.embed(), model))
    assert again == pytest.approx(stored, abs=1e-4)
    assert model.embed(recipe="tuned").info().recipe["sweeps"] == 2


def test_a_model_of_format_2_still_opens():
    """It is two_topics at dim=4, with the tuned recipe."""
    model = pmikit.load(DATA / "format-2", verify=True)
    assert list(model.corpus.units()) == list(pmikit.examples.two_topics().units())
    assert model.diagnose().steps_after_svd == ("refit", "centring", "positions", "spelling")
    again, stored = (reference.cosines(m.vectors.matrix) for m in (model.embed(), model))
    assert again == pytest.approx(stored, abs=0.02)
    assert model.why_similar("flour", "pan").from_contexts == pytest.approx(0.87, abs=0.02)


def test_a_model_of_format_3_still_opens():
    """scripts/write_test_model.py wrote it."""
    model = pmikit.load(DATA / "format-3", verify=True)
    assert (model.corpus.document_count, model.corpus.unit_count) == (3, 6)
    assert [(row.count, row.range) for row in model.words("boat")] == [(3, 2)]
    assert model.explain("the", "boat").count == 3
    assert [row.line for row in model.concordance("flour", where="year>1900")] == [4, 4]
    assert model.search("bake flour", 1)[0].text == "We bake with flour. Flour and sugar bake well."


class TestOverwriting:
    def test_a_model_is_replaced_only_on_request(self, saved, other, tmp_path):
        with pytest.raises(FileExistsError, match="overwrite=True"):
            other.save(saved)
        opened = pmikit.load(saved)
        other.save(saved, overwrite=True)
        other.save(tmp_path / "fresh")
        assert contents(saved) == contents(tmp_path / "fresh")
        assert opened.similar("flour", 1)[0].word == "bake"

    @pytest.mark.parametrize("name", ["thesis.txt", "manifest.json", "scores-20240131.npy"])
    def test_a_folder_that_is_no_model_is_never_replaced(self, other, tmp_path, name):
        (tmp_path / name).write_text("{}")
        for target in (tmp_path, tmp_path / name):
            with pytest.raises(FileExistsError, match="not a pmikit model"):
                other.save(target, overwrite=True)
        assert contents(tmp_path) == {name: b"{}"}

    def test_a_users_files_in_a_model_are_kept(self, saved, other):
        (saved / "scores-20240131.npy").write_text("mine")
        other.save(saved, overwrite=True)
        assert contents(saved)["scores-20240131.npy"] == b"mine"

    def test_a_damaged_model_can_be_replaced(self, saved, other):
        (saved / "manifest.json").write_text("{")
        other.save(saved, overwrite=True)
        assert pmikit.load(saved).info() == other.info()

    def test_a_model_that_is_replaced_as_it_opens_is_opened_again(self, saved, other, monkeypatch):
        def replace_first(*arguments):
            monkeypatch.undo()
            other.save(saved, overwrite=True)
            return reading.map_npy(*arguments)

        monkeypatch.setattr(reading, "map_npy", replace_first)
        assert pmikit.load(saved).info() == other.info()


class TestFailedSaves:
    @staticmethod
    def fail_at(monkeypatch, step, error):
        """Fail when the file with this number is put in place; 0 is the manifest."""
        steps, replace = itertools.count(1), os.replace

        def failing(source, target):
            if next(steps) == step or (not step and Path(target).name == "manifest.json"):
                raise error
            replace(source, target)

        monkeypatch.setattr(os, "replace", failing)

    @pytest.mark.parametrize("step", [1, 8, 0])
    def test_a_full_disk_leaves_the_old_model(self, saved, other, monkeypatch, step):
        before = contents(saved)
        self.fail_at(monkeypatch, step, OSError(errno.ENOSPC, "No space left on device"))
        with pytest.raises(pmikit.PmikitError, match=r"no space left.*is unchanged"):
            other.save(saved, overwrite=True)
        assert (contents(saved), os.listdir(saved.parent)) == (before, ["m"])

    @pytest.mark.parametrize("step", [1, 2, 0])
    def test_ctrl_c_leaves_the_old_model(self, cli, saved, monkeypatch, step):
        before = contents(saved)
        self.fail_at(monkeypatch, step, KeyboardInterrupt())
        outcome = cli("embed", saved, "--dim", 2)
        assert (outcome.status, "error: interrupted" in outcome.err) == (130, True)
        assert contents(saved) == before

    @pytest.mark.parametrize("name", ["new", "empty"])
    def test_a_first_save_leaves_nothing(self, other, tmp_path, monkeypatch, name):
        (tmp_path / "empty").mkdir()
        self.fail_at(monkeypatch, 0, OSError(errno.ENOSPC, "No space left on device"))
        with pytest.raises(OSError, match="no space left"):
            other.save(tmp_path / name)
        assert list(tmp_path.rglob("*")) == [tmp_path / "empty"]

    @pytest.mark.parametrize(("moment", "dim"), [("before", 4), ("after", 2)])
    def test_a_kill_leaves_one_whole_model(self, saved, other, tmp_path, moment, dim):
        script = f"""
import os, pmikit
model, replace = pmikit.build(pmikit.examples.three_sentences(), min_count=1, dim=2), os.replace
def dying(source, target):
    last = str(target).endswith("manifest.json")
    if not last or {moment == "after"}:
        replace(source, target)
    if last:
        os.kill(os.getpid(), 9)
os.replace = dying
model.save({str(saved)!r}, overwrite=True)
"""
        assert abs(subprocess.run([sys.executable, "-c", script]).returncode) == 9
        assert pmikit.load(saved, verify=True).vectors.dim == dim
        other.save(saved, overwrite=True)
        other.save(tmp_path / "fresh")
        assert contents(saved) == contents(tmp_path / "fresh")


def flip_last_byte(data):
    return data[:-1] + bytes([data[-1] ^ 1])


class TestDamage:
    @pytest.mark.parametrize(
        "harm",
        [None, flip_last_byte, lambda data: data[:-5], lambda data: data[:20], lambda _: b""],
        ids=["missing", "changed", "cut", "cut-in-header", "empty"],
    )
    def test_harm_to_any_file_is_named(self, saved, harm):
        for name, data in contents(saved).items():
            if harm:
                (saved / name).write_bytes(harm(data))
            else:
                (saved / name).unlink()
            with pytest.raises(pmikit.PmikitError, match=f"is damaged: {name}"):
                pmikit.load(saved)
            (saved / name).write_bytes(data)

    def test_verify_reads_the_large_files_too(self, saved, monkeypatch):
        monkeypatch.setattr(store.reading, "ALWAYS_VERIFIED", 0)
        (file,) = saved.glob("vectors.matrix-*")
        file.write_bytes(flip_last_byte(file.read_bytes()))
        pmikit.load(saved)
        with pytest.raises(ValueError, match="has been changed"):
            pmikit.load(saved, verify=True)

    @pytest.mark.parametrize(
        ("old", "new", "message"),
        [
            ('"format": 3', '"format": 4', "format 4, from a newer pmikit.*Upgrade"),
            ('"total": 720', '"total": 721', "manifest.json has been changed"),
        ],
    )
    def test_a_changed_manifest(self, saved, old, new, message):
        manifest = saved / "manifest.json"
        manifest.write_text(manifest.read_text().replace(old, new))
        with pytest.raises(ValueError, match=message):
            pmikit.load(saved)

    def test_what_is_no_model(self, saved):
        saved.rename(saved.with_name("wiki"))
        with pytest.raises(FileNotFoundError, match="Did you mean 'wiki'"):
            pmikit.load(saved.with_name("wikki"))
        with pytest.raises(ValueError, match="is not a pmikit model"):
            pmikit.load(saved.parent)
