"""The vertical files of CWB and Sketch Engine: a token a line, between tags such as <doc> and <s>.

A sentence is a record. The attributes of the structures around it are its columns.
"""

from __future__ import annotations

import html
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from pmikit.errors import InputError
from pmikit.readers.annotated import (
    BATCH_SENTENCES,
    DOCUMENT,
    Entry,
    annotated,
    has_letter,
)
from pmikit.readers.batch import Batch, Origin
from pmikit.readers.columns import Condition
from pmikit.readers.files import File
from pmikit.readers.settings import Reading
from pmikit.readers.sheet import find_column
from pmikit.runtime.report import note, plural

DOCUMENTS = ("doc", "text")
SENTENCES = ("s", "sentence")
PARAGRAPHS = ("p", "paragraph", "head", "u")
INLINE = "name ne np phr mwe hi emph em i b q foreign term num date persname placename w"
BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
SYNONYMS = {
    **dict.fromkeys(["form", "token"], "word"),
    **dict.fromkeys(["lempos", "lem", "hw"], "lemma"),
    **dict.fromkeys(["upos", "upostag"], "pos"),
    **dict.fromkeys(["xpos", "xpostag"], "tag"),
    **dict.fromkeys(["deprel", "relation"], "dep"),
    "dephead": "head",
}
SAMPLE = 200  # sentences, by which the fields are told apart
LONGEST = 1000  # tokens, after which a sentence that no tag ends is cut at its next stop
_STRUCTURE = re.compile(r"<(/?)([^\W\d][\w.:-]*)((?:\s.*?)?)(/?)>")
_ATTRIBUTE = re.compile(r"""(?<![\w.:-])([\w.:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))""")
_ENTITY = re.compile(r"&(?:\w+|#\w+);")
_DECLARED = re.compile(r"positional-attributes:(.*?)-->")
_POS_SUFFIX = re.compile(r"(?<=.)-[a-z]$")  # as in Sketch Engine's lempos, make-v


@dataclass
class _Sentence:
    """The number and the fields of each line, and the places of those with no space after."""

    columns: dict[str, str]
    follows: bool
    lines: list[tuple[int, list[str]]] = field(default_factory=list)
    glued: set[int] = field(default_factory=set)


