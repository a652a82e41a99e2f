"""The options of embedding."""

from __future__ import annotations

from dataclasses import dataclass

from pmikit import limits
from pmikit.options import Settings, option, real, whole

DEFAULT_DIM = 300


@dataclass(frozen=True)
class Embedding(Settings):
    """How scores become vectors."""

    dim: int | None = option(
        None,
        whole(1, limits.WIDTH),
        "N",
        f"The width of a vector (default: {DEFAULT_DIM}, or what the table allows).",
    )
    power: float = option(0.5, real(0, 2), "P", "Raise the singular values to this power.")
    spelling: float = option(
        0.0,
        real(0, 10),
        "W",
        "How much rare words borrow from words that are spelled and used alike; 0 is not at all.",
    )
    seed: int = option(0, whole(0), "N", "The seed of the solver's starting block.")
