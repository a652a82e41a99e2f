"""Formats for counts and scores. Each is written a block of rows at a time."""

from __future__ import annotations

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np
import pyarrow
import pyarrow.csv
import pyarrow.parquet

from pmikit.analysis.words import frequencies_of
from pmikit.counts.counts import Counts
from pmikit.counts.table import Block
from pmikit.display import defused
from pmikit.errors import InputError
from pmikit.exporters.common import LINE_OR_CONTROL, NOT_UNICODE, SPACE_OR_CONTROL, Open, checked
from pmikit.scores.scores import Scores

GLOVE_RECORD = np.dtype([("word", "<i4"), ("context", "<i4"), ("value", "<f8")])
SIZES_WIDTH = 60  # of Matrix Market's line of sizes, which is filled in last


@dataclass(frozen=True)
class Cells:
    """The stored cells of counts or of scores."""

    table: Counts | Scores

    @property
    def counts(self) -> Counts:
        """The counts, which have the labels."""
        return self.table if isinstance(self.table, Counts) else self.table.counts

    def blocks(self) -> Iterator[Block]:
        """Yield the cells."""
        if isinstance(self.table, Counts):
            return self.table.table.blocks(replace)
        self.table.refuse_if_too_full()
        return self.table.blocks()

    def labelled(self, words: list[str], contexts: list[str]) -> Iterator[Any]:
        """Yield Arrow tables of word, context, and count or score."""
        rows, columns = pyarrow.array(words), pyarrow.array(contexts)
        name = "count" if isinstance(self.table, Counts) else "score"
        for block in self.blocks():
            labels = {"word": rows.take(block.rows()), "context": columns.take(block.indices)}
            yield pyarrow.table({**labels, name: block.data})


def _write_lines(file: IO[bytes], lines: list[str]) -> None:
    file.write("".join(line + "\n" for line in lines).encode())


def matrix_market(cells: Cells, open_file: Open) -> None:
    """Coordinates from 1, with the words and the contexts in two files beside it."""
    counts = cells.counts
    labels = [checked(some, LINE_OR_CONTROL, "mtx") for some in (counts.words, counts.contexts)]
    file, written = open_file(), 0
    whole = isinstance(cells.table, Counts) and counts.word_totals.dtype.kind == "i"
    file.write(
        f"%%MatrixMarket matrix coordinate {'integer' if whole else 'real'} general\n".encode()
    )
    sizes_at = file.tell()
    file.write(b" " * SIZES_WIDTH + b"\n")
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=" ")
    for block in cells.blocks():
        table = pyarrow.table({"i": block.rows() + 1, "j": block.indices + 1, "value": block.data})
        pyarrow.csv.write_csv(table, file, options)
        written += len(table)
    file.seek(sizes_at)
    file.write(f"{counts.shape[0]} {counts.shape[1]} {written}".encode())
    file.seek(0, io.SEEK_END)
    _write_lines(open_file(".words.txt"), labels[0])
    _write_lines(open_file(".contexts.txt"), labels[1])


def csv(cells: Cells, open_file: Open) -> None:
    """Rows of word, context and value. A word that a spreadsheet would run gets an apostrophe."""
    counts = cells.counts
    labels = [
        list(map(defused, checked(some, NOT_UNICODE, "csv")))
        for some in (counts.words, counts.contexts)
    ]
    file = open_file()
    for number, table in enumerate(cells.labelled(*labels)):
        pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(include_header=not number))


def parquet(cells: Cells, open_file: Open) -> None:
    """The same columns, with every word exactly as it is."""
    counts = cells.counts
    tables = cells.labelled(
        *(checked(some, NOT_UNICODE, "parquet") for some in (counts.words, counts.contexts))
    )
    first = next(tables)
    with pyarrow.parquet.ParquetWriter(open_file(), first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


def glove_records(cells: Cells, open_file: Open) -> None:
    """What GloVe's `cooccur` writes, with ids from 1, and its vocabulary file beside it."""
    counts = cells.counts
    if counts.words != counts.contexts:
        raise InputError("GloVe's records need the same labels on rows and columns. Export to mtx.")
    words, file = checked(counts.words, SPACE_OR_CONTROL, "glove"), open_file()
    for block in cells.blocks():
        records = np.empty(len(block.data), GLOVE_RECORD)
        records["word"], records["context"], records["value"] = (
            block.rows() + 1,
            block.indices + 1,
            block.data,
        )
        file.write(records.tobytes())
    frequencies = frequencies_of(counts)[0].tolist()
    _write_lines(
        open_file(".vocab.txt"),
        [f"{w} {round(n)}" for w, n in zip(words, frequencies, strict=True)],
    )


WRITERS = {"mtx": matrix_market, "csv": csv, "parquet": parquet, "glove-records": glove_records}
