import pytest

import pmikit


@pytest.mark.parametrize(
    "text",
    [
        "whole milk,Bread\nbread\njam,bread,eggs\n",
        'Item1;Item2;Item3\n"whole  milk";bread;\nbread;;\njam;bread;eggs\n',
        "# Exported in May\nwhole milk\tbread\n\nbread\njam\t bread\teggs",
    ],
)
def test_baskets(text, tmp_path):
    (tmp_path / "a.csv").write_text(text)
    units = pmikit.read(tmp_path / "a.csv", format="baskets").units()
    assert list(units) == [["whole milk", "bread"], ["bread"], ["jam", "bread", "eggs"]]


def test_items_separated_by_spaces(tmp_path, caplog):
    path = tmp_path / "a.dat"
    path.write_text("1 2\n2 3\n")
    pmikit.read(path, format="baskets")
    assert "delimiter=' '" in caplog.text
    assert list(pmikit.read(path, format="baskets", delimiter=" ").units()) == [[*"12"], [*"23"]]
