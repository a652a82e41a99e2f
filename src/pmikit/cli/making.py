"""The commands that make a model."""

from __future__ import annotations

import os
import time
from typing import Any

import click

import pmikit
from pmikit.cli import arguments, flags
from pmikit.cli.flags import Flag, ModelArgument, command, flags_of
from pmikit.cli.output import say, show
from pmikit.core.errors import OptionError
from pmikit.core.shells import quoted
from pmikit.corpus.reading.accounting import summed_up_later
from pmikit.counts.settings import Counting
from pmikit.fit.settings import Embedding
from pmikit.io.settings import UPDATE_OPTIONS, Reading
from pmikit.io.store import check_target
from pmikit.model import recipe, summary
from pmikit.model.parts import parts_account
from pmikit.model.stages import parts_of
from pmikit.runtime.omissions import Omission
from pmikit.runtime.report import plural
from pmikit.runtime.workspace import Resources, in_workspace
from pmikit.scores.settings import Scoring

RECIPE = "Vector recipe"
_THE_RECIPES = dict.fromkeys(recipe.RECIPE_OPTIONS)
_EMBEDDING = tuple(name for name in Embedding.names() if name != "center")
_COUNTING = tuple(name for name in Counting.names() if name != "weighting")

output = click.option(
    "-o", "--output", required=True, metavar="MODEL", help="The folder to save the model in."
)
no_vectors = click.option(
    "--no-vectors",
    is_flag=True,
    help="Make no word vectors. This is quicker, and enough for collocates, keywords and "
    "concordances.",
)


def recipe_flags(*window: str) -> flags.Decorator:
    """Declare the options of the vector recipe."""
    return flags.together(
        flags_of(recipe.RecipeChoice, RECIPE),
        flags_of(Counting, RECIPE, window, _THE_RECIPES),
        flags_of(Scoring, RECIPE, recipe.SCORE_OPTIONS, _THE_RECIPES),
        flags_of(Embedding, RECIPE, _EMBEDDING, {**_THE_RECIPES, "seed": 0}),
        click.option(
            "--center/--no-center",
            cls=Flag,
            heading=RECIPE,
            default=None,
            help=Embedding.__dataclass_fields__["center"].metadata["help"],
        ),
    )


def _sum_up(model: pmikit.Model, verb: str, omissions: list[Omission] | None = None) -> None:
    """Say what a model has read. `omissions` replaces its own, which may name no files."""
    parts = parts_of(model)
    if account := parts_account(parts):
        say(summary.of_text(account, verb, (parts.reading or {}).get("format")))
        if omissions := account.omissions if omissions is None else omissions:
            say(summary.of_omissions(omissions))


