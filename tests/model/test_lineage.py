import os
import pickle

import pytest

import pmikit
from pmikit.core.errors import ExistingFileError

TEXTS = ["strong tea and weak rum", "weak tea and strong rum"] * 5
CHANGES = {
    "update": lambda model: model.update(text("pale ale")),
    "embed": lambda model: model.embed(dim=2),
    "where": lambda model: model.where("year>2"),
    "without_corpus": lambda model: model.without_corpus(),
    "merge": lambda model: pmikit.merge([model, built(["dark stout"])]),
    "chain": lambda model: model.update(text("pale ale")).where("year>2").embed().without_corpus(),
    "pickled": lambda model: pickle.loads(pickle.dumps(model.without_corpus())),
    "nothing": lambda model: model,
}


def text(line):
    return pmikit.Corpus.from_texts([line])


def built(texts):
    import pandas as pd

    table = pd.DataFrame({"text": texts, "year": range(len(texts))})
    return pmikit.build(table, column="text", keep_columns="year", min_count=1, vectors=False)


@pytest.fixture
def path(tmp_path):
    built(TEXTS).save(tmp_path / "m")
    return tmp_path / "m"


@pytest.mark.parametrize("change", CHANGES)
def test_a_second_copy_does_not_undo_the_first_ones_update(path, change):
    first, second = pmikit.load(path), pmikit.load(path)
    first.update(text("green chai")).save(path, overwrite=True)
    if os.name == "nt":  # where few users may make a link
        link = path.parent / ".." / path.parent.name / path.name
    else:
        (link := path.with_name("link")).symlink_to(path)
    for name in (path, link):
        with pytest.raises(ExistingFileError, match="changed while"):
            CHANGES[change](second).save(name, overwrite=True)
    assert "chai" in pmikit.load(path).corpus.words


def test_two_updates_of_one_copy_do_not_undo_each_other(path):
    model = pmikit.load(path)
    model.update(text("green chai")).save(path, overwrite=True)
    with pytest.raises(ExistingFileError):
        model.update(text("pale ale")).save(path, overwrite=True)


def test_a_built_model_does_not_undo_an_update_of_its_folder(tmp_path):
    model = pmikit.build(pmikit.Corpus.from_texts(TEXTS), output=tmp_path / "m", vectors=False)
    pmikit.load(tmp_path / "m").update(text("green chai")).save(tmp_path / "m", overwrite=True)
    with pytest.raises(ExistingFileError):
        model.update(text("pale ale")).save(tmp_path / "m", overwrite=True)


def test_one_line_of_changes_is_saved_again_and_again(path):
    first = pmikit.load(path).update(text("green chai"))
    second = first.update(text("pale ale"))
    for model in (first, first, second, second.embed(dim=2), second.embed(dim=3)):
        model.save(path, overwrite=True)
    saved = pmikit.load(path)
    assert (saved.corpus.token_count, saved.vectors.dim) == (54, 3)


def test_an_unrelated_model_or_a_backup_may_replace_one(path):
    pmikit.load(path).save(backup := path.with_name("backup"))
    other, kept = built(["pale ale"]), pmikit.load(backup)
    for model in (other, kept, other, kept):
        model.save(path, overwrite=True)
        assert pmikit.load(path).corpus.words == model.corpus.words
