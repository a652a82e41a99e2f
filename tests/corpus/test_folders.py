"""Folders as people keep them: with scans, backups, a catalogue and files of several ages."""

import json
import shlex
from pathlib import Path

import pytest
from made_files import workbook

import pmikit
from pmikit import OptionError

TEXTS = {
    "1790s/notes.txt": "Café crème\n",
    "1800s/ames.txt": "Weak tea\n",
    "1800s/notes.txt": "Thé noir\n",
}
UNITS = [["café", "crème"], ["weak", "tea"], ["thé", "noir"]]
CATALOGUE = [
    ["file", "Place, county", "year"],
    ["1790s/notes.txt", "Bäth", 1790],
    ["ames.txt", "Ely", 1801],
    ["1800s/notes.txt", "York", 1802],
]
LETTERS = [["year", "Place, county", "text"], [1790, "Bath", "Strong tea"], [1801, "Ely", "Weak"]]
QUICK = ("--min-count", "1", "--no-vectors")


def write(files):
    """Fill the folder `box`. A dict is a workbook's sheets, and a list is a CSV file's rows."""
    for name, content in files.items():
        (path := Path("box", name)).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, dict):
            workbook(path, content)
            continue
        if isinstance(content, list):
            content = "".join(";".join(map(str, row)) + "\r\n" for row in content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return "box"


def units(source="box", **options):
    return list(pmikit.read(source, **options).units())


def test_only_the_texts_are_counted(cli):
    unseen = ["~$notes.docx", ".~lock.notes.odt#", "Thumbs.db", "desktop.ini", ".DS_Store"]
    unseen += ["__MACOSX/notes.txt", "0.jpgZone.Identifier"]
    listed = {
        "0.jpg": "an image",
        "0.doc": "a word processor's file",
        "1790s/notes.txt~": "a backup or temporary copy",
        "notes.BAK": "a backup or temporary copy",
        "archive.url": "a shortcut",
        "draft.gdoc": "a shortcut",
        "0.xmp": "facts about an image",
    } | {f"scans/{n}.tif": "an image" for n in range(30)}
    write(TEXTS | dict.fromkeys([*unseen, *listed], "some words\n"))
    assert units() == UNITS
    seen = pmikit.preview("box")
    assert seen.skipped_files == {f"box/{name}": why for name, why in listed.items()}
    assert (seen.files, seen.faults, seen.text_columns) == (3, {}, [])
    assert units("box/notes.BAK") == [["some", "words"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("list.csv", CATALOGUE),
        ("list.csv", CATALOGUE + [[f"lost{n}.txt", "Hull", 1900] for n in range(9)]),
        ("list.csv", [[str(cell).replace(".txt", ".jpg") for cell in row] for row in CATALOGUE]),
        ("list.xlsx", {"About": [["Made in May"], ["by Ames"]], "Letters": CATALOGUE}),
    ],
    ids=["plain", "of a whole archive", "of the scans", "on a second sheet"],
)
def test_a_catalogue_is_left_out_and_gives_columns_when_asked(cli, caplog, name, content):
    write(TEXTS | {name: content, "copy.csv": CATALOGUE})
    assert units() == UNITS
    assert "pass metadata=" in caplog.text
    corpus = pmikit.read("box", metadata=f"box/{name}", where='"Place, county"=York')
    assert list(corpus.units()) == UNITS[2:]


def test_a_catalogue_that_excel_saved_in_its_own_encoding(cli):
    write(TEXTS | {"list.csv": "file,place\n1790s/notes.txt,Bäth\n".encode("cp1252")})
    assert units() == UNITS
    with pytest.raises(pmikit.InputError, match="file_encoding="):
        units(metadata="box/list.csv")
    options = {"metadata": "box/list.csv", "file_encoding": "list.csv=cp1252"}
    assert units(**options, where="place=Bäth") == UNITS[:1]


def test_a_table_of_text_is_no_catalogue_for_naming_one_file(cli):
    write({"a.txt": "Tea\n", "b.csv": "source,text\na.txt,One\nx.txt,Two\ny.txt,Three\n"})
    assert units() == [["tea"], ["one"], ["two"], ["three"]]


def test_the_advice_for_one_file_in_another_encoding_garbles_no_other(cli):
    write(TEXTS | {"1790s/notes.txt": TEXTS["1790s/notes.txt"].encode("cp1252")})
    seen = json.loads(cli("build", "box", "--preview", "--format", "json").out)
    assert [fault["option"] for fault in seen["faults"].values()] == ["file_encoding"]
    advice = cli("build", "box", "-o", "m").err.split("encoding with ")[1].split(" (")[0]
    assert cli("build", "box", "-o", "m", *QUICK, *shlex.split(advice)).status == 0
    assert list(pmikit.load("m").corpus.units()) == UNITS
    assert units(file_encoding="1790s/*=cp1252") == UNITS
    assert units(encoding="cp1252", file_encoding={"1800s/notes.txt": "utf-8"}) == UNITS

    cli("build", "box", "-o", "bare", "--no-corpus", *QUICK, *shlex.split(advice))
    saved = [path.read_bytes() for path in Path("bare").rglob("*") if path.is_file()]
    assert saved and not any(b"1790s" in data for data in saved)


def test_a_whole_name_gives_its_encoding_to_no_namesake(cli, monkeypatch):
    write({"notes.txt": "café".encode("cp1252"), "new/notes.txt": "thé"})
    monkeypatch.chdir("box")
    assert units(["notes.txt", "new"], file_encoding="notes.txt=cp1252") == [["café"], ["thé"]]


@pytest.mark.parametrize(
    ("entry", "message"),
    [("amez.txt=cp1252", "ames.txt"), ("cp1252", "old.txt=cp1252"), ("ames.txt=x", "not known")],
)
def test_a_mistake_in_a_files_encoding_is_refused(cli, entry, message):
    with pytest.raises(OptionError, match=message):
        units(write(TEXTS), file_encoding=entry)


def test_the_one_sheet_with_text_is_read(cli):
    write({"a.xlsx": {"Codes": [["code", "meaning"], ["text", "a letter"]], "Letters": LETTERS}})
    seen = pmikit.preview("box")
    assert (seen.sample, seen.text_columns) == ([["strong", "tea"], ["weak"]], ["text"])
    assert [(one.noun, one.places[0].split()[-1]) for one in seen.left_out] == [("sheet", "Codes")]
    assert units(column="meaning") == [["a", "letter"]]


@pytest.mark.parametrize("heading", ["text", "transcription"])
def test_sheets_that_may_both_hold_text_are_not_chosen_between(cli, heading):
    write({"a.xlsx": {"A": LETTERS, "B": [["year", heading], [1850, "Much more " * 20]]}})
    with pytest.raises(OptionError) as caught:
        units()
    assert (caught.value.option, caught.value.choices) == ("sheet", ("A", "B"))


def test_a_second_sheet_can_be_added(cli):
    write({"a.xlsx": {"A": LETTERS, "B": [LETTERS[0], [1850, "York", "Black coffee"]]}})
    cli("build", "box", "-o", "m", "--sheet", "A", *QUICK)
    outcome = cli("update", "m", "box", "--sheet", "B")
    assert outcome.status == 0, outcome.err
    assert list(pmikit.load("m").corpus.units()) == [
        ["strong", "tea"],
        ["weak"],
        ["black", "coffee"],
    ]


def test_a_column_with_a_comma_in_its_name(cli):
    write({"a.csv": LETTERS})
    for names in (["Place, county"], '"Place, county"'):
        assert list(pmikit.read("box", keep_columns=names).columns) == ["Place, county"]
    refused = cli("build", "box", "-o", "m", "--keep-columns", "Place, county")
    assert """'"Place, county"'""" in refused.err
    cli("build", "box", "-o", "m", "--keep-columns", 'year,"Place, county"', *QUICK)
    write({"b.csv": [LETTERS[0], [1850, "York", "Black coffee"]]})
    corpus = pmikit.load("m").update("box/b.csv").corpus
    assert sorted(corpus.column("Place, county").labels) == ["Bath", "Ely", "York"]
