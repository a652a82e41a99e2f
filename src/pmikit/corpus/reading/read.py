"""`pmikit.read`: from files or Python objects to a corpus."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, Protocol, TypeAlias, Unpack

import numpy as np

from pmikit.core.errors import InputError, OptionError
from pmikit.core.option_types import ReadOptions
from pmikit.core.options import PathLike
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.corpus.columns import with_file_columns, with_settled_columns, with_types
from pmikit.corpus.corpus import Corpus, lemmatised
from pmikit.corpus.merging.fingerprints import stamp
from pmikit.corpus.reading.accounting import accounted
from pmikit.corpus.reading.damaged import read_sound_files
from pmikit.corpus.reading.from_files import from_batches
from pmikit.corpus.reading.from_objects import filled, from_strings, from_token_lists
from pmikit.corpus.reading.glance import Glance
from pmikit.corpus.reading.language import of_stream
from pmikit.corpus.reading.stray_texts import refuse_texts
from pmikit.io.batch import Origin
from pmikit.io.boilerplate.removal import of_each_record
from pmikit.io.catalogues import without_catalogues
from pmikit.io.files.finding import Inputs
from pmikit.io.formats import OF_FILES, check_options
from pmikit.io.lists.lemma_lists import listed_lemmas
from pmikit.io.metadata import describe
from pmikit.io.objects import TEXTS, items_of
from pmikit.io.settings import Reading
from pmikit.io.tables.arrow import column_sheet, frame_sheet, is_column, is_frame
from pmikit.io.tables.baskets import read_sheet_baskets
from pmikit.io.tables.rows import read_rows
from pmikit.runtime.workspace import in_workspace


class ArrowTable(Protocol):
    """A data frame of Arrow, Polars, DuckDB or the like."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> Any: ...


Source: TypeAlias = PathLike | Iterable[Any] | ArrowTable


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


@public(Reading)
def read(source: Source, **options: Unpack[ReadOptions]) -> Corpus:
    r"""Read and tokenise text. For a list of strings of text, use `Corpus.from_texts`.

    Parameters
    ----------
    source : object
        A path, folder, glob or `-`, or a list of them; a data frame (pandas, Polars, DuckDB,
        Arrow) or its column; an open text file;
        or an iterable of token lists or spaCy documents.
    **options
        `help` lists them.

    Returns
    -------
    Corpus
        Every token, with where it came from.

    Examples
    --------
    >>> import pmikit
    >>> from pathlib import Path
    >>> _ = Path("tea.txt").write_text("Strong tea.\nWeak tea!\n")
    >>> list(pmikit.read("tea.txt").units())
    [['strong', 'tea'], ['weak', 'tea']]
    """
    reading = Reading.of(options)
    return accounted(partial(read_source, refuse_texts(source, "pmikit.read", options)), reading)


def read_source(
    source: Any, reading: Reading, *, strict: bool = True, glance: Glance | None = None
) -> Corpus:
    """Read anything. With `strict`, options that token lists would ignore are refused."""
    paths, unread = paths_in(source)
    some_batches, some_items = (glance.of_batches, glance.of_items) if glance else (iter, iter)
    with in_workspace():
        if paths is not None:
            return read_inputs(Inputs.of(paths, reading), reading, glance)
        for option in OF_FILES:
            if getattr(reading, option):
                raise OptionError(
                    f"{flag(option)} describes files, and the source is none. Leave it out."
                )
        if reading.format == "baskets":
            check_options("the input", "baskets", reading.replace(keep_columns=(), where=()))
            sheet = (
                frame_sheet(unread)
                if is_frame(unread)
                else column_sheet(items_of(unread, "baskets"))
            )
            batches = some_batches(read_sheet_baskets(sheet, reading))
            return with_types(
                filled(from_batches(batches, reading, raw_text=False), "the table", reading)
            )
        if is_frame(unread):
            listed = listed_lemmas(reading)
            rows = of_each_record(read_rows(frame_sheet(unread), reading), reading)
            reading, batches = of_stream(reading, rows)
            batches = some_batches(batches)
            corpus = filled(from_batches(batches, reading, raw_text=True), "the table", reading)
            return lemmatised(with_settled_columns(corpus, reading.named_columns), listed)
    if hasattr(unread, "readline"):
        name = str(getattr(unread, "name", "the open file"))
        return from_strings(some_items(unread), reading, Origin(name, "line", flows=True))
    items = some_items(items_of(unread, "texts"))
    head = []
    for item in items:
        head.append(item)
        if item is not None:
            break
    if head and isinstance(head[-1], str | bytes):
        return from_strings(chain(head, items), reading, TEXTS)
    applying = Reading.of(
        {name: getattr(reading, name) for name in ("language", "lemmas", "lemma_list", "mark_pos")}
    )
    usual = applying.record()
    if given := [
        name for name, value in reading.record().items() if strict and value != usual[name]
    ]:
        raise InputError(
            f"token lists are taken as they are, so {given[0]} cannot apply. Leave it out."
        )
    return from_token_lists(chain(head, items), applying)


def read_inputs(inputs: Inputs, reading: Reading, glance: Glance | None = None) -> Corpus:
    """Read the files that were found, and give them their columns."""
    listed = listed_lemmas(reading)  # a mistake in it should not wait for the reading
    described = describe(without_catalogues(inputs.files, reading), reading)
    corpus, files = read_sound_files(described.files, described.reading, inputs.faults, glance)
    filled(
        corpus, files[0].name if len(files) == 1 else f"the input ({len(files):,} files)", reading
    )
    inputs.report(set(corpus.origins.names), glance.finished if glance else files)
    corpus = with_file_columns(
        with_settled_columns(corpus, reading.named_columns), described.columns
    )
    stamps = {file.name: stamp(file) for file in files}
    rows = np.array([stamps[name] for name in corpus.origins.names], np.int64)
    origins = replace(corpus.origins, stamps=rows)
    settled = {name: corpus.reading[name] for name in ("language", "tokenizer")}
    corpus = replace(corpus, origins=origins, reading=reading.record() | settled)
    if glance and not (reading.lemmas or reading.mark_pos):
        return corpus  # a preview shows no lemma, and a dictionary is slow to open
    return lemmatised(corpus, listed)
