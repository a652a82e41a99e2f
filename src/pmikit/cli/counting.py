"""The commands that ask about words and pairs."""

from __future__ import annotations

from typing import Any

import click

import pmikit
from pmikit.analysis.collocations.ranking import Ranking
from pmikit.analysis.comparison.settings import Grouping, Sampling
from pmikit.analysis.concordance.lines import LineOptions
from pmikit.analysis.evaluation.coherence import CoherenceOptions
from pmikit.analysis.phrases.settings import Phrasing
from pmikit.analysis.sketches.sketch import SketchOptions
from pmikit.analysis.words import WordOptions
from pmikit.cli import flags
from pmikit.cli.flags import ModelArgument, command, flags_of
from pmikit.cli.output import say, show
from pmikit.core.options import check_top
from pmikit.queries.query import Matching
from pmikit.runtime.report import plural
from pmikit.scores.settings import Scoring


@command
@flags.model
@click.argument("query", required=False)
@flags.top(20, "words")
@click.option("--removed", is_flag=True, help="List the rare words and stop words too.")
@flags_of(WordOptions)
@flags.dictionary
@flags_of(Sampling, only=("document",))
@flags.format
@flags.threads_and_memory
def words(model: ModelArgument, query: str | None, style: str, **options: Any) -> None:
    """List words by frequency, and show how evenly they are spread.

    With a QUERY, list the different words or phrases that match it. For example: "democra*",
    "strong *" or "[lemma='make'] [pos='NOUN']". `pmikit concordance --help` shows more.

    With --length, list n-grams, or the clusters that hold the QUERY. With --dictionary, list its
    groups; QUERY may then name one, to list the words that it matches.
    """
    show(model.open().words(query, **options), style)


@command
@flags.model
@click.argument("word")
@click.argument("context")
@flags_of(Scoring, only=("alpha", "shift", "add", "subsample", "base"))
@flags_of(Matching)
@flags.format
def explain(model: ModelArgument, word: str, context: str, style: str, **options: Any) -> None:
    """Show the numbers and the arithmetic behind one score.

    WORD and CONTEXT may be queries, as for `concordance`. In parsed text, CONTEXT may be a word in
    a relation, such as obj:tea.
    """
    show(model.open().explain(word, context, **options), style)


@flags.under_headings(
    {
        "Options": "top all window left right stopwords min_pair_count measure style help",
        "Parts of the corpus": "where by step",
        "Tagged or parsed text": "layer pos relation",
        "Less often needed": "min_score base totals unbroken encoding",
    }
)
@command
@flags.model
@click.argument("query")
@flags.top(20, "collocates")
@flags_of(Ranking, defaults={"measure": "log-dice", "min_pair_count": None})
@flags_of(Grouping)
@flags_of(Matching)
@flags.format
def collocates(model: ModelArgument, query: str, style: str, **options: Any) -> None:
    """Rank the words that occur beside a word.

    QUERY is a word, or any query that `concordance` takes, such as "democra*" or "civil war".

    If the model was built with --by, QUERY may be a value of that column. The words that are
    typical of it are then ranked, by log-likelihood.
    """
    show(model.open().collocates(query, **options), style)


@command
@flags.model
@flags.top(20, "pairs")
@click.option(
    "--context",
    metavar="WORD",
    help="List only the pairs with this context. If the model was built with --by, a context is "
    "a value of that column.",
)
@click.option("--each", is_flag=True, help="List the strongest pairs of each context in turn.")
@flags_of(Ranking, defaults={"measure": "log-likelihood", "min_pair_count": None})
@flags.format
@flags.threads_and_memory
def pairs(model: ModelArgument, style: str, **options: Any) -> None:
    """Rank the strongest pairs in the corpus."""
    show(model.open(verify=True).pairs(**options), style)


@command
@flags.model
@click.argument("query")
@click.argument("context", required=False)
@flags.top(100, "lines")
@flags_of(LineOptions)
@flags.dictionary
@flags.format
def concordance(
    model: ModelArgument, query: str, context: str | None, style: str, **options: Any
) -> None:
    """Show keyword-in-context (KWIC) lines of a word or a pair.

    With a CONTEXT, there is one line for each time that the two were counted together. QUERY and
    CONTEXT may each be a word, a wildcard, a phrase, alternatives, or a query in CQL:

    \b
      "democra*"  "civil war"  "freedom|liberty"  "civil war | revolution"
      "[lemma='make'] [pos='DET']? [pos='ADJ']{0,2} [pos='NOUN']"

    With --dictionary, QUERY is the name of one of its groups.
    """
    show(model.open().concordance(query, context, **options), style)


@command
@flags.model
@click.argument("word")
@click.argument("other", required=False)
@flags.top(10, "collocates under each heading")
@flags_of(SketchOptions)
@flags.format
def sketch(model: ModelArgument, word: str, other: str | None, style: str, **options: Any) -> None:
    """List a word's objects, subjects, modifiers and more: its word sketch.

    With OTHER, show what the two words share and where they differ. Lemmas are used where the
    corpus has them, unless --layer word is given.
    """
    show(model.open().sketch(word, other, **options), style)


@command
@flags.model
@flags.top(20, "phrases")
@flags_of(Phrasing)
@click.option(
    "--save",
    metavar="FILE",
    help="Save all the phrases in this file, which `build --phrase-list` can read.",
)
@flags.overwrite
@flags.format
@flags.threads_and_memory
def phrases(
    model: ModelArgument,
    top: int | None,
    save: str | None,
    overwrite: bool,
    style: str,
    **options: Any,
) -> None:
    """Find expressions of two to five words."""
    check_top(top)
    found = model.open(verify=True).phrases(None, **options)
    if save:
        pmikit.PhraseList(found).save(save, overwrite=overwrite)
        say(f"Saved {plural(len(found), 'phrase')} in {save}.")
    show(found[:top], style)


@command
@flags.model
@click.argument("topics")
@flags_of(CoherenceOptions)
@flags.encoding
@flags.format
def coherence(model: ModelArgument, topics: str, style: str, **options: Any) -> None:
    """Score a topic model's word lists: NPMI, UCI, UMass and C_V.

    TOPICS is a file with one topic a line, most probable word first.
    """
    show(model.open().coherence(topics, **options), style)
