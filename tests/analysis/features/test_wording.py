import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import normalize

from pmikit.analysis.features import wording

TEXTS = ["flour and sugar", "sugar and flour", "flour flour floury", "the mast", "flour for 東京"]


def test_products_are_those_of_unhashed_runs_and_pairs(topics_model):
    distinct = [" ".join(set(text.split())) for text in TEXTS]

    def runs_of(text):
        words = [f"<{word}>" for word in text.split()]
        return [w[at : at + n] for w in words for n in (3, 4, 5) for at in range(len(w) - n + 1)]

    runs = normalize(CountVectorizer(analyzer=runs_of).fit_transform(distinct))
    counter = CountVectorizer(ngram_range=(2, 2), binary=True)
    pairs = normalize(counter.fit_transform([f"START {text} END" for text in TEXTS]))
    expected = (runs @ runs.T + 0.49 * pairs @ pairs.T).toarray() / 1.49
    rows = wording.with_wording(topics_model.vectors, TEXTS, 2**18, guess=False)[:, 4:]
    np.testing.assert_allclose(2 * rows @ rows.T, expected, atol=1e-5)


@pytest.mark.parametrize("cells", [1, 300])
def test_a_row_depends_on_its_text_alone(topics_model, monkeypatch, cells):
    texts = ["", *TEXTS, "<p>the <b>mast</b></p>"]
    together = wording.with_wording(topics_model.vectors, texts, 64, guess=True)
    monkeypatch.setattr(wording, "BATCH_CELLS", cells)
    apart = wording.with_wording(topics_model.vectors, texts[::-1], 64, guess=True)
    np.testing.assert_allclose(apart[::-1], together, atol=1e-6)
    np.testing.assert_allclose(together[-1], together[4], atol=1e-6)
