"""A pair in a grammatical relation has one count, whichever question asks for it."""

from pathlib import Path

import pytest

import pmikit

# word/tag/head/label, by Universal Dependencies and by spaCy's English pipelines
WORDS = [
    "ann/NOUN drink/VERB the/DET tea/NOUN and/CCONJ rum/NOUN",
    "tea/NOUN be/AUX drink/VERB by/ADP ann/NOUN",
    "ann/NOUN brew/VERB and/CCONJ drink/VERB tea/NOUN",
    "drink/VERB up/ADP tea/NOUN with/ADP milk/NOUN",
    "strong/ADJ and/CCONJ hot/ADJ tea/NOUN",
]
PARSES = {
    "ud": [
        "2/nsubj 0/root 4/det 2/obj 6/cc 4/conj",
        "3/nsubj:pass 3/aux:pass 0/root 5/case 3/obl:agent",
        "2/nsubj 0/root 4/cc 2/conj 2/obj",
        "0/root 1/compound:prt 1/obj 5/case 3/nmod",
        "4/amod 3/cc 1/conj 0/root",
    ],
    "spacy": [
        "2/nsubj 0/ROOT 4/det 2/dobj 4/cc 4/conj",
        "3/nsubjpass 3/auxpass 0/ROOT 3/agent 4/pobj",
        "2/nsubj 0/ROOT 2/cc 2/conj 4/dobj",
        "0/ROOT 1/prt 1/dobj 3/prep 4/pobj",
        "4/amod 1/cc 1/conj 0/ROOT",
    ],
}


@pytest.fixture(scope="module", params=PARSES)
def path(request, tmp_path_factory):
    lines = []
    for words, parse in zip(WORDS, PARSES[request.param], strict=True):
        for n, (token, arc) in enumerate(zip(words.split(), parse.split(), strict=True), 1):
            (word, tag), (head, label) = token.split("/"), arc.split("/")
            lines.append(f"{n}\t{word}\t{word}\t{tag}\t_\t_\t{head}\t{label}\t_\t_\n")
        lines.append("\n")
    path = tmp_path_factory.mktemp("parse") / "a.conllu"
    path.write_text("".join(lines), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(path):
    return pmikit.build(path, min_count=1, vectors=False)


@pytest.mark.parametrize(
    ("word", "relation", "heading", "other", "count"),
    [
        ("drink", "obj", "objects of drink", "tea", 3),
        ("drink", "obj", "objects of drink", "rum", 1),
        ("drink", "nsubj", "subjects of drink", "ann", 3),
        ("drink", "obj+up", "objects of drink up", "tea", 1),
        ("tea", "obj-of", "verbs with tea as object", "drink", 3),
        ("tea", "obj-of", "verbs with tea as object", "drink up", 1),
        ("tea", "nmod:with", "tea with ...", "milk", 1),
        ("milk", "nmod:with-of", "... with milk", "tea", 1),
        ("tea", "amod", "modifiers of tea", "hot", 1),
        ("rum", "conj", "rum and/or ...", "tea", 1),
    ],
)
def test_every_question_gives_the_same_count(model, word, relation, heading, other, count):
    joined = other.replace(" ", "_")
    context = f"{relation}:{joined}"
    sketch = {(row.relation, row.context): row.count for row in model.sketch(word, top=None)}
    collocates = {row.context: row.count for row in model.collocates(word, relation=relation)}
    assert sketch[heading, other] == collocates[context] == count
    assert model.explain(word, context).count == count
    lines = model.concordance(word, other, relation=heading)
    assert len(lines) == count
    assert list(model.concordance(word, context)) == list(lines)
    assert list(model.concordance(word, joined, relation=relation)) == list(lines)
    assert list(model.concordance(word, context, relation=relation)) == list(lines)


def test_a_model_of_dependencies_reads_the_parse_in_the_same_way(path):
    model = pmikit.build(path, min_count=1, contexts="dependencies", vectors=False)
    assert model.explain("drink", "obj:tea").count == 3
    assert len(model.concordance("drink", "obj:tea")) == 3


def test_a_name_stands_for_its_subtypes_in_its_own_direction(model):
    assert [row.context for row in model.collocates("tea", relation="nmod")] == ["nmod:with:milk"]
    assert len(model.concordance("tea", relation="nmod")) == 1
    assert not model.collocates("milk", relation="nmod")
    assert len(model.concordance("drink", relation="obj")) == 4


def test_what_a_sketch_leaves_out_keeps_the_parsers_label(model):
    assert [row.context for row in model.collocates("tea", relation="det")] == ["det:the"]


def test_a_predicate_needs_no_verb(tmp_path):
    rows = ["1 чай чай NOUN _ _ 2 nsubj _ _", "2 горяч горячий ADJ _ _ 0 root _ _"]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t") + "\n", "utf-8")
    model = pmikit.build(tmp_path / "a.conllu", min_count=1, vectors=False)
    assert [(row.relation, row.context) for row in model.sketch("чай")] == [
        ("чай is ...", "горячий")
    ]
    assert model.explain("чай", "pred:горяч").count == 1


def test_the_lines_of_several_relations_are_those_that_collocates_counts(model):
    counted = sum(row.count for row in model.collocates("drink", relation="obj,nsubj"))
    assert len(model.concordance("drink", relation="obj,nsubj")) == counted == 7


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_model_that_counted_the_parsers_own_arcs_keeps_them(saved_again, tmp_path):
    model = pmikit.load(Path(__file__).parents[2] / "data" / "format-2-dependencies")
    if saved_again:
        model.save(tmp_path / "again")
        model = pmikit.load(tmp_path / "again")
    assert model.explain("drunk", "nsubj:pass:tea").count == 1
    assert model.explain("drink", "nsubj:pass:tea", layer="lemma").count == 1
    for word in model.words(top=None):
        for row in model.collocates(word.word, top=None):
            assert len(model.concordance(word.word, row.context)) == row.count


def test_a_saved_model_keeps_the_reading_of_a_sketch(path, tmp_path):
    pmikit.build(path, min_count=1, contexts="dependencies", vectors=False, output=tmp_path / "m")
    assert len(pmikit.load(tmp_path / "m").concordance("drink", "obj:tea")) == 3


def test_an_older_model_of_windows_counts_the_parsers_own_arcs():
    model = pmikit.load(Path(__file__).parents[2] / "data" / "format-2-parsed")
    rows = model.collocates("tea", relation="nsubj-of", layer="lemma")
    assert [(row.context, row.count) for row in rows] == [("nsubj:pass-of:drink", 1)]
