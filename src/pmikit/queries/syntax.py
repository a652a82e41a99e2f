"""Parse CQL, the query language of CWB and Sketch Engine, into a pattern."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

from pmikit.core import limits
from pmikit.core.arrays import Array
from pmikit.core.errors import InputError
from pmikit.core.folding import without_diacritics
from pmikit.io.expressions import MOST_PARTS, TOO_LARGE, written_size

GRAMMAR = r"""
query: choice [within] ";"?
within: "within" ("s" | _SENTENCE | _START)
choice: sequence ("|" sequence)*
sequence: (atom | repeat)+
repeat: atom (QUANTIFIER | bounds)
bounds: "{" [NUMBER] [COMMA [NUMBER]] "}"
?atom: "[" [either] "]" -> place
     | STRING [FLAGS] -> word
     | "(" choice ")"
     | _START -> sentence_start
     | _END -> sentence_end
     | _SENTENCE -> sentence
either: every ("|" every)*
every: test ("&" test)*
?test: NAME OPERATOR STRING [FLAGS] -> compare
     | "!" test -> negation
     | "(" either ")"
OPERATOR: "!==" | "!=" | "==" | "="
QUANTIFIER: "?" | "*" | "+"
STRING: /"(\\.|[^"\\])*"/ | /'(\\.|[^'\\])*'/ | /\u201c[^\u201d]*\u201d/
FLAGS: /%\w+/
NAME: /[A-Za-z_]\w*/
NUMBER: /[0-9]+/
COMMA: ","
_START: /<s\s*>/
_END: /<\/s\s*>/
_SENTENCE: /<s\s*\/>/
%ignore /\s+/
"""
ATTRIBUTES = {
    **{name: name for name in ("word", "lemma", "lempos", "pos", "tag", "dep")},
    "form": "word",
    "upos": "pos",
    "xpos": "tag",
    "deprel": "dep",
    "relation": "dep",
}
CASELESS = {"lc": "word", "lower": "word", "lemma_lc": "lemma", "lempos_lc": "lempos"}
UNSUPPORTED = {
    r"\(\s*(meet|union)\b|^\s*MU\b": "meet and union. Put a gap, such as []{0,3}, between places",
    r"::|\]\s*&|\w\.\w+\s*!?=": "global conditions. Put each test inside its brackets",
    r"\w\s*:\s*[\[(\"]|@\s*[\[(\"]": "labels and targets. Leave them out",
    r"\bcontaining\b": "containing. Put a gap, such as []{0,3}, between places",
    r"\bwithin\b(?!\s+(s|<s ?/?>)\s*;?\s*$)": "within, other than `within s`. Choose a subcorpus",
    r"<(?!/?s\s*/?>)/?\w+[^>]*>": "structures other than a plain <s>. Choose a subcorpus",
    r"\b(contains|matches)\b": "contains and matches. Use a regular expression",
    r"\w\s*\(\s*\w+\s*[,)]|~|\bws\s*\(": "functions and the thesaurus. Use attribute='value'",
    r"\$\w|/\w+\s*\[": "word lists and macros. Write the words with | between them",
    r"[<>]=": "comparing by size. Use = or !=",
}
EXPECTED = {"STRING": "a value in quotation marks", "NAME": "an attribute", "OPERATOR": "= or !="}
EXPECTED |= {"RSQB": "]", "RPAR": ")", "RBRACE": "}", "LSQB": "[", "NUMBER": "a number"}
SHOWN = 30  # characters on each side of a mistake


@dataclass(frozen=True)
class Compare:
    """A layer's value must fit a regular expression or, if `literal`, be this very text."""

    layer: str
    value: str
    any_case: bool = False
    literal: bool = False
    any_diacritics: bool = False


@dataclass(frozen=True, eq=False)
class Among:
    """A word must be one of some tokens, given in order, and a mark one of `marks`."""

    tokens: Array
    marks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Not:
    """A test must fail."""

    test: Test


