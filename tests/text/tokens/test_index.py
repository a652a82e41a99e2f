from unittest.mock import patch

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.analysis.collocations import bursty_pairs
from pmikit.io import store
from pmikit.text.tokens import index
from pmikit.text.tokens.tokens import Tokens


@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=100),
    st.lists(st.integers(0, 10), min_size=1, max_size=4),
    st.sampled_from([2, 8, 16]),
)
def test_the_index_finds_what_a_scan_does(ids, wanted, segment):
    array = np.array(ids, np.int32)
    with patch.object(index, "SEGMENT", segment):
        tokens = Tokens(array, np.array([0, len(ids)]), 11, index=index.Index.of(array))
        found = tokens.positions(np.array(wanted))
    assert found.tolist() == [place for place, id in enumerate(ids) if id in wanted]


@pytest.fixture
def models(monkeypatch, tmp_path):
    plain = pmikit.build(reference.topical_units(0), min_count=1, vectors=False)
    monkeypatch.setattr(index, "SEGMENT", 512)
    monkeypatch.setattr(index, "LEAST_TOKENS", 1000)
    plain.save(tmp_path / "m")
    return plain, pmikit.load(tmp_path / "m")


def test_a_large_model_answers_from_its_index(models, monkeypatch):
    (plain, indexed), read, scanned = models, Tokens._read, []
    word = plain.corpus.words[100]
    # Scaled down with the corpus: at full size, no interval looks for the commonest words.
    monkeypatch.setattr(bursty_pairs, "STEADY", 10)
    expected = plain.collocates(word), plain.concordance(word)
    monkeypatch.setattr(Tokens, "_read", lambda *a: scanned.append(a[3] - a[2]) or read(*a))
    assert (indexed.collocates(word), indexed.concordance(word)) == expected
    assert max(scanned) < 512
    assert indexed.corpus.index.places.nbytes <= 2 * plain.corpus.token_count


def test_other_tokens_do_not_inherit_the_index(models):
    plain, indexed = models
    first = [tuple(next(plain.corpus.units())[:2])]
    ours, theirs = (pmikit.build(m.corpus, phrases=first, vectors=False) for m in (indexed, plain))
    word = plain.corpus.words[100]
    assert ours.concordance(word) == theirs.concordance(word)


def test_a_damaged_index_is_named(models, monkeypatch, tmp_path):
    (file,) = (tmp_path / "m").glob("corpus.index-*")
    with file.open("r+b") as damaged:  # Windows would not truncate it, as it is mapped
        damaged.seek(200)
        damaged.write(bytes(file.stat().st_size - 200))
    monkeypatch.setattr(store.reading, "ALWAYS_VERIFIED", 0)
    model = pmikit.load(tmp_path / "m")
    with pytest.raises(pmikit.ModelError, match=file.name):
        model.concordance("|".join(model.corpus.words[n] for n in range(100, 150)))
