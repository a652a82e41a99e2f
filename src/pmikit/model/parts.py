"""What a model is made of, and how that maps to the arrays of a folder."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pmikit.core.arrays import Array
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.core.wording import flag
from pmikit.corpus import packing
from pmikit.corpus.account import Account
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.subcorpus import copy_units
from pmikit.counts.count import count_selection, recount
from pmikit.counts.counts import Counts
from pmikit.counts.selection import Selection
from pmikit.counts.settings import Counting
from pmikit.counts.table import Block, StoredTable, Table
from pmikit.counts.window_table import WindowTable
from pmikit.fit.settings import Embedding
from pmikit.io.settings import Reading
from pmikit.model.lineage import Lineage
from pmikit.model.recipe import Recipe
from pmikit.runtime.report import note
from pmikit.scores.scores import Scores, score
from pmikit.scores.settings import Scoring
from pmikit.text.lemmas.table import BY_DICTIONARY, LemmaTable
from pmikit.vectors.factors import Fit
from pmikit.vectors.texts.hidden import HIDDEN, shareable
from pmikit.vectors.texts.weights import GENERAL_SMOOTHING
from pmikit.vectors.vectors import Vectors, reading_for_texts

Packed = tuple[dict[str, Any], dict[str, Array]]
# The arrays that a fit may lack.
_FIT_ARRAYS = ("projection", "mapping", "unspelled", "inflected_ids", "inflected", "rotation")
# The settings of reading that say what a word or a unit is. The others may name files or values.
_SHARED_READING = (
    *("format", "delimiter", "unit", "tokenizer", "pattern", "language", "keep_case"),
    *("lemmas", BY_DICTIONARY, "mark_pos", "layer", "phrases"),
)


@dataclass(frozen=True, eq=False)
class Parts:
    """The stages that were made. `recipe_counts` is `counts` itself when the two agree."""

    counts: Counts
    recipe: Recipe
    reading: dict[str, Any] | None = None
    recipe_counts: Counts | None = None
    scores: Scores | None = None
    vectors: Vectors | None = None
    resamples: Array | None = None
    where: tuple[str, ...] = ()  # the tests that made it, if it is a subcorpus
    name: str = ""  # of the folder that it was opened from
    check: Callable[[], None] | None = None  # verifies the files that it was opened from
    lineage: Lineage = field(default_factory=Lineage)
    account: Account | None = None  # only where there is no corpus to hold it
    kept: dict[str, Any] = field(default_factory=dict, init=False)  # what subcorpora share


def counts_to_embed(parts: Parts) -> Counts:
    """Return the counts of the words that get vectors. A subcorpus chooses its own."""
    counts = parts.counts
    if not counts.selection or (counts.units is None and not parts.where):
        return counts
    selection = counts.selection.chosen_again(counts.selection.corpus, counts.units)
    return count_selection(selection, counts.units)


def parts_account(parts: Parts) -> Account | None:
    """Return the account of a model's text. One that was made from a table has none."""
    from pmikit.corpus.reading.accounting import account_of  # few questions need it

    selection = parts.counts.selection
    return account_of(selection.corpus, parts.counts.units) if selection else parts.account


def scored(parts: Parts) -> Parts:
    """Add the counts and scores of the recipe."""
    if parts.scores:
        return parts
    counts = recount(counts_to_embed(parts), "scoring the recipe's window", **parts.recipe.window)
    return replace(parts, recipe_counts=counts, scores=score(counts, parts.recipe.scoring))


def _pack_counts(counts: Counts, new_ids: Array | None) -> Packed:
    arrays = {"words": counts.words.data, "word_totals": counts.word_totals}
    arrays["context_totals"] = counts.context_totals
    if counts.contexts is not counts.words:
        arrays["contexts"] = counts.contexts.data
    if counts.frequencies is not None:
        arrays["frequencies"] = counts.frequencies
    if counts.selection:
        ranked = counts.selection.ranked
        arrays["ranked"] = ranked if new_ids is None else new_ids[ranked]
    if not isinstance(counts.table, WindowTable):
        cells = counts.stored().cells
        arrays |= {"indptr": cells.indptr, "indices": cells.indices, "data": cells.data}
    facts = {
        "settings": counts.counting and counts.counting.record(),
        "total": counts.total,
        "tokens": counts.token_count,
        "symmetric": counts.symmetric,
        "raw_parse": bool(counts.selection and counts.selection.raw_parse),
        **counts.words.folding.record(),
    }
    return facts, arrays


