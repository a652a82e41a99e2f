"""The relations of a subcorpus, between the words of one layer, and one word's part in them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pmikit.core.arrays import Array, tally
from pmikit.core.errors import OptionError, UnknownWordError
from pmikit.core.wording import flag, if_offered
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.relations.arcs import AUX, VERB, Arcs, class_of, particles_of
from pmikit.corpus.relations.reading import Relations
from pmikit.corpus.unjoining import text_of, unjoined
from pmikit.io.annotated.tagsets import CLASSES, NAMES
from pmikit.queries import simple
from pmikit.queries.query import Matches, Query, is_cql
from pmikit.queries.segmented import cuts_of
from pmikit.runtime.report import note
from pmikit.text.tokens.coded import Coded
from pmikit.text.tokens.layers import SPELLED, no_layer
from pmikit.text.words.joining import JOINER

FROM_A_PARSE = "from parsed files, such as CoNLL-U"


@dataclass(frozen=True, eq=False)
class Headword:
    """A word in one part of speech: its tokens, and how often it occurs in each."""

    text: str
    pos: str | None
    tokens: Array
    elsewhere: dict[str, int]
    lasts: Array | None = None  # of a word that the segmenter cut in pieces; `tokens` start them


class Grammar:
    """The relations of a corpus or of some of its units, between the words of one layer."""

    def __init__(self, corpus: Corpus, units: Array | None, layer: str | None) -> None:
        usual = ("lemma", "word") if corpus.annotations else ("word",)  # plain text counts as built
        name = layer or next((name for name in usual if name in corpus.layers), None)
        if layer and layer not in SPELLED:
            raise OptionError(f"a sketch is of words or lemmas. Leave out {flag('layer')}.")
        if layer and layer not in corpus.layers:
            raise no_layer(layer, flag("layer", layer), corpus.words.folding.language)
        self.corpus, self.of_lemmas = corpus, name == "lemma"
        self._units, self._layer, self._relations = units, layer, Relations(corpus)
        self.words = corpus.layers[name] if name else Coded(corpus.words, corpus.ids)
        self._inside = np.ones(corpus.token_count, bool)
        if units is not None:
            self._inside = np.repeat(
                np.isin(np.arange(corpus.unit_count), units), np.diff(corpus.unit_starts)
            )

    def of(self, *words: str | None) -> Grammar:
        """Return the grammar of the unjoined text, unless one of some words is a joined phrase."""
        view = unjoined(self.corpus)
        named = (JOINER.join(word.split()) for word in words if isinstance(word, str))
        if view is None or any(view.phrases.find(name) is not None for name in named):
            return self
        return self._of_text

    @cached_property
    def _of_text(self) -> Grammar:
        return Grammar(text_of(self.corpus), self._units, self._layer)

    @property
    def remark(self) -> str:
        """What a reader must know of how the relations were found."""
        if self._relations.parse:
            return ""
        if self._unknown_tags:
            how = if_offered("tagger", f"from the plain text with {flag('tagger')}", FROM_A_PARSE)
            return (
                f"{self._unknown_tags}, so only position is used. For subjects, objects and "
                f"modifiers, build {how}."
            )
        if self._relations.classes is None:
            how = if_offered("tagger", f"with {flag('tagger')}", FROM_A_PARSE)
            return (
                "The corpus has no parse and no known tags, so only position is used. For "
                f"subjects, objects and modifiers, build {how}."
            )
        parsed = self.corpus.heads is not None and self.corpus.heads.any()
        lack = "a parse with labels other than UD's" if parsed else "no parse"
        return (
            f"The corpus has {lack}, so relations are guessed from tags and position. "
            "That assumes English word order."
        )

    @cached_property
    def _unknown_tags(self) -> str:
        """Say that the corpus has tags of a set that is not known, if it has."""
        if self._relations.known_tags or not (tags := self.corpus.layers.get("pos")):
            return ""
        commonest = np.argsort(-tally(tags.codes, len(tags.labels)), kind="stable")[:3]
        named = ", ".join(tag for tag in tags.labels.take(commonest) if tag.strip("_"))
        return named and f"The tag set ({named}, ...) is not known: it is not {NAMES}"

    @cached_property
    def arcs(self) -> Arcs:
        """Every relation."""
        return self._relations.arcs[self._inside[self._relations.arcs.heads]]

    @cached_property
    def particles(self) -> Array:
        """The particle of each arc's verb."""
        return particles_of(self.arcs, self.words.codes)

    def _code(self, word: str) -> int:
        labels, typed = self.words.labels, self.corpus.layers.get("word")
        word = word if labels.find(word) is not None else labels.folding.unelided(word)
        if labels.find(word) is None and typed and (form := typed.labels.find(word)) is not None:
            code = int(np.bincount(self.words.codes[typed.codes == form]).argmax())
            note(f"took {word!r} as a form of {labels[code]!r}.")
            return code
        several = is_cql(labels, word) or (word not in labels and cuts_of(self.corpus, word))
        runs = [] if several else simple.parse(labels, word, joined=True)
        if len(runs) != 1 or len(runs[0].places) > 1 or len(runs[0].places[0]) > 1:
            raise OptionError(f"a sketch is of one word, and {word!r} is a query. Use collocates.")
        return int(runs[0].places[0][0])

    def _in_pieces(self, word: str) -> Headword | None:
        """Find a word that the segmenter cut in pieces, wherever a concordance would."""
        if self.of_lemmas or self.corpus.is_annotated or is_cql(self.words.labels, word):
            return None
        if not cuts_of(self.corpus, word):
            return None
        found = Matches.joined(Query.parse(self.corpus, word).find(units=self._units))
        return Headword(word, None, found.starts, {}, found.lasts) if len(found) else None

    def headword(self, word: str, pos: str | None) -> Headword:
        """Find a word in a part of speech, or else in its commonest."""
        if isinstance(word, str) and not pos and (whole := self._in_pieces(word)):
            return whole
        text = self.words.labels[code := self._code(word)]
        tokens = np.flatnonzero((self.words.codes == code) & self._inside)
        if not len(tokens):
            raise UnknownWordError(f"{text!r} does not occur in this subcorpus. Loosen the test.")
        tagged, known = self._relations.classes, self._relations.known_tags
        if tagged is None or known is None:
            if pos and self._unknown_tags:
                raise OptionError(f"{self._unknown_tags}. Leave out {flag('pos')}.")
            if pos:
                raise no_layer("pos", flag("pos"))
            return Headword(text, None, tokens, {})
        classes = np.where(tagged[tokens] == AUX, VERB, tagged[tokens])
        times = np.bincount(classes, minlength=len(CLASSES))
        chosen = int(times.argmax()) if pos is None else class_of(pos, known[1])
        chosen = VERB if chosen == AUX else chosen
        seen = {CLASSES[n]: int(times[n]) for n in np.argsort(-times, kind="stable") if times[n]}
        if CLASSES[chosen] not in seen:
            raise UnknownWordError(
                f"{text!r} is never tagged {pos}. Give {flag('pos')} one of {', '.join(seen)}."
            )
        del seen[CLASSES[chosen]]
        return Headword(text, CLASSES[chosen], tokens[classes == chosen], seen)
