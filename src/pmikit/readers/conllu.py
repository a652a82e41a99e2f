"""CoNLL-U, the format of Universal Dependencies.

A sentence is a record. The syntactic words are counted, not the multi-word tokens that span them
(`zum` counts as `zu` and `dem`), and empty nodes are skipped. Punctuation is shown in
concordance lines, and not counted.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain

from pmikit.errors import InputError
from pmikit.readers.batch import BATCH_TOKENS, Batch, Origin, Token
from pmikit.readers.files import File
from pmikit.readers.settings import Reading

ID, FORM, LEMMA, UPOS, HEAD, DEPREL, MISC = 0, 1, 2, 3, 6, 7, 9
_ID = re.compile(r"\d{1,9}([-.]\d{1,9})?")

Sentence = list[tuple[int, list[str]]]  # the number and fields of each line


def _sentences(file: File) -> Iterator[Sentence]:
    sentence: Sentence = []
    for number, line in enumerate(chain(file.lines(), ["\n"]), 1):
        if line.isspace():
            if sentence:
                yield sentence
            sentence = []
        elif not line.startswith("#"):
            fields = line.rstrip().split("\t")
            if len(fields) != 10 or not _ID.fullmatch(fields[ID]):
                raise InputError(
                    f"{file.name}, line {number:,}: a CoNLL-U line has ten fields with tabs "
                    f"between them and an ID first; this has {len(fields)}, and starts "
                    f"{fields[0][:30]!r}. Mend it, or name the file's real format with --from."
                )
            sentence.append((number, fields))


def _words(file: File, sentence: Sentence) -> list[tuple[str, list[str]]]:
    """Return each syntactic word's fields, and the text that stands for it in the sentence."""
    words: list[tuple[str, list[str]]] = []
    last_covered, spanning = 0, ""
    for number, fields in sentence:
        typed = fields[FORM] + " " * ("SpaceAfter=No" not in fields[MISC])
        if "-" in fields[ID]:
            last_covered, spanning = int(fields[ID].split("-")[1]), typed
        elif "." not in fields[ID]:
            if int(fields[ID]) != len(words) + 1:
                raise InputError(
                    f"{file.name}, line {number:,}: expected word {len(words) + 1}, not "
                    f"{fields[ID]}. An empty line must end each sentence, and only there."
                )
            if int(fields[ID]) <= last_covered:
                typed, spanning = spanning, ""
            words.append((typed, fields))
    return words


def _word(fields: list[str], reading: Reading) -> str:
    word = fields[LEMMA] if reading.lemmas and fields[LEMMA] != "_" else fields[FORM]
    return f"{word}/{fields[UPOS].lower()}" if reading.mark_pos else word


def read_conllu(file: File, reading: Reading) -> Iterator[Batch]:
    """Yield the sentences with their tags, relations and heads."""
    origin = Origin(file.name, "line")
    numbers: list[int] = []
    records: list[list[Token]] = []
    tags: list[str] = []
    relations: list[str] = []
    heads: list[int] = []
    for sentence in _sentences(file):
        forms: list[str] = []
        counted: list[list[str]] = []
        opening = ""
        for typed, fields in _words(file, sentence):
            if fields[UPOS] != "PUNCT":
                forms.append(opening + typed)
                counted.append(fields)
                opening = ""
            elif forms:
                forms[-1] += typed
            else:
                opening += typed
        places = {fields[ID]: place for place, fields in enumerate(counted)}
        numbers.append(sentence[0][0])
        records.append([(form, _word(f, reading)) for form, f in zip(forms, counted, strict=True)])
        tags += [fields[UPOS] for fields in counted]
        relations += [fields[DEPREL] for fields in counted]
        heads += [places.get(fields[HEAD], at) - at for at, fields in enumerate(counted)]
        if len(tags) > BATCH_TOKENS:
            yield Batch(origin, numbers, records, {}, {"tag": tags, "relation": relations}, heads)
            numbers, records, tags, relations, heads = [], [], [], [], []
    if records:
        yield Batch(origin, numbers, records, {}, {"tag": tags, "relation": relations}, heads)
