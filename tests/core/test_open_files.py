"""A job needs few open files, however large it is. macOS allows only 256."""

import errno
import gc
import gzip
import os
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow
import pyarrow.parquet
import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.core.arrays import is_mapped
from pmikit.core.open_files import lack_of_files
from pmikit.explorer.app import make_app
from pmikit.explorer.library import Library
from pmikit.explorer.model_cache import ModelCache
from pmikit.runtime import scratch

resource = pytest.importorskip("resource", reason="Windows has no such limit")

FEW, MANY = 12, 30  # files that may be opened; models or files in a job
PLAIN = {"min_count": 1, "language": "none", "vectors": False}


@contextmanager
def only(spare):
    """Let so many more files be open at once."""
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    gc.collect()
    free = [os.open(os.devnull, os.O_RDONLY) for _ in range(spare + 1)]
    for descriptor in free:
        os.close(descriptor)
    resource.setrlimit(resource.RLIMIT_NOFILE, (free[-1], before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plain(n):
    Path(f"{n}.txt").write_text(f"we drink tea{n}\n")
    return f"{n}.txt"


def tagged(n):
    words = ("we", "PRON", 2, "nsubj"), ("drink", "VERB", 0, "root"), (f"tea{n}", "NOUN", 2, "obj")
    lines = (
        f"{at}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
        for at, (word, tag, head, relation) in enumerate(words, 1)
    )
    Path(f"{n}.conllu").write_text("".join(lines))
    return f"{n}.conllu"


def packed(n):
    Path(f"{n}.txt.gz").write_bytes(gzip.compress(f"we drink tea{n}\n".encode()))
    return f"{n}.txt.gz"


def archived(n):
    with zipfile.ZipFile(f"{n}.zip", "w") as archive:
        archive.writestr("a.txt", f"we drink tea{n}\n")
    return f"{n}.zip"


def table(n):
    Path(f"{n}.csv").write_text(f"year,text\n{1900 + n},we drink tea{n}\n")
    return f"{n}.csv"


def json_lines(n):
    Path(f"{n}.jsonl").write_text(f'{{"text": "we drink tea{n}"}}\n')
    return f"{n}.jsonl"


def parquet(n):
    pyarrow.parquet.write_table(pyarrow.table({"text": [f"we drink tea{n}"]}), f"{n}.parquet")
    return f"{n}.parquet"


def frequencies(model):
    return dict(zip(model.corpus.words, model.corpus.frequencies.tolist(), strict=True))


def expected(count):
    return {"we": count, "drink": count} | {f"tea{n}": 1 for n in range(count)}


@pytest.mark.parametrize("write", [plain, tagged])
def test_a_merge_of_many_models(write):
    for n in range(MANY):
        pmikit.build(write(n), **PLAIN).save(f"m{n}")
    with only(FEW):
        pmikit.merge([f"m{n}" for n in range(MANY)]).save("all")
    assert frequencies(pmikit.load("all")) == expected(MANY)


@pytest.mark.parametrize("write", [plain, tagged, packed, archived, table, json_lines, parquet])
def test_a_build_and_an_update_from_many_files(write):
    files = [write(n) for n in range(2 * MANY)]
    with only(FEW):
        pmikit.build(files[:MANY], output="m", threads=16, **PLAIN)
        model = pmikit.load("m").update(files[MANY:], threads=16)
    assert frequencies(model) == expected(2 * MANY)


def test_a_build_that_spills(monkeypatch):
    files, options = [plain(n) for n in range(MANY)], PLAIN | {"vectors": True, "dim": 2}
    in_memory = pmikit.build(files, **options)
    monkeypatch.setattr(scratch, "SPOOL_SHARE", 2**60)  # every array goes to disk
    with only(FEW):
        models = [pmikit.build(files, **options) for _ in range(3)]
    assert is_mapped(models[-1].corpus.forms.codes)
    assert frequencies(models[-1]) == expected(MANY)
    assert np.array_equal(models[-1].vectors.matrix, in_memory.vectors.matrix)


def test_a_library_of_many_corpora():
    library, ids = Library("library"), []
    for n in range(FEW + 2):
        ids.append(library.keep(library.draft(), pmikit.build(plain(n), **PLAIN), name="Tea").id)
    app = make_app(ModelCache(None, library=library), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})
    with only(FEW):
        for n, id in enumerate(ids):
            assert f"tea{n}" in client.get(f"/api/lines?model={id}&word=drink").text


@pytest.mark.parametrize(
    "command",
    [
        "build 0.txt 1.zip 2.txt.gz -o out --min-count 1 --no-vectors --skip-malformed",
        "build 0.parquet 1.parquet 2.parquet -o out --min-count 1 --no-vectors --skip-malformed",
        "merge a b -o out",
        "update a 2.txt.gz 1.zip -o out --skip-malformed",
    ],
)
def test_with_too_few_the_cause_is_named_and_no_text_is_skipped(cli, command):
    pmikit.build(plain(0), **PLAIN).save("a")
    pmikit.build([archived(1), packed(2)], **PLAIN).save("b")
    for n in range(3):
        parquet(n)
    assert cli(*command.replace("-o out", "-o first").split()).status == 0
    for spare in range(FEW):
        with only(spare):
            outcome = cli(*command.split())
        if outcome.status == 0:
            break
        assert outcome.error.startswith("error: too many open files: "), spare
    assert spare > 0
    assert frequencies(pmikit.load("out")) == expected(3)


def test_python_gets_a_resource_error():
    pmikit.build(plain(0), **PLAIN).save("m")
    load = pmikit.load
    with only(0), pytest.raises(pmikit.ResourceError, match="ulimit -n"):
        load("m")


def test_only_the_systems_own_report_counts():
    words = os.strerror(errno.EMFILE)
    assert "ulimit" in str(lack_of_files(ImportError(f"libm.so: cannot open: {words}")))
    assert "other programs" in str(lack_of_files(OSError(errno.ENFILE, "")))
    assert lack_of_files(FileNotFoundError(errno.ENOENT, "absent", words)) is None
    assert lack_of_files(pmikit.FileError(f"cannot read {words}.txt")) is None
