"""Turn groups of settings into flags, and declare the flags that many commands share."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Mapping
from typing import Any

import click

import pmikit
from pmikit.core.errors import OptionError
from pmikit.core.options import Settings, cells, names, several, switch
from pmikit.core.wording import as_flag
from pmikit.io.outputs import sparing
from pmikit.model.model import only_vectors
from pmikit.runtime.workspace import Resources, in_workspace

Decorator = Callable[[Any], Any]
OUTPUTS = ("output", "file", "save")  # the parameters that name what a command writes


class Flag(click.Option):
    """An option that is listed under a heading."""

    def __init__(self, *args: Any, heading: str = "Options", **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.heading = heading


class Command(click.Command):
    """A command whose help groups its options, and that never writes over what it reads."""

    headings: Mapping[str, str] = {}  # see `under_headings`

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command. Any other argument that names a file is taken for an input."""
        choices = [p.name for p in self.params if isinstance(p.type, click.Choice)]
        skipped = {*OUTPUTS, *choices, "to"}
        given = [value for name, value in ctx.params.items() if name not in skipped]
        values = [one for value in given for one in (value if type(value) is tuple else [value])]
        paths = [value.path if isinstance(value, ModelArgument) else value for value in values]
        with sparing(path for path in paths if isinstance(path, str)):
            return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """List the options under their headings."""
        headed: dict[str, list[tuple[str, str]]] = {"Options": []}
        places = {name: place for place, name in enumerate(self.headings)}
        for parameter in sorted(
            self.get_params(ctx), key=lambda one: places.get(str(one.name), len(places))
        ):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                heading = getattr(parameter, "heading", "Options")
                heading = self.headings.get(str(parameter.name), heading)
                headed.setdefault(heading, []).append(record)
        for heading, records in headed.items():
            with formatter.section(heading):
                formatter.write_dl(records)


def command(function: Callable[..., None]) -> Command:
    """Declare a subcommand."""
    return click.command(cls=Command)(function)


def under_headings(headings: Mapping[str, str]) -> Callable[[Command], Command]:
    """Put some of a command's options first in its help: a heading, and their names in order."""

    def arrange(declared: Command) -> Command:
        declared.headings = {
            name: heading for heading, listed in headings.items() for name in listed.split()
        }
        return declared

    return arrange


