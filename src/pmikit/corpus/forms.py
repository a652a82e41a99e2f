"""A corpus's tokens as they were typed, while it is being put together."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pmikit.arrays import Array, chunks
from pmikit.corpus.coded import Coded
from pmikit.corpus.vocabulary import unite
from pmikit.labels import Labels
from pmikit.runtime.scratch import Spool


@dataclass(frozen=True, eq=False)
class Forms(Coded):
    """The form of each token, and for each distinct form the id of its word among `words`."""

    words: Labels
    word_ids: Array

    def positions(self, flags: Array) -> Array:
        """Find the tokens whose form is flagged."""
        found = (np.flatnonzero(flags.take(chunk)) + start for start, chunk in chunks(self.codes))
        return np.concatenate([np.empty(0, np.int64), *found])

    def word_at(self, position: int) -> str:
        """Return a token's word."""
        return self.words[int(self.word_ids[self.codes[position]])]

    def edited(self, changes: Mapping[int, tuple[str, str]], dropped: Array) -> Forms:
        """Give some positions another form and word, and drop others."""
        if not changes:
            return self
        new = {token: code for code, token in enumerate(dict.fromkeys(changes.values()))}
        places = np.array(sorted(changes))
        new_codes = len(self.labels) + np.array([new[changes[at]] for at in places.tolist()])
        codes = Spool(np.int32)
        for start, chunk in chunks(self.codes):
            chunk, bounds = chunk.copy(), [start, start + len(chunk)]
            inside = slice(*places.searchsorted(bounds))
            chunk[places[inside] - start] = new_codes[inside]
            codes.add(np.delete(chunk, dropped[slice(*dropped.searchsorted(bounds))] - start))
        words, (old_ids, new_ids) = unite([self.words, Labels.of(word for _, word in new)])
        labels = np.concatenate([self.labels.data, Labels.of(form for form, _ in new).data])
        word_ids = np.concatenate([old_ids[self.word_ids], new_ids])
        return Forms(Labels(labels), codes.finish(), words, word_ids)
