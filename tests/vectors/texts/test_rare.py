import pickle

import numpy as np
import pandas as pd
import pytest

import pmikit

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
    assert len(model.vectors.rare_words.hashes) == 1


def test_an_update_keeps_the_weights(model):
    newer = model.update(pd.DataFrame({"text": [f"tea and rum {n}" for n in range(40)]}))
    assert newer.vectors.smoothing == model.vectors.smoothing != newer.embed().vectors.smoothing
