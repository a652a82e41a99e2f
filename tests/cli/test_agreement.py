"""A command and its method take the same arguments, with the same defaults."""

import inspect
import re

import click
import pytest

import pmikit
from pmikit.cli.main import pmikit as command_line
from pmikit.runtime.workspace import Resources

CONTEXT = click.Context(command_line)
COMMANDS = {
    name: command_line.get_command(CONTEXT, name) for name in command_line.list_commands(CONTEXT)
}
FUNCTIONS = {
    name: getattr(pmikit.Model, name, None) or getattr(pmikit, name)
    for name in COMMANDS
    if name not in ("demo", "plot", "explore", "export", "compare")  # each calls several, or none
}
# Python has the model in hand, prints nothing, and saves with `save`.
OF_THE_SHELL = {"model", "style", "all", "output", "overwrite", *Resources.names()}
# The other differences: what only the command has, and what only Python has.
APART = {
    "build": ("inputs preview no_vectors no_corpus phrase_list", "source vectors keep_corpus"),
    "embed": ("where layer keep_gaps", ""),
    "update": ("path inputs", "source tokenizer"),
    "merge": ("no_vectors", "vectors"),
    "tune": ("where layer apply", ""),
    "phrases": ("save", ""),
    "similar": ("words bootstrap keep", "word"),
    "similarity": ("why top", ""),
    "search": ("queries encoding", ""),
    "axis": ("against", ""),
    "evaluate": ("where layer", "source"),
    "info": ("verify", ""),
}


def parameters(name):
    found = inspect.signature(FUNCTIONS[name]).parameters
    return {key: parameter for key, parameter in found.items() if key != "self"}


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_names_are_the_same(name):
    flags = {parameter.name for parameter in COMMANDS[name].params} - OF_THE_SHELL
    keywords = set(parameters(name)) - OF_THE_SHELL
    expected = [set(names.split()) for names in APART.get(name, ("", ""))]
    assert [flags - keywords, keywords - flags] == expected


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_defaults_are_the_same(name):
    keywords = parameters(name)
    for option in COMMANDS[name].params:
        if isinstance(option, click.Option) and option.name in keywords and not option.is_flag:
            default = keywords[option.name].default
            if isinstance(option.default, int | str):
                assert option.default == default, option.name
            if (said := re.search(r"\(default: ([\d.]+)\)", option.help)) and default is not None:
                assert float(said[1]) == default, option.name


@pytest.mark.parametrize("name", ["words", "collocates", "concordance"])
def test_a_query_is_called_a_query(name):
    assert next(iter(parameters(name))) == "query"


def test_the_help_of_build_starts_with_ten_options(cli):
    first = cli("build", "--help").out.partition("Options:\n")[2].partition("\n\n")[0]
    flags = re.findall(r"^  (?:-\w, )?(--[\w-]+)", first, re.MULTILINE)
    assert (flags[0], len(flags), flags[-1]) == ("--output", 11, "--help")


@pytest.mark.parametrize("name", COMMANDS)
def test_a_heading_lists_only_options_that_exist(name):
    assert set(COMMANDS[name].headings) <= {"help", *(p.name for p in COMMANDS[name].params)}
