"""Add text to a corpus, read as the corpus was."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from pmikit.analysis.phrases.phrase_list import PhraseList
from pmikit.core.errors import FileError, InputError, OptionError
from pmikit.core.wording import flag
from pmikit.corpus.columns import renamed, with_same_columns, with_types
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.merging.concatenate import TOKENISING, concatenate, in_same_unit
from pmikit.corpus.merging.held import Holdings
from pmikit.corpus.merging.lemmatising import lemmatised_like
from pmikit.corpus.merging.recut import in_language
from pmikit.corpus.reading.accounting import accounted, accounted_together
from pmikit.corpus.reading.read import paths_in, read_source
from pmikit.corpus.reading.stray_texts import refuse_texts
from pmikit.io.catalogues import without_catalogues
from pmikit.io.files.closing import closing_on_error
from pmikit.io.files.faults import OF_A_FILE
from pmikit.io.files.file import File
from pmikit.io.files.finding import Inputs
from pmikit.io.formats import MAY_HAVE_LAYERS, ONLY_FOR, SHEETS, WITH_SPEAKERS
from pmikit.io.layouts import layout_of
from pmikit.io.settings import FINDING, NO_LANGUAGE, TRANSCRIPT_FORMATS, USUAL_COLUMNS, Reading
from pmikit.io.tables.arrow import arrow_stream, frame_sheet, is_frame
from pmikit.io.tables.nested import followed
from pmikit.io.tables.rows import TEXT_NAMES
from pmikit.io.tables.sheet import FOUND, Sheet, column_key, find_column
from pmikit.io.transcripts.turns import COLUMNS
from pmikit.runtime.report import first_few, keeping_notes, note
from pmikit.text.words.joining import JOINER


@closing_on_error()
def _read(old: Corpus, source: Any, given: Mapping[str, Any]) -> Corpus:
    recorded = {name: old.reading.get(name) for name in Reading.names() if name in TOKENISING}
    recorded |= {name: old.reading.get(name) for name in ("drop_duplicates", "keep_boilerplate")}
    recorded["language"] = recorded["language"] or NO_LANGUAGE
    if str(recorded["tokenizer"]).startswith("function") and "tokenizer" not in given:
        raise OptionError("the model was tokenised by a function of yours. Pass it as tokenizer=.")
    if old.reading.get("format") == "baskets":
        recorded |= {name: old.reading[name] for name in ("format", "delimiter")}
    if old.reading.get("where") and "where" not in given:
        note(f"the model was built with {flag('where')}, which is not applied to the new text.")
    usual = Reading().record()
    unusual = {name: value for name, value in recorded.items() if value and value != usual[name]}
    paths, source = paths_in(refuse_texts(source, "model.update", unusual | dict(given)))
    reading = Reading.of({**recorded, **given})
    if paths is None and is_frame(source) and not hasattr(source, "iloc"):
        source = arrow_stream(source)  # which may be opened only once
    with keeping_notes():  # the reading itself will give them
        files = [] if paths is None else _like_the_models(Inputs.of(paths, reading), old, reading)
    formats = {reading.format or layout_of(file) for file in files}
    formats = formats or {reading.format or ("csv" if is_frame(source) else "text")}
    if old.is_annotated and not reading.tagger and files and not formats <= set(MAY_HAVE_LAYERS):
        raise _lacking(list(old.layers)[1:])
    for name in FINDING:
        if name not in given and formats <= set(ONLY_FOR.get(name, formats)):
            reading = reading.replace(**{name: old.reading.get(name)})
    if not files and "path_columns" not in given:
        reading = reading.replace(path_columns=None)
    # A table without a header has only numbers for its columns.
    headings = {} if reading.no_header else old.origins.headings
    reading = _by_name(reading, headings, given)
    tables = [file for file in files if formats <= set(SHEETS) and file.size()]
    with keeping_notes():  # the reading itself will give them
        if formats == {"excel"} and "sheet" not in given and not old.reading.get("metadata"):
            reading = _in_sheet(old.reading.get("sheet"), tables, reading)
        sheets = _sheets(tables, reading)
    if is_frame(source):
        sheets = [followed(frame_sheet(source), reading.column)]
    held = [set(map(column_key, sheet.columns)) for sheet in sheets]

    def in_all(name: str) -> bool:
        key = column_key(name)
        if formats & set(WITH_SPEAKERS):  # they have no header to look in
            return key in COLUMNS and formats <= set(TRANSCRIPT_FORMATS)
        return all(key in one or sum(n.endswith(f".{key}") for n in one) == 1 for one in held)

    found = headings.get(FOUND)
    if found and not reading.column and formats <= set(SHEETS) and in_all(found):
        reading = reading.replace(column=[found])
    if "column" not in given and not reading.no_header:
        _refuse_if_moved(reading.column, sheets)
    stored = {}
    if "keep_columns" not in given:
        wanted = old.columns if reading.format == "baskets" and sheets else reading.named_columns
        stored = {headings.get(name, name): name for name in wanted}
        reading = reading.replace(
            keep_columns=[*filter(in_all, stored), *_unasked(old, sheets, formats)]
        )
    new = accounted(partial(read_source, source, strict=False), reading)
    if "keep_columns" in given:
        return new
    unwanted = set(map(column_key, old.origins.left_out))
    names = {
        name: stored.get(name, name) for name in new.columns if column_key(name) not in unwanted
    }
    return renamed(new, names)


def _like_the_models(inputs: Inputs, old: Corpus, reading: Reading) -> list[File]:
    """Return the files that decide how to read. The reading will refuse or skip the others."""
    columns = reading.column or old.reading.get("column") or ()
    tables = [file for file in inputs.files if (reading.format or file.format) in SHEETS]
    if reading.column or not {name.casefold() for name in columns} <= set(TEXT_NAMES):
        return tables or inputs.files
    return inputs.files if old.reading.get("column") else without_catalogues(inputs.files, reading)


def _unasked(old: Corpus, sheets: list[Sheet], formats: set[str]) -> list[str]:
    """Keep columns unasked if the model did. Those that it has are kept even if they are long."""
    if USUAL_COLUMNS not in (kept := old.reading.get("keep_columns") or ()):
        # Before there was `none`, a vertical file for which no column was named kept them all.
        kept_all = not kept and old.columns and not old.origins.column_types
        return [USUAL_COLUMNS] if kept_all and formats == {"vertical"} else []
    if old.reading["unit"] == "file":  # its columns are those of its files
        return [USUAL_COLUMNS]
    counts = [Counter(map(column_key, sheet.columns)) for sheet in sheets]
    return [USUAL_COLUMNS] + [
        name for name in old.columns if counts and all(one[column_key(name)] == 1 for one in counts)
    ]


def _by_name(reading: Reading, headings: Mapping[str, str], given: Mapping[str, Any]) -> Reading:
    """Ask by name for the columns that the model's build chose by number."""
    if "column" not in given:
        reading = reading.replace(column=[headings.get(name, name) for name in reading.column])
    if "basket_column" not in given and (name := reading.basket_column):
        reading = reading.replace(basket_column=headings.get(name, name))
    return reading


