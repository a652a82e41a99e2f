"""Read only the start of a few files, for a preview."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sized
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pmikit.core.errors import InputError
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.from_files import from_batches, may_hold_tokens
from pmikit.corpus.reading.language import of_stream
from pmikit.corpus.reading.sample import can_be_read_twice
from pmikit.io import wrapping
from pmikit.io.batch import Batch
from pmikit.io.files.archives import closing_archives
from pmikit.io.files.faults import Faults
from pmikit.io.files.file import File
from pmikit.io.formats import READERS, format_of
from pmikit.io.settings import DOCUMENT_FORMATS, Reading

CHARACTERS = 2**20
WORD_CHARACTERS = 8  # what a token counts as
SLOW_CHARACTERS = 2**14  # for a tagger
FEW_FILES, SMALL_FILES = 24, 1000  # how many are opened: of any size, or if all of them fit
SEARCHED_BYTES = 2**24  # in which to look for rows that pass a test


class _FarEnoughError(Exception):
    """Stops a reader that has found nothing to yield for a long time."""


class Glance:
    """Reads all of a small input, and of a large one the start of some files, evenly spread."""

    def __init__(self, reading: Reading) -> None:
        self._allowed = SLOW_CHARACTERS if reading.tagger else CHARACTERS
        self.faults: Faults = {}  # of the files that it went on without
        self._tried = self._passed = 0  # files, after a failure
        self._start_again()

    def _start_again(self) -> None:
        self.characters = self._allowed  # that are left
        self.whole = True
        self.unread_files = 0
        self.finished: list[File] = []  # the files that were read to their ends
        self._searched = 0.0

    def read(self, files: list[File], reading: Reading) -> Corpus:
        """Do as `read_files` does, with less of the text."""
        self._start_again()
        raw_text = not may_hold_tokens(files, reading)
        with closing_archives():
            batches = self._of_files(files, reading)
            if not all(map(can_be_read_twice, files)):
                reading, batches = of_stream(reading, batches)
            corpus = from_batches(batches, reading, raw_text=raw_text)
        if not (corpus.token_count or self.whole):
            raise InputError(
                "the start of the input has no text to count, and a preview reads no further. "
                "Build it, or preview another part."
            )
        return corpus

    def _chosen(self, files: list[File]) -> tuple[list[File], int]:
        """Return the files to open, and how many characters to take of each."""
        sizes = [file.size() for file in files]
        if len(files) <= SMALL_FILES and sum(sizes) <= self._allowed:
            return files, self._allowed
        share = min(wrapping.SAMPLE, self._allowed)  # what a build chooses a file's unit by
        usual = sum(min(size, share) for size in sizes) // len(files) + 1
        count = min(len(files), FEW_FILES, max(self._allowed // 2 // usual, 1))
        return [files[n * len(files) // count] for n in range(count)], share

    def trying(self, files: list[File], reading: Reading) -> Callable[[File], Iterator[Batch]]:
        """Return a reader that goes as far into any one of some files as `read` may."""
        chosen, share = self._chosen(files)
        opened = set(chosen)

        def read(file: File) -> Iterator[Batch]:
            format_of(file, reading)
            if file in opened:
                self._start_again()
                self._tried += 1
                yield from self._of_file(file, reading, share)
                self._passed += 1

        return read

    @property
    def gives_up(self) -> bool:
        """Whether many files were tried, and none could be read."""
        return self._tried > FEW_FILES and not self._passed

    def _of_files(self, files: list[File], reading: Reading) -> Iterator[Batch]:
        """Yield what the ordinary readers make of some files, until that is enough."""
        chosen, share = self._chosen(files)
        self.unread_files = len(files)
        for file in chosen:
            if self.characters <= 0:
                break
            self.unread_files -= 1
            yield from self._of_file(file, reading, min(share, self.characters))
        self.whole = len(self.finished) == len(files)

    def of_batches(self, batches: Iterator[Batch]) -> Iterator[Batch]:
        """Yield the start of a stream."""
        self.whole = yield from self._start_of(batches, self.characters)

    def of_items(self, items: Iterable[Any]) -> Iterator[Any]:
        """Yield the first of some strings or lists of tokens."""
        for item in items:
            if self.characters <= 0:
                self.whole = False
                return
            size = len(item) if isinstance(item, Sized) else 1
            self.characters -= 1 + size * (1 if isinstance(item, str) else WORD_CHARACTERS)
            yield item

    def _of_file(self, file: File, reading: Reading, share: int) -> Iterator[Batch]:
        format = format_of(file, reading)
        searched = reading.where and format not in (*DOCUMENT_FORMATS, "excel", "json", "parquet")
        opened = replace(file, on_read=self._search) if searched else file
        with suppress(_FarEnoughError):
            if (yield from self._start_of(READERS[format](opened, reading), share)):
                self.finished.append(file)

    def _start_of(self, batches: Iterator[Batch], share: int) -> Generator[Batch, None, bool]:
        """Yield so many characters, and return whether that was all."""
        for batch in batches:
            if (size := _size(batch)) > share:
                batch = _shortened(batch, share)
                self.characters -= _size(batch)
                yield batch
                return False
            self.characters, share = self.characters - size, share - size
            yield batch
        return True

    def _search(self, size: float) -> None:
        self._searched += size
        if self._searched > SEARCHED_BYTES:
            raise _FarEnoughError


def _size(batch: Batch) -> int:
    if isinstance(batch.records, str):
        return len(batch.records)
    return WORD_CHARACTERS * sum(map(len, batch.records))


def _shortened(batch: Batch, characters: int) -> Batch:
    """Cut raw text after so many characters: at the end of a record or, failing that, a word."""
    if not isinstance(text := batch.records, str):
        return batch
    ends = (text.find(gap, characters, 2 * characters) + 1 for gap in "\n ")
    stop = next(filter(None, ends), characters + 1)
    return replace(batch, records=text[:stop].removesuffix("\n") + "\n")
