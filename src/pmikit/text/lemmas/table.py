"""The lemmas of a vocabulary, from which a corpus makes its lemma layer when one is asked for."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pmikit.core.arrays import Array, chunks, tally
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.runtime.scratch import Spool
from pmikit.text.tokens.coded import Coded
from pmikit.text.tokens.recoding import recode
from pmikit.text.tokens.vocabulary import Coder
from pmikit.text.words.joining import JOINER

LOWER, CAPITALISED, CAPITALS = CASINGS = range(3)  # wein, Wein and WEIN
ITSELF = -1
# In a corpus's `reading`: its lemmas are the dictionary's alone, which can lemmatise new text too.
BY_DICTIONARY = "dictionary_lemmas"
_ARRAYS = "lemma_table_words", "lemma_table_lemmas", "lemma_table"


def casing_of(form: str) -> int:
    """Tell how a word was typed, whatever marks are around it."""
    if form.isupper():
        return CAPITALS
    return CAPITALISED if next(filter(str.isalpha, form), "").isupper() else LOWER


def casing_of_each(forms: Labels) -> Array:
    """Give `casing_of` for many forms. Only those that are not ASCII become strings."""
    small, capital, wide = 1, 2, 4
    kinds = [small * chr(n).islower() + capital * chr(n).isupper() for n in range(128)]
    others = bytes(n for n in range(1, 128) if not kinds[n])
    letters = forms.data.tobytes().translate(bytes(kinds + [wide] * 128), others)
    of_letters = np.frombuffer(letters, np.uint8)
    starts = np.append(0, np.flatnonzero(of_letters == 0) + 1)[:-1]
    held = np.bitwise_or.reduceat(of_letters, starts)
    casings = np.select(
        [held == capital, of_letters[starts] == capital], [CAPITALS, CAPITALISED], LOWER
    )
    rest = np.flatnonzero(held >= wide)
    casings[rest] = list(map(casing_of, forms.take(rest)))
    return casings.astype(np.int8)


@dataclass(frozen=True, eq=False)
class LemmaTable:
    """Each word's lemma in each casing, because German *Wein* is a noun and *wein* a verb.

    `codes` has a row for each of `words`, which holds places in `lemmas`, or `ITSELF`.
    """

    words: Labels
    lemmas: Labels
    codes: Array

    def of_word(self, word: str) -> list[str]:
        """Return a word's lemma in each casing. A word that is not here is its own lemma."""
        if word not in self.words:
            return [word] * len(CASINGS)
        row = self.codes[self.words.index(word)].tolist()
        return [word if code == ITSELF else self.lemmas[code] for code in row]

    def only(self, words: Iterable[str]) -> LemmaTable:
        """Keep some words, and those that are joined in them."""
        wanted = {part for word in words for part in (word, *word.split(JOINER))}
        return self._take(np.flatnonzero([word in wanted for word in self.words]))

    def leading_to(self, lemmas: Iterable[str]) -> LemmaTable:
        """Keep the words that have one of some lemmas, or of those that are joined in them."""
        wanted = {part for lemma in lemmas for part in (lemma, *lemma.split(JOINER))}
        own = np.array([word in wanted for word in self.words], bool)
        listed = np.array([*(lemma in wanted for lemma in self.lemmas), False])
        leads = np.where(self.codes == ITSELF, own[:, None], listed[self.codes])
        return self._take(np.flatnonzero(leads.any(axis=1)))

    def arrays(self) -> dict[str, Array]:
        """Return the table as named arrays, to be saved."""
        return dict(zip(_ARRAYS, (self.words.data, self.lemmas.data, self.codes), strict=True))

    @classmethod
    def among(cls, arrays: Mapping[str, Array], prefix: str = "") -> LemmaTable | None:
        """Undo `arrays`, if they are there."""
        if prefix + _ARRAYS[-1] not in arrays:
            return None
        words, lemmas, codes = (arrays[prefix + name] for name in _ARRAYS)
        return cls(Labels(words), Labels(lemmas), codes)

    def _take(self, rows: Array) -> LemmaTable:
        codes = np.array(self.codes[rows])
        used, codes[codes != ITSELF] = np.unique(codes[codes != ITSELF], return_inverse=True)
        return LemmaTable(self.words.take(rows), self.lemmas.take(used), codes)

    def layer(self, words: Coded, forms: Coded, folding: Folding) -> Coded:
        """Return each token's lemma, given its word and its form."""
        coder = Coder()
        own = coder.code(words.labels)
        rows = _places(self.words, words.labels)
        codes = np.where(rows[:, None] < 0, ITSELF, self.codes[rows])
        listed = np.append(coder.code(self.lemmas), np.int32(ITSELF))[codes]
        by_word = np.where(codes == ITSELF, own[:, None], listed)
        # Most words have one lemma however they are typed, so only a few forms are looked at.
        by_form = np.full(len(forms.labels), -1, np.int32)
        doubtful = (by_word != by_word[:, :1]).any(axis=1) | (rows < 0)
        for (_, ids), (_, typed) in zip(chunks(words.codes), chunks(forms.codes), strict=True):
            at = np.flatnonzero(doubtful.take(ids))
            by_form[typed[at]] = ids[at]
        asked = np.flatnonzero(by_form >= 0)
        pairs = zip(words.labels.take(by_form[asked]), forms.labels.take(asked), strict=True)
        by_form[asked] = coder.code(self._of_token(word, form) for word, form in pairs)
        spool, usual = Spool(np.int32), by_word[:, LOWER].copy()
        for (_, ids), (_, typed) in zip(chunks(words.codes), chunks(forms.codes), strict=True):
            spool.add(np.where(doubtful.take(ids), by_form.take(typed), usual.take(ids)))
        tokens = spool.finish()
        used = tally(tokens, len(coder.known)) > 0
        labels = Labels.of(coder.known, folding=folding).take(np.flatnonzero(used))
        return Coded(labels, recode([(tokens, np.cumsum(used) - 1)]))

    def _of_token(self, word: str, form: str) -> str:
        if word in self.words:
            return self.of_word(word)[casing_of(form)]
        parts = word.split(JOINER)  # a phrase, joined after its words got their lemmas
        typed = form.split() if len(form.split()) == len(parts) else [form] * len(parts)
        return JOINER.join(
            self.of_word(part)[casing_of(one)] for part, one in zip(parts, typed, strict=True)
        )


def _places(known: Labels, words: Labels) -> Array:
    return np.arange(len(words)) if known == words else known.places(list(words))


def united(tables: Sequence[LemmaTable]) -> LemmaTable:
    """Join tables. A word keeps the lemmas of the first one that has it."""
    words, lemmas, rows = Coder(), Coder(), []
    for table in tables:
        before = len(words.known)
        is_new = words.code(table.words) >= before
        rows.append(np.append(lemmas.code(table.lemmas), np.int32(ITSELF))[table.codes[is_new]])
    return LemmaTable(Labels.of(words.known), Labels.of(lemmas.known), np.concatenate(rows))
