"""Give texts vectors: the weighted mean direction of their words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Any

import numpy as np

from pmikit.arrays import Array, edges, ranges, split_evenly, unit_rows
from pmikit.corpus.joining import JOINER, join_longest
from pmikit.corpus.rules import mark_elisions, tokeniser
from pmikit.errors import ArgumentTypeError, InputError
from pmikit.labels import Labels
from pmikit.readers.batch import BATCH_CHARACTERS, Batch, one_a_line
from pmikit.readers.objects import TEXTS, items_of
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note, plural
from pmikit.runtime.scratch import Spool
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current, in_threads
from pmikit.vectors.guessing import SOURCES, Guesser

TEXTS_AT_ONCE = 8192
TOKENISING = ("tokenizer", "pattern", "keep_case", "language")
NAMED = 5  # guesses, in a note
Sums = tuple[Array, Array, Array, Array]  # codes; where each text starts; each code's rows; weights


def add_plainly(sums: Sums, matrix: Array, out: Array) -> None:
    """The readable twin of `kernels.add_rows`."""
    codes, starts, rows, weights = sums
    for text, (start, stop) in enumerate(zip(starts, starts[1:], strict=False)):
        own = codes[start:stop]
        used = weights[own] != 0
        out[text] = np.einsum("i,ij->j", weights[own][used], matrix[rows[own][used]])
    out[:] = unit_rows(out)


def summed(sums: Sums, matrix: Array, *, tuned: bool) -> Array:
    """Return the direction of each text."""
    out = np.zeros((len(sums[1]) - 1, matrix.shape[1]), np.float32)
    if tuned:
        from pmikit.vectors.kernels import add_rows

        add_rows(sums, matrix, out)
    else:
        add_plainly(sums, matrix, out)
    return out


class Encoder:
    """What some vectors need in order to read a text."""

    def __init__(
        self, words: Labels, frequencies: Array, weights: Array, reading: Mapping[str, Any] | None
    ) -> None:
        self.words, self.weights, self._frequencies = words, weights, frequencies
        self._reading = reading or {"keep_case": not words.folding.lower}
        self.of_lemmas = bool(self._reading.get("lemmas"))

    @cached_property
    def guesser(self) -> Guesser:
        """The index of spellings."""
        return Guesser(list(self.words), self._frequencies, self.weights > 0)

    @cached_property
    def settings(self) -> Reading:
        """How the corpus was tokenised."""
        if str(self._reading.get("tokenizer")).startswith("function"):
            raise InputError(
                "this model was tokenised by a function of yours. Pass lists of words."
            )
        return Reading.of({name: self._reading.get(name) for name in TOKENISING})

    @cached_property
    def _phrases(self) -> tuple[set[tuple[str, ...]], int]:
        joined = self.words if self._reading.get("phrases") else ()
        phrases = {tuple(word.split(JOINER)) for word in joined if JOINER in word}
        return phrases, max(map(len, phrases), default=1)

    @cached_property
    def _tokenise(self) -> Callable[[str], list[Any]]:
        return tokeniser(self.settings, self.words.folding.version)

    @property
    def by_rules(self) -> bool:
        """Whether native code can find the words."""
        return self.settings.by_rules and self.words.folding.version > 1 and not self._phrases[0]

    def words_of(self, text: Any) -> list[str]:
        """Tokenise a text as the corpus was, and join its phrases. A list of words is not cut."""
        if isinstance(text, str):
            tokens = self._tokenise(mark_elisions(text, self.settings))
            folding = replace(self.words.folding, lower=not self.settings.keep_case)
            text = [folding(token if isinstance(token, str) else token[1]) for token in tokens]
        elif isinstance(text, bytes | Mapping) or not isinstance(text, Iterable):
            raise InputError(f"a text is a string or a list of words, not {type(text).__name__}.")
        elif type(text) is not list:
            text = list(map(str, text))
        return join_longest(text, *self._phrases) if self._phrases[0] else text


class _Table:
    """The rows and weights of the distinct words that have been met, in that order."""

    def __init__(self, encoder: Encoder, guess: bool, guessed: dict[str, int]) -> None:
        self._encoder, self._guess, self._guessed, self._size = encoder, guess, guessed, 0
        self.rows, self.weights = (
            np.zeros((0, SOURCES), np.int32),
            np.zeros((0, SOURCES), np.float32),
        )

    def add(self, words: list[str]) -> None:
        if not words:
            return
        encoder, first, self._size = self._encoder, self._size, self._size + len(words)
        if self._size > len(self.rows):
            more = ((0, self._size), (0, 0))
            self.rows, self.weights = np.pad(self.rows, more), np.pad(self.weights, more)
        rows, shares = np.zeros((len(words), SOURCES), np.int32), np.zeros((len(words), SOURCES))
        found = encoder.words.places(words)
        unknown = np.flatnonzero(found < 0)
        folded = encoder.words.folding(
            "\0".join([words[n].replace("\0", " ") for n in unknown.tolist()])
        ).split("\0")
        found[unknown] = encoder.words.places(folded[: len(unknown)])
        rows[:, 0], shares[:, 0] = found.clip(0), found >= 0
        if self._guess and len(lacking := np.flatnonzero(found[unknown] < 0)):
            names, at = [folded[n] for n in lacking.tolist()], unknown[lacking]
            rows[at], shares[at] = encoder.guesser(names)
            made = np.flatnonzero(shares[at].any(1))
            likeliest = rows[at[made], shares[at[made]].argmax(1)].tolist()
            self._guessed.update(zip([names[n] for n in made.tolist()], likeliest, strict=True))
        self.rows[first : self._size] = rows
        self.weights[first : self._size] = shares * encoder.weights[rows]


class Encoding:
    """One run over some texts."""

    def __init__(self, encoder: Encoder, matrix: Array, guess: bool) -> None:
        self._encoder, self._guessed = encoder, dict[str, int]()
        self._matrix = np.ascontiguousarray(matrix, np.float32).view()
        self._matrix.flags.writeable = False  # so that one compiled kernel serves memory and files
        self._listed, self._scanned = (_Table(encoder, guess, self._guessed) for _ in range(2))
        self._codes: defaultdict[str, int] = defaultdict(count().__next__)
        self._texts, self._size, self._strings = 0, 0, False

    @cached_property
    def _native(self) -> tuple[Any, Any]:
        from pmikit.corpus.native import Interner, NativeLexicon

        whitespace = self._encoder.settings.tokenizer == "whitespace"
        return NativeLexicon(whitespace=whitespace, folding=self._encoder.words.folding), Interner()

    def _batches(self, texts: Any) -> Iterator[tuple[int, list[Any], bool]]:
        """Yield the number of the first text, some texts, and whether to use the kernels."""
        items = iter(texts) if type(texts) is list else items_of(texts, "texts")
        while some := list(islice(items, TEXTS_AT_ONCE)):
            if not (kinds := set(map(type, some))) <= {str, list}:
                some = [self._checked(n, text) for n, text in enumerate(some, self._texts + 1)]
            sizes = np.fromiter(map(len, some), np.int64, len(some)) * (1 + 5 * (list in kinds))
            self._size += int(sizes.sum()) + 50 * len(some)
            tuned, self._strings = worth_compiling(self._size), self._strings or str in kinds
            if tuned and kinds == {str} and self._encoder.by_rules:
                _ = self._native  # here, before the threads need it
            for low, high in split_evenly(sizes, BATCH_CHARACTERS):
                yield self._texts + low + 1, some[low:high], tuned
            self._texts += len(some)

    def _checked(self, number: int, text: Any) -> Any:
        if text is None or (isinstance(text, float) and text != text):
            return ""
        if isinstance(text, str):
            return str(text)
        try:
            return self._encoder.words_of(text)
        except InputError as error:
            raise ArgumentTypeError(f"item {number:,}: {error}") from None

    def _scan(self, batch: tuple[int, list[Any], bool]) -> tuple[int, Any, bool]:
        first, texts, tuned = batch
        if tuned and "_native" in vars(self) and set(map(type, texts)) == {str}:
            text = mark_elisions(one_a_line(texts), self._encoder.settings)
            return first, self._native[0].scan(Batch(TEXTS, first, text)), tuned
        return batch

    def _code(self, batch: tuple[int, Any, bool]) -> tuple[Sums, bool]:
        first, texts, tuned = batch
        if isinstance(texts, list):
            lists, table = list(map(self._encoder.words_of, texts)), self._listed
            known, lengths = len(self._codes), np.fromiter(map(len, lists), np.int64, len(lists))
            try:
                codes = np.fromiter(
                    map(self._codes.__getitem__, chain.from_iterable(lists)), np.int32
                )
                fresh = list(islice(reversed(self._codes), len(self._codes) - known))[::-1]
                "".join(fresh)  # which fails unless they are all strings
            except TypeError:
                odd = next(
                    n
                    for n, one in enumerate(lists, first)
                    if not all(isinstance(w, str) for w in one)
                )
                raise ArgumentTypeError(
                    f"item {odd:,} holds a word that is not a string. Convert it."
                ) from None
        else:
            table, lengths, (starts, stops) = self._scanned, texts.lengths[:-1], texts.spans[2:]
            ids, new = self._native[1].add(texts.text, starts, stops)
            sizes = stops[new] - starts[new] + 1
            typed = texts.text[ranges(starts[new], sizes)]
            typed[np.cumsum(sizes) - 1] = 0
            folding = replace(
                self._encoder.words.folding, lower=not self._encoder.settings.keep_case
            )
            codes, fresh = (
                ids.take(texts.places),
                folding(typed.tobytes().decode()).split("\0")[:-1],
            )
        table.add(fresh)
        return (codes, edges(lengths), table.rows, table.weights), tuned

    def run(self, texts: Any) -> Array:
        """Return a row for each text, and say which words were guessed and which texts had none."""
        threads, rows, empty = (
            min(current().threads, 4),
            Spool(np.float32, self._matrix.shape[1]),
            0,
        )
        coded = map(self._code, in_threads(self._scan, self._batches(texts), threads))
        for part in in_threads(
            lambda one: summed(one[0], self._matrix, tuned=one[1]), coded, threads
        ):
            rows.add(part)
            empty += int(np.count_nonzero(~part[part[:, 0] == 0].any(1)))
        if self._encoder.of_lemmas and self._strings:
            note(
                "these vectors are of lemmas, and strings are not lemmatised. Pass lists of lemmas."
            )
        if guessed := self._guessed:
            named = (
                f"{word!r} as {self._encoder.words[row]!r}"
                for word, row in islice(guessed.items(), NAMED)
            )
            more = ", ..." * (len(guessed) > NAMED)
            size = plural(len(guessed), "unknown word")
            note(f"guessed {size} by spelling: {', '.join(named)}{more}.")
        if empty:
            note(f"{plural(empty, 'text')} had no known word, and got a row of zeros.")
        return rows.finish()
