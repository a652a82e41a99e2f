"""Small corpora for teaching, and real English that needs no download."""

from __future__ import annotations

import random
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.assemble import assemble
from pmikit.corpus.reading.read import read
from pmikit.io.annotated.sentences import Entry, annotated
from pmikit.io.batch import Batch, Origin
from pmikit.io.settings import Reading

TOPICS = {
    "cooking": "flour sugar butter eggs oven bake stir whisk dough pan",
    "sailing": "sail wind boat harbour anchor tide mast rope deck crew",
}
PERIOD_TOPICS = {
    "farming": "seed field sow barley plough soil harvest oats furrow spring",
    "radio": "station signal news music listen voice aerial evening concert speech",
    "trade": "price market ship cargo bank port coal cotton duty loan",
}
TREEBANK = [
    "Ann//PROPN/2/nsubj drinks/drink/VERB/0/root strong//ADJ/4/amod tea//NOUN/2/obj",
    "We//PRON/2/nsubj drank/drink/VERB/0/root tea//NOUN/2/obj and//CCONJ/5/cc coffee//NOUN/3/conj",
    "Tea//NOUN/3/nsubj:pass was/be/AUX/3/aux:pass drunk/drink/VERB/0/root by//ADP/5/case "
    "sailors/sailor/NOUN/3/obl:agent",
    "Sailors/sailor/NOUN/2/nsubj drink//VERB/0/root rum//NOUN/2/obj with//ADP/5/case "
    "water//NOUN/2/obl",
    "They//PRON/2/nsubj drank/drink/VERB/0/root up//ADP/2/compound:prt the//DET/5/det "
    "milk//NOUN/2/obj",
    "We//PRON/2/nsubj drink//VERB/0/root strong//ADJ/4/amod tea//NOUN/2/obj",
    "Ann//PROPN/2/nsubj made/make/VERB/0/root a//DET/5/det hot//ADJ/5/amod drink//NOUN/2/obj",
    "Sailors/sailor/NOUN/2/nsubj make//VERB/0/root black//ADJ/4/amod coffee//NOUN/2/obj",
]
SHARED = ("and", "the", "we")
_DOCSTRING = re.compile(r'(?:\A|:\n|\n\n)[ \t]*r?"""(.*?)"""', re.DOTALL)
_NOT_PROSE = {
    "test",
    "tests",
    "idlelib",
    "lib2to3",
    "site-packages",
    "dist-packages",
    "encodings",
    "pydoc_data",
}


def three_sentences() -> Corpus:
    """Return *the cat sat*, *the dog sat* and *the cat ran*.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import pmikit
    >>> pmikit.examples.three_sentences()
    <Corpus: 9 tokens, 3 units, 5 words>
    """
    return Corpus.from_texts(["the cat sat", "the dog sat", "the cat ran"])


def topic_groups() -> dict[str, list[str]]:
    """Return the ten cooking words and the ten sailing words of `two_topics`.

    Returns
    -------
    dict

    Examples
    --------
    >>> import pmikit
    >>> pmikit.examples.topic_groups()["sailing"][:3]
    ['sail', 'wind', 'boat']
    """
    return {name: words.split() for name, words in TOPICS.items()}


def two_topics() -> Corpus:
    """Return twelve lines about cooking and twelve about sailing, which share three words.

    Line i of a topic is five words of its ring, from word i on, and then *and*, *the* or *we*.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import pmikit
    >>> pmikit.examples.two_topics()
    <Corpus: 144 tokens, 24 units, 23 words>
    """
    return Corpus.from_texts(
        " ".join([*(ring[(line + n) % len(ring)] for n in range(5)), SHARED[line % len(SHARED)]])
        for ring in topic_groups().values()
        for line in range(12)
    )


def two_periods() -> Corpus:
    """Return 120 made-up reports with a `year`, three for each year from 1900 to 1939.

    Until 1919, *broadcast* belongs to farming. From 1920 it belongs to radio, and *wire* appears.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import pmikit
    >>> pmikit.examples.two_periods().unit_count
    420
    """
    import pyarrow

    generator, years, texts = random.Random(0), [], []
    for year in sorted(list(range(1900, 1940)) * 3):
        sentences = []
        for topic, words in PERIOD_TOPICS.items():
            chosen = sorted(words.split(), key=lambda _: generator.random())[:6]
            chosen += ["broadcast"] * (topic == ("radio" if year >= 1920 else "farming"))
            sentences.append(
                " ".join(sorted(chosen, key=lambda _: generator.random())).capitalize()
            )
        years.append(year)
        texts.append(". ".join(sentences + ["Wire"] * (year >= 1920)) + ".")
    return read(pyarrow.table({"year": years, "text": texts}), keep_columns="year", unit="sentence")


def treebank() -> Corpus:
    """Return eight made-up sentences about drinks, with lemmas, tags and a parse.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import pmikit
    >>> next(pmikit.examples.treebank().units())
    ['ann', 'drinks', 'strong', 'tea']
    """

    def entry(token: str) -> Entry:
        word, lemma, tag, head, relation = token.split("/")
        return Entry(f"{word} ", word, lemma or word, tag, "", relation, int(head) - 1, True)

    records, layers, heads, _ = annotated(list(map(entry, line.split())) for line in TREEBANK)
    batch = Batch(Origin("the treebank", "item"), 1, records, {}, layers, heads)
    return assemble(Corpus, [batch], Reading(), raw_text=False)


def _python_paragraphs() -> Iterator[str]:
    from pydoc_data.topics import topics

    for topic in dict.fromkeys(topics.values()):
        yield from topic.split("\n\n")
    library = Path(sysconfig.get_path("stdlib"))
    packages = [folder for folder in library.iterdir() if folder.name not in _NOT_PROSE]
    nested = (path for folder in packages if folder.is_dir() for path in folder.rglob("*.py"))
    for path in sorted([*library.glob("*.py"), *nested], key=lambda path: path.parts):
        if not _NOT_PROSE & set(path.relative_to(library).parts):
            for docstring in _DOCSTRING.findall(path.read_text("utf-8", "replace")):
                yield from docstring.split("\n\n")


def python_docs() -> Corpus:
    """Return this Python's help topics and its library's docstrings, a paragraph a unit.

    Returns
    -------
    Corpus

    Examples
    --------
    >>> import pmikit
    >>> pmikit.examples.python_docs().token_count > 100_000
    True
    """
    prose = (text for text in _python_paragraphs() if ">>>" not in text)
    return Corpus.from_texts(dict.fromkeys(prose))
