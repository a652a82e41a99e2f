"""The options of embedding."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import compress

from pmikit.core import limits
from pmikit.core.options import Settings, one_of, option, real, switch, whole

DEFAULT_DIM = 300


@dataclass(frozen=True)
class Factoring(Settings):
    """The options of `pmikit.svd`."""

    dim: int | None = option(
        None,
        whole(1, limits.WIDTH),
        "N",
        f"How many dimensions a vector has (default: {DEFAULT_DIM}, or fewer for a small corpus).",
    )
    power: float = option(
        0.5,
        real(0, 2),
        "P",
        "Weight each dimension by its singular value to this power. At 0, all count the same.",
    )
    spelling: float = option(
        0.0,
        real(0, 10),
        "W",
        "How far a rare word's vector moves towards words with similar spelling and use. 0 turns "
        "this off.",
    )
    seed: int = option(0, whole(0), "N", "The seed of the random numbers that the SVD starts from.")


@dataclass(frozen=True)
class Embedding(Factoring):
    """How a model's scores become vectors. The defaults give the plain truncated SVD."""

    residuals: bool = option(
        False,
        switch,
        "",
        "Take the SVD of how far each count lies from chance, in place of PPMI. It suits baskets "
        "and small tables.",
    )
    solver: str = option(
        "exact",
        one_of("exact", "rough"),
        "exact|rough",
        "On a large table, exact runs the SVD until it converges, and rough stops early.",
    )
    sweeps: int = option(
        0,
        whole(0, limits.SWEEPS),
        "N",
        "How many rounds of weighted least squares improve the vectors after the SVD. 0 turns "
        "this off.",
    )
    unseen_weight: float = option(
        1.0,
        real(0.01, 100),
        "W",
        "How firmly the sweeps hold pairs that were never seen at zero.",
    )
    damp: bool = option(
        False,
        switch,
        "",
        "Give rare pairs less say in the positions, and in a rough SVD that sweeps follow.",
    )
    center: bool = option(
        False,
        switch,
        "",
        "Subtract the average vector, and the part of each vector that only reflects frequency.",
    )
    positions: float = option(
        0.0,
        real(0, 10),
        "W",
        "How much the order of the two words on each side counts. It helps with grammar. 0 turns "
        "this off.",
    )
    endings: float = option(
        0.0,
        real(0, 10),
        "W",
        "How far a rare word's vector moves towards words with the same ending, as a multiple of "
        "`spelling`.",
    )
    inflections: float = option(
        0.0,
        real(0, 10),
        "W",
        "How far a word's vector moves towards the other forms of its lemma. 0 turns this off.",
    )

    @property
    def steps(self) -> tuple[str, ...]:
        """The names of the steps that follow the SVD."""
        taken = self.sweeps, self.center, self.positions, self.inflections, self.spelling
        return tuple(compress(("refit", "centring", "positions", "inflections", "spelling"), taken))
