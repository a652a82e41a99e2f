"""What "Command and Python" shows is run, and must give what the page shows."""

import json
import runpy
import shlex
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.core.results import plain
from pmikit.explorer.app import QUESTIONS, make_app
from pmikit.explorer.calls import Origin
from pmikit.explorer.model_cache import ModelCache

ROWS = [
    "collocates?word=seed|sow&measure=pmi&window=2&min_pair_count=2",
    'lines?word="seed" []&context=oats&sort=left&skip=2&unbroken=yes',
    "lines?word=seed&sort=-R2,L1&sentences=yes",
    "lines?word=-seed&sample=yes&top=3&seed=4",
    "matches?word=seed *",
    "sketch?word=seed&other=oats",
    "senses?word=broadcast&senses=2&by=year&step=20",
    "trend?queries=wire%0Aseed sow&by=year&step=10",
    "lines?word=seed&position=0-50",
    "frequencies?word=seed&length=2&min_documents=2",
    "keywords?by=year&step=20",
    "keywords?by=year&step=20&min_documents=3&negative=yes",
    "change?by=year&step=20&min_count=10",
    "change?word=broadcast&by=year&step=20&any_step=yes",
    "neighbours?word=seed",
    "neighbours?word=seed oats",
    "neighbours?word=seed&space=ppmi",
    "network?word=seed&measure=pmi",
    "shared?word=seed&other=oats&space=ppmi",
    "analogy?a=seed&b=sow&c=news&method=mul",
    "axis?words=oats,voice&low=seed,sow&high=news",
    "search?text=it's $oats",
]
REPORTS = ["about", "info", "cell?word=seed&context=oats&alpha=0.5&add=0.5", "diagnosis"]
CHARTS = [
    "map?word=seed",
    "heatmap?words=seed,sow&contexts=oats,news&value=pmi&alpha=0.5",
    "chart?chart=split",
    "chart?chart=scores",
    "chart?chart=bias",
    "chart?chart=spectrum",
]
REFIT = "refit?dim=3&power=1&window=2"
# These only help the page along. It shows no command for them.
UNCITED = {"axes", "complete", "dictionary", "forms", "passage", "ready", "score", "tests", "word"}

whole_and_part = pytest.mark.parametrize("where", ["", "year>=1910\nyear<1935"], ids=["", "part"])


def asking(path):
    """Serve a saved model, and return a function that asks the page's questions of it."""
    app = make_app(ModelCache({"m": pmikit.load(path)}, Origin(str(path))), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})

    def answer(asked, where):
        question, _, query = asked.partition("?")
        params = [*parse_qsl(query), ("where", where)]
        while (response := client.get(f"/api/{question}", params=params)).status_code == 202:
            pass
        assert response.status_code == 200, response.text
        return response.json()

    return answer


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    """Ask about a model with columns, in a folder whose name needs quoting."""
    path = tmp_path_factory.mktemp("it's here") / "m"
    pmikit.build(pmikit.examples.two_periods(), dim=8, output=path)
    return asking(path)


@pytest.fixture
def script(cli, capsys):
    """Run some Python from a file. Return what it printed, and the value that it printed last."""

    def run(python):
        printed = []
        Path("script.py").write_text(python, encoding="utf-8")
        capsys.readouterr()
        watched = {"print": lambda value: printed.append(value) or print(value)}
        runpy.run_path("script.py", watched, "__main__")
        return capsys.readouterr().out, printed[-1]

    return run


def arguments(command):
    program, *rest = shlex.split(command.replace("`$", "$"))  # as PowerShell needs it, on Windows
    assert program == "pmikit"
    return rest


def test_every_question_is_tried_here():
    tried = {asked.partition("?")[0] for asked in [*ROWS, *REPORTS, *CHARTS, REFIT]}
    tried.add("dispersion")  # in test_studies.py, for it has a table beside its chart
    assert tried | UNCITED == set(QUESTIONS)


