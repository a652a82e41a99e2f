"""The shape of the project: which way imports run, and that the reference is complete."""

import ast
import re
from pathlib import Path

import click
import pytest

import pmikit
from pmikit.cli.main import pmikit as command_line

PACKAGE = Path(pmikit.__file__).parent
DOCS = Path(__file__).parent.parent / "docs"
LAYERS = [
    "errors limits options arrays labels display results",
    "runtime",
    "readers",
    "corpus",
    "counts examples",
    "scores",
    "vectors",
    "collocations semantics diagnostics",
    "phrases",
    "model",
    "exporters plot sklearn",
    "explorer cli __main__ __init__",
]
DEPTHS = {name: depth for depth, layer in enumerate(LAYERS) for name in layer.split()}


def test_imports_run_one_way():
    backward = []
    for path in PACKAGE.rglob("*.py"):
        home = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("pmikit."):
                used = node.module.split(".")[1]
                backward += [f"{path.name} imports {node.module}"] * (DEPTHS[used] > DEPTHS[home])
    assert backward == []


def named_in(page):
    return set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", (DOCS / page).read_text()))))


def test_the_reference_lists_all_that_is_public():
    methods = [name for name in vars(pmikit.Model) if not name.startswith("_")]
    public = {*pmikit.__all__, *methods, *pmikit.plot.__all__, *pmikit.sklearn.__all__}
    assert public - named_in("python.md") == set()


@pytest.mark.parametrize("name", pmikit.__all__)
def test_each_public_name_loads_and_is_documented(name):
    assert getattr(pmikit, name).__doc__


def test_every_command_is_listed():
    assert set(command_line.list_commands(click.Context(command_line))) <= named_in("cli.md")
