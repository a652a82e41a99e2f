import inspect

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit

JSON = ("--format", "json")
TYPED = ["flour", "Sugar", "deck", "the", "harbor", "anchr", "buttre", "qqq", "1999"]


@pytest.fixture(scope="module")
def model():
    lines = [" ".join(unit) for unit in pmikit.examples.two_topics().units()]
    lines += ["flour sugar saffron butter eggs", *["flour mast"] * 6]
    return pmikit.build(pmikit.Corpus.from_texts(lines), dim=6, stopwords=["rope"])


def unit(vector):
    return vector / np.linalg.norm(vector)


def cosines(rows):
    return {row.word: row.cosine for row in rows}


def test_a_model_takes_what_its_vectors_take():
    of_vectors, of_model = (
        dict(inspect.signature(kind.similar).parameters) for kind in (pmikit.Vectors, pmikit.Model)
    )
    assert set(of_model) - set(of_vectors) == {"space", "fold_in", "where", "layer"}
    assert all(of_model[name].default == one.default for name, one in of_vectors.items())


@pytest.mark.parametrize("of_vectors", [False, True])
def test_words_vectors_texts_and_guesses_are_added_as_directions(model, of_vectors):
    asked, v = model.vectors if of_vectors else model, model.vectors
    flour, deck, oven = (unit(v[word]) for word in ("flour", "deck", "oven"))
    text, small = model.encode(["Whisk the egsg."])[0], ["the", "we", "and"]
    for word, options, target, left_out in [
        (7 * flour, {}, flour, []),
        (flour.tolist(), {}, flour, []),
        (np.array(["flour", "deck"]), {}, flour + deck, ["flour", "deck"]),
        (np.stack([flour, 3 * deck]), {"minus": "oven"}, flour + deck - oven, ["oven"]),
        (["Flour", deck], {"minus": 2 * oven}, flour + deck - oven, ["flour"]),
        (["harbor", "flour"], {"guess": True}, unit(v["harbour"]) + flour, ["flour"]),
        ("Whisk the egsg.", {"text": True, "minus": ["deck"]}, text - deck, ["deck", *small]),
        (["whisk", "the", "egsg"], {"text": True}, text, small),
    ]:
        expected = {w: unit(v[w]) @ unit(target) for w in v if w not in left_out}
        assert cosines(asked.similar(word, None, **options)) == pytest.approx(expected, abs=1e-5)


def test_the_command_gives_the_methods_rows(model, cli):
    model.save("m")
    for line, word, options in [
        ("saffron deck --fold-in", ["saffron", "deck"], {"fold_in": True}),
        ("harbor --guess --distinct", "harbor", {"guess": True, "distinct": True}),
        ("to the harbor --text --minus flour", "to the harbor", {"text": True, "minus": "flour"}),
        ("flour --space ppmi", "flour", {"space": "ppmi"}),
    ]:
        assert cli("similar", "m", *line.split(), *JSON).json == (
            model.similar(word, **options).to_dicts()
        )


def test_folding_in_is_offered_for_a_rare_word_and_not_for_a_stop_word(model):
    assert model.similar("saffron", fold_in=True) == model.similar(model.vector("saffron"))
    with pytest.raises(pmikit.UnknownWordError, match="fold_in=True gives"):
        model.similar(["flour", "saffron"])
    with pytest.raises(pmikit.UnknownWordError, match="stop word") as refused:
        model.similar("rope")
    assert "fold_in" not in str(refused.value)


@pytest.mark.parametrize(
    ("word", "options", "cause"),
    [
        (["flour", "deck"], {"space": "ppmi"}, "a second word"),
        ("flour", {"space": "counts", "text": True}, "text=True do not go together"),
        ("flour", {"minus": "flour"}, "add up to nothing"),
        ([], {}, "add up to nothing"),
        (np.ones(5), {}, "6 finite numbers"),
        ([[1, 2], [[3], 4]], {}, "6 finite numbers"),
        (np.ones(6), {"distinct": True}, "needs a word"),
        (np.ones(6), {"text": True}, "not a string"),
        ("qqq", {"text": True}, "no word of this text"),
    ],
)
def test_mistakes(model, word, options, cause):
    with pytest.raises(pmikit.PmikitError, match=cause):
        model.similar(word, **options)


@given(st.lists(st.sampled_from(TYPED), max_size=6), st.booleans())
def test_one_text_has_one_vector(model, words, guess):
    for text in (["eggs", *words], ", ".join(["Eggs", *words])):
        [row] = model.encode([text], guess=guess)
        assert np.array_equal(model.text_vector(text, guess=guess), row)


def test_a_typo_counts_as_its_word_wherever_a_text_becomes_a_vector(model, tmp_path):
    model.vectors.save(tmp_path / "saved")
    typed, meant = "flour and anchro", "flour and anchor"
    for owner in (model, pmikit.load_vectors(tmp_path / "saved")):
        vector = owner.text_vector(typed)
        assert vector @ owner.text_vector(meant) > 0.98 > vector @ owner.text_vector("flour and")
        assert np.array_equal(vector, model.encode([typed])[0])


def test_a_file_of_vectors_has_axes_as_its_model_does(model, tmp_path):
    pmikit.export(model, tmp_path / "words.npz")
    vectors, poles = pmikit.load_vectors(tmp_path / "words.npz"), {"low": "flour", "high": "sail"}
    assert vectors.axis("oven", "mast", **poles) == model.axis("oven", "mast", **poles)
    sets = "tide,deck,boat", "oven,pan,eggs"
    assert vectors.weat(*sets, **poles) == model.weat(*sets, **poles)


def test_function_words_are_near_a_text_only_if_it_has_no_others(topics_model):
    def listed(text):
        return {row.word for row in topics_model.similar(text, None, text=True)}

    assert listed("we the") == set(topics_model.vectors)
    assert listed("we whisk the eggs") == set(topics_model.vectors) - {"the", "we", "and"}
