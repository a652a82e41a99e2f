import csv
import io
import logging
import pickle
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pmikit

DATA = Path(__file__).parents[2] / "data"


def plain(texts, **options):
    return pmikit.build(pmikit.Corpus.from_texts(texts, **options), vectors=False, min_count=1)


def spans(hit, which="matched"):
    return [hit.text[start:stop] for start, stop in getattr(hit, f"{which}_spans")]


@pytest.fixture(scope="module")
def periods():
    return pmikit.build(pmikit.examples.two_periods(), dim=8)


@pytest.fixture(scope="module")
def bank():
    texts = [f"what is the refund policy for card {n}" for n in range(20)]
    texts += [f"my {car} is parked in street {n}" for n in range(20) for car in ("car", "van")]
    texts += ["I made a police report.", "The automobile is parked in the street."]
    return pmikit.build(pmikit.Corpus.from_texts(texts), recipe="textbook", dim=4, min_count=5)


def test_a_word_of_the_corpus_is_never_swapped_for_another(bank):
    [hit] = bank.search("police")
    assert (hit.text, hit.matched, hit.near) == ("I made a police report.", ("police",), ())
    assert hit.cosine is None


def test_passages_with_only_a_near_word_come_last_and_say_so(bank):
    hits = bank.search("van", 25)
    assert [hit.matched for hit in hits] == [("van",)] * 20 + [()] * 5
    assert [spans(hit, "near") for hit in hits[20:]] == [["car"]] * 5
    assert "my {car} is" in str(hits) and "{ } marks" in str(hits)


def test_a_typo_is_named_and_is_no_match(bank, caplog):
    with caplog.at_level(logging.INFO, "pmikit"):
        [hit] = bank.search("refnud", 1)
    assert (hit.matched, hit.near) == ((), ("refund",))
    assert "'refnud' as 'refund'" in caplog.text


def test_the_typed_form_comes_before_a_common_word_with_its_stem():
    model = plain([f"police police {n}" for n in range(80)] + ["a long note on policing a town"])
    hits = model.search("policing", 2)
    assert [hit.matched for hit in hits] == [("policing",), ("police",)]
    assert hits[0].score > 1 >= hits[1].score


def test_function_words_find_passages_only_if_they_are_names_or_all_there_is():
    model = plain(["to be or not to be", "the WHO met", "the board met", "a cat"], language="en")
    assert [hit.row for hit in model.search("to be")] == [0]
    assert [hit.row for hit in model.search("the cat")] == [3]
    assert model.search("when the WHO met")[0].matched == ("who", "met")


@pytest.mark.parametrize(
    ("language", "texts", "query", "marked"),
    [
        ("de", ["Der Hund bellt.", "Die Häuser sind alt."], "das Haus", ["Häuser"]),
        ("de", ["Der Hund bellt.", "Die Äpfel sind rot."], "Apfel", ["Äpfel"]),
        ("fr", ["Il pleut.", "Elle va à l'école."], "les écoles", ["école"]),
        ("ru", ["Идёт дождь.", "Он читал книгу."], "книги", ["книгу"]),
        ("uk", ["Іде дощ.", "Він читав книгу."], "книга", ["книгу"]),
        ("hi", ["बारिश हो रही है।", "लड़की किताबें पढ़ती है।"], "किताब", ["किताबें"]),
        ("zh", ["今天下雨。", "我们在北京学习。"], "北京", ["北京"]),
        ("en", ["It rains.", "It cost $1,250.75 (in 1987)."], "1987", ["1987"]),
    ],
)
def test_other_forms_and_languages(language, texts, query, marked):
    [hit] = plain(texts, language=language).search(query)
    assert (hit.text, spans(hit)) == (texts[1], marked)


def test_a_chinese_name_is_found_however_it_was_cut():
    texts = ["王子喜欢小猫。", "明天王小波会来。", "波浪很小。"]
    hit = plain(texts, language="zh").search("王小波")[0]
    assert (hit.row, "".join(spans(hit))) == (1, "王小波") and hit.score > 1


