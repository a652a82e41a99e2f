"""The parts of a corpus that serve as evidence, and a word's range and dispersion over them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array, edges, owner
from pmikit.core.wording import flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.documents import in_lines
from pmikit.runtime.report import plural
from pmikit.text.tokens.tokens import Tokens

SLICES = 100  # into which a single document is cut
LEAST_SLICE = 100  # tokens
FEWEST_SAMPLED = 10  # documents


@dataclass(frozen=True, eq=False)
class Division:
    """A text cut into stretches at `starts`, and the part that each stretch belongs to.

    Dispersion is over the parts. So is range, unless it goes `by_stretch`.
    """

    starts: Array
    parts: Array
    caption: str
    by_stretch: bool = False

    def spread(self, tokens: Tokens, ids: Array) -> tuple[Array, Array]:
        """Return the range and Gries's DP of some ids. The units of `tokens` are the stretches."""
        sizes = np.bincount(self.parts, np.diff(self.starts)) / self.starts[-1]
        held, cells, amounts = np.zeros(tokens.id_count, np.int64), [], []
        for stretches, words, times in tokens.once_a_unit(tokens.mask(ids)):
            np.add.at(held, words, 1)
            distinct, which = np.unique(self.parts[stretches] << 32 | words, return_inverse=True)
            cells.append(distinct)
            amounts.append(np.bincount(which, times))
        distinct, which = np.unique(np.concatenate(cells), return_inverse=True)
        words = distinct & 0xFFFFFFFF
        if not self.by_stretch:
            held = np.bincount(words, minlength=tokens.id_count)
        shares = np.bincount(which, np.concatenate(amounts)) / tokens.frequencies[words]
        overlap = np.bincount(words, np.minimum(shares, sizes[distinct >> 32]), tokens.id_count)
        return held[ids], np.clip(1 - overlap[ids], 0, 1).round(12)

    def of_words(self, text: Tokens, ids: Array) -> tuple[Array, Array]:
        """Return the spread of some words of the text."""
        return self.spread(Tokens(text.ids, self.starts, text.id_count, text.frequencies), ids)

    def of_matches(self, positions: Array, codes: Array, ids: Array) -> tuple[Array, Array]:
        """Return the spread of some codes. Each position has one, and they are in order."""
        lengths = np.bincount(owner(self.starts, positions), minlength=len(self.parts))
        return self.spread(Tokens(codes, edges(lengths), int(codes.max()) + 1), ids)


def slice_count(tokens: int) -> int:
    """Return into how many slices one text is cut."""
    return min(max(tokens // LEAST_SLICE, 1), SLICES)


def divide(corpus: Corpus, text: Tokens, units: Array | None, document: str | None) -> Division:
    """Divide the `text` of some units into its documents or, if it is only one, into slices."""
    starts, own = text.unit_starts, slice(None) if units is None else units
    hundredths = starts[:-1] * SLICES // len(text)
    if corpus.one_size and document is None:
        files = corpus.origins.sources_of(corpus.unit_starts[:-1][own])
        parts = files if files[0] != files[-1] else hundredths
        return Division(starts, parts, "Range counts units.", by_stretch=True)
    documents = corpus.documents_by(document)
    if (count := documents.count_in(units)) > 1:
        caption = f"Range and dispersion are over {plural(count, 'document')}."
        few = count == len(corpus.origins.names) < min(FEWEST_SAMPLED, text.unit_count)
        if few and document is None and in_lines(corpus.origins, corpus.unit_starts).all():
            caption += if_offered(
                "document", f" {flag('document', 'unit')} takes each line as one."
            )
        return Division(starts, documents.of_units[own], caption)
    source = corpus.origins.sources_of(corpus.unit_starts[:-1][own][0])
    if text.unit_count > 1 and in_lines(corpus.origins, corpus.unit_starts)[source]:
        caption = f"Range is over {plural(text.unit_count, 'line')}."
        return Division(starts, hundredths, caption, by_stretch=True)
    count = slice_count(len(text))
    caption = f"Range and dispersion are over {count} equal slices of the one document."
    if count == 1:
        caption = "Range and dispersion are over the one document."
    return Division(np.arange(count + 1) * len(text) // count, np.arange(count), caption)


def sampled_documents(corpus: Corpus, units: Array | None) -> Array | None:
    """Number the documents of some units from 0. None says that units must stand in for them."""
    if corpus.one_size or corpus.documents.count_in(units) < FEWEST_SAMPLED:
        return None
    documents = corpus.documents.of_units
    return documents if units is None else np.unique(documents[units], return_inverse=True)[1]
