"""A file that was refused can be mended at once, even on Windows and in a notebook."""

import os
import zipfile
from pathlib import Path

import psutil
import pyarrow
import pyarrow.parquet
import pytest

import pmikit


def write(name):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w") as archive:
            archive.writestr("a.png" if name == "images.zip" else "a.csv", "text\ntea\n")
    elif name.endswith(".parquet"):
        pyarrow.parquet.write_table(pyarrow.table({"text": ["tea"]}), name)
    else:
        Path(name).write_bytes(b"caf\xe9\n" if name == "a.txt" else b"text,n\n" + b"tea,1\n" * 9999)


@pytest.mark.parametrize("call", ["read", "build", "preview", "update"])
@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.parquet", "images.zip", "table.zip"])
def test_an_error_keeps_no_file_open(cli, topics_model, call, name):
    write(name)
    options = {} if name in ("a.txt", "images.zip") else {"column": "body"}
    function = getattr(topics_model if call == "update" else pmikit, call)
    for _ in range(2):
        with pytest.raises(pmikit.PmikitError, match=name) as kept:
            function(name, **options)
    if os.name != "nt":
        assert name not in [Path(file.path).name for file in psutil.Process().open_files()]
    os.remove(name)
    assert kept.tb
