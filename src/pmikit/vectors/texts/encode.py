"""Give texts vectors: the weighted mean direction of their words."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sized
from functools import cached_property, partial
from itertools import chain, compress, count, islice
from typing import Any, NamedTuple

import numpy as np

from pmikit.core.arrays import Array, edges, split_evenly, unit_rows
from pmikit.core.errors import ArgumentTypeError, InputError, NoDirectionError
from pmikit.core.labels import Labels
from pmikit.io.batch import BATCH_CHARACTERS, Batch, one_a_line
from pmikit.io.files.records import LONG
from pmikit.io.markup.strings import may_hold_html, without_html
from pmikit.io.objects import TEXTS, is_missing, items_of
from pmikit.runtime.omissions import gathering
from pmikit.runtime.report import note, plural
from pmikit.runtime.scratch import Spool
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current, in_threads
from pmikit.text.words.rules import mark_elisions
from pmikit.vectors.texts.guessing import SOURCES
from pmikit.vectors.texts.reader import Encoder

TEXTS_AT_ONCE = 8192
# What a text takes for each character while it is cut into words, if they are short.
NATIVE_BYTES, PLAIN_BYTES = 40, 90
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


class _Table:
    """The rows and weights of the vocabulary, or of some words, in the order in which they came."""

    def __init__(self, encoder: Encoder, guess: bool, guessed: dict[str, int]) -> None:
        self._encoder, self._guess, self._guessed, self.size = encoder, guess, guessed, 0
        self.rows, self.weights = (np.zeros((0, SOURCES), kind) for kind in (np.int32, np.float32))

    def add(self, found: Array, unknown: list[str]) -> None:
        """Take some words' places in the vocabulary, and the words whose place is -1."""
        first, self.size, lacking = self.size, self.size + len(found), np.flatnonzero(found < 0)
        if self.size > len(self.rows):
            more = ((0, self.size), (0, 0))
            self.rows, self.weights = np.pad(self.rows, more), np.pad(self.weights, more)
        rows, weights = self.rows[first : self.size], self.weights[first : self.size]
        rows[:, 0], weights[:, 0] = found.clip(0), self._encoder.weights[found] * (found >= 0)
        if self._guess and unknown:
            sources, shares = self._encoder.guess(unknown)
            rows[lacking], weights[lacking] = sources, shares * self._encoder.weights[sources]
            made = np.flatnonzero(shares.any(1))
            likeliest = sources[made, shares[made].argmax(1)].tolist()
            self._guessed.update(zip([unknown[n] for n in made.tolist()], likeliest, strict=True))


class _Plain:
    """Codes the words of any texts, in Python."""

    def __init__(self, encoder: Encoder, table: _Table) -> None:
        self._encoder, self._table = encoder, table
        self._codes: defaultdict[str, int] = defaultdict(count().__next__)

    def code(self, first: int, texts: list[Any]) -> Sums:
        lists, words, table = (
            list(map(self._encoder.words_of, texts)),
            self._encoder.words,
            self._table,
        )
        try:
            codes = np.fromiter(map(self._codes.__getitem__, chain.from_iterable(lists)), np.int32)
            fresh = list(islice(reversed(self._codes), len(self._codes) - table.size))[::-1]
            found = words.places(fresh)
            others = np.flatnonzero(found < 0)
            folded = [words.folding(fresh[n].strip()) for n in others.tolist()]
        except (TypeError, AttributeError):
            odd = next(
                n for n, one in enumerate(lists, first) if not all(isinstance(w, str) for w in one)
            )
            raise ArgumentTypeError(
                f"item {odd:,} holds a word that is not a string. Convert it."
            ) from None
        if sentence := next(filter(self._encoder.is_a_text, folded), None):
            raise InputError(
                f"a list is taken as words, and {sentence[:40]!r} is no word. Give each text as a "
                "string: one column, and not rows."
            )
        found[others] = words.places(folded)
        table.add(found, list(compress(folded, found[others] < 0)))
        return codes, edges(np.fromiter(map(len, lists), np.int64)), table.rows, table.weights


class _Native:
    """Codes the words of strings, with no Python object for a word that is known."""

    def __init__(self, encoder: Encoder, table: _Table) -> None:
        from pmikit.text.words.native import Interner, NativeLexicon

        self._encoder, self._table, self._typed, self._words = (
            encoder,
            table,
            Interner(),
            Interner(),
        )
        whitespace = encoder.settings.tokenizer == "whitespace"
        self._scan = NativeLexicon(whitespace=whitespace, folding=encoder.folding).scan
        self._codes = np.empty(0, np.int32)  # of each way in which a word was typed
        table.add(self._words.add_strings(encoder.words.data.tobytes()), [])

    def scan(self, first: int, texts: list[str]) -> Any:
        return self._scan(
            Batch(TEXTS, first, mark_elisions(one_a_line(texts), self._encoder.settings))
        )

    def code(self, scanned: Any) -> Sums:
        (starts, stops), table = scanned.spans[2:], self._table
        ids, fresh = self._typed.add(scanned.text, starts, stops)
        folded = self._encoder.folding(scanned.words(fresh).tobytes().decode()).encode()
        codes = self._words.add_strings(folded)
        new = np.flatnonzero(
            np.diff(np.maximum.accumulate(codes.clip(table.size - 1)), prepend=table.size - 1)
        )
        table.add(np.full(len(new), -1), list(Labels(np.frombuffer(folded, np.uint8)).take(new)))
        self._codes = np.concatenate([self._codes, codes])
        tokens = self._codes.take(ids).take(scanned.places)
        return tokens, edges(scanned.lengths[:-1]), table.rows, table.weights


