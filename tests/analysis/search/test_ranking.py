"""The ranking, against the formulas of docs/explanation/search.md on dense tables."""

import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import Stemmer

import pmikit
from pmikit.analysis.search import postings, ranking, searcher

TOPICS = [
    "boat boats sail sailing sailed anchor harbour mast rope tide wind",
    "bake baking flour sugar oven ovens butter egg eggs whisk salt",
    "cow cows barn field fields hay plough wind salt butter fence",
]
SMALL = ["the", "of", "not"]
QUERIES = ["sailing boat", "the salt of the tide", "eggs not eggs whisk", "ploughs wind", "cow"]
stem = Stemmer.Stemmer("en").stemWord


def sentence(draw):
    words = [*draw.choice(TOPICS).split(), "the", "the", f"rare{draw.randrange(200)}"]
    words += draw.sample(SMALL, 1)
    return " ".join(draw.choices(words, k=draw.randint(4, 14)))


@pytest.fixture(scope="module")
def texts():
    draw = random.Random(0)
    return list(dict.fromkeys(sentence(draw) for _ in range(200)))


@pytest.fixture(scope="module")
def model(texts):
    return pmikit.build(pmikit.Corpus.from_texts(texts, language="en"), recipe="textbook", dim=8)


@pytest.fixture(autouse=True)
def to_scale(monkeypatch):
    monkeypatch.setattr(ranking, "TRUSTED_FROM", 0)
    monkeypatch.setattr(ranking, "OPENING_TOKENS", 6)


def unit(rows):
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-30)


def reference(texts, vectors, query):
    """Return the score and the cosine of the fifty best texts, by their places."""
    texts, query, n = [text.split() for text in texts], query.split(), len(texts)
    total = Counter(word for text in texts for word in text)
    lengths = np.array(list(map(len, texts)))
    asked = [word for word in query if word not in SMALL]

    def counts(test):
        return np.array([sum(map(test, text)) for text in texts])

    def idf(tf):
        holding = (tf > 0).sum()
        return np.log(1 + (n - holding + 0.5) / (holding + 0.5)) * np.sqrt(tf.sum() / holding)

    def saturated(tf):
        return tf / (tf + 1.5 * (0.25 + 0.75 * lengths / lengths.mean()))

    def weight(word):
        return np.log(1 + n / total[word])

    def vector(word):
        return unit(vectors.matrix[vectors.words.index(word)]) if word in vectors else np.zeros(8)

    tfs = {stem(word): counts(lambda one, word=word: stem(one) == stem(word)) for word in asked}
    idfs = {term: idf(tf) for term, tf in tfs.items()}
    bm25 = sum(idfs[stem(word)] * saturated(tfs[stem(word)]) for word in asked)
    for word in query:
        if word in SMALL and total[word] <= n / 2:
            tf = counts(word.__eq__)
            bm25 = bm25 + (bm25 > 0) * 0.6 * idf(tf) * saturated(tf)
    exact = np.array([set(asked) <= set(text) for text in texts])
    pool = sorted(np.flatnonzero(bm25), key=lambda at: (not exact[at], -round(bm25[at], 6)))[:50]
    content = [[word for word in texts[at] if word not in SMALL] for at in pool]
    wanted = set(pairwise(map(stem, asked)))
    pairs = [
        sum(min(idfs[a], idfs[b]) for a, b in wanted & set(pairwise(map(stem, text))))
        for text in content
    ]
    speakers = [w if w in total else next(o for o in total if stem(o) == stem(w)) for w in asked]
    shares = np.array(list(map(weight, speakers))) / sum(map(weight, speakers))

    def closeness(word, other):
        return 1 if stem(word) == stem(other) else max(vector(word) @ vector(other), 0)

    nearest = [shares @ [max(closeness(w, o) for o in text) for w in speakers] for text in content]
    bags = np.array([[text.count(w) ** 0.5 * weight(w) for w in total] for text in content])
    directions = unit(bags @ np.array(list(map(vector, total))))
    cosines = directions @ unit(shares @ np.array(list(map(vector, speakers))))
    opening = [
        sum(idfs[stem(word)] for word in asked if stem(word) in map(stem, texts[at][:6]))
        for at in pool
    ]
    first = (bm25[pool] + 0.25 * np.array(pairs) + 0.3 * np.array(opening)) / bm25[pool].max()
    first = first + 0.25 * np.array(nearest) + 0.5 * cosines.clip(0)
    first /= first.max()
    likeness = (directions @ (np.exp((first - 1) / 0.1) @ directions)).clip(0)
    second = first + 0.5 * likeness / likeness.max()
    links = (unit(bags) @ unit(bags).T) ** 4 * (1 - np.eye(len(pool)))
    third = second + 0.25 * links @ second / links.sum(axis=1)
    return dict(
        zip(pool, zip(third / third.max() + exact[pool], cosines, strict=True), strict=True)
    )


@pytest.mark.parametrize("query", QUERIES)
def test_scores_and_cosines_follow_the_formulas(model, texts, query):
    expected, hits = reference(texts, model.vectors, query), model.search(query, 20)
    assert [hit.score for hit in hits] == pytest.approx(
        sorted((score for score, _ in expected.values()), reverse=True)[:20], abs=1e-4
    )
    for hit in hits:
        assert (hit.score, hit.cosine) == pytest.approx(expected[hit.row], abs=1e-4)


@pytest.mark.parametrize("query", QUERIES)
def test_the_first_hits_do_not_depend_on_how_many_are_asked_for(model, texts, query):
    every = model.search(query, None)
    for top in (1, 10, 60):
        assert model.search(query, top) == every[:top]
    assert [hit.score for hit in every] == sorted((hit.score for hit in every), reverse=True)
    stems = {stem(word) for word in query.split() if word not in SMALL}
    holding = {row for row, text in enumerate(texts) if stems & set(map(stem, text.split()))}
    assert {hit.row for hit in every[: len(holding)]} == holding
    assert len({hit.row for hit in every}) == len(every)


def test_a_list_gives_what_each_query_gives_however_the_words_are_found(model, monkeypatch):
    together = model.search(QUERIES)
    assert together == [model.search(query) for query in QUERIES]
    monkeypatch.setattr(postings, "FEW_PASSES", 0)
    assert model.search(iter(QUERIES)) == together
    monkeypatch.setattr(searcher, "TOKEN_BYTES", 2**60)
    assert model.search(np.array(QUERIES)) == together


def test_every_rare_word_finds_its_own_passages_first(model, texts):
    words = sorted({word for text in texts for word in text.split() if word.startswith("rare")})
    for word, hits in zip(words, model.search(words), strict=True):
        holding = {row for row, text in enumerate(texts) if word in text.split()}
        assert {hit.row for hit in hits[: len(holding)]} == holding


def test_a_small_corpus_is_ranked_as_if_it_had_no_vectors(model, texts, monkeypatch):
    monkeypatch.undo()
    bare = pmikit.build(pmikit.Corpus.from_texts(texts, language="en"), vectors=False)
    ours, theirs = (one.search("salt wind") for one in (model, bare))
    assert [hit.score for hit in ours] == pytest.approx([hit.score for hit in theirs])
