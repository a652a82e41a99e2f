import numpy as np
import pytest
import reference
import scipy.sparse

import pmikit
from pmikit.counts.cached import CachedTable
from pmikit.counts.table import Block
from pmikit.fit.refit import sweeps
from pmikit.runtime.scratch import SpillStore


def table_of(height, width):
    rng = np.random.default_rng(0)
    alike = np.arange(height)[:, None] % 4 == np.arange(width) % 4
    rates = np.where(alike, 6, 0.4) * rng.gamma(1, size=(height, 1)) * rng.gamma(1, size=width)
    table = rng.poisson(rates)
    table[np.arange(height), np.arange(height) % width] += 1
    table[np.arange(width) % height, np.arange(width)] += 1
    return table


def objective(table, shift=0.0, ratio=1, **options):
    """The weight and the target of every cell."""
    counts = table + options.get("add", 0)
    contexts = counts.sum(0) ** options.get("alpha", 1)
    unseen = np.sqrt(np.outer(counts.sum(1), contexts))
    weights = np.sqrt(table) + ratio * unseen * np.sqrt(table).sum() / unseen.sum()
    return weights, np.where(table > 0, reference.ppmi(table, shift=shift - 1, **options), 0)


def best_rows(weights, targets, held):
    roots = np.sqrt(weights)
    rows = zip(roots, targets, strict=True)
    return np.array([np.linalg.lstsq(held * r[:, None], t * r)[0] for r, t in rows])


def prepared(table, **options):
    scores = pmikit.ppmi(pmikit.Counts.from_table(table), **options)
    cached = CachedTable.of(scores.counts.table, table.shape[1], SpillStore(np.inf))
    aim = sweeps.Objective.of(scores.formula, sweeps.unseen_scale(cached, scores.formula))
    rng = np.random.default_rng(1)
    sides = (sweeps.padded(rng.normal(size=(n, 5)), np.ones(5)) for n in table.shape)
    return cached, aim, *sides


@pytest.mark.parametrize("options", [{}, {"alpha": 0.75, "shift": 0.5}, {"add": 0.5}], ids=str)
def test_enough_steps_reach_the_least_squares_minimum(either_path, monkeypatch, options):
    monkeypatch.setattr(sweeps, "STEPS", 12)
    cached, aim, words, contexts = prepared(table := table_of(70, 50), **options)
    expected = best_rows(*objective(table, **options), contexts) @ contexts.T
    sweeps.sweep(cached, aim, words, contexts)
    np.testing.assert_allclose(words @ contexts.T, expected, atol=0.03)  # half-width contexts


def test_each_sweep_lowers_the_loss(either_path):
    cached, aim, words, contexts = prepared(table := table_of(60, 90))
    (weights, targets), losses = objective(table), []
    with pmikit.resources():
        turned = cached.transposed(SpillStore(0))
        turns = (cached, aim, words, contexts), (turned, aim.transposed, contexts, words)
        for turn in turns * 2:
            losses.append((weights * (words @ contexts.T - targets) ** 2).sum())
            sweeps.sweep(*turn)
    assert (np.diff(losses) < 0).all()


def test_a_sample_of_the_curvature_still_leads_to_the_minimum(either_path, monkeypatch):
    monkeypatch.setattr(sweeps, "SAMPLE", 40)
    cached, aim, words, contexts = prepared(table := table_of(30, 600))
    assert np.median((table > 0).sum(1)) > 3 * sweeps.SAMPLE
    expected = best_rows(*objective(table), contexts) @ contexts.T
    for _ in range(12):
        sweeps.sweep(cached, aim, words, contexts)
    np.testing.assert_allclose(words @ contexts.T, expected, atol=0.03)


