import pytest

from pmikit.core.errors import InputError
from pmikit.io.files.file import one_file
from pmikit.io.lists.lemma_lists import read_lemma_list


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "taxes,tax\nwent,go\n"),
        ("a.csv", "\ufeffMy lemmas;\n\nWord;Lemma\r\n taxes ;tax\r\n;\r\nwent;go\r\n"),
        ("a.csv", ",lemma,count,word\n0,tax,3,taxes\n1,go,2,went\n2,,1,tea\n"),
        ("a.tsv", "lemma\tform\ntax\ttaxes\ngo\twent\n"),
        ("a.txt", "# mine\ntaxes tax\nwent  go\n"),
        ("a.txt", "; AntConc's\ntax -> taxes\ngo/12\t->\twent\n"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_lemma_list(one_file(tmp_path / name)) == {"taxes": "tax", "went": "go"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no lemmas"),
        ("taxes,tax\nwent\n", "line 2: a word or its lemma is missing"),
        ("taxes,NOUN,tax\n", "line 1: there are 3 cells"),
        ("go,went\ngo,gone\ngo,goes\n", "lemmas in the first column"),
    ],
)
def test_what_cannot_be_told_is_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_lemma_list(one_file(tmp_path / "a.csv"))