@pytest.mark.parametrize(
    "options",
    [{"phrases": ["new york"]}, {"lemmas": True}, {"stopwords": ["york"]}, {"keep_case": True}],
    ids=str,
)
def test_words_are_matched_as_typed_whatever_the_model_counts(tmp_path, options):
    lines = ["We saw the mice of New York.", "A boat will sail at sea.", "They bake bread."]
    (tmp_path / "a.txt").write_text("\n".join(lines * 5))
    model = pmikit.build(tmp_path / "a.txt", recipe="textbook", dim=3, language="en", **options)
    hit = model.search("mice in york")[0]
    assert (hit.text, spans(hit)) == (lines[0], ["mice", "York"]) and hit.cosine is not None


@pytest.mark.parametrize("layer", [None, "lemma"])
def test_tagged_text(tmp_path, layer):
    rows = ["<s>", "Send\tVERB\tsend", "an\tDET\ta", "e-mail\tNOUN\te-mail", "</s>"]
    rows += ["<s>", "Mice\tNOUN\tmouse", "ran\tVERB\trun", "</s>"]
    (tmp_path / "a.vrt").write_text("\n".join(["<text>", *rows, "</text>"]))
    model = pmikit.build(tmp_path / "a.vrt", vectors=False, min_count=1, language="en")
    assert spans(model.search("e-mail?", layer=layer)[0]) == ["e-mail"]
    assert spans(model.search("mouse" if layer else "mice", layer=layer)[0]) == ["Mice"]


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-2-parsed", "format-3"])
def test_a_model_of_each_format_is_searched(name):
    model = pmikit.load(DATA / name)
    word = max(model.corpus.words, key=len)
    assert word in model.search(word)[0].matched


def test_a_long_paragraph_gives_each_of_its_passages_with_the_word():
    filler = "We bake the bread with flour and sugar. " * 20
    model = plain([f"A boat sank. {filler * 3}The boat had a mast.", "A mast."])
    hits = model.search("boat mast")
    assert [hit.matched for hit in hits if hit.row == 0] == [("boat", "mast"), ("boat",)]
    assert [hit.row for hit in model.search("mast", min_length=50)] == [0]
    assert not model.search("mast", min_length=300)


def test_a_subcorpus_gives_its_own_passages(periods, cli):
    rows = {hit.row for hit in periods.search("barley", None) if hit.columns["year"] == 1930}
    found = periods.where("year=1930").search("barley", None)
    assert {hit.row for hit in found} == rows
    periods.save("m")
    first = cli("search", "m", "barley", "--where", "year=1930", "--format", "json").json[0]
    assert (first["text"], first["line"]) == (found[0].text, found[0].line)


def test_a_query_with_no_known_word_is_an_error_unless_it_is_in_a_list(periods):
    with pytest.raises(pmikit.NoDirectionError, match="has no form of 'qqq'"):
        periods.search("what is the qqq")
    with pytest.raises(pmikit.NoDirectionError, match="has no word to search for"):
        periods.search("???")
    assert [len(hits) for hits in periods.search(["qqq", "", "barley"], 2)] == [0, 0, 2]
    assert periods.search([]) == []
    with pytest.raises(TypeError, match="index 1 is None"):
        periods.search(["barley", None])


def test_a_file_of_queries(periods, cli):
    periods.save("m")
    Path("q.txt").write_text("barley\n\nmusic\n", "utf-8-sig")
    out = cli("search", "m", "--queries", "q.txt", "--top", "2", "--format", "csv").out
    assert [row["query"] for row in csv.DictReader(io.StringIO(out))] == ["barley"] * 2 + [
        "music"
    ] * 2
    assert "Query: music\n\n1. " in cli("search", "m", "--queries", "q.txt").out
    assert "either" in cli("search", "m", "barley", "--queries", "q.txt").error


