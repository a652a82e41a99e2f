"""The commands that look at a whole model, or hand it to another tool."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

import pmikit
from pmikit.analysis.collocations.ranking import Ranking
from pmikit.analysis.comparison.settings import ChangeOptions, Grouping, KeynessOptions, Sampling
from pmikit.cli import flags
from pmikit.cli.flags import ModelArgument, command, flags_of
from pmikit.cli.output import say, show
from pmikit.core.errors import OptionError
from pmikit.core.look import Look
from pmikit.core.options import Settings, names
from pmikit.core.wording import flag
from pmikit.exporters.export import FORMATS, NETWORK_PAIRS, format_for
from pmikit.io.lists.groups import word_groups
from pmikit.model.model import as_vectors, with_vectors
from pmikit.queries.query import Matching
from pmikit.scores.settings import Scoring

SCORE_FLAGS = ("alpha", "shift", "add", "base")
CHARTS: dict[str, tuple[str, ...]] = {  # and what each takes
    "heatmap": ("words", "contexts", "value", *SCORE_FLAGS),
    "scores": (),
    "split": (),
    "alpha": ("pairs",),
    "bias": (),
    "spectrum": (),
    "separation": ("groups",),
    "map": ("words", "groups"),
    "trend": ("words", "context", "dictionary", *Sampling.names(), *Matching.names()),
    "dispersion": ("words", "dictionary", *Sampling.names(), *Matching.names()),
    "keywords": ("against", "dictionary", "top", *KeynessOptions.names()),
    "collocates": ("words", "top", *Ranking.names(), *Grouping.names(), *Matching.names()),
    "change": ("words", "min_count", "shuffles", *Sampling.names()),
}
OF_ROWS = ("trend", "change", "keywords", "collocates")  # these draw what their question answers
TOP_IN_GROUPS = 10


def _others(group: type[Settings], *declared: str) -> tuple[str, ...]:
    return tuple(name for name in group.names() if name not in declared)


def _export_vectors(
    vectors: pmikit.Vectors,
    file: str,
    to: str | None,
    dtype: str | None,
    top: int | None,
    overwrite: bool,
) -> None:
    if to == "pmikit":
        vectors.save(file, dtype=dtype or "float32", overwrite=overwrite)
    else:
        format_for(file, to)  # a mistake should not wait for the neighbours
        pmikit.export(
            vectors.neighbors(10 if top is None else top), file, to=to, overwrite=overwrite
        )
    say(f"Saved {file}.")


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


@command
@flags.model
@click.option("--verify", is_flag=True, help="Check that the model's files are not damaged.")
@flags.format
def info(model: ModelArgument, verify: bool, style: str) -> None:
    """Show what a model holds, and its settings."""
    show(model.open(verify=verify).info(), style)


@command
@flags.model
@flags.groups
@click.option(
    "--alpha",
    metavar="A",
    help="Report what smoothing with this alpha does to the scores (default: the model's alpha).",
)
@click.option(
    "--refit",
    is_flag=True,
    help="With --groups, make vectors for each alpha, shift and power, even if the model is "
    "large and that is slow.",
)
@flags.encoding
@flags.format
@flags.threads_and_memory
def diagnose(model: ModelArgument, style: str, **options: Any) -> None:
    """Check a model's counts and scores, and whether each step helped."""
    show(model.open(verify=True).diagnose(**options), style)