def together(*decorators: Decorator) -> Decorator:
    """Apply several decorators, keeping their order in the help."""

    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def flags_of(
    group: type[Settings],
    heading: str = "Options",
    only: tuple[str, ...] | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Decorator:
    """Make a flag of each field. One that is not given reaches the command as None.

    `defaults` replaces, in the help, the defaults that a command does not use.
    """
    decorators = []
    for field in dataclasses.fields(group):
        if only is not None and field.name not in only:
            continue
        about, default = field.metadata, (defaults or {}).get(field.name, field.default)
        help = about["help"]
        if default is not None and default is not False and not isinstance(default, tuple):
            shown = f"{default:g}" if isinstance(default, float) else default
            help = f"{help.removesuffix('.')} (default: {shown})."
        kind: dict[str, Any] = {"metavar": about["metavar"]}
        if about["check"] is switch:
            kind = {"is_flag": True, "callback": _unset_is_none}
        elif about["metavar"].startswith("NAME,..."):
            kind |= {"multiple": True, "callback": _split_at_commas}
        elif about["check"] in (several, names) or "=" in about["metavar"]:
            kind |= {"multiple": True, "callback": _unset_is_none}
        name = as_flag(field.name)
        decorators.append(
            click.option(name, field.name, cls=Flag, heading=heading, help=help, **kind)
        )
    return together(*decorators)


def _split_at_commas(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
    return [name for text in value for name in cells(text)] if value else None


def _unset_is_none(context: click.Context, parameter: click.Parameter, value: Any) -> Any:
    return value or None


def top(default: int, what: str = "rows") -> Decorator:
    """Declare `--top` and `--all`. The command gets `top`, which is None for all."""

    def choose(context: click.Context, parameter: click.Parameter, value: int) -> int | None:
        return None if context.meta.get("all") else value

    return together(
        click.option(
            "--top",
            type=int,
            default=default,
            metavar="N",
            callback=choose,
            help=f"How many {what} to show (default: {default}).",
        ),
        click.option(
            "--all",
            is_flag=True,
            is_eager=True,
            expose_value=False,
            callback=_remember,
            help=f"Show all the {what}.",
        ),
    )


@dataclasses.dataclass(frozen=True)
class ModelArgument:
    """The MODEL of a command, its `--where` tests and its `--layer`."""

    path: str
    where: tuple[str, ...] = ()
    layer: str | None = None

    def open(self, *, verify: bool = False) -> pmikit.Model:
        """Return the model or the subcorpus."""
        return pmikit.load(self.path, verify=verify).layer(self.layer).where(self.where)

    def open_any(self, needs_model: str | None = None) -> pmikit.Model | pmikit.Vectors:
        """Open a model or a file of vectors. `needs_model` is a flag that a file cannot serve."""
        if not only_vectors(self.path):
            return self.open()
        if needs := needs_model or (self.where and "--where") or (self.layer and "--layer"):
            raise OptionError(f"{needs} needs a model, and {self.path} is only vectors. Name one.")
        return pmikit.load_vectors(self.path)

    def refuse_to_replace(self, what: str) -> None:
        """Keep a subcorpus or another layer from being saved over the whole model."""
        if self.where or self.layer:
            part, how = ("subcorpus", "--where TEST") if self.where else ("layer", "--layer NAME")
            raise OptionError(
                f"{what} would replace {self.path} with the {part}. Save that apart first, with "
                f"`pmikit embed {how} -o MODEL`."
            )


def _remember(context: click.Context, parameter: click.Parameter, value: Any) -> None:
    context.meta[str(parameter.name)] = value


def _with_tests(context: click.Context, parameter: click.Parameter, path: str | None) -> Any:
    where, layer = context.meta["where"], context.meta["layer"]
    return None if path is None else ModelArgument(path, where, layer)


def model_argument(name: str = "model", *, required: bool = True) -> Decorator:
    """Declare a MODEL, `--where` and `--layer`. The command gets a `ModelArgument`."""
    return together(
        click.argument(name, required=required, callback=_with_tests),
        click.option(
            "--where",
            multiple=True,
            metavar="TEST",
            is_eager=True,
            expose_value=False,
            callback=_remember,
            help='Use only the texts that pass this test, such as "year>=1950". Repeatable.',
        ),
        click.option(
            "--layer",
            metavar="word|lemma|pos",
            is_eager=True,
            expose_value=False,
            callback=_remember,
            help="In tagged text, count words, lemmas or parts of speech (default: what the "
            "model was built with).",
        ),
    )


model = model_argument()
format = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    help="How to write the result (default: table).",
)
encoding = click.option(
    "--encoding", metavar="NAME", help="The encoding of the files (default: utf-8)."
)
groups = click.option(
    "--groups",
    metavar="FILE",
    help="A file of words that belong together, one group on each line, as in `fruit: apple pear "
    "plum`.",
)
dictionary = together(
    click.option(
        "--dictionary",
        metavar="FILE",
        help="A file of named groups of queries, one group on each line, as in `war: army, "
        "soldier*, civil war`. Each group is counted as one word.",
    ),
    encoding,
)
overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace the output if it already exists."
)
space = click.option(
    "--space",
    default="svd",
    metavar="svd|ppmi|counts",
    help="Compare words by their vectors (svd, the default), or by their PPMI scores or counts "
    "with each context.",
)
machine = flags_of(Resources, "Resources")


def threads_and_memory(function: Callable[..., None]) -> Any:
    """Declare `--threads`, `--memory` and `--scratch`, and run the command within them."""
    limits = "threads", "memory", "scratch"

    @functools.wraps(function)
    def within(**options: Any) -> None:
        with in_workspace(**{name: options.pop(name) for name in limits}):
            function(**options)

    return flags_of(Resources, "Resources", limits)(within)
