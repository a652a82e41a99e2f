"""Wildcards and quotation marks, as Windows's shells hand them over."""

import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import pmikit
from pmikit.cli import arguments
from pmikit.cli.main import run
from pmikit.queries.query import in_single_quotes

QUICK = ("--min-count", "1", "--no-vectors")
TEXT = "The war made Bush warn us.\nA bush, a ward; it's civil, war or not.\nA civil war.\n"
in_cmd = pytest.mark.skipif(os.name != "nt", reason="only Windows has cmd")


@pytest.fixture
def war(cli):
    Path("war.txt").write_text(TEXT)
    assert cli("build", "war.txt", "-o", "m", *QUICK).status == 0
    return cli


def counts(rows):
    return {row["word"]: row["count"] for row in rows}


def test_a_query_is_never_a_pattern_of_files(war, monkeypatch, capsys):
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr("pmikit.cli.main.refuse_lost_quotes", lambda: None)
    monkeypatch.setattr(sys, "argv", ["pmikit", "words", "m", "war*", "--format", "json"])
    assert run() == 0
    assert counts(json.loads(capsys.readouterr().out)) == {"war": 3, "ward": 1, "warn": 1}


def test_build_update_and_merge_expand_their_own_patterns(cli):
    for name, text in {"a1": "one two", "a2": "three", "b1": "four five six seven"}.items():
        Path(f"{name}.txt").write_text(text)
    cli("build", "a*.txt", "-o", "part1", *QUICK)
    cli("build", "b*.txt", "-o", "part2", *QUICK)
    assert cli("merge", "part*", "-o", "whole", "--no-vectors").status == 0
    assert cli("update", "part2", "?2.txt").status == 0
    sizes = [pmikit.load(name).corpus.token_count for name in ("part1", "part2", "whole")]
    assert sizes == [3, 5, 7]
    assert "none*" in cli("merge", "none*", "part1", "-o", "other").error


def test_on_windows_a_star_takes_folders_too(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("old").mkdir()
    Path("__MACOSX").mkdir()
    Path("a.txt").touch()
    monkeypatch.setattr(arguments, "sys", SimpleNamespace(platform="win32"))
    assert arguments.inputs(["*"]) == ["*", "old"]
    for alone in ("*.txt", "o*", "**/*", "-"):
        assert arguments.inputs([alone]) == [alone]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ('"Bush"', 1),
        ('"Bush"%c', 2),
        ('"civil" "war"', 1),
        ('[word = "war.*" & word!="ward"]', 4),
        ('"it\'s" [word=="civil"]', 1),
        ('[word=="it\'s"]', 1),
        ('("a" | "the") "war"', 1),
    ],
)
def test_cql_means_the_same_in_single_quotes(war, query, found):
    respelled = in_single_quotes(query)
    assert '"' not in respelled
    for form in (query, respelled, *([] if "'" in query else [query.replace('"', "'")])):
        if form != "'Bush'":
            assert len(war("concordance", "m", form, "--format", "json").json) == found, form


def test_one_value_in_single_quotes_is_the_simple_form(war):
    lines = war("concordance", "m", "'Bush'", "--format", "json")
    assert len(lines.json) == 2
    assert "[word='Bush']" in lines.err
    assert sum(counts(war("words", "m", "'war*'", "--format", "json").json).values()) == 5


@pytest.mark.parametrize(
    ("typed", "received", "shell"),
    [
        (' words m "Bush"', ["words", "m", "Bush"], "powershell"),
        (' words m [lemma="go"]', ["words", "m", "[lemma=go]"], "powershell"),
        (' words m ""civil" "war""', ["words", "m", "civil war"], "powershell"),
        (" words m 'civil war'", ["words", "m", "'civil", "war'"], "cmd"),
        (" words m --where 'year", ["words", "m", "--where", "'year"], "cmd"),
        (r' build ".\my texts\" -o m', ["build", r'.\my texts" -o m'], None),
    ],
)
def test_lost_quotes_are_noticed(typed, received, shell):
    assert arguments.quoting_fault(typed, received)[0] == shell


@pytest.mark.parametrize(
    "received",
    [
        ["civil war"],
        ["[word='Bush']"],
        ["'tis so"],
        ["it's"],
        ['"Bush"'],
        ['5" disk'],
        ['a "'],
        [""],
    ],
)
def test_sound_quotes_are_let_through(received):
    assert arguments.quoting_fault(" " + subprocess.list2cmdline(received), received) is None


def by_cmd(line):
    command = f'"{sys.executable}" -m pmikit {line}'
    return subprocess.run(command, shell=True, capture_output=True, encoding="utf-8")


@in_cmd
def test_in_cmd(war):
    assert by_cmd("build *.txt -o n --min-count 1 --no-vectors").returncode == 0
    assert len(json.loads(by_cmd("words n war* --format json").stdout)) == 3
    assert len(json.loads(by_cmd('concordance n "Bush" --format json').stdout)) == 2
    assert len(json.loads(by_cmd("concordance n \"[word='Bush']\" --format json").stdout)) == 1
    assert "cmd does not take '" in by_cmd("concordance n 'civil war'").stderr
