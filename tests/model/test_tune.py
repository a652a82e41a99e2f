import importlib
from dataclasses import replace

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.io.lists.gold import AnalogySet, PairSet, read_gold
from pmikit.model.tune import halves

module = importlib.import_module("pmikit.model.tune")

CORPUS = pmikit.Corpus.from_tokens(reference.topical_units(0, 200, 80, topics=4))
PAIRS = [(f"w{a}", f"w{b}", float(a % 4 == b % 4)) for a in range(20, 50) for b in range(20, a)]
GROUPS = {str(topic): [f"w{n}" for n in range(20 + topic, 44, 4)] for topic in range(4)}
SETTINGS = ("window", "weighting", "alpha", "shift", "dim", "power")


def write(path, pairs):
    path.write_text("".join(f"{a}\t{b}\t{rating}\n" for a, b, rating in pairs))
    return path


@pytest.fixture(scope="module")
def gold(tmp_path_factory):
    return write(tmp_path_factory.mktemp("gold") / "gold.tsv", PAIRS)


@pytest.fixture(scope="module")
def model():
    return pmikit.build(CORPUS, recipe="textbook", window=1, dim=30)


@pytest.fixture(scope="module")
def tuning(model, gold):
    return pmikit.tune(model, gold)


def test_a_poor_recipe_is_bettered_on_held_out_pairs(tuning):
    assert tuning.best.held_out > tuning.start.held_out + 0.2
    assert tuning.best.window > 1
    assert tuning.best.dim < 30
    assert tuning.best.search == max(trial.search for trial in tuning.trials)
    assert all(len({getattr(trial, name) for trial in tuning.trials}) >= 3 for name in SETTINGS)
    assert f"model.embed(window={tuning.best.window}" in str(tuning)


def test_each_trial_scores_what_embed_and_evaluate_would(model, gold, tuning, tmp_path):
    sides = halves([read_gold(gold)], 0)
    files = [write(tmp_path / f"{n}.tsv", side[0].pairs) for n, side in enumerate(sides)]
    embedded = [(tuning.start, model), (tuning.best, model.embed(**tuning.options))]
    embedded += [(t, model.embed(**{n: getattr(t, n) for n in SETTINGS})) for t in tuning.trials]
    for trial, other in embedded:
        scores = [row.score for row in pmikit.evaluate(other, *files)]
        assert scores == pytest.approx([trial.search, trial.held_out], abs=1e-3)


def test_stages_are_reused(model, gold, monkeypatch):
    made = {"fit": 0, "count_selection": 0}

    def spy(home, name):
        original = getattr(home, name)

        def counted(*arguments):
            made[name] += 1
            return original(*arguments)

        monkeypatch.setattr(home, name, counted)

    spy(module, "fit")
    spy(importlib.import_module("pmikit.counts.count"), "count_selection")
    trials = pmikit.tune(model, gold).trials
    # Three windows and two weightings are new tables; two alphas and two shifts only new SVDs.
    assert made == {"count_selection": 3 + 2, "fit": 1 + 3 + 2 + 2 + 2}
    assert len(trials) == made["fit"] + 4 + 5


def test_held_out_items_never_choose(model, gold, tuning, tmp_path):
    held_out = set(halves([read_gold(gold)], 0)[1][0].pairs)
    turned = [(a, b, -rating if (a, b, rating) in held_out else rating) for a, b, rating in PAIRS]
    other = pmikit.tune(model, write(tmp_path / "turned.tsv", turned))
    assert other.options == tuning.options
    for ours, theirs in zip(tuning.trials, other.trials, strict=True):
        assert theirs == replace(ours, held_out=pytest.approx(-ours.held_out))
    assert "did not carry over" in str(other)


word = st.sampled_from("abcdefAB")