def _sheets(tables: list[File], reading: Reading) -> list[Sheet]:
    """Find the columns of each table that has the text's. The reading will deal with the others."""
    sheets = []
    for file in tables:
        with suppress(*OF_A_FILE):
            sheet = followed(SHEETS[reading.format or file.format](file, reading), reading.column)
            for name in reading.column:
                find_column(name, sheet.columns, sheet.name)
            # Without its rows, it keeps no file open.
            sheets.append(Sheet(sheet.name, sheet.noun, sheet.columns, lambda _: iter(())))
    return sheets


def _in_sheet(name: str | None, workbooks: list[File], reading: Reading) -> Reading:
    """Choose the model's sheet. A workbook that lacks it is read if it has only one."""
    try:
        for workbook in workbooks if name else []:
            with suppress(InputError, FileError):
                SHEETS["excel"](workbook, reading.replace(sheet=name))
    except OptionError:
        return reading
    return reading.replace(sheet=name)


def _refuse_if_moved(columns: tuple[str, ...], sheets: list[Sheet]) -> None:
    """Refuse a number whose name the model did not record, if the text is plainly elsewhere."""
    for sheet in sheets if len(columns) == 1 and columns[0].isdecimal() else ():
        taken = sheet.columns[find_column(columns[0], sheet.columns, sheet.name)]
        obvious = [name for name in sheet.columns if name.casefold() in TEXT_NAMES]
        if obvious and taken not in (*obvious, columns[0]):
            raise OptionError(
                f"the model's text was in column {columns[0]}, which in {sheet.name} is {taken!r}, "
                f"not {obvious[0]!r}. Name the one to read with {flag('column')}."
            )


