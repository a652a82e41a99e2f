"""Read saved vectors, and other people's: word2vec's text and binary formats, GloVe's, and npz."""

from __future__ import annotations

import codecs
import os
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array
from pmikit.core.errors import InputError
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.core.options import PathLike, as_path
from pmikit.core.signatures import public
from pmikit.core.wording import flag, in_python
from pmikit.io.files.archives import check_package
from pmikit.io.files.file import File, one_file
from pmikit.io.store import is_packed
from pmikit.runtime.report import first_few, note, plural
from pmikit.vectors import saved
from pmikit.vectors.vectors import Vectors

SHORTEST_CUT = 40  # bytes; a shorter word of ASCII and one more byte is in another encoding
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+) +(\d+) *\r?\n")


@public()
def load_vectors(path: PathLike, *, encoding: str | None = None) -> Vectors:
    """Open what `Vectors.save` wrote, or a word2vec (text or binary), GloVe or npz file.

    A file may be compressed. A folder of float32 vectors is memory-mapped.

    Parameters
    ----------
    path : path
        The folder or the file.
    encoding : str, default=None
        The encoding of the files; UTF-8 if None.

    Returns
    -------
    Vectors

    Examples
    --------
    >>> import pmikit
    >>> model = pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4)
    >>> _ = pmikit.export(model, "words.vec")
    >>> pmikit.load_vectors("words.vec")
    <Vectors: 23 words, 4 dimensions>
    """
    if os.path.isdir(as_path(path)) or is_packed(path):
        return Vectors(**saved.load(path))
    file = replace(one_file(path, encoding), errors="surrogateescape")
    promised = None
    if file.extension == ".npz":
        entries = _npz(file)
    else:
        blocks = file.blocks()
        head = next(blocks, b"")
        header = _HEADER.match(head)
        promised, dim = map(int, header.groups()) if header else (None, 0)
        if header:
            _check_width(file, dim)
        if header and not _is_text(head[header.end() :], dim):
            entries = _binary(file, chain([head[header.end() :]], blocks), dim)
        else:
            blocks.close()  # type: ignore[attr-defined]
            entries = _text(file, dim)
    rows: dict[str, None] = {}
    data, found, cut, word = bytearray(), 0, [], ""
    for word, vector in entries:
        found += 1
        if re.search("[\udc80-\udcff]", word):
            cut.append(word := _without_cut_end(file, word, found))
        if not np.isfinite(vector).all():
            raise InputError(
                f"{file.name}: the vector of {word!r} is not finite. Mend or remove it."
            )
        if word not in rows:
            rows[word] = None
            data += vector.tobytes()
    if cut:
        note(
            f"{file.name}: {plural(len(cut), 'word')} had been cut inside a character: "
            f"{first_few(cut)}."
        )
    if promised and word == "<unk>" and found == promised + 1:  # GloVe's header leaves it out
        promised = found
    if not found or promised not in (None, found):
        said = f", but its first line says {promised:,}" if promised else ""
        raise InputError(f"{file.name} holds {plural(found, 'vector')}{said}. Copy it again.")
    if found > len(rows):
        note(f"{file.name}: kept the first vector of {plural(found - len(rows), 'repeated word')}.")
    words = Labels.of(rows, folding=Folding(lower=all(word == word.lower() for word in rows)))
    return Vectors(words, np.frombuffer(data, np.float32).reshape(len(rows), -1))


def _without_cut_end(file: File, word: str, number: int) -> str:
    """Mend a word that word2vec cut off at so many bytes. It is marked, so that it stays apart."""
    try:
        data = word.encode(file.encoding, file.errors)
        whole = codecs.getincrementaldecoder(file.encoding)().decode(data)
        if len(data) >= SHORTEST_CUT or not whole.isascii():
            return whole + "\ufffd"
    except UnicodeError:
        pass
    remedy = f"Name its encoding with {flag('encoding')}."
    if not in_python():
        remedy = "Open it in Python with pmikit.load_vectors(path, encoding=...), and export it."
    raise InputError(f"{file.name}: word {number:,} is not valid {file.encoding}.", remedy=remedy)


def _check_width(file: File, dim: int) -> int:
    if not 1 <= dim <= limits.WIDTH:
        raise InputError(
            f"the vectors in {file.name} are {dim:,} wide; a width must be from 1 to "
            f"{limits.WIDTH:,}. Check that this is a word2vec, GloVe or npz file."
        )
    return dim


def _is_text(body: bytes, dim: int) -> bool:
    fields = re.split(rb"[\r\n]", body.lstrip(), maxsplit=1)[0].split()
    return len(fields) > dim and all(re.fullmatch(rb"[-+.\deEnaif]+", f) for f in fields[-dim:])


def _text(file: File, dim: int) -> Iterator[tuple[str, Array]]:
    lines = ((n, line) for n, line in enumerate(file.lines(), 1) if line.strip(" \t\n"))
    if dim:
        next(lines)
    for number, line in lines:
        fields = line.rstrip(" \t\n").replace("\t", " ").split(" ")
        if not dim and _is_number(fields[-1]) and len(fields) > 1:
            dim = _check_width(file, len(fields) - 1)
        try:
            if (
                not dim
                or len(fields) <= dim
                or (len(fields) > dim + 1 and _is_number(fields[-dim - 1]))
            ):
                raise ValueError
            with np.errstate(over="ignore"):
                vector = np.array(fields[-dim:], np.float32)
        except ValueError:
            raise InputError(
                f"{file.name}, line {number:,}: expected a word and {dim or 'its'} numbers, as in "
                "a word2vec or GloVe file. Mend the line, or name a model or a file of vectors."
            ) from None
        yield " ".join(fields[:-dim]), vector


def _is_number(field: str) -> bool:
    return bool(re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|-?inf", field, re.IGNORECASE))


def _binary(file: File, blocks: Iterator[bytes], dim: int) -> Iterator[tuple[str, Array]]:
    waiting = b""
    for block in blocks:
        waiting, at = waiting + block, 0
        while 0 <= (space := waiting.find(b" ", at)) < len(waiting) - 4 * dim:
            word = waiting[at:space].lstrip(b"\n").decode(file.encoding, file.errors)
            yield word, np.frombuffer(waiting, "<f4", dim, space + 1).astype(np.float32)
            at = space + 1 + 4 * dim
        waiting = waiting[at:]
        if len(waiting) > limits.TOKEN_BYTES + 4 * dim:
            return


def _npz(file: File) -> Iterator[tuple[str, Array]]:
    check_package(file, source := file.seekable())
    try:
        with np.load(source, allow_pickle=False) as archive:
            words, matrix = archive["words"].tolist(), archive["vectors"].astype(np.float32)
        if matrix.ndim != 2 or len(words) != len(matrix):
            raise ValueError("their shapes differ")
    except (KeyError, ValueError, OSError, EOFError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{file.name} must hold the arrays `words` and `vectors`, with a row for each word "
            f"({error}). Save them with numpy.savez, and the words as strings."
        ) from error
    _check_width(file, matrix.shape[1])
    return zip(map(str, words), matrix, strict=True)