def _caveat(counting: Counting | None, reading: Mapping[str, Any] | None) -> str:
    """Say what may have become of a word, for a model that no longer has the text to look in."""
    if counting is None:
        return ""
    fates = {
        f"been too rare for {flag('min_count', counting.min_count)}": counting.min_count > 1,
        f"been too rare for {flag('max_words')}": counting.max_words,
        "been a stop word": counting.stopwords or HIDDEN in (reading or {}),
        f"had another part of speech ({flag('pos')})": counting.pos,
    }
    likely = " or ".join(fate for fate, applies in fates.items() if applies)
    return (
        likely
        and f" It may have {likely}; a model built with {flag('keep_corpus', False)} cannot tell."
    )


def _unpack_counts(
    facts: Mapping[str, Any],
    arrays: Mapping[str, Array],
    corpus: Corpus | None,
    reading: Mapping[str, Any] | None,
) -> Counts:
    counting = Counting(**facts["settings"]) if facts["settings"] else None
    selection = None
    if corpus and counting:
        raw_parse = facts.get("raw_parse", True)  # older models have no other reading
        selection = Selection(corpus, counting, arrays["ranked"], raw_parse=raw_parse)
    reason = selection.why_absent if selection else None
    caveat = "" if selection else _caveat(counting, reading)
    words = Labels(
        arrays["words"], folding=Folding.recorded(facts), why_absent=reason, caveat=caveat
    )
    contexts = words
    if "contexts" in arrays:
        reason = reason if counting and counting.word_contexts else None
        contexts = Labels(arrays["contexts"], folding=Folding.recorded(facts), why_absent=reason)
    totals = arrays["word_totals"], arrays["context_totals"]
    table: Table
    if selection and "indptr" not in arrays:
        table = WindowTable(selection)
    else:
        table = StoredTable(
            Block(0, len(totals[1]), arrays["indptr"], arrays["indices"], arrays["data"])
        )
    return Counts(
        table,
        words,
        contexts,
        *totals,
        total=facts["total"],
        symmetric=facts["symmetric"],
        counting=counting,
        frequencies=arrays.get("frequencies"),
        token_count=facts["tokens"],
        selection=selection,
    )


def _pack_vectors(vectors: Vectors) -> Packed:
    fit = vectors.fitted()
    arrays = {"matrix": vectors.matrix, "spectrum": fit.spectrum, "scale": fit.scale}
    optional = {name: getattr(fit, name) for name in _FIT_ARRAYS}
    optional["frequencies"] = vectors.frequencies
    arrays |= {name: array for name, array in optional.items() if array is not None}
    if vectors.lemmas:
        arrays |= vectors.lemmas.arrays()
    names = "norm", "power", "rough", "roots", "residuals", "unseen"
    return {name: getattr(fit, name) for name in names} | {"smoothing": vectors.smoothing}, arrays


def pack(parts: Parts) -> Packed:
    """Return a model as plain data and arrays, in a section for each stage."""
    recipe, selection, sections, new_ids = parts.recipe, parts.counts.selection, {}, None
    if selection:
        corpus = selection.corpus
        if parts.counts.units is not None:
            corpus, new_ids = copy_units(corpus, parts.counts.units, selection.ranked)
        sections["corpus"] = packing.pack(corpus)
    sections = {"counts": _pack_counts(parts.counts, new_ids), **sections}
    if parts.recipe_counts and parts.recipe_counts is not parts.counts:
        sections["recipe_counts"] = _pack_counts(parts.recipe_counts, new_ids)
    if parts.scores:
        scaled = parts.scores.counts
        totals = {"word_totals": scaled.word_totals, "context_totals": scaled.context_totals}
        sections["scores"] = {}, totals if recipe.scoring.subsample else {}
    if parts.vectors:
        sections["vectors"] = _pack_vectors(parts.vectors)
    if parts.resamples is not None:
        sections["resamples"] = {}, {"directions": parts.resamples}
    facts, arrays = flatten(sections)
    facts["reading"], facts["where"] = parts.reading, list(parts.where)
    if parts.account:
        facts["account"] = parts.account.record()
    facts["recipe"] = {
        "name": recipe.name,
        "shared": recipe.shared,
        "window": recipe.window,
        "scoring": recipe.scoring.record(),
        "embedding": recipe.embedding.record(),
    }
    return facts, arrays