@whole_and_part
@pytest.mark.parametrize("asked", ROWS)
def test_both_print_the_rows_of_the_page(ask, cli, script, asked, where):
    found = ask(asked, where)
    name, *rest = arguments(found["cite"]["command"])
    commanded = cli(name, "--format=json", *rest).json
    printed, value = script(found["cite"]["python"])
    if name == "similarity":
        commanded, value = commanded["shared_contexts"], value.shared_contexts
    rows = found["rows"]
    if asked.startswith("neighbours"):  # the page holds the table in single precision
        rows = [pytest.approx(row, abs=1e-6) for row in rows]
    assert commanded == plain(value) == rows != []
    # The caption after the table names options as each reader knows them.
    assert printed.split("\n\n")[0] == cli(name, *rest).out.split("\n\n")[0]


@whole_and_part
@pytest.mark.parametrize("asked", REPORTS)
def test_both_print_the_report_of_the_page(ask, cli, script, asked, where):
    found = ask(asked, where)
    name, *rest = arguments(found["cite"]["command"])
    printed, value = script(found["cite"]["python"])
    report = cli(name, "--format=json", *rest).json
    assert report == plain(value)
    assert printed.split("\n\n")[0] == cli(name, *rest).out.split("\n\n")[0]
    of_the_vectors = {"spectrum", "dim", "collapsed", "collapsed_pairs", "steps_after_svd"}
    shown = set(report) - (of_the_vectors if name == "diagnose" else {"account"})
    assert {key: found[key] for key in shown} == {key: report[key] for key in shown}


@whole_and_part
@pytest.mark.parametrize("asked", CHARTS)
def test_both_save_the_chart_of_the_page(ask, cli, script, monkeypatch, asked, where):
    saved = []  # making the picture is slow, and is tried once below
    monkeypatch.setattr(pmikit.plot, "save", lambda *what, **how: saved.append((*what, how)))
    found = ask(asked, where)
    printed, _ = script(found["cite"]["python"])
    assert printed.strip() in cli(*arguments(found["cite"]["command"])).err
    (ours, *file), (theirs, *other_file) = saved
    assert file == other_file
    drawn = {key: value for key, value in found.items() if key not in ("cite", "notes")}
    for chart in (ours, theirs):
        assert json.loads(chart.to_json(validate=False)) == drawn


def test_a_teaching_corpus_is_cited_as_its_download(cli, script):
    app = make_app(ModelCache(None), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})
    found = client.get("/api/collocates?model=Two topics&word=flour").json()
    name = found["cite"]["download"]
    Path(name).write_bytes(client.get(f"/api/{name}?model=Two topics").content)
    assert cli(*arguments(found["cite"]["command"]), "--format=json").json == found["rows"]
    assert plain(script(found["cite"]["python"])[1]) == found["rows"]


def test_both_keep_the_layer(cli, script, tmp_path):
    pmikit.build(pmikit.examples.treebank(), min_count=1, dim=4, output=tmp_path / "m")
    ask = asking(tmp_path / "m")
    for asked in ("collocates?word", "sketch?word", "neighbours?word", "search?text"):
        found = ask(f"{asked}=drink&layer=lemma", "")
        commanded = cli(*arguments(found["cite"]["command"]), "--format=json").json
        assert commanded == plain(script(found["cite"]["python"])[1]) == found["rows"] != []


def test_both_print_the_lines_of_a_sense(ask, cli, script):
    found = ask("lines?word=broadcast&senses=2&sense=2&top=3&skip=1", "")
    (commanded,) = cli(*arguments(found["cite"]["command"]), "--format=json").json
    (printed,) = plain(script(found["cite"]["python"])[1])
    assert commanded["lines"] == printed["lines"] == found["rows"] != []


def test_a_script_makes_its_picture_and_replaces_none(ask, script):
    python = ask("chart?chart=split", "")["cite"]["python"]
    assert script(python)[0] == "Saved split.png.\n"
    assert Path("split.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(FileExistsError):
        script(python)


@whole_and_part
def test_both_report_on_the_refitted_vectors(ask, cli, script, where):
    found = ask(REFIT, where)
    embed, diagnose = map(arguments, found["cite"]["command"].split("\n"))
    assert cli(*embed).status == 0
    _, value = script(found["cite"]["python"])
    for report in (cli(*diagnose, "--format=json").json, plain(value)):
        assert report["spectrum"][2]["error"] == pytest.approx(found["error"], rel=1e-4)
