"""Measures of association, each a function of a pair's two-by-two table.

Add one to `MEASURES`, and its formula to `FORMULAS`.
The notation and most formulas follow Evert 2008, "Corpora and collocations".
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from pmikit.analysis.bursts import Z_95
from pmikit.core.arrays import Array
from pmikit.core.errors import OptionError

BY_INTERVAL = "pmi-lower"


def _over(top: Any, bottom: Any) -> Array:
    """Divide, giving zero where there is nothing to compare with."""
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), 0.0)


@dataclass(frozen=True, eq=False)
class Contingency:
    """Seen pairs: the count `o`, the word's total `r`, the context's `c`, and the whole, `n`."""

    o: Array
    r: Array
    c: Array
    n: Any  # one number, or one for each pair
    unit: float = 1.0  # the natural logarithm of the base of the PMI family
    capped: bool = True  # whether `o` cannot exceed its totals
    frequencies: Array | None = None  # the word's plus the context's, if not `r` plus `c`
    factor: Any = 1.0  # how many sightings are worth one independent one

    @classmethod
    def of(cls, o: Any, r: Any, c: Any, n: Any, unit: float = 1.0) -> Contingency:
        """Take numbers of any type."""
        o, r, c = np.broadcast_arrays(*(np.asarray(x, np.float64) for x in (o, r, c)))
        return cls(o, np.maximum(r, o), np.maximum(c, o), n * 1.0, unit)

    def __getitem__(self, chosen: Array) -> Contingency:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(self, **{name: x[chosen] for name, x in values.items() if np.ndim(x)})

    @cached_property
    def e(self) -> Array:
        """The count that chance predicts."""
        return np.asarray(self.r * self.c / self.n)

    @cached_property
    def lift(self) -> Array:
        """Observed over expected."""
        return np.asarray(self.o * self.n / (self.r * self.c))

    @cached_property
    def pmi(self) -> Array:
        """log(o / e)."""
        return np.asarray(np.log(self.lift) / self.unit)

    @cached_property
    def log_p(self) -> Array:
        """The logarithm of the pair's probability."""
        return np.asarray(np.log(self.o / self.n) / self.unit)


def poisson_interval(count: Any) -> tuple[Array, Array]:
    """A 95% interval of a count above zero, by Byar's approximation."""

    def bound(n: Any, z: float) -> Array:
        return np.asarray(n * np.maximum(1 - 1 / (9 * n) + z / (3 * np.sqrt(n)), 0.01) ** 3)

    return bound(count, -Z_95), bound(count + 1, Z_95)


def pmi_interval(t: Contingency) -> tuple[Array, Array]:
    """A 95% interval, from that of as many independent sightings as the count is worth."""
    most = np.minimum(t.r, t.c) if t.capped else np.inf
    bounds = poisson_interval(t.o / t.factor)
    low, high = (np.log(np.minimum(n * t.factor, most) / t.e) / t.unit for n in bounds)
    return low, high


def npmi(t: Contingency) -> Array:
    """PMI over -log p (Bouma 2009). A pair that is the whole table scores 1."""
    return np.where(t.log_p < 0, np.clip(_over(t.pmi, -t.log_p), -1, 1), 1.0)


def dice(t: Contingency) -> Array:
    """Twice the count, over the frequencies of the two words."""
    return np.asarray(2 * t.o / (t.r + t.c if t.frequencies is None else t.frequencies))


def chi_squared(t: Contingency) -> Array:
    """Pearson's, with no continuity correction."""
    return _over((t.o - t.e) ** 2 * t.n**2, t.e * (t.n - t.r) * (t.n - t.c))


def log_likelihood(t: Contingency) -> Array:
    """G² (Dunning 1993), negative for a pair below chance."""
    excess, total = t.o - t.e, np.zeros_like(t.o)
    for expected, change in (
        (t.e, excess),
        (t.r * (t.n - t.c) / t.n, -excess),
        (t.c * (t.n - t.r) / t.n, -excess),
        ((t.n - t.r) * (t.n - t.c) / t.n, excess),
    ):
        relative = _over(change, expected)
        total += (expected + change) * np.log1p(np.where(relative > -1 + 1e-12, relative, 0))
    return np.asarray(2 * np.sign(excess) * np.maximum(total, 0))


def fisher(t: Contingency) -> Array:
    """-log10 of the one-sided p of Fisher's exact test. Logarithms keep it finite."""
    from scipy.special import gammaln

    # Sum the tail on the side where its terms shrink: from o upwards, or from o - 1 downwards.
    upper = t.o > t.e
    k = np.where(upper, t.o, t.o - 1)
    possible = (k >= 0) & (k >= t.r + t.c - t.n)
    a, b, c, d = (np.maximum(x, 0) for x in (k, t.r - k, t.c - k, t.n - t.r - t.c + k))
    first = sum(gammaln(x + 1) for x in (a + b, c + d, a + c, b + d))
    first = first - sum(gammaln(x + 1) for x in (a, b, c, d, a + b + c + d))
    a, b, c, d = (np.where(upper, x, y) for x, y in ((a, b), (b, a), (c, d), (d, c)))
    tail, term, active, step = np.ones_like(k), np.ones_like(k), np.arange(len(k)), 0
    while len(active):
        factor = np.maximum(b[active] - step, 0) * np.maximum(c[active] - step, 0)
        step += 1
        term = term * factor / ((a[active] + step) * (d[active] + step))
        tail[active] += term
        going = term > 1e-14 * tail[active]
        active, term = active[going], term[going]
    log_tail = np.minimum(first + np.log(tail), 0)
    lower = np.log1p(-np.minimum(np.exp(log_tail) * possible, 1 - 1e-15))
    return np.asarray(0.0 - np.where(upper, log_tail, lower) / np.log(10))


