"""The paragraphs of a tree of elements, for each kind of markup."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from pmikit.readers.batch import LINE_BREAK


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


@dataclass(frozen=True)
class Markup:
    """What elements do to the text, by their names without a namespace. Others run on in a line."""

    blocks: frozenset[str]
    skipped: frozenset[str]
    line_breaks: frozenset[str]
    spaced: frozenset[str] = frozenset()
    asides: frozenset[str] = frozenset()  # notes, which follow the paragraph that they interrupt
    only_in: frozenset[str] = frozenset()  # if there are any, only these hold text
    open_ended: bool = False  # whether an unknown element is a block, unless it stands amid text


HTML = Markup(
    _names(
        "address article aside blockquote caption dd details div dt fieldset figcaption figure "
        "footer form h1 h2 h3 h4 h5 h6 header hr li main p pre section summary td th tr"
    ),
    _names("head script style template noscript nav svg math rt rp select iframe"),
    _names("br"),
    spaced=_names("button img input label sup"),
)
XML = Markup(
    _names("p ab head item cell u speaker stage lg div title para"),
    _names("teiheader facsimile fw del surplus figdesc"),
    _names("lb cb pb br l"),
    spaced=_names("w s gap space"),
    asides=_names("note"),
    open_ended=True,
)
WORD = Markup(
    _names("p"),
    _names("del movefrom fallback ppr rt"),
    _names("br cr"),
    spaced=_names("tab"),
    asides=_names("txbxcontent"),
    only_in=_names("t"),
)
OPEN_DOCUMENT = Markup(
    _names("p h"),
    _names("tracked-changes annotation note-citation"),
    _names("line-break"),
    spaced=_names("s tab"),
    asides=_names("note"),
)

INLINE = _names(
    "hi emph seg pc c choice corr reg expan add supplied unclear name persname placename"
)
# Of TEI's alternatives for the same words, the editor's is read.
_SET_ASIDE = {"choice": _names("sic orig abbr am"), "app": _names("rdg rdggrp")}
_HYPHENS = {"nobreakhyphen": "-", "softhyphen": "\u00ad"}
_JOIN = "\0"


def _name(element: Any) -> str:
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


class _Walk:
    """Collects paragraphs, each with the page that it starts on, and cut where a page ends."""

    def __init__(self, markup: Markup) -> None:
        self._markup, self._pieces, self._asides = markup, list[str](), list[Any]()
        self.page = 0
        self.paragraphs: list[tuple[int, bool, str]] = []
        self._follows = False

    def _add(self, text: str | None) -> None:
        if text:
            self._pieces.append(re.sub(r"[ \t\r]*\n\s*", LINE_BREAK, text))

    def end(self, *, of_page: bool = False) -> None:
        text = re.sub(rf"[-\u00ad\u00ac]?\s*{_JOIN}\s*", "", "".join(self._pieces))
        if text.strip():
            text = re.sub(rf"\s*{LINE_BREAK}\s*", LINE_BREAK, text.strip())
            self.paragraphs.append((self.page, self._follows, text))
        self._follows = of_page and (self._follows or bool(text.strip()))
        self._pieces = []
        while self._asides and not of_page:
            waiting, self._asides = self._asides, []
            for aside in waiting:
                self._children(aside)
                self.end()

    def _children(self, element: Any) -> None:
        markup, name = self._markup, _name(element)
        if not markup.only_in or name in markup.only_in:
            self._add(element.text)
        amid_text = any((text or "").strip() for text in (element.text, *(c.tail for c in element)))
        children = [child for child in element if _name(child) not in _SET_ASIDE.get(name, ())]
        wanted = set(children[:1] or element[:1] if name == "choice" else children)
        for child in element:
            if child in wanted:
                self.visit(
                    child, inline=amid_text or name in INLINE or name in ("p", "l", "s", "w")
                )
            if not markup.only_in:
                self._add(child.tail)

    def visit(self, element: Any, *, inline: bool = False) -> None:
        markup, name = self._markup, _name(element)
        if not name or name in markup.skipped or (markup is HTML and "hidden" in element.attrib):
            return
        if name in markup.asides:
            self._asides.append(element)
            return
        inside_word = element.get("break") == "no"
        if name == "pb":
            if not inside_word:
                self.end(of_page=True)
            number = element.get("n", "")
            self.page = int(number) if re.fullmatch("[0-9]{1,9}", number) else self.page + 1
        known = name in INLINE or name in markup.line_breaks or name in markup.spaced
        block = name in markup.blocks and not (inline and name == "title")
        block = block or (markup.open_ended and not (inline or known))
        edge = " " if name in markup.spaced else _HYPHENS.get(name, "")
        if name in markup.line_breaks:
            edge = _JOIN if inside_word else LINE_BREAK
        if block:
            self.end()
        self._pieces.append(edge)
        self._children(element)
        self._pieces.append(edge if name == "l" else "")
        if block:
            self.end()


def paragraphs(root: Any, markup: Markup) -> Iterator[tuple[int, bool, str]]:
    """Yield each paragraph's page (0 if unknown), whether it runs on, and its text."""
    walk = _Walk(markup)
    walk.visit(root)
    walk.end()
    return iter(walk.paragraphs)
