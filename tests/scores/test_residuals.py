"""Residuals and their SVD, against a dense reference, on every solver."""

import sys

import fake_cupy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pmikit
from pmikit.fit.svd import factors
from pmikit.scores.residuals import Residuals


def dense_residuals(table, symmetric):
    table = np.array(table, float)
    if symmetric:
        np.fill_diagonal(table, 0)
    rows, columns = (table.sum(axis) / np.sqrt(table.sum()) for axis in (1, 0))
    residuals = (table - np.outer(rows, columns)) / np.sqrt(np.outer(rows + 3, columns + 3))
    if symmetric:
        np.fill_diagonal(residuals, np.sqrt((rows / (rows + 3)).sum()) * (rows > 0))
    return residuals


def dense_products(table, symmetric, dim):
    left, values, _ = np.linalg.svd(dense_residuals(table, symmetric), full_matrices=False)
    vectors = left[:, :dim] * values[:dim] ** 1.5
    return vectors @ vectors.T


def grouped_table(height, width, symmetric, seed=0, groups=5):
    rng = np.random.default_rng(seed)
    alike = np.arange(height)[:, None] % groups == np.arange(width) % groups
    rates = np.outer(*(8 / np.sqrt(np.arange(size) + 9) for size in (height, width)))
    table = rng.poisson(rates * (1 + 6 * alike))
    table[:, 0] += 1
    table[0] += 1
    return table + table.T if symmetric else table


def as_counts(table, symmetric):
    words = [f"w{n}" for n in range(len(table))]
    contexts = words if symmetric else [f"c{n}" for n in range(table.shape[1])]
    return pmikit.Counts.from_table(table, words, contexts)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(2, 9), st.integers(2, 9), st.booleans(), st.integers(0, 99))
def test_cells_lengths_and_products_are_those_of_the_dense_table(height, width, symmetric, seed):
    table = grouped_table(height, height if symmetric else width, symmetric, seed)
    counts, expected = as_counts(table, symmetric), dense_residuals(table, symmetric)
    formula, block = Residuals.of_table(counts), counts.stored().cells
    sparse = formula.sparse_part(block)
    assert formula.dense(block) == pytest.approx(expected)
    assert formula.squared_lengths(sparse) == pytest.approx((expected**2).sum(1), abs=1e-9)
    beneath = expected - sparse.to_scipy().toarray()
    for rows in (1, height):
        part = formula.background.leading(rows)
        assert part.times(np.eye(table.shape[1])) == pytest.approx(beneath[:rows])
        assert part.transposed.times(np.eye(rows)) == pytest.approx(beneath[:rows].T)


@pytest.mark.parametrize("symmetric", [True, False])
@pytest.mark.parametrize("solver", ["lapack", "exact", "rough", "gpu"])
def test_each_solver_gives_the_dense_svd(solver, symmetric, monkeypatch):
    table = grouped_table(120, 120 if symmetric else 90, symmetric)
    options = {"solver": "rough" if solver == "rough" else "exact"}
    if solver != "lapack":
        monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    if solver == "gpu":
        monkeypatch.setitem(sys.modules, "cupy", fake_cupy.module())
        options["device"] = "cuda"
    matrix = pmikit.build(as_counts(table, symmetric), dim=4, **options).vectors.matrix
    expected = dense_products(table, symmetric, 4)
    assert matrix @ matrix.T == pytest.approx(expected, abs=1e-3 * expected.max())


def test_directions_from_the_leading_rows_keep_the_groups_apart(monkeypatch, either_path):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(factors, "leading_rows", lambda *_, **__: 100)
    table = grouped_table(150, 150, symmetric=True)
    model = pmikit.build(as_counts(table, True), dim=4)
    products, expected = model.vectors.matrix @ model.vectors.matrix.T, dense_products(table, 1, 4)
    assert np.corrcoef(products.ravel(), expected.ravel())[0, 1] > 0.97
    norm = np.linalg.norm(dense_residuals(table, True))
    assert model.vectors.fitted().norm == pytest.approx(norm, rel=1e-4)


def test_the_diagonal_of_a_symmetric_table_is_not_used():
    table = grouped_table(20, 20, symmetric=True)
    models = [pmikit.build(as_counts(table + k * np.eye(20), True)) for k in (0, 500)]
    assert models[0].vectors.matrix == pytest.approx(models[1].vectors.matrix, abs=1e-4)


def test_a_word_is_folded_in_as_its_row_would_be():
    units = [["a", "b", "c"], ["d", "e", "f"], ["a", "b"], ["e", "f"], ["c", "d"]] * 6
    model = pmikit.build([*units, ["rare", "a", "b"]], recipe="residual", dim=3)
    table, root = model.counts.matrix.toarray(), np.sqrt(model.counts.total)
    row, columns = np.isin(list(model.counts.words), ["a", "b"]), table.sum(0) / root
    scores = (row - 2 / root * columns) / np.sqrt((2 / root + 3) * (columns + 3))
    _, values, right = np.linalg.svd(dense_residuals(table, True))
    expected = scores @ right[:3].T * values[:3] ** 0.5
    assert np.abs(model.vector("rare")) == pytest.approx(np.abs(expected), abs=1e-5)
