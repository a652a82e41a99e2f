import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit import PmikitError
from pmikit.core.labels import Labels
from pmikit.vectors import neighbourhood
from pmikit.vectors.texts import encode as encoding

WORDS = [*pmikit.examples.two_topics().words, "Flour,", "(SAIL)", "zzz", "\n", "é\0", "don't"]
texts = st.lists(st.lists(st.sampled_from(WORDS), max_size=8).map(" ".join), max_size=6)


def by_formula(model, text):
    """The weights of Arora, Liang and Ma, worked out word by word."""
    total, words = np.zeros(4), (word.strip(",()").lower() for word in text.split())
    counts = [row.count for row in model.words(top=None) if row.word in model.vectors]
    half = 2 * np.median(np.repeat(counts, counts)) / 144
    for word in (word for word in words if word in model.vectors):
        rate = model.words(word)[0].count / 144
        total += half / (half + rate) * model.vector(word) / np.linalg.norm(model.vector(word))
    return total / (np.linalg.norm(total) or 1)


@given(texts)
def test_rows_are_weighted_means(topics_model, either_path, monkeypatch, some):
    monkeypatch.setattr(encoding, "TEXTS_AT_ONCE", 4)
    expected = np.array([by_formula(topics_model, text) for text in some]).reshape(-1, 4)
    lists = [[word.strip(",()") for word in text.split()] for text in some]
    for form in (some, iter(some), pd.Series(some, dtype=object), lists, map(tuple, lists)):
        rows = topics_model.encode(form)
        assert rows.dtype == np.float32
        np.testing.assert_allclose(rows, expected, atol=1e-5)


def test_texts_are_tokenised_as_the_corpus_was(either_path):
    corpus = pmikit.Corpus.from_texts(
        ["l'École de New York", "New York est loin"] * 5, language="fr"
    )
    for phrases in (False, ["new york"]):
        model = pmikit.build(corpus, phrases=phrases, dim=3)
        text = "L'école, à New York"
        np.testing.assert_allclose(model.encode([text])[0], model.text_vector(text), atol=1e-6)


def test_missing_texts_get_zeros_and_a_note(topics_model, caplog):
    assert topics_model.encode([None, "flour", float("nan"), pd.NA]).any(1).tolist() == [0, 1, 0, 0]
    assert "3 texts had no known word" in caplog.text


@pytest.mark.parametrize(
    "wrong",
    ["flour", {"a": "b"}, pd.DataFrame({"a": ["b"]}), [3], [[3]], [b"a"], [("a whole text",)]],
)
def test_what_is_no_list_of_texts_is_refused(topics_model, wrong):
    with pytest.raises(PmikitError):
        topics_model.encode(wrong)


def test_text_vector_points_to_encode(topics_model, cli):
    with pytest.raises(PmikitError, match="use encode"):
        topics_model.text_vector(["a sentence", "another one"])
    assert topics_model.text_vector(["flour", "new york"]).any()
    topics_model.save("m")
    assert "use --minus" in cli("similar", "m", "--text", "flour -sail").err


@pytest.fixture(scope="module")
def spelled():
    words = ["guitar", "elephant", "strawberry", "building", "cat", "привычка", "string"]
    return pmikit.Vectors(Labels.of(words), np.eye(7, dtype=np.float32))


@given(
    st.sampled_from(["elephant", "strawberry", "привычка"]), st.integers(0, 6), st.integers(0, 3)
)
def test_any_one_slip_is_mended(spelled, word, at, kind):
    middle = ["", "x", "x" + word[at], word[at + 1] + word[at]][kind]
    typo = word[:at] + middle + word[at + 1 + (kind == 3) :]
    assert spelled.vector(typo, guess=True).tolist() == spelled[word].tolist()


def test_guesses_are_asked_for_and_announced(spelled, caplog):
    with pytest.raises(KeyError):
        spelled.vector("guitarr")
    assert spelled.encode(["guitarr"]).argmax() == 0 and "'guitarr' as 'guitar'" in caplog.text
    assert not spelled.encode(["guitarr"], guess=False).any()
    assert spelled.vector("guitarstring", guess=True).nonzero()[0].tolist() == [0, 6]
    for hopeless in ("cut", "zzzzzzzz", "guitar1"):
        with pytest.raises(KeyError, match="no word is spelled like it"):
            spelled.vector(hopeless, guess=True)


