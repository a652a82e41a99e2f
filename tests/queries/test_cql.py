"""CQL against two independent matchers: a regular expression over the tags, and spaCy's."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pmikit
from pmikit import PmikitError
from pmikit.queries.query import Query

# A token is written as one character.
TOKENS = {
    "d": ("the", "DET"),
    "a": ("red", "ADJ"),
    "n": ("tea", "NOUN"),
    "m": ("rum", "NOUN"),
    "v": ("makes", "VERB"),
    ",": (",", "PUNCT"),
    ";": ("(", "PUNCT"),
}
PLACES = {
    "[]": ".",
    '[pos="NOUN"]': "[nm]",
    '[pos="N.*|ADJ"]': "[nma]",
    '[pos!="NOUN"]': "[^nm]",
    '"the"': "d",
    '"r.*"': "[am]",
    '","': ",",
    '[pos="PUNCT"]': "[,;]",
    '[lemma="make"]': "v",
    '[word="r.*" & !(pos="ADJ")]': "m",
    '[word="TEA"%c | pos="DET"]': "[nd]",
}
BOUNDS = {"": (1, 1), "?": (0, 1), "*": (0, 99), "+": (1, 99)}
BOUNDS |= {"{2}": (2, 2), "{0,2}": (0, 2), "{1,}": (1, 99)}
REPEATS = ["", "", "", "?", "*", "+", "{2}", "{0,2}", "{1,}"]
sentences = st.lists(st.text("danmv,;", min_size=1, max_size=9), min_size=1, max_size=6).map(
    lambda some: [one for one in some if one.strip(",;")] or ["n"]
)


def in_a_row(parts):
    return " ".join(p[0] for p in parts), "".join(p[1] for p in parts)


places = st.sampled_from(list(PLACES.items()))
groups = st.lists(
    st.lists(places, min_size=1, max_size=2).map(in_a_row), min_size=1, max_size=2
).map(lambda some: tuple(f"({'|'.join(one[side] for one in some)})" for side in (0, 1)))
queries = st.lists(st.tuples(places | groups, st.sampled_from(REPEATS)), min_size=1, max_size=4)


def treebank(folder, lines):
    rows = []
    for line in lines:
        for n, (word, tag) in enumerate(map(TOKENS.get, line), 1):
            rows.append(f"{n}\t{word}\t{word.removesuffix('s')}\t{tag}\t_\t_\t0\t_\t_\t_")
        rows.append("")
    (folder / "t.conllu").write_text("\n".join(rows), "utf-8")
    return pmikit.build(folder / "t.conllu", min_count=1, vectors=False, contexts="units")


def by_brute_force(parts, line):
    """From each start, the shortest match; then each last repetition takes what copies it can."""

    def nearest(expression, start):
        stops = range(start, len(line) + 1)
        return next((stop for stop in stops if re.fullmatch(expression, line[start:stop])), None)

    last = max((n for n, (_, times) in enumerate(parts) if BOUNDS[times][0]), default=0)
    for start in range(len(line)):
        stop = nearest("".join(group[1] + times for group, times in parts), start)
        if stop is not None:
            for group, times in parts[last:]:
                for _ in range(*BOUNDS[times]):
                    stop = nearest(group[1], stop) or stop
            if stop > start:
                yield start, stop


def outermost(spans):
    ends = dict(sorted(spans, reverse=True))
    return [
        (a, b)
        for a, b in sorted(ends.items())
        if not any(c < a and b <= d for c, d in ends.items())
    ]


def found_by(model, query):
    return [line.match.replace(" ", "") for line in model.concordance(query, top=None)]


@given(sentences, st.lists(queries, min_size=5, max_size=5))
def test_against_a_regular_expression(tmp_path, lines, some):
    model = treebank(tmp_path, lines)
    for parts in some:
        query, expected = " ".join(group[0] + times for group, times in parts), []
        for line in lines:
            spans = outermost(by_brute_force(parts, line))
            expected += [[TOKENS[c][0] for c in line[a:b]] for a, b in spans]
        assert found_by(model, query) == list(map("".join, expected)), query
        listed = {row.word: row.count for row in model.words(query, top=None)}
        assert listed == {" ".join(one): expected.count(one) for one in expected}


@given(sentences)
def test_against_spacys_matcher(tmp_path, lines):
    spacy = pytest.importorskip("spacy")
    vocabulary = spacy.vocab.Vocab()
    matcher, expected = spacy.matcher.Matcher(vocabulary), []
    steps = [("DET", "?"), ("ADJ", "{0,2}"), ("NOUN", "{1}")]
    matcher.add("x", [[{"POS": tag, "OP": times} for tag, times in steps]])
    for line in lines:
        words, tags = map(list, zip(*map(TOKENS.get, line), strict=True))
        spans = [match[1:] for match in matcher(spacy.tokens.Doc(vocabulary, words, pos=tags))]
        expected += ["".join(words[a:b]) for a, b in outermost(spans)]
    query = '[pos="DET"]? [pos="ADJ"]{0,2} [pos="NOUN"]'
    assert found_by(treebank(tmp_path, lines), query) == expected


TYPED = ["tea", "Tea", "it's", "(", ".", "...", "--", "-", "—", "¿", "?"]
OF_MARKS = [r"\(", r"\.", r"\.+", r"\.{3}", "--", "[—¿]", r"\?|it's", "'", "T.*", ".*"]


@given(
    st.lists(st.sampled_from(TYPED), max_size=12),
    st.lists(st.sampled_from(OF_MARKS), min_size=1, max_size=3),
)
def test_a_query_may_set_out_from_a_mark(typed, values):
    typed = ["tea", *typed, "rum"]
    model = pmikit.build(pmikit.Corpus.from_texts([" ".join(typed)]), min_count=1, vectors=False)
    rows = (typed[at : at + len(values)] for at in range(len(typed) - len(values) + 1))
    expected = ["".join(row) for row in rows if all(map(re.fullmatch, values, row))]
    assert found_by(model, " ".join(f'"{value}"' for value in values)) == expected


@pytest.mark.parametrize("query", ['"Gut.*" []{0,1000} ","', '"Gut.*" [word!="!"]* "the"'])
def test_a_long_gap_is_walked_from_the_rarer_end(query):
    filler = "and so on and on, up to the end " * 8000
    corpus = pmikit.Corpus.from_texts([f"{filler} Gutenberg, the printer"])
    assert len(pmikit.build(corpus, min_count=1, vectors=False).concordance(query)) == 1


TEXTS = [
    "The civil war in the U.S. was well-known. Bush said so (twice)... A bush grew.",
    "It was civil, war came; freedom of speech and liberty of speech, said ÉMILE",
    "the well known civil war and Émile",
]


@pytest.fixture(scope="module")
def model():
    import pyarrow

    table = pyarrow.table({"text": TEXTS, "year": [1, 2, 3]})
    return pmikit.build(table, keep_columns="year", min_count=1, vectors=False, window=3)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ('"bush"', ["Bush", "bush"]),
        ('"Bush"', ["Bush"]),
        ('[word="bush" & word!="Bush"]', ["bush"]),
        ('"BUSH"%c', ["Bush", "bush"]),
        ('"É.*"', ["ÉMILE", "Émile"]),
        (r'"\p{Lu}{3,}"', ["ÉMILE"]),
        ('"civil" "war"', ["civil war"] * 2),
        ('"civil" ","? "war"', ["civil war", "civil, war", "civil war"]),
        ('"well-known"', ["well-known"]),
        (r'"U\.S\." []', ["U.S. was"]),
        (r'"\(" [] []{2}', ["(twice)..."]),
        ('"..."%l', ["..."]),
        ('"known" [] "bush"', ["known. Bush"]),
        ('"known" [] "bush" within s', []),
        ('"civil" []* "was" within <s/>;', ["civil war in the U.S. was"]),
        ("“civil” 'war'", ["civil war"] * 2),
        ('"freedom" "of" | "liberty"', ["freedom of", "liberty"]),
        ("freedom|liberty", ["freedom", "liberty"]),
        ("freedom|liberty of", ["freedom of", "liberty of"]),
        ("war came | liberty", ["war came", "liberty"]),
        ("well-known|liberty|absent", ["well-known", "liberty", "well known"]),
    ],
)
def test_matches_as_they_were_typed(model, query, expected):
    assert [line.match for line in model.concordance(query)] == expected


@pytest.mark.parametrize(
    "query",
    ["U.S.", "well-known", "civil war", "freedom|liberty", '"civil" []? "war"', "war came | said"],
)
@pytest.mark.parametrize("unbroken", [False, True])
@pytest.mark.parametrize("where", [(), "year<3"])
def test_a_query_has_the_same_figures_in_every_command(model, query, unbroken, where):
    model, how = model.where(where), {"unbroken": unbroken}
    lines = len(model.concordance(query, **how))
    assert lines == sum(row.count for row in model.words(query, **how)) > 0
    assert lines == sum(row.count for row in model.trend(query, by="year", **how))
    for row in model.collocates(query, **how):
        pair = model.explain(query, row.context, **how)
        assert len(model.concordance(query, row.context, **how)) == row.count == pair.count
        assert (pair.pmi, pair.expected) == pytest.approx((row.pmi, row.expected))


def test_a_context_may_be_a_query(model):
    pair = model.explain("freedom|liberty", "of speech")
    assert pair.count == 3 == len(model.concordance("freedom|liberty", '"of" "speech"'))
    assert (pair.word_total, pair.context_total) == (12, 11)


def test_matches_that_cross_punctuation_are_marked(model):
    assert [line.crosses for line in model.concordance("civil war")] == [None, ",", None]
    assert len(model.concordance("civil war", unbroken=True)) == 2
    for asking in ("civil, war", '"civil" "," "war"', "well known", "U.S. was"):
        assert not any(line.crosses for line in model.concordance(asking))
    assert model.concordance('"civil" [] "war"')[0].crosses == ","


def test_a_wildcards_pairs_have_as_many_lines_as_its_count():
    model = pmikit.build([["tea", "cup"]] * 5 + [["teas", "cup"]], vectors=False)
    assert model.collocates("tea*")[0].count == 5 == len(model.concordance("tea*", "cup"))
    assert len(model.concordance("teas", "cup")) == 1


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('[word="a"', r"character 10 .*expected \]"),
        ("[word=a]", "character 7 .*word=▶a.*quotation marks"),
        ('[word="a]', "character 7 .*never closed"),
        ('[wrd="a"]', "character 2 .*Did you mean 'word'"),
        ('[word="*a"]', "character 8 .*not a regular expression"),
        ('"a"%x', "%x is not supported"),
        ("<s>", "take no word"),
        ("[]{3,1}", "write a repetition"),
        ("[]{5000}", "limit"),
        ('"(a{9999}){9999}"', "limit"),
        ("(" * 40 + "[]" + ")" * 40, "nests"),
        ("[] " * 9000, "limit"),
        ('"a" within <p/>', "not support within"),
        ('<p> "a"', "not support structures"),
        ("a:[] []", "not support labels"),
        ("[] [] :: a.word=b.word", "not support global"),
        ('(meet "a" "b" -1 1)', "not support meet"),
        ('[] containing "a"', "not support containing"),
        ('[dep="obj"]', "needs a parse.*--tagger|needs a parse.*tagger="),
    ],
)
def test_mistakes_are_named(model, query, message):
    with pytest.raises(PmikitError, match=message):
        model.concordance(query)


def test_runaway_queries_are_refused(monkeypatch):
    monkeypatch.setattr(pmikit.core.limits, "QUERY_SECONDS", 0.1)
    corpus = pmikit.Corpus.from_texts(["a b " * 20_000 + "a" * 60])
    for query in ('"a" []* []* "b"', r'"(a|aa)+(?<!a)\1c"'):
        with pytest.raises(PmikitError, match=r"too many ways|backtracks"):
            list(Query.parse(corpus, query).find())
    assert len(next(Query.parse(corpus, '"b" ("x"?)* "a"').find())) == 19_999


def test_good_examples_come_first():
    good = ["We drank our tea in the garden after the rain.", "The tea was cold when she came in."]
    texts = ["tea", "and then tea with the", "Tea (12%), rum [3]: See Tables 4; 5 and A6.", "Tea!"]
    texts += [f"It rained. {good[0]} It was late.", good[0].replace("our", "the"), good[1]]
    lines = pmikit.build(pmikit.Corpus.from_texts(texts), min_count=1, vectors=False).concordance(
        "tea", sort="example"
    )
    written = [f"{line.left} {line.match} {line.right}" for line in lines]
    assert {
        written[0].replace("the tea", "our tea"),
        written[1].replace("the tea", "our tea"),
    } == set(good)
    assert not any("garden" in line for line in written[2:5]) and len(lines) == len(texts)
