"""The questions of the Word view."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pmikit import plot
from pmikit.analysis.collocations.pooled import one_label
from pmikit.analysis.concordance.form_or_lemma import lemma_of
from pmikit.analysis.words import frequencies_of
from pmikit.core.errors import InputError, UnknownWordError
from pmikit.corpus.unjoining import text_of, unjoined
from pmikit.explorer.calls import Call, cited_chart, command, given
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import MOST_HELD_TOKENS, ServedModel
from pmikit.model.questions.semantics import check_space
from pmikit.queries.query import is_cql
from pmikit.text.tokens.layers import counted_layer
from pmikit.vectors.phrases import Phrase

COMPLETIONS = 8
MOST_COLLOCATES = 1000
MOST_NEIGHBOURS = 100
BRANCHES = 6
MAPPED = 20
FORMS = 8


def _is_only_a_context(served: ServedModel, text: str) -> bool:
    return served.counts.words.find(text) is None and served.counts.contexts.find(text) is not None


def complete(served: ServedModel, params: Parameters) -> Any:
    """The most frequent words that start with some letters."""
    words, (frequencies, _) = served.counts.words, frequencies_of(served.counts)
    found = words.matching(params.word() + "*")
    found = found[frequencies[found] > 0]
    chosen = found[(-frequencies[found]).argsort(kind="stable")[:COMPLETIONS]]
    return [{"word": words[id], "count": frequencies[id].item()} for id in chosen]


def _as_counted(served: ServedModel, text: str) -> str:
    """Return the lemma of a form, if it is lemmas that are counted. Leave anything else."""
    corpus = served.counts.selection.corpus if served.counts.selection else None
    kept = served.counts.words
    if not corpus or counted_layer(corpus.reading) != "lemma" or text in kept:
        return text
    lemma = lemma_of(corpus, text) or text
    # A tagger's rare slip may have made a lemma of the form itself.
    return lemma if lemma in kept or text not in corpus.words else text


def _is_phrase(served: ServedModel, text: str) -> bool:
    """Tell plain words in a row, which have neighbours, from other queries."""
    words, info = served.counts.words, served.whole.info
    if is_cql(words, text) or any(mark in text for mark in "*?|"):
        return False
    return Phrase.of(text, words, info.reading) is not None


def word(served: ServedModel, params: Parameters) -> Any:
    """A query's frequency. Only a word of the table has a `count`. A phrase has neighbours too."""
    text, words = _as_counted(served, params.word()), served.counts.words
    is_form = text != params.word()
    frequencies, total = frequencies_of(served.counts)
    corpus = served.counts.selection.corpus if served.counts.selection else None
    if _is_only_a_context(served, text) and not (corpus and text in corpus.words):
        advice = "Search for a word, or type this one under Contexts in the Table view."
        raise UnknownWordError(f"{text!r} is a context of this model, not a word. {advice}")
    try:
        label, rare = one_label(words, text, corpus), None
    except UnknownWordError as error:
        if corpus is None:
            raise
        label, rare = None, error.reason
    if label is not None:
        count = found = frequencies[id := words.locate(label)].item()
        text = words[id]
        if corpus and (view := unjoined(corpus)) and text not in view.phrases:
            rows = served.model.words(text, top=1)  # which counts inside phrases too
            if rows:
                found, total = rows[0].count, 1e6 * rows[0].count / rows[0].per_million
    elif corpus:
        count, found = None, served.model.concordance(text, top=1).total
    else:
        served.model.collocates(text, 1)  # to fail once, and not in every panel
        count = found = None
    rate = None if found is None else 1e6 * found / total
    kind = {"rare": rare, "phrase": label is None and _is_phrase(served, text), "form": is_form}
    return {"word": text, "count": count, "occurrences": found, "per_million": rate, **kind}


