import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pmikit.scores.background import Background

# Halves make ties, and cells that are exactly zero.
terms = st.lists(st.integers(-8, 8), min_size=1, max_size=12).map(lambda some: np.array(some) / 2)


@given(terms, terms, st.booleans(), st.integers(1, 20))
def test_a_background_acts_as_its_dense_table(rows, columns, clip, width):
    dense = np.add.outer(rows, columns)
    dense = np.maximum(dense, 0) if clip else dense
    background = Background(rows, columns, clip)
    for table, expected in ((background, dense), (background.transposed, dense.T)):
        block = np.random.default_rng(0).normal(size=(expected.shape[1], width))
        np.testing.assert_allclose(table.times(block), expected @ block, atol=1e-10)
        np.testing.assert_allclose(table.squared_lengths, (expected**2).sum(1))
        assert table.filled.sum() == (np.count_nonzero(expected) if clip else expected.size)
