"""`pmikit.read`: from files or Python objects to a corpus."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from pmikit.corpus.assemble import assemble
from pmikit.corpus.corpus import Corpus
from pmikit.errors import InputError
from pmikit.readers.arrow import frame_sheet, is_column, is_frame
from pmikit.readers.batch import Origin
from pmikit.readers.files import File, PathLike, find_files
from pmikit.readers.formats import READERS, TOKEN_FORMATS, check_options, format_of
from pmikit.readers.objects import TEXTS, items_of, read_strings, read_token_lists
from pmikit.readers.rows import read_rows
from pmikit.readers.settings import Reading
from pmikit.runtime.report import progress
from pmikit.runtime.workspace import current, resources


def paths_in(source: Any) -> tuple[list[PathLike] | None, Any]:
    """Return the paths that a source names, if it names paths, and the source still unread."""
    if isinstance(source, str | os.PathLike):
        return [source], source
    if is_frame(source) or is_column(source) or hasattr(source, "readline"):
        return None, source
    items = items_of(source, "paths or token lists")
    first = list(islice(items, 1))
    if all(isinstance(item, str | os.PathLike) for item in first):
        paths = [*first, *items]
        for path in paths:
            if not isinstance(path, str | os.PathLike):
                raise InputError(f"{path!r:.60} is not a path, as the first item is.")
        return paths, paths
    return None, chain(first, items)


def read(source: Any, **options: Any) -> Corpus:
    """Read and tokenise text.

    `source` is a path, folder, glob or `-`, or a list of them; or a pandas or Arrow table or
    column; or an open text file; or an iterable of token lists. For a list of strings of text, use
    `Corpus.from_texts`. The options are those of `pmikit build` for reading, with `format` for
    `--from`.
    """
    reading = Reading.of(options)
    paths, source = paths_in(source)
    with resources():
        if paths is not None:
            files = find_files(paths, reading.encoding)
            name = files[0].name if len(files) == 1 else f"the input ({len(files):,} files)"
            if cluster := current().cluster:
                from pmikit.corpus.spread import read_on_cluster

                return _filled(read_on_cluster(files, reading, cluster), name, reading)
            return _filled(read_files(files, reading), name, reading)
        if is_frame(source):
            corpus = assemble(read_rows(frame_sheet(source), reading), reading, raw_text=True)
            return _filled(corpus, "the table", reading)
    if hasattr(source, "readline"):
        name = str(getattr(source, "name", "the open file"))
        return _from_strings(source, reading, Origin(name, "line", flows=True))
    items = items_of(source, "texts")
    head = []
    for item in items:
        head.append(item)
        if item is not None:
            break
    if head and isinstance(head[-1], str | bytes):
        return from_texts(chain(head, items), **options)
    usual = Reading().record()
    if given := [name for name, value in reading.record().items() if value != usual[name]]:
        raise InputError(
            f"token lists are taken as they are, so {given[0]} cannot apply. Leave it out."
        )
    return from_tokens(chain(head, items))


def read_files(files: list[File], reading: Reading) -> Corpus:
    """Read some files in this process. The corpus may be empty."""
    formats = [format_of(file, reading) for file in files]
    with progress("Reading", sum(file.size() for file in files) or None) as advance:
        batches = chain.from_iterable(
            READERS[format](replace(file, on_read=advance), reading)
            for file, format in zip(files, formats, strict=True)
        )
        return assemble(batches, reading, raw_text=not set(formats) & set(TOKEN_FORMATS))


def from_texts(texts: Iterable[str], **options: Any) -> Corpus:
    """Tokenise strings."""
    return _from_strings(texts, Reading.of(options), TEXTS)


def _from_strings(texts: Iterable[str], reading: Reading, origin: Origin) -> Corpus:
    check_options("a list of strings", "text", reading)
    with resources():
        corpus = assemble(read_strings(texts, origin), reading, raw_text=True)
    return _filled(corpus, "the input", reading)


def from_tokens(units: Iterable[Iterable[Any]]) -> Corpus:
    """Take token lists as they are."""
    reading = Reading(keep_case=True, tokenizer="whitespace")
    with resources():
        corpus = assemble(read_token_lists(units), reading, raw_text=False, as_given=True)
    return _filled(corpus, "the input", reading)


def _filled(corpus: Corpus, name: str, reading: Reading) -> Corpus:
    if corpus.token_count:
        return corpus
    if reading.where:
        raise InputError(f"no row of {name} has text and passes --where. Loosen the test.")
    if reading.pattern:
        raise InputError(f"nothing in {name} matches --pattern {reading.pattern}. Change it.")
    raise InputError(f"{name} is empty: it holds no words. Give pmikit some text.")
