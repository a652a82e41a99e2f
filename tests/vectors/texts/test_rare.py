import pickle
from itertools import compress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.core.labels import Labels

COMMON = ["the garrison drinks strong tea", "the sailor drinks weak rum"] * 5
PROBES = ["jarrison", "garrisno", "garrisons", "sailor's", "jarrison drinks tea"]


@pytest.fixture(scope="module")
def model():
    texts = [*COMMON, "Jarrison saw the garrisons and the sailor's tea"]
    frame = pd.DataFrame({"text": texts, "part": ["a"] * 10 + ["b"]})
    return pmikit.build(frame, dim=3, language="en")


def test_a_rare_word_is_no_typo_but_may_be_a_form_of_a_known_word(model):
    assert model.encode(PROBES).any(1).tolist() == [False, True, True, True, True]
    np.testing.assert_allclose(*model.encode([PROBES[-1], "drinks tea"]), atol=1e-6)


def test_it_is_a_typo_where_the_text_lacks_it(model, tmp_path):
    part = model.where("part=a").embed()
    part.save(tmp_path / "part")
    for one in (part, pmikit.load(tmp_path / "part")):
        np.testing.assert_allclose(*one.encode(["jarrison", "garrison"]), atol=1e-6)


def test_every_copy_gives_the_same_rows_and_shared_ones_hide_the_word(model, tmp_path):
    model.save(tmp_path / "whole")
    model.without_corpus().save(tmp_path / "bare")
    model.vectors.save(tmp_path / "small")
    pickled = pickle.dumps(model.vectors)
    copies = [pmikit.load(tmp_path / name) for name in ("whole", "bare")]
    for copy in (*copies, pmikit.load_vectors(tmp_path / "small"), pickle.loads(pickled)):
        assert np.array_equal(copy.encode(PROBES), model.encode(PROBES))
    assert not copies[1].embed(dim=2).encode(["jarrison"]).any()
    files = [*(tmp_path / "bare").iterdir(), *(tmp_path / "small").iterdir()]
    assert b"jarrison" not in b"".join([pickled, *(file.read_bytes() for file in files)]).lower()
    assert model.vectors.rare_words.holds(["jarrison", "saw"]).tolist() == [True, False]


def test_an_update_keeps_the_weights(model):
    newer = model.update(pd.DataFrame({"text": [f"tea and rum {n}" for n in range(40)]}))
    assert newer.vectors.smoothing == model.vectors.smoothing != newer.embed().vectors.smoothing


@given(st.lists(st.text("abc1", min_size=3, max_size=9), min_size=2, max_size=30, unique=True))
def test_every_word_that_is_guessed_looks_like_a_typo(words):
    known, others = words[::2], words[1::2]
    encoder = pmikit.Vectors(Labels.of(known), np.eye(len(known), dtype=np.float32)).encoder
    guessed = compress(others, encoder.guess(others)[1].any(1))
    assert set(guessed) <= set(encoder.like_typos(others)) <= set(filter(str.isalpha, others))