def _only_new(old: Corpus, new: Corpus) -> Corpus | None:
    """Leave out the text that the model holds, and say so."""
    found = Holdings(old).without(new, copies=True)
    if found.changed:
        is_earlier = (old.origins.known_stamps < 0).any()
        cause = "An earlier release may have read the same file otherwise. " if is_earlier else ""
        raise InputError(
            f"the model holds another version of {first_few(found.changed)}, so nothing was added. "
            f"{cause}"
            "Build the model again from all the files, or put only the new text in a file with "
            "another name, and add that."
        )
    if found.corpus is None:
        note(f"nothing is new: the model already holds {first_few(found.held)}.")
        return None
    if found.held:
        note(f"left out what the model already holds: {first_few(found.held)}.")
    if found.partly_held:
        note(f"the model holds part of {first_few(found.partly_held)}, so only the rest is added.")
    return found.corpus


def _lacking(layers: list[str]) -> InputError:
    return InputError(
        f"the model has the layers {', '.join(layers)}, and the new text does not. Give text that "
        "is annotated as the model's was."
    )


def _phrases(corpus: Corpus) -> PhraseList:
    """Return the phrases that were joined: the words with a joiner that was never typed."""
    ids = corpus.words.matching(f"*{JOINER}*")
    positions = corpus.tokens.positions(ids)
    forms, firsts = np.unique(corpus.forms.codes[positions], return_index=True)
    pairs = zip(
        corpus.forms.labels.take(forms),
        corpus.words.take(corpus.ids[positions[firsts]]),
        strict=True,
    )
    return PhraseList(
        sorted({tuple(word.split(JOINER)) for form, word in pairs if JOINER not in form})
    )


def extended(old: Corpus, source: Any, given: Mapping[str, Any]) -> Corpus:
    """Return a corpus with more text at its end. It loses no column and no layer.

    If none of the text is new, the result is `old` itself.
    """
    if isinstance(source, Corpus) and given:
        raise OptionError(f"{flag(next(iter(given)))} cannot apply to a Corpus. Leave it out.")
    new = source if isinstance(source, Corpus) else _read(old, source, given)
    new = new.in_layer(old.reading["layer"]) if old.reading.get("layer") else new
    new = in_language(new, old.language, segment=old.reading["tokenizer"] == "segment") or new
    for name in TOKENISING:
        ours, theirs = (corpus.reading.get(name) or None for corpus in (old, new))
        alike = in_same_unit(old, new) if name == "unit" else ours == theirs
        if not alike and name not in ("phrases", "tagger"):
            raise InputError(
                f"the model and the new text differ in {name} ({ours} and {theirs}). Give the text "
                "in the form that the model was built from, read with the same options."
            )
    new = lemmatised_like(old, new)
    if old.reading.get("phrases") and not new.reading.get("phrases"):
        new = _phrases(old).join(new)
    if lost := [name for name in old.layers if name not in new.layers]:
        raise _lacking(lost)
    if (rest := _only_new(old, new)) is None:
        return old
    if old.words.folding.version < new.words.folding.version:
        note(
            "the model has the word rules of an earlier release, so a word such as U.S. may be "
            "counted in two ways."
        )
    filled = set(map(column_key, new.columns))
    if lacking := [name for name in old.columns if column_key(name) not in filled]:
        note(f"the new text has no value in {', '.join(lacking)}.")
    joined = with_types(concatenate(with_same_columns([old, rest])))
    joined = accounted_together(joined, [old, new], overlap=rest is not new)
    if joined.token_count == old.token_count:
        note("nothing is new: each document repeats one that the model holds.")
        return old
    return joined
