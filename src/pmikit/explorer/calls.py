"""A question as a call of the library. The same call is run, and written out to be cited."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from pmikit.core.shells import command_line, with_single_quotes
from pmikit.core.wording import TESTS, as_flag
from pmikit.queries.query import in_single_quotes

REPEATED = ("where", "against", "minus")  # other lists are written with commas
DOWNLOADED = "model.zip"
REFITTED = "refitted"


@dataclass(frozen=True)
class Origin:
    """How a user would open a model: its folder, its layer and its subcorpus.

    A model with no `path`, such as a teaching corpus, must be downloaded first.
    `can_rebuild` says that the page has the model's files, and can build it with other settings.
    """

    path: str | None = None
    layer: str | None = None
    where: tuple[str, ...] = ()
    can_rebuild: bool = field(default=False, kw_only=True)

    def narrowed(self, where: tuple[str, ...], layer: str | None) -> Origin:
        """Add some tests, and choose a layer."""
        return replace(self, layer=layer or self.layer, where=self.where + where)


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        listed = isinstance(value, tuple | list)
        values = (value if name in REPEATED else [",".join(value)]) if listed else [value]
        for text in map(str, values):
            if value is True:
                yield as_flag(name)
            elif not text or text.startswith("-"):  # Windows PowerShell drops an empty argument
                yield f"{as_flag(name)}={text}"
            else:
                yield from (as_flag(name), with_single_quotes(text) if name in TESTS else text)


def command(name: str, origin: Origin, arguments: list[str], options: Mapping[str, Any]) -> str:
    """Write a command for a shell."""
    own = {"layer": origin.layer, "where": origin.where, **options}
    flags = list(_flags({key: value for key, value in own.items() if value is not None}))
    queries = arguments if name == "search" else map(in_single_quotes, arguments)
    placed = [origin.path or DOWNLOADED, *queries]
    dashed = any(one.startswith("-") for one in placed)
    return command_line(
        ["pmikit", name, *([*flags, "--", *placed] if dashed else [*placed, *flags])]
    )


def written(arguments: list[Any], options: Mapping[str, Any]) -> str:
    """Write what goes between the brackets of a call."""
    named = {name: list(v) if isinstance(v, tuple) else v for name, v in options.items()}
    return ", ".join([*map(repr, arguments), *(f"{n}={value!r}" for n, value in named.items())])


def program(origin: Origin, *lines: str) -> str:
    """Write a script that opens a model as `model`, and goes on with some lines."""
    opened = f"pmikit.load({origin.path or DOWNLOADED!r})"
    if origin.layer:
        opened += f".layer({origin.layer!r})"
    if origin.where:
        opened += f".where({written(list(origin.where), {})})"
    return "\n".join(["import pmikit", f"model = {opened}", *lines])


def _cited(origin: Origin, command: str, python: str) -> dict[str, str]:
    needs = {} if origin.path else {"download": DOWNLOADED}
    return {"command": command, "python": python, **needs}


def cited_chart(
    origin: Origin, chart: str, words: list[str], options: Mapping[str, Any]
) -> dict[str, str]:
    """Return the command and the Python that save a chart, and say so."""
    function = "word_map" if chart == "map" else chart
    arguments = ", ".join(filter(None, ["model", written([words] if words else [], options)]))
    python = program(
        origin,
        f"chart = pmikit.plot.{function}({arguments})",
        f"pmikit.plot.save(chart, '{chart}.png', overwrite=False)",
        f"print('Saved {chart}.png.')",
    )
    return _cited(origin, command("plot", origin, [chart, *words], options), python)


def cited_refit(origin: Origin, options: Mapping[str, Any]) -> dict[str, str]:
    """Return the commands and the Python that make new vectors, and report on them."""
    embed = command("embed", origin, [], {**options, "output": REFITTED})
    diagnose = command("diagnose", Origin(REFITTED), [], {})
    python = program(origin, f"print(model.embed({written([], options)}).diagnose())")
    return _cited(origin, f"{embed}\n{diagnose}", python)


def given(**options: Any) -> dict[str, Any]:
    """Keep the options that are set."""
    return {name: v for name, v in options.items() if v is not None and v is not False and v != ()}


@dataclass(frozen=True)
class Call:
    """A method of `Model`, with its arguments. The command of the same name takes the same."""

    method: str
    arguments: list[str]
    options: dict[str, Any] = field(default_factory=dict)

    def run(self, model: Any) -> Any:
        """Return the result."""
        return getattr(model, self.method)(*self.arguments, **self.options)

    def cited(self, origin: Origin) -> dict[str, str]:
        """Return the command and the Python that print the result."""
        last = f"print(model.{self.method}({written(self.arguments, self.options)}))"
        typed = command(self.method, origin, self.arguments, self.options)
        return _cited(origin, typed, program(origin, last))