@command
@flags.model
@click.argument("chart", type=click.Choice(list(CHARTS), case_sensitive=False), metavar="CHART")
@click.argument("words", nargs=-1, metavar="[WORD]...")
@click.option(
    "-o", "--output", metavar="FILE", help="A .png, .svg, .pdf or .html file (default: CHART.png)."
)
@flags.overwrite
@flags_of(Look)
@click.option(
    "--contexts", metavar="WORD,...", help="For heatmap: the columns (default: the same words)."
)
@click.option(
    "--value", metavar="count|pmi|ppmi", help="For heatmap: what the cells show (default: ppmi)."
)
@flags_of(Scoring, "For heatmap", ("alpha", "shift", "add"))
@flags_of(Scoring, "For heatmap and collocates", ("base",))
@click.option(
    "--context",
    metavar="WORD",
    help="For trend: draw the PMI of each WORD with this word, instead of its frequency.",
)
@click.option(
    "--top",
    type=int,
    metavar="N",
    help=f"For keywords and collocates: how many (default: 20, or {TOP_IN_GROUPS} with --by).",
)
@click.option(
    "--against",
    multiple=True,
    metavar="TEST",
    help="For keywords: the other side (default: the rest).",
)
@flags_of(Sampling, "For groups and documents")
@flags_of(Matching, "For queries")
@flags_of(
    ChangeOptions,
    "For keywords and change",
    ("min_count", "shuffles"),
    {"min_count": None, "shuffles": None},
)
@flags_of(
    KeynessOptions,
    "For keywords",
    _others(KeynessOptions, *Sampling.names(), "min_count", "shuffles", "encoding"),
)
@flags_of(Ranking, "For collocates", _others(Ranking, "base", "encoding"))
@flags.groups
@flags.dictionary
@flags.threads_and_memory
def plot(
    model: ModelArgument,
    chart: str,
    words: tuple[str, ...],
    output: str | None,
    overwrite: bool,
    encoding: str | None,
    **options: Any,
) -> None:
    """Draw a chart.

    \b
      heatmap     the score of each pair among some WORDs
      scores      how the scores of all pairs are distributed
      split       how many pairs are above chance, below chance, or never seen
      alpha       how alpha changes the scores of some pairs, each given as WORD/CONTEXT
      bias        how scores depend on counts, since PMI favours rare pairs
      spectrum    how much each dimension of the vectors adds
      separation  how well counts, scores and vectors each keep the --groups apart
      map         some WORDs, or the --groups, in two dimensions
      trend       the frequency of some WORDs in each group of --by
      change      how one WORD's collocates changed over the groups of --by
      dispersion  where some WORDs stand in each document
      keywords    what marks the --where subcorpus, or each group of --by, with intervals
      collocates  the collocates of one WORD, with intervals
    """  # noqa: D301
    from pmikit import plot as charts

    look = Look.of({name: options.pop(name) for name in Look.names()}).record()
    options["against"] = options["against"] or None
    given = _given({**options, "pairs" if chart == "alpha" else "words": words or None})
    if extra := [name for name in given if name not in CHARTS[chart]]:
        what = "words" if extra[0] == "words" else flag(extra[0])
        raise OptionError(f"the {chart} chart takes no {what}. Leave that out.")
    if chart == "separation" and "groups" not in given:
        raise OptionError("the separation chart needs groups of words. Pass --groups FILE.")
    if chart in ("change", "collocates") and len(words) != 1:
        raise OptionError(f"the {chart} chart follows one word. Name it.")
    if encoding and (chart == "collocates" or "dictionary" in given):
        given["encoding"] = encoding
    if "top" in CHARTS[chart] and "by" in given:
        given.setdefault("top", TOP_IN_GROUPS)
    for name in {"words", "contexts"} & set(given):
        given[name] = names(name, given[name])
    if "groups" in given:
        given["groups"] = word_groups(given["groups"], encoding)
    draw = getattr(charts, "word_map" if chart == "map" else chart)
    path = output or f"{chart}.png"
    drawn: list[Any] = [model.open()]
    if chart in OF_ROWS:
        given.pop("words", None)
        drawn, given = [getattr(drawn[0], chart)(*words, **given)], {}
    elif chart == "dispersion":
        given.pop("words", None)
        drawn += words
    charts.save(draw(*drawn, **given, **look), path, overwrite=overwrite)
    say(f"Saved {path}.")


