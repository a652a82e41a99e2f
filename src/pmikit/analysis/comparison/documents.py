"""The groups of documents that a study compares.

Words come in bursts, so tokens are no independent evidence. Documents are what is shuffled.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import comb

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, OptionError
from pmikit.core.wording import advise, flag, if_offered
from pmikit.corpus.subcorpus import Label, Subset
from pmikit.runtime.report import plural

FEWEST_SPLITS = 20  # with fewer ways to deal the documents, no p can fall below .05


@dataclass(frozen=True, eq=False)
class Group:
    """A subcorpus, and what a result calls it."""

    label: Label
    subset: Subset

    @property
    def units(self) -> Array:
        """Its units."""
        assert self.subset.units is not None
        return self.subset.units


@dataclass(frozen=True, eq=False)
class Design:
    """Some groups' units in order, the document of each, and the group of each document."""

    groups: list[Group]
    units: Array
    documents: Array
    labels: Array
    noun: str = "document"  # what the documents are

    @classmethod
    def of(cls, groups: list[Group], documents: Array, noun: str = "document") -> Design:
        """Refuse groups that share a unit or a document."""
        units = np.concatenate([group.units for group in groups])
        order = np.argsort(units, kind="stable")
        places = np.repeat(np.arange(len(groups)), [len(group.units) for group in groups])[order]
        _, first, own = np.unique(documents[units[order]], return_index=True, return_inverse=True)
        if len(shared := np.flatnonzero(places != places[first][own])):
            one, other = groups[places[shared[0]]], groups[places[first][own][shared[0]]]
            raise OptionError(
                f"{str(other.label)!r} and {str(one.label)!r} share "
                f"{plural(len(np.unique(own[shared])), 'document')}, but a document must lie on "
                f"one side. Change the tests"
                + if_offered("document", f", or name a finer column with {flag('document')}.", ".")
            )
        return cls(groups, units[order], own, places[first], noun)

    @property
    def sizes(self) -> list[int]:
        """The number of documents in each group."""
        return list(np.bincount(self.labels, minlength=len(self.groups)).tolist())

    def describe(self) -> str:
        """Name the groups and their sizes."""
        sides = [
            f"{g.label} ({plural(n, self.noun)})"
            for g, n in zip(self.groups, self.sizes, strict=True)
        ]
        return " against ".join(sides) if len(sides) == 2 else f"{len(sides):,} groups"

    @property
    def can_shuffle(self) -> bool:
        """Whether the groups have enough documents for a test."""
        sizes = sorted(self.sizes)
        splits = comb(sum(sizes), min(sum(sizes[:-1]), sizes[-1], 5))
        return sizes[-2] >= 2 and splits >= FEWEST_SPLITS

    def testable(self) -> Design:
        """Refuse groups with too few documents to shuffle."""
        if not self.can_shuffle and self.noun == "turn":
            raise InputError(f"there are too few turns to test: {self.describe()}. Add more talk.")
        if not self.can_shuffle:
            lines = if_offered(
                "document",
                f" or, if each line is a text of its own, {advise('document', 'unit')}",
            )
            raise InputError(
                f"there are too few documents to test: {self.describe()}. A document is a row of a "
                f"table or a file. Add some{lines}."
            )
        return self

    def shuffled(self, times: int, seed: int) -> Array:
        """Return each document's group as it is, in the first column, and then in each shuffle."""
        labels = self.labels.astype(np.min_scalar_type(len(self.groups)))
        dealt, generator = (
            np.empty((len(labels), times + 1), labels.dtype),
            np.random.default_rng(seed),
        )
        dealt[:, 0] = labels
        order = np.argsort(labels, kind="stable")  # so no p depends on how groups are interleaved
        for column in range(1, times + 1):
            dealt[order, column] = generator.permutation(labels[order])
        return dealt
