"""Which recipe a source gets, and the residual recipe through a model's whole life."""

import csv
import io
from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import pmikit
from pmikit.core.errors import InputError, OptionError
from pmikit.fit.svd import factors
from pmikit.model import checkpoints

ITEMS, GROUPS = 48, 6


def planted(size, seed):
    """Make baskets that favour one group of items. An item's name begins with its group."""
    rng, group = np.random.default_rng(seed), np.arange(ITEMS) % GROUPS
    names = np.array([f"{'abcdef'[g]} {n}" for n, g in enumerate(group)])
    baskets = []
    for topic in rng.integers(GROUPS, size=size):
        rates = (1 + 3 * (group == topic)) / (np.arange(ITEMS) + 4)
        drawn = rng.choice(names, rng.geometric(0.22), p=rates / rates.sum())
        baskets.append(sorted(set(drawn.tolist())))
    return baskets


def build(baskets, **options):
    return pmikit.build(baskets, format="baskets", **options)


def right(model):
    """Return the share of the nearest neighbours that are in an item's own group."""
    return np.mean([row.word[0] == row.neighbor[0] for row in model.vectors.neighbors(5)])


def cosines(model, words):
    rows = np.array([model.vectors.direction(word) for word in words])
    return rows @ rows.T


def recipe(model):
    return model.info().recipe["recipe"]


@pytest.fixture(scope="module")
def baskets():
    return planted(1500, 0)


@pytest.fixture(scope="module")
def model(baskets):
    return build(baskets)


def test_the_default_finds_planted_groups_better_than_the_recipe_for_text(baskets, model):
    assert right(model) > max(0.85, right(build(baskets, recipe="tuned")) + 0.1)


def test_popular_items_are_not_everyones_neighbours(model):
    popular = set(list(model.vectors.words)[:GROUPS])
    share = np.mean([row.neighbor in popular for row in model.vectors.neighbors(5)])
    assert share < 2 * GROUPS / ITEMS


def test_only_baskets_and_small_tables_get_residuals(baskets, model):
    rng = np.random.default_rng(0)
    small, large = (pmikit.Counts.from_table(rng.poisson(1, (310, n))) for n in (300, 301))
    residual = [model, pmikit.build(model.corpus), pmikit.build(model.counts)]
    residual += [pmikit.build(small, vectors=False), build(baskets, vectors=False).embed()]
    tuned = [pmikit.build(large, vectors=False), build(baskets, window=2, vectors=False)]
    tuned += [pmikit.build(baskets, window="all", vectors=False)]
    assert set(map(recipe, residual)) == {"residual"}
    assert set(map(recipe, tuned)) == {"tuned"}


@pytest.mark.parametrize("option", [{"shift": 0.2}, {"alpha": 0.75}, {"sweeps": 1}])
def test_a_setting_of_ppmi_is_never_ignored(baskets, model, option):
    expected = build(baskets, recipe="tuned", **option).vectors.matrix
    assert np.array_equal(build(baskets, **option).vectors.matrix, expected)
    assert np.array_equal(model.embed(**option).vectors.matrix, expected)
    with pytest.raises(OptionError, match=f"{next(iter(option))}.* works on PPMI"):
        build(baskets, recipe="residual", **option)


def test_the_recorded_settings_make_the_same_vectors(model):
    assert np.array_equal(model.embed(**model.info().recipe).vectors.matrix, model.vectors.matrix)


def test_a_saved_model_keeps_its_recipe(baskets, model, tmp_path):
    model.save(tmp_path / "new")
    build(baskets[:700], recipe="tuned").save(tmp_path / "old")
    assert pmikit.load(tmp_path / "new").similar("a 0") == model.similar("a 0")
    old = pmikit.load(tmp_path / "old").update(baskets[700:])
    assert (recipe(old), old.similar("a 0").columns) == ("tuned", ["word", "cosine"])


def test_update_merge_and_a_stored_table_give_the_cosines_of_one_build(baskets, model):
    first, words = build(baskets[:700]), list(model.vectors.words)
    merged, stored = pmikit.merge([first, build(baskets[700:])]), model.without_corpus().embed()
    for other in (first.update(baskets[700:]), merged, stored):
        assert cosines(other, words) == pytest.approx(cosines(model, words), abs=1e-4)


