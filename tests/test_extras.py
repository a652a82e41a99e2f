"""What the declared extras are enough for."""

import re
import subprocess
import sys
import tomllib
import zipfile
from importlib import metadata
from pathlib import Path

from made_files import pdf
from packaging.requirements import Requirement

PROJECT = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
WORD = (
    '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
    "<body><p><r><t>Weak tea</t></r></p></body></document>"
)
PROGRAM = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1:]))  # so that they cannot be imported
import pmikit, pmikit.explorer.serve
for name in ("a.docx", "a.html", "a.pdf", "a.ass"):
    assert list(pmikit.read(name, language="none").units()) == [["weak", "tea"]], name
assert len(next(pmikit.read("thai.txt", language="th").units())) == 3
"""


def normal(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def installed_by(lines, found, extra=""):
    """Gather the libraries that some requirements bring, and those that they bring in turn."""
    for one in map(Requirement, lines):
        if one.marker and not one.marker.evaluate({"extra": extra}):
            continue
        for part in {"", *one.extras}:
            if (key := (normal(one.name), part)) in found:
                continue
            found.add(key)
            if one.name != "pmikit":
                installed_by(metadata.requires(one.name) or [], found, part)
            else:
                own = PROJECT["optional-dependencies"].get(part, PROJECT["dependencies"])
                installed_by(own, found)
    return {name for name, _ in found}


def test_the_explore_extra_alone_reads_what_the_page_offers(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.docx", "w") as package:
        package.writestr("word/document.xml", WORD)
    (tmp_path / "a.html").write_text("<p>Weak tea</p>")
    (tmp_path / "a.pdf").write_text(pdf(["Weak tea"]), "utf-8")
    (tmp_path / "a.ass").write_text(
        "[Script Info]\nScriptType: v4.00+\n[V4+ Styles]\n[Events]\n"
        "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,Weak tea\n"
    )
    (tmp_path / "thai.txt").write_text("ฉันกินข้าว", "utf-8")
    allowed = installed_by(["pmikit[explore]"], set())
    others = [
        module
        for module, libraries in metadata.packages_distributions().items()
        if allowed.isdisjoint(map(normal, libraries))
        and module not in (*sys.stdlib_module_names, "pmikit")
    ]
    assert "pytest" in others
    command = [sys.executable, "-c", PROGRAM, *others]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
