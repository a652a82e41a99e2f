"""Folders and archives."""

import importlib
import io
import os
import tarfile
import zipfile
from pathlib import Path

import pytest

import pmikit
from pmikit import PmikitError
from pmikit.core import limits
from pmikit.io.files.compression import ZSTD

pytestmark = pytest.mark.usefixtures("cli")
zstd = importlib.import_module(ZSTD)
FILES = {
    "b/two.csv": b"text\nweak tea\n",
    "a.txt": b"strong tea",
    "b/Thumbs.db": b"\0",
    "c.bin": b"\0",
}


def packed(name, files):
    data = io.BytesIO()
    if name.endswith(".zip"):
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return data.getvalue()
    mode = {"tgz": "gz", "gz": "gz", "xz": "xz"}.get(name.rpartition(".")[2], "")
    with tarfile.open(fileobj=data, mode=f"w:{mode}") as archive:
        for path, content in files.items():
            (info := tarfile.TarInfo(f"./{path}")).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return zstd.compress(data.getvalue()) if name.endswith(".zst") else data.getvalue()


def texts(source, **options):
    return sorted(map(" ".join, pmikit.read(source, **options).units()))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.xz", "a.tar.zst"])
def test_an_archive_is_a_folder(name, caplog):
    Path(name).write_bytes(packed(name, FILES))
    model = pmikit.build(name, min_count=1, vectors=False, output="m")
    assert model.concordance("weak")[0].source == f"{name}/b/two.csv"
    assert list(model.groupby("file")) == ["a.txt", "b/two.csv"]
    assert f"left out 1 file (binary data: {name}/c.bin)" in caplog.text
    assert sorted(os.listdir()) == [name, "m"]


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tgz", "a.tar.zst"])
@pytest.mark.parametrize("share", [0.3, 0.5])
def test_an_archive_that_is_cut_off(name, share):
    data = packed(name, {f"{n}.txt": f"tea {n**9}".encode() for n in range(20)})
    Path(name).write_bytes(data[: int(len(data) * share)])
    with pytest.raises(PmikitError, match=name):
        pmikit.read(name)


def test_archives_nest_only_so_deep():
    inner = packed("in.zip", {"x.tgz": packed("x.tgz", FILES)})
    Path("in.zip").write_bytes(inner)
    assert texts("in.zip") == ["strong tea", "weak tea"]
    Path("out.zip").write_bytes(packed("out.zip", {"in.zip": inner}))
    with pytest.raises(PmikitError, match="nested 2 deep"):
        pmikit.read("out.zip")


@pytest.mark.parametrize("name", ["a.zip", "a.tar.xz", "a.txt.zst"])
def test_what_unpacks_without_measure_is_refused(name, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_UNPACKED", 2**20)
    text = b"a " * 2**20
    Path(name).write_bytes(zstd.compress(text) if "txt" in name else packed(name, {"a.txt": text}))
    with pytest.raises(PmikitError, match="200 times its size"):
        pmikit.read(name)


def test_zstandard_with_the_largest_window():
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    data = packer.compress(b'{"text": "strong tea"}\n') + packer.flush()
    Path("dump.zst").write_bytes(data * 2)
    assert texts("dump.zst", format="jsonl") == ["strong tea"] * 2
    Path("cut.zst").write_bytes(data[:-3])
    with pytest.raises(PmikitError, match=r"cut.zst is cut off"):
        pmikit.read("cut.zst")


def test_a_folder_as_it_really_is(caplog, symlink):
    for folder in ("texts", "elsewhere"):
        Path(folder).mkdir()
    files = {
        "a.txt": b"one",
        "desktop.ini": b"[x]",
        "old.doc": b"\xd0\xcf",
        "blob": b"\0\1",
        "e.txt": b"",
    }
    for name, content in files.items():
        Path("texts", name).write_bytes(content)
    Path("elsewhere/b").write_bytes("two".encode("utf-16"))
    Path("outside.txt").write_text("not in the folder")
    for link, target in {
        "more": "../elsewhere",
        "again": "../elsewhere",
        "loop": ".",
        "up": "..",
        "gone": "x",
    }.items():
        symlink(target, Path("texts", link))
    assert texts("texts") == ["one", "two"]
    assert "1 file (binary data: texts/blob)" in caplog.text and "texts/gone" in caplog.text
    assert "(a word processor's file: texts/old.doc)" in caplog.text
    with pytest.raises(PmikitError, match="a word processor's file"):
        pmikit.read("texts/old.doc")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-8"])
def test_a_byte_order_mark_names_the_encoding(encoding):
    Path("a.tsv").write_bytes("\ufeffid\ttext\r\n1\tthe café\r\n".encode(encoding))
    assert texts("a.tsv") == ["the café"]
