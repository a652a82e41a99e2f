"""The commands that ask about vectors."""

from __future__ import annotations

from typing import Any

import click

import pmikit
from pmikit.analysis.comparison.settings import Grouping
from pmikit.analysis.evaluation.gold_sets import EvaluationOptions
from pmikit.analysis.meaning.senses import SenseOptions
from pmikit.analysis.meaning.similarity import Similarity
from pmikit.analysis.search.hits import joined
from pmikit.analysis.search.searcher import SearchOptions
from pmikit.cli import flags
from pmikit.cli.flags import ModelArgument, command, flags_of
from pmikit.cli.output import show
from pmikit.core.errors import OptionError
from pmikit.core.wording import as_flag
from pmikit.io.files.file import one_file
from pmikit.vectors.nearest import one_word


@command
@flags.model
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--minus", multiple=True, metavar="WORD", help="Take this word's direction away.")
@flags.top(10, "neighbours")
@flags.space
@click.option("--distinct", is_flag=True, help="Leave out the other forms of the word's lemma.")
@click.option(
    "--fold-in", is_flag=True, help="Give an out-of-vocabulary word a vector from its contexts."
)
@click.option("--guess", is_flag=True, help="Give an unknown word a vector from its spelling.")
@click.option("--text", is_flag=True, help="Take WORD as a sentence or document.")
@click.option(
    "--bootstrap", type=int, metavar="N", help="Say how sure each neighbour is, from N resamples."
)
@click.option(
    "--keep", is_flag=True, help="Store the resamples in MODEL, so that later questions are quick."
)
@flags.format
@flags.threads_and_memory
def similar(
    model: ModelArgument,
    words: tuple[str, ...],
    minus: tuple[str, ...],
    top: int | None,
    space: str,
    distinct: bool,
    bootstrap: int | None,
    keep: bool,
    fold_in: bool,
    guess: bool,
    text: bool,
    style: str,
) -> None:
    """List the words that keep the same company as a word, or as several together.

    Put a phrase in quotes, as in "heart attack". MODEL may also be a word2vec or GloVe file.
    """
    of_model = {"space": space.lower() != "svd", "fold_in": fold_in}
    if keep and bootstrap is None:
        raise OptionError("--keep stores resamples. Say how many with --bootstrap.")
    if bootstrap is not None:
        word = one_word("--bootstrap", words, minus, of_model | {"guess": guess, "text": text})
        return show(_bootstrap(model, word, bootstrap, top, distinct, keep), style)
    needs_model = next((as_flag(name) for name, on in of_model.items() if on), None)
    opened = model.open_any(needs_model)
    asked: dict[str, Any] = {"minus": minus, "text": text, "guess": guess, "distinct": distinct}
    if needs_model:
        asked |= {"space": space, "fold_in": fold_in}
    return show(opened.similar(" ".join(words) if text else words, top, **asked), style)


def _bootstrap(
    model: ModelArgument, word: str, times: int, top: int | None, distinct: bool, keep: bool
) -> pmikit.Results[Any]:
    if keep:
        model.refuse_to_replace("--keep")
    opened = model.open_any("--bootstrap")
    assert isinstance(opened, pmikit.Model)
    if keep and opened.info().resamples < times:
        # A mistake should not wait for the resamples, nor should a phrase, which is refused.
        if word not in opened.vectors:
            opened.bootstrap(word, times)
        opened.similar(word, top)
        opened = opened.resampled(times)
        opened.save(model.path, overwrite=True)
    return opened.bootstrap(word, times, top=top, distinct=distinct)


@command
@flags.model
@click.argument("word")
@click.argument("other", metavar="WORD")
@flags.space
@click.option("--why", is_flag=True, help="Give the cosine's parts, and the shared contexts.")
@flags.top(10, "shared contexts")
@flags.format
def similarity(
    model: ModelArgument, word: str, other: str, space: str, why: bool, top: int | None, style: str
) -> None:
    """Give the cosine of two words, and say why they are alike."""
    space = space.lower()
    needs_model = "--why" if why else None if space == "svd" else "--space"
    opened = model.open_any(needs_model)
    if isinstance(opened, pmikit.Vectors):
        show(Similarity(word, other, space, opened.similarity(word, other)), style)
    elif why:
        result = opened.why_similar(word, other, top=top, space=space)
        assert result.shared_contexts is not None
        show(result.shared_contexts if style == "csv" else result, style)
    else:
        show(Similarity(word, other, space, opened.similarity(word, other, space=space)), style)


@command
@flags.model
@click.argument("word")
@flags.top(3, "lines of each sense")
@flags_of(SenseOptions)
@flags_of(Grouping)
@flags.format
def senses(model: ModelArgument, word: str, style: str, **options: Any) -> None:
    """Group a word's occurrences by their contexts, to show its senses.

    WORD may be a query, as for `concordance`. With --by, the shares in each group follow.
    """
    show(model.open().senses(word, **options), style)


@command
@flags.model
@click.argument("text", nargs=-1)
@click.option(
    "--queries", metavar="FILE", help="Instead of TEXT, search for each line of this file."
)
@flags.encoding
@flags.top(10, "passages")
@flags_of(SearchOptions)
@flags.format
@flags.threads_and_memory
def search(
    model: ModelArgument,
    text: tuple[str, ...],
    queries: str | None,
    encoding: str | None,
    style: str,
    **options: Any,
) -> None:
    """Find the passages that best answer a text, by its words and their meaning."""
    if bool(text) == (queries is not None):
        raise OptionError("give either a TEXT to search for, or a file of them with --queries.")
    if queries is None:
        return show(model.open().search(" ".join(text), **options), style)
    lines = [line.strip() for line in one_file(queries, encoding).lines() if line.strip()]
    if not lines:
        raise OptionError(f"{queries} has no queries. Write one on each line.")
    return show(joined(model.open().search(lines, **options)), style)


@command
@flags.model
@click.argument("a")
@click.argument("b")
@click.argument("c")
@click.option("--method", default="add", metavar="add|mul", help="3CosAdd (default) or 3CosMul.")
@flags.top(10, "answers")
@flags.format
def analogy(model: ModelArgument, a: str, b: str, c: str, style: str, **options: Any) -> None:
    """A is to B as C is to what?"""
    show(model.open_any().analogy(a, b, c, **options), style)


@command
@flags.model
@click.argument("words", nargs=-1, required=True, metavar="WORD...")
@click.option("--low", required=True, metavar="WORD,...", help="The seeds of the negative pole.")
@click.option("--high", required=True, metavar="WORD,...", help="The seeds of the positive pole.")
@click.option("--against", metavar="WORD,...", help="Test the WORDs against these, by the WEAT.")
@flags.format
def axis(
    model: ModelArgument,
    words: tuple[str, ...],
    low: str,
    high: str,
    against: str | None,
    style: str,
) -> None:
    """Place words between two poles, such as poor and rich.

    MODEL may also be a word2vec or GloVe file.
    """
    opened = model.open_any()
    if not against:
        return show(opened.axis(*words, low=low, high=high), style)
    test = opened.weat(words, against, low=low, high=high)
    return show(test.rows() if style == "csv" else test, style)


@command
@flags.model
@click.argument("gold", nargs=-1, required=True)
@flags_of(EvaluationOptions)
@flags.encoding
@flags.format
def evaluate(model: ModelArgument, gold: tuple[str, ...], style: str, **options: Any) -> None:
    """Score vectors on sets of rated pairs and of analogies.

    MODEL may also be a word2vec or GloVe file.
    """
    show(pmikit.evaluate(model.open_any(), *gold, **options), style)
