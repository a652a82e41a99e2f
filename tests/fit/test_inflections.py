import sys

import fake_cupy
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.core.arrays import on_host, unit_rows
from pmikit.core.labels import Labels
from pmikit.corpus.lemmas import usual_lemmas
from pmikit.fit import inflections, panels

VERBS = "walk talk jump cook wash paint climb laugh kick pull push lift".split()  # noqa: SIM905


def borrowed(matrix, words, lemmas, frequencies, weight=1.0, capitals=None):
    matrix = np.array(matrix, np.float32)
    usual = lemmas, np.array(capitals or [0] * len(words))
    inflections.borrow(matrix, Labels.of(words), usual, np.array(frequencies), weight)
    return matrix


def paradigms(size, seed=0):
    """Each word is its lemma's meaning, plus its ending's grammar, plus noise."""
    rng, endings = np.random.default_rng(seed), ["", "ed", "ing"]
    meaning, grammar = (unit_rows(rng.normal(size=(n, 64))) for n in (size, 3))
    truth = (meaning[:, None] + 0.7 * grammar).reshape(-1, 64)
    lemmas = [f"v{n}" for n in range(size) for _ in endings]
    words = [f"v{n}{ending}" for n in range(size) for ending in endings]
    return truth, truth + rng.normal(size=truth.shape) / 8, words, lemmas, [20] * len(words)


@pytest.fixture(scope="module")
def text():
    rng = np.random.default_rng(0)
    frames = ["they will {} the {}", "she {}ed with a {}", "he is {}ing on that {}"]
    return [
        frames[rng.integers(3)].format(VERBS[n], f"thing{n + rng.integers(3)}")
        for n in rng.integers(len(VERBS), size=600)
    ]


@pytest.fixture(scope="module")
def model(text):
    return pmikit.build(pmikit.Corpus.from_texts(text, language="en"), dim=10)


def test_two_forms_move_as_worked_by_hand():
    rows = np.array([[1, 0], [0.6, 0.8]])
    found = borrowed(rows * [[2], [3]], ["cat", "cats"], ["cat", "cat"], [1500, 1500 / 16])
    pooled = unit_rows(rows + [[0.5], [2]] * rows[::-1])
    pulls = [[2 * (150 / 1650) ** 0.5], [(150 / 243.75) ** 0.5]]
    np.testing.assert_allclose(found, unit_rows(rows + pulls * pooled) * [[2], [3]], rtol=1e-5)


def test_forms_lose_noise_and_keep_their_grammar():
    truth, noisy, *rest = paradigms(200)
    before, after, truth = map(unit_rows, (noisy, borrowed(noisy, *rest), truth))
    assert (after * truth).sum(1).mean() > (before * truth).sum(1).mean() + 0.08

    def tense(rows):
        return np.linalg.norm((rows[1::3] - rows[::3]).mean(0))

    assert tense(after) > tense(before)


def test_a_frequent_homograph_stays_where_it_is():
    _, rows, words, lemmas, _ = paradigms(50)
    rows[1] = np.random.default_rng(1).normal(size=64)
    found = borrowed(rows, words, lemmas, [2000] * len(words))
    np.testing.assert_allclose(found[1], rows[1], atol=1e-5)
    assert np.abs(found[4] - rows[4]).max() > 0.01


def test_a_name_and_a_common_word_do_not_lend_to_each_other():
    rows, rest = np.array([[1, 0], [0.6, 0.8]]), (["bush", "bushes"], ["bush"] * 2, [900, 9])
    np.testing.assert_allclose(borrowed(rows, *rest, capitals=[0.9, 0.05]), rows, atol=1e-6)
    assert np.abs(borrowed(rows, *rest, capitals=[1, 0.95]) - rows).max() > 0.1  # as in German


def test_possessives_kept_capitals_and_empty_rows_take_no_part():
    rows = np.array([[1, 0], [0.8, 0.6], [0.6, 0.8], [0, 0]], np.float32)
    found = borrowed(rows, ["apple", "apple's", "Apple", "apples"], ["apple"] * 4, [9] * 4)
    np.testing.assert_array_equal(found, rows)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=30), st.floats(0, 10))
