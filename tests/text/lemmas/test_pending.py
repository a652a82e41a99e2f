import pickle
import threading

import pytest

import pmikit
from pmikit.text.lemmas import pending

TEXT = ["They went home", "she goes"]


@pytest.fixture
def lookers(monkeypatch):
    """List the threads that look a vocabulary up."""
    threads, look_up = [], pending.look_up
    monkeypatch.setattr(
        pending, "look_up", lambda *a: threads.append(threading.current_thread()) or look_up(*a)
    )
    return threads


def test_counting_words_looks_up_no_lemma(lookers):
    corpus = pmikit.Corpus.from_texts(TEXT, language="en")
    pmikit.count(corpus)
    assert not lookers
    assert corpus.lemma_table.of_word("went") == corpus.lemma_table.of_word("goes") == ["go"] * 3
    assert len(lookers) == 1


def test_a_pickle_holds_the_lemmas_themselves(lookers):
    kept = pickle.dumps(pmikit.Corpus.from_texts(TEXT, language="en").lemma_table)
    lookers.clear()
    assert pickle.loads(kept).of_word("went")[0] == "go"
    assert not lookers


@pytest.mark.parametrize("threads", [1, 2])
def test_a_build_looks_up_once_and_beside_its_work_if_it_can(
    lookers, monkeypatch, tmp_path, threads
):
    monkeypatch.setattr(pending, "MANY_WORDS", 0)
    monkeypatch.setattr(pending, "UNPACKED_BYTES", 0)
    (tmp_path / "a.txt").write_text("\n".join(TEXT))
    options = {"language": "en", "min_count": 1, "vectors": False, "threads": threads}
    pmikit.build(tmp_path / "a.txt", output=tmp_path / "m", **options)
    assert pmikit.load(tmp_path / "m").corpus.lemma_table.of_word("went")[0] == "go"
    assert len(lookers) == 1
    assert threads == 2 or lookers == [threading.current_thread()]
