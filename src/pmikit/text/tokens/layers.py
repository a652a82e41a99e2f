"""The layers of a corpus: each token's word, lemma, part of speech and relation.

One layer is counted, and is the corpus's `words` and `ids`. The others are its `annotations`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from pmikit.core.arrays import tally
from pmikit.core.errors import OptionError
from pmikit.core.folding import KEEP_CASE, Folding
from pmikit.core.labels import Labels
from pmikit.core.options import one_of
from pmikit.core.wording import flag, if_offered
from pmikit.text.tokens.coded import Coded
from pmikit.text.tokens.recoding import recode
from pmikit.text.tokens.vocabulary import Coder, rank_words

# What users call each layer, and its name among the annotations.
LAYERS = {"word": "word", "lemma": "lemma", "pos": "tag", "tag": "fine_tag", "dep": "relation"}
SPELLED = ("word", "lemma")  # these are folded as words are
# Annotations that only CQL reads: each lemma with its capitals, and the -v of a file's make-v.
TYPED_LEMMA, LEMMA_SUFFIX = "typed_lemma", "lemma_suffix"

check_layer = one_of(*LAYERS)


class Layers(Mapping[str, Coded]):
    """Layers by name. One that is given as a function is made on first use."""

    def __init__(self, layers: dict[str, Coded | Callable[[], Coded]]) -> None:
        self._layers = layers

    def __getitem__(self, name: str) -> Coded:
        if not isinstance(layer := self._layers[name], Coded):
            layer = self._layers[name] = layer()
        return layer

    def __contains__(self, name: object) -> bool:
        return name in self._layers

    def __iter__(self) -> Iterator[str]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)


def counted_layer(reading: Mapping[str, Any]) -> str | None:
    """Name the layer that is counted; None if it is words marked with their tags."""
    if reading.get("mark_pos"):
        return None
    return reading.get("layer") or ("lemma" if reading.get("lemmas") else "word")


def no_layer(name: str, purpose: str, language: str | None = None) -> OptionError:
    """Describe a layer that a corpus in some language lacks."""
    if name == "lemma":
        return _no_lemmas(purpose, language)
    what = {"pos": "parts of speech", "tag": "fine tags", "dep": "a parse"}.get(name, f"{name}s")
    tagging = if_offered("tagger", f"with {flag('tagger')} or ")
    return OptionError(
        f"{purpose} needs {what}, which this corpus lacks. Build it anew, {tagging}"
        "from CoNLL-U or a vertical file."
    )


def _no_lemmas(purpose: str, language: str | None) -> OptionError:
    from pmikit.text.dictionary import has_dictionary

    others = flag("lemma_list") + if_offered("tagger", f" or {flag('tagger')}")
    if language is None:
        cause, remedy = "its language is not known", f", with {flag('language')} or {others}"
    elif has_dictionary(language):
        cause, remedy = "some of it was read without them", " from its text"
    else:
        cause, remedy = f"there is no dictionary for the language {language!r}", f", with {others}"
    return OptionError(
        f"{purpose} needs lemmas, which this corpus lacks: {cause}. Build it anew{remedy}."
    )


def folded(layer: Coded, folding: Folding) -> Coded:
    """Bring a layer's labels to the form in which words are counted."""
    coder = Coder()
    table = coder.code(folding(label) or label for label in layer.labels)
    return Coded(Labels.of(coder.known, folding=folding), recode([(layer.codes, table)]))


def as_counted(layer: Coded, folding: Folding = KEEP_CASE) -> dict[str, Any]:
    """Return the fields of a corpus that counts this layer."""
    labels = Labels(layer.labels.data, folding=folding)
    words, frequencies, ranks = rank_words(labels, tally(layer.codes, len(labels)))
    return {"words": words, "frequencies": frequencies, "ids": recode([(layer.codes, ranks)])}


def commonest_tags(times: Mapping[str, int]) -> dict[str, list[str]]:
    """Give each mark its commonest tag and fine tag. A key has those three, with tabs between."""
    ordered = (key.split("\t") for key in sorted(times, key=lambda key: (times[key], key)))
    return {mark: tags for mark, *tags in ordered if len(tags) == 2}


def filled_layers(layers: Mapping[str, Coded], words: Coded) -> dict[str, Coded]:
    """Leave out the layers that are empty throughout. A word with no lemma stands for itself."""
    kept = {name: layer for name, layer in layers.items() if layer.labels.byte_lengths().any()}
    if (lemmas := kept.get("lemma")) and "" in lemmas.labels:
        lacking, coder = lemmas.codes == lemmas.labels.index(""), Coder()
        codes = coder.code(lemmas.labels)[lemmas.codes]
        codes[lacking] = coder.code(words.labels)[words.codes[lacking]]
        kept["lemma"] = Coded(Labels.of(coder.known), codes)
    return kept


def as_asked(
    words: Coded, layers: Mapping[str, Coded], lemmas: bool, marked: bool
) -> dict[str, Any]:
    """Return the fields of a corpus that counts lemmas, or words marked with their tags."""
    for name, asked, option in (
        ("lemma", lemmas, flag("lemmas", True)),
        ("pos", marked, flag("mark_pos", True)),
    ):
        if asked and LAYERS[name] not in layers:
            raise no_layer(name, option, words.labels.folding.language)
    others = {"word": words, **layers}
    counted = others["lemma" if lemmas else "word"]
    if marked:
        tags = layers["tag"]
        size = len(tags.labels)
        pairs, codes = np.unique(counted.codes * np.int64(size) + tags.codes, return_inverse=True)
        named = zip(counted.labels.take(pairs // size), tags.labels.take(pairs % size), strict=True)
        labels = Labels.of(f"{word}/{tag.lower()}" for word, tag in named)
        counted = folded(Coded(labels, codes), KEEP_CASE)
    else:
        del others["lemma"]
    return {**as_counted(counted, words.labels.folding), "annotations": others}