def delta_p(t: Contingency) -> Array:
    """P(context | word) - P(context | any other word) (Gries 2013)."""
    return np.where(t.n > t.r, np.clip(t.o / t.r - _over(t.c - t.o, t.n - t.r), -1, 1), 0.0)


def log_ratio(t: Contingency) -> Array:
    """log2 of the context's rate with the word over its rate elsewhere; 0.5 stands for none."""
    elsewhere = _over(np.where(t.c > t.o, t.c - t.o, 0.5), t.n - t.r)
    return np.log2(np.where(elsewhere > 0, _over(t.o / t.r, elsewhere), 1))


MEASURES: dict[str, Callable[[Contingency], Array]] = {
    "log-dice": lambda t: 14 + np.log2(dice(t)),  # Rychlý 2008
    "log-likelihood": log_likelihood,
    BY_INTERVAL: lambda t: pmi_interval(t)[0],
    "count": lambda t: t.o,
    "pmi": lambda t: t.pmi,
    "ppmi": lambda t: np.maximum(t.pmi, 0),
    "npmi": npmi,
    "pmi2": lambda t: t.pmi + t.log_p,
    "pmi3": lambda t: t.pmi + 2 * t.log_p,
    "local-mi": lambda t: t.o * t.pmi,
    "t": lambda t: (t.o - t.e) / np.sqrt(t.o),
    "z": lambda t: (t.o - t.e) / np.sqrt(t.e),
    "chi2": chi_squared,
    "dice": dice,
    "fisher": fisher,
    "delta-p": delta_p,
    "delta-p-reverse": lambda t: delta_p(Contingency(t.o, t.c, t.r, t.n)),
    "log-ratio": log_ratio,
    "support": lambda t: t.o / t.n,
    "confidence": lambda t: t.o / t.r,
    "lift": lambda t: t.lift,
}
# Each measure as a reader would work it out. `arithmetic.py` defines the symbols.
FORMULAS = {
    "log-dice": "14 + log2(2 x O / F)",
    "log-likelihood": "2 x S x (G1 + G2 + G3 + G4)",
    BY_INTERVAL: "log(L / E)",
    "count": "O",
    "pmi": "log(O / E)",
    "ppmi": "max(PMI, 0)",
    "npmi": "PMI / -log(O / N)",
    "pmi2": "PMI + log(O / N)",
    "pmi3": "PMI + 2 x log(O / N)",
    "local-mi": "O x PMI",
    "t": "(O - E) / sqrt(O)",
    "z": "(O - E) / sqrt(E)",
    "chi2": "(O - E) ^ 2 x N ^ 2 / (E x (N - R) x (N - C))",
    "dice": "2 x O / F",
    "fisher": "-log10(P)",
    "delta-p": "O / R - (C - O) / (N - R)",
    "delta-p-reverse": "O / C - (R - O) / (N - C)",
    "log-ratio": "log2((O / R) / (D / (N - R)))",
    "support": "O / N",
    "confidence": "O / R",
    "lift": "O / E",
}
# These use all four cells of the table, so no count may exceed its totals.
NEED_WHOLE_TABLE = (
    "log-likelihood",
    "chi2",
    "fisher",
    "delta-p",
    "delta-p-reverse",
    "log-ratio",
    "confidence",
)
DICE = ("log-dice", "dice")
# These can score a pair below chance as high as one above it.
UNSIGNED = (*DICE, "chi2", "pmi2", "pmi3")
# These give a/b and b/a different scores, even in a symmetric table.
DIRECTED = ("delta-p", "delta-p-reverse", "log-ratio", "confidence")
ALIASES = {
    "ll": "log-likelihood",
    "llr": "log-likelihood",
    "g2": "log-likelihood",
    "tscore": "t",
    "zscore": "z",
    "lmi": "local-mi",
    "chisquared": "chi2",
    "chisquare": "chi2",
    "frequency": "count",
}


def check_measure(name: str, value: Any) -> str:
    """Accept a measure's name, with any case and punctuation."""
    known = {measure.replace("-", ""): measure for measure in MEASURES} | ALIASES
    if (found := known.get(re.sub(r"[-_ ]", "", str(value).lower()))) is None:
        raise OptionError(
            f"there is no measure {value!r}.",
            remedy=f"The measures: {', '.join(MEASURES)}.",
            option=name,
            typed=str(value),
            known=MEASURES,
        )
    return found