@command
@flags.model_argument(required=False)
@click.option(
    "--library",
    metavar="FOLDER",
    help="Where the page keeps your corpora (default: a private folder in your data directory).",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8350,
    metavar="N",
    help="The port to listen on; 0 takes any free one (default: 8350).",
)
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    help="Where to listen (default: 127.0.0.1, this machine only).",
)
@click.option(
    "--allow-host",
    multiple=True,
    metavar="NAME",
    help="Let browsers reach the page by this host name too. Repeatable.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
def explore(
    model: ModelArgument | None,
    library: str | None,
    port: int,
    host: str,
    allow_host: tuple[str, ...],
    no_browser: bool,
) -> None:
    """Explore a model in your browser. With no MODEL, open your files or your library."""
    from pmikit.explorer.calls import Origin
    from pmikit.explorer.library import Library
    from pmikit.explorer.serve import serve

    opened = origin = None
    if model is not None:
        if Path(model.path).is_dir() and Library(model.path).entries():
            raise OptionError(f"{model.path} is a library of corpora. Name it with --library.")
        opened = {Path(model.path).resolve().name: with_vectors(model.open(verify=True))}
        origin = Origin(model.path, model.layer, model.where)
    serve(
        opened,
        host,
        port,
        allow_host,
        origin=origin,
        library=library,
        announce=say,
        open_browser=not no_browser,
    )


@command
@flags.model
@click.argument("file")
@click.option(
    "--to",
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}, or pmikit for a folder of vectors (default: by the "
    "extension).",
)
@click.option(
    "--what",
    type=click.Choice(
        ["vectors", "neighbors", "counts", "pmi", "ppmi", "scores"], case_sensitive=False
    ),
    help="What to write. pmi and ppmi are computed from the counts; scores are those that the "
    "vectors were made from (default: vectors, or counts if the format cannot hold vectors).",
)
@click.option(
    "--dtype",
    metavar="float32|float16|int8",
    help="With --to pmikit: how precisely each number is stored.",
)
@flags.overwrite
@flags_of(Scoring, "For pmi and ppmi", SCORE_FLAGS)
@click.option(
    "--word",
    cls=flags.Flag,
    heading="For graphml",
    multiple=True,
    metavar="WORD",
    help="Start the network from this word (default: take the strongest pairs). Repeatable.",
)
@click.option(
    "--depth",
    cls=flags.Flag,
    heading="For graphml",
    type=int,
    metavar="N",
    help="How many steps the network reaches from each --word (default: 2).",
)
@click.option(
    "--top",
    cls=flags.Flag,
    heading="For graphml",
    type=int,
    metavar="N",
    help="How many collocates each word gets (default: 8). Without --word, how many pairs "
    f"(default: {NETWORK_PAIRS}). With --what neighbors, how many neighbours (default: 10).",
)
@flags_of(
    Ranking,
    "For graphml",
    ("measure", "min_pair_count", "stopwords", "encoding"),
    {"min_pair_count": None},
)
@flags.threads_and_memory
def export(
    model: ModelArgument,
    file: str,
    to: str | None,
    what: str | None,
    dtype: str | None,
    overwrite: bool,
    word: tuple[str, ...],
    **options: Any,
) -> None:
    """Write vectors, counts, scores or a network for another tool."""
    scoring = Scoring.pick({name: options.pop(name) for name in SCORE_FLAGS})
    if scoring and what not in ("pmi", "ppmi"):
        raise OptionError(
            f"{flag(next(iter(scoring)))} applies to --what pmi or ppmi. Pass one of those."
        )
    if dtype and to != "pmikit":
        raise OptionError("--dtype applies to a folder of vectors. Pass --to pmikit.")
    if to == "pmikit" or what == "neighbors":
        top = options.pop("top") if what == "neighbors" else None
        if extra := _given({"word": word or None, **options}):
            raise OptionError(f"{flag(next(iter(extra)))} is for collocates. Leave it out.")
        if to == "pmikit" and what not in (None, "vectors"):
            raise OptionError("--to pmikit holds vectors. Leave out --what.")
        return _export_vectors(as_vectors(model.open_any()), file, to, dtype, top, overwrite)
    network = _given({"word": word or None, **options})
    graph = format_for(file, to) == "graphml"
    if network and not graph:
        raise OptionError(f"{flag(next(iter(network)))} applies to graphml. Leave it out.")
    if "depth" in network and not word:
        raise OptionError("--depth counts steps from a word. Pass --word too.")
    value: Any = model.open(verify=True)
    if what in ("pmi", "ppmi"):
        value = getattr(pmikit, what)(value.counts, **scoring)
    elif what:
        value = getattr(value, what)
    elif word:
        value = value.network(*network.pop("word"), **network)
    elif graph:
        value = value.pairs(**{"top": NETWORK_PAIRS, **network})
    written = pmikit.export(value, file, to=to, overwrite=overwrite)
    say(f"Saved {', '.join(map(str, written))}.")
