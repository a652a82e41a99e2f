"""The worked figures of the method, each through the public interface.

The figures were worked out with dense NumPy, apart from pmikit.
"""

import math
from functools import partial

import numpy as np
import pytest

import pmikit
from pmikit import Counts, examples

near = partial(pytest.approx, abs=5.1e-5)
GROUPS = examples.topic_groups()

# From Jurafsky and Martin, Speech and Language Processing, 3rd edition.
TERM_CONTEXT = """\
word,computer,data,result,pie,sugar
cherry,2,8,9,442,25
strawberry,0,0,1,60,19
digital,1670,1683,85,5,4
information,3325,3982,378,5,13
"""


@pytest.fixture(scope="module")
def notes():
    return pmikit.count(examples.two_topics(), window=5)


@pytest.fixture(scope="module")
def report(topics_model):
    return topics_model.diagnose(GROUPS)


@pytest.fixture(scope="module")
def terms(tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.csv"
    path.write_text(TERM_CONTEXT)
    return pmikit.build(path, format="table", recipe="textbook")


def test_three_sentences(either_path):
    model = pmikit.build(examples.three_sentences(), window=1, min_count=1, vectors=False)
    the_cat, cat_ran, cat_sat = (
        model.explain(*pair.split("/")) for pair in ("the/cat", "cat/ran", "cat/sat")
    )
    assert (the_cat.count, the_cat.word_total, the_cat.context_total) == (2, 3, 4)
    assert the_cat.total == model.counts.matrix.sum() == 12
    found = [the_cat.pmi, cat_ran.pmi, cat_ran.ceiling, cat_sat.pmi, cat_sat.ceiling]
    assert found == pytest.approx([0.693147, 1.098612, 1.098612, 0.405465, 1.098612], abs=1e-6)


def test_the_two_topics_follow_their_rule(notes):
    units = [" ".join(unit) for unit in examples.two_topics().units()]
    assert (len(units), len(" ".join(units).split())) == (24, 144)
    assert units[0] == "flour sugar butter eggs oven and"
    assert units[-1] == "wind boat harbour anchor tide we"
    assert (notes.shape, notes.total) == ((23, 23), 720)


@pytest.mark.parametrize(
    ("pair", "count", "totals", "pmi"),
    [
        ("crew deck", 4, (25, 25), 1.5278),
        ("eggs oven", 6, (35, 35), 1.2603),
        ("flour whisk", 2, (30, 25), 0.6523),
        ("sugar the", 3, (35, 40), 0.4336),
        ("and anchor", 2, (40, 35), 0.0282),
        ("and bake", 1, (40, 30), -0.5108),
    ],
)
def test_pairs(topics_model, notes, pair, count, totals, pmi):
    told = topics_model.explain(*pair.split())
    assert (told.count, (told.word_total, told.context_total)) == (count, totals)
    assert told.pmi == pmikit.pmi(notes)[tuple(pair.split())] == near(pmi)


@pytest.mark.parametrize(
    ("word", "context", "pmi"),
    [
        ("flour", "whisk", 0.5933),
        ("sugar", "the", 0.4922),
        ("and", "bake", -0.5242),
        ("and", "crew", 0.3057),
        ("crew", "and", 0.4232),
    ],
)
def test_pairs_with_alpha(topics_model, notes, word, context, pmi):
    assert pmikit.pmi(notes, alpha=0.75)[word, context] == near(pmi)
    assert topics_model.explain(word, context, alpha=0.75).pmi == near(pmi)
    assert topics_model.scores[word, context] == near(max(pmi, 0))


def test_an_unseen_pair_has_no_pmi(notes):
    assert notes["flour", "bake"] == 0
    assert pmikit.pmi(notes)["flour", "bake"] is None
    assert pmikit.pmi(notes, alpha=0.75)["flour", "bake"] is None
    assert [pmikit.pmi(notes).state("flour", c) for c in notes.contexts].count("unseen") == 12


def test_six_pairs_tie_for_the_highest_score(topics_model):
    pairs = topics_model.pairs(7, measure="pmi", min_pair_count=1)
    assert [row.score == near(1.5278) for row in pairs] == [True] * 6 + [False]


@pytest.mark.parametrize(("shared", "topical", "count"), [("and", "dough", 3), ("the", "whisk", 2)])
def test_pmi_breaks_the_ties_of_raw_counts(notes, shared, topical, count):
    assert notes["flour", shared] == notes["flour", topical] == count
    assert pmikit.pmi(notes)["flour", topical] > pmikit.pmi(notes)["flour", shared]


def test_the_whole_table(report):
    assert (report.cells, report.above, report.below, report.unseen) == (529, 224, 56, 249)
    assert [report.mean_below, report.mutual_information] == near([-0.2562, 0.7311])
    assert [report.lowest.score, report.highest.score] == near([-0.5108, 1.5278])
    assert (report.kept, report.asymmetric) == (224, 176)
    assert report.widest_gap.score == pytest.approx(0.4232 - 0.3057, abs=1e-4)
    assert {report.widest_gap.word, report.widest_gap.context} == {"and", "crew"}


def test_the_spectrum(notes, report):
    vectors = pmikit.svd(pmikit.ppmi(notes, alpha=0.75), dim=5)
    assert vectors.singular_values == near([6.6440, 6.1406, 2.8430, 2.8325, 2.1133])
    errors = {row.dim: row.error for row in report.spectrum}
    assert [errors[dim] for dim in (2, 4, 8, 23)] == near([0.6579, 0.5668, 0.4542, 0])


@pytest.mark.parametrize(
    ("space", "varied", "value", "figures"),
    [
        ("counts", None, None, {"within": 0.6629, "between": 0.1192, "gap": 0.5438}),
        ("ppmi", None, None, {"within": 0.5228, "between": 0.0292, "gap": 0.4936}),
        ("ppmi", "alpha", 1, {"gap": 0.5015}),
        ("svd", None, None, {"within": 0.6732, "between": 0.0086, "gap": 0.6646}),
        ("svd", "alpha", 1, {"between": 0.0016}),
        ("svd", "power", 0, {"gap": 0.5005}),
        ("svd", "power", 1, {"gap": 0.7762}),
        ("svd", "shift", math.log(2), {"gap": 0.5789}),
        ("svd", "shift", math.log(5), {"gap": None, "words": 0}),
        ("ppmi", "shift", math.log(5), {"gap": None, "words": 0}),
    ],
)
def test_separation(report, space, varied, value, figures):
    (row,) = (
        r for r in report.separation if (r.space, r.varied, r.value) == (space, varied, value)
    )
    assert {name: getattr(row, name) for name in figures} == near(figures)


@pytest.mark.parametrize(("shift", "cells"), [(math.log(2), 96), (1, 64), (math.log(5), 0)])
def test_cells_that_survive_a_shift(notes, report, shift, cells):
    assert pmikit.ppmi(notes, alpha=0.75, shift=shift).matrix.nnz == cells
    assert {row.shift: row.cells for row in report.shifts}[shift] == cells


def test_a_shift_that_leaves_nothing_is_refused(notes):
    with pytest.raises(pmikit.PmikitError, match=r"shift of 1\.61 \(the highest is 1\.53\)"):
        pmikit.svd(pmikit.ppmi(notes, shift=math.log(5)), dim=4)


def test_neighbours(topics_model):
    found = {row.word: row.cosine for row in topics_model.similar("flour", top=5)}
    assert found == near(
        {"bake": 1, "sugar": 0.901, "oven": 0.901, "eggs": 0.8309, "butter": 0.8309}
    )
    assert topics_model.similarity("flour", "bake", space="ppmi") == near(0.5356)


def test_collapsed_pairs(report):
    pairs = [{row.word, row.other} for row in report.collapsed_pairs]
    assert report.collapsed == len(pairs) == 11
    assert {"we", "and"} in pairs
    assert sum(pair <= set(words) for pair in pairs for words in GROUPS.values()) == 10


@pytest.mark.parametrize(
    ("word", "context", "options", "bits"),
    [
        ("information", "data", {}, 0.0944),
        ("cherry", "pie", {}, 4.3793),
        ("cherry", "computer", {}, -6.6955),
        ("cherry", "sugar", {}, 3.3045),
        ("cherry", "sugar", {"alpha": 0.75}, 1.8013),
        ("strawberry", "sugar", {}, 5.5115),
        ("strawberry", "sugar", {"add": 1}, 5.4088),
        ("strawberry", "sugar", {"add": 2}, 5.3130),
        ("strawberry", "sugar", {"alpha": 0.75}, 4.0082),
        ("digital", "computer", {}, 0.1839),
        ("digital", "computer", {"alpha": 0.75}, 0.2697),
        ("information", "result", {}, 0.2815),
        ("information", "result", {"alpha": 0.75}, -0.4829),
    ],
)
def test_the_term_context_table(terms, word, context, options, bits):
    assert pmikit.pmi(terms.counts, base=2, **options)[word, context] == near(bits)
    assert terms.explain(word, context, base=2, **options).pmi == near(bits)


def test_the_probabilities_behind_a_score(terms):
    told = terms.explain("information", "data")
    assert told.total == 11_716
    found = [told.p_pair, told.p_word, told.p_context, told.ratio]
    assert found == near([0.3399, 0.6575, 0.4842, 1.0676])
    sugar = [terms.explain("cherry", "sugar", alpha=alpha).p_context for alpha in (1, 0.75)]
    assert sugar == near([0.0052, 0.0148])


def test_one_accident_beats_every_real_pair(terms):
    table = np.pad(terms.counts.matrix.toarray(), (0, 1))
    table[-1, -1] = 1
    scores = pmikit.pmi(Counts.from_table(table), base=2)
    assert scores["4", "5"] == scores.matrix.max() == pytest.approx(13.5, abs=0.05)


def test_cosines_of_ppmi_rows(terms):
    assert terms.similarity("cherry", "strawberry", space="ppmi") == near(0.9598)
    assert terms.similarity("cherry", "digital", space="ppmi") == 0


def test_church_and_hanks_look_forward_only():
    lines = (
        ["strong and sweet black tea"] * 6 + ["rare pair"] * 5 + [f"a{n} b{n}" for n in range(900)]
    )
    model = pmikit.build(
        pmikit.Corpus.from_texts(lines), left=0, right=4, min_count=1, vectors=False
    )
    assert (model.counts["strong", "tea"], model.counts["tea", "strong"]) == (6, 0)
    pairs = model.pairs(None, measure="pmi", base=2, min_pair_count=6)
    found = {(row.word, row.context): row.score for row in pairs if row.score > 3}
    assert len(found) == 10
    assert found["strong", "tea"] == near(math.log2(6 * 965 / (24 * 24)))
