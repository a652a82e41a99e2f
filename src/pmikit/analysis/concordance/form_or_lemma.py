"""Find a form's lemma, and say whether a query to tagged text took forms or lemmas."""

from __future__ import annotations

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.wording import flag
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.unjoining import text_of
from pmikit.queries.query import is_cql
from pmikit.runtime.report import plural
from pmikit.text.tokens.layers import SPELLED, counted_layer
from pmikit.text.tokens.tokens import Tokens


def _usual_lemma(corpus: Corpus, form: int) -> int:
    forms, lemmas = corpus.layers["word"], corpus.layers["lemma"]
    return int(np.bincount(lemmas.codes[forms.codes == form]).argmax())


def lemma_of(corpus: Corpus, text: str) -> str | None:
    """Return the lemma that a form usually has, if the text has that form, and lemmas."""
    corpus = text_of(corpus)
    if not all(name in corpus.layers for name in SPELLED):
        return None
    form = corpus.layers["word"].labels.find(text)
    return None if form is None else corpus.layers["lemma"].labels[_usual_lemma(corpus, form)]


def form_or_lemma(corpus: Corpus, units: Array | None, text: str) -> str:
    """Return a sentence for a caption, or nothing if the text or the query leaves no doubt."""
    layer = counted_layer(corpus.reading)
    both = corpus.is_annotated and all(name in corpus.layers for name in SPELLED)
    if not both or layer not in SPELLED or is_cql(corpus.words, text):
        return ""
    corpus = text_of(corpus)
    forms, lemmas = corpus.layers["word"], corpus.layers["lemma"]
    form, lemma = forms.labels.find(text), lemmas.labels.find(text)

    def times(codes: Array, code: int) -> str:
        chosen = Tokens(codes, corpus.unit_starts, 0).take(units).ids
        return plural(int(np.count_nonzero(chosen == code)), "occurrence")

    if layer == "lemma" and lemma is not None:
        alone = "" if form is None else f" ({times(forms.codes, form)})"
        return (
            f" This is the lemma {lemmas.labels[lemma]!r}, in all its forms. "
            f"For one form{alone}, use {flag('layer', 'word')}."
        )
    if form is None:
        if layer == "word":
            return f" The query matched forms. For lemmas, use {flag('layer', 'lemma')}."
        return f" The query matched lemmas. For forms, use {flag('layer', 'word')}."
    lemma = _usual_lemma(corpus, form)
    return (
        f" This is the form {forms.labels[form]!r}. For all forms of the lemma "
        f"({times(lemmas.codes, lemma)}), ask for {lemmas.labels[lemma]!r} with "
        f"{flag('layer', 'lemma')}."
    )
