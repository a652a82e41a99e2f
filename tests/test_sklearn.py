import pickle

import numpy as np
import pandas as pd
import pytest
import reference
import scipy.sparse
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import estimator_checks

import pmikit
from pmikit.sklearn import PPMITransformer, TextVectorizer

TEXTS = [" ".join(unit) for unit in pmikit.examples.two_topics().units()]
LABELS = [0] * 12 + [1] * 12


def test_the_transformer_passes_the_estimator_checks():
    results = estimator_checks.check_estimator(PPMITransformer(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_estimator_cloneable,
        estimator_checks.check_estimator_repr,
        estimator_checks.check_no_attributes_set_in_init,
        estimator_checks.check_parameters_default_constructible,
        estimator_checks.check_get_params_invariance,
        estimator_checks.check_set_params,
        estimator_checks.check_do_not_raise_errors_in_init_or_set_params,
        estimator_checks.check_valid_tag_types,
        estimator_checks.check_mixin_order,
        estimator_checks.check_transformers_unfitted,
    ],
)
def test_the_vectoriser_passes_the_checks_that_need_no_numbers(check):
    check("TextVectorizer", TextVectorizer())


@pytest.mark.parametrize("kind", [np.asarray, scipy.sparse.csr_array, scipy.sparse.csc_matrix])
def test_the_transformer_gives_ppmi(kind):
    table = np.random.default_rng(0).poisson(0.8, (12, 7))
    table[3], table[:, 2] = 0, 0
    scores = PPMITransformer(alpha=0.75, shift=0.1).fit_transform(kind(table))
    assert scipy.sparse.issparse(scores) == (kind is not np.asarray)
    dense = scipy.sparse.csr_array(scores).toarray()
    np.testing.assert_allclose(dense, reference.ppmi(table, alpha=0.75, shift=0.1))


def test_new_rows_are_scored_against_the_fitted_columns():
    transformer = PPMITransformer().fit([[1, 3, 0]])
    np.testing.assert_allclose(transformer.transform([[2, 1, 1]]), [[np.log(0.5 / 0.25), 0, 0]])


def test_document_vectors_are_the_models_text_vectors(caplog):
    vectoriser = pickle.loads(pickle.dumps(TextVectorizer(dim=4).fit(TEXTS)))
    model = pmikit.build(pmikit.examples.two_topics(), dim=4, min_count=2)
    rows = vectoriser.transform(["", "Flour, the\nsugar!", "zebra", "boat"])
    expected = [model.text_vector("flour the sugar"), model.text_vector("boat")]
    np.testing.assert_allclose(rows[[1, 3]], expected, atol=1e-6)
    assert not rows[[0, 2]].any()
    assert "2 texts had no known word" in caplog.text
    assert vectoriser.transform([""]).shape == (1, 4)
    assert len(vectoriser.get_feature_names_out()) == 4


def test_one_string_or_a_table_is_refused():
    for wrong in ("flour sugar", np.array([TEXTS, TEXTS])):
        with pytest.raises(pmikit.PmikitError):
            TextVectorizer().fit(wrong)


@pytest.mark.parametrize(
    ("steps", "grid"),
    [
        ([("x", TextVectorizer())], {"x__dim": [2, 4], "x__window": [2, 5]}),
        ([("n", CountVectorizer()), ("x", PPMITransformer())], {"x__alpha": [0.75, 1]}),
    ],
)
def test_both_work_in_a_grid_search(steps, grid):
    pipeline = Pipeline([*steps, ("classify", LogisticRegression())])
    search = GridSearchCV(pipeline, grid, cv=3, error_score="raise").fit(TEXTS, LABELS)
    assert search.best_score_ == 1
    assert search.predict(["whisk the eggs", "anchor the boat"]).tolist() == [0, 1]


def test_rows_keep_a_frames_index():
    frame = pd.DataFrame({"x": TEXTS, "label": LABELS}).sample(frac=1, random_state=0)
    both = ColumnTransformer([("t", TextVectorizer(dim=2), "x")], remainder="passthrough")
    fitted = both.set_output(transform="pandas").fit_transform(frame)
    pd.testing.assert_frame_equal(fitted, both.transform(frame))
    assert fitted.index.equals(frame.index)


def test_vectors_that_are_already_built(topics_model, tmp_path):
    topics_model.vectors.save(tmp_path / "v")
    for given in (topics_model, topics_model.vectors, tmp_path / "v"):
        fitted = pickle.loads(pickle.dumps(clone(TextVectorizer(vectors=given)).fit(["other"])))
        assert (fitted.transform(TEXTS) == topics_model.encode(TEXTS)).all()
    with pytest.raises(pmikit.PmikitError, match="dim="):
        TextVectorizer(vectors=topics_model, dim=2).fit(TEXTS)


