import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

import pmikit
from pmikit.cli.main import run
from pmikit.core.errors import ExistingFileError
from pmikit.runtime.output import replacing

with_modes = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes or groups")


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mask = os.umask(0o022)
    Path("a.txt").write_text("strong tea and weak rum\nweak tea and strong rum\n" * 5)
    Path("b.txt").write_text("pale ale and weak tea\n" * 5)
    yield pmikit.build("a.txt", output="m", recipe="textbook", dim=2)
    os.umask(mask)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def modes(folder):
    return {stat.S_IMODE(path.stat().st_mode) for path in Path(folder).iterdir()}


@pytest.mark.parametrize(
    "command",
    [
        "export m m/manifest.json --to word2vec",
        "export m m --to word2vec",
        "export m m --to pmikit",
        "export m m/new.vec",
        "export m linked/manifest.json --to csv",
        "export m link.svg --to csv",
        "export m small/manifest.json --to glove",
        "export small small --to pmikit --dtype int8",
        "export v.vec v.vec --what neighbors --to csv",
        "export m stop.txt --to graphml --stopwords ./stop.txt",
        "plot m scores -o link.svg",
        "phrases m --save m/manifest.json",
    ],
)
def test_an_output_never_replaces_a_model_or_an_input(model, command, capsys, symlink):
    if command.startswith("plot"):
        pytest.importorskip("vl_convert")
    if "link" in command:
        symlink("m", "linked")
        symlink("m/manifest.json", "link.svg")
    Path("stop.txt").write_text("and\n")
    model.vectors.save("small")
    pmikit.export(model, "v.vec")
    before = contents()
    assert run([*command.split(), "--overwrite"]) == 2
    error = capsys.readouterr().err
    assert "destroy" in error or "never replace" in error
    assert contents() == before


def test_a_damaged_model_is_protected_too(model):
    Path("m/manifest.json").unlink()
    with pytest.raises(ExistingFileError):
        pmikit.export(model, next(Path("m").iterdir()), to="glove", overwrite=True)
    with pytest.raises(ExistingFileError):
        model.vectors.save("m", overwrite=True)


def test_a_killed_writers_draft_is_cleared_and_a_live_ones_is_not(model):
    Path("out").mkdir()
    killed = (
        "import os; from pmikit.runtime.output import replacing\n"
        "with replacing('out/v.vec'): os.kill(os.getpid(), 9)"
    )
    with replacing("out/v.vec") as live:
        subprocess.run([sys.executable, "-c", killed], check=False)
        assert len(os.listdir("out")) == 2
        pmikit.export(model, "out/v.vec")
        live.write(b"last")
    assert os.listdir("out") == ["v.vec"]
    assert Path("out/v.vec").read_bytes() == b"last"


@with_modes
@pytest.mark.parametrize("mode", [0o600, 0o660])
@pytest.mark.parametrize(
    "command",
    [
        "update m b.txt",
        "embed m --window 2",
        "build b.txt -o m --overwrite",
        "build b.txt -o m --overwrite --no-corpus",
        "embed open -o m --overwrite",
    ],
)
def test_a_models_permissions_stay(command, mode):
    pmikit.build("b.txt", output="open", recipe="textbook", dim=2)
    for path in Path("m").iterdir():
        path.chmod(mode)
    Path("m").chmod(0o750)
    assert run(command.split()) == 0
    assert (modes("m"), modes("open")) == ({mode}, {0o644})
    assert stat.S_IMODE(Path("m").stat().st_mode) == 0o750


@with_modes
def test_a_changed_copy_of_a_private_model_is_private():
    Path("m").chmod(0o700)
    assert run(["update", "m", "b.txt", "-o", "copy"]) == 0
    assert stat.S_IMODE(Path("copy").stat().st_mode) == 0o700


@with_modes
def test_a_file_has_the_old_permissions_and_group_before_its_first_byte():
    group = 4321 if os.geteuid() == 0 else max([os.getegid(), *os.getgroups()])
    os.chown("a.txt", -1, group)
    Path("a.txt").chmod(0o640)
    with replacing("a.txt") as file:
        during = os.fstat(file.fileno())
    for status in (during, Path("a.txt").stat()):
        assert (stat.S_IMODE(status.st_mode), status.st_gid) == (0o640, group)


@with_modes
def test_a_group_that_cannot_be_kept_gives_no_other_group_its_rights(monkeypatch):
    from pmikit.runtime.access import Access

    monkeypatch.setattr(os, "fchown", lambda *_: None)
    with replacing("new", access=Access(0o660, os.geteuid(), 4321)):
        pass
    assert stat.S_IMODE(Path("new").stat().st_mode) == 0o600