def flatten(sections: Mapping[str, Packed]) -> Packed:
    """Give each array its section's name as a prefix."""
    arrays = {f"{name}.{key}": a for name, (_, some) in sections.items() for key, a in some.items()}
    return {name: facts for name, (facts, _) in sections.items()}, arrays


def section(facts: Mapping[str, Any], arrays: Mapping[str, Array], name: str) -> Packed:
    """Undo `flatten` for one section."""
    prefix = name + "."
    return facts[name], {
        k.removeprefix(prefix): a for k, a in arrays.items() if k.startswith(prefix)
    }


def unpack(facts: Mapping[str, Any], arrays: Mapping[str, Array]) -> Parts:
    """Undo `pack`."""
    stored = facts["recipe"]
    settings = Scoring(**stored["scoring"]), Embedding(**stored["embedding"])
    recipe = Recipe(stored["name"], stored["shared"], stored["window"], *settings)
    corpus = packing.unpack(*section(facts, arrays, "corpus")) if "corpus" in facts else None
    counts = _unpack_counts(*section(facts, arrays, "counts"), corpus, facts["reading"])
    parts, plain = (
        Parts(counts, recipe, facts["reading"], where=tuple(facts.get("where", ()))),
        counts,
    )
    if "scores" in facts:
        if "recipe_counts" in facts:
            plain = _unpack_counts(
                *section(facts, arrays, "recipe_counts"), corpus, facts["reading"]
            )
        scaled = plain
        if recipe.scoring.subsample:
            totals = arrays["scores.word_totals"], arrays["scores.context_totals"]
            scaled = plain.subsampled(recipe.scoring.subsample, totals)
        parts = replace(
            parts, recipe_counts=plain, scores=Scores(scaled, recipe.scoring, clip=True)
        )
    if "vectors" in facts:
        known, own = section(facts, arrays, "vectors")
        optional: dict[str, Any] = {name: own.get(name) for name in _FIT_ARRAYS}
        reading = reading_for_texts(facts["reading"], counts.counting)
        known = dict(known)
        smoothing = known.pop("smoothing", GENERAL_SMOOTHING)
        fit = Fit(spectrum=own["spectrum"], scale=own["scale"], **optional, **known)
        frequencies, lemmas = own.get("frequencies"), LemmaTable.among(own)
        vectors = Vectors(plain.words, own["matrix"], frequencies, fit, reading, smoothing, lemmas)
        parts = replace(parts, vectors=vectors)
    account = Account.recorded(facts.get("account"))
    return replace(parts, resamples=arrays.get("resamples.directions"), account=account)


def _reading_to_share(parts: Parts) -> dict[str, Any] | None:
    if parts.reading is None:
        return None
    kept = {
        name: parts.reading[name] for name in (*_SHARED_READING, HIDDEN) if name in parts.reading
    }
    counts = parts.counts
    stopwords = counts.counting.stopwords if counts.counting else ()
    return shareable({**Reading().record(), **kept, "stopwords": stopwords}, counts.words.folding)


def without_corpus(parts: Parts) -> Parts:
    """Keep the table of the counting settings in place of the text, and nothing private.

    No removed word, test, column or path is kept.
    """
    counts = counts_to_embed(parts) if parts.vectors else parts.counts
    if counts.shape != parts.counts.shape:
        note(
            "this model stores counts only for the words that have vectors, so its totals may be "
            "lower than those of the text."
        )
    reading = _reading_to_share(parts)
    counting = counts.counting and counts.counting.replace(stopwords=())
    words = Labels(
        counts.words.data, folding=counts.words.folding, caveat=_caveat(counting, reading)
    )
    contexts = words
    if counts.contexts is not counts.words:
        contexts = Labels(counts.contexts.data, folding=words.folding)
    stored = replace(
        counts,
        table=counts.stored(),
        words=words,
        contexts=contexts,
        selection=None,
        units=None,
        counting=counting,
        resources={},
    )
    vectors = parts.vectors and replace(
        parts.vectors,
        words=words,
        reading=reading_for_texts(reading, counting),
        fit=replace(parts.vectors.fitted(), projection=None),
    )
    return Parts(
        stored,
        parts.recipe,
        reading,
        vectors=vectors,
        resamples=parts.resamples,
        lineage=parts.lineage.changed(),
        account=account.anonymous() if (account := parts_account(parts)) else None,
    )
