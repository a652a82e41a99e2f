"""The names and order of files are the same on every system."""

import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

import pmikit
from pmikit.core.labels import Labels

pytestmark = pytest.mark.usefixtures("cli")
# In the order of their characters. A backslash would come after 2 and B, and `/` comes before.
NAMES = ["Zoo.txt", "old/Bell.txt", "old/ask.txt", "old2/a.txt", "oldB/a.txt"]


def cells(corpus):
    return list(corpus.files.labels.take(corpus.files.codes))


@pytest.fixture
def _talks(cli):
    for number, name in enumerate(NAMES):
        (path := Path("talks", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"strong tea {number}\n")


@pytest.mark.usefixtures("_talks")
@pytest.mark.parametrize("source", ["talks", "talks/", Path("talks", "**", "*.txt")])
def test_of_a_folder_or_glob(source):
    corpus = pmikit.read(source)
    assert cells(corpus) == NAMES
    assert list(corpus.origins.names) == [f"talks/{name}" for name in NAMES]
    assert cells(pmikit.read(Path(source).absolute())) == NAMES


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_of_an_archive(separator):
    Path("in").mkdir()
    with zipfile.ZipFile("in/a.zip", "w") as archive:
        for number, name in enumerate(["old/", "old/Thumbs.db", *reversed(NAMES)]):
            member = zipfile.ZipInfo()
            member.filename = name.replace("/", separator)
            archive.writestr(member, f"strong tea {number}\n" if number else "")
    for source in ("in", Path("in", "a.zip")):
        corpus = pmikit.read(source)
        assert cells(corpus) == NAMES
        assert list(corpus.origins.names) == [f"in/a.zip/{name}" for name in NAMES]


@pytest.mark.usefixtures("_talks")
def test_of_a_model_that_was_saved_with_backslashes():
    corpus = pmikit.read("talks")
    names = Labels.of("C:\\talks\\" + name.replace("/", "\\") for name in NAMES)
    corpus = replace(corpus, origins=replace(corpus.origins, names=names))
    model = pmikit.build(corpus, vectors=False, min_count=1)
    assert cells(model.corpus) == NAMES
    assert list(model.where("file='old/ask.txt'").corpus.units()) == [["strong", "tea", "2"]]
