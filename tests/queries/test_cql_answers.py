"""The answers that users of CWB and Sketch Engine expect, counted by hand."""

import pytest

import pmikit

GAP = "if IN if,a NN a,then RB then,go VV go,if IN if,b NN b,then RB then,now RB now"
CASE = "Bush NP Bush,saw VVD see,a DT a,Bush NN bush,bush NN bush"
LEMPOS = "We PP we-d,made VVD make-v,tea NN tea-n,and CC and-c,do VVP do-v,. SENT .-x"
CLAWS = "A AT0 a-x,good AJ0 good-j,man NN1 man-n,runs VVZ run-q"
UNDEFINED = "Dogs NNS dog,blarg NN __UNDEF__,zork NN <unknown>,quux NN _"


def built(source):
    return pmikit.build(source, min_count=1, vectors=False)


def vertical(tmp_path, rows):
    (tmp_path / "a.vrt").write_text(rows.replace(",", "\n").replace(" ", "\t") + "\n", "utf-8")
    return built(tmp_path / "a.vrt")


def matches(model, query):
    return [line.match for line in model.concordance(query)]


@pytest.mark.parametrize(
    ("rows", "query", "expected"),
    [
        (GAP, '"if" []* "then" [tag="RB"]?', ["if a then", "if b then now"]),
        (GAP, '"if" ([]* "then")?', ["if a then", "if b then"]),
        (GAP, '"if" ([]* "then" | "now"+)', ["if a then", "if b then"]),
        (CASE, '[lemma="Bush"] []', ["Bush saw"]),
        (CASE, '[lemma="[A-Z].*"]', ["Bush"]),
        (CASE, '[lemma="bush"]', ["Bush", "Bush", "bush"]),
        (CASE, '[lempos="Bush-n|see-v"]', ["Bush", "saw"]),
        (LEMPOS, '[lempos="make-v|do-v"]', ["made", "do"]),
        (LEMPOS, '[lempos="make-.*"]', ["made"]),
        (CLAWS, '[lempos="good-j"]', ["good"]),
        (CLAWS, '[lempos="run-q"]', ["runs"]),
        (CLAWS, '[lempos="run-v"]', []),
        ("a DT a,tea NN tea,! SENT !,! SENT !", '"!"', ["!", "!"]),
        ("a DT a,tea NN tea,<g/>,! SENT !,<g/>,! SENT !", '"!"', ["!", "!"]),
        ("the DT the,U.S. NP U.S.,. SENT .", r'"\."', ["."]),
        (UNDEFINED, '[lemma="dog|blarg|zork|quux"]', ["Dogs", "blarg", "zork", "quux"]),
        ("Dogs dogs dog-n NNS,ran ran run-v VVD", '[lemma="run" & tag="VVD"]', ["ran"]),
    ],
)
def test_vertical_files(tmp_path, rows, query, expected):
    assert matches(vertical(tmp_path, rows), query) == expected


def test_the_word_in_lower_case_is_no_lemma(tmp_path):
    assert list(vertical(tmp_path, "Dogs dogs NNS,were were VBD").corpus.layers) == ["word", "pos"]


def test_a_structure_inside_one_of_its_name(tmp_path):
    text = (
        '<div type="book" n="1">|<div type="chapter">|<s>|one|more|</s>|</div>|<s>|two|</s>|</div>|'
    )
    (tmp_path / "a.vrt").write_text(text.replace("|", "\n"))
    found = [line.columns for line in built(tmp_path / "a.vrt").concordance("one|two")]
    assert [(one["type"], str(one["n"])) for one in found] == [("chapter", "1"), ("book", "1")]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"high-.*"', ["high-school", "High-speed"]),
        ('"High-.*" []', ["High-speed train"]),
        ('"e-?mail"', ["e-mail", "email"]),
        ('"state(-.*)?"', ["state-of-the-art"]),
        ('"hi[a-z]+"', ["high", "High", "high"]),
    ],
)
def test_an_expression_may_span_hyphens(query, expected):
    texts = ["high-school e-mail, email", "A High-speed train, high - and state-of-the-art."]
    assert matches(built(pmikit.Corpus.from_texts(texts)), query) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (".*s'", ["dogs'", "cats\u2019"]),
        (".*('s|s')", ["dogs'", "Ann's", "cats\u2019"]),
    ],
)
def test_an_expression_may_end_in_an_apostrophe(expression, expected):
    texts = ["the dogs' bowls, Ann's cups 'and' the cats\u2019."]
    assert matches(built(pmikit.Corpus.from_texts(texts)), f'"{expression}"') == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('''"do(es)?n't"''', ["don't", "doesn\u2019t"]),
        (""""don'?t" []""", ["don't go"]),
        ('''".*n't"''', ["don't", "doesn\u2019t"]),
    ],
)
def test_an_expression_finds_a_treebanks_token_of_several_words(tmp_path, query, expected):
    rows = ["1-2 don't", "1 do", "2 n't", "3 go", "4-5 doesn\u2019t", "4 does", "5 n\u2019t"]
    lines = [row.replace(" ", "\t") + "\t_\tX" + "\t_" * 6 + "\n" for row in rows]
    (tmp_path / "a.conllu").write_text("".join(lines), encoding="utf-8")
    assert matches(built(tmp_path / "a.conllu"), query) == expected


@pytest.mark.parametrize(
    "expression", ["(a{999}){999}", "(?x)(a{9 99}[)]) {999}", "(" * 20 + "a" + ")+" * 20]
)
def test_repetitions_that_multiply_are_refused(expression):
    with pytest.raises(pmikit.PmikitError, match="limits"):
        built(pmikit.Corpus.from_texts(["a b"])).words(f'"{expression}"')
    with pytest.raises(pmikit.PmikitError, match="limits"):
        pmikit.Corpus.from_texts(["a b"], pattern=expression)


def test_repeated_groups_that_multiply_are_refused():
    with pytest.raises(pmikit.PmikitError, match="limits"):
        built(pmikit.Corpus.from_texts(["a b"])).words("(([]?){1000}){1000}")
