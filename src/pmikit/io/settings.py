"""The options of reading and tokenising."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from pmikit.core.errors import OptionError
from pmikit.core.folding import Folding
from pmikit.core.options import Settings, cells, names, one_of, option, path, several, switch, text
from pmikit.core.wording import flag
from pmikit.io.columns import paths
from pmikit.io.expressions import MOST_PARTS, TOO_LARGE, written_size

ROW_FORMATS = ("csv", "tsv", "excel", "jsonl", "json", "parquet")
COUNT_FORMATS = ("table", "triples")
DOCUMENT_FORMATS = ("html", "xml", "docx", "odt", "epub", "pdf", "nexis")
TRANSCRIPT_FORMATS = ("transcript", "subtitles", "whatsapp", "chat")
ANNOTATED_FORMATS = ("conllu", "conll", "vertical", "tagged")
RAW_FORMATS = ("text", *DOCUMENT_FORMATS, *TRANSCRIPT_FORMATS, *ROW_FORMATS)  # not cut into words
FORMATS = (*RAW_FORMATS, *ANNOTATED_FORMATS, "baskets", *COUNT_FORMATS)
NO_LANGUAGE = "none"
TOKENIZERS = ("words", "social", "whitespace", "segment")
USUAL_COLUMNS = "*"  # among the columns to keep: those that are kept unasked
# The options that find the text in a file. An update has the model's own, where they can apply.
FINDING = ("column", "keep_columns", "path_columns", "no_header", "basket_column", "attributes")
DECODING = ("encoding", "file_encoding")
OF_ONE_INPUT = ("format", *DECODING, "where", "metadata", "delimiter", "sheet", "skip_malformed")
UPDATE_OPTIONS = (*FINDING, *OF_ONE_INPUT, "tokenizer", "tagger")


def _encoding(name: str, value: Any) -> str:
    try:
        io.TextIOWrapper(io.BytesIO(), str(value))
    except LookupError as error:
        raise OptionError(
            f"{flag(name, value)} is not known. Common ones are utf-8, utf-16, cp1252 and latin-1."
        ) from error
    return str(value)


def _file_encodings(name: str, value: Any) -> tuple[str, ...]:
    if isinstance(value, Mapping):
        value = [f"{file}={encoding}" for file, encoding in value.items()]
    for item in (items := several(name, value)):
        file, _, encoding = item.rpartition("=")
        if not file:
            raise OptionError(
                f"{flag(name)} takes a file and its encoding, as in old.txt=cp1252, not {item!r}."
            )
        _encoding(name, encoding)
    return items


def _delimiter(name: str, value: Any) -> str:
    character = "\t" if str(value).lower() in ("tab", "\\t") else str(value)
    if len(character) != 1 or character in '"\r\n':
        raise OptionError(
            f"{flag('delimiter')} must be one character or the word tab, not {value!r}."
        )
    return character


def _kept_columns(name: str, value: Any) -> tuple[str, ...]:
    given = cells(value) if isinstance(value, str) else tuple(filter(None, several(name, value)))
    return () if [one.lower() for one in given] == ["none"] else given


def _tokenizer(name: str, value: Any) -> Any:
    return value if callable(value) else one_of(*TOKENIZERS)(name, value)


def _tagger(name: str, value: Any) -> Any:
    return value if hasattr(value, "pipe") else path(name, value)


def _language(name: str, value: Any) -> str:
    if not (match := re.fullmatch(rf"({NO_LANGUAGE}|[a-z]{{2}})([-_].+)?", str(value).lower())):
        raise OptionError(
            f"{flag('language')} must be a code of two letters, such as fr, or none; not {value!r}."
        )
    return match[1]


def _pattern(name: str, value: Any) -> str:
    import regex

    source = str(getattr(value, "pattern", value))
    if written_size(source) > MOST_PARTS:
        raise OptionError(f"{flag('pattern', source[:60])} is too large: {TOO_LARGE}.")
    try:
        regex.compile(source)
    except regex.error as error:
        raise OptionError(
            f"{flag('pattern', source)} is not a regular expression: {error}."
        ) from error
    return source


@dataclass(frozen=True)
class Reading(Settings):
    """How files become units of words."""

    format: str | None = option(
        None,
        one_of(*FORMATS),
        "FORMAT",
        f"The format of the input: {', '.join(FORMATS)} (default: chosen by the file's extension).",
    )
    encoding: str = option("utf-8", _encoding, "NAME", "The encoding of the files.")
    file_encoding: tuple[str, ...] = option(
        (),
        _file_encodings,
        "FILE=NAME",
        "The encoding of a file that differs from the rest, as in old.txt=cp1252. FILE may be a "
        "pattern with wildcards. Repeatable.",
        accepts="str | Iterable[str] | Mapping[str, str]",
    )
    unit: str = option(
        "auto",
        one_of("auto", "line", "paragraph", "sentence", "file"),
        "UNIT",
        "Words are counted together only inside one unit of text: a line (or a table's row), "
        "paragraph, sentence or file. auto reads hard-wrapped prose by paragraphs, and other files "
        "by lines.",
    )
    tokenizer: str | Callable[[str], Iterable[str]] = option(
        "words",
        _tokenizer,
        "NAME",
        "How text is split into words: words; social, which keeps links, hashtags and emoji; "
        "whitespace; or segment, which text without spaces gets unasked.",
    )
    language: str | None = option(
        None,
        _language,
        "CODE|none",
        "The language of the text, such as de, fr or tr (default: identified from the text). It "
        "brings the rules for words and sentences. With none, the neutral rules apply.",
        accepts="str",
    )
    pattern: str | None = option(
        None,
        _pattern,
        "REGEX",
        "A regular expression that says what a word is. Each match is one word.",
        accepts="str | Pattern[str]",
    )
    keep_case: bool = option(
        False, switch, "", "Keep capitals, so that Bush and bush are two words."
    )
    column: tuple[str, ...] = option(
        (),
        several,
        "NAME",
        "The column of a table that holds the text, by name or number. Repeatable.",
        accepts="str | int | Iterable[str | int]",
    )
    keep_columns: tuple[str, ...] = option(
        (USUAL_COLUMNS,),
        _kept_columns,
        "NAME,...|none",
        "The columns to keep, such as year,party, or none. You can select and compare texts by "
        "them. * stands for all but other long texts.",
        accepts="str | Iterable[str]",
    )
    path_columns: str | None = option(
        None,
        paths.checked,
        "PATTERN",
        'Take columns from the names of files and folders, as in "{party}/{year}-{speaker}".',
    )
    where: tuple[str, ...] = option(
        (),
        several,
        "TEST",
        'Read only the rows or files that pass this test, such as "year>=1950". Repeatable.',
    )
    metadata: str | None = option(
        None,
        path,
        "TABLE",
        "A spreadsheet that describes the files, with one row for each. All its columns are kept.",
    )
    delimiter: str | None = option(
        None,
        _delimiter,
        "CHAR",
        "The character between the cells of a table (default: found from the rows).",
    )
    no_header: bool = option(
        False,
        switch,
        "",
        "The table has no row of column names. Its columns are then called 1, 2, 3 and so on.",
    )
    sheet: str | None = option(None, text, "NAME", "Which sheet of an Excel workbook to read.")
    skip_malformed: bool = option(
        False,
        switch,
        "",
        "Skip and list the rows and files that cannot be read, instead of stopping.",
    )
    drop_duplicates: bool = option(
        False, switch, "", "Count a repeated document, such as a row or a file, only once."
    )
    keep_boilerplate: bool = option(
        False,
        switch,
        "",
        "Count what is usually left out: Project Gutenberg's licence, running heads, page numbers, "
        "footnote marks and a web page's menus.",
    )
    basket_column: str | None = option(
        None,
        text,
        "NAME",
        "For baskets with one item in each row: the column that names the basket.",
    )
    attributes: tuple[str, ...] = option(
        (),
        names,
        "NAME,...",
        "For vertical and CoNLL files: the names of each line's fields, such as word,pos,lemma.",
    )
    tagger: Any = option(
        None,
        _tagger,
        "PIPELINE",
        "Add lemmas, tags and a parse with this spaCy pipeline, such as en_core_web_sm.",
        accepts="object",
    )
    lemmas: bool = option(False, switch, "", "Count lemmas (dictionary forms) instead of words.")
    lemma_list: str | None = option(
        None,
        path,
        "FILE",
        "A table of word,lemma. It corrects the lemmas of the dictionary, the tagger or the file.",
    )
    mark_pos: bool = option(
        False, switch, "", "In tagged text, count drink/verb and drink/noun as two words."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.pattern is not None and self.tokenizer != "words":
            raise OptionError(
                f"{flag('pattern')} and {flag('tokenizer')} each say what a word is. Give only one."
            )
        if self.tagger is not None and (self.pattern is not None or self.tokenizer != "words"):
            other = flag("tokenizer") if self.pattern is None else flag("pattern")
            raise OptionError(
                f"{flag('tagger')} and {other} each say what a word is. Give only one."
            )

    @property
    def folding(self) -> Folding:
        """How typed words become counted ones."""
        return Folding(not self.keep_case, None if self.language == NO_LANGUAGE else self.language)

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that were asked for by name."""
        return tuple(name for name in self.keep_columns if name != USUAL_COLUMNS)

    @property
    def keeps_usual_columns(self) -> bool:
        """Whether columns are kept without being named."""
        return USUAL_COLUMNS in self.keep_columns and self.unit != "file"

    @property
    def by_rules(self) -> bool:
        """Whether the words are those of a tokeniser that also runs in native code."""
        return self.pattern is None and self.tokenizer in ("words", "whitespace")

    def record(self) -> dict[str, Any]:
        """Return the options as plain data; a tokenising function is recorded by its name."""
        recorded = super().record() | {"language": self.folding.language}
        if callable(self.tokenizer):
            name = getattr(self.tokenizer, "__qualname__", type(self.tokenizer).__qualname__)
            recorded["tokenizer"] = f"function {name}"
        if hasattr(self.tagger, "meta"):
            recorded["tagger"] = f"{self.tagger.meta['lang']}_{self.tagger.meta['name']}"
        return recorded
