"""Every way out that the page names is on the page.

The first test reads every message in the source. If it fails on a new one, give the option a
control and a label in `explorer/labels.py`, or put the advice in `if_offered`. If the page can
never show the message, enter it below.
"""

import ast
import re
from pathlib import Path

import pytest
from starlette.testclient import TestClient

import pmikit
from pmikit.core.wording import Controls, command_name, flag, worded_by
from pmikit.explorer import labels
from pmikit.explorer.app import QUESTIONS, make_app
from pmikit.explorer.calls import Origin
from pmikit.explorer.model_cache import ModelCache

SOURCE = Path(pmikit.__file__).parent
SPELLED_OUT = re.compile(r"(?<![\w-])--[a-z][a-z-]+|`pmikit [a-z]+")
FOREIGN = re.compile(rf"{SPELLED_OUT.pattern}|command line|\b(?:model|pmikit)\.\w+\(|\b[a-z_]+=\B")

# The page runs none of this, or it speaks to whoever started the explorer in a terminal.
NEVER_IN_THE_PAGE = (
    "analysis/comparison/vector_change.py",
    "analysis/meaning/alignment.py",
    "analysis/meaning/bootstrap.py",
    "cli/",
    "core/wording.py",
    "explorer/access.py",
    "explorer/guard.py",
    "explorer/serve.py",
    "exporters/export.py",
    "fit/gpu/",
    "model/compare.py",
    "model/merge.py",
    "model/tune.py",
    "runtime/cluster/",
    "text/spacy_worker.py",
    "text/tagging.py",
)
# These are named only to a reader who has set them, or has a control for them in that view.
ONLY_WHERE_SET = {
    "analysis/collocations/explain.py": "add",
    "analysis/collocations/network.py": "depth",
    "analysis/collocations/pooled.py": "add alpha",
    "analysis/collocations/ranking.py": "pos relation totals",
    "analysis/collocations/relations.py": "relation",
    "analysis/comparison/keywords.py": "document keep_corpus",
    "analysis/concordance/lines.py": "pos position relation width",
    "analysis/sketches/grammar.py": "pos",
    "analysis/sketches/sketch.py": "pos",
    "analysis/words.py": "removed",
    "corpus/corpus.py": "pos",
    "corpus/reading/from_objects.py": "pattern",
    "counts/contexts.py": "contexts max_contexts",
    "counts/settings.py": "contexts left right",
    "fit/svd/factors.py": "dim",
    "io/settings.py": "pattern tagger",
    "io/store/writing.py": "overwrite",
    "model/fold_in.py": "fold_in",
    "model/questions/semantics.py": "fold_in phrases space text",
    "model/recipe.py": "endings recipe spelling",
    "runtime/output.py": "overwrite",
    "runtime/scratch_folder.py": "scratch",
    "runtime/workspace.py": "memory",
    "scores/scores.py": "add max_words shift subsample",
    "scores/settings.py": "base",
    "scores/streamed.py": "positions",
    "text/tokens/layers.py": "lemmas mark_pos",
    "text/words/rules.py": "pattern",
    "vectors/inflections.py": "distinct",
    "vectors/nearest.py": "distinct minus text",
}
# These say how a model was made, or stand in text that the page does not show.
NO_ADVICE = {
    "analysis/diagnostics/diagnose.py": "embed refit",
    "explorer/library_routes.py": "host",
    "io/files/saved_models.py": "explore",
    "io/store/reading.py": "build",
    "model/model.py": "positions similar",
    "model/parts.py": "keep_corpus max_words pos",
    "model/stages.py": "embed",
}


