"""Turn what a user typed into the words of a corpus."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from pmikit.analysis.search.collection import Collection
from pmikit.core.arrays import Array, union
from pmikit.io.settings import Reading
from pmikit.queries.segmented import LONGEST_WORD, cuts_of
from pmikit.runtime.report import first_few, note
from pmikit.text.languages import UNSPACED

COMMON = 0.5  # occurrences for each section; a function word with more says too little
NAME_RATE = 0.005  # of the tokens; articles are more frequent, and *will* and *may* mostly less
SURE_GUESS = 0.5  # the share of the one word that may stand in for a typo
_CAPITALS = re.compile(r"(?<=[\w,] )[A-Z][a-z]+\b|\b[A-Z]{2,}\b")
_PUNCTUATION = "\"'.,;:!?()[]"


@dataclass(frozen=True)
class Term:
    """A word of a query: the ids of its forms, the one that speaks for it, and its repeats."""

    forms: tuple[int, ...]
    id: int
    times: int = 1
    is_guess: bool = False


@dataclass(frozen=True, eq=False)
class Query:
    """The terms that find passages, and the function words, which only help to rank them.

    `exact` holds the terms' words as they were typed, unless the corpus lacks one. `pairs` holds
    the terms that stand side by side. `spelled` holds the tokens that spell the query in a text
    that a segmenter has cut in another way. `absent` holds the words that were left out.
    """

    text: str
    terms: tuple[Term, ...]
    function_words: tuple[int, ...] = ()
    exact: tuple[int, ...] = ()
    pairs: tuple[tuple[int, int], ...] = ()
    spelled: Array = field(default_factory=lambda: np.empty(0, np.int64))
    absent: tuple[str, ...] = ()

    @property
    def ids(self) -> list[int]:
        """Every word that is looked for."""
        return [*(id for term in self.terms for id in term.forms), *self.function_words]

    def terms_of(self, ids: Array) -> Array:
        """Return the place of the term that each word is a form of, or -1."""
        # The last entry stands for all rarer words.
        table = np.zeros(max(self.ids, default=0) + 2, np.min_scalar_type(len(self.terms)))
        for place, term in enumerate(self.terms, 1):
            table[list(term.forms)] = place
        return np.subtract(table.take(ids, mode="clip"), 1, dtype=np.int32)


class QueryReader:
    """Reads queries as a collection's text was read."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._corpus = collection, collection.corpus
        self._has_own_rules = not str(self._corpus.reading.get("tokenizer")).startswith("function")

    @cached_property
    def _tokenise(self) -> Callable[[str], list[Any]]:
        from pmikit.text.words.rules import mark_elisions, tokeniser  # it loads `regex`

        given = Reading.pick(self._corpus.reading) if self._has_own_rules else {}
        settings = Reading.of(given | {"lemmas": False})
        cut = tokeniser(settings, self._corpus.words.folding.version)
        return lambda text: cut(mark_elisions(text, settings))

    def _cut(self, text: str) -> list[str]:
        tokens = (token if isinstance(token, str) else token[1] for token in self._tokenise(text))
        words = map(self._corpus.spelling, tokens)
        if self._corpus.reading.get("tokenizer") == "segment" and not self._corpus.is_annotated:
            return list(words)
        return [part for word in words for part in self._unspaced(word)]

    def _words(self, text: str) -> list[str]:
        corpus = self._corpus
        if (whole := corpus.words.find(text)) is not None:
            return [corpus.words[whole]]
        if corpus.reading.get("format") == "baskets":
            items = text.split(corpus.reading.get("delimiter") or ",")
            return [corpus.spelling(" ".join(item.split())) for item in items]
        if self._has_own_rules and not corpus.is_annotated:
            return self._cut(text)
        words = []  # others cut these tokens, and may have kept *e-mail* or *U.S.* in one
        for piece in text.split():
            ids = map(corpus.words.find, (piece.strip(_PUNCTUATION), piece))
            id = next((id for id in ids if id is not None), None)
            words += self._cut(piece) if id is None else [corpus.words[id]]
        return words

    def _unspaced(self, text: str) -> Iterator[str]:
        """Cut a script that has no spaces into the longest words that the corpus has."""
        while re.search(f"[{UNSPACED}]", text):
            sizes = range(min(len(text), LONGEST_WORD), 1, -1)
            size = next((size for size in sizes if text[:size] in self._corpus.words), 1)
            yield text[:size]
            text = text[size:]
        yield text

    def _term(self, word: str) -> Term | None:
        id = self._corpus.words.find(word)
        forms = self._collection.terms.forms(word, id)
        if id is not None and id not in forms:
            forms = (*forms, id)
        if not forms:
            return None
        # A rare form has no vector, but a more frequent one may.
        has_vector = id is not None and self._collection.rows[id] >= 0
        return Term(forms, id if id is not None and has_vector else forms[0])

    def _guesses(self, unknown: list[str]) -> dict[str, Term]:
        """Find the words that were meant by typos. No form of these is in the corpus."""
        vectors, terms, meant = self._collection.vectors, {}, []
        if vectors is not None and unknown:
            for word, rows, shares in zip(unknown, *vectors.encoder.guess(unknown), strict=True):
                guess = vectors.words[int(rows[0])]
                if shares[0] > SURE_GUESS and (term := self._term(guess)):
                    terms[word] = Term(term.forms, term.id, is_guess=True)
                    meant.append(f"{word!r} as {guess!r}")
        if meant:
            more = f" and {len(meant) - 5:,} more" if len(meant) > 5 else ""
            note(f"read {', '.join(meant[:5])}{more}, since the corpus has no such spelling.")
        return terms

    def _spelled(self, text: str) -> Array:
        cuts = cuts_of(self._corpus, text.strip()) if len(text.split()) == 1 else []
        tokens = [cut.starts + place for cut in cuts for place in range(len(cut.places))]
        return union(np.empty(0, np.int64), *tokens)

    def _starts_a_name(self, first: str, second: str) -> bool:
        """Tell *Will Smith* from *The Internet*, where the capital only starts the query."""
        one, other = map(self._corpus.words.find, (first, second))
        frequencies = self._corpus.frequencies
        if one is None or other is None:
            return False
        return bool(
            frequencies[one] <= max(NAME_RATE * self._corpus.token_count, frequencies[other])
        )

    def _parts(self, text: str) -> tuple[list[str], list[str]]:
        """Part the words that say something from the function words."""
        words = [word for word in self._words(text) if word]
        function_words = self._collection.terms.function_words
        # Capitals tell *US* from *us*, and *Theresa May* from *may*, but not in a heading.
        if not (text.isupper() or (text.istitle() and len(words) > 2)):
            function_words -= {name.lower() for name in _CAPITALS.findall(text)}
        if text.istitle() and len(words) == 2 and self._starts_a_name(*words):
            return words, []
        content = [word for word in words if word.lower() not in function_words]
        if not content:
            return words, []
        return content, [word for word in words if word.lower() in function_words]

    def read(self, texts: Sequence[str]) -> list[Query]:
        """Read some queries, and say which of their words the corpus lacks."""
        parts = list(map(self._parts, texts))
        distinct = dict.fromkeys(word for content, _ in parts for word in content)
        terms = {word: term for word in distinct if (term := self._term(word))}
        terms |= self._guesses([word for word in distinct if word not in terms])
        queries = [self._query(text, *own, terms) for text, own in zip(texts, parts, strict=True)]
        answered = (query for query in queries if query.terms and not len(query.spelled))
        if absent := dict.fromkeys(word for query in answered for word in query.absent):
            note(f"left out the words that the corpus lacks: {first_few(list(absent))}.")
        return queries

    def _query(
        self, text: str, content: list[str], function_words: list[str], known: dict[str, Term]
    ) -> Query:
        find = self._corpus.words.find
        found = [known[word] for word in content if word in known]
        times = Counter(term.forms for term in found)
        firsts = {term.forms: term for term in reversed(found)}
        places = {forms: place for place, forms in enumerate(times)}
        order = [places[term.forms] for term in found]
        typed = [id for word in content if (id := find(word)) is not None]
        small = [id for word in function_words if (id := find(word)) is not None]
        most = COMMON * len(self._collection)
        return Query(
            text,
            tuple(Term(own, firsts[own].id, n, firsts[own].is_guess) for own, n in times.items()),
            tuple(id for id in small if self._corpus.frequencies[id] <= most),
            tuple(dict.fromkeys(typed)) if len(typed) == len(content) else (),
            tuple(dict.fromkeys(zip(order, order[1:], strict=False))),
            self._spelled(text),
            tuple(dict.fromkeys(word for word in content if word not in known)),
        )
