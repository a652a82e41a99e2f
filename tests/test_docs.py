"""Run the examples in the docs, page by page, from top to bottom, in an empty folder.

A `pycon` block is a doctest. In a `console` block, each `$ pmikit` line is run and must print what
follows it, with `...` for any text. A block with `title="NAME"` is written to that file. `sh`
blocks, which install software, start servers or need a large corpus, are not run.
"""

import doctest
import re
import shlex
from pathlib import Path

import pytest

import pmikit

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def run_console(cli, block):
    for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(command, comments=True)
        assert program == "pmikit"
        outcome = cli(*arguments)
        fails = expected.startswith("error:")
        printed = outcome.error + "\n" if fails else outcome.out or outcome.err
        assert outcome.status == 2 * fails, f"{command}\n{outcome.err}"
        if expected:
            same = doctest.OutputChecker().check_output(expected, printed, FLAGS)
            assert same, f"{command} printed:\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples(page, cli):
    lines = (" ".join(unit) + "\n" for unit in pmikit.examples.two_topics().units())
    Path("notes.txt").write_text("".join(lines))
    names = {}
    for kind, title, block in BLOCK.findall(page.read_text("utf-8")):
        assert kind != "python", "write Python examples as pycon, so that they are run"
        if title:
            Path(title).parent.mkdir(exist_ok=True)
            Path(title).write_text(block, "utf-8")
        elif kind == "console":
            run_console(cli, block)
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            report = []
            result = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(
                test, out=report.append, clear_globs=False
            )
            assert not result.failed, "".join(report)
            names = test.globs


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    broken = []
    for path, anchor in links:
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_commands_are_quoted_as_every_shell_needs():
    """cmd knows no single quotation marks, and Windows PowerShell drops inner double ones."""
    for page in PAGES:
        text = page.read_text("utf-8")
        commands = re.findall(r"^\$ pmikit .*|^pmikit \w+ .* --.*", text, re.MULTILINE)
        for command in commands + re.findall(r"`((?:pmikit |--\w)[^`\n]*)`", text):
            outside = re.sub(r'(?<=[ =])"[^"]+"(?= |$)', "", command.partition(" # ")[0])
            assert not re.search("['\"]", outside), f"{name_of(page)}: {command}"


def test_the_index_leads_to_every_page():
    index = ROOT / "docs" / "index.md"
    paths = re.findall(r"\]\(([^)#]+)", index.read_text("utf-8"))
    assert set(PAGES) - {index.parent / path for path in paths} == {ROOT / "README.md", index}


def test_the_architecture_names_every_package_and_only_real_files():
    source = Path(pmikit.__file__).parent
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    rows = [set(re.findall(r"`(\w+)`", row)) for row in re.findall(r"^\| `.*", page, re.MULTILINE)]
    for package in source.glob("*/**/__init__.py"):
        names = set(package.parent.relative_to(source).parts)
        assert any(names <= row for row in rows), package.parent
    files = [path.as_posix() for path in [*source.rglob("*.py"), *ROOT.glob("tests/*.py")]]
    for name in re.findall(r"`([\w/]+\.py)`", page):
        assert any(file.endswith(f"/{name}") for file in files), name
