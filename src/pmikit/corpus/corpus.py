"""The `Corpus` value."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from pmikit.core.arrays import Array, chunks, mapping_of, owner, union
from pmikit.core.errors import OptionError, damaged
from pmikit.core.folding import KEEP_CASE, Folding
from pmikit.core.labels import Labels
from pmikit.core.option_types import ReadOptions
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.corpus.account import Account
from pmikit.corpus.documents import Documents, find_documents, in_rows
from pmikit.io.annotated.sentences import DOCUMENT
from pmikit.io.file_names import FILE, within_shared_folder
from pmikit.io.files.file import File
from pmikit.io.settings import ANNOTATED_FORMATS, Reading
from pmikit.io.tables.sheet import column_key, find_column
from pmikit.runtime.report import plural
from pmikit.text.lemmas.table import LemmaTable
from pmikit.text.tokens.coded import Coded, Origins
from pmikit.text.tokens.index import Index
from pmikit.text.tokens.layers import LAYERS, SPELLED, Layers, as_counted, counted_layer, no_layer
from pmikit.text.tokens.marks import Marks
from pmikit.text.tokens.tokens import KEPT_RESIDENT, Tokens


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Tokenised text, made by `pmikit.read`, `Corpus.from_texts` or `Corpus.from_tokens`.

    It keeps every word, however rare: a minimum count belongs to counting.

    Attributes
    ----------
    words : sequence of str
        The distinct words, most frequent first.
    frequencies : numpy.ndarray
        How often each occurs.

    Examples
    --------
    >>> corpus = Corpus.from_texts(["The cat sat.", "The dog sat."])
    >>> corpus.words
    ['sat', 'the', 'cat', 'dog']
    >>> list(corpus.units())
    [['the', 'cat', 'sat'], ['the', 'dog', 'sat']]
    """

    words: Labels  # most frequent first, and in code point order among equals
    frequencies: Array
    ids: Array
    unit_starts: Array
    forms: Coded  # each token as it was typed, with the spaces and punctuation around it
    origins: Origins
    reading: dict[str, Any]
    columns: dict[str, Coded] = field(default_factory=dict)  # one value a unit
    annotations: dict[str, Coded] = field(default_factory=dict)  # one value a token
    heads: Array | None = None  # the distance from each token to its syntactic head
    mark_tags: dict[str, list[str]] = field(default_factory=dict)  # each mark's commonest two
    lemma_table: LemmaTable | None = None  # of plain text; annotated text has a layer instead
    lemma_list: dict[str, str] = field(default_factory=dict)  # the user's, kept for an update
    index: Index | None = None
    account: Account | None = None  # of its reading; a subcorpus has none
    one_size: bool = False  # saved in format 1 or 2, where range and search go by units

    @staticmethod
    @public(Reading)
    def from_texts(texts: Iterable[str], **options: Unpack[ReadOptions]) -> Corpus:
        """Tokenise strings. Each is a unit, unless it has several paragraphs.

        Parameters
        ----------
        texts : Iterable[str]
            Strings, or a pandas or Arrow column of them.
        **options
            `help` lists them.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> import pmikit
        >>> pmikit.Corpus.from_texts(["The cat sat.", "The dog sat."])
        <Corpus: 6 tokens, 2 units, 4 words>
        """
        from pmikit.corpus.reading.from_objects import read_texts

        return read_texts(texts, Reading.of(options))

    @staticmethod
    def from_tokens(units: Iterable[Iterable[Any]]) -> Corpus:
        """Take lists of tokens, or spaCy documents, exactly as they are. Each is a unit.

        A document brings its lemmas, tags and parse.

        Parameters
        ----------
        units : Iterable[Iterable[object]]
            The tokens of each unit.

        Returns
        -------
        Corpus

        Examples
        --------
        >>> import pmikit
        >>> list(pmikit.Corpus.from_tokens([["New York", "is", "big"]]).units())
        [['New York', 'is', 'big']]
        """
        from pmikit.corpus.reading.from_objects import read_tokens

        return read_tokens(units)

    @cached_property
    def tokens(self) -> Tokens:
        """The ids and units alone."""
        known, mapping = self.own_index, mapping_of(self.ids)
        if not known and mapping is not None and str(mapping.filename).endswith(".npy"):
            _refuse_if_damaged(self, Path(str(mapping.filename)))
        return Tokens(self.ids, self.unit_starts, len(self.frequencies), self.frequencies, known)

    @property
    def own_index(self) -> Index | None:
        """The index, unless this corpus was made from another and has other tokens."""
        return self.index if self.index and self.index.ids is self.ids else None

    @property
    def language(self) -> str | None:
        """The code of the language that was given or identified; None for the neutral rules."""
        return self.words.folding.language

    @property
    def token_count(self) -> int:
        """The number of tokens."""
        return len(self.ids)

    @property
    def unit_count(self) -> int:
        """The number of units. A line with no word in it is not one."""
        return len(self.unit_starts) - 1

    @property
    def document_count(self) -> int:
        """The number of documents: rows, files, or what the files mark as documents."""
        return self.documents.count

    @cached_property
    def in_rows(self) -> Array:
        """A flag for each source, set if it is a table or a list."""
        return in_rows(self.origins, self.reading["format"])

    @cached_property
    def documents(self) -> Documents:
        """The document of each unit, and the place of any token in its document."""
        marks = self.column(DOCUMENT) if DOCUMENT in map(column_key, self.columns) else None
        return find_documents(
            self.origins, self.unit_starts, self.in_rows, marks, across_files=False
        )

    def documents_by(self, column: str | None) -> Documents:
        """Return the documents that a column marks. With `unit`, each unit is one."""
        if column is None:
            return self.documents
        if column_key(column) == "unit" and "unit" not in map(column_key, self.columns):
            return Documents(np.arange(self.unit_count), self.unit_starts)
        marks = self.column(column)
        return find_documents(
            self.origins, self.unit_starts, self.in_rows, marks, across_files=True
        )

    @cached_property
    def source_units(self) -> list[str]:
        """The unit of each source: line, paragraph, sentence or file. A row counts as a line."""
        origins, asked = self.origins, self.reading["unit"]
        if asked != "auto":
            return [asked] * len(origins.names)
        differing = np.setxor1d(
            union(self.unit_starts[:-1]), union(origins.record_starts), assume_unique=True
        )
        laid_out = set(origins.sources_of(differing).tolist())
        units = []
        for source, (name, noun) in enumerate(zip(origins.names, origins.nouns, strict=True)):
            if self.came_in_sentences(name):
                units.append("sentence")
            elif source in laid_out or noun in ("paragraph", "page"):
                units.append("paragraph")
            else:
                units.append("line")
        return units

    def units(self) -> Iterable[list[str]]:
        """Yield the words of each unit.

        Returns
        -------
        iterable of list of str

        Examples
        --------
        >>> import pmikit
        >>> next(pmikit.examples.three_sentences().units())
        ['the', 'cat', 'sat']
        """
        words = list(self.words)
        for start, stop in zip(self.unit_starts[:-1], self.unit_starts[1:], strict=True):
            yield [words[id] for id in self.ids[start:stop].tolist()]

    def typed(self, start: int, stop: int) -> str:
        """Return a stretch of tokens as it was typed."""
        return "".join(self.forms.labels.take(self.forms.codes[start:stop]))

    @cached_property
    def files(self) -> Coded:
        """The `file` column: each unit's source, without the folder that they all share."""
        names = self.origins.distinct_names
        codes = names.codes[self.origins.sources_of(self.unit_starts[:-1])]
        return Coded(Labels.of(within_shared_folder(names.labels)), codes)

    @property
    def column_names(self) -> list[str]:
        """The columns that were kept from the input, and `file`."""
        return [*self.columns] + [FILE] * (FILE not in map(column_key, self.columns))

    def column(self, name: str) -> Coded:
        """Return a column by its name or number."""
        if column_key(name) not in map(column_key, self.column_names):
            for own, reason in self.origins.left_out.items():
                if column_key(own) == column_key(name):
                    raise OptionError(
                        f"the column {own!r} was not kept ({reason}). Build again with "
                        f"{flag('keep_columns', own)}."
                    )
        if not self.columns and column_key(name) != FILE:
            raise OptionError(
                f"the corpus has no column {name!r}. Build it from a table, with "
                f"{flag('keep_columns', name)}, or from files, with "
                f"{flag('path_columns')} or {flag('metadata')}."
            )
        name = self.column_names[find_column(name, self.column_names, "the corpus")]
        return self.columns.get(name) or self.files

    @cached_property
    def layers(self) -> Mapping[str, Coded]:
        """Every layer that the corpus has, whether or not it is the one that is counted."""
        found: dict[str, Coded | Callable[[], Coded]] = {}
        for name, stored in LAYERS.items():
            if name == counted_layer(self.reading):
                found[name] = Coded(self.words, self.ids)
            elif layer := self.annotations.get(stored):
                folding = self.spelling if name in SPELLED else KEEP_CASE
                found[name] = Coded(Labels(layer.labels.data, folding=folding), layer.codes)
            elif name == "lemma" and self.lemma_table:
                words = Coded(self.words, self.ids)
                found[name] = partial(self.lemma_table.layer, words, self.forms, self.spelling)
        return Layers(found)

    @property
    def is_annotated(self) -> bool:
        """Whether a file or a tagger gave the tokens their layers. A dictionary does not count."""
        return bool(self.annotations) and self.lemma_table is None

    @property
    def _is_from_annotated_files(self) -> bool:
        is_tagged_here = bool(self.reading.get("tagger"))
        return self.is_annotated and not is_tagged_here and "item" not in self.origins.nouns

    def came_in_sentences(self, name: str) -> bool:
        """Tell whether a source is an annotated file, whose records are its sentences."""
        format = self.reading.get("format") or File(name).format
        return format in ANNOTATED_FORMATS or self._is_from_annotated_files

    @property
    def spelling(self) -> Folding:
        """How typed words and lemmas become counted ones."""
        return replace(self.words.folding, lower=not self.reading.get("keep_case"))

    @cached_property
    def marks(self) -> Marks:
        """The punctuation around each token."""
        return Marks(self.forms, self.layers.get("word"), self.mark_tags)

    def starts_sentence(self, positions: Array) -> Array:
        """Flag the tokens that start a sentence: by an annotated file's own marks, or by rule."""
        from pmikit.text.sentences import starts_sentence  # it loads `regex`, which is slow

        if self._is_from_annotated_files:
            starts = self.origins.record_starts
            return np.asarray(starts[owner(starts, positions)] == positions)
        # In formats 1 and 2, a title needs its capital: *mr.* ends a sentence.
        return starts_sentence(self.forms, positions, self.language, any_case=not self.one_size)

    def in_layer(self, name: str) -> Corpus:
        """Return the same text with another layer as its words."""
        name = "pos" if name == "tag" and name not in self.layers else name  # the only tags
        if name == counted_layer(self.reading):
            return self
        if name not in self.layers:
            raise no_layer(name, flag("layer", name), self.words.folding.language)
        others = {LAYERS[other]: layer for other, layer in self.layers.items() if other != name}
        if name not in SPELLED:  # tags and relations are asked for by these names
            others[LAYERS[name]] = self.layers[name]
        others |= {n: c for n, c in self.annotations.items() if n not in LAYERS.values()}
        reading = {**self.reading, "lemmas": name == "lemma", "mark_pos": False}
        reading["layer"] = None if name in SPELLED else name
        folding = replace(self.spelling, lower=self.spelling.lower and name in SPELLED)
        counted = as_counted(self.layers[name], folding)
        return replace(self, **counted, reading=reading, annotations=others)

    def tagged(self, tags: Iterable[str]) -> Array:
        """Return a flag for each token, set where its part of speech is one of `tags`."""
        if "pos" not in self.layers:
            raise no_layer("pos", flag("pos"))
        known = self.layers["pos"]
        names = [name.upper() for name in known.labels]
        for tag in tags:
            if tag.upper() not in names:
                raise OptionError(
                    f"no token is tagged {tag!r}. The tags: {', '.join(sorted(names))}."
                )
        flags: Array = np.isin(names, [tag.upper() for tag in tags])[known.codes]
        return flags

    def __repr__(self) -> str:
        sizes = (self.token_count, "token"), (self.unit_count, "unit"), (len(self.words), "word")
        return f"<Corpus: {', '.join(plural(*size) for size in sizes)}>"


def _refuse_if_damaged(corpus: Corpus, file: Path) -> None:
    """Check the sum of the ids against the frequencies, which is far quicker than a checksum."""
    ids, expected = corpus.ids, np.arange(len(corpus.frequencies)) @ corpus.frequencies
    parts = [ids] if ids.nbytes <= KEPT_RESIDENT else (chunk for _, chunk in chunks(ids))
    if (
        sum(int(part.view(np.uint32).sum(dtype=np.uint32)) for part in parts) % 2**32
        != expected % 2**32
    ):
        raise damaged(file.parent, f"{file.name} has been changed")


def lemmatised(corpus: Corpus, listed: Mapping[str, str], kept: LemmaTable | None = None) -> Corpus:
    """Finish a corpus that so far counts its words, whatever its `reading` asks for."""
    from pmikit.text.lemmas.fields import with_lemmas

    words = Coded(corpus.words, corpus.ids)
    fields = with_lemmas(words, corpus.forms, corpus.annotations, corpus.reading, listed, kept)
    return replace(corpus, **fields)
