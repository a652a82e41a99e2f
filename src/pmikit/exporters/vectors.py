"""Formats for vectors."""

from __future__ import annotations

from typing import IO

import numpy as np

from pmikit.exporters.common import LINE_OR_CONTROL, NOT_UNICODE, SPACE_OR_CONTROL, Open, checked
from pmikit.vectors.vectors import Vectors


def _lines(file: IO[bytes], vectors: Vectors, words: list[str] | None, separator: str) -> None:
    template = separator.join(["%.9g"] * vectors.dim) + "\n"  # nine digits keep a float32 exactly
    for n, row in enumerate(vectors.matrix):
        label = f"{words[n]} " if words else ""
        file.write((label + template % tuple(row.tolist())).encode())


def _header(open_file: Open, vectors: Vectors) -> IO[bytes]:
    file = open_file()
    file.write(f"{len(vectors)} {vectors.dim}\n".encode())
    return file


def word2vec(vectors: Vectors, open_file: Open) -> None:
    """A line with the sizes, and then a word and its numbers on each line."""
    words = checked(vectors.words, SPACE_OR_CONTROL, "word2vec")
    _lines(_header(open_file, vectors), vectors, words, " ")


def word2vec_binary(vectors: Vectors, open_file: Open) -> None:
    """The same, with little-endian floats."""
    words, file = checked(vectors.words, SPACE_OR_CONTROL, "word2vec"), _header(open_file, vectors)
    for word, row in zip(words, vectors.matrix, strict=True):
        file.write(word.encode() + b" " + row.astype("<f4").tobytes() + b"\n")


def glove(vectors: Vectors, open_file: Open) -> None:
    """word2vec's text without its first line."""
    _lines(open_file(), vectors, checked(vectors.words, SPACE_OR_CONTROL, "glove"), " ")


def npz(vectors: Vectors, open_file: Open) -> None:
    """The arrays `words` and `vectors`."""
    np.savez(open_file(), words=np.array(list(vectors.words)), vectors=vectors.matrix)


def parquet(vectors: Vectors, open_file: Open) -> None:
    """The columns `word` and `vector`."""
    import pyarrow
    import pyarrow.parquet

    rows = pyarrow.FixedSizeListArray.from_arrays(
        pyarrow.array(vectors.matrix.ravel()), vectors.dim
    )
    table = pyarrow.table({"word": checked(vectors.words, NOT_UNICODE, "parquet"), "vector": rows})
    pyarrow.parquet.write_table(table, open_file(), use_dictionary=False)


def projector(vectors: Vectors, open_file: Open) -> None:
    """TensorBoard's pair of TSV files: the numbers, and beside them the words."""
    words = checked(vectors.words, LINE_OR_CONTROL, "projector")
    _lines(open_file(), vectors, None, "\t")
    open_file(".metadata.tsv").write("".join(word + "\n" for word in words).encode())


WRITERS = {
    "word2vec": word2vec,
    "word2vec-binary": word2vec_binary,
    "glove": glove,
    "npz": npz,
    "parquet": parquet,
    "projector": projector,
}
