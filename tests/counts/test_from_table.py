import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import pmikit
from pmikit import Counts, PmikitError

TABLE = [[2, 0, 1], [0, 7, 3]]
WORDS, CONTEXTS = ["Tea", "rum"], ["cup", "ship", "the"]
FRAME = pd.DataFrame(TABLE, WORDS, CONTEXTS)


@pytest.mark.parametrize(
    "convert",
    [
        list,
        np.array,
        lambda table: np.array(table, np.float16),
        lambda table: np.array(table, np.uint64),
        lambda table: np.array(table, object),
        sparse.csr_matrix,
        sparse.csc_array,
        sparse.lil_array,
        sparse.dok_array,
        pd.DataFrame,
    ],
)
def test_every_kind_of_table_gives_the_same_counts(convert):
    counts = Counts.from_table(convert(TABLE), words=WORDS, contexts=CONTEXTS)
    assert (counts.matrix.toarray().tolist(), counts.matrix.dtype) == (TABLE, np.int64)
    assert (counts.words, counts.contexts, counts.total) == (WORDS, CONTEXTS, 13)


@pytest.mark.parametrize("kind", [int, "Int64", "int64[pyarrow]", pd.SparseDtype(int, 0)])
def test_a_data_frame_brings_its_labels(kind):
    counts = Counts.from_table(FRAME.astype(kind))
    assert (counts.words, counts.contexts, counts["rum", "ship"]) == (WORDS, CONTEXTS, 7)


def test_a_square_table_shares_its_labels():
    counts = Counts.from_table([[0, 1.5], [1.5, 2]], words=WORDS)
    assert (counts.contexts, counts.symmetric, counts.total) == (WORDS, True, 5)
    assert not Counts.from_table([[0, 1], [2, 2]], words=WORDS).symmetric


def test_repeated_cells_of_a_narrow_type_add_up_and_the_input_is_untouched():
    table = sparse.coo_array((np.full(3, 200, np.uint8), ([0, 0, 0], [1, 1, 1])), shape=(2, 2))
    assert Counts.from_table(table)["0", "1"] == 600
    assert table.data.tolist() == [200] * 3


def test_large_totals_stay_exact():
    assert Counts.from_table(np.full((2, 2), 2**31 - 1, np.int32)).total == 2**33 - 4
    assert Counts.from_table(np.array([[2**24, 1]], np.float32)).total == 2**24 + 1


@pytest.mark.parametrize("convert", [np.array, sparse.csc_array, pd.DataFrame])
@pytest.mark.parametrize("bad", [-1, np.nan, np.inf, 1j])
def test_a_bad_count_is_refused_by_cell(convert, bad):
    table = np.array([[2, 0, 1], [0, bad, 3]], complex if bad == 1j else float)
    with pytest.raises(PmikitError, match="the count of rum/ship is"):
        Counts.from_table(convert(table), WORDS, CONTEXTS)


@pytest.mark.parametrize(
    "table",
    [
        [[2, 0, 1], [0, None, 3]],
        np.ma.masked_equal(TABLE, 7),
        FRAME.astype("Int64").mask(FRAME == 7),
        FRAME.mask(FRAME == 7).astype(pd.SparseDtype(float)),
    ],
)
def test_a_missing_count_is_not_zero(table):
    with pytest.raises(PmikitError, match="the count of rum/ship is"):
        Counts.from_table(table, WORDS, CONTEXTS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2],), "shape"),
        ((pd.DataFrame(),), "shape"),
        (([[1, 2], [3]],), "differ in length"),
        (([[0, 0]],), "every count in the table is zero"),
        (([[1e200]],), "Scale it"),
        ((TABLE, ["a"]), "2 rows, but words has 1 label"),
        ((TABLE, ["a", "a"]), "two rows are labelled 'a'"),
        ((FRAME.reset_index(),), "make it the index"),
    ],
)
def test_mistakes(arguments, message):
    with pytest.raises(PmikitError, match=message):
        Counts.from_table(*arguments)


def test_a_table_is_taken_whole():
    assert pmikit.build(Counts.from_table(FRAME)).vectors.words == WORDS
    with pytest.raises(PmikitError, match="taken whole"):
        pmikit.build(Counts.from_table(FRAME), min_count=5)


def test_files_of_triples_add_up(tmp_path):
    (tmp_path / "a.csv").write_text("word,context,count\ntea,rum,2\nrum,tea,3\n")
    (tmp_path / "b.csv").write_text("tea,rum,1\n")
    counts = pmikit.build(sorted(tmp_path.iterdir()), format="triples", vectors=False).counts
    assert (counts.matrix.toarray().tolist(), counts.symmetric) == ([[0, 3], [3, 0]], True)
