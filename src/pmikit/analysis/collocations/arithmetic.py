"""The steps from a pair's counts to its score, under any measure, to be checked by hand."""

from __future__ import annotations

import math
import re

import numpy as np

from pmikit.analysis.collocations.measures import FORMULAS, MEASURES, Contingency, pmi_interval

_SYMBOL = re.compile(r"\b[A-Z]+[0-9]*\b")
# What the formulas' other symbols stand for.
DERIVED = {
    "E": ("the count that chance predicts", "R x C / N"),
    "PMI": ("", "log(O / E)"),
    "G1": ("both", "O x ln(O / E)"),
    "G2": ("the word alone", "(R - O) x ln((R - O) / (R - E))"),
    "G3": ("the context alone", "(C - O) x ln((C - O) / (C - E))"),
    "G4": ("neither", "(N - R - C + O) x ln((N - R - C + O) / (N - R - C + E))"),
}


def _written(value: float) -> str:
    """Write a number with enough digits to check the next step by."""
    text = f"{value:,.4f}".rstrip("0").rstrip(".") if abs(value) >= 100 else f"{value:.6g}"
    return f"({text})" if value < 0 else text


def _term(seen: float, expected: float) -> float:
    return seen * math.log(seen / expected) if seen > 0 and expected > 0 else 0.0


def _small(exponent: float) -> str:
    """Write ten to some power, which may be too small for a float."""
    power = math.floor(exponent)
    return _written(10**exponent) if power > -5 else f"{10 ** (exponent - power):.5f}e{power}"


def _given(t: Contingency, totals: str, score: float) -> dict[str, tuple[str, str]]:
    """Return the meaning and the value of each symbol that no formula gives."""
    o, r, c, n, e = map(float, (t.o, t.r, t.c, t.n, t.e))
    whole = {
        "pairs": ("count of the pair", "the word's pairs", "the context's pairs", "all pairs"),
        "units": ("units with both", "units with the word", "units with the context", "all units"),
    }[totals]
    numbers = dict(zip("ORCN", zip(whole, (o, r, c, n), strict=True), strict=True))
    numbers |= {
        "F": (
            "the frequencies of the two words, added",
            r + c if t.frequencies is None else float(t.frequencies),
        ),
        "L": ("the low end of the count's 95% interval", e * math.exp(pmi_interval(t)[0] * t.unit)),
        "S": ("1 above chance, and -1 below", 1 if o >= e else -1),
        "D": ("the context without the word, or 0.5 if never", c - o if c > o else 0.5),
    }
    chance = "the chance of so many pairs or more, by Fisher's exact test", _small(-abs(score))
    return {name: (what, _written(x)) for name, (what, x) in numbers.items()} | {"P": chance}


def _derived(t: Contingency) -> dict[str, float]:
    o, r, c, n, e = map(float, (t.o, t.r, t.c, t.n, t.e))
    cells = (o, e), (r - o, r - e), (c - o, c - e), (n - r - c + o, n - r - c + e)
    terms = {f"G{place}": _term(*cell) for place, cell in enumerate(cells, 1)}
    return {"E": e, "PMI": float(t.pmi), **terms}


def arithmetic(measure: str, table: Contingency, totals: str) -> list[tuple[str, str]]:
    """List the named steps to the score of a table of one pair. `totals` is "pairs" or "units"."""
    score, t = MEASURES[measure](table).item(), table[np.asarray(0)]
    given, derived = _given(t, totals, score), _derived(t)
    values = {name: value for name, (_, value) in given.items()}
    values |= {name: _written(value) for name, value in derived.items()}
    log = "ln" if t.unit == 1 else f"log{math.exp(t.unit):.0f}"

    def worked(formula: str, value: float) -> str:
        formula = formula.replace("log(", f"{log}(")
        filled = _SYMBOL.sub(lambda symbol: values[symbol[0]], formula)
        return " = ".join(dict.fromkeys([formula, filled, _written(value).strip("()")]))

    used = set(_SYMBOL.findall(FORMULAS[measure]))
    for name, (_, formula) in reversed(DERIVED.items()):
        used |= set(_SYMBOL.findall(formula)) if name in used else set()
    steps = [
        (f"{name}, {what}", value.strip("()"))
        for name, (what, value) in given.items()
        if name in used | {"O"}
    ]
    steps += [
        (f"{name}, {what}" if what else name, worked(formula, derived[name]))
        for name, (what, formula) in DERIVED.items()
        if name in used
    ]
    return [*steps, (measure, worked(FORMULAS[measure], score))]
