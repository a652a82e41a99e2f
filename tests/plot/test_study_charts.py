import re

import pytest

import pmikit
from pmikit import PmikitError, plot
from pmikit.runtime.report import keeping_notes
from tests.plot.test_charts import GROUPS, rows, texts


@pytest.fixture(scope="module")
def reports():
    return pmikit.build(pmikit.examples.two_periods(), dim=8)


def table(folder, header, lines):
    (folder / "t.csv").write_text("\n".join([header, *lines]), "utf-8")
    return pmikit.build(folder / "t.csv", vectors=False, min_count=1, language="none")


def marks(chart):
    return [row for row in rows(chart) if "count" in row]


def test_a_mark_stands_where_its_word_does(tmp_path):
    model = table(tmp_path, "title,text", ["part 10,b b b a", "part 2,a b b b b", "part 3,c c"])
    chart = plot.dispersion(model, "a")
    strips = [(row["name"], row["total"]) for row in rows(chart) if "total" in row]
    assert strips == [("part 2", 1), ("part 3", 0), ("part 10", 1)]
    # The middles of the first of five tokens, and of the last of four.
    assert [(mark["line"], mark["start"]) for mark in marks(chart)] == [(0, 10), (2, 87.4)]


def test_one_document_has_a_strip_for_each_query(tmp_path):
    model = table(tmp_path, "title,text", ["Emma,a b b a c", "Persuasion,a a"])
    chart = plot.dispersion(model.where("title=Emma"), "b", "a c")
    assert [(row["name"], row["total"]) for row in rows(chart)[:2]] == [("b", 2), ("a c", 1)]
    assert chart.title.text == "Dispersion in Emma"


def test_many_documents_share_strips_and_lose_no_match(tmp_path):
    model = table(tmp_path, "text", [f"a b n{n} b" for n in range(1000)])
    chart = plot.dispersion(model, "a", "b")
    assert sum("total" in row for row in rows(chart)) == 2 * 50
    assert sum(mark["count"] for mark in marks(chart)) == 3000
    assert {mark["per_million"] for mark in marks(chart)} == {1e6}  # no other word stands there
    assert "pools up to 20 documents" in chart.title.subtitle[0]


def test_a_dictionary_is_drawn_by_its_groups(tmp_path, cli):
    table(tmp_path, "title,text", ["x,a b c a", "y,c b"]).save("m")
    (tmp_path / "d.txt").write_text("early: a, b\nlate: c\n")
    chart = plot.dispersion(pmikit.load("m"), dictionary=tmp_path / "d.txt")
    totals = [(row["query"], row["total"]) for row in rows(chart) if "total" in row]
    assert totals == [("early", 3), ("early", 1), ("late", 1), ("late", 1)]
    for name in ("trend", "dispersion"):
        given = "--dictionary", tmp_path / "d.txt", "--by", "title", "-o", f"{name}.html"
        assert cli("plot", "m", name, *given).status == 0


def test_a_query_with_no_match_has_no_curve(reports):
    with keeping_notes() as notes:
        chart = plot.trend(reports.trend("wire", "wire wire wire", by="year", step=10))
    assert {row["query"] for row in rows(chart)} == {"wire"}
    assert "'wire wire wire'" in str(notes[0])
    with pytest.raises(PmikitError, match="nothing in this text matches 'wire'"):
        plot.trend(reports.trend("wire", where="year<1920", by="year"))


def test_a_path_starts_from_the_first_group_that_has_the_word(reports):
    points = rows(plot.change(reports.change("wire", by="year", step=10)))
    observed = {one["x"]: one["distance"] for one in points if one["line"] == "observed"}
    assert [observed[year] for year in (1900, 1910, 1920)] == [None, None, 0]


def test_a_trend_has_one_legend(reports, tmp_path):
    chart = plot.trend(reports.trend("wire", "seed", by="year", step=10))
    assert texts(chart, tmp_path / "c.svg").count("wire") == 1


def test_pooled_strips_agree_with_a_trend(reports):
    chart = plot.dispersion(reports, "broadcast", by="year", step=10)
    by_year = reports.trend("broadcast", by="year", step=10)
    totals = [(row["name"], row["total"]) for row in rows(chart) if "total" in row]
    assert totals == [(str(row.group), row.count) for row in by_year]


def test_rankings_show_the_figures_of_their_rows(reports, tmp_path):
    keywords, collocates = reports.keywords("year>=1920", top=5), reports.collocates("broadcast", 5)
    for chart, expected in [
        (plot.keywords(keywords), [(r.log_ratio, r.low, r.high) for r in keywords]),
        (plot.collocates(collocates), [(r.pmi, r.pmi_low, r.pmi_high) for r in collocates]),
    ]:
        assert [(row["value"], row["low"], row["high"]) for row in rows(chart)] == expected
        words = [row["word"] for row in rows(chart)]
        assert [text for text in texts(chart, tmp_path / "c.svg") if text in words] == words


