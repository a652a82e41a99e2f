"""One very long line or cell is read within the memory budget, or refused before it is passed."""

import json
import subprocess
import sys
from pathlib import Path

import pyarrow
import pyarrow.parquet
import pytest

import pmikit
from pmikit.io.files.records import character_bytes
from pmikit.runtime.memory import resident

MB = 2**20
# A child's `ru_maxrss` starts from its parent's, but this figure is its own.
MEASURED = """
import atexit, re, runpy
status = lambda: open("/proc/self/status").read()
atexit.register(lambda: open("peak", "w").write(re.search(r"VmHWM:\\s*(\\d+)", status())[1]))
runpy.run_module("pmikit", run_name="__main__")
"""
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def run_within(megabytes, *arguments):
    command = [sys.executable, "-c", MEASURED, *arguments, "--memory", f"{megabytes}M"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert int(Path("peak").read_text("utf-8")) < megabytes * 1024
    return done


def write(name, text):
    if name.endswith("parquet"):
        pyarrow.parquet.write_table(pyarrow.table({"text": ["a b", text]}), name)
        return
    contents = {
        "a.csv": lambda: f'text\n"{text}"\n',
        "lines.csv": lambda: 'text\n"' + text.replace("coffee ", "coffee\n") + '"\n',
        "a.json": lambda: json.dumps([{"text": text}]),
        "a.jsonl": lambda: json.dumps({"text": text}),
        "lists.jsonl": lambda: '{"text": "a", "b": [' + "[]," * 4 * MB + "0]}",
        "a.txt": lambda: text.replace(" ", ","),
    }
    Path(name).write_text(contents[name](), "utf-8")


@on_linux
@pytest.mark.parametrize(
    "name", ["a.csv", "lines.csv", "a.json", "a.jsonl", "lists.jsonl", "a.parquet", "a.txt"]
)
def test_a_long_record_is_refused_within_the_budget(name):
    write(name, "\N{TEACUP WITHOUT HANDLE} " + "strong tea and weak coffee " * MB)
    done = run_within(400, "build", name, "-o", "m", "--no-vectors")
    assert "reading a record of over" in done.stderr
    assert name in done.stderr


def test_a_long_line_in_a_side_file_is_refused():
    Path("v.vec").write_text("tea" + " 0.5" * 3 * MB)
    refused = pytest.raises(MemoryError, match=r"a record of over \d+ MB in v.vec")
    with pmikit.resources(memory=resident() + 150 * MB), refused:
        pmikit.load_vectors("v.vec")


@on_linux
def test_search_returns_a_passage_of_a_long_unit_within_the_budget():
    line = "extraordinarily aromatic cappuccino, " * 400_000
    texts = [line + "tea", "aromatic tea and weak coffee", "weak tea and aromatic cappuccino"]
    pmikit.build(pmikit.Corpus.from_texts(texts), recipe="textbook", dim=2, min_count=1).save("m")
    done = run_within(300, "search", "m", "tea", "--format", "json")
    found = [row["text"] for row in json.loads(done.stdout) if row["row"] == 0]
    assert found[0].endswith("cappuccino, tea") and texts[0].endswith(found[0])
    assert max(len(text.split()) for text in found) <= 200


def test_the_pieces_of_a_unit_are_joined_as_they_were_typed():
    texts = ["  Strong,tea -  (weak)\tcoffee/milk ! ", "weak tea and strong milk"]
    model = pmikit.build(pmikit.Corpus.from_texts(texts), recipe="textbook", dim=2, min_count=1)
    assert {row.text for row in model.search("tea")} == {" ".join(t.split()) for t in texts}


@pytest.mark.parametrize("character", ["a", "\u0436", "\N{TEACUP WITHOUT HANDLE}"])
def test_the_bytes_of_a_character_are_those_that_python_takes(character):
    growth = sys.getsizeof(character * 200) - sys.getsizeof(character * 100)
    assert character_bytes("ab" + character) == growth / 100