def test_lengths_stay_and_a_lone_form_is_untouched(families, weight):
    rng, size = np.random.default_rng(0), len(families)
    rows = rng.normal(size=(size, 5)).astype(np.float32)
    words, lemmas = [f"w{n}" for n in range(size)], [f"w{n}" for n in families]
    found = borrowed(rows, words, lemmas, rng.integers(0, 999, size), weight)
    np.testing.assert_allclose(*(np.linalg.norm(m, axis=1) for m in (found, rows)), rtol=1e-4)
    alone = np.bincount(families)[families] == 1
    np.testing.assert_array_equal(found[alone], rows[alone])


def test_the_bytes_are_the_same_for_any_threads_and_on_a_gpu(monkeypatch):
    monkeypatch.setattr(panels, "PANEL_ROWS", 64)
    monkeypatch.setitem(sys.modules, "cupy", cupy := fake_cupy.module())
    _, rows, words, lemmas, frequencies = paradigms(100)
    there = cupy.asarray(rows.astype(np.float32))
    inflections.borrow(there, Labels.of(words), (lemmas, np.zeros(300)), np.array(frequencies), 1.0)
    for threads in (1, 3):
        with pmikit.resources(threads=threads):
            assert borrowed(rows, words, lemmas, frequencies).tobytes() == on_host(there).tobytes()


def test_a_word_has_the_lemma_of_its_usual_casing_in_the_chosen_units():
    texts = ["In Wales and Wales they went", "three wales", "the wales of a ship, in Wales"]
    corpus = pmikit.Corpus.from_texts(texts, language="en")
    ids = corpus.words.places(["wales", "went", "ship"])
    lemmas, capitals = usual_lemmas(corpus, ids)
    assert (lemmas, capitals.tolist()) == (["wales", "go", "ship"], [0.6, 0, 0])
    lemmas, capitals = usual_lemmas(corpus, ids, np.array([1, 2]))
    assert (lemmas[0], capitals[0]) == ("wale", pytest.approx(1 / 3))


def test_in_annotated_text_a_word_has_its_commonest_lemma(tmp_path):
    lines = [f"1\tsaw\t{lemma}\tX\t_\t_\t0\troot\t_\t_\n\n" for lemma in ("see", "saw", "see")]
    (tmp_path / "a.conllu").write_text("".join(lines))
    corpus = pmikit.read(tmp_path / "a.conllu")
    assert usual_lemmas(corpus, np.array([0]))[0] == ["see"]
    assert usual_lemmas(corpus, np.array([0]), np.array([1]))[0] == ["saw"]


@pytest.mark.parametrize("options", [{"language": "none"}, {"language": "en", "lemmas": True}])
def test_without_forms_to_link_the_step_changes_nothing(text, options):
    model = pmikit.build(pmikit.Corpus.from_texts(text, **options), dim=10)
    assert model.vectors.matrix.tobytes() == model.embed(inflections=0).vectors.matrix.tobytes()


def test_why_gives_each_step_its_part_after_saving(model, tmp_path):
    model.without_corpus().save(tmp_path / "m")
    why = pmikit.load(tmp_path / "m").why_similar("walk", "walked")
    inflected = model.embed(spelling=0)
    plain = inflected.embed(inflections=0).similarity("walk", "walked")
    gain = inflected.similarity("walk", "walked") - plain
    assert gain > 0.01
    assert (why.from_contexts, why.from_inflections) == pytest.approx((plain, gain), abs=2e-3)
    assert "from inflections" in str(why)
    assert inflected.why_similar("walk", "walked").from_spelling == 0


def test_a_subcorpus_borrows_as_a_build_of_its_text_does(text):
    rows = pd.DataFrame({"text": text, "half": ["a", "b"] * 300})
    part = pmikit.build(rows, language="en", dim=10, vectors=False).where("half=a").embed()
    alone = pmikit.build(pmikit.Corpus.from_texts(text[::2], language="en"), dim=10)
    assert "walked" in part.vectors.words.take(part.vectors.fit.inflected_ids)
    np.testing.assert_allclose(part.vectors.matrix, alone.vectors.matrix, atol=1e-4)


def test_an_analogy_leaves_out_other_forms_unless_it_asks_for_one(model):
    def answers(model, *words):
        return {row.word for row in model.analogy(*words, top=None)}

    assert not {"walked", "talking", "jumped"} & answers(model, "walk", "talk", "jump")
    assert "jumped" in answers(model, "walk", "walked", "jump")
    assert "jumped" in answers(model.embed(inflections=0), "walk", "talk", "jump")