def test_what_is_printed_shows_the_match_and_stays_text():
    hits = plain(["and so on " * 50 + "<b>\x1b[2J tea</b> " + "and so forth " * 9]).search("tea")
    assert "[tea]" in str(hits) and "\x1b" not in str(hits) and len(str(hits)) < 450
    assert "<mark>tea</mark>" in hits._repr_html_() and "<b>" not in hits._repr_html_()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["Tea", "İş", "  ", "\t", "(", "), ", "-", "\u00a0", "😀"])))
def test_spans_point_at_the_words_however_they_were_typed(pieces):
    text = " ".join([*pieces, "tea"])
    [hit] = plain([text], language="en").search("tea")
    assert hit.text == " ".join(text.split())
    assert spans(hit) == [piece for piece in text.split() if piece.lower() == "tea"]


def test_a_query_is_cut_into_the_words_of_chinese_that_came_cut():
    corpus = pmikit.Corpus.from_tokens([["美國", "的", "總統"], ["美", "的", "花"]])
    [hit] = pmikit.build(corpus, vectors=False, min_count=1).search("美國總統")
    assert hit.matched == ("美國", "總統")


def test_a_model_that_was_searched_can_still_be_pickled(periods):
    hits = periods.search("barley")
    assert pickle.loads(pickle.dumps(periods)).search("barley") == hits


def test_a_query_to_baskets_is_a_list_of_items(tmp_path):
    (tmp_path / "b.csv").write_text("whole milk,tea\ndog food,jam,whole milk\ncat food,jam\n")
    model = pmikit.build(tmp_path / "b.csv", format="baskets", vectors=False, min_count=1)
    assert model.search("whole milk, dog food")[0].matched == ("dog food", "whole milk")
    assert model.search("tea")[0].text == "whole milk, tea"
    with pytest.raises(pmikit.NoDirectionError, match="no basket has 'milk'"):
        model.search("milk")


def test_a_capital_at_the_start_makes_no_name_of_an_article():
    texts = ["the cat saw the dog"] * 5 + ["the internet", "Will Smith sang", "a smith"]
    model = plain([*texts, "Theresa May spoke"], language="en")
    assert [hit.matched for hit in model.search("The Internet")] == [("internet",)]
    assert model.search("Will Smith")[0].matched == ("will", "smith")
    assert model.search("Theresa May")[0].matched == ("theresa", "may")
    with pytest.raises(pmikit.NoDirectionError, match="'zebra'"):
        model.search("The Zebra")


def test_the_keys_of_a_dict_are_not_taken_for_queries(periods):
    queries = {"1930": "barley"}
    with pytest.raises(TypeError, match="values"):
        periods.search(queries)
    assert periods.search(queries.values()) == [periods.search("barley")]


def test_a_wildcard_is_not_dropped_in_silence(periods, caplog):
    with caplog.at_level(logging.INFO, "pmikit"):
        periods.search("barley*")
    assert "'barley*' is read without its star" in caplog.text


@pytest.mark.parametrize("query", ["dame", "lo", "dame lo"])
def test_the_part_of_a_contraction_marks_the_typed_word(tmp_path, query):
    rows = [("1-2", "Dámelo"), ("1", "dame"), ("2", "lo"), ("3", "ahora")]
    lines = ["\t".join([*row, *"_" * 8]) for row in rows]
    (tmp_path / "a.conllu").write_text("\n".join(lines) + "\n\n", "utf-8")
    [hit] = pmikit.build(tmp_path / "a.conllu", vectors=False, min_count=1).search(query)
    assert (hit.text, spans(hit)) == ("Dámelo ahora", ["Dámelo"])


def test_an_excerpt_does_not_cut_the_last_word():
    hits = plain(["tea " + "and so on " * 25 + "interminably"]).search("tea")
    assert "interminably" in str(hits)


def test_a_chinese_name_is_found_inside_a_longer_word():
    model = plain(["今天下雨。", "他住在北京市。", "我们在北京学习。"], language="zh")
    assert [spans(hit) for hit in model.search("北京")] == [["北京"], ["北京市"]]
    assert plain(["今天下雨。", "他住在北京市。"], language="zh").search("北京")[0].row == 1
