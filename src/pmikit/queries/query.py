"""A query in either form, and its matches. Every question that takes a query takes it from here."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pmikit.core import limits
from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.core.labels import Labels, is_wildcard
from pmikit.core.options import Settings, option, switch
from pmikit.corpus.abbreviations import is_abbreviation_stop
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.unjoining import Unjoined, unjoined
from pmikit.queries import simple
from pmikit.queries.respelling import as_cut
from pmikit.queries.segmented import cuts_of
from pmikit.runtime.report import note
from pmikit.text.tokens import marks
from pmikit.text.tokens.layers import counted_layer
from pmikit.text.tokens.tokens import Tokens
from pmikit.text.words.joining import JOINER

_CQL = re.compile(
    r"""^[\s(!@]*\[|\[\s*(?:\]|[!(\s]*\w+\s*!?=)|^\s*<\w+[^>]*>\s*["\[]|^[\s(]*</?s\s*/?>"""
)
_QUOTED = re.compile(r"""^[\s(]*(?:meet\s+|union\s+)?["\u201c]""")
_STRING = "|".join(rf"{mark}(?:\\.|[^{mark}\\])*{mark}" for mark in "\"'")
# One value in single quotation marks is not enough: cmd leaves them around a wildcard.
_SINGLY_QUOTED = re.compile(
    r"""^[\s(]*'(?:\\.|[^'\\])*'(?:%\w|[?*+{)]|[\s|]*[(\[<'"]|\s+within\s+s\s*$)"""
)
_PART = re.compile(r"[^\s|]+")
_PROSE = re.compile(r"""["\u201c][^"\u201d]*["\u201d][,.;]?\s*(?!within|containing)\w|^"[^"]*$""")


@dataclass(frozen=True)
class Matching(Settings):
    """What counts as a match."""

    unbroken: bool = option(False, switch, "", "Leave out the matches that cross punctuation.")


@dataclass(frozen=True, eq=False)
class Matches:
    """Where some matches start, and their lengths in words.

    A match of marks alone has a length of 0, and starts at the token that they cling to. `places`
    holds the first and the last place of each match, if those may be marks.
    """

    starts: Array
    lengths: Array
    places: tuple[Array, Array] | None = None

    @classmethod
    def of_runs(cls, starts: Array, length: int) -> Matches:
        """Describe matches of one length."""
        return cls(starts, np.broadcast_to(length, len(starts)))

    @classmethod
    def of_places(cls, firsts: Array, lasts: Array) -> Matches:
        """Describe matches by their first and last places."""
        starts, stops = -(marks.WORD - firsts >> marks.BITS), (lasts - marks.WORD >> marks.BITS) + 1
        starts, lengths = np.where(stops > starts, starts, firsts >> marks.BITS), stops - starts
        return cls(starts, lengths, (firsts, lasts))

    @classmethod
    def joined(cls, parts: Iterable[Matches]) -> Matches:
        """Put the matches of some stretches together."""
        some = list(parts) or [cls.of_runs(np.empty(0, np.int64), 1)]
        starts = np.concatenate([part.starts for part in some])
        if some[0].places:
            firsts, lasts = (np.concatenate([p.bounds[side] for p in some]) for side in (0, 1))
            return cls.of_places(firsts, lasts)
        return cls(starts, np.concatenate([part.lengths for part in some], dtype=np.int32))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Any) -> Matches:
        places = self.places and (self.places[0][chosen], self.places[1][chosen])
        return Matches(self.starts[chosen], self.lengths[chosen], places)

    @property
    def lasts(self) -> Array:
        """The last token of each match."""
        return np.asarray(self.starts + np.maximum(self.lengths - 1, 0))

    @property
    def bounds(self) -> tuple[Array, Array]:
        """The first and the last place of each match."""
        return self.places or (marks.place_of(self.starts), marks.place_of(self.lasts))


def check_query(text: str) -> str:
    """Refuse a query with nothing in it, or too much."""
    if not isinstance(text, str) or not text.strip():
        raise InputError(f"the query is {text!r}. Give a word, a wildcard or words in a row.")
    if len(text) > limits.QUERY_CHARACTERS:
        raise InputError(
            f"the query is over {limits.QUERY_CHARACTERS:,} characters, "
            "which is the limit. Split it."
        )
    return text


def _looks_like_cql(text: str) -> bool:
    quoted = _QUOTED.match(text) and not _PROSE.match(text.strip())
    return bool(_CQL.search(text) or quoted or _SINGLY_QUOTED.match(text))


def is_cql(words: Labels, text: str) -> bool:
    """Tell CQL from the simple form. A word of the corpus is never CQL."""
    return _looks_like_cql(text) and words.find(text) is None


def in_single_quotes(text: str) -> str:
    """Respell CQL without double quotation marks, which some shells drop. Other text stays.

    >>> print(in_single_quotes('"Bush" [lemma="go"]'))
    [word='Bush'] [lemma='go']
    """

    def respelled(found: re.Match[str]) -> str:
        operator, string, flags = found[1], found[2], found[3] or ""
        value = re.sub(r"\\.|'", lambda one: "\\'" if one[0] == "'" else one[0], string[1:-1])
        return f"{operator}'{value}'{flags}" if operator else f"[word='{value}'{flags}]"

    if not _looks_like_cql(text) or '"' not in text:
        return text
    return re.sub(rf"(=\s*)?({_STRING})(\s*%\w+)?", respelled, text)


def names_only_phrases(view: Unjoined, text: str) -> bool:
    """Tell whether a query asks for joined tokens, as `new_york` and `bank_*` do."""
    if JOINER not in check_query(text) or view.text.words.find(text) is not None:
        return False
    if is_cql(view.text.words, text):
        values = (string[1:-1] for string in re.findall(_STRING, text) if JOINER in string)
        starts = (re.split(r"[^\w']", value)[0] for value in values if value not in view.text.words)
        return any(len(view.phrases.matching(f"{start}*")) for start in starts)
    named = [JOINER in part and len(view.phrases.matching(part)) for part in _PART.findall(text)]
    wild = any(JOINER in part and is_wildcard(part) for part in _PART.findall(text))
    return any(named) if wild else all(named) and bool(named)


def _spelled_out(view: Unjoined, text: str) -> str:
    """Write each joined phrase in the simple form as its words, which stay one alternative."""

    def apart(part: re.Match[str]) -> str:
        joined = view.phrases.find(part[0]) is not None and view.text.words.find(part[0]) is None
        return part[0].replace(JOINER, "/") if joined else part[0]

    return _PART.sub(apart, text)


def _runs(corpus: Corpus, text: str, joined: bool, layer: str | None = None) -> list[simple.Run]:
    """Read the simple form as it was typed and, if that differs, as a tagger cut its words."""
    words, runs = corpus.layers[layer].labels if layer else corpus.words, []
    cut = text
    if not layer and corpus.reading.get("tokenizer") == "segment":
        return simple.parse(
            words, text, joined=joined, ways=lambda part: [c.places for c in cuts_of(corpus, part)]
        )
    if corpus.is_annotated and (layer or counted_layer(corpus.reading)) == "word":
        cut = re.sub(r"[^\s|]+", lambda word: "/".join(as_cut(corpus, word[0])) or word[0], text)
    if cut == text:
        return simple.parse(words, text, joined=joined)
    if all(words.find(word) is not None for word in text.split()):
        runs = simple.parse(words, text, joined=joined)
    return runs + simple.parse(words, cut, joined=joined)


@dataclass(frozen=True, eq=False)
class Query:
    """A query, put to a corpus. It has `runs` of ids in a `layer`, or else a `pattern` of CQL."""

    corpus: Corpus
    text: str  # as results name it
    typed: str
    unbroken: bool = False
    runs: tuple[simple.Run, ...] = ()
    layer: str | None = None  # if not the one that is counted
    pattern: Any = None

    @classmethod
    def parse(cls, corpus: Corpus, text: str, *, unbroken: bool = False) -> Query:
        """Read a query. It also finds the words inside joined phrases."""
        view = unjoined(corpus)
        if view and not names_only_phrases(view, text):
            inner = cls.in_text(corpus, text, unbroken=unbroken)
            return Covering(corpus, inner.text, text, unbroken, pattern=inner.pattern, inner=inner)
        if is_cql(corpus.words, check_query(text)):
            from pmikit.queries.cql import Cql

            return cls(corpus, text.strip(), text, unbroken, pattern=Cql(corpus, text))
        joined, layer = bool(corpus.reading.get("phrases")), None
        try:
            runs = _runs(corpus, text, joined)
        except UnknownWordError as error:
            counted, layer = counted_layer(corpus.reading), "word"
            try:
                if counted in (None, layer) or layer not in corpus.layers:
                    raise
                runs = _runs(corpus, text, joined, layer)
            except UnknownWordError:
                raise error from None
            note(f"{text!r} is not in the {counted} layer, so it was looked up as a word.")
        if re.fullmatch(r"'[^'*?]+'", text) and corpus.words.find(text) is None:
            note(f"{text} was read as the simple form. In CQL, it is [word={text}].")
        name = " | ".join(dict.fromkeys(run.text for run in runs))
        return cls(corpus, name, text, unbroken, tuple(runs), layer)

    @staticmethod
    def in_text(corpus: Corpus, text: str, *, unbroken: bool = False) -> Query:
        """Put a query to the text as it was before phrases were joined, unless it asks for them."""
        if (view := unjoined(corpus)) and not names_only_phrases(view, text):
            corpus, text = view.text, _spelled_out(view, text)
        return Query.parse(corpus, text, unbroken=unbroken)

    def as_counted(self) -> Query:
        """Return a query for the counted words that this one spells, if it spells any."""
        return self

    @property
    def hides_in_phrases(self) -> bool:
        """Whether some of the matches lie inside joined phrases."""
        return False

    @property
    def ids(self) -> Array | None:
        """The counted words that the query stands for, if it is the simple form of one place."""
        single = len(self.runs) == 1 and len(self.runs[0].places) == 1 and not self.layer
        return self.runs[0].places[0] if single else None

    def narrowed(self, ids: Array) -> Query:
        """Return a query of one place that stands for fewer words."""
        return replace(self, runs=(simple.Run(self.text, [ids]),))

    def own_words(self) -> Array:
        """Return the counted words that the query names."""
        if self.pattern:
            return np.asarray(self.pattern.own_words())
        places = [ids for run in self.runs for ids in run.places if not self.layer]
        return np.concatenate([np.empty(0, np.int64), *places])

    def find(self, tokens: Tokens | None = None, units: Array | None = None) -> Iterator[Matches]:
        """Yield the matches, in stretches, among the `tokens` of the corpus or of its `units`."""
        tokens = self.corpus.tokens if tokens is None else tokens
        if len(self.runs) == 1 and not self.layer and (self.ids is not None or not self.unbroken):
            length = len(self.runs[0].places)
            yield from (Matches.of_runs(starts, length) for starts in self.runs[0].starts(tokens))
            return
        for found in self._in_corpus(units):
            if self.unbroken:
                found = found[np.bincount(self.crossed(found)[0], minlength=len(found)) == 0]
            if units is not None:
                own = self.corpus.tokens.units_of(found.starts)
                places = units.searchsorted(own).clip(max=len(units) - 1)
                moved = found.starts + tokens.unit_starts[places] - self.corpus.unit_starts[own]
                found = Matches(moved, found.lengths)[units[places] == own]
            yield found

    def _in_corpus(self, units: Array | None) -> Iterator[Matches]:
        from pmikit.queries.matching import outermost

        if self.pattern:
            yield from (Matches.of_places(*found) for found in self.pattern.matcher.find(units))
            return
        tokens = self.corpus.tokens
        if self.layer:
            layer = self.corpus.layers[self.layer]
            tokens = Tokens(layer.codes, tokens.unit_starts, len(layer.labels))
        found = Matches.joined(
            Matches.of_runs(starts, len(run.places))
            for run in self.runs
            for starts in run.starts(tokens)
        )
        starts, lasts = outermost(found.starts, found.lasts)
        yield Matches(starts, lasts + 1 - starts)

    def crossed(self, matches: Matches) -> tuple[Array, list[str]]:
        """List the punctuation inside some matches that was not asked for, and whose each is."""
        longer = np.flatnonzero(matches.lengths > 1)
        if not len(longer):
            return longer, []
        inner = Matches(matches.starts[longer], matches.lengths[longer])
        which, places = self.corpus.marks.between(*inner.bounds)
        is_break = ~(marks.is_word(places) | is_abbreviation_stop(self.corpus, places))
        which, places = which[is_break], places[is_break]
        codes, kinds = np.unique(self.corpus.marks.at(places), return_inverse=True)
        spelled = list(map(marks.spelled, codes.tolist()))
        asked = (
            self.pattern.asks_for(spelled) if self.pattern else [m in self.typed for m in spelled]
        )
        parting = np.array(list(map(marks.parts_a_phrase, codes.tolist())), bool)
        kept = (parting & ~np.array(asked, bool))[kinds]
        return longer[which[kept]], [spelled[kind] for kind in kinds[kept].tolist()]


@dataclass(frozen=True, eq=False, kw_only=True)
class Covering(Query):
    """A query put to the unjoined text. It matches the joined tokens that hold its words."""

    inner: Query

    def _named(self, ids: Array) -> Array:
        found = self.corpus.words.places(self.inner.corpus.words.take(ids))
        return np.sort(found[found >= 0])

    def as_counted(self) -> Query:
        """Return a query for the counted words that this one spells, if it spells any."""
        name, ids = self.text.replace(" ", JOINER), np.empty(0, np.int64)
        if self.inner.ids is not None:
            name, ids = self.text, self._named(self.inner.ids)
        elif not self.pattern and (phrase := self.corpus.words.find(name)) is not None:
            ids = np.array([phrase])
        run = simple.Run(name, [ids])
        return Query(self.corpus, name, self.typed, self.unbroken, (run,)) if len(ids) else self

    @property
    def hides_in_phrases(self) -> bool:
        """Whether some of the matches lie inside joined phrases."""
        ids = self.as_counted().ids
        alone = 0 if ids is None else self.corpus.frequencies[ids].sum()
        return bool(sum(map(len, self.inner.find())) > alone)

    def own_words(self) -> Array:
        """Return the counted words that the query names."""
        return self._named(self.inner.own_words())

    def _in_corpus(self, units: Array | None) -> Iterator[Matches]:
        view = unjoined(self.corpus)
        assert view
        for found in self.inner.find():
            starts, lasts = view.in_joined(found.starts), view.in_joined(found.lasts)
            new = (np.diff(starts, prepend=-1) != 0) | (np.diff(lasts, prepend=-1) != 0)
            yield Matches(starts, (lasts + 1 - starts) * (found.lengths > 0))[new]
