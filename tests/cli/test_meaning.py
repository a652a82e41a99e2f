import csv
from pathlib import Path

import pytest

import pmikit

JSON = ("--format", "json")
COOKING = pmikit.examples.topic_groups()["cooking"]


@pytest.fixture
def run(cli, topics_model):
    """The command line beside `notes`, its vectors as `notes.vec`, and `more`, with more text."""
    topics_model.save("notes")
    pmikit.export(topics_model, "notes.vec")
    lines = [" ".join(unit) for unit in topics_model.corpus.units()]
    lines += ["flour sugar saffron butter eggs", *["flour mast"] * 6]
    pmikit.build(pmikit.Corpus.from_texts(lines), dim=4, output="more")
    return cli


@pytest.mark.parametrize("source", ["notes", "notes.vec"])
def test_the_worked_neighbours(run, source):
    rows = run("similar", source, "flour", "--top", 5, *JSON).json
    expected = {"bake": 1, "sugar": 0.9010, "oven": 0.9010, "eggs": 0.8309, "butter": 0.8309}
    assert {row["word"]: row["cosine"] for row in rows} == pytest.approx(expected, abs=1e-4)
    assert "cosine 0.9010 (svd)" in run("similarity", source, "flour", "sugar").out


@pytest.mark.parametrize(("source", "said"), [("notes", "occurs"), ("notes.vec", "has no vector")])
def test_a_phrase_in_quotes(run, source, said):
    result = run("similar", source, "flour sugar", "--top", 3, *JSON)
    assert {row["word"] for row in result.json} < set(COOKING) - {"flour", "sugar"}
    [note] = result.err.splitlines()
    assert note.startswith(f"note: 'flour sugar' {said}")


def test_similarity_in_another_space_with_its_reasons(run):
    arguments = "similarity", "notes", "flour", "bake", "--space", "PPMI", "--why", "--all"
    result = run(*arguments, *JSON).json
    assert (result["space"], result["cosine"]) == ("ppmi", pytest.approx(0.5356, abs=1e-4))
    rows = csv.DictReader(run(*arguments, "--format", "csv").out.splitlines())
    assert sum(float(row["contribution"]) for row in rows) == pytest.approx(0.5356, abs=1e-4)


def test_analogy_agrees_with_gensim(run):
    pytest.importorskip("gensim")
    peer = pmikit.load("more").vectors.to_gensim()
    for method, ask, margin in (
        ("add", peer.most_similar, 1e-5),
        ("mul", peer.most_similar_cosmul, 0.02),
    ):
        (row,) = run(
            "analogy", "more", "flour", "sugar", "sail", "--method", method, "--top", 1, *JSON
        ).json
        word, score = ask(positive=["sugar", "sail"], negative=["flour"], topn=1)[0]
        assert row == {**row, "word": word, "score": pytest.approx(score, rel=margin)}


def test_a_rare_word_is_offered_fold_in(run):
    assert "--fold-in" in run("similar", "more", "saffron").error
    outcome = run("similar", "more", "saffron", "--fold-in", "--top", 3, *JSON)
    assert {row["word"] for row in outcome.json} <= set(COOKING)
    assert "rough" in outcome.err
    assert run("similar", "more", "eggs", "--fold-in") == run("similar", "more", "eggs")
    pmikit.load("more").without_corpus().save("bare")
    assert "--no-corpus" in run("similar", "bare", "saffron", "--fold-in").error


def test_a_text(run):
    rows = run("similar", "notes", "Whisk the eggs, please.", "--text", "--top", 3, *JSON).json
    assert {row["word"] for row in rows} <= set(COOKING)


def test_resamples_are_kept_only_on_request(run, topics_model):
    arguments = "similar", "notes", "flour", *JSON, "--bootstrap"
    expected = topics_model.bootstrap("flour", 3).to_dicts()
    assert run(*arguments, 3).json == expected
    assert pmikit.load("notes").info().resamples == 0
    run(*arguments, 4, "--keep")
    assert run(*arguments, 3, "--keep").json == expected
    assert pmikit.load("notes").info().resamples == 4


def test_evaluate(run):
    Path("gold.tsv").write_text("flour\tbake\t9\nflour\teggs\t7\nflour\tdeck\t1\nflour\ttea\t5\n")
    (row,) = run("evaluate", "notes.vec", "gold.tsv", *JSON).json
    assert (row["score"], row["low"], row["coverage"]) == (pytest.approx(1), None, 0.75)


def test_the_three_kinds_of_compare(run):
    words = run("compare", "more", "notes", "--top", 2, *JSON).json
    assert {row["word"] for row in words if row["log_ratio"] > 0} == {"flour", "mast"}
    gained = run("compare", "more", "notes", "flour", *JSON).json[0]
    assert (gained["context"], gained["change"], gained["pmi_against"]) == ("mast", "gained", None)
    every = "--min-count", 1, "--function-words", "--all"
    moved = run("compare", "notes", "notes.vec", "--meaning", *every, *JSON).json
    assert [row["distance"] for row in moved] == pytest.approx([0] * 23, abs=1e-5)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("similar notes flour --text --fold-in", "do not go together"),
        ("similar notes flour --space ppmi --bootstrap 3", "do not go together"),
        ("similar notes flour --keep", "--bootstrap"),
        ("similar notes flour --keep --bootstrap 0", "--bootstrap must be"),
        ("similar notes flour --top 0", "--top"),
        ("similar notes flor", "'flour'"),
        ("similar notes.vec flour --space ppmi", "needs a model"),
        ("similarity notes.vec flour bake --why", "needs a model"),
        ("analogy notes flour bake sail --method sum", "--method"),
        ("evaluate notes absent.tsv", "absent.tsv"),
        ("compare notes more flour --min-count 3", "--min-count does not apply"),
        ("compare notes more --meaning --length 2", "--length does not apply"),
        ("compare notes more --meaning", "Lower --min-count"),
        ("compare notes notes.vec tea --meaning", "in model notes"),
        ("compare notes absent", "absent"),
    ],
)
def test_mistakes(run, line, cause):
    assert cause in run(*line.split()).error