@given(st.lists(st.lists(st.tuples(word, word, st.floats(0, 1))), max_size=3), st.integers(0, 9))
def test_no_pair_is_on_both_sides_in_any_order_case_or_set(lists, seed):
    first, second = halves([PairSet("set", pairs) for pairs in lists], seed)
    for pairs, one, other in zip(lists, first, second, strict=True):
        assert sorted(one.pairs + other.pairs) == sorted(pairs)
    seen = [
        {frozenset((a + b).lower()) for gold in half for a, b, _ in gold.pairs}
        for half in (first, second)
    ]
    assert not seen[0] & seen[1]


def test_analogies_are_halved_too_and_the_seed_decides():
    gold = AnalogySet("set", [("", [f"a{n}", "b", "c", "d"]) for n in range(20)])
    assert [len(half[0].questions) for half in halves([gold], 0)] == [10, 10]
    assert halves([gold], 0) == halves([gold], 0) != halves([gold], 1)


def test_groups_are_pairs_rated_one_or_zero(model, tmp_path):
    members = [(word, name) for name, words in GROUPS.items() for word in words]
    pairs = [(a, b, int(m == n)) for at, (a, m) in enumerate(members) for b, n in members[at + 1 :]]
    assert pmikit.tune(model, groups=GROUPS) == pmikit.tune(model, write(tmp_path / "g.tsv", pairs))


def test_a_table_has_no_window_to_search(model, gold):
    table = pmikit.Counts.from_table(model.counts.matrix, words=model.counts.words)
    tuning = pmikit.tune(pmikit.build(table, dim=30), gold)
    assert {(trial.window, trial.weighting) for trial in tuning.trials} == {(None, None)}
    assert tuning.best.search > tuning.start.search


def test_without_the_corpus_the_stored_window_stays(gold, caplog):
    model = pmikit.build(CORPUS, dim=30, keep_corpus=False)
    tuning = pmikit.tune(model, gold)
    assert {(trial.window, trial.weighting) for trial in tuning.trials} == {(5, "flat")}
    assert "no corpus" in caplog.text
    before, after = (
        pmikit.evaluate(m, gold)[0].score for m in (model, model.embed(**tuning.options))
    )
    assert after > before


@pytest.mark.parametrize(
    ("options", "weightings"), [({"window": "all"}, 1), ({"left": 0, "right": 3}, 3)], ids=str
)
def test_a_special_window_is_kept(gold, options, weightings):
    trials = pmikit.tune(pmikit.build(CORPUS, dim=8, vectors=False, **options), gold).trials
    assert len({trial.window for trial in trials}) == 1
    assert len({trial.weighting for trial in trials}) == weightings


def test_a_shift_that_leaves_no_cell_is_skipped(tmp_path, caplog):
    table = np.random.default_rng(0).integers(80, 120, (60, 10))
    counts = pmikit.Counts.from_table(table, words=[f"w{n}" for n in range(60)], contexts=range(10))
    model = pmikit.build(counts, recipe="tuned")
    tuning = pmikit.tune(model, write(tmp_path / "few.tsv", PAIRS[:60]))
    assert {trial.shift for trial in tuning.trials} == {-0.5, 0}
    assert "with 60 items" in caplog.text


def test_mistakes(model, gold, tmp_path):
    with pytest.raises(pmikit.PmikitError, match="groups="):
        pmikit.tune(model)
    with pytest.raises(pmikit.PmikitError, match="too few of the gold words"):
        pmikit.tune(model, write(tmp_path / "x.tsv", [("p", "q", 1), ("q", "r", 2), ("p", "r", 3)]))
    with pytest.raises(pmikit.PmikitError, match="seed="):
        pmikit.tune(model, gold, seed=-1)


def test_apply_changes_the_saved_model(cli, model, gold, tuning):
    model.save("m")
    assert cli("tune", "m", gold, "--format", "json").json == tuning.to_dict()
    assert pmikit.load("m").vectors.dim == 30
    assert cli("tune", "m", gold, "--apply").status == 0
    expected = model.embed(**tuning.options).vectors.matrix
    np.testing.assert_array_equal(pmikit.load("m").vectors.matrix, expected)
