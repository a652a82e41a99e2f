"""Pipes and files get the same bytes on every system, and a reader may leave early."""

import os
import subprocess
import sys

import pytest

import pmikit

PMIKIT = [sys.executable, "-m", "pmikit"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_help_into_a_closed_pipe(closed_pipe):
    done = subprocess.run([*PMIKIT, "--version"], stdout=closed_pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_build_is_finished_though_nobody_reads_its_notes(closed_pipe, tmp_path):
    (tmp_path / "a.txt").write_text("strong tea\n")
    command = [*PMIKIT, "build", "a.txt", "a.txt", "-o", "m", "--min-count", "1", "--no-vectors"]
    assert subprocess.run(command, cwd=tmp_path, stderr=closed_pipe).returncode == 0
    assert pmikit.load(tmp_path / "m").corpus.token_count == 2


def test_results_and_messages_are_utf8_whatever_the_code_page(tmp_path):
    pmikit.build([["чай", "чай"]], min_count=1, vectors=False).save(tmp_path / "m")
    done = subprocess.run(
        [*PMIKIT, "words", "m", "чай|茶", "--format", "csv"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert "чай,2," in done.stdout.decode()
    assert "'茶'" in done.stderr.decode()
    assert b"\r" not in done.stdout


def test_a_command_runs_with_no_streams_at_all(topics_model, tmp_path):
    topics_model.save(tmp_path / "m")
    program = "import sys, pmikit.cli.main as m; sys.stdout = sys.stderr = None; m.main()"
    assert subprocess.run([sys.executable, "-c", program, "words", tmp_path / "m"]).returncode == 0