@pytest.mark.parametrize(("dtype", "error"), [("float32", 0), (np.float16, 1e-3), ("int8", 2e-2)])
def test_saved_vectors_encode_as_the_model_does(dtype, error, cli):
    (path := Path("secret.txt")).write_text("#Tea and rum\nrum and #Ale 😀\n" * 5, "utf-8")
    model, text = pmikit.build(path, tokenizer="social", keep_case=True, dim=3), ["#Tea 😀", "rum"]
    model.vectors.save("small", dtype=dtype)
    assert np.abs(pmikit.load_vectors("small").encode(text) - model.encode(text)).max() <= error
    saved = b"".join(file.read_bytes() for file in path.with_name("small").iterdir())
    assert b"secret" not in saved and b"and rum" not in saved
    assert cli("similar", "small", "#Tea", "--text").status == 0
    assert "only vectors" in cli("collocates", "small", "rum").error


def test_vectors_never_replace_a_model(topics_model, tmp_path):
    topics_model.save(tmp_path / "m")
    with pytest.raises(FileExistsError):
        topics_model.vectors.save(tmp_path / "m", overwrite=True)
    with pytest.raises(PmikitError, match="whole model"):
        pmikit.load_vectors(tmp_path / "m")


def test_loading_maps_and_a_few_texts_need_no_numba(topics_model, tmp_path):
    topics_model.vectors.save(tmp_path / "v")
    script = """
import sys, pmikit.core.arrays
vectors = pmikit.load_vectors(sys.argv[1])
assert pmikit.core.arrays.is_mapped(vectors.matrix) and vectors.encode(["harbor and flour"]).any()
assert not {"numba", "scipy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "v"], check=True)


@given(st.integers(2, 40), st.integers(1, 12), st.integers(0, 9))
def test_all_neighbours_are_those_of_a_dense_product(monkeypatch, size, top, seed):
    monkeypatch.setattr(neighbourhood, "BLOCK_ROWS", 7)
    monkeypatch.setattr(neighbourhood, "BLOCK_COLUMNS", 5)
    matrix = np.random.default_rng(seed).normal(size=(size + 1, 6)).astype(np.float32)
    matrix[0] = 0
    rows = pmikit.Vectors(Labels.of(map(str, range(size + 1))), matrix).neighbors(top)
    unit = matrix[1:] / np.linalg.norm(matrix[1:], axis=1, keepdims=True)
    cosines = unit @ unit.T - 9 * np.eye(size)
    expected = np.argsort(-cosines)[:, : min(top, size - 1)]
    assert [int(row.neighbor) - 1 for row in rows] == expected.ravel().tolist()
    assert [row.cosine for row in rows] == pytest.approx(
        np.take_along_axis(cosines, expected, 1).ravel(), abs=1e-5
    )


def test_neighbours_as_a_table_and_a_graph(topics_model, cli):
    import networkx

    topics_model.save("m")
    for name in ("n.csv", "n.parquet", "n.graphml"):
        assert cli("export", "m", name, "--what", "neighbors", "--top", 2).status == 0
    pd.testing.assert_frame_equal(pd.read_csv("n.csv"), pd.read_parquet("n.parquet"))
    graph, row = networkx.read_graphml("n.graphml"), topics_model.similar("flour")[0]
    assert len(graph.edges) == 46
    assert graph["flour"][row.word]["weight"] == pytest.approx(row.cosine, abs=1e-6)


def test_stop_words_are_not_guessed_and_baskets_are_cut_at_commas(either_path):
    corpus = pmikit.Corpus.from_texts(["three cards here", "three card tricks"] * 5)
    assert not pmikit.build(corpus, stopwords=["cards"], dim=2).encode(["cards there"]).any()
    baskets = [["white wine", "tea"], ["white bread", "red wine"], ["tea", "jam"]] * 5
    model = pmikit.build(baskets, format="baskets", dim=3)
    assert (model.encode(["White wine, tea"]) == model.encode([baskets[0]])).all()
