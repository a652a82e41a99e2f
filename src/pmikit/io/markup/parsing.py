"""From bytes to a tree of elements."""

from __future__ import annotations

import re
from dataclasses import replace
from html import escape
from html.entities import html5
from typing import Any

from pmikit.core.errors import InputError
from pmikit.core.extras import import_extra
from pmikit.core.wording import advise
from pmikit.io.files.file import File
from pmikit.runtime.workspace import current

TREE_BYTES = 20  # of memory, for each byte of markup
SMALL = 1 << 16  # bytes. Asking for memory would take longer than parsing a cell.
DECLARED_WITHIN = 1 << 16  # bytes


def library(module: str, file: File) -> Any:
    """Import a library of the `documents` extra."""
    return import_extra(module, "documents", f"reading {file.name}")


def tree(file: File, data: bytes, *, html: bool = False, encoding: str | None = None) -> Any:
    """Parse markup. No other file is loaded, and libxml2 bounds the growth of entities."""
    if len(data) > SMALL:
        current().require(TREE_BYTES * len(data), f"reading {file.name}")
    etree = library("lxml.etree", file)
    if html:
        parser = etree.HTMLParser(encoding=encoding, huge_tree=True)
    else:
        parser = etree.XMLParser(encoding=encoding, resolve_entities="internal", no_network=True)
    try:
        root = etree.fromstring(data, parser) if data.strip() else None
        if fatal := [entry for entry in parser.error_log if entry.level_name == "FATAL"]:
            raise etree.XMLSyntaxError(f"{fatal[0].message}, line {fatal[0].line}", 0, 0, 0)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"{file.name} cannot be read as {'HTML' if html else 'XML'}: {error.msg.strip()}. Mend "
            f"it, or {advise('format', 'text')} to read it as it is."
        ) from error
    return etree.Element("empty") if root is None else root


def decoded(file: File, part: bytes | None = None) -> str:
    """Decode a page, or a `part` of a package, in the encoding that it declares, if any.

    lxml would take a page that declares nothing for Latin-1, and replace bad bytes in silence.
    """
    data, web = file.whole() if part is None else part, library("w3lib.encoding", file)
    start = re.sub(rb"(?s)<!--.*?(-->|\Z)", b"", data[:DECLARED_WITHIN])
    named = web.html_body_declared_encoding(start)
    # A declaration that could be read as ASCII is not in UTF-16, whatever it says.
    declared = web.read_bom(data)[0] or ("utf-8" if named and "utf-16" in named else named)
    return "".join(replace(file, encoding=declared or file.encoding).decoded([data]))


def html_tree(file: File, text: str) -> Any:
    """Parse a web page, or a piece of one."""
    # Old pages leave fonts open and go on after their end, and XHTML has an empty <script/>.
    empty = r"<(title|script|style|iframe|textarea)\b[^<>]*/>"
    tags = rf"(?i)</?font\b[^<>]*>|</(body|html)\s*>|{empty}"
    return tree(file, re.sub(tags, "", text).encode(errors="replace"), html=True, encoding="utf-8")


def xml_tree(file: File) -> Any:
    """Parse a file of XML."""
    text = decoded(file)
    own = {"amp", "lt", "gt", "quot", "apos", *re.findall(r"<!ENTITY\s+(\w+)", text)}

    def character(match: re.Match[str]) -> str:  # no DTD is loaded, so HTML's names stand for it
        known = match[1] not in own and html5.get(f"{match[1]};")
        return escape(known) if known else match[0]

    return tree(file, re.sub(r"&(\w+);", character, text).encode(), encoding="utf-8")
