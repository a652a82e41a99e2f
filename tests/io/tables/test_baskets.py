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


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("milk,bread,jam\nTrue,True,False\nTRUE,,true\n", {}),
        (",milk,bread,jam\n0,1,2,0\n1,1.0,0.0,1.0\n", {}),
        ("Sales\n\ntid;milk;bread;jam\n7;yes;yes;no\n8;yes;no;yes\n", {}),
        (",0,1,2\n0,milk,bread,\n1,milk,jam,\n", {}),
        ("name,date,milk,bread,jam\nann,2020-01-01,1,1,0\nbo,2020-01-02,1,0,1\n", {}),
        ("Item(s),Item 1,Item 2\n2,milk,bread\n2,milk,jam\n", {}),
        ("0,1\nmilk,bread\nmilk,jam\n", {}),
        ('"","V1","V2","V3"\n"1","milk","bread",NA\n"2","milk","jam",NA\n', {}),
        ("March baskets\nitem1,item2\nmilk,bread\nmilk,jam\n", {}),
        ("order_id,item 1,item 2\n7,milk,bread\n8,milk,jam\n", {}),
        ("Sales\norder_id,item\n1,milk\n2,milk\n1,bread\n2,jam\n", {"basket_column": "order id"}),
        (
            "day,what,no\n5,milk,a\n5,bread,a\n5,milk,b\n5,jam,b\n",
            {"basket_column": "no", "column": "what"},
        ),
    ],
)
def test_other_layouts(tmp_path, content, options):
    (tmp_path / "a.csv").write_text(content)
    corpus = pmikit.read(tmp_path / "a.csv", format="baskets", **options)
    assert list(corpus.units()) == [["milk", "bread"], ["milk", "jam"]]


@pytest.mark.parametrize(
    "header", ["", "order_id,item\n", "BillNo,Itemname\n", "Sales\nInvoiceNo,Description\n"]
)
def test_one_item_a_row_is_not_taken_for_baskets(tmp_path, header):
    (tmp_path / "a.csv").write_text(header + "1,milk\n1,bread\n2,milk\n2,jam\n")
    with pytest.raises(pmikit.PmikitError, match="basket_column="):
        pmikit.read(tmp_path / "a.csv", format="baskets")


def test_items_that_are_numbers_have_no_header(tmp_path):
    (tmp_path / "a.csv").write_text("0,1,2\n1,2,5\n")
    assert pmikit.read(tmp_path / "a.csv", format="baskets").unit_count == 2


@pytest.mark.parametrize(
    "ids",
    [
        ["1", "2", "3"],
        ["536365", "17", "536365"],
        ["T100", "T205", "T7"],
        ["order 1", "order 2", "order 3"],
        ["e481f51cbdc54678b7cc", "53cdb2fc8bc7dce0b674", "47770eb9100c2d0c4494"],
    ],
)
def test_a_first_column_of_ids_is_not_items(ids, tmp_path):
    baskets = [["whole milk", "bread"], ["bread"], ["jam", "bread", "7up"]]
    rows = [[one, *items] for one, items in zip(ids, baskets, strict=True)]
    (path := tmp_path / "a.csv").write_text("".join(",".join(row) + "\n" for row in rows))
    for options in ({}, {"no_header": True}):
        assert list(pmikit.read(path, format="baskets", **options).units()) == baskets
    if len(set(ids)) == len(ids):  # a frame's rows are of one length, like those of an item a row
        frame = pytest.importorskip("pandas").DataFrame(rows)
        assert list(pmikit.read(frame, format="baskets").units()) == baskets


@pytest.mark.parametrize("odd", ["", "n/a", "3e+00", "#REF!"])
def test_one_odd_id_does_not_make_items_of_the_rest(odd, tmp_path):
    (path := tmp_path / "a.csv").write_text("".join(f"{n},tea,jam\n" for n in (1, 2, odd, 4, 5)))
    assert list(pmikit.read(path, format="baskets").units()) == [["tea", "jam"]] * 5


def test_row_numbers_before_items_that_are_numbers(tmp_path):
    baskets = [[str(7 * n % 11), str(20 + n % 3)] for n in range(12)]
    path = tmp_path / "a.csv"
    for rows in (baskets, [[str(n), *items] for n, items in enumerate(baskets, 1)]):
        path.write_text("".join(",".join(row) + "\n" for row in rows))
        assert list(pmikit.read(path, format="baskets").units()) == baskets


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("", ["sku1,sku2", "sku3,sku1,sku9"]),
        ("", ["b12,zinc", "b6,iron,b12", "b3,zinc,iron"]),
        ("item1,item2,item3\n", ["501,belt", "505,belt,socks"]),
    ],
)
def test_items_that_look_like_ids_are_kept(header, rows, tmp_path):
    (path := tmp_path / "a.csv").write_text(header + "\n".join(rows))
    assert list(pmikit.read(path, format="baskets").units()) == [row.split(",") for row in rows]
