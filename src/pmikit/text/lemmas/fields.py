"""The last step of reading: find the lemmas, and count the layer that was asked for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from pmikit.core.folding import KEEP_CASE, Folding
from pmikit.core.labels import Labels
from pmikit.text.dictionary import has_dictionary
from pmikit.text.lemmas.lemmatiser import listed_by_casing, look_up
from pmikit.text.lemmas.pending import PendingTable
from pmikit.text.lemmas.table import BY_DICTIONARY, LemmaTable, casing_of, united
from pmikit.text.tokens import layers
from pmikit.text.tokens.coded import Coded
from pmikit.text.tokens.vocabulary import Coder


def gets_lemmas(reading: Mapping[str, Any], *, listed: bool) -> bool:
    """Tell whether text with no lemmas of its own gets some, from a list or a dictionary."""
    return reading.get("format") != "baskets" and (listed or has_dictionary(reading["language"]))


def with_lemmas(
    words: Coded,
    forms: Coded,
    annotations: Mapping[str, Coded],
    reading: Mapping[str, Any],
    listed: Mapping[str, str],
    kept: LemmaTable | None,
) -> dict[str, Any]:
    """Return the fields of a corpus that its lemmas change.

    A word's lemma is the one that was `kept` from before, or else the one that is `listed`, or else
    the file's or the tagger's own, or else the dictionary's.
    """
    spelling = replace(words.labels.folding, lower=not reading.get("keep_case"))
    found, table, language = dict(annotations), None, spelling.language
    if "lemma" in found:
        found |= _corrected(words, forms, found, listed, spelling) if listed else {}
    elif gets_lemmas({**reading, "language": language}, listed=bool(listed or kept)):
        table = _table(words.labels, language, listed, kept)
        if found:  # text with tags already has an array for each layer
            found["lemma"], table = table.layer(words, forms, spelling), None
    fields = {"annotations": found, **with_table(reading, table, listed)}
    lemmas, marked = bool(reading.get("lemmas")), bool(reading.get("mark_pos"))
    if not (lemmas or marked):
        return fields
    if table:
        found = {"lemma": table.layer(words, forms, spelling)}
    return fields | layers.as_asked(words, found, lemmas, marked) | {"index": None}


def with_table(
    reading: Mapping[str, Any], table: LemmaTable | None, listed: Mapping[str, str]
) -> dict[str, Any]:
    """Return the fields of a corpus that hold a table of lemmas, and say where it came from."""
    reading = {name: value for name, value in reading.items() if name != BY_DICTIONARY}
    if table and not listed:
        reading[BY_DICTIONARY] = True
    return {"lemma_table": table, "lemma_list": dict(listed), "reading": reading}


def _table(
    words: Labels, language: str | None, listed: Mapping[str, str], kept: LemmaTable | None
) -> LemmaTable:
    if kept is None:
        return PendingTable(words, language, listed)
    new = words.take(np.flatnonzero(kept.words.places(list(words)) < 0))
    return united([kept, look_up(new, language, listed)]).only(words)


def _corrected(
    words: Coded,
    forms: Coded,
    found: Mapping[str, Coded],
    listed: Mapping[str, str],
    spelling: Folding,
) -> dict[str, Coded]:
    """Return the layers of lemmas that a file or a tagger gave, with the listed ones put in."""
    by_word = listed_by_casing(listed, words.labels.folding)
    at = np.flatnonzero(np.array([word in by_word for word in words.labels])[words.codes])
    _, firsts, kinds = np.unique(
        forms.codes[at].astype(np.int64) << 32 | words.codes[at], True, True
    )
    spelled = words.labels.take(words.codes[at[firsts]])
    typed = forms.labels.take(forms.codes[at[firsts]])
    given = [by_word[word][casing_of(form)] for word, form in zip(spelled, typed, strict=True)]
    applies = np.array([lemma is not None for lemma in given], bool)[kinds]
    changed = {}
    for name, folding in (("lemma", spelling), (layers.TYPED_LEMMA, KEEP_CASE)):
        if layer := found.get(name):
            coder = Coder()
            codes = coder.code(layer.labels)[layer.codes]
            codes[at[applies]] = coder.code(folding(one or "") for one in given)[kinds[applies]]
            used, codes = np.unique(codes, return_inverse=True)
            changed[name] = Coded(Labels.of(coder.known).take(used), codes.astype(np.int32))
    return changed
