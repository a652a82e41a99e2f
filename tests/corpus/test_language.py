"""The language is identified once, and everything that follows keeps to it."""

import io
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import platformdirs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from py3langid.langid import MODEL_FILE, LanguageIdentifier

import pmikit
from pmikit import Corpus, PmikitError
from pmikit.analysis.collocations.grammatical import function_words
from pmikit.core.folding import Folding
from pmikit.core.labels import Labels
from pmikit.corpus.merging.recut import in_language
from pmikit.corpus.reading import sample
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.text import identifier

FRENCH = [
    "L'école est ouverte et les enfants de la ville vont à l'école le matin.",
    "Le maître d'école parle avec les parents dans la cour, pendant que la pluie tombe.",
    "Nous avons vu l'homme qui travaille dans une grande usine près de la gare.",
]
ENGLISH = [
    "The school is open, and the children of the town walk there in the morning.",
    "Their teacher talks with the parents in the yard while the rain is falling.",
    "We have seen the man who works in a large factory near the station.",
]
GERMAN = [
    "Die Schule ist offen, und die Kinder der Stadt gehen am Morgen dorthin.",
    "Der Lehrer spricht mit den Eltern auf dem Hof, während der Regen fällt.",
    "Wir haben den Mann gesehen, der in einer großen Fabrik am Bahnhof arbeitet.",
]
TURKISH = [
    "Işık sabah erkenden odaya girdi ve çocuklar okula gitmek için hazırlandı.",
    "Öğretmen bahçede anne ve babalarla konuşurken yağmur çok hızlı yağıyordu.",
    "Bu adam istasyonun yanındaki büyük bir fabrikada her gün çalışıyor.",
]
NAME = "คลินตัน"
THAI = [
    f"นาง{NAME}กล่าวว่าเธอจะไปโรงเรียน",
    f"{NAME}ชอบกินข้าวกับเพื่อน",
    f"เขาพบกับ{NAME}ที่ตลาด",
    f"ประชาชนเลือก {NAME} เป็นผู้นำ",
    f"หนังสือของ{NAME}นั้นดีมาก",
]


def built(texts, **options):
    return pmikit.build(Corpus.from_texts(texts, **options), min_count=1, vectors=False)


def as_read(corpus):
    forms = list(corpus.forms.labels.take(corpus.forms.codes))
    return list(corpus.units()), forms, list(corpus.words), corpus.origins.record_starts.tolist()


@pytest.mark.parametrize(
    ("texts", "language", "word"),
    [
        (FRENCH, "fr", "homme"),
        (ENGLISH, "en", "man"),
        (GERMAN, "de", "hof"),
        (TURKISH, "tr", "ışık"),
    ],
)
def test_the_language_brings_its_word_rules(texts, language, word):
    corpus = Corpus.from_texts(texts)
    assert corpus.language == corpus.reading["language"] == language
    assert word in corpus.words


@pytest.mark.parametrize(
    "texts",
    [
        FRENCH[:1] * 50,
        (FRENCH + ENGLISH) * 10,
        [
            " ".join(f"w{random.Random(n * 9 + k).randrange(99)}" for k in range(9))
            for n in range(99)
        ],
        [" ".join(f"{a}{b}x" for a in "bcdfgq") for b in "aeiouz"],
    ],
    ids=["short", "mixed", "codes", "toy words"],
)
def test_the_neutral_rules_apply_where_no_language_can_be_told(texts):
    assert Corpus.from_texts(texts).language is None


def test_prose_without_function_words_is_told_by_its_script():
    text = "대한민국의 주권은 국민에게 있고, 권력은 국민으로부터 나온다. "
    text += "국민은 인간으로서의 존엄과 가치를 가지며 행복을 추구할 권리를 가진다."
    assert Corpus.from_texts([text]).language == "ko"


def test_the_option_overrides_it():
    assert "l'homme" in Corpus.from_texts(FRENCH, language="none").words
    assert Corpus.from_texts(FRENCH, language="None").reading["language"] is None
    assert Corpus.from_texts(ENGLISH, language="fr").language == "fr"


def test_a_long_preface_does_not_decide(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "SPAN", 500)
    file = tmp_path / "book.txt"
    file.write_text("\n".join(ENGLISH * 20 + FRENCH * 200), encoding="utf-8")
    taken = sample.sample_files([File(str(file))], Reading())
    assert not taken.whole
    lines = {line for p in taken.parts for b in p.batches for line in b.records.splitlines()}
    assert lines == {*ENGLISH, *FRENCH}
    assert pmikit.read(file).language == "fr"


def test_a_list_is_sampled_all_over(monkeypatch):
    monkeypatch.setattr(sample, "CHARACTERS", 10)
    monkeypatch.setattr("pmikit.io.objects.BATCH_CHARACTERS", 1000)
    assert Corpus.from_texts(ENGLISH * 20 + FRENCH * 200).language == "fr"


