"""Which reader reads which format."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from pmikit.core.errors import OptionError
from pmikit.core.wording import flag, if_offered
from pmikit.io.annotated.conll import read_conll
from pmikit.io.annotated.conllu import read_conllu
from pmikit.io.annotated.tagged import read_tagged, refuse_if_tagged
from pmikit.io.annotated.vertical import read_vertical
from pmikit.io.batch import Batch
from pmikit.io.boilerplate.removal import of_each_record
from pmikit.io.documents.documents import TYPED_FORMATS, read_document
from pmikit.io.documents.text import read_text
from pmikit.io.files.file import File
from pmikit.io.layouts import layout_of
from pmikit.io.settings import (
    ANNOTATED_FORMATS,
    DOCUMENT_FORMATS,
    RAW_FORMATS,
    ROW_FORMATS,
    TRANSCRIPT_FORMATS,
    Reading,
)
from pmikit.io.tables.arrow import parquet_sheet
from pmikit.io.tables.baskets import read_baskets
from pmikit.io.tables.json_rows import json_lines_sheet, json_sheet
from pmikit.io.tables.rows import read_rows
from pmikit.io.tables.sheet import Sheet, delimited_sheet
from pmikit.io.tables.workbooks import text_sheet
from pmikit.io.transcripts.chat import read_chat
from pmikit.io.transcripts.subtitles import read_subtitles
from pmikit.io.transcripts.typed import read_turns
from pmikit.io.transcripts.whatsapp import read_whatsapp

Reader = Callable[[File, Reading], Iterator[Batch]]


def _rows(open_sheet: Callable[[File, Reading], Sheet]) -> Reader:
    def read(file: File, reading: Reading) -> Iterator[Batch]:
        batches = read_rows(open_sheet(file, reading), reading)
        for number, batch in enumerate(of_each_record(batches, reading)):
            if not (number or file.midway or reading.format or reading.tokenizer == "whitespace"):
                refuse_if_tagged(file.name, file.format, [str(batch.records)])
            yield batch

    return read


def _transcript(file: File, reading: Reading) -> Iterator[Batch]:
    if file.format in TYPED_FORMATS:
        return read_document(file.format, file, reading)
    return read_turns(read_text(file, reading), reading)


SHEETS: dict[str, Callable[[File, Reading], Sheet]] = {
    "csv": delimited_sheet,
    "tsv": delimited_sheet,
    "excel": text_sheet,
    "jsonl": json_lines_sheet,
    "json": json_sheet,
    "parquet": parquet_sheet,
}
READERS: dict[str, Reader] = {
    "text": read_text,
    **{name: partial(read_document, name) for name in DOCUMENT_FORMATS},
    **{name: _rows(open_sheet) for name, open_sheet in SHEETS.items()},
    "transcript": _transcript,
    "subtitles": read_subtitles,
    "whatsapp": read_whatsapp,
    "chat": read_chat,
    "conllu": read_conllu,
    "conll": read_conll,
    "vertical": read_vertical,
    "tagged": read_tagged,
    "baskets": read_baskets,
}
TOKEN_FORMATS = (*ANNOTATED_FORMATS, "baskets")
MAY_HAVE_LAYERS = (*ANNOTATED_FORMATS, "xml")
_OF_WORDS = (*RAW_FORMATS, *ANNOTATED_FORMATS)
WITH_SPEAKERS = (*TRANSCRIPT_FORMATS, *TYPED_FORMATS, "xml")
_WITH_COLUMNS = (*ROW_FORMATS, *WITH_SPEAKERS, "nexis", "conllu", "conll", "vertical")

OF_FILES = ("metadata", "path_columns")  # options that give columns to files
# Options that would be ignored in silence by the other formats.
ONLY_FOR = {
    "column": (*ROW_FORMATS, "baskets"),
    "keep_columns": _WITH_COLUMNS,
    "where": _WITH_COLUMNS,
    "basket_column": ("baskets",),
    "attributes": ("vertical", "conll"),
    "lemmas": _OF_WORDS,
    "lemma_list": _OF_WORDS,
    "mark_pos": MAY_HAVE_LAYERS,
    "file_encoding": (*RAW_FORMATS, *TOKEN_FORMATS),
    "tagger": RAW_FORMATS,
    "pattern": RAW_FORMATS,
}


def check_options(name: str, format: str, reading: Reading) -> None:
    """Refuse an option that has no meaning for a format."""
    for option in OF_FILES:  # `metadata.describe` takes them out wherever they apply
        if getattr(reading, option):
            raise OptionError(
                f"{flag(option)} describes files of text, and {name} is none. Leave it out."
            )
    for option, formats in ONLY_FOR.items():
        layered = option == "mark_pos"
        given = reading.named_columns if option == "keep_columns" else getattr(reading, option)
        if given and not (layered and reading.tagger) and format not in formats:
            message = (
                f"{flag(option)} is for {', '.join(formats)}, but {name} is read as {format}. "
                f"Leave it out, or name the format with {flag('format')}."
            )
            if option in ("where", "keep_columns"):
                message += f" {flag('metadata')} or {flag('path_columns')} gives columns to files."
            if layered:
                message += if_offered("tagger", f" {flag('tagger')} gives tags to plain text.")
            raise OptionError(message)


def format_of(file: File, reading: Reading) -> str:
    """Return the format in which a file will be read."""
    format = reading.format or layout_of(file)
    check_options(file.name, format, reading)
    if format not in READERS:
        raise OptionError(f"{flag('format', format)} holds counts, not text. Pass it to build.")
    return format
