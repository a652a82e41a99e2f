"""What a word is, and the readable tokenisers. `kernels.scan` is the tuned twin of `by_rules`."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable
from functools import cache

import regex

from pmikit.errors import InputError
from pmikit.extras import import_extra
from pmikit.readers.batch import Token
from pmikit.readers.settings import Reading

Tokeniser = Callable[[str], list[Token]]

# Classes of characters, as the insides of regular expressions' brackets.
SPACE = r"\s\x1c-\x1f\u200b"
STARTS = r"\p{L}\p{N}"
MARKS = r"\p{M}"
DIGITS = r"\p{Nd}"
# Apostrophes, the underscore, joiners, the soft hyphen, and Hebrew's geresh and gershayim.
JOINS = r"'\u2018\u2019_\u200c\u200d\u00ad\u05f3\u05f4"
JOINS_DIGITS = ".,"

_INSIDE = f"[{STARTS}{MARKS}]"
_JOIN = f"(?:[{JOINS}](?={_INSIDE})|(?<=[{DIGITS}])[{JOINS_DIGITS}](?=[{DIGITS}]))"
WORD = f"[{STARTS}](?:{_INSIDE}++|{_JOIN})*+"


@cache
def _form_pattern(whitespace: bool) -> regex.Pattern[str]:
    """A form is a word, all before it, and what clings after it; the last takes the line's rest."""
    word, other = (f"[^{SPACE}]++", f"[{SPACE}]") if whitespace else (WORD, f"[^{STARTS}]")
    clinging = "" if whitespace else f"[^{STARTS}{SPACE}]*+"
    return regex.compile(rf"\G({other}*+({word}){clinging}(?:{other}*+\Z)?)")


def by_rules(line: str, *, whitespace: bool = False) -> list[Token]:
    """Cut a line into its forms and words."""
    return list(_form_pattern(whitespace).findall(line))


def _forms(line: str, spans: list[tuple[int, int]]) -> list[str]:
    """Share out a line among the words found in it."""
    cuts = [0]
    for (_, end), (start, _) in zip(spans, spans[1:], strict=False):
        gap = line[end:start]
        cuts.append(end + next((n for n, mark in enumerate(gap) if mark.isspace()), len(gap)))
    cuts.append(len(line))
    return [line[cuts[n] : cuts[n + 1]] for n in range(len(spans))]


def _by_pattern(source: str, keep_case: bool) -> Tokeniser:
    pattern = regex.compile(source, 0 if keep_case else regex.IGNORECASE)

    def tokenise(line: str) -> list[Token]:
        line = unicodedata.normalize("NFC", line)
        matches = pattern.finditer(line, endpos=len(line.rstrip("\n")))
        spans = [match.span() for match in matches if match[0].strip()]
        return list(zip(_forms(line, spans), (line[a:b] for a, b in spans), strict=True))

    return tokenise


def _by_function(function: Callable[[str], Iterable[str]]) -> Tokeniser:
    def tokenise(line: str) -> list[Token]:
        result = function(line.rstrip("\n")) if line.strip() else []
        if isinstance(result, str) or not isinstance(result, Iterable):
            raise InputError(
                f"the tokenizer returned {result!r:.60}. It must return a list of strings."
            )
        words = [word for word in map(str, result) if word.strip()]
        lowered, spans, end = line.lower(), [], 0
        for word in words:
            start = lowered.find(word.lower(), end) if len(lowered) == len(line) else -1
            if start < 0:  # the function rewrites words, so the typed forms cannot be told apart
                return list(words)
            end = start + len(word)
            spans.append((start, end))
        return list(zip(_forms(line, spans), words, strict=True))

    return tokenise


def _by_dictionary() -> Tokeniser:
    breaker = import_extra("icu4py.breakers", "segment", "--tokenizer segment").WordBreaker
    is_word = regex.compile(f"[{STARTS}]").search
    return _by_function(lambda line: filter(is_word, breaker(line, "und")))


def tokeniser(reading: Reading) -> Tokeniser:
    """Return the function that cuts a line as the settings ask."""
    if reading.pattern is not None:
        return _by_pattern(reading.pattern, reading.keep_case)
    if callable(reading.tokenizer):
        return _by_function(reading.tokenizer)
    if reading.tokenizer == "segment":
        return _by_dictionary()
    return lambda line: by_rules(line, whitespace=reading.tokenizer == "whitespace")


def lacks_spaces(sample: str) -> bool:
    """Tell whether much of a text is in a script that leaves no spaces between words."""
    runs = regex.findall(
        r"[\p{Han}\p{Hiragana}]{6,}|[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{15,}", sample
    )
    return sum(map(len, runs)) > 0.2 * len(sample)