def test_what_can_be_read_once_loses_nothing(monkeypatch):
    expected = list(Corpus.from_texts(FRENCH).units())
    assert list(Corpus.from_texts(iter(FRENCH)).units()) == expected
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("\n".join(FRENCH).encode())))
    assert list(pmikit.read("-", unit="line").units()) == expected


def test_the_cached_identifier_is_the_librarys(tmp_path, monkeypatch):
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: tmp_path)
    with ThreadPoolExecutor(2) as pool:  # two first runs at once
        mapped, other = pool.map(lambda _: identifier.identifier.__wrapped__(), range(2))
    assert list(tmp_path.glob("py3langid-*/tk_nextmove.npy"))
    (blocked := tmp_path / "a file").touch()  # and a cache that cannot be written
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: blocked / "cache")
    unpacked = identifier.identifier.__wrapped__()
    own = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    for text in FRENCH + THAI:
        assert mapped.rank(text) == other.rank(text) == unpacked.rank(text) == own.rank(text)


def test_a_name_is_found_however_it_was_cut():
    model = built(THAI)
    assert NAME not in model.corpus.words
    for query in (NAME, f'"{NAME}"', f"{NAME}|ไม่มีคำนี้"):
        assert len(model.concordance(query)) == 5
    assert len(model.concordance(f"{NAME} ชอบ")) == 1
    assert model.explain(NAME, "ชอบ").count == 1


def test_a_short_word_is_not_found_inside_others():
    assert len(built(["เขามาที่ตลาด", "หนังสือนั้นดีมาก"]).concordance("มา")) == 1


def test_an_elided_word_is_taken_by_every_question():
    model = pmikit.build(Corpus.from_texts(FRENCH * 5), dim=3)
    assert len(model.concordance("l\u2019école")) == 10
    assert list(model.similar("L'école")) == list(model.similar("école"))
    assert model.sketch("l'école") == model.sketch("école")


def test_an_update_keeps_the_language():
    assert "avion" in built(FRENCH).update(io.StringIO("l'avion")).corpus.words
    assert "l'homme" in built(["tea"]).update(io.StringIO("\n".join(FRENCH))).corpus.words


@pytest.mark.parametrize(
    ("long", "short"),
    [(ENGLISH, "tea time"), (FRENCH, "Voici l'avion."), (TURKISH, "Irmak"), (THAI, "BBC, U.S.")],
)
def test_a_part_that_was_too_short_to_tell_is_merged_exactly(long, short):
    merged = pmikit.merge([built([short]), built(long)]).corpus
    together = Corpus.from_texts([short, *long])
    assert as_read(merged) == as_read(together)
    assert merged.language == together.language


def test_two_languages_merge_only_where_their_rules_agree():
    assert pmikit.merge([built(ENGLISH), built(GERMAN)]).corpus.language is None
    with pytest.raises(PmikitError, match=r"differs \(fr and it\)"):
        pmikit.merge([built(FRENCH), built(["dell'anno"], language="it")])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.text("lLdIa'\u2019 .é\n", max_size=25), st.sampled_from(["fr", "it", "tr"]))
def test_cutting_again_gives_what_reading_would(text, language):
    texts = [text, "l'eau"]
    again = in_language(Corpus.from_texts(texts, language="none"), language, segment=False)
    assert as_read(again) == as_read(Corpus.from_texts(texts, language=language))


def test_a_name_in_pieces_has_angles_like_any_word():
    model = pmikit.build(Corpus.from_texts(THAI * 5), dim=3)
    nearest = model.similar(NAME)[0]
    assert model.similarity(NAME, nearest.word) == pytest.approx(nearest.cosine, abs=1e-5)
    assert model.analogy("ตลาด", "ตลาด", NAME)[0].word in (
        nearest.word,
        model.similar(NAME)[1].word,
    )


def test_a_name_in_pieces_has_a_sketch_of_the_words_around_it():
    model = built(THAI)
    rows = {row.context: row for row in model.sketch(NAME, top=None)}
    assert sum(row.count for row in rows.values()) == 9  # it starts one of its five lines
    assert (rows["ชอบ"].wording, rows["นาง"].wording) == (f"{NAME}ชอบ", f"นาง{NAME}")
    [line] = model.concordance(NAME, "ชอบ", relation=rows["ชอบ"].relation)
    assert line.match == NAME


def test_a_model_of_format_2_keeps_its_function_words():
    def flagged(folding):
        words = Labels.of(["zwischen", "haus"], folding=Folding.recorded(folding))
        return function_words(words, np.array([900, 800]), 10_000).tolist()

    assert flagged(Folding(lower=True, language="de").record()) == [True, False]
    old = {"lower": True, "language": "de", "word_rules": 2}
    assert flagged(old) == flagged(Folding.recorded(old).record()) == [False, True]


def test_a_model_of_format_2_keeps_its_sentences():
    corpus, darcy = Corpus.from_texts(["Ask mr. Darcy"]), np.array([2])
    assert not corpus.starts_sentence(darcy)[0]
    assert replace(corpus, one_size=True).starts_sentence(darcy)[0]
