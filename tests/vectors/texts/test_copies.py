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


def test_every_copy_gives_the_same_rows_and_shared_ones_hide_the_word(model, tmp_path):
    model.save(tmp_path / "whole")
    model.without_corpus().save(tmp_path / "bare")
    model.vectors.save(tmp_path / "small")
    pickled = pickle.dumps(model.vectors)
    copies = [pmikit.load(tmp_path / name) for name in ("whole", "bare")]
    for copy in (*copies, pmikit.load_vectors(tmp_path / "small"), pickle.loads(pickled)):
        assert np.array_equal(copy.encode(PROBES), model.encode(PROBES))
    files = [*(tmp_path / "bare").iterdir(), *(tmp_path / "small").iterdir()]
    assert b"jarrison" not in b"".join([pickled, *(file.read_bytes() for file in files)]).lower()


def test_shared_vectors_do_not_tell_which_rare_word_the_text_had():
    texts = ([*COMMON, f"{name} drinks tea"] for name in ("Jarrison", "Harrison"))
    first, second = (pmikit.build(text, dim=3).vectors for text in map(pd.Series, texts))
    assert pickle.dumps(first) == pickle.dumps(second)


def test_an_update_keeps_the_weights(model):
    newer = model.update(pd.DataFrame({"text": [f"tea and rum {n}" for n in range(40)]}))
    assert newer.vectors.smoothing == model.vectors.smoothing != newer.embed().vectors.smoothing