def test_the_kernel_takes_the_same_steps_as_its_twin(monkeypatch):
    monkeypatch.setattr(sweeps, "SAMPLE", 40)
    cached, aim, words, contexts = prepared(table_of(30, 600))
    [block], packed = cached.blocks(lambda block: block), sweeps.pack(contexts / 20)
    plain, quick = words.copy(), words.copy()
    sweeps.solve_plainly(block, aim, packed, plain)
    sweeps.solve_quickly(block, aim, packed, quick)
    assert np.abs(plain - words).max() > 1
    np.testing.assert_allclose(quick, plain, rtol=1e-3, atol=1e-3)


def test_a_sample_keeps_heavy_cells_and_the_weight_of_a_row():
    weights = np.zeros((2, 20_000), np.float32)
    weights[0], weights[1, :300] = np.random.default_rng(0).uniform(0.3, 1, 20_000), 0.5
    weights[0, 7] = 900
    block = Block.from_scipy(scipy.sparse.csr_array(weights))
    lots = sweeps.Objective(*[weights[0]] * 4, 0).lots
    long, short = np.split(sweeps.sampled(block, lots), [20_000])
    assert long[7] == 900 and (short == 0.5).all()
    assert np.count_nonzero(long) == pytest.approx(sweeps.SAMPLE, rel=0.15)
    assert long.sum() == pytest.approx(weights[0].sum(), rel=0.05)


def test_one_row_is_solved_exactly():
    _, aim, _, contexts = prepared(table := table_of(30, 40))
    expected = best_rows(*objective(table), contexts[:, :5])[0]
    found = sweeps.solve_row(aim, table[0], contexts[:, :5])
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_unseen_pairs_can_be_given_more_weight():
    scores = pmikit.ppmi(pmikit.Counts.from_table(table := table_of(30, 40)))
    scale = sweeps.unseen_scale(scores.counts.table, scores.formula, 2.25)
    aim = sweeps.Objective.of(scores.formula, scale)
    found = np.sqrt(table) + np.outer(aim.a, aim.b)
    np.testing.assert_allclose(found, objective(table, ratio=2.25)[0], rtol=1e-5)


def test_the_factors_become_their_products_svd():
    *_, words, contexts = prepared(table_of(30, 40))
    product = words @ contexts.T
    values = sweeps.own_svd(words, contexts)
    np.testing.assert_allclose(values[:5], np.linalg.svd(product)[1][:5], rtol=1e-4)
    np.testing.assert_allclose(words @ contexts.T, product, atol=1e-4)


def test_refit_agrees_with_dense_alternating_least_squares(monkeypatch):
    monkeypatch.setattr(sweeps, "STEPS", 12)
    weights, targets = objective(table := table_of(60, 45))
    words = best_rows(weights, targets, np.linalg.svd(reference.ppmi(table))[2][:4].T)
    left, values, _ = np.linalg.svd(words @ best_rows(weights.T, targets.T, words).T)
    rows = left[:, :4] * values[:4] ** 0.5
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    logs = np.log(table.sum(1))
    logs = (logs - logs.mean()) / logs.std()
    rows -= rows.sum(0) / (60 + 10) + np.outer(logs, logs @ rows) / (60 + 1000)

    scores = pmikit.ppmi(pmikit.Counts.from_table(table))
    start = pmikit.svd(scores, dim=4)
    before, found = start.matrix.copy(), pmikit.refit(scores, start)
    np.testing.assert_allclose(reference.cosines(found.matrix), reference.cosines(rows), atol=0.02)
    assert (start.matrix == before).all()
    assert (found.singular_values == start.singular_values).all()


def test_refit_takes_only_an_svd_of_the_same_scores():
    scores, other = (pmikit.ppmi(pmikit.Counts.from_table(table_of(n, 20))) for n in (20, 30))
    start = pmikit.svd(scores, dim=3)
    with pytest.raises(pmikit.PmikitError, match="another table"):
        pmikit.refit(other, start)
    with pytest.raises(pmikit.PmikitError, match="starts from a plain SVD"):
        pmikit.refit(scores, pmikit.refit(scores, start))