def test_a_long_build_keeps_its_counts_and_gives_the_same_vectors(baskets, tmp_path, monkeypatch):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(checkpoints, "LONG_BUILD_TOKENS", 0)
    (tmp_path / "b.csv").write_text("\n".join(map(",".join, baskets)))
    kept = build(tmp_path / "b.csv", output=tmp_path / "m", dim=5, solver="exact")
    expected = build(tmp_path / "b.csv", dim=5, solver="exact")
    assert kept.vectors.matrix == pytest.approx(expected.vectors.matrix, abs=1e-3)


def test_a_subcorpus_has_the_neighbours_and_the_evidence_of_its_own_baskets(baskets):
    rows = [(n, item, "ab"[n % 2]) for n, basket in enumerate(baskets) for item in basket]
    table = pd.DataFrame(rows, columns=["order", "item", "shop"])
    whole = build(table, basket_column="order", column="item", keep_columns="shop")
    found, expected = whole.similar("f 47", where="shop=a"), build(baskets[::2]).similar("f 47")
    assert [(r.word, r.shared) for r in found] == [(r.word, r.shared) for r in expected]
    assert [r.cosine for r in found] == pytest.approx([r.cosine for r in expected], abs=1e-4)


def test_tune_diagnose_and_the_bootstrap_describe_the_residuals(model):
    groups = {g: [word for word in model.vectors.words if word[0] == g] for g in "abcdef"}
    tuning = pmikit.tune(model, groups=groups)
    assert {trial.shift for trial in tuning.trials} == {None}
    assert {trial.power for trial in tuning.trials} == {0.5, 1, 1.5, 2}
    assert recipe(model.embed(**tuning.options)) == "residual"
    report = model.diagnose(groups)
    assert report.svd_of_residuals and "of residuals" in str(report)
    assert {row.varied for row in report.separation if row.space == "svd"} <= {
        None,
        "",
        "dim",
        "power",
    }
    best = model.bootstrap("a 0", 8)[0]
    assert best.low < best.cosine < best.high and (best.word[0], best.top_ten) == ("a", 1)


def test_a_neighbour_is_thin_if_it_shares_five_baskets_or_fewer(baskets, model):
    together = Counter(frozenset(pair) for basket in baskets for pair in combinations(basket, 2))
    for asked in (["f 47"], ["f 47", "e 46"]):
        rows = model.similar(iter(asked), None)
        shared = [max(together[frozenset([word, row.word])] for word in asked) for row in rows]
        assert {5, 6} <= set(shared)
        assert [(row.shared, row.thin) for row in rows] == [(n, n <= 5) for n in shared]


def test_the_neighbour_of_a_vector_is_thin_if_it_is_rare(baskets):
    model = build([*baskets, ["rare", "a 0"]])
    rows = model.similar(model.vector("rare"), None)
    assert [(row.word, row.shared) for row in rows if row.thin] == [("rare", None)]


def test_rows_of_a_table_share_the_lesser_count_of_each_column():
    table = [[9, 4, 0], [7, 5, 1], [2, 1, 30], [0, 0, 8]]
    rows = pmikit.build(pmikit.Counts.from_table(table, ["a", "b", "c", "d"])).similar("a")
    found = {row.word: (row.shared, row.thin) for row in rows}
    assert (rows[0].word, found) == ("b", {"b": (11, False), "c": (3, True), "d": (0, True)})


def test_baskets_of_one_item_are_refused():
    with pytest.raises(pmikit.PmikitError, match="no two"):
        build([["tea"], ["rum"]])
    with pytest.raises(InputError, match="off its diagonal"):
        pmikit.build(pmikit.Counts.from_table(np.eye(2), ["tea", "rum"]))


def test_the_command_says_once_what_it_chose_and_marks_thin_neighbours(baskets, cli, tmp_path):
    (tmp_path / "b.csv").write_text("\n".join(map(",".join, baskets)))
    building = "build", "b.csv", "--from", "baskets", "-o"
    assert cli(*building, "m").err.count("residual recipe") == 1
    assert "residual" not in cli(*building, "named", "--recipe", "residual").err
    asking = "similar", "m", "f 47", "--top", "40"
    rows, printed = cli(*asking, "--format", "json").json, cli(*asking).out
    thin = [row["shared"] <= 5 for row in rows]
    assert [row["thin"] for row in rows] == thin and 0 < sum(thin) < 40
    assert printed.count(" yes") == sum(thin) and "A thin neighbour" in printed
    table = csv.DictReader(io.StringIO(cli(*asking, "--format", "csv").out))
    assert [int(row["shared"]) for row in table] == [row["shared"] for row in rows]