def test_a_tokenizer_of_the_users():
    rows = TextVectorizer(dim=2, tokenizer=str.split).fit(TEXTS).transform(["FLOUR", "flour"])
    assert rows[0].any() and (rows[0] == rows[1]).all()


def test_a_pickle_holds_no_text(topics_model):
    copy = pickle.loads(pickle.dumps(TextVectorizer(vectors=topics_model).fit(TEXTS)))
    assert isinstance(copy.vectors, pmikit.Vectors)


@pytest.fixture(scope="module")
def fitted():
    return TextVectorizer().fit(TEXTS)


def test_the_default_is_the_row_of_encode_and_then_the_wording(fitted):
    model = pmikit.build(pmikit.Corpus.from_texts(TEXTS), min_count=2)
    rows, dim = fitted.transform([*TEXTS, "zebra", None]), model.vectors.dim
    assert rows.dtype == np.float32
    assert rows.shape[1] == dim + 2048 == len(fitted.get_feature_names_out())
    np.testing.assert_allclose(rows[:-2, :dim] * 2**0.5, model.encode(TEXTS), atol=1e-6)
    np.testing.assert_allclose(np.linalg.norm(rows, axis=1), [1] * 24 + [0, 0], atol=1e-6)


@pytest.mark.parametrize(
    "pair", [("flour to sugar", "sugar to flour"), ("flour for zebras", "flour for yaks")]
)
def test_the_default_tells_order_and_words_without_a_vector(fitted, pair):
    classifier = LogisticRegression().fit(fitted.transform(pair), [0, 1])
    asked = fitted.transform([f"{text} please" for text in pair])
    assert classifier.predict(asked).tolist() == [0, 1]


def test_wording_can_be_asked_for_or_left_out(topics_model):
    assert TextVectorizer(vectors=topics_model, wording=16).fit_transform(TEXTS).shape == (24, 20)
    plain = TextVectorizer(wording=0).fit(TEXTS)
    assert np.array_equal(plain.transform(TEXTS), plain.vectors_.encode(TEXTS))
    with pytest.raises(pmikit.PmikitError, match="wording"):
        TextVectorizer(wording=-1).fit(TEXTS)


LATER = ["saffron flour sugar", "bake with Saffron", "the keel and the mast", "keel deck", "yak"]


@pytest.mark.parametrize("options", [{}, {"dim": 4}, {"dim": 4, "tokenizer": str.split}])
def test_partial_fit_learns_new_words_and_moves_no_old_text(options):
    vectoriser = pickle.loads(pickle.dumps(TextVectorizer(**options).partial_fit(TEXTS)))
    before = vectoriser.transform(TEXTS)
    classifier = LogisticRegression().fit(before, LABELS)
    for more in ([], ["", None], iter(LATER), ["zebra zebra"]):
        vectoriser.partial_fit(more)
    np.testing.assert_allclose(vectoriser.transform(TEXTS), before, atol=1e-6)
    assert classifier.predict(vectoriser.transform(["saffron", "keel"])).tolist() == [0, 1]
    assert not {"yak", "zebra"} & set(vectoriser.vectors_)
    assert b"yak" not in pickle.dumps(vectoriser)


def test_partial_fit_leaves_given_vectors_alone_and_fit_forgets(topics_model, tmp_path):
    pmikit.export(topics_model, tmp_path / "plain.vec")
    for given in (topics_model.vectors, pmikit.load_vectors(tmp_path / "plain.vec")):
        vectoriser = TextVectorizer(vectors=given).fit(TEXTS).partial_fit(LATER)
        assert "saffron" in vectoriser.vectors_ and "saffron" not in given
        np.testing.assert_allclose(vectoriser.transform(TEXTS), given.encode(TEXTS), atol=1e-6)
        vectoriser.vectors_.save(tmp_path / "v", overwrite=True)
        assert "saffron" in pmikit.load_vectors(tmp_path / "v")
        assert "saffron" not in vectoriser.fit(TEXTS).vectors_


def test_the_first_partial_fit_adds_to_given_vectors(topics_model):
    vectoriser = TextVectorizer(vectors=topics_model).partial_fit(iter(LATER))
    assert "saffron" in vectoriser.vectors_


def test_a_stop_word_is_no_wording_and_is_never_learnt():
    first = TextVectorizer(stopwords=["saffron", "sugar"])
    for vectoriser in (clone(first), pickle.loads(pickle.dumps(first))):
        vectoriser.fit(TEXTS).partial_fit(LATER)
        assert "saffron" not in vectoriser.vectors_
        one, other = vectoriser.transform(["flour saffron sugar eggs", "flour eggs"])
        np.testing.assert_allclose(one, other, atol=1e-6)
