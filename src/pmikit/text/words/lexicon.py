"""Give each distinct form an id, and find its word once, not at every occurrence."""

from __future__ import annotations

from collections import defaultdict
from itertools import chain, count, islice

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array, edges, grown, owner
from pmikit.core.errors import InputError
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.core.wording import flag, if_offered
from pmikit.io.batch import Batch, Token
from pmikit.io.files.records import require_room
from pmikit.text.words.rules import Tokeniser

TOKENISING_BYTES = 100  # for each character of a batch, which is long if it has no space in it


def too_long(batch: Batch, lengths: Array, token: int, word: str) -> InputError:
    """Describe a token that is past the limit."""
    place = batch.place(int(owner(edges(lengths), np.asarray(token))))
    cutting = if_offered("pattern", ", or cut such runs with " + flag("pattern", r"\w{1,100}"))
    return InputError(
        f"{place}: a token that starts {word[:20]!r} is over {limits.TOKEN_BYTES:,} bytes long, "
        f"which is the limit. Remove it{cutting}."
    )


class PlainLexicon:
    """A dictionary of tokens. It serves every tokeniser, and is the twin of `NativeLexicon`."""

    def __init__(self, tokenise: Tokeniser, *, folding: Folding, as_given: bool = False) -> None:
        self._tokenise, self._folding, self._as_given = tokenise, folding, as_given
        self._tokens: defaultdict[Token, int] = defaultdict(count().__next__)
        self._words: defaultdict[str, int] = defaultdict(count().__next__)
        self._forms: list[str] = []
        self._form_words: list[int] = []
        self._counts = np.zeros(0, np.int64)

    def add(self, batch: Batch) -> tuple[Array, Array]:
        """Return the form id of each token in a batch, and the number of tokens in each record."""
        records = batch.records
        if isinstance(records, str):
            require_room(batch.origin.name, len(records), TOKENISING_BYTES * len(records))
            *lines, last = records.encode("utf-8", "replace").decode().split("\n")
            records = []
            try:
                for line in [*(line + "\n" for line in lines), last]:
                    records.append(self._tokenise(line))
            except InputError as error:
                raise InputError(f"{batch.place(len(records))}: {error}") from None
        lengths = np.fromiter(map(len, records), np.int64, len(records))
        ids = np.fromiter(map(self._tokens.__getitem__, chain.from_iterable(records)), np.int32)
        fresh = list(islice(reversed(self._tokens), len(self._tokens) - len(self._forms)))
        for token in reversed(fresh):
            form, word = (" " + token, token) if isinstance(token, str) else token
            if len(word.encode("utf-8", "replace")) > limits.TOKEN_BYTES:
                raise too_long(batch, lengths, int(np.argmax(ids == len(self._forms))), word)
            if not self._as_given:
                word = self._folding(word) or word
            self._forms.append(form)
            self._form_words.append(self._words[word])
        self._counts = grown(self._counts, len(self._forms))
        np.add.at(self._counts, ids, 1)
        return ids, lengths

    def finish(self) -> tuple[Labels, Labels, Array, Array]:
        """Return the forms, the words, and the word id and count of each form."""
        words = Labels.of(self._words, folding=self._folding)
        word_ids = np.array(self._form_words, np.int32)
        return Labels.of(self._forms), words, word_ids, self._counts[: len(word_ids)]
