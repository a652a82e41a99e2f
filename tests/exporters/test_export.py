"""Each format is opened by the library that it is meant for."""

import struct
import sys

import networkx
import numpy as np
import pandas
import pytest
import scipy.io
from reference import gensim

import pmikit
from pmikit import Counts, PmikitError, Vectors
from pmikit.core.labels import Labels

TAME = ["café", 'say"so', "a,b", "<b>&", "NA", "=1+1", "北京"]
WILD = [*TAME, "ice cream", "tab\there", "line\nbreak", "\x1b[31m", " "]


def vectors_of(words):
    matrix = np.random.default_rng(0).normal(size=(len(words), 3)).astype(np.float32)
    return Vectors(Labels.of(words), matrix)


def table_of(words):
    return np.arange(len(words) ** 2).reshape(len(words), -1) % 5


def counts_of(words):
    return Counts.from_table(table_of(words), words=words, contexts=words)


@pytest.mark.parametrize("format", ["word2vec", "word2vec-binary", "glove"])
def test_gensim_reads_vectors(format, tmp_path):
    vectors = vectors_of(TAME)
    [path] = pmikit.export(vectors, tmp_path / "out", to=format)
    keyed = gensim().KeyedVectors.load_word2vec_format(
        path, binary="binary" in format, no_header=format == "glove"
    )
    assert keyed.index_to_key == TAME
    np.testing.assert_array_equal(keyed.vectors, vectors.matrix)


def test_parquet_and_npz_hold_any_word(tmp_path):
    vectors = vectors_of(WILD)
    frame = pandas.read_parquet(*pmikit.export(vectors, tmp_path / "a.parquet"))
    assert frame["word"].tolist() == WILD
    np.testing.assert_array_equal(np.stack(frame["vector"]), vectors.matrix)
    with np.load(*pmikit.export(vectors, tmp_path / "a.npz")) as archive:
        assert archive["words"].tolist() == WILD
        np.testing.assert_array_equal(archive["vectors"], vectors.matrix)


def test_projector(tmp_path):
    vectors = vectors_of([*TAME, "ice cream"])
    numbers, words = pmikit.export(vectors, tmp_path / "a.tsv", to="projector")
    assert words.read_text("utf-8").splitlines() == [*TAME, "ice cream"]
    np.testing.assert_array_equal(np.loadtxt(numbers, np.float32, delimiter="\t"), vectors.matrix)


def test_to_gensim(topics_model, monkeypatch):
    gensim()
    vectors = topics_model.vectors
    cosine = vectors.to_gensim().similarity("flour", "bake")
    assert cosine == pytest.approx(vectors.similarity("flour", "bake"), abs=1e-6)
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(PmikitError, match='pip install "gensim>='):
        vectors.to_gensim()


def test_scipy_reads_counts_and_scores(tmp_path):
    table = table_of(TAME)
    matrix, words, contexts = pmikit.export(counts_of(TAME), tmp_path / "a.mtx")
    np.testing.assert_array_equal(scipy.io.mmread(matrix).toarray(), table)
    assert words.read_text("utf-8").split() == contexts.read_text("utf-8").split() == TAME
    matrix, *_ = pmikit.export(pmikit.ppmi(counts_of(TAME)), tmp_path / "b.mtx")
    ratio = table * table.sum() / np.outer(table.sum(1), table.sum(0))
    expected = np.log(np.maximum(ratio, 1))
    np.testing.assert_allclose(scipy.io.mmread(matrix).toarray(), expected, atol=1e-6)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet"])
def test_pandas_reads_counts(name, tmp_path):
    [path] = pmikit.export(counts_of(WILD), tmp_path / name)
    if name == "a.csv":
        frame = pandas.read_csv(path, keep_default_na=False).replace("'=1+1", "=1+1")
    else:
        frame = pandas.read_parquet(path)
    found = frame.pivot(index="word", columns="context", values="count").fillna(0)
    np.testing.assert_array_equal(found.loc[WILD, WILD], table_of(WILD))


def test_csv_holds_no_live_formula(tmp_path):
    words = ["=cmd|' /C calc'!A0", "+1", "-1", "@SUM(A1)", " =1", "\t=1"]
    frame = pandas.read_csv(*pmikit.export(counts_of(words), tmp_path / "a.csv"))
    assert set(frame["word"]) == set(frame["context"]) == {"'" + word for word in words}


def test_glove_records(tmp_path):
    counts = pmikit.count(pmikit.Corpus.from_texts(["a b a"]), window=1)
    records, vocabulary = pmikit.export(counts, tmp_path / "a.bin", to="glove-records")
    assert list(struct.iter_unpack("<iid", records.read_bytes())) == [(1, 2, 2), (2, 1, 2)]
    assert vocabulary.read_text() == "a 2\nb 1\n"


def test_networkx_reads_pairs(tmp_path):
    units = [["<b>&", 'ice "cream"']] * 6 + [["x", "y"]] * 9
    model = pmikit.build(pmikit.Corpus.from_tokens(units), vectors=False)
    graph = networkx.read_graphml(*pmikit.export(model, tmp_path / "a.graphml")).to_undirected()
    assert len(graph.edges) == 2
    edge = graph.edges["<b>&", 'ice "cream"']
    assert (edge["count"], edge["pmi"]) == (6, pytest.approx(np.log(6 * 30 / 36)))


@pytest.mark.parametrize(
    ("make", "format", "word"),
    [
        (vectors_of, "word2vec", "ice cream"),
        (vectors_of, "word2vec-binary", "a\nb"),
        (vectors_of, "glove", "\x1b[31m"),
        (vectors_of, "projector", "a\tb"),
        (vectors_of, "parquet", "\ud800"),
        (counts_of, "mtx", "a\u2028b"),
        (counts_of, "glove-records", "ice cream"),
    ],
)
def test_an_unfit_word_is_refused_by_name(make, format, word, tmp_path):
    with pytest.raises(PmikitError) as refusal:
        pmikit.export(make(["a", word]), tmp_path / "out", to=format)
    assert repr(word) in str(refusal.value)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a.txt", "Name it with to="),
        ("a.mtx", "cannot hold vectors"),
        ("a.vec.gz", "not compressed"),
    ],
)
def test_wrong_formats(name, message, tmp_path):
    with pytest.raises(PmikitError, match=message):
        pmikit.export(vectors_of(TAME), tmp_path / name)


def test_nothing_is_written_if_one_file_is_in_the_way(tmp_path):
    (tmp_path / "a.contexts.txt").write_text("mine")
    with pytest.raises(FileExistsError, match="overwrite=True"):
        pmikit.export(counts_of(TAME), tmp_path / "a.mtx")
    assert [path.read_text("utf-8") for path in tmp_path.iterdir()] == ["mine"]
    assert len(pmikit.export(counts_of(TAME), tmp_path / "a.mtx", overwrite=True)) == 3


def test_gloves_records_take_no_scores(topics_model, tmp_path):
    with pytest.raises(PmikitError, match="take scores for counts"):
        pmikit.export(topics_model.scores, tmp_path / "a.bin", to="glove-records")