@dataclass(frozen=True)
class Joined:
    """Every one of some tests must hold, or else any. With none, as in [], every one holds."""

    tests: tuple[Test, ...]
    every: bool


@dataclass(frozen=True)
class Sequence:
    """Patterns in a row."""

    parts: tuple[Pattern, ...]


@dataclass(frozen=True)
class Choice:
    """Any one of some patterns."""

    parts: tuple[Pattern, ...]


@dataclass(frozen=True)
class Repeat:
    """A pattern, from `least` to `most` times in a row."""

    part: Pattern
    least: int
    most: int | None


@dataclass(frozen=True)
class Edge:
    """A sentence must start here, or else end here. It takes no place."""

    starts: bool


@dataclass(frozen=True)
class Sentence:
    """All the places of one sentence."""


Test: TypeAlias = Compare | Among | Not | Joined  # as a pattern, one word or mark that passes
Pattern: TypeAlias = Test | Sequence | Choice | Repeat | Edge | Sentence


def comparisons(pattern: Pattern, *, negated: bool = True) -> Iterator[Compare]:
    """Yield the comparisons in a pattern; those under a Not only if `negated`."""
    match pattern:
        case Compare():
            yield pattern
        case Not(inner) if negated:
            yield from comparisons(inner)
        case Repeat(inner):
            yield from comparisons(inner, negated=negated)
        case Joined(parts) | Sequence(parts) | Choice(parts):
            for part in parts:
                yield from comparisons(part, negated=negated)


def mistake(text: str, place: int, cause: str, **fields: Any) -> InputError:
    """Point at a place in a query. `fields` are those of a `PmikitError`."""
    before, after = text[max(place - SHOWN, 0) : place], text[place : place + SHOWN]
    where = f"the query, at character {place + 1} ({before + '▶' + after!r})"
    return InputError(f"{where}: {cause}{'' if cause[-1] in '.?' else '.'}", **fields)


def _compare(text: str, name: Any, string: Any, flags: Any, exact: bool) -> Test:
    import regex

    value, letters, key = str(string[1:-1]), (flags or "%")[1:], str(name).lower()
    if not (layer := ATTRIBUTES.get(key) or CASELESS.get(key)):
        cause, remedy = f"there is no attribute {key!r}.", "They are word, lemma, pos, tag and dep."
        raise mistake(text, name.start_pos, cause, remedy=remedy, typed=key, known=ATTRIBUTES)
    if other := set(letters) - {"c", "d", "l"}:
        raise mistake(text, flags.start_pos, f"%{min(other)} is not supported. Use %c, %d or %l")
    any_case = "c" in letters or key in CASELESS
    compare = Compare(layer, value, any_case, any_diacritics="d" in letters)
    if exact or "l" in letters:
        return replace(compare, value=re.sub(r"\\([\"'\\])", r"\1", value), literal=True)
    if re.fullmatch(r"(?:[^\\.^$*+?{}()\[\]|]|\\\W)*", value):
        return replace(compare, value=re.sub(r"\\(\W)", r"\1", value), literal=True)
    # Words are quicker to look up than to match.
    if re.fullmatch(r"\w+(?:\|\w+){1,9}", value) and (value.islower() or layer != "word"):
        words = (replace(compare, value=one, literal=True) for one in value.split("|"))
        return Joined(tuple(words), every=False)
    try:
        regex.compile(without_diacritics(value) if compare.any_diacritics else value)
    except regex.error as error:
        cause = f"{value!r} is not a regular expression ({getattr(error, 'msg', error)})"
        advice = "Write .* for any run, and a backslash before a mark such as ? or ("
        raise mistake(
            text,
            string.start_pos + 1 + (getattr(error, "pos", 0) or 0),
            f"{cause}. {advice}",
        ) from None
    return compare


