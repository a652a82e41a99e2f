import pytest

import pmikit


def written(tmp_path, body, name="a.xml"):
    root = body if body.startswith(("<FoLiA", "<bnc")) else f"<TEI><text>{body}</text></TEI>"
    (tmp_path / name).write_text(root, "utf-8")
    return tmp_path / name


def layer(corpus, name):
    return " | ".join(" ".join(unit) for unit in corpus.in_layer(name).units())


def w(text, lemma="", pos="X", more=""):
    return f'<w lemma="{lemma or text}" pos="{pos}" {more}>{text}</w>'


@pytest.mark.parametrize("indent", ["", "\n  "])
def test_words_and_marks(tmp_path, indent):
    first = [w("She"), w("was", "be"), w("n't", "not", more='join="left"'), "<pc>.</pc>"]
    body = f"<p><s>{indent.join(first)}</s>{indent}<s>{w('We')}{w('were', 'be')}</s></p>"
    corpus = pmikit.read(written(tmp_path, body))
    assert layer(corpus, "word") == "she was n't | we were"
    assert layer(corpus, "lemma") == "she be not | we be"
    assert corpus.typed(0, 5).strip() == "She wasn't. We were"


@pytest.mark.parametrize(
    ("attributes", "tags"),
    [
        ('type="NNS"', ("NNS", "NNS")),
        ('ana="#NN2"', ("NN2", "NN2")),
        ('pos="NNS" msd="UPosTag=NOUN|Number=Plur"', ("NOUN", "NNS")),
        ('ana="mte:Ncnp" msd="UPosTag=NOUN"', ("NOUN", "Ncnp")),
        ('c5="NN2" pos="SUBST"', ("SUBST", "NN2")),
    ],
)
def test_where_tags_stand(tmp_path, attributes, tags):
    corpus = pmikit.read(written(tmp_path, f"<p><w {attributes}>mice</w></p>"))
    assert (layer(corpus, "pos"), layer(corpus, "tag")) == tags


def test_the_bnc_is_sketched_by_its_fine_tags(tmp_path):
    words = [("Mice", "mouse", "NN2", "SUBST"), ("ate", "eat", "VVD", "VERB")]
    words += [("this", "this", "DT0", "ADJ"), ("corn", "corn", "NN1-VVB", "SUBST")]
    body = "".join(f'<w c5="{c5}" hw="{hw}" pos="{pos}">{t} </w>' for t, hw, c5, pos in words)
    path = written(tmp_path, f'<bncDoc><wtext><s>{body}<c c5="PUN">.</c></s></wtext></bncDoc>')
    rows = pmikit.build(path, min_count=1, vectors=False).sketch("corn", pos="SUBST")
    assert [(row.relation, row.context) for row in rows] == [("verbs with corn as object", "eat")]


def test_a_parse_and_a_contraction(tmp_path):
    body = (
        '<p><s><w>du<w xml:id="a" norm="de" pos="ADP"/><w xml:id="b" norm="le" pos="DET"/></w>'
        '<w xml:id="c" pos="NOUN">thé</w><linkGrp targFunc="head argument">'
        '<link ana="ud-syn:case" target="#c #a"/><link ana="ud-syn:det_x" target="#c #b"/>'
        '<link ana="ud-syn:root" target="#s #c"/></linkGrp></s></p>'
    )
    corpus = pmikit.read(written(tmp_path, body))
    assert (layer(corpus, "word"), layer(corpus, "dep")) == ("de le thé", "case det:x root")
    assert corpus.heads.tolist() == [2, 1, 0]


def test_folia(tmp_path):
    body = (
        '<FoLiA xmlns="http://ilk.uvt.nl/folia"><text><s><t>Molens staan</t>'
        '<w class="WORD"><t>Molens</t><pos class="N(mv)" head="N"/><lemma class="molen"/></w>'
        '<w><t>staan</t><alt><pos class="N"/></alt><correction><new><pos class="WW"/></new>'
        '<original><pos class="ADJ"/></original></correction></w></s></text></FoLiA>'
    )
    corpus = pmikit.read(written(tmp_path, body))
    assert (layer(corpus, "lemma"), layer(corpus, "pos")) == ("molen staan", "N WW")


def test_loose_text_pages_and_broken_words(tmp_path):
    halves = w("tea-", "teapot", more='part="I"') + "<lb/>" + w("pot", more='part="F"')
    body = f'<head>Ann\'s day</head><p>{w("a")}<pb n="2"/>{halves}<pc>.</pc>{w("Go")}{w("on")}</p>'
    assert layer(pmikit.read(written(tmp_path, body)), "word") == "ann's day | a teapot | go on"


def test_a_few_annotated_words_make_no_layer(tmp_path):
    corpus = pmikit.read(written(tmp_path, f"<p>The word {w('mice', 'mouse')} is odd.</p>"))
    assert (corpus.token_count, corpus.is_annotated) == (5, False)


def test_a_mixed_folder_counts_every_word_and_names_what_is_plain(tmp_path, caplog):
    (folder := tmp_path / "in").mkdir()
    written(folder, f"<p>{w('tea')}</p>")
    (folder / "b.txt").write_text("Strong_JJ tea_NN ._.\n")
    (folder / "README").write_text("About tea.\n")
    corpus = pmikit.read(folder)
    assert f"To keep them, leave out {(folder / 'README').as_posix()}." in caplog.text
    assert layer(corpus, "word") == "about tea | tea | strong tea"


def test_quotation_marks_are_no_part_of_a_word(tmp_path):
    corpus = pmikit.read(written(tmp_path, f"<p>{w('“Go')}{w('on,”')}</p>"), mark_pos=True)
    assert list(corpus.units()) == [["go/x", "on/x"]]
    assert layer(corpus, "lemma") == "go on"


def test_update(tmp_path):
    model = pmikit.build(written(tmp_path, f"<p>{w('was', 'be')}</p>"), min_count=1, vectors=False)
    model = model.update(written(tmp_path, f"<p>{w('were', 'be')}</p>", "b.xml"))
    assert layer(model.corpus, "lemma") == "be | be"
