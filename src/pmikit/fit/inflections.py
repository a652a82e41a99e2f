"""Let a word borrow from the other forms of its lemma.

A text spreads what it knows of a verb over *quell*, *quells*, *quelled* and *quelling*. Each form
moves towards the others, but first they are put in its own grammar: *quelled* borrows *quell* plus
the mean step from a lemma to its form in *-ed*. So it gains meaning, and stays a past tense.

A form lends little or nothing if the contexts show another meaning, as *goods* does to *good*, or
if only one of the two usually has a capital, as *Bush* does and *bushes* does not.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array, edges, on_host, on_same_device, ranges, unit_rows
from pmikit.core.labels import Labels
from pmikit.counts.table import Block
from pmikit.fit.panels import each_panel, lengths_of, panels
from pmikit.fit.svd.products import block_times
from pmikit.fit.svd.tiles import is_large
from pmikit.text.tokens.vocabulary import Coder

LENDERS = 8  # of a lemma's forms, the most frequent; in some languages it has hundreds
SAY = 0.25  # a form's share goes with this power of its frequency
# A form lends nothing at a cosine MARGIN + NOISE / √(the borrower's frequency) under the usual.
MARGIN, NOISE = 0.15, 3.0
LEAST_USUAL = 0.1
# As two forms' shares of capitals come to differ by so much, one is taken for a name.
NAME_LIKE = 0.4, 0.7
WELL_KNOWN = 256  # the frequency from which the usual cosine grows no more
BASE_FORM = 2.0  # the lemma itself stands for all its forms, so it moves so many times as far
HALF_WAY = 150  # the weight is √(HALF_WAY / (HALF_WAY + frequency))
ENDING = 2  # characters
FEWEST_PAIRS = 10  # for a step between endings, which is shrunk as if so many more were at zero


@dataclass(frozen=True, eq=False)
class Forms:
    """Pairs of forms of one lemma, in the order of the borrowers, and each word's ending."""

    borrowers: Array
    lenders: Array
    endings: Array  # codes; 0 for a word that is its own lemma

    @classmethod
    def of(cls, words: Labels, lemmas: list[str], eligible: Array) -> Forms:
        """Pair up words, given the most frequent first.

        A possessive or a contraction is no inflection, and capitals that were kept stay apart.
        """
        spelled = list(words)
        families = 2 * Coder().code(lemmas) + [word[:1].isupper() for word in spelled]
        members = np.flatnonzero(eligible & np.array(["'" not in word for word in spelled]))
        sizes = np.bincount(families[members], minlength=families.max() + 1)
        members = members[sizes[families[members]] > 1]
        grouped = members[np.argsort(families[members], kind="stable")]
        offered = np.minimum(sizes[families[members]], LENDERS)
        lenders = grouped[ranges(np.searchsorted(families[grouped], families[members]), offered)]
        borrowers = np.repeat(members, offered)
        typed = [spelled[id].removeprefix(lemmas[id])[-ENDING:] for id in members.tolist()]
        endings = np.zeros(len(spelled), np.int64)
        endings[members] = Coder().code(["", *typed])[1:]
        return cls(borrowers[borrowers != lenders], lenders[borrowers != lenders], endings)


def _table(values: Array, rows: Array, columns: Array, shape: tuple[int, int]) -> Block:
    order, lengths = np.argsort(rows, kind="stable"), np.bincount(rows, minlength=shape[0])
    cells = columns[order].astype(np.int32), values[order].astype(np.float32)
    return Block(0, shape[1], edges(lengths), *cells)


def _times(table: Block, dense: Array, height: int) -> Array:
    return block_times(table, dense, tuned=is_large((height, height)))


