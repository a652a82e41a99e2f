"""Name an option or a command as a message's reader knows it.

The same option is `min_count=` in Python, `--min-count` on the command line, and a labelled control
in the explorer. A message asks for the name as it is written, so no text is ever rewritten.
The explorer lacks some options, so advice to use one of those goes through `if_offered`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from pmikit.core.shells import quoted, with_single_quotes

# The flags that are not spelled as their keyword arguments are.
OTHER_FLAGS = {
    "format": "--from",
    "keep_corpus": "--no-corpus",
    "times": "--bootstrap",
    "vectors": "--no-vectors",
}
TESTS = ("where", "against")  # the options whose values are tests


@dataclass(frozen=True)
class Wording:
    """Python's names for things. Another front end overrides them."""

    def offers(self, name: str) -> bool:
        """Tell whether the reader can use an option or a command."""
        return True

    def option(self, name: str, value: object = None) -> str:
        """Name an option, and the value to give it, if there is one."""
        return f"{name}=" if value is None else f"{name}={value!r}"

    def advice(self, name: str, value: object = None) -> str:
        """Tell the reader to use an option."""
        return f"pass {self.option(name, value)}"

    def command(self, name: str) -> str:
        """Name a command."""
        return f"{'pmikit' if name in ('build', 'merge', 'evaluate') else 'model'}.{name}()"

    def question(self, name: str, arguments: Iterable[str], options: Mapping[str, object]) -> str:
        """Write a whole question, ready to be run."""
        given = [*map(repr, arguments), *(self.option(*option) for option in options.items())]
        return f"model.{name}({', '.join(given)})"


@dataclass(frozen=True)
class Flags(Wording):
    """The command line's names."""

    def option(self, name: str, value: object = None) -> str:
        """Name an option by its flag."""
        shown = as_flag(name)
        if value is None or isinstance(value, bool):
            return shown
        return f"{shown} {quoted(with_single_quotes(str(value)) if name in TESTS else str(value))}"

    def command(self, name: str) -> str:
        """Name a command."""
        return f"`pmikit {name}`"

    def question(self, name: str, arguments: Iterable[str], options: Mapping[str, object]) -> str:
        """Write a whole command, ready to be run."""
        flags = (self.option(*option) for option in options.items())
        return " ".join(["pmikit", name, "MODEL", *map(quoted, arguments), *flags])


@dataclass(frozen=True)
class Controls(Wording):
    """The explorer's names. `labels` has those of the options and commands that it offers.

    A key such as `layer=lemma` has the words for one value of an option.
    """

    labels: Mapping[str, str]

    def offers(self, name: str) -> bool:
        """Tell whether the page has a control or a view for an option or a command."""
        return name in self.labels

    def option(self, name: str, value: object = None) -> str:
        """Name an option by its label, or else say where it is to be found."""
        if f"{name}={value}" in self.labels:
            return self.labels[f"{name}={value}"]
        if (label := self.labels.get(name)) is None:
            return f"the command line's {Flags().option(name, value)}"
        return label if value is None or isinstance(value, bool) else f"{label} {value!r}"

    def advice(self, name: str, value: object = None) -> str:
        """Tell the reader what to do with a control."""
        if value is None or not self.offers(name):
            return f"use {self.option(name, value)}"
        label = self.labels[name]
        return f'tick "{label}"' if value is True else f"choose {value!r} as the {label}"

    def command(self, name: str) -> str:
        """Name the view that does a command's job, or else the command."""
        return self.labels.get(name) or f"the command {Flags().command(name)}"


_wording: ContextVar[Wording | None] = ContextVar("wording", default=None)


def current_wording() -> Wording:
    """Return the names of the front end that is running."""
    return _wording.get() or Wording()


@contextmanager
def worded_by(wording: Wording) -> Iterator[None]:
    """Use a front end's names in the messages of a block."""
    token = _wording.set(wording)
    try:
        yield
    finally:
        _wording.reset(token)


def as_flag(name: str) -> str:
    """Spell a keyword argument as its command-line flag."""
    return OTHER_FLAGS.get(name) or "--" + name.replace("_", "-")


def flag(name: str, value: object = None) -> str:
    """Name an option for the reader, with the value to give it, if there is one.

    >>> flag("min_count"), flag("window", "all"), flag("overwrite", True)
    ('min_count=', "window='all'", 'overwrite=True')
    >>> with worded_by(Flags()):
    ...     flag("min_count"), flag("window", "all"), flag("overwrite", True)
    ('--min-count', '--window all', '--overwrite')
    """
    return current_wording().option(name, value)


def advise(name: str, value: object = None) -> str:
    """Tell the reader to use an option, with the verb that suits it.

    >>> advise("unit", "file")
    "pass unit='file'"
    >>> with worded_by(Controls({"unit": "Unit", "no_header": "No header"})):
    ...     print(advise("unit", "file"), "or", advise("no_header", True))
    choose 'file' as the Unit or tick "No header"
    """
    return current_wording().advice(name, value)


def command_name(name: str) -> str:
    """Name a command, or the function that does its job, for the reader."""
    return current_wording().command(name)


def if_offered(name: str, advice: str, otherwise: str = "") -> str:
    """Give some advice only to a reader who has the option or command that it needs.

    >>> if_offered("dim", f"Raise {flag('dim')}.", "Add text.")
    'Raise dim=.'
    >>> with worded_by(Controls({"top": "Rows"})):
    ...     if_offered("dim", f"Raise {flag('dim')}.", "Add text.")
    'Add text.'
    """
    return advice if current_wording().offers(name) else otherwise


def citation(question: str, arguments: Iterable[str], options: Mapping[str, object]) -> str:
    """Write a question as its reader would put it: as a command, or as a call."""
    return current_wording().question(question, arguments, options)


def in_page() -> bool:
    """Tell whether the reader is using the explorer."""
    return isinstance(current_wording(), Controls)


def in_python() -> bool:
    """Tell whether the reader is a Python program's user."""
    return not isinstance(current_wording(), Flags | Controls)