class _Texts(NamedTuple):
    """Some texts on their way: as they came, then scanned if they can be, then as `Sums`."""

    first: int
    content: Any
    tuned: bool
    native: _Native | None

    def scanned(self) -> _Texts:
        native = self.native
        return self._replace(content=native.scan(self.first + 1, self.content)) if native else self


def as_read(items: list[Any], kinds: set[type]) -> list[Any]:
    """Take HTML out of the strings, as a build does."""
    strings = items if kinds == {str} else [item for item in items if isinstance(item, str)]
    if not may_hold_html("\n".join(strings)):
        return items
    with gathering():  # a vector has no account of what was left out
        plain = iter(without_html(strings, TEXTS.name))
    return [next(plain) if isinstance(item, str) else item for item in items]


class Encoding:
    """One run over some texts. Threads cut them into words and add up, and this one codes."""

    def __init__(self, encoder: Encoder, matrix: Array, guess: bool) -> None:
        self._encoder, self._guessed = encoder, dict[str, int]()
        self._matrix = np.ascontiguousarray(matrix, np.float32).view()
        self._matrix.flags.writeable = False  # so that one compiled kernel serves memory and files
        self._new_table = partial(_Table, encoder, guess, self._guessed)
        self._plain, self._strings = _Plain(encoder, self._new_table()), False
        self._whole: Array | None = None  # the result, if its size is known beforehand

    @cached_property
    def _native(self) -> _Native:
        return _Native(self._encoder, self._new_table())

    def _checked(self, number: int, text: Any) -> Any:
        if text is None or is_missing(text):
            return ""
        try:
            return str(text) if isinstance(text, str) else self._encoder.words_of(text)
        except InputError as error:
            raise ArgumentTypeError(f"item {number:,}: {error}") from None

    def _batches(self, texts: Any) -> Iterator[_Texts]:
        items = iter(texts) if type(texts) is list else items_of(texts, "texts")
        done = size = 0
        while some := list(islice(items, TEXTS_AT_ONCE)):
            if not (kinds := set(map(type, some))) <= {str, list}:
                some = [self._checked(n, text) for n, text in enumerate(some, done + 1)]
                kinds = set(map(type, some))
            sizes = np.fromiter(map(len, some), np.int64, len(some)) * (1 + 5 * (list in kinds))
            tuned = worth_compiling(size := size + int(sizes.sum()) + 50 * len(some))
            native = self._native if tuned and kinds == {str} and self._encoder.by_rules else None
            for low, high in split_evenly(sizes, BATCH_CHARACTERS):
                if (longest := int(sizes[low:high].max(initial=0))) > LONG and str in kinds:
                    current().require(
                        longest * (NATIVE_BYTES if native else PLAIN_BYTES),
                        f"encoding item {done + low + int(sizes[low:high].argmax()) + 1:,}",
                        "break that text into shorter ones",
                    )
                yield _Texts(done + low, as_read(some[low:high], kinds), tuned, native)
            done, self._strings = done + len(some), self._strings or str in kinds

    def _code(self, batch: _Texts) -> _Texts:
        number, texts = batch.first + 1, batch.content
        sums = batch.native.code(texts) if batch.native else self._plain.code(number, texts)
        return batch._replace(content=sums)

    def _add(self, batch: _Texts) -> Array:
        size = len(batch.content[1]) - 1
        if self._whole is None:
            out = np.zeros((size, self._matrix.shape[1]), np.float32)
        else:
            out = self._whole[batch.first : batch.first + size]
        if batch.tuned:
            from pmikit.vectors.texts.kernels import add_rows

            add_rows(batch.content, self._matrix, out)
        else:
            add_plainly(batch.content, self._matrix, out)
        return out

    def run(self, texts: Any, *, quietly: bool = False) -> Array:
        """Return a row for each text, and say which words were guessed and which texts had none."""
        workspace, width, empty = current(), self._matrix.shape[1], 0
        threads, spool = min(workspace.threads, 4), Spool(np.float32, width)
        if isinstance(texts, Sized) and 8 * width * len(texts) < workspace.free():
            self._whole = np.zeros((len(texts), width), np.float32)
        coded = map(self._code, in_threads(_Texts.scanned, self._batches(texts), threads))
        for part in in_threads(self._add, coded, threads):
            empty += int(np.count_nonzero(~part[part[:, 0] == 0].any(1)))
            if self._whole is None:
                spool.add(part)
        if not quietly:
            self._remark(empty)
        return spool.finish() if self._whole is None else self._whole

    def one(self, text: Any) -> Array:
        """Return the row of a single text, with no threads. A row of zeros is an error."""
        encoder, self._strings = self._encoder, isinstance(text, str)
        words = encoder.words_of(text)
        if not self._strings and encoder.are_texts(words):
            raise InputError(
                f"text_vector takes one text, or its words, and {max(words, key=len)[:40]!r} is no "
                "word. For several texts, use encode."
            )
        row = self._add(self._code(_Texts(0, [words], tuned=False, native=None)))[0]
        if not row.any():
            raise NoDirectionError("no word of this text has a vector, so the text has none.")
        self._remark(empty=0)
        return np.asarray(row)

    def _remark(self, empty: int) -> None:
        if self._encoder.of_lemmas and not self._encoder.lemmatises and self._strings:
            note(
                "these vectors are of lemmas, and strings are not lemmatised. Pass lists of lemmas."
            )
        if guessed := self._guessed:
            words, size = self._encoder.words, plural(len(guessed), "unknown word")
            named = [f"{word!r} as {words[row]!r}" for word, row in islice(guessed.items(), NAMED)]
            more = " and more" if len(guessed) > NAMED else ""
            note(f"guessed {size} by spelling: {', '.join(named)}{more}.")
        if empty:
            note(f"{plural(empty, 'text')} had no known word, and got a row of zeros.")
