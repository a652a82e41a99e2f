import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import gensim
from scipy import stats

import pmikit
from pmikit.analysis.evaluation.gold_sets import spearman
from pmikit.core.labels import Labels


def vectors_of(words, rows):
    return pmikit.Vectors(Labels.of(words), np.array(rows, np.float32))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def grid(rng):
    """Word `s3f1` is stem 3 plus form 1 plus noise. Some have a rarer twin in capitals."""
    stems, forms = rng.normal(size=(30, 16)), rng.normal(size=(4, 16))
    cells = [(s, f) for s in range(30) for f in range(4)]
    words = [f"s{s}f{f}" for s, f in cells] + [f"S{s}F{f}" for s, f in cells[::3]]
    rows = np.array([stems[s] + forms[f] for s, f in cells + cells[::3]])
    return vectors_of(words, rows + 0.6 * rng.normal(size=rows.shape))


def keyed(vectors):
    peer = gensim().KeyedVectors(vectors.dim)
    peer.add_vectors(list(vectors.words), vectors.matrix)
    return peer


@pytest.fixture
def pairs(rng, tmp_path):
    lines = ["# a comment"]
    for _ in range(200):
        (s, t), (f, g) = rng.choice(33, 2, replace=False), rng.integers(4, size=2)
        lines.append(f"S{s}f{f}\ts{t}f{g}\t{4 * (f == g) + rng.integers(5)}")
    (path := tmp_path / "pairs.tsv").write_text("\n".join(lines) + "\n", "utf-8")
    return path


@pytest.fixture
def questions(rng, tmp_path):
    lines = []
    for form in (1, 2, 3):
        lines.append(f": form-{form}")
        stems = (rng.choice(33, 2, replace=False) for _ in range(80))
        lines += [f"s{s}f0 S{s}F{form} s{t}f0 s{t}f{form}" for s, t in stems]
    (path := tmp_path / "questions.txt").write_text("\n".join(lines) + "\n", "utf-8")
    return path


def test_pairs_agree_with_gensim(grid, pairs):
    (row,) = pmikit.evaluate(grid, pairs)
    _, (rho, _), unknown = keyed(grid).evaluate_word_pairs(pairs)
    assert row.score == pytest.approx(rho, abs=1e-5)
    assert row.coverage == pytest.approx(1 - unknown / 100) == row.used / 200
    margin = 1.959964 * math.sqrt((1 + rho**2 / 2) / (row.used - 3))
    expected = np.tanh(np.arctanh(rho) + np.array([-margin, margin]))
    assert [row.low, row.high] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("candidates", [90, 30_000])
def test_analogies_agree_with_gensim_by_section(grid, questions, candidates, monkeypatch):
    monkeypatch.setattr("pmikit.analysis.evaluation.gold_sets.CELLS_AT_ONCE", 5000)
    whole, *rows = pmikit.evaluate(grid, questions, candidates=candidates)
    _, sections = keyed(grid).evaluate_word_analogies(questions, restrict_vocab=candidates)
    assert [row.section for row in rows] == ["form-1", "form-2", "form-3"]
    assert 0.2 < whole.score < 0.9
    assert whole.total == 240
    for row, section in zip([*rows, whole], sections, strict=True):
        right, wrong = len(section["correct"]), len(section["incorrect"])
        assert (row.used, row.score) == (right + wrong, pytest.approx(right / (right + wrong)))
        interval = stats.binomtest(right, row.used).proportion_ci(method="wilson")
        assert (row.low, row.high) == pytest.approx(tuple(interval), abs=1e-5)


def test_cosmul_is_levy_and_goldbergs(grid, questions):
    lower = vectors_of(grid.words[:120], grid.matrix[:120])
    unit = lower.matrix / np.linalg.norm(lower.matrix, axis=1, keepdims=True)
    moved, ids, right = (1 + unit @ unit.T) / 2, {w: n for n, w in enumerate(lower.words)}, []
    for words in map(str.split, questions.read_text().lower().splitlines()):
        if set(words) <= set(ids):
            a, b, c, d = (ids[word] for word in words)
            scores = moved[b] * moved[c] / (moved[a] + 0.001)
            scores[[a, b, c]] = -1
            right.append(scores.argmax() == d)
    assert pmikit.evaluate(lower, questions)[0].cosmul == pytest.approx(np.mean(right))


def test_apostrophes_are_asked_on_request_and_count_in_the_total(tmp_path):
    vectors = vectors_of(["a", "a's", "b", "b's"], [[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 1, 1]])
    (path := tmp_path / "q.txt").write_text(": own\na a\u2019s b b\u2019s\n", "utf-8")
    skipped, asked = (pmikit.evaluate(vectors, path, apostrophes=on)[0] for on in (False, True))
    assert (skipped.score, skipped.used, skipped.total) == (None, 0, 1)
    assert (asked.score, asked.used, asked.high) == (1, 1, 1)


@pytest.mark.parametrize(
    ("text", "used", "cause"),
    [
        ("p q 1\nq r 2\nr p 3\n", 0, "cover 0 of 3"),
        ("a b 1\na empty 2\nb empty 3\n", 1, "cover 1 of 3"),
        ("a b 1\na c 1\nb c 1\n", 3, "all the same"),
    ],
)
def test_a_set_with_no_score_says_why(text, used, cause, tmp_path, caplog):
    vectors = vectors_of(["a", "b", "c", "empty"], [[1, 0], [1, 1], [1, 3], [0, 0]])
    (path := tmp_path / "gold.txt").write_text(text)
    (row,) = pmikit.evaluate(vectors, path)
    assert (row.score, row.low, row.high, row.used) == (None, None, None, used)
    assert cause in caplog.text


def test_a_folder_of_sets_and_a_file_of_vectors(grid, pairs, questions, tmp_path_factory):
    (pairs.parent / "NOTES.md").write_text("Where the sets come from.\n")
    pairs.with_name("reversed.tsv").write_text("s1f1\ts2f1\t1\ns1f0\ts3f2\t2\ns4f1\ts5f3\t3\n")
    keyed(grid).save_word2vec_format(file := str(tmp_path_factory.mktemp("v") / "v.txt"))
    rows = pmikit.evaluate(file, pairs.parent)
    assert rows[0].score == pytest.approx(pmikit.evaluate(grid, pairs)[0].score)
    assert [r.set for r in rows if not r.section] == ["pairs.tsv", "questions.txt", "reversed.tsv"]
    assert rows.caption == f"Mean Spearman over 2 sets: {(rows[0].score + rows[-1].score) / 2:.4f}."


def test_mistakes(grid, pairs):
    with pytest.raises(pmikit.PmikitError, match="no gold set"):
        pmikit.evaluate(grid)
    with pytest.raises(pmikit.PmikitError, match="Pass its path"):
        pmikit.evaluate(grid, [("a", "b", 1.0)])
    with pytest.raises(pmikit.PmikitError, match="not ndarray"):
        pmikit.evaluate(grid.matrix, pairs)
    with pytest.raises(pmikit.PmikitError, match="candidates="):
        pmikit.evaluate(grid, pairs, candidates=0)


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), max_size=20))
def test_spearman_is_scipys_or_none(points):
    first, second = np.array(points, float).reshape(-1, 2).T
    if min(len(set(first)), len(set(second))) < 2:
        assert spearman(first, second) is None
    else:
        assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second)[0])