def _unescaped(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


class _Scanner:
    """Cuts a file into sentences, and keeps track of the structures that are open."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._open: dict[str, dict[str, str]] = {}
        self._names: dict[tuple[str, str], str] = {}
        self._documents = 0
        self.declared: tuple[str, ...] = ()
        self.glues = False

    def _enter(self, structure: str, text: str) -> None:
        found = {name: _unescaped("".join(rest)) for name, *rest in _ATTRIBUTE.findall(text)}
        values = {}
        for name, value in found.items():
            # A name is the first structure's that has it. Others get a prefix, as in CWB.
            taken = name in self._names.values() or structure in (*SENTENCES, "p")
            column = f"{structure}_{name}" if taken else name
            values[self._names.setdefault((structure, name), column)] = value
        if structure in DOCUMENTS:
            self._documents += 1
            number = f"{os.path.basename(self._file.name)}#{self._documents}"
            values = {DOCUMENT: found.get("id") or number, **values}
        self._open[structure] = values

    def _start(self, follows: bool) -> _Sentence:
        columns = chain.from_iterable(values.items() for values in self._open.values())
        return _Sentence(dict(columns), follows)

    def __iter__(self) -> Iterator[_Sentence]:
        sentence, follows = None, False
        for number, line in enumerate(chain(self._file.lines(), ["\n"]), 1):
            bare = line.strip()
            tag = _STRUCTURE.fullmatch(bare) if bare[:1] == "<" else None
            if bare.startswith(("<!--", "<?", "<!D")):
                if declared := _DECLARED.search(bare):
                    self.declared = tuple(declared[1].replace("/", "").split())
            elif bare and not tag:
                sentence = sentence or self._start(follows)
                sentence.lines.append((number, line.rstrip("\n").split("\t")))
                if len(sentence.lines) > LONGEST and bare[0] in ".!?":
                    yield sentence
                    sentence, follows = None, True
            elif tag and tag[2].lower() == "g":
                self.glues = True
                if sentence:
                    sentence.glued.add(len(sentence.lines) - 1)
            else:
                name = tag[2].lower() if tag else ""
                inside = not self._open.keys().isdisjoint(SENTENCES)
                ending = name in (*SENTENCES, *PARAGRAPHS, *DOCUMENTS)
                if (inside and not ending) or name in INLINE.split():
                    continue  # a structure within a sentence, such as a name
                if sentence:
                    yield sentence
                    sentence, follows = None, not self._open.keys().isdisjoint(PARAGRAPHS)
                if tag and not tag[4]:
                    follows &= name in SENTENCES
                    for ended in [name, *SENTENCES * (name in (*PARAGRAPHS, *DOCUMENTS))]:
                        self._open.pop(ended, None)
                    if not tag[1]:
                        self._enter(name, tag[3])
        if sentence:
            yield sentence


def _guessed(rows: list[list[str]]) -> list[str]:
    """Name the fields: the lemma is the one that starts as the word does, and then comes a tag."""
    words = [row for row in rows if has_letter(row[0]) and len(row) == len(rows[0])]
    names = ["word"] + ["-"] * (len(rows[0]) - 1)

    for place in range(1, len(names)):
        alike = sum(row[0][:2].lower() == row[place].lstrip("|")[:2].lower() for row in words)
        numbers = sum(row[place].isdecimal() for row in words)
        kind = "lemma" if alike >= 0.4 * len(words) else "pos"
        if kind == "lemma" and kind in names:  # an earlier one may be only the word in lower case
            earlier = names.index(kind)
            if all(row[0].lower() == row[earlier] for row in words):
                names[earlier] = "-"
        if kind not in names and numbers <= 0.5 * len(words):
            names[place] = kind
    return names


def _field_names(file: File, given: tuple[str, ...], sample: list[_Sentence]) -> list[str]:
    rows = [fields for sentence in sample for _, fields in sentence.lines]
    number = sample[0].lines[0][0]
    if len(rows[0]) == 1 and 2 * sum(len(row[0].split()) > 1 for row in rows) > len(rows):
        raise InputError(
            f"{file.name}, line {number:,}: a vertical file has one token a line, with tabs "
            "between its fields, but these lines have spaces. Mend it, or name the real format "
            "with --from."
        )
    if not given and all(row[0].isdecimal() for row in rows):
        raise InputError(
            f"{file.name}, line {number:,}: each line starts with a number, not a word. Name the "
            "fields with --attributes, as in id,word,lemma,pos."
        )
    names = [SYNONYMS.get(name.lower(), name.lower()) for name in given] or _guessed(rows)
    if "word" not in names or len(names) > len(rows[0]):
        raise InputError(
            f"{file.name}, line {number:,} has {plural(len(rows[0]), 'field')}, and their names "
            f"are {','.join(names)}. Give --attributes at most one name a field, and include word."
        )
    if not given and "-" in names:
        note(f"{file.name}: read the fields as {','.join(names)}. --attributes names others.")
    return names + ["-"] * (len(rows[0]) - len(names))


def _entries(file: File, sentence: _Sentence, names: list[str], lempos: bool) -> list[Entry]:
    entries = []
    for place, (number, fields) in enumerate(sentence.lines):
        if 1 < len(fields) < len(names) or any(fields[len(names) :]):  # a word may stand alone
            raise InputError(
                f"{file.name}, line {number:,} has {plural(len(fields), 'field')}, and the first "
                f"token has {len(names)}. Give every token the same fields, with tabs between them."
            )
        own = {name: _unescaped(cell.strip()) for name, cell in zip(names, fields, strict=False)}
        word, lemma, head = own.get("word", ""), own.get("lemma", ""), own.get("head", "")
        word = BRACKETS.get(word, word)
        if len(lemma) > 1 or word != "|":
            lemma = lemma.strip("|").partition("|")[0] if lemma[:1] == "|" else lemma  # Korp's sets
        if lemma in ("<unknown>", "_", "@card@", "@ord@") or (not lemma and "lemma" in names):
            lemma = word
        tag, fine_tag = own.get("pos") or own.get("tag", ""), own.get("tag", "")
        entries.append(
            Entry(
                word + " " * (place not in sentence.glued),
                word,
                _POS_SUFFIX.sub("", lemma) if lempos else lemma,
                tag,
                fine_tag * ("pos" in names),
                own.get("dep", ""),
                int(head) - 1 if head.isdecimal() else -1,
                bool(word) and (tag == "SYM" or bool(has_letter(word))),
            )
        )
    return entries


def _glue_by_look(sentence: _Sentence) -> None:
    """Without <g/>, closing marks cling to the word before, and opening ones to the next."""
    for place, (_, (word, *_)) in enumerate(sentence.lines):
        if word in {*".,;:!?)]", "...", "'s", "n't"}:
            sentence.glued.add(place - 1)
        elif word in ("(", "["):
            sentence.glued.add(place)


def read_vertical(file: File, reading: Reading) -> Iterator[Batch]:
    """Yield the sentences with their layers and columns."""
    origin, scanner = Origin(file.name, "line", in_sentences=True), _Scanner(file)
    sentences = iter(scanner)
    if not (sample := list(islice(sentences, SAMPLE))):
        return
    names = _field_names(file, reading.attributes or scanner.declared, sample)
    rows = (dict(zip(names, f, strict=False)) for one in sample for _, f in one.lines)
    lemmas = [row["lemma"] for row in rows if has_letter(row.get("lemma", ""))]
    lempos = 2 * sum(bool(_POS_SUFFIX.search(lemma)) for lemma in lemmas) > len(lemmas)
    known = list(dict.fromkeys(chain([DOCUMENT], *(one.columns for one in sample))))
    kept = {known[find_column(name, known, file.name)] for name in reading.keep_columns}
    tests = [
        (known[find_column(test.column, known, file.name)], test)
        for test in map(Condition.parse, reading.where)
    ]
    passing = (
        one
        for one in chain(sample, sentences)
        if all(test.holds(one.columns.get(name, "")) for name, test in tests)
    )
    while some := list(islice(passing, BATCH_SENTENCES)):
        for sentence in () if scanner.glues else some:
            _glue_by_look(sentence)
        records, layers, heads, marks = annotated(
            _entries(file, one, names, lempos) for one in some
        )
        columns = {
            name: [one.columns.get(name, "") for one in some]
            for name in dict.fromkeys(chain(*(one.columns for one in some)))
            if reading.unit != "file" and (not kept or name in (*kept, DOCUMENT))
        }
        numbers, follows = [one.lines[0][0] for one in some], [one.follows for one in some]
        yield Batch(origin, numbers, records, columns, layers, heads, follows, marks)
