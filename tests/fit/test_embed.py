import subprocess
import sys
import weakref

import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit.core.labels import Labels
from pmikit.counts.table import stack
from pmikit.fit import embed, shaping, spelling
from pmikit.fit.svd import factors, rough, split, tiles
from pmikit.runtime.scratch import SpillStore
from pmikit.scores import streamed
from pmikit.scores.streamed import Streamed

UNITS = reference.topical_units(0, 1500, 400)


def test_positions_count_each_place_apart(either_path):
    words = reference.vocabulary(UNITS[:200], 3)
    counts = pmikit.count(pmikit.Corpus.from_tokens(UNITS[:200]), min_count=3)
    within = [
        reference.count(UNITS[:200], words, *sides, close_gaps=True)
        for sides in ((1, 0), (2, 0), (0, 1), (0, 2))
    ]
    places = within[0], within[1] - within[0], within[2], within[3] - within[2]
    found = stack(Streamed.of_positions(counts).table.blocks(lambda block: block)).to_scipy()
    assert (found.toarray() == np.stack(places, 2).reshape(len(words), -1)).all()


def test_damped_positions_are_roots_over_the_frequent_contexts(monkeypatch):
    monkeypatch.setattr(streamed, "POSITION_CONTEXTS", (1, 30))
    counts = pmikit.count(pmikit.Corpus.from_tokens(UNITS), min_count=3)
    plain, damped = (
        np.vstack(list(one.table.blocks(one.formula.dense)))
        for one in (Streamed.of_positions(counts, damped=damped) for damped in (False, True))
    )
    frequent = min((counts.frequencies >= 50).sum(), 30)
    np.testing.assert_allclose(damped, np.sqrt(plain[:, : 4 * frequent]))


def test_the_fit_is_freed_before_spelling_needs_its_memory(monkeypatch):
    fit, fits, alive = embed.fit, [], []

    def watched(*arguments):
        fits.append(weakref.ref(fitted := fit(*arguments)))
        return fitted

    monkeypatch.setattr(embed, "fit", watched)
    monkeypatch.setattr(embed, "blend", lambda *_: alive.extend(one() is not None for one in fits))
    pmikit.build(pmikit.Corpus.from_tokens(UNITS), dim=8)
    assert alive == [False]


def test_positions_tell_a_words_place_where_a_window_cannot():
    rng = np.random.default_rng(0)
    units = [["the", f"adj{a}", f"noun{b}", "fell"] for a, b in rng.integers(8, size=(300, 2))]
    model = pmikit.build(pmikit.Corpus.from_tokens(units), recipe="textbook", dim=6, positions=1)
    assert all(row.word.startswith("adj") for row in model.similar("adj0", 7))
    assert model.similarity("adj0", "noun0") < 0.3


def test_positions_need_words_in_a_text():
    with pytest.raises(pmikit.PmikitError, match="positions= needs the text"):
        pmikit.build(pmikit.Counts.from_table(np.eye(3) + 1), positions=0.5)
    bare = pmikit.build(pmikit.examples.two_topics(), dim=4, keep_corpus=False)
    with pytest.raises(pmikit.PmikitError, match="positions= needs the text"):
        bare.embed(positions=0.5)
    assert bare.embed().info().recipe["positions"] == 0


@pytest.mark.parametrize("add", [0, 0.3])
def test_the_rough_svd_is_near_the_exact_one_and_knows_its_error(either_path, monkeypatch, add):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(tiles, "TILE_ROWS", 64)
    monkeypatch.setattr(rough, "LEADING_ROWS", 256)
    scores = pmikit.ppmi(pmikit.count(pmikit.Corpus.from_tokens(UNITS)), add=add)
    dense = reference.ppmi(scores.counts.matrix.toarray(), add=add)
    found, exact = factors.factor(Streamed.of(scores), 8, 0, basis=192), np.linalg.svd(dense)[1][:8]
    assert found.rough
    assert (0.85 * exact < found.values).all() and (found.values < exact * 1.0001).all()
    error = np.linalg.norm(dense - found.projected @ (found.projection * found.signs).T)
    assert error**2 == pytest.approx(found.norm**2 - (found.values**2).sum(), rel=1e-3)


@pytest.mark.parametrize("allowance", [0, np.inf])
def test_a_split_table_is_the_whole_table(either_path, monkeypatch, allowance):
    monkeypatch.setattr(tiles, "TILE_ROWS", 64)
    scores = pmikit.ppmi(pmikit.count(pmikit.Corpus.from_tokens(UNITS), left=0), shift=0.3, base=2)
    dense = reference.ppmi(scores.counts.matrix.toarray(), shift=0.3, base=2)
    directions = np.random.default_rng(0).normal(size=(len(dense), 21)).astype(np.float32)
    with pmikit.resources():
        turned, rest = split.split(Streamed.of(scores), 100, SpillStore(allowance))
        found = np.vstack([tile.to_scipy(100).toarray() for tile in turned.tiles])
        rest.times(directions, product := np.zeros_like(directions))
    np.testing.assert_allclose(found, dense[:100].T, atol=1e-5)
    np.testing.assert_allclose(product[100:], dense[100:] @ directions, atol=1e-3)
    np.testing.assert_allclose(rest.row_lengths(), np.linalg.norm(dense, axis=1), rtol=1e-5)


