"""A command that pmikit writes gives the same arguments in each shell that is at hand."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pmikit.core.shells import command_line, quoted, with_single_quotes
from pmikit.io.columns.where import parse

PORTABLE = [
    *["war", "war*", "wom?n", "civil war", "a|b", "it's", "café", "a,b", "@home", "#tag", "-o"],
    *["year>=1950", "party!=Whig", "not(a=1 and b='x y')", "{year}-{author}", "--title=", "a&b"],
    *["[word='Bush'] []{0,2} [pos!='N.*'%c]", r"[word='\.']", r"C:\my texts\a.txt", "~", "a;b^c"],
]
AWKWARD = ["$HOME", "$(echo no)", "`echo no`", 'say "no" & echo', "wow!x", "“so”", "a\\\\b"]
ECHO = "import json, sys; print(json.dumps(sys.argv[1:]))"


def received(shell, arguments, tmp_path):
    (tmp_path / "echo.py").write_text(ECHO)
    (tmp_path / "war.txt").touch()
    line = command_line([sys.executable, "echo.py", *arguments])
    command = {
        "cmd": f'cmd /s /c "{line}"',
        "bash": ["bash", "-c", line],
        "zsh": ["zsh", "-c", line],
        "powershell": ["powershell", "-NoProfile", "-File", "line.ps1"],
        "pwsh": ["pwsh", "-NoProfile", "-File", "line.ps1"],
        "pwsh, as 5.1": ["pwsh", "-NoProfile", "-File", "legacy.ps1"],
    }[shell]
    program = shell.partition(",")[0]
    if not shutil.which(program) or (os.name == "nt" and program in ("bash", "zsh")):
        pytest.skip(f"{program} is not a shell of this system")
    if program == "powershell" and "WINELOADER" in os.environ:
        pytest.skip("Wine's powershell does nothing")
    (tmp_path / "line.ps1").write_text(f"& {line}", "utf-8-sig")
    legacy = f"$PSNativeCommandArgumentPassing = 'Legacy'\n& {line}"
    (tmp_path / "legacy.ps1").write_text(legacy, "utf-8-sig")
    return json.loads(subprocess.run(command, cwd=tmp_path, capture_output=True).stdout)


@pytest.mark.parametrize("shell", ["bash", "zsh", "cmd", "powershell", "pwsh", "pwsh, as 5.1"])
def test_one_form_suits_every_shell(shell, tmp_path):
    # Outside Windows, PowerShell expands a tilde even in quotation marks.
    arguments = [one for one in PORTABLE if one != "~" or "pwsh" not in shell]
    assert received(shell, arguments, tmp_path) == arguments


def test_that_form_is_the_same_on_every_system(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    elsewhere = command_line(PORTABLE)
    monkeypatch.setattr(sys, "platform", "win32")
    assert command_line(PORTABLE) == elsewhere


def test_other_text_stays_text_in_bash(tmp_path):
    assert received("bash", AWKWARD, tmp_path) == AWKWARD


def test_other_text_stays_text_in_powershell(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        written = {one: quoted(one) for one in AWKWARD}
    assert written["$(echo no)"] == '"`$(echo no)"'
    monkeypatch.setattr("pmikit.core.shells.quoted", lambda one: written.get(one) or quoted(one))
    assert received("pwsh", AWKWARD, tmp_path) == AWKWARD


def test_other_text_stays_text_in_cmd(tmp_path):
    arguments = ['say "no" & echo', "wow!x", "my texts\\", 'a\\"b']
    assert received("cmd", arguments, tmp_path) == arguments


@given(st.text("ab '\"\\$`!=*\n-"))
def test_any_text_is_one_argument_of_a_posix_shell(text):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "platform", "linux")
        assert shlex.split(quoted(text)) == [text]


@pytest.mark.parametrize(
    ("test", "respelled"),
    [
        ('not(a="x|y"|"007" and "b c"!="")', "not(a='x|y'|'007' and 'b c'!='')"),
        ('name="O\'Neill"', None),
        (r'name="a\nb"', None),
        ('title=The "Best" Years', None),
    ],
)
def test_a_respelled_test_means_the_same(test, respelled):
    assert with_single_quotes(test) == (respelled or test)
    assert parse([with_single_quotes(test)]) == parse([test])
