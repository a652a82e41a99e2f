import json
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy import sparse

import pmikit
from pmikit import Counts, PmikitError, plot

GROUPS = pmikit.examples.topic_groups()


def rows(chart):
    spec = chart.to_dict()
    data = spec.get("data") or spec["layer"][0]["data"]
    return data.get("values") or spec["datasets"][data["name"]]


def texts(chart, path):
    plot.save(chart, path)
    return [node.text for node in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def test_an_unseen_cell_does_not_look_like_a_zero(topics_model):
    cells = rows(plot.heatmap(topics_model, ["bake"], ["flour", "and", "oven"]))
    assert [(cell["blank"], cell["label"]) for cell in cells] == [
        (True, ""),
        (False, "0"),
        (False, "1.23"),
    ]


def test_large_counts_fit_their_cells():
    counts = Counts.from_table([[690_204, 999_700, 2_720, 42, 0.25]])
    labels = [cell["label"] for cell in rows(plot.heatmap(counts, value="count"))]
    assert labels == ["690k", "1M", "2.72k", "42", "0.2"]


def test_the_binned_charts_hold_every_cell(topics_model):
    assert [row["cells"] for row in rows(plot.split(topics_model))] == [224, 56, 249]
    bars = rows(plot.scores(topics_model))
    assert [sum(b["cells"] for b in bars if (b["from"] >= 0) == side) for side in (1, 0)] == [
        224,
        56,
    ]
    dots = rows(plot.bias(topics_model))
    assert sum(dot["cells"] for dot in dots) == 280
    assert {dot["count"] for dot in dots} == {1, 2, 3, 4, 6}


@pytest.mark.parametrize("draw", [plot.heatmap, plot.scores, plot.bias])
def test_a_large_table_makes_a_small_chart(draw):
    rng = np.random.default_rng(0)
    cells = rng.zipf(2, 100_000), rng.integers(5000, size=(2, 100_000))
    assert len(rows(draw(Counts.from_table(sparse.coo_array(cells))))) < 2000


def test_alpha_passes_through_the_worked_figures(topics_model):
    line = {row["alpha"]: row["pmi"] for row in rows(plot.alpha(topics_model, "flour/whisk"))}
    assert [line[0.75], line[1]] == pytest.approx([0.5933, 0.6523], abs=1e-4)


def test_collapsed_words_get_labels_of_their_own(topics_model):
    points = {row["word"]: row for row in rows(plot.word_map(topics_model, groups=GROUPS))}
    flour, bake = points["flour"], points["bake"]
    assert (len(points), flour["group"]) == (20, "cooking")
    assert flour["y"] == pytest.approx(bake["y"], abs=1e-3)
    assert abs(flour["label_y"] - bake["label_y"]) > 0.03


def test_charts_can_stand_side_by_side(topics_model, tmp_path):
    both = plot.split(topics_model) | plot.spectrum(topics_model)
    assert {"Three kinds of cell", "The spectrum"} <= set(texts(both, tmp_path / "both.svg"))


def test_words_stay_text(tmp_path):
    words = ["</script><b>", "constructor", "__proto__", "a.b&c"]
    model = pmikit.build(Counts.from_table(np.eye(4) * 5 + 1, words=words))
    for chart in (plot.heatmap(model), plot.word_map(model)):
        assert set(words) <= set(texts(chart, tmp_path / "chart.svg"))
    plot.save(chart, tmp_path / "chart.html")
    page = (tmp_path / "chart.html").read_text("utf-8")
    assert page.count("</script") == 2
    assert "<script src" not in page
    spec = page.rpartition('vegaEmbed("#chart", ')[2].rpartition(", {actions")[0]
    assert json.loads(spec) == chart.to_dict()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda model: plot.heatmap(model, []), "from 1 to 60"),
        (lambda model: plot.heatmap(model, value="rank"), "count"),
        (lambda model: plot.scores(model.vectors), "not from Vectors"),
        (lambda model: plot.spectrum(model.counts), "not from Counts"),
        (lambda model: plot.separation(model.counts, GROUPS), "takes a Model"),
        (lambda model: plot.alpha(model, ["flour/bake"]), "never seen"),
        (lambda model: plot.word_map(model, ["flour"]), "two words"),
        (lambda model: plot.word_map(model, groups=[["zebra"]]), "no word of these groups"),
    ],
)
def test_mistakes(topics_model, mistake, message):
    with pytest.raises(PmikitError, match=message):
        mistake(topics_model)