def _saved(model: pmikit.Model, path: str, began: float) -> None:
    info = model.info()
    sizes = [plural(info.tokens, "token")] if info.tokens else []
    words = model.vectors.words if info.dim else model.counts.words
    sizes.append(plural(len(words), "word"))
    if info.contexts != info.words:
        sizes.append(plural(info.contexts, "context"))
    if info.dim:
        sizes.append(plural(info.dim, "dimension"))
    say(f"Saved {path}: {', '.join(sizes)}, in {time.monotonic() - began:.1f} s.")
    word, name = quoted(words[min(len(words) // 10, 150)]), quoted(path)
    if info.counting and info.counting["by"]:
        say(f"Next: pmikit pairs {name} --each --top 5")
    elif info.dim:
        say(f"Next: pmikit collocates {name} {word}, or pmikit similar {name} {word}")
    else:
        say(f"Next: pmikit {'collocates' if info.total else 'concordance'} {name} {word}")


@flags.under_headings(
    {
        "Options": "output overwrite preview column unit language "
        "stopwords min_count window "
        "no_vectors help",
        "Files": "format encoding path_columns metadata where drop_duplicates keep_boilerplate "
        "no_corpus style",
        "Tables": "keep_columns delimiter no_header sheet skip_malformed basket_column",
        "Words and phrases": "keep_case tokenizer pattern phrases phrase_list",
        "Lemmas and parts of speech": "lemmas lemma_list tagger pos mark_pos attributes",
    }
)
@command
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--output", metavar="MODEL", help="The folder to save the model in.")
@click.option(
    "--preview",
    is_flag=True,
    help="Show what would be read and how, and build nothing. This needs no -o.",
)
@click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    help="How to write the preview (default: table).",
)
@flags.overwrite
@no_vectors
@click.option(
    "--no-corpus",
    is_flag=True,
    help="Do not store the text in the model. It is smaller, but has no concordances or "
    "subcorpora.",
)
@click.option(
    "--phrases", is_flag=True, help="Find phrases and count each as one word, such as new_york."
)
@click.option("--phrase-list", metavar="FILE", help="Count each phrase in this file as one word.")
@flags_of(Reading, "Reading")
@flags_of(Counting, "Counting", _COUNTING, {"min_count": 5})
@recipe_flags("weighting")
@flags.machine
def build(
    inputs: tuple[str, ...],
    preview: bool,
    style: str | None,
    no_vectors: bool,
    no_corpus: bool,
    phrases: bool,
    phrase_list: str | None,
    **options: Any,
) -> None:
    """Make a model from text or from a table of counts.

    An INPUT is a file, a folder, a pattern such as "texts/*.txt", or - for standard input. Files
    may be compressed. For example:

    \b
      pmikit build letters/ -o letters
      pmikit build speeches.csv --column text -o speeches

    Only -o is required, and the first ten options cover most needs.
    """  # noqa: D301
    if phrases and phrase_list:
        raise OptionError("--phrases and --phrase-list each say what to join. Give only one.")
    if preview:
        with in_workspace(**Resources.pick(options)):
            seen = pmikit.preview(
                arguments.inputs(inputs), stopwords=options["stopwords"], **Reading.pick(options)
            )
        show(seen, style or "table")
        return
    if style:
        raise OptionError("--format is for --preview. To name the input's format, pass --from.")
    if options["output"] is None:
        raise OptionError("missing option '-o'. Name a folder for the model, or pass --preview.")
    began = time.monotonic()
    with summed_up_later() as omissions:
        model = pmikit.build(
            arguments.inputs(inputs),
            vectors=not no_vectors,
            keep_corpus=not no_corpus,
            phrases=phrase_list or phrases,
            **options,
        )
    _sum_up(model, "Read", omissions if no_corpus else None)
    _saved(model, options["output"], began)


@command
@flags.model
@click.option("-o", "--output", metavar="MODEL", help="Save here, and leave MODEL as it is.")
@flags.overwrite
@recipe_flags(*recipe.WINDOW_OPTIONS)
@click.option(
    "--keep-gaps",
    cls=Flag,
    heading=RECIPE,
    is_flag=True,
    help="Undo --close-gaps: rare words and stop words take up room in the window again.",
)
@click.option(
    "--align-to", metavar="MODEL", help="Rotate the vectors to match those of this model or file."
)
@flags.machine
def embed(
    model: ModelArgument, output: str | None, overwrite: bool, keep_gaps: bool, **options: Any
) -> None:
    """Make new vectors, without reading the text again.

    Settings that are not given stay as the model has them.
    """
    if keep_gaps:
        if options["close_gaps"]:
            raise OptionError("--keep-gaps undoes --close-gaps. Give only one.")
        options["close_gaps"] = False
    if output is None:
        model.refuse_to_replace("without -o, this")
    began, overwrite, output = time.monotonic(), overwrite or output is None, output or model.path
    opened = model.open(verify=True)
    check_target(output, overwrite=overwrite)
    embedded = opened.embed(**options)
    embedded.save(output, overwrite=overwrite)
    _saved(embedded, output, began)


@command
@click.argument("path", metavar="MODEL")
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option("-o", "--output", metavar="MODEL", help="Save here, and leave MODEL as it is.")
@flags.overwrite
@flags_of(Reading, "Reading", tuple(name for name in UPDATE_OPTIONS if name != "tokenizer"))
@flags.machine
def update(
    path: str, inputs: tuple[str, ...], output: str | None, overwrite: bool, **options: Any
) -> None:
    """Add text to a model. The new vectors can be compared with the old ones.

    The new text is split into words as the old was, and taken from the same columns. Text that the
    model already holds is not added again.
    """
    model, began = ModelArgument(path), time.monotonic()
    opened, overwrite, output = model.open(verify=True), overwrite or output is None, output or path
    check_target(output, overwrite=overwrite)
    updated = opened.update(arguments.inputs(inputs), **options)
    if updated is opened and os.path.realpath(output) == os.path.realpath(path):
        return
    updated.save(output, overwrite=overwrite)
    _sum_up(updated, "The model now holds", [])
    _saved(updated, output, began)


@command
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@output
@flags.overwrite
@no_vectors
@recipe_flags(*recipe.WINDOW_OPTIONS)
@flags.machine
def merge(
    models: tuple[str, ...], output: str, overwrite: bool, no_vectors: bool, **options: Any
) -> None:
    """Join several models into one, as if it was built from all their text."""
    began = time.monotonic()
    check_target(output, overwrite=overwrite)
    merged = pmikit.merge(
        arguments.models(models), vectors=False if no_vectors else None, **options
    )
    merged.save(output, overwrite=overwrite)
    _sum_up(merged, "The model holds", [])
    _saved(merged, output, began)


@command
@flags.model
@click.argument("gold", nargs=-1)
@flags.groups
@click.option(
    "--seed",
    type=int,
    default=0,
    metavar="N",
    help="The seed that splits the test data: one half chooses the settings, and the other "
    "checks them (default: 0).",
)
@click.option(
    "--apply",
    is_flag=True,
    help="Make MODEL's vectors again with the best settings, and save them.",
)
@flags.encoding
@flags.format
@flags.machine
def tune(
    model: ModelArgument, gold: tuple[str, ...], apply: bool, style: str, **options: Any
) -> None:
    """Find the vector settings that do best on your own test data.

    A GOLD file holds word pairs with ratings of their similarity, or analogies.
    """
    if apply:
        model.refuse_to_replace("--apply")
    opened = model.open(verify=True)
    tuning = pmikit.tune(opened, *gold, **options)
    show(tuning.trials if style == "csv" else tuning, style)
    if apply and (tuning.options or not opened.info().dim):
        began = time.monotonic()
        embedded = opened.embed(**tuning.options, **Resources.pick(options))
        embedded.save(model.path, overwrite=True)
        _saved(embedded, model.path, began)


@command
@click.option("-o", "--output", metavar="MODEL", help="Keep the model in this folder.")
@flags.overwrite
def demo(output: str | None, overwrite: bool) -> None:
    """Build from Python's own documentation, and show some results."""
    began = time.monotonic()
    model = pmikit.build(pmikit.examples.python_docs(), dim=100, output=output, overwrite=overwrite)
    print(
        f"Read {model.corpus.token_count:,} tokens of Python's documentation and made vectors for "
        f"{len(model.vectors):,} words, in {time.monotonic() - began:.1f} s."
    )
    print("\nWords that keep the same company:")
    for word in ("socket", "thread", "directory", "integer"):
        if word in model.vectors:
            print(f"  {word:11}{', '.join(row.word for row in model.similar(word, 7))}")
    print(f"\nOne pair, explained:\n\n{model.explain('working', 'directory')}")
    name = quoted(output or "pydocs")
    steps = [] if output else [(f"demo -o {name}", "keep this model")]
    steps += [
        (f"collocates {name} thread", "the words that occur beside it"),
        (f"concordance {name} working directory", "the lines behind the score above"),
        ("build your-text.txt -o mine", "a model of your own text"),
    ]
    print("\nTry next:", *(f"  pmikit {step:40}# {why}" for step, why in steps), sep="\n")