def _bounds(text: str, how: Any) -> tuple[int, int | None]:
    if isinstance(how, str):
        return {"?": (0, 1), "*": (0, None), "+": (1, None)}[str(how)]
    low, comma, high = how.children
    if max(float(low or 0), float(high or 0)) > limits.REPEATS:
        cause = f"the limit for a repetition is {limits.REPEATS:,}. Use * or +"
        raise mistake(text, how.meta.start_pos, cause)
    least, most = int(low or 0), int(high) if high else None if comma else int(low or 0)
    if not (low or high) or least > (least if most is None else most):
        raise mistake(text, how.meta.start_pos, "write a repetition as {2}, {0,2} or {1,}")
    return least, most


def _check_size(text: str, tree: Any) -> None:
    """Refuse a query whose regular expressions are too large, together, to be compiled."""
    total = 0.0
    for node in tree.iter_subtrees_topdown():
        if node.data in ("word", "compare"):
            *_, string, flags = node.children
            exact = node.data == "compare" and node.children[1].endswith("==")
            if not exact and "l" not in (flags or ""):
                total += written_size(string[1:-1])
            if total > MOST_PARTS:
                raise mistake(text, string.start_pos + 1, TOO_LARGE)


def _copies(pattern: Pattern) -> int:
    """Count the places of a pattern, with its repetitions written out."""
    if isinstance(pattern, Repeat):
        return max(pattern.least, pattern.most or 1) * _copies(pattern.part)
    return sum(map(_copies, pattern.parts)) if isinstance(pattern, Sequence | Choice) else 1


def _built(text: str, tree: Any) -> Any:
    children = tree.children
    match tree.data:
        case "word":
            return _compare(text, "word", children[0], children[1], exact=False)
        case "compare":
            name, operator, string, flags = children
            test = _compare(text, name, string, flags, operator.endswith("=="))
            return Not(test) if operator.startswith("!") else test
        case "sentence_start" | "sentence_end":
            return Edge(starts=tree.data == "sentence_start")
        case "sentence":
            return Sentence()
        case "repeat":
            repeat = Repeat(_built(text, children[0]), *_bounds(text, children[1]))
            if _copies(repeat) > MOST_PARTS:
                raise mistake(text, tree.meta.start_pos, TOO_LARGE)
            return repeat
    parts = tuple(_built(text, child) for child in children if child)
    if tree.data == "negation":
        return Not(parts[0])
    if len(parts) == 1:
        return parts[0]
    if tree.data == "sequence":
        return Sequence(parts)
    if all(isinstance(part, Test) for part in parts):
        return Joined(parts, every=tree.data in ("every", "place"))
    return Choice(parts)


@cache
def _parser() -> Any:
    from lark import Lark

    return Lark(GRAMMAR, start="query", parser="lalr", propagate_positions=True)


def _restated(text: str, error: Any) -> InputError:
    strings = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*[']"""
    bare = re.sub(strings, lambda match: '"' * len(match[0]), text)
    for construct, name in UNSUPPORTED.items():
        if found := re.search(construct, bare):
            return mistake(text, found.start(), f"pmikit does not support {name}")
    ended = getattr(error, "token", None) is not None and error.token.type == "$END"
    place = len(text) if ended else error.pos_in_stream
    if text[place : place + 1] in ('"', "'") and text.count(text[place], place) == 1:
        return mistake(text, place, "this quotation mark is never closed. Close it")
    allowed = error.interactive_parser.accepts()
    wanted = " or ".join(name for kind, name in EXPECTED.items() if kind in allowed)
    return mistake(text, place, f"expected {wanted or 'the end'}. A place looks like [lemma='go']")


def parse(text: str) -> tuple[Pattern, bool]:
    """Return a query's pattern, and whether it must lie within a sentence."""
    from lark import UnexpectedInput

    try:
        choice, within = _parser().parse(text).children
    except UnexpectedInput as error:
        raise _restated(text, error) from None
    _check_size(text, choice)
    if not any(node.data in ("place", "word", "sentence") for node in choice.iter_subtrees()):
        cause = "<s> and </s> take no word. Write <s> [] for a first word, or <s/> for a sentence"
        raise mistake(text, 0, cause)
    return _built(text, choice), within is not None
