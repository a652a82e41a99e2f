"""The questions of the Word view."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pmikit import plot
from pmikit.analysis.collocations.pooled import one_label
from pmikit.analysis.words import frequencies_of
from pmikit.core.errors import UnknownWordError
from pmikit.corpus.unjoining import unjoined
from pmikit.explorer.calls import Call, cited_chart, command, given
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.model.questions.semantics import check_space

COMPLETIONS = 8
MOST_COLLOCATES = 1000
MOST_NEIGHBOURS = 100
BRANCHES = 6
MAPPED = 20


def _is_only_a_context(served: ServedModel, text: str) -> bool:
    return served.counts.words.find(text) is None and served.counts.contexts.find(text) is not None


def complete(served: ServedModel, params: Parameters) -> Any:
    """The most frequent words that start with some letters."""
    words, (frequencies, _) = served.counts.words, frequencies_of(served.counts)
    found = words.matching(params.word() + "*")
    found = found[frequencies[found] > 0]
    chosen = found[(-frequencies[found]).argsort(kind="stable")[:COMPLETIONS]]
    return [{"word": words[id], "count": frequencies[id].item()} for id in chosen]


def word(served: ServedModel, params: Parameters) -> Any:
    """A query's frequency. Only a word of the table has a `count`, and neighbours."""
    text, words = params.word(), served.counts.words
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
    return {"word": text, "count": count, "occurrences": found, "per_million": rate, "rare": rare}


def _ranking(params: Parameters) -> dict[str, Any]:
    return params.numbers("measure", "min_pair_count") | params.span()


def collocates(served: ServedModel, params: Parameters) -> Any:
    """A query's best contexts."""
    top = params.number("top", 25, MOST_COLLOCATES)
    return served.listed(Call("collocates", [params.word()], {"top": top, **_ranking(params)}))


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
    "collocates": collocates,
    "neighbours": neighbours,
    "shared": shared,
    "network": network,
    "map": neighbourhood,
}
