"""Texts in the place of file names: the error shows a line, and that line works."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import pmikit
from pmikit.core.errors import MissingFileError

TEXTS = ["The Cat sat.", "Where is my card?", "the dog sat"]
KINDS = {
    "plain": TEXTS,
    "tuple": tuple(TEXTS),
    "array": np.array(TEXTS),
    "objects": np.array(TEXTS, object),
    "long": ["the cat sat " * 2000, "dog " * 70],
    "wildcards": ["Why?", "5 * 3 is [about] what?", "*sigh* no"],
    "slashes": ["tea and/or coffee", "open 24/7 now", "see http://example.org/a for more"],
    "lines": ["one\ntwo", "three\nfour.txt"],
    "missing": ["the cat sat", None, float("nan"), "", "a dog ran"],
    "some like paths": ["the cat sat", "/", "-", "*", "a dog ran", "it is", "so it was", "oh no"],
    "words": ["hello", "thanks", "goodbye"],
    "chinese": ["今天天气很好。", "我们去公园。"],
    "one": "The cat sat on the mat.",
    "one with lines": "The cat sat.\nThe dog sat.",
}


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def followed(call, given, **names):
    """Make the mistake, and run the line that the error shows."""
    with pytest.raises(MissingFileError) as caught:
        call(given)
    reason, line = str(caught.value).split("\n")
    assert len(reason) < 250
    *imports, expression = line.strip().split("; ")
    names = {"pmikit": pmikit, "texts": given, "text": given} | names
    exec("\n".join(imports), names)
    return eval(expression, names)


@pytest.mark.parametrize("kind", KINDS)
def test_the_line_reads_the_texts(kind):
    given = KINDS[kind]
    expected = pmikit.Corpus.from_texts([given] if isinstance(given, str) else given)
    assert list(followed(pmikit.read, given).units()) == list(expected.units())


def test_the_line_keeps_the_options_of_a_build():
    def build(texts):
        return pmikit.build(texts, keep_case=True, min_count=1, vectors=False, output=Path("m"))

    assert "Cat" in followed(build, TEXTS).counts.words
    assert pmikit.load("m").counts["Cat", "sat"] == 1


@pytest.mark.parametrize(
    "reading",
    [{}, {"keep_case": True}, {"pattern": r"\w+"}, {"unit": "sentence"}, {"lemmas": True}],
)
def test_the_line_reads_an_update_as_the_model_was_read(reading):
    old = pmikit.Corpus.from_texts(["A bird sat.", "It sang."], language="en", **reading)
    model = pmikit.build(old, min_count=1, vectors=False)
    assert followed(model.update, TEXTS, model=model).corpus.token_count == 5 + 10


def test_the_line_previews():
    assert followed(pmikit.preview, TEXTS).documents == 3


def test_the_line_reads_baskets():
    baskets = ["whole milk,butter", "dog food,whole milk"]
    corpus = followed(lambda given: pmikit.read(given, format="baskets"), baskets)
    assert list(corpus.units()) == [basket.split(",") for basket in baskets]


def test_the_line_adds_baskets():
    Path("b.csv").write_text("whole milk,tea\njam,tea\n")
    model = pmikit.build("b.csv", format="baskets", min_count=1, vectors=False)
    newer = followed(model.update, ["dog food,whole milk", "Tea, jam"], model=model)
    assert list(newer.corpus.units())[2:] == [["dog food", "whole milk"], ["tea", "jam"]]


def test_an_endless_generator_is_refused_at_once():
    with pytest.raises(MissingFileError, match=r"(?s)make the iterator again.*from_texts\(texts\)"):
        pmikit.build(itertools.cycle(TEXTS))


@pytest.mark.parametrize(
    "given",
    ["my notes.txt", ["a b.csv", "c d.csv"], "corpus", "*.txt", "./My Texts", "here/My Texts"],
)
def test_a_missing_file_is_only_that(given):
    Path("here").mkdir()
    with pytest.raises(MissingFileError, match=r"Check the path\.$"):
        pmikit.read(given)


def test_files_with_names_like_texts_are_read():
    names = [f"Letter {number}, to my aunt" for number in range(120)]
    for name in names:
        Path(name).write_text(name)
    for given in (names, iter(names), "Letter *"):
        assert pmikit.read(given).token_count == 5 * 120