def named(node):
    """Yield the options and commands that some code names, whoever its reader is."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # a docstring
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        for spelled in SPELLED_OUT.findall(node.value):
            yield spelled.removeprefix("`pmikit ").removeprefix("--").replace("-", "_")
    called = isinstance(node, ast.Call) and getattr(node.func, "id", None)
    if called in ("flag", "advise", "command_name") and isinstance(node.args[0], ast.Constant):
        yield node.args[0].value
    for child in node.args[2:] if called == "if_offered" else ast.iter_child_nodes(node):
        yield from named(child)


def test_no_message_advises_what_the_page_lacks():
    lacking = {}
    for path in SOURCE.rglob("*.py"):
        module, text = path.relative_to(SOURCE).as_posix(), path.read_text(encoding="utf-8")
        if not module.startswith(NEVER_IN_THE_PAGE):
            names = set(named(ast.parse(text))) - {*labels.DIALOG, *labels.VIEWS}
            lacking |= {module: " ".join(sorted(names))} if names else {}
    assert lacking == ONLY_WHERE_SET | NO_ADVICE


def test_no_message_says_to_pass_a_control():
    passing = re.compile(r"""\b[Pp]ass (?:"\s+f")?\{flag\(['"](\w+)""")
    found = {
        (module, name)
        for path in SOURCE.rglob("*.py")
        if not (module := path.relative_to(SOURCE).as_posix()).startswith(NEVER_IN_THE_PAGE)
        for name in passing.findall(path.read_text(encoding="utf-8"))
        if name in labels.DIALOG | labels.VIEWS
    }
    # The page reads no tables of counts. Any other message should use `advise`.
    assert found == {("io/tables/count_tables.py", "keep_case")}


def test_every_label_is_in_the_page():
    files = (SOURCE / "explorer" / "static").iterdir()
    page = "".join(path.read_text(encoding="utf-8") for path in files)
    tables = [labels.DIALOG, labels.VIEWS, labels.LEMMAS, *labels.QUESTIONS.values()]
    controls = {
        label
        for table in tables
        for label in table.values()
        if not label[0].isascii() or label[0].isupper()
    }
    assert {one for one in controls if not re.search(f'[">]{re.escape(one)}["<,:]', page)} == set()
    assert set(labels.QUESTIONS) <= set(QUESTIONS)


def test_what_the_page_lacks_is_said_to_be_elsewhere():
    with worded_by(Controls({"unit": "Unit"})):
        assert flag("unit", "file") == "Unit 'file'"
        assert flag("keep_corpus", False) == "the command line's --no-corpus"
        assert command_name("embed") == "the command `pmikit embed`"


@pytest.fixture(scope="module")
def model():
    lines = ["the cat sat on the mat", "the dog sat on the log"] * 6 + ["the quokka sat"]
    return pmikit.build(pmikit.Corpus.from_texts(lines), stopwords=["on"], vectors=False)


def said(model, asked, **origin):
    app = make_app(ModelCache({"m": model}, Origin("m", **origin)), "sesame")
    client = TestClient(app, "http://127.0.0.1", headers={"authorization": "Bearer sesame"})
    found = client.get(f"/api/{asked}").json()
    notes = [note["text"] for note in found.get("notes", [])]
    return " ".join([found.get("error") or found["caption"], *notes])


@pytest.mark.parametrize(
    ("asked", "way_out"),
    [
        ("word?word=zebra", "search box"),
        ("lines.csv?word=zebra", "search box"),
        ("lines.csv?word=cat&top=0", "Rows must be"),
        ("cell?word=quokka&context=sat", "See its lines with the Lines view"),
        ("cell?word=on&context=sat", "See its lines with the Lines view"),
        ("neighbours?word=cat", "Its counts can"),
        ("sketch?word=cat", "from parsed files"),
        ("sketch?word=cat&pos=NOUN", "Part of speech needs"),
        ("matches?word=c*", "stop words"),
        ("senses?word=cat&top=0", "Lines must be"),
    ],
)
def test_an_answer_speaks_only_of_the_page(model, asked, way_out):
    assert way_out in (message := said(model, asked))
    assert not FOREIGN.search(message)


def test_a_setting_of_the_build_is_advised_where_the_page_can_rebuild(model):
    message = said(model, "cell?word=quokka&context=sat", can_rebuild=True)
    assert "Build with Rebuild's Min. count 1, or see its lines" in message


def test_lemmas_are_named_as_the_page_offers_them():
    lines = ["the cats were sitting on the mats", "a cat sat on a mat"] * 6
    plain = pmikit.build(pmikit.Corpus.from_texts(lines, language="en"), vectors=False)
    assert "use the Lemmas box, unticked" in said(plain, "sketch?word=cat&layer=lemma")
    tagged = pmikit.build(pmikit.examples.treebank(), min_count=1, vectors=False)
    assert "use Layer 'word'" in said(tagged, "sketch?word=be&layer=lemma")