def test_the_rough_svd_finds_scores_that_only_rare_words_have(monkeypatch):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    monkeypatch.setattr(rough, "LEADING_ROWS", 8)
    scores = pmikit.ppmi(pmikit.count(pmikit.Corpus.from_tokens(UNITS)), shift=4)
    dense = reference.ppmi(scores.counts.matrix.toarray(), shift=4)
    assert dense.any() and not dense[:8].any()
    found = factors.factor(Streamed.of(scores), 4, 0, basis=192)
    np.testing.assert_allclose(found.values, np.linalg.svd(dense)[1][:4], rtol=1e-3)


def test_a_refit_starts_from_the_roots_of_the_scores_that_are_not_faint(monkeypatch):
    monkeypatch.setattr(factors, "EXACT_CELLS", 0)
    model = pmikit.build(corpus := pmikit.Corpus.from_tokens(UNITS), dim=4, min_count=1)
    counts = pmikit.count(corpus, window=10, weighting="harmonic", close_gaps=True)
    table = counts.matrix.toarray()
    kept = table > np.minimum(np.sqrt(counts.frequencies) / 60, 0.3)[:, None] + 1e-7
    assert 0.5 < kept.sum() / np.count_nonzero(table) < 0.99
    exact = np.linalg.svd(np.sqrt(reference.ppmi(table, alpha=0.9)) * kept)[1]
    np.testing.assert_allclose(model.vectors.singular_values, exact[:4], rtol=1e-3)
    assert "square roots" in str(model.diagnose())


def test_a_text_as_long_as_a_novel_is_built_without_a_compiler(tmp_path):
    units = reference.topical_units(0, 9000, 2500)
    assert sum(map(len, units)) > 60_000
    (tmp_path / "a.txt").write_text("\n".join(map(" ".join, units)))
    script = "import pmikit, sys; pmikit.build(sys.argv[1]); sys.exit('numba' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", script, tmp_path / "a.txt"]).returncode


def test_joining_keeps_the_span_of_both_sets():
    first, second = np.random.default_rng(0).normal(size=(2, 50, 3)).astype(np.float32)
    first[7] = 0
    joined = shaping.join(first, second, 0.5, 4)
    both = np.hstack([first / np.linalg.norm(first + 1e-20, axis=1, keepdims=True), 0.5 * second])
    left, values, _ = np.linalg.svd(np.delete(both, 7, 0), full_matrices=False)
    expected = reference.cosines(left[:, :4] * values[:4] ** 0.75)
    np.testing.assert_allclose(reference.cosines(np.delete(joined, 7, 0)), expected, atol=1e-4)
    assert not joined[7].any()


@given(st.sets(st.text("abé1", min_size=1, max_size=6), min_size=1))
def test_endings_are_the_words_that_end_alike(words):
    words = sorted(words)
    starts, members = spelling.endings(Labels.of(words), np.ones(len(words), bool))
    long = [(word[-2:], n) for n, word in enumerate(words) if len(word) > 3 and "1" not in word]
    expected = [[n for end, n in long if end == ending] for ending in dict(long)]
    found = [members[a:b].tolist() for a, b in zip(starts, starts[1:], strict=False)]
    assert sorted(found) == sorted(family for family in expected if len(family) > 1)


@pytest.mark.parametrize("options", [{}, {"recipe": "quick"}, {"left": 2, "sweeps": 3}], ids=str)
def test_the_bytes_are_the_same_for_any_threads_and_on_disk(english, monkeypatch, options):
    monkeypatch.setattr(rough, "LEADING_ROWS", tiles.TILE_ROWS)
    plain = pmikit.build(english, dim=24, threads=1, **options).vectors
    monkeypatch.setattr(
        SpillStore, "_allowance", property(lambda _: -1, lambda *_: None), raising=False
    )
    other = pmikit.build(english, dim=24, threads=3, **options).vectors
    assert plain.matrix.tobytes() == other.matrix.tobytes()


def test_a_basket_has_no_positions(tmp_path):
    (tmp_path / "baskets.csv").write_text("tea,milk\ntea,rum,lime\nrum,lime\nmilk,oats\n")
    with pytest.raises(pmikit.PmikitError, match="a basket has none"):
        pmikit.build(tmp_path / "baskets.csv", format="baskets", positions=0.5)


def test_options_that_would_do_nothing_are_reported(topics_model, caplog):
    topics_model.embed(endings=2)
    assert "no effect" in caplog.text
    with pytest.raises(pmikit.PmikitError, match="needs a word"):
        topics_model.vectors.similar(topics_model.vector("flour"), distinct=True)
    with pytest.raises(pmikit.PmikitError, match="plain SVD"):
        pmikit.refit(topics_model.scores, pmikit.svd(topics_model.scores, 4, spelling=0.5))
