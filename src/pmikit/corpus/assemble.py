"""Make a corpus from a stream of batches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from pmikit.arrays import Array, edges, owner, tally
from pmikit.corpus import rules
from pmikit.corpus.coded import Coded, Origins
from pmikit.corpus.lexicon import PlainLexicon
from pmikit.corpus.units import unit_starts
from pmikit.corpus.vocabulary import Coder, rank_words, recode
from pmikit.errors import OptionError
from pmikit.extras import install_command
from pmikit.labels import Labels
from pmikit.readers.batch import Batch, Origin
from pmikit.readers.settings import Reading
from pmikit.runtime.report import note
from pmikit.runtime.scratch import Spool
from pmikit.runtime.tuning import worth_compiling
from pmikit.runtime.workspace import current, in_threads

Made = TypeVar("Made")

WORKING_BYTES = 48 * 2**20  # for the batches in flight, and for the lexicon to grow
SCANNING_BYTES = 2**24  # for each thread
MOST_SCANNERS = 4  # more would only wait for the thread that reads
BYTES_A_RECORD = 40  # while the units are found


def assemble(
    make: Callable[..., Made],
    batches: Iterable[Batch],
    reading: Reading,
    *,
    raw_text: bool,
    as_given: bool = False,
) -> Made:
    """Tokenise batches, and pass a corpus's fields to `make`.

    `raw_text` says that no batch holds tokens, and `as_given` keeps words as they are.
    """
    if reading.keep_columns and reading.unit == "file":
        raise OptionError("--keep-columns needs a row to be a unit. Leave out --unit file.")
    batches = _noticing_scripts(batches, reading)
    head, size = [], 0
    for batch in batches:
        head.append(batch)
        if worth_compiling(size := size + len(batch.records)):
            break
    lower = not reading.keep_case
    by_rules = reading.pattern is None and reading.tokenizer in ("words", "whitespace")
    lexicon: NativeLexicon | PlainLexicon
    coded: Iterator[tuple[Batch, Array, Array]]
    if raw_text and by_rules and worth_compiling(size):
        from pmikit.corpus.native import NativeLexicon

        lexicon = NativeLexicon(whitespace=reading.tokenizer == "whitespace", lower=lower)
        workspace = current()
        threads = min(workspace.threads_within(workspace.free() / 8, SCANNING_BYTES), MOST_SCANNERS)
        scanned = in_threads(lexicon.scan, chain(head, batches), threads)
        coded = in_threads(lexicon.code, scanned, 1) if threads > 1 else map(lexicon.code, scanned)
    else:
        lexicon = PlainLexicon(rules.tokeniser(reading), lower=lower, as_given=as_given)
        coded = ((batch, *lexicon.add(batch)) for batch in chain(head, batches))
    builder = _Builder()
    for batch, ids, lengths in coded:
        builder.add(batch, ids, lengths)
    forms, words, form_words = lexicon.finish()
    del lexicon, head, coded
    return make(**builder.finish(forms, words, form_words, reading))


def _noticing_scripts(batches: Iterable[Batch], reading: Reading) -> Iterator[Batch]:
    watching = reading.pattern is None and reading.tokenizer in ("words", "whitespace")
    origin = None
    for batch in batches:
        if watching and batch.origin is not origin and isinstance(batch.records, str):
            origin, sample = batch.origin, batch.records[:20_000]
            if not sample.isascii() and rules.lacks_spaces(sample):
                watching = False
                note(
                    f"{origin.name} has no spaces between words, as in Chinese, Japanese or Thai, "
                    "so whole clauses would count as words. Pass --tokenizer segment "
                    f"(after: {install_command('segment')})."
                )
        yield batch


class _Builder:
    """Collects what the batches say of tokens and records. A record with no token is dropped."""

    def __init__(self) -> None:
        self._workspace = current()
        self._forms = Spool(np.int32)
        self._sources: list[Origin] = []
        self._source_starts: list[int] = []
        self._starts, self._numbers = Spool(np.int64), Spool(np.int64)
        self._last_number = 0
        self._columns: defaultdict[str, Coder] = defaultdict(Coder)
        self._annotations: defaultdict[str, Coder] = defaultdict(Coder)
        self._heads = Spool(np.int32)
        self._checked_at = -1

    def add(self, batch: Batch, ids: Array, lengths: Array) -> None:
        if not len(ids):
            return
        if self._checked_at != (stretch := self._forms.length >> 17):
            self._checked_at = stretch
            self._workspace.require(WORKING_BYTES, "reading")
        if not self._sources or batch.origin is not self._sources[-1]:
            self._sources.append(batch.origin)
            self._source_starts.append(self._forms.length)
            self._last_number = 0
        filled = np.flatnonzero(lengths)
        one_number = isinstance(batch.numbers, int)
        numbers = batch.numbers + filled if one_number else np.array(batch.numbers)[filled]
        carried_on = int(numbers[0] == self._last_number)  # the rest of a long line
        self._last_number = numbers[-1]
        self._starts.add(edges(lengths)[filled[carried_on:]] + self._forms.length)
        self._numbers.add(numbers[carried_on:])
        for name, values in batch.columns.items():
            self._columns[name].extend(values[record] for record in filled)
        for name, values in batch.annotations.items():
            self._annotations[name].extend(values)
        self._heads.add(np.array(batch.heads, np.int32))
        self._forms.add(ids)

    def finish(
        self, labels: Labels, words: Labels, form_words: Array, reading: Reading
    ) -> dict[str, Any]:
        forms = Coded(labels, self._forms.finish())
        frequencies = np.zeros(len(words), np.int64)
        np.add.at(frequencies, form_words, tally(forms.codes, len(form_words)))
        words, frequencies, ranks = rank_words(words, frequencies)
        ids = recode([(forms.codes, ranks[form_words])])
        self._workspace.require(BYTES_A_RECORD * self._starts.length, "reading")
        origins = Origins(
            Labels.of(source.name for source in self._sources),
            Labels.of(source.noun for source in self._sources),
            np.array(self._source_starts, np.int64),
            self._starts.finish(),
            self._numbers.finish(),
        )
        flowing = np.array([source.flows for source in self._sources], bool)
        starts = unit_starts(reading.unit, origins, flowing, forms)
        columns = {}
        for name, coder in self._columns.items():
            column = coder.finish()
            columns[name] = Coded(
                column.labels, column.codes[owner(origins.record_starts, starts[:-1])]
            )
        annotated = len(ids) and self._heads.length == len(ids)
        if self._heads.length and not annotated:
            note("only some of the input is CoNLL-U, so its tags and relations are not kept.")
        annotations = {name: c.finish() for name, c in self._annotations.items() if annotated}
        heads = self._heads.finish() if annotated else None
        return {
            "words": words,
            "frequencies": frequencies,
            "ids": ids,
            "unit_starts": starts,
            "forms": forms,
            "origins": origins,
            "reading": reading.record(),
            "columns": columns,
            "annotations": annotations,
            "heads": heads,
        }
