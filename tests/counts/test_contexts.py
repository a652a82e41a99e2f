from collections import Counter

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit import Corpus, PmikitError

units = st.lists(st.lists(st.sampled_from("abcdef"), max_size=8), max_size=6).map(
    lambda some: [["a", "a"], *some]
)
PARSED = """\
1 We we PRON _ _ 2 nsubj _ _
2 drink drink VERB _ _ 0 root _ _
3 strong strong ADJ _ _ 4 amod _ _
4 tea tea NOUN _ _ 2 obj _ _

1 Drink drink VERB _ _ 0 root _ _
2 tea tea NOUN _ _ 1 obj _ _
3 . . PUNCT _ _ 1 punct _ _
"""


def cells(counts):
    table = counts.matrix.tocoo()
    triples = zip(table.row, table.col, table.data, strict=True)
    return {(counts.words[row], counts.contexts[column]): n for row, column, n in triples}


@given(units, st.integers(0, 3), st.integers(1, 3), st.integers(1, 2), st.booleans())
def test_positions(units, left, right, min_count, close_gaps):
    kept, expected = reference.vocabulary(units, min_count), Counter()
    for whole in units:
        unit = [word for word in whole if word in kept or not close_gaps]
        for here, word in enumerate(unit):
            for there, other in enumerate(unit):
                if there != here and -left <= there - here <= right and {word, other} <= set(kept):
                    expected[word, f"{other}@{there - here:+d}"] += 1 / abs(there - here)
    window = {"left": left, "right": right, "close_gaps": close_gaps, "weighting": "harmonic"}
    counts = pmikit.count(
        Corpus.from_tokens(units), contexts="positions", min_count=min_count, **window
    )
    assert cells(counts) == pytest.approx(dict(expected))


def test_contexts_have_a_vocabulary_of_their_own():
    corpus = Corpus.from_texts(["the cat", "the dog", "cat the"])
    plain = pmikit.count(corpus, max_contexts=1)
    assert (plain.shape, cells(plain)) == ((3, 1), {("cat", "the"): 2, ("dog", "the"): 1})
    placed = pmikit.count(corpus, max_contexts=1, contexts="positions")
    assert cells(placed) == {("cat", "the@-1"): 1, ("cat", "the@+1"): 1, ("dog", "the@-1"): 1}


def test_units_are_named_by_where_they_came_from(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("Tea, tea. Rum!\n\nrum\n")

    def counted(unit):
        return cells(pmikit.count(pmikit.read("a.txt", unit=unit), contexts="units"))

    assert counted("line") == {("tea", "a.txt:1"): 2, ("rum", "a.txt:1"): 1, ("rum", "a.txt:3"): 1}
    assert counted("file") == {("tea", "a.txt"): 2, ("rum", "a.txt"): 2}
    assert counted("sentence") == {
        ("tea", "a.txt:1"): 2,
        ("rum", "a.txt:1.2"): 1,
        ("rum", "a.txt:3"): 1,
    }


def test_words_by_a_column_survive_saving(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("text,kind\ntea tea rum,Good\nrum,bad\nrum tea,Good\ntea,\n")
    pmikit.build(path, column="text", by="kind", min_count=1, output=tmp_path / "model")
    expected = {("tea", "Good"): 3, ("rum", "Good"): 2, ("rum", "bad"): 1}
    assert cells(pmikit.load(tmp_path / "model").counts) == expected


def test_dependencies(tmp_path):
    (path := tmp_path / "a.conllu").write_text(PARSED.replace(" ", "\t"))
    assert cells(pmikit.count(pmikit.read(path), contexts="dependencies", stopwords=["we"])) == {
        ("drink", "obj:tea"): 2,
        ("tea", "obj-of:drink"): 2,
        ("tea", "amod:strong"): 1,
        ("strong", "amod-of:tea"): 1,
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"contexts": "dependencies"}, "CoNLL-U"),
        ({"contexts": "positions"}, "no kept word has a context"),
        ({"contexts": "units", "max_contexts": 1}, "max_contexts="),
        ({"by": "kind"}, "kind"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(PmikitError, match=message):
        pmikit.count(Corpus.from_texts(["tea", "rum"]), **options)
