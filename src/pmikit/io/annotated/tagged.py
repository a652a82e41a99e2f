"""Running text with a tag on each word: `mill_NN1`, `mill/nn`, `mill|NN` or `mills_NNS_mill`.

A sentence is a record. Tags such as <s> between the words are not text.
"""

from __future__ import annotations

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from pmikit.core.errors import InputError
from pmikit.core.wording import advise, flag
from pmikit.io.annotated.sentences import (
    BATCH_SENTENCES,
    BRACKETS,
    Entry,
    annotated,
    glued_by_look,
    has_letter,
    loose_tokens,
)
from pmikit.io.annotated.tagsets import sets_of
from pmikit.io.batch import Batch, Origin
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.runtime.omissions import leave_out

SAMPLE = 1 << 14  # characters
LEAST_SHARE = 0.2  # of the words; a text with fewer tags only quotes some examples
ENOUGH_WORDS = 10  # to trust tags of an unknown set
WRAPPED = 100  # characters, beyond which no tagger wraps its lines
LONGEST = 1000  # tokens, after which a sentence without a stop is cut
STOPS = (".", "!", "?", "。", "\uff01", "\uff1f")
CLOSING = ("''", ")", "]", "”", "\u2019", *STOPS)
_TOKEN = re.compile(r"<[/?!]?[A-Za-z-][^<>_]{0,40}(?:\s[^<>]{0,500})?>(?![_/]\S)|[^\s<]+|<\S*")
_MARKUP = re.compile(r"</?([\w?!-]+)[^<>]*>")
_BREAKING = {"s", "p", "u", "head", "div", "text", "doc", "sentence"}
_TAG = re.compile(r"[^\W\d_][\w$*+:|@%.,=()-]{0,60}|[^\w\s]{1,4}(?:-\w\w)*|-\w{3,4}-")
_ENTITY = re.compile(r"&#?\w+;")
_NOT_WORDS = ("-NONE-", "NULL", "^")  # tags of Penn's traces, and of CLAWS's own marks

Parts = tuple[str, str, str]  # a word, its tag and its lemma


@dataclass(frozen=True)
class Notation:
    """What stands between a word and its tag, and whether a lemma comes before or after that."""

    separator: str
    lemma: str = ""

    def split(self, token: str) -> Parts | None:
        """Take a token apart, if it has a tag. A word may hold the separator, as 1/2 does."""
        parts, join = token.split(self.separator), self.separator.join
        if not self.lemma or len(parts) < 3:
            word, tag, lemma = join(parts[:-1]), parts[-1], ""
        elif self.lemma == "after":
            half = len(parts) // 2
            word, tag, lemma = join(parts[:half]), parts[half], join(parts[half + 1 :])
        else:
            half = len(parts) // 2
            word, tag, lemma = join(parts[:half]), parts[-1], join(parts[half:-1])
        return (word, tag, lemma) if word and _TAG.fullmatch(tag) else None


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not _MARKUP.fullmatch(token)]


def _lacks_tags(notation: Notation, tokens: list[str]) -> bool:
    words = [token for token in tokens if has_letter(token)]
    return 2 * sum(notation.split(word) is None for word in words) > len(words)


def _candidate(separator: str, tokens: list[str]) -> Notation:
    """Say where the lemma is, if most tokens have three parts: it starts as the word does."""
    parts = [token.split(separator) for token in tokens if separator in token]
    triples = [one for one in parts if len(one) == 3 and has_letter(one[0])]
    if 2 * len(triples) <= sum(bool(has_letter(one[0])) for one in parts):
        return Notation(separator)
    alike = [sum(one[0][:1].lower() == one[n][:1].lower() for one in triples) for n in (1, 2)]
    return Notation(separator, "before" if alike[0] > alike[1] else "after")


def _are_tags(found: list[Parts], separator: str, *, in_running_text: bool) -> bool:
    """Tell tags from the ends of file_names, paths or km/h: few, and known or on the stops too."""
    times = Counter(tag for word, tag, _ in found if has_letter(word))
    stops = any(word in (*STOPS, ",", "\uff0c") for word, _, _ in found)
    if separator == "|" and not stops:  # the rows of a table, unless most lines have several
        return in_running_text and len(times) >= 2 and bool(sets_of(times))
    if len(times) >= 2 and sets_of(times):
        return stops or all(map(str.isupper, times)) or (separator == "/" and len(times) >= 3)
    words = {word for word, _, _ in found}
    return stops and times.total() >= ENOUGH_WORDS and len(times) < 0.8 * len(words)


def notation_of(start: str, *, sure: bool = False) -> Notation | None:
    """Find how a text is tagged, if it is. `sure` says that it is, whatever the tags look like."""
    start = start[:SAMPLE]
    best, most = None, 0
    for separator in "_/|":
        if separator not in start or start.count(separator) <= len(start) // 200:
            continue  # prose is turned down at once
        lines = list(map(_tokens, start.split("\n")))
        tokens = list(chain.from_iterable(lines))
        notation = _candidate(separator, tokens)
        tagged = (line for line in lines if not _lacks_tags(notation, line))
        found = list(filter(None, map(notation.split, chain.from_iterable(tagged))))
        enough = len(found) >= LEAST_SHARE * len(tokens)
        running = len(found) >= max(2 * sum(map(bool, lines)), 0.8 * len(tokens))
        if len(found) > most and (
            sure or (enough and _are_tags(found, separator, in_running_text=running))
        ):
            best, most = notation, len(found)
    return best


