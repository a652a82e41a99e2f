"""Declare which options a public function takes, and refuse any other."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar, cast

from pmikit.core.errors import PmikitError
from pmikit.core.open_files import refuse_if_out_of_files
from pmikit.core.options import OptionSpec, Settings, refuse_unknown

Function = TypeVar("Function", bound=Callable[..., Any])


def public(*groups: type[Settings] | Iterable[OptionSpec]) -> Callable[[Function], Function]:
    """Declare a public function, and the groups of options that its `**options` stand for.

    `help` shows them in the signature and under "Other Parameters". For type checkers,
    `scripts/write_option_types.py` writes them into the class that `**options` is annotated with.
    Values are checked where they are used, by `options.whole` and the like.
    """

    def declare(function: Function) -> Function:
        signature = inspect.signature(function)
        own = {n: p for n, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
        specs: dict[str, OptionSpec] = {}
        for group in groups:
            for spec in group.specs() if isinstance(group, type) else group:
                if spec.name not in own:
                    specs.setdefault(spec.name, spec)
        known = [n for n, p in own.items() if p.kind is not p.VAR_POSITIONAL and n != "self"]
        known += specs

        @functools.wraps(function)
        def checked(*arguments: Any, **named: Any) -> Any:
            refuse_unknown(named, known)
            try:
                return function(*arguments, **named)
            except Exception as error:
                refuse_if_out_of_files(error)
                if isinstance(error, PmikitError):
                    raise
                # The likely cause is a damaged file, which a model can name.
                for argument in arguments:
                    if find_damage := getattr(argument, "_find_damage", None):
                        find_damage()
                raise

        parameters = [*own.values(), *map(_parameter, specs.values())]
        vars(checked).update(__signature__=signature.replace(parameters=parameters), specs=specs)
        if specs:
            checked.__doc__ = f"{inspect.getdoc(function)}\n\n{_section(specs.values())}"
        return cast(Function, checked)

    return declare


def _parameter(spec: OptionSpec) -> inspect.Parameter:
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(spec.name, kind, default=spec.default, annotation=spec.accepts)


def _section(specs: Iterable[OptionSpec]) -> str:
    entries = (f"{s.name} : {s.accepts}, default={s.default!r}\n    {s.help}\n" for s in specs)
    return "Other Parameters\n----------------\n" + "".join(entries)