def test_each_panel_keeps_its_own_ranking(reports, tmp_path):
    chart = plot.collocates(reports.collocates("broadcast", 6, by="year", step=10))
    words = [row["word"] for row in rows(chart)]
    assert [text for text in texts(chart, tmp_path / "c.svg") if text in words] == words


@pytest.mark.parametrize(
    ("cells", "step", "ticks"),
    [
        (["1999", "2000", "2001"], None, ["1999", "2000", "2001"]),
        (["1999-11-05", "2000-01-09"], "month", ["Nov 1999", "Dec 1999", "Jan 2000"]),
    ],
)
def test_no_tick_falls_inside_a_year_or_month(tmp_path, cells, step, ticks):
    model = table(tmp_path, "date,text", [f"{cell},a b n{cell}" for cell in cells])
    drawn = texts(plot.trend(model.trend("a", by="date", step=step)), tmp_path / "c.svg")
    assert drawn[: drawn.index("date")] == ticks


def test_a_position_is_drawn_at_the_middle_of_its_part(reports):
    chart = plot.trend(reports.trend("wire", by="position", step=40))
    assert [row["x"] for row in rows(chart)] == [20, 60, 90]


CHARTS = {
    "heatmap": lambda model, **look: plot.heatmap(model.scores, ["wire"], **look),
    "scores": plot.scores,
    "split": plot.split,
    "bias": plot.bias,
    "spectrum": plot.spectrum,
    "word_map": plot.word_map,
    "alpha": lambda model, **look: plot.alpha(
        model, [("broadcast", model.collocates("broadcast")[0].context)], **look
    ),
    "separation": lambda _, **look: plot.separation(
        pmikit.build(pmikit.examples.two_topics(), recipe="textbook", dim=4), GROUPS, **look
    ),
    "trend": lambda model, **look: plot.trend(model.trend("wire", by="year"), **look),
    "change": lambda model, **look: plot.change(
        model.change("broadcast", by="year", step=20, shuffles=10), **look
    ),
    "dispersion": lambda model, **look: plot.dispersion(model, "wire", **look),
    "keywords": lambda model, **look: plot.keywords(model.keywords("year>=1920"), **look),
    "collocates": lambda model, **look: plot.collocates(model.collocates("broadcast"), **look),
}


@pytest.mark.parametrize("name", sorted(set(plot.__all__) - {"save"}))
def test_every_chart_takes_a_title_and_a_size(reports, name):
    spec = CHARTS[name](reports, title="Figure 1", width=321, height=123).to_dict(validate=False)
    panel = spec.get("spec", spec)
    assert (spec["title"]["text"], panel["width"], panel["height"]) == ("Figure 1", 321, 123)


def test_an_empty_title_leaves_the_picture_alone(reports):
    assert "title" not in plot.split(reports, title="").to_dict()


def test_names_and_titles_stay_text(tmp_path):
    names = ["<b>x</b>", "constructor", "a\\b's", "__proto__"]
    lines = [f"{name},__proto__ constructor a b n{n}" for n, name in enumerate(names * 3)]
    model, title = table(tmp_path, "it's\\,text", lines), "</svg> {datum} \\ '\""
    for chart in (
        plot.trend(model.trend("constructor", '"a"', by="it's\\"), title=title),
        plot.dispersion(model, "constructor", '"a"', by="it's\\", title=title),
        plot.collocates(model.collocates("a", by="it's\\"), title=title),
    ):
        assert {*names, title} <= set(texts(chart, tmp_path / "c.svg"))


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("dispersion wire ba* --unbroken", "Dispersion"),
        ("keywords --where year>=1920 --against year<1910 --top 3", "Keywords"),
        ("keywords --by year --step 20", "1920"),
        ("collocates broadcast --measure pmi --base 2 --window 2 --title Radio", "Radio"),
    ],
)
def test_the_command(reports, cli, tmp_path, arguments, expected):
    reports.save("m")
    assert (
        cli("plot", "m", *arguments.split(), "--width", 400, "-o", tmp_path / "c.svg").status == 0
    )
    assert re.search(f">{expected}<", (tmp_path / "c.svg").read_text("utf-8"))


def test_a_chart_for_print(reports, tmp_path):
    for name in ("c.pdf", "c.png"):
        plot.save(plot.split(reports, width=50, height=50), tmp_path / name)
    assert (tmp_path / "c.pdf").read_bytes().startswith(b"%PDF")
    per_metre = (tmp_path / "c.png").read_bytes().partition(b"pHYs")[2][:4]
    assert round(int.from_bytes(per_metre) * 0.0254) == 300


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda model: plot.dispersion(model), "from 1 to 12 queries"),
        (lambda model: plot.dispersion(model.vectors, "wire"), "not from Vectors"),
        (lambda model: plot.dispersion(model, "wier"), "wire"),
        (lambda model: plot.keywords(model.collocates("broadcast")), "Model.keywords"),
        (lambda model: plot.collocates(model.collocates("broadcast")[:0]), "nothing to draw"),
        (lambda model: plot.split(model, width=6), "from 50 to 4,000"),
    ],
)
def test_mistakes(reports, mistake, message):
    with pytest.raises(PmikitError, match=message):
        mistake(reports)