def is_tagged(start: str) -> bool:
    """Tell whether a text starts with tagged words."""
    return notation_of(start) is not None


def refuse_if_tagged(name: str, format: str, paragraphs: Iterable[str]) -> None:
    """Refuse a document or table whose words have tags, which its reader would count as text."""
    if is_tagged("\n".join(text[:SAMPLE] for text in islice(paragraphs, 200))):
        remedy = advise("format", "tagged") if format == "xml" else "save it as plain text"
        raise InputError(
            f"{name} holds tagged words, such as mill_NN1. To read the tags as a layer, {remedy}. "
            f"To count them as text, {advise('format', format)}."
        )


def _is_wrapped(notation: Notation, lines: list[str]) -> bool:
    """Tell whether sentences run on over the ends of lines, as in the output of CLAWS."""
    rows = [[notation.split(token) for token in _tokens(line)] for line in lines]
    words = [own for row in rows if (own := [parts[0] for parts in row if parts])]
    ended = sum(own[-1] in (*CLOSING, '"', ":", ";") for own in words)
    has_stops = any(word in STOPS for own in words for word in own)
    is_narrow = sum(len(line) > WRAPPED for line in lines) <= len(lines) // 20
    return is_narrow and 3 * ended <= 2 * len(words) and (has_stops or max(map(len, rows)) == 1)


@dataclass
class _Sentence:
    number: int
    follows: bool
    words: list[Parts] = field(default_factory=list)
    stopped: bool = False

    def takes(self, word: str) -> bool:
        """Tell whether a word belongs to this sentence. After its stop, only closing marks do."""
        if not self.stopped:
            return len(self.words) < LONGEST
        return word in CLOSING or (
            word == '"' and sum(one[0] == '"' for one in self.words) % 2 == 1
        )


def _unescaped(word: str) -> str:
    word = _ENTITY.sub(lambda match: html.unescape(match[0]), word.replace("\\/", "/"))
    return BRACKETS.get(word.upper(), word)


def _events(
    file: File, lines: Iterable[str], notation: Notation, wrapped: bool, reading: Reading
) -> Iterator[tuple[int, Parts | bool]]:
    """Yield each word with its line; or, where a sentence must end, whether a paragraph goes on."""
    untagged = []
    for number, line in enumerate(lines, 1):
        if _lacks_tags(notation, _tokens(line)):
            if not reading.skip_malformed:
                raise InputError(
                    f"{file.name} is tagged as word{notation.separator}TAG, but line {number:,} "
                    f"has no tags: {line.strip()[:40]!r}. Tag it, or leave such lines out with "
                    f"{flag('skip_malformed')}. {flag('format', 'text')} counts tags as text."
                )
            untagged.append(number)
            yield number, False
            continue
        for token in _TOKEN.findall(line):
            if markup := _MARKUP.fullmatch(token):
                if (name := markup[1].lower()) in _BREAKING:
                    yield number, name in ("s", "sentence")
            elif parts := notation.split(token):
                if parts[1] not in _NOT_WORDS:
                    yield number, (_unescaped(parts[0]), parts[1], _unescaped(parts[2]))
            elif token.strip("[]=^"):  # these mark chunks, texts and sentences
                bare = token.removesuffix(notation.separator)
                yield from ((number, (one[0], "", "")) for one in loose_tokens(bare, 0, len(bare)))
        if line.isspace() or not wrapped:
            yield number, not line.isspace()
    leave_out(file.name, "line", "untagged in a tagged file", len(untagged), untagged)


def _sentences(events: Iterator[tuple[int, Parts | bool]]) -> Iterator[_Sentence]:
    sentence, follows = None, False
    for number, event in chain(events, [(0, False)]):
        if sentence and (isinstance(event, bool) or not sentence.takes(event[0])):
            yield sentence
            sentence, follows = None, True
        if isinstance(event, bool):
            follows &= event
        else:
            sentence = sentence or _Sentence(number, follows)
            sentence.words.append(event)
            sentence.stopped |= event[0] in STOPS


def _entries(words: list[Parts], notation: Notation) -> Iterator[Entry]:
    glued = glued_by_look([word for word, _, _ in words])
    for place, (word, tag, lemma) in enumerate(words):
        typed, counted = word if place in glued else f"{word} ", bool(has_letter(word))
        lemma = (lemma or word) if notation.lemma else ""
        yield Entry(typed, word, lemma, tag, "", "", -1, counted or tag == "SYM")


def read_tagged(file: File, reading: Reading) -> Iterator[Batch]:
    """Yield the sentences with their tags, and their lemmas if the file has them."""
    rest, head, size = file.lines(), [], 0
    while size < SAMPLE and (line := next(rest, "")):
        head.append(line)
        size += len(line)
    start = "".join(head)
    notation = notation_of(start) or notation_of(start, sure=True)
    if notation is None:
        if start.strip():
            raise InputError(
                f"{file.name} does not start with tagged words, such as mill_NN1 or mill/NN. "
                f"Name its real format with {flag('format')}."
            )
        return
    wrapped = size < 2 * SAMPLE and _is_wrapped(notation, head)
    sentences = _sentences(_events(file, chain(head, rest), notation, wrapped, reading))
    origin = Origin(file.name, "line", in_sentences=True)
    while some := list(islice(sentences, BATCH_SENTENCES)):
        records, layers, heads, marks = annotated(list(_entries(s.words, notation)) for s in some)
        numbers, follows = [one.number for one in some], [one.follows for one in some]
        yield Batch(origin, numbers, records, {}, layers, heads, follows, marks)
