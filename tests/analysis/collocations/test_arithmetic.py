"""Each step that is shown must come out as it says, when a reader works it out."""

import math
import re

import pytest
from scipy.stats import hypergeom

import pmikit
from pmikit.analysis.collocations.arithmetic import arithmetic
from pmikit.analysis.collocations.measures import MEASURES, Contingency

FUNCTIONS = {name: getattr(math, name) for name in ("log2", "log10", "sqrt")} | {"ln": math.log}


def by_hand(text):
    text = re.sub(r"(?<=\d),(?=\d)", "", text).replace(" x ", " * ").replace("^", "**")
    return eval(text, dict(FUNCTIONS))


def check(steps, score):
    for _, step in steps:
        *formula, result = step.split(" = ")
        if len(formula) == 2:
            assert by_hand(formula[1]) == pytest.approx(by_hand(result), rel=1e-3, abs=1e-3), step
    assert by_hand(result) == pytest.approx(score, rel=1e-5)


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("numbers", [(126, 69_000, 41_000, 17_495_722), (3, 200, 300, 1000)])
@pytest.mark.parametrize("unit", [1.0, math.log(2)])
def test_every_measure_can_be_worked_out(measure, numbers, unit):
    cells = Contingency.of([numbers[0]], *numbers[1:], unit)
    steps = arithmetic(measure, cells, "pairs")
    assert steps[-1][0] == measure
    check(steps, MEASURES[measure](cells)[0])


def test_fishers_chance_is_the_hypergeometric_tail():
    steps = arithmetic("fisher", Contingency.of([40], 100, 120, 5000), "units")
    assert float(steps[-2][1]) == pytest.approx(hypergeom.sf(39, 5000, 100, 120), rel=1e-5)


def test_log_dice_divides_by_the_frequencies_in_the_text():
    corpus = pmikit.Corpus.from_texts(["strong tea"] * 3 + ["strong man", "tea", "tea"])
    rows = pmikit.build(corpus, min_count=1, vectors=False).collocates("strong")
    steps = rows.arithmetic([row.context for row in rows].index("tea"))
    assert [step for _, step in steps[:2]] == ["3", "9"]
    check(steps, 14 + math.log2(6 / 9))
