"""A report on a whole model."""

from __future__ import annotations

from dataclasses import dataclass, fields
from textwrap import indent

import numpy as np

from pmikit.analysis.diagnostics.geometry import LISTED, Collapsed, Width, collapsed_pairs, spectrum
from pmikit.analysis.diagnostics.separation import Separation
from pmikit.analysis.diagnostics.table_statistics import Extreme, TableFacts, TableStatistics
from pmikit.core.display import figure
from pmikit.core.results import Report, Results, listing
from pmikit.core.wording import command_name, flag
from pmikit.vectors.vectors import Vectors

SHOWN_WIDTHS = {1, 2, 3, 4, 5, 8, 16, 32, 64, 100, 200, 300, 500, 1000}
SHOWN_WORDS = 12
ABOUT_FINAL_VECTORS = (
    "The svd rows describe the final vectors, and each dim row their first dimensions.\n"
    "Centring lowers the cosine between groups, so part of their gap comes from that."
)


@dataclass(frozen=True, repr=False)
class Diagnosis(TableFacts, Report):
    """The table under the counting settings, then the vectors, then any groups.

    `spectrum` describes the SVD, and the fields after it the final vectors. They are None for a
    model that has no vectors.
    """

    dim: int | None = None
    spectrum: Results[Width] | None = None
    no_direction: int | None = None
    no_direction_words: tuple[str, ...] | None = None
    collapsed: int | None = None
    collapsed_pairs: Results[Collapsed] | None = None
    separation: Results[Separation] | None = None
    verdict: str | None = None
    rough_svd: bool | None = None
    steps_after_svd: tuple[str, ...] | None = None
    svd_of_roots: bool | None = None
    svd_of_residuals: bool | None = None

    def __str__(self) -> str:
        parts = [
            "The table (textbook PMI, in nats)\n" + listing(self._table()),
            f"The same table at alpha {self.alpha:g}\n" + listing(self._smoothed()),
            indent(str(self.shifts), "  "),
        ]
        if self.spectrum is None:
            parts.append(f"This model has no vectors. Make them with {command_name('embed')}.")
        else:
            shown = {*SHOWN_WIDTHS, self.dim, len(self.spectrum)}
            widths = Results(Width, (row for row in self.spectrum if row.dim in shown))
            parts += [
                f"The SVD of the recipe's table\n{indent(self._about_the_svd(), '  ')}",
                indent(str(widths), "  "),
                f"The final vectors ({self.dim} dimensions)\n" + listing(self._vectors()),
            ]
        if self.separation is not None:
            parts.append("Separation of the groups\n" + indent(str(self.separation), "  "))
            refitted = any(row.space == "svd" and row.varied == "alpha" for row in self.separation)
            if self.steps_after_svd:
                parts.append(indent(ABOUT_FINAL_VECTORS, "  "))
            if self.spectrum is not None and not (refitted or self.svd_of_residuals):
                parts.append(
                    f"  To fit each alpha, shift and power too, pass {flag('refit', True)}."
                )
        return "\n\n".join(parts)

    def _about_the_svd(self) -> str:
        lines = ["The vectors are this SVD."]
        if self.steps_after_svd:
            steps = ", ".join(self.steps_after_svd)
            lines = [f"These figures describe the start, before these steps: {steps}."]
        if self.svd_of_roots:
            lines.append("As a start for the refit, it took the square roots of the scores.")
        if self.svd_of_residuals:
            lines.append("It is of residuals, not of PPMI, so alpha and shift do not affect it.")
        if self.rough_svd:
            lines.append("It stopped early, so an exact SVD has larger values and smaller errors.")
        return "\n".join(lines)

    def _table(self) -> list[tuple[str, object]]:
        def share(cells: int) -> str:
            return f"{cells:,} ({cells / self.cells:.2%})"

        clipped = "nothing: no seen pair is at or below chance"
        if self.below:
            clipped = (
                f"{self.below / (self.above + self.below):.1%} of the seen cells, which hold "
                f"{self.clipped_count_share:.1%} of the counts; their mean PMI is "
                f"{figure(self.mean_below)}"
            )
        return [
            ("cells", self.cells),
            ("above chance", share(self.above)),
            ("at or below chance", share(self.below)),
            ("unseen", share(self.unseen)),
            ("the clip discards", clipped),
            ("mutual information", self.mutual_information),
            ("lowest", _pair(self.lowest)),
            ("highest", _pair(self.highest)),
        ]

    def _smoothed(self) -> list[tuple[str, object]]:
        lines: list[tuple[str, object]] = [("cells that the clip keeps", self.kept)]
        if self.asymmetric is None:
            return [
                *lines,
                ("unlike their mirror cell", "not measured: the counts are not symmetric"),
            ]
        return [
            *lines,
            ("unlike their mirror cell", self.asymmetric),
            ("widest gap", _pair(self.widest_gap)),
        ]

    def _vectors(self) -> list[tuple[str, object]]:
        pairs = [f"{row.word}/{row.other}" for row in self.collapsed_pairs or ()]
        return [
            (
                "words with no direction",
                _some(self.no_direction, list(self.no_direction_words or ())),
            ),
            ("pairs collapsed into one", _some(self.collapsed, pairs)),
        ]


def _pair(extreme: Extreme | None) -> str | None:
    return f"{extreme.score:.4f} ({extreme.word} / {extreme.context})" if extreme else None


def _some(total: int | None, names: list[str]) -> str:
    if not total:
        return "none"
    return f"{total:,}: {', '.join(names[:SHOWN_WORDS])}{', ...' if total > SHOWN_WORDS else ''}"


def diagnosis(
    table: TableStatistics,
    vectors: Vectors | None,
    separation: Results[Separation] | None,
    steps: tuple[str, ...],
) -> Diagnosis:
    """Put the report together. `steps` are those that followed the SVD."""
    parts = {f.name: getattr(table, f.name) for f in fields(TableFacts)}
    if vectors:
        empty = np.flatnonzero(vectors.lengths == 0)
        parts |= {"dim": vectors.dim, "spectrum": spectrum(vectors), "no_direction": len(empty)}
        parts["no_direction_words"] = tuple(vectors.words.take(empty[:LISTED]))
        parts["collapsed"], parts["collapsed_pairs"] = collapsed_pairs(vectors)
        parts |= {"rough_svd": vectors.fitted().rough, "steps_after_svd": steps}
        parts["svd_of_roots"] = vectors.fitted().roots
        parts["svd_of_residuals"] = vectors.fitted().residuals
    return Diagnosis(
        **parts, separation=separation, verdict=separation.caption if separation else None
    )