def _steps(rows: Array, scales: Array, forms: Forms) -> tuple[Array, Array]:
    """Return the mean step from one ending to another, and the step that each pair takes."""
    borrowers, lenders = forms.borrowers, forms.lenders
    pairs = forms.endings[borrowers] << 32 | forms.endings[lenders]
    _, kinds, sizes = np.unique(pairs, return_inverse=True, return_counts=True)
    common = sizes >= FEWEST_PAIRS
    taken, shares = (np.cumsum(common) * common)[kinds], (common / (sizes + FEWEST_PAIRS))[kinds]
    shape = int(common.sum()) + 1, len(rows)  # the first step is zero, for all the rare kinds
    values = np.concatenate([shares * scales[borrowers], -shares * scales[lenders]])
    table = _table(values, np.tile(taken, 2), np.concatenate([borrowers, lenders]), shape)
    return _times(table, rows, len(rows)), taken


def _cosines(rows: Array, scales: Array, forms: Forms) -> Array:
    def products(span: slice) -> Array:
        first, second = rows[forms.borrowers[span]], rows[forms.lenders[span]]
        return np.asarray(np.einsum("ij,ij->i", first, second))

    found: Array = np.concatenate(list(panels(products, forms.lenders)))
    return np.asarray(found * scales[forms.borrowers] * scales[forms.lenders])


def _trust(cosines: Array, counts: Array, forms: Forms) -> Array:
    """Rate each pair from 0 to 1, by how its cosine compares with those of pairs as frequent.

    A low cosine between rare forms is mostly noise. Between frequent ones, it shows two meanings.
    """
    rarer = np.minimum(counts[forms.borrowers], counts[forms.lenders])
    bands = np.log2(np.minimum(rarer, WELL_KNOWN)).astype(np.int64)
    usual = np.bincount(bands, cosines)[bands] / np.bincount(bands)[bands]
    margins = MARGIN + NOISE / np.sqrt(counts[forms.borrowers])
    return np.asarray(np.clip(1 + (cosines - np.maximum(usual, LEAST_USUAL)) / margins, 0, 1))


def borrow(
    matrix: Array, words: Labels, usual: tuple[list[str], Array], frequencies: Array, weight: float
) -> tuple[Array, Array]:
    """Turn each row of `matrix` towards its word's other forms, in place. It keeps its length.

    `usual` is from `usual_lemmas`. Return the ids of the words that have other forms, and their
    new rows. The sums are few, so they are made on the host even for a matrix on the GPU.
    """
    (lemmas, capitals), lengths, rows = usual, lengths_of(matrix), on_host(matrix)
    forms = Forms.of(words, lemmas, lengths > 0)
    ids, places = np.unique(forms.borrowers, return_inverse=True)
    moved = np.empty((len(ids), rows.shape[1]), np.float32)
    if not len(ids):
        return ids, moved
    scales, counts = 1 / np.where(lengths > 0, lengths, 1), np.maximum(frequencies, 1.0)
    steps, taken = _steps(rows, scales, forms)
    shares = _trust(_cosines(rows, scales, forms), counts, forms)
    unlike = np.abs(capitals[forms.borrowers] - capitals[forms.lenders])
    shares *= np.interp(unlike, NAME_LIKE, (1, 0))
    shares = shares * (counts[forms.lenders] / counts[forms.borrowers]) ** SAY
    lent = _table(shares * scales[forms.lenders], places, forms.lenders, (len(ids), len(rows)))
    stepped = _table(shares, places, taken, (len(ids), len(steps)))
    pulls = weight * np.sqrt(HALF_WAY / (HALF_WAY + counts[ids]))
    pulls = (pulls * np.where(forms.endings[ids] == 0, BASE_FORM, 1)).astype(np.float32)

    def move(span: slice) -> None:
        own = rows[ids[span]] * scales[ids[span], None]
        some = span.indices(len(ids))[:2]
        pooled = own + _times(lent.between(*some), rows, len(rows))
        pooled = unit_rows(pooled + _times(stepped.between(*some), steps, len(rows)))
        moved[span] = unit_rows(own + pulls[span, None] * pooled) * lengths[ids[span], None]

    each_panel(move, moved)
    matrix[on_same_device(matrix, ids)] = on_same_device(matrix, moved)
    return ids, moved
