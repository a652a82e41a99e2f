import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.model.fold_in import fold_in

UNITS = reference.topical_units(0, 200, 150, topics=4)
CORPUS = pmikit.Corpus.from_tokens(UNITS)
COOKING = pmikit.examples.topic_groups()["cooking"]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"alpha": 0.75, "shift": 0.5, "power": 0},
        {"left": 1, "right": 3, "weighting": "linear", "power": 1},
        {"add": 0.5},
        {"subsample": 0.005},
        {"subsample": 0.005, "add": 0.5},
    ],
    ids=str,
)
def test_a_kept_word_folds_in_to_its_own_vector(options, tmp_path):
    pmikit.build(CORPUS, dim=8, output=tmp_path / "m", **{"recipe": "textbook", **options})
    model = pmikit.load(tmp_path / "m")
    for word in model.vectors.words[::9]:
        folded = fold_in(model.scores, model.vectors, word)
        np.testing.assert_allclose(folded, model.vectors[word], atol=1e-4)


@pytest.mark.parametrize("recipe", ["quick", "tuned"])
def test_with_later_steps_it_folds_in_nearest_to_its_own_vector(english, recipe):
    model = pmikit.build(english, recipe=recipe, dim=50)
    words = model.vectors.words[500::150]
    found = [model.vectors.similar(fold_in(model.scores, model.vectors, w), 1)[0] for w in words]
    assert np.mean([row.word == word for row, word in zip(found, words, strict=True)]) > 0.85
    assert np.mean([row.cosine for row in found]) > 0.8


def test_so_does_one_of_the_iterative_solver(english):
    model = pmikit.build(english, recipe="textbook", dim=20)
    folded = fold_in(model.scores, model.vectors, "socket")
    np.testing.assert_allclose(folded, model.vectors["socket"], atol=1e-3)


def test_a_rare_word_is_its_ppmi_row_projected():
    model = pmikit.build(CORPUS, recipe="textbook", dim=8)
    words, size = reference.vocabulary(UNITS), len(reference.vocabulary(UNITS, 5))
    counts = reference.count(UNITS, words)
    table, row = counts[:size, :size], counts[size, :size]
    with np.errstate(divide="ignore"):
        scores = np.fmax(np.log(row / row.sum() / (table.sum(0) / table.sum())), 0)
    _, values, right = np.linalg.svd(reference.ppmi(table))
    rows = np.vstack([scores, reference.ppmi(table)]) @ right[:8].T / values[:8] ** 0.5
    assert words[size] not in model.vectors
    products = model.vectors.matrix @ model.vector(words[size])
    np.testing.assert_allclose(products, rows[1:] @ rows[0], atol=1e-3)


@pytest.fixture(scope="module")
def with_rare_words():
    lines = [" ".join(unit) for unit in pmikit.examples.two_topics().units()]
    corpus = pmikit.Corpus.from_texts([*lines, "flour sugar saffron butter eggs", "alone"])
    return pmikit.build(corpus, dim=4)


def test_a_rare_word_lands_in_its_topic(with_rare_words):
    neighbours = with_rare_words.vectors.similar(with_rare_words.vector("Saffron"), 5)
    assert {row.word for row in neighbours} <= set(COOKING)


def test_words_that_cannot_be_folded_in(with_rare_words):
    with pytest.raises(pmikit.PmikitError, match="no direction"):
        with_rare_words.vector("alone")
    with pytest.raises(KeyError, match="absent"):
        with_rare_words.vector("absent")
    with pytest.raises(pmikit.PmikitError, match="window of plain words"):
        pmikit.build(with_rare_words.corpus, window="all", dim=4).vector("saffron")


@given(st.lists(st.sampled_from([*COOKING, "the", "deck"]), min_size=1, max_size=12))
def test_a_text_is_the_weighted_mean_of_its_directions(topics_model, words):
    tokens = [word for unit in topics_model.corpus.units() for word in unit]
    vectors = topics_model.vectors
    half = 2 * np.median([tokens.count(word) for word in tokens]) / len(tokens)
    mean = sum(
        half / (half + tokens.count(w) / len(tokens)) * vectors[w] / np.linalg.norm(vectors[w])
        for w in words
    )
    for text in (words, f"Unknown: {', '.join(words).title()}!\nunknown"):
        found = topics_model.text_vector(text)
        np.testing.assert_allclose(found, mean / np.linalg.norm(mean), atol=1e-5)


def test_a_text_is_cut_as_the_corpus_was():
    lines = ["C++ beats c, mostly", "c, beats Go mostly", "Go beats C++"]
    corpus = pmikit.Corpus.from_texts(lines, tokenizer="whitespace", keep_case=True)
    model = pmikit.build(corpus, min_count=1, dim=3)
    np.testing.assert_allclose(
        model.text_vector("C++ ?"), model.vectors.direction("C++"), atol=1e-6
    )


def test_a_text_has_its_phrases_joined():
    phrases = pmikit.PhraseList([("flour", "sugar")])
    model = pmikit.build(pmikit.examples.two_topics(), phrases=phrases, min_count=1, dim=4)
    found = model.text_vector("Flour sugar, deck")
    np.testing.assert_allclose(found, model.encode([["flour_sugar", "deck"]])[0])


def test_a_tokenizer_function_is_not_guessed_at():
    corpus = pmikit.Corpus.from_texts(["a-b-c", "b-c-d", "a-d"], tokenizer=lambda s: s.split("-"))
    with pytest.raises(pmikit.PmikitError, match="list of words"):
        pmikit.build(corpus, min_count=1, dim=2).text_vector("a-b")


@pytest.mark.parametrize("text", ["", "no known word", [], None, b"flour"])
def test_a_text_with_no_vector_is_refused(topics_model, text):
    with pytest.raises(pmikit.PmikitError, match="text"):
        topics_model.text_vector(text)


def test_a_joined_phrase_may_be_typed_with_spaces():
    phrases = [("sail", "wind"), ("harbour", "anchor")]
    model = pmikit.build(pmikit.examples.two_topics(), phrases=phrases, min_count=1, dim=4)
    assert np.array_equal(model.vector("Sail  wind"), model.vectors["sail_wind"])
    assert model.similarity("sail wind", "crew") == model.similarity("sail_wind", "crew")
    placed = model.axis("sail wind", "oven", low="flour", high="harbour anchor")
    assert {row.word for row in placed} == {"sail_wind", "oven"}
    for source in (model, model.vectors):
        assert list(source.similar("sail wind")) == list(source.similar("sail_wind"))