def forms(served: ServedModel, params: Parameters) -> Any:
    """A word's lemma, and its commonest forms. A word with no lemma has none."""
    corpus, text = served.counts.text("lemmas").corpus, params.word()
    if counted_layer(corpus.reading) == "lemma":  # a joined phrase is no lemma
        lemma = text if text in text_of(corpus).layers["lemma"].labels else None
    else:  # nobody has asked for the layer of lemmas yet, and it is as large as the text
        lemma = lemma_of(corpus, text) if corpus.token_count <= MOST_HELD_TOKENS else None
    if lemma is None:
        return {"lemma": None, "rows": []}
    quoted = re.escape(lemma).replace('"', '\\"')
    typed = served.whole.part(params.lines("where"), "word")
    rows = typed.model.words(f'[lemma="{quoted}"]', top=None)
    return {"lemma": lemma, "count": sum(row.count for row in rows), "rows": rows[:FORMS]}


def _ranking(params: Parameters) -> dict[str, Any]:
    return params.numbers("measure", "min_pair_count") | params.span()


def _collocates(params: Parameters) -> Call:
    top = params.number("top", 25, MOST_COLLOCATES)
    return Call("collocates", [params.word()], {"top": top, **_ranking(params)})


def collocates(served: ServedModel, params: Parameters) -> Any:
    """A query's best contexts."""
    return served.listed(_collocates(params))


def score(served: ServedModel, params: Parameters) -> Any:
    """The arithmetic of one collocate's score or, if that is what is `shown`, of its PMI."""
    call, context = _collocates(params), params.word("context")
    for top in (call.options["top"], None):  # under another measure, it may have left the list
        rows = replace(call, options=call.options | {"top": top}).run(served.model)
        if context in (contexts := [row.context for row in rows]):
            measure = "pmi" if params.get("shown") == "pmi" else rows.measure
            return {"measure": measure, "steps": rows.arithmetic(contexts.index(context), measure)}
    raise InputError(f"{context!r} is no collocate with these settings. Choose another.")


def _space(params: Parameters) -> str:
    return str(check_space("space", params.get("space") or "svd"))


def neighbours(served: ServedModel, params: Parameters) -> Any:
    """The nearest words in one space."""
    word, space, top = params.word(), _space(params), params.number("top", 10, MOST_NEIGHBOURS)
    if space != "svd":
        served.result(space)
    call = Call("similar", [word], given(top=top, space=space != "svd" and space))
    return served.listed(call, vectors=space == "svd")


def shared(served: ServedModel, params: Parameters) -> Any:
    """The contexts that make two words alike."""
    pair, space = [params.word(), params.word("other")], _space(params)
    call = Call("why_similar", pair, {"space": space})
    why = call.run(served.with_vectors if space == "svd" else served.model)
    assert why.shared_contexts is not None
    cite = call.cited(served.origin)
    cite["command"] = command("similarity", served.origin, pair, {"why": True, "space": space})
    listed = {"rows": why.shared_contexts, "caption": why.shared_contexts.caption, "cite": cite}
    if why.from_spelling or why.from_inflections:
        listed["caption"] += (
            f" Of the vectors' cosine, {why.from_contexts:.4f} comes from contexts, "
            f"{why.from_inflections:.4f} from inflections and "
            f"{why.from_spelling:.4f} from spelling."
        )
    return listed


def network(served: ServedModel, params: Parameters) -> Any:
    """The edges that a click on a word adds to the network. A mere context adds none."""
    if _is_only_a_context(served, params.word()):
        return {"rows": [], "caption": None}
    options = {"top": BRANCHES, **_ranking(params)}
    cite = Call("collocates", [params.word()], options).cited(served.origin)
    return served.listed(Call("network", [params.word()], {"depth": 1, **options})) | {"cite": cite}


def neighbourhood(served: ServedModel, params: Parameters) -> Any:
    """A map of a word and its neighbours."""
    model = served.with_vectors
    words = [params.word(), *(row.word for row in model.similar(params.word(), MAPPED))]
    cite = cited_chart(served.origin, "map", words, {})
    return {**plot.word_map(model, words).to_dict(validate=False), "cite": cite}


QUESTIONS: dict[str, Callable[[ServedModel, Parameters], Any]] = {
    "complete": complete,
    "word": word,
    "forms": forms,
    "collocates": collocates,
    "score": score,
    "neighbours": neighbours,
    "shared": shared,
    "network": network,
    "map": neighbourhood,
}
