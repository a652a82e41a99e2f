"""A phrase in a question about meaning, whether it was joined or not."""

import numpy as np
import pytest

import pmikit
from pmikit.core.errors import InputError, RareWordError, UnknownWordError
from pmikit.runtime.report import keeping_notes

FOOD = ["sausage", "bun", "mustard", "onion", "grill", "ketchup"]
HEAT = ["hot", "warm", "summer", "sun", "desert", "dry"]
PETS = ["dog", "dogs", "cat", "puppy", "leash", "bark"]
OPTIONS = {"recipe": "textbook", "dim": 3, "min_count": 3}


def texts(phrase="hot dog"):
    """A hot dog is food, while its words are about the weather and pets."""
    random = np.random.default_rng(0)
    lines = [" ".join(random.permutation(t)[:5]) for t in (FOOD, HEAT, PETS) for _ in range(200)]
    lines += [
        "{} {} {} {} {}".format(*(w := random.permutation(FOOD))[:2], phrase, *w[2:4])
        for _ in range(30)
    ]
    return [*lines, "mustard relish tray bun"]


def built(lines, **options):
    return pmikit.build(pmikit.Corpus.from_texts(lines, language="en"), **OPTIONS | options)


@pytest.fixture(scope="module")
def model():
    return built(texts())


def unit(vector):
    return vector / np.linalg.norm(vector)


def added(vectors, *words):
    rates = vectors.frequencies / vectors.frequencies.sum()
    return unit(sum(unit(vectors[w]) / (0.001 + rates[vectors.words.index(w)]) for w in words))


@pytest.mark.parametrize("space", ["svd", "ppmi", "counts"])
@pytest.mark.parametrize("typed", ["hot dog", " Hot  Dog!", "hot-dog", "hot_dog"])
def test_an_idiom_has_the_neighbours_of_its_own_contexts(model, typed, space):
    found = [row.word for row in model.similar(typed, None, space=space)]
    assert set(found[:6]) == set(FOOD)
    assert not {"hot", "dog", "dogs"} & set(found)
    assert model.similar(typed, 1, space=space)[0].cosine == pytest.approx(
        model.similarity(typed, found[0], space=space), abs=1e-6
    )


def test_the_tuned_recipe_reads_an_idiom_so_too():
    tuned = built(texts(), recipe="tuned", dim=6)
    assert {row.word for row in tuned.similar("hot dog", 3)} < set(FOOD)


def test_the_row_is_that_of_the_phrase_as_one_word(model):
    one = built(texts("hotdog")).counts
    rows = model.shared_contexts("hot dog", "bun", space="counts", top=None)
    assert {r.context: r.first for r in rows} == {w: one["hotdog", w] for w in FOOD if w != "bun"}


def test_a_joined_phrase_is_a_word():
    joined = built(texts(), phrases=[("hot", "dog")])
    with keeping_notes() as notes:
        assert joined.similar("hot dog") == joined.similar("hot_dog")
        assert joined.vectors.similar("Hot dog") == joined.similar("hot_dog")
    assert not notes
    expected = added(joined.vectors, "hot_dog", "leash")
    assert joined.vector("hot dog leash") == pytest.approx(expected, abs=1e-5)


def test_the_words_are_added_if_the_text_cannot_help(model):
    for source in (model.vectors, model.without_corpus()):
        assert source.vector("hot dog") == pytest.approx(
            added(model.vectors, "hot", "dog"), abs=1e-5
        )
    with keeping_notes() as notes:
        assert model.vector("dry cat") == pytest.approx(
            added(model.vectors, "dry", "cat"), abs=1e-5
        )
    assert notes == ["'dry cat' is not in the text, so its words were added: dry + cat."]


def test_a_rare_word_is_no_bar_to_a_phrase_that_occurs(model):
    assert model.similar("relish tray")[0].word in FOOD
    with pytest.raises(RareWordError, match="'tray' occurs 1 time"):
        model.similar("tray cat")
    assert len(model.similar("tray cat", 2, fold_in=True)) == 2


def test_a_stop_word_adds_nothing():
    stopped = built(texts(), stopwords=["of"])
    for source in (stopped, stopped.vectors):
        assert source.vector("sun of cat") == pytest.approx(
            added(stopped.vectors, "sun", "cat"), abs=1e-5
        )


@pytest.mark.parametrize("space", ["svd", "ppmi"])
def test_a_slip_is_named(model, space):
    with pytest.raises(UnknownWordError, match=r"'mustrd' is not .* Did you mean 'mustard'"):
        model.similar("hot mustrd", space=space)


def test_an_item_of_a_basket_is_not_cut():
    baskets = [["cream", "cheese", "whole milk"], ["cream", "tea"], ["tea", "jam"]] * 5
    shop = pmikit.build(baskets, format="baskets", dim=2)
    for space in ("svd", "counts"):
        with pytest.raises(UnknownWordError, match="'cream cheese'"):
            shop.similar("cream cheese", space=space)


def test_every_question_takes_the_same_vector(model):
    phrase, (sun, cat) = model.vector("hot dog"), map(unit, map(model.vector, ("sun", "cat")))
    assert model.similarity("hot dog", "sun") == pytest.approx(phrase @ sun, abs=1e-5)
    assert model.why_similar("sun", "hot dog").cosine == pytest.approx(phrase @ sun, abs=1e-5)
    [placed] = model.axis("hot dog", low="cat", high="sun")
    assert placed.score == pytest.approx(phrase @ unit(sun - cat), abs=1e-5)
    [answer] = model.analogy("cat", "sun", "hot dog", top=1)
    expected = unit(sun - cat + phrase) @ unit(model.vector(answer.word))
    assert answer.cosine == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "ask",
    [
        lambda m: m.similar("hot dog", distinct=True),
        lambda m: m.similar("hot dog", space="ppmi"),
        lambda m: m.similar("sun", minus="hot dog"),
        lambda m: m.similarity("hot dog", "hot dog"),
        lambda m: m.why_similar("hot dog", "bun"),
        lambda m: m.why_similar("hot dog", "bun", space="counts"),
        lambda m: m.analogy("hot dog", "bun", "cat"),
        lambda m: m.weat("hot dog,bun", "cat,dog", low="leash", high="hot dog,grill"),
    ],
)
def test_it_says_once_what_it_did(model, ask):
    with keeping_notes() as notes:
        ask(model)
    [said] = notes
    assert said.startswith("'hot dog' occurs 30 times")


def test_a_subcorpus_counts_its_own_occurrences():
    import pyarrow as pa

    lines = texts()
    table = pa.table({"text": lines, "half": ["ab"[n % 2] for n in range(len(lines))]})
    whole = pmikit.build(table, column="text", **OPTIONS)
    with keeping_notes() as notes:
        assert whole.similar("hot dog", where="half=a")[0].word in FOOD
    assert notes[-1].startswith("'hot dog' occurs 15 times")


def test_the_bootstrap_says_what_it_needs(model):
    with pytest.raises(InputError, match="phrase that was not joined"):
        model.bootstrap("hot dog")
