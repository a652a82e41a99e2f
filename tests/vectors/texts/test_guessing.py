import subprocess
import sys

import numpy as np
import pytest

import pmikit
from pmikit.core.labels import Labels
from pmikit.text.dictionary import dictionary_for

COMMON = {
    "en": "the of and with house water people money because",
    "de": "der und nicht mit haus wasser leute geld weil",
    "fr": "les et avec maison eau gens argent parce dans",
    "ru": "и не что дом вода люди деньги потому был",
    "sv": "och att inte med huset vatten pengar eftersom är",
}


def guessed(word, known, language="en"):
    words = [*COMMON[language].split(), *known.split()]
    vectors = pmikit.Vectors(Labels.of(words), np.eye(len(words), dtype=np.float32))
    return " ".join(words[n] for n in vectors.encode([[word]])[0].nonzero()[0])


def pairs(text, language="en"):
    return [(*pair.split(":"), language) for pair in text.split()]


@pytest.mark.parametrize(
    ("one", "other", "language"),
    pairs(
        "unverified:verified unable:able disagree:agree nonrefundable:refundable "
        "non-refundable:refundable impossible:possible invalid:valid atypical:typical "
        "contactless:contact sugarfree:sugar meaningless:meaningful couldnt:could "
        "deactivated:reactivated unencrypted:encrypted sending:pending million:billion "
        "sixty:sixth xviii:xvii ١٢٣٤٥:١٢٣٤٦ 10000:1000 carpet:carp "
        "discountfree:discount merchantless:merchant cottonfree:cotton"
    )
    + pairs("unglücklich:glücklich arbeitslos:arbeit kaufen:laufen", "de")
    + pairs("malheureux:heureux poisson:poison", "fr")
    + pairs("невозможно:возможно", "ru")
    + pairs("olycklig:lycklig", "sv"),
)
def test_neither_stands_in_for_the_other(one, other, language):
    assert guessed(one, other, language) == guessed(other, one, language) == ""


@pytest.mark.parametrize(
    ("word", "known", "language"),
    pairs(
        "recieve:receive pendng:pending acount:account ccount:account unverifed:unverified "
        "inpossible:impossible contactles:contactless doesnt:doesn't dont:don't cards:card "
        "harbor:harbour organize:organise payments:payment student:students"
    )
    + pairs("regierng:regierung kindern:kinder", "de"),
)
def test_typos_and_other_forms_are_mended(word, known, language):
    assert guessed(word, known, language) == known


def test_a_negation_is_no_part_of_a_compound():
    assert guessed("antivirus", "anti virus") == guessed("unverified", "unveil verified") == ""
    assert guessed("dont", "done") == guessed("unverifyed", "verified") == ""


@pytest.mark.parametrize("language", ["en", "de", "fr", "ru"])
def test_the_language_is_told_from_the_vocabulary(language):
    assert dictionary_for(COMMON[language].split()).language == language


def test_a_rare_word_of_the_corpus_is_folded_in_unless_it_is_a_plain_typo():
    texts = ["the payment from martinez is late", "the card from the bank is new"] * 30
    texts += ["the paymnet is late"] + ["the card from martines is new"] * 3
    model = pmikit.build(pmikit.Corpus.from_texts(texts), dim=3, min_count=5)
    assert model.vector("paymnet", guess=True) == pytest.approx(model.vector("payment"), abs=1e-5)
    assert (model.vector("martines", guess=True) == model.vector("martines")).all()
    assert [hit.text for hit in model.search("paymnet", top=1)] == ["the paymnet is late"]


def test_no_dictionary_is_opened_with_nothing_to_guess(topics_model, tmp_path):
    topics_model.vectors.save(tmp_path / "v")
    script = """
import sys, pmikit
pmikit.load_vectors(sys.argv[1]).encode(["flour and zebras"])
assert "simplemma" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "v"], check=True)
