"""`pmikit.preview`: what a build would read, from a glance at the input."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Unpack

import numpy as np

from pmikit.core.display import printable
from pmikit.core.errors import OptionError
from pmikit.core.option_types import ReadOptions
from pmikit.core.options import PathLike
from pmikit.core.results import CLIPPED, Report, listing
from pmikit.core.signatures import public
from pmikit.core.wording import flag
from pmikit.corpus.account import Account
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.accounting import account_of, accounted, summed_up_later
from pmikit.corpus.reading.glance import Glance
from pmikit.corpus.reading.read import Source, paths_in, read_inputs, read_source
from pmikit.corpus.reading.stray_texts import refuse_texts
from pmikit.counts.selection import found_ids
from pmikit.io.files.archives import closing_archives
from pmikit.io.files.finding import Inputs
from pmikit.io.files.thinning import Thinning
from pmikit.io.formats import OF_FILES
from pmikit.io.lists.word_lists import word_list
from pmikit.io.settings import COUNT_FORMATS, Reading
from pmikit.io.tables.sheet import FOUND
from pmikit.model import summary
from pmikit.runtime.omissions import LeftOut
from pmikit.runtime.tuning import lone_job
from pmikit.text.lemmas.fields import gets_lemmas

SAMPLE_UNITS, SAMPLE_WORDS = 5, 500


@dataclass(frozen=True, repr=False, kw_only=True)
class Preview(Report, Account):
    """What a build would read and decide, and a `sample` of its units as lists of words.

    Unless it is `complete`, the documents, duplicates and what is left out are those of the part
    that was read.
    """

    sample: list[list[str]]
    tokens: int
    complete: bool
    all_files_listed: bool  # false if there may be more than `files`
    skipped_files: dict[str, str]  # the reason for each one; `skipped` names only the first few
    faults: dict[str, dict[str, Any]]  # the message, option and choices of each unreadable file
    text_columns: list[str]  # those of the first table that are read as text

    def __str__(self) -> str:
        files = self.files if self.all_files_listed else f"at least {self.files:,}"
        facts = {
            "files": files or None,
            "documents": self.documents,
            "tokens": self.tokens,
            "columns": summary.typed(self.columns) or None,
            "lemmas": self.has_lemmas,
            **summary.rows(self),
        }
        for name in () if self.complete else ("documents", "tokens", "duplicates"):
            facts[name] = f"{facts[name]:,} in the sample"
        parts = [listing(((n, v) for n, v in facts.items() if v is not None), indent="")]
        parts.append("\n".join(["Some units, as words:", *map(_line, self.sample)]))
        if not self.complete:
            parts.append(
                "This is a sample. The whole input may have more duplicates, and more to leave out."
            )
        return "\n\n".join(parts)


def _line(words: list[str]) -> str:
    text = (", " if any(" " in word for word in words) else " ").join(words)
    return "  " + printable(text if len(text) <= CLIPPED else text[:CLIPPED] + "...")


@public(Reading)
def preview(
    source: Source,
    *,
    stopwords: PathLike | Iterable[str] | None = None,
    **options: Unpack[ReadOptions],
) -> Preview:
    r"""Show what `build` would read. Of a large input, this reads only a sample.

    Parameters
    ----------
    source : object
        Anything that `read` takes. An iterator is used up as far as it is read.
    stopwords : path or list of str, default=None
        Words to leave out of the units that are shown, as `build` takes them.
    **options
        `help` lists them.

    Returns
    -------
    Preview
        The files, what is left out, the language, the unit, the columns and a few units.

    Examples
    --------
    >>> import pmikit
    >>> from pathlib import Path
    >>> _ = Path("tea.csv").write_text("year,text\n1890,Weak tea!\n1960,Weak tea!\n")
    >>> seen = pmikit.preview("tea.csv")
    >>> seen.columns, seen.duplicates, seen.sample[0]
    ({'year': 'integer'}, 1, ['weak', 'tea'])
    """
    reading = Reading.of(options)
    if reading.format in COUNT_FORMATS:
        raise OptionError(
            f"a preview shows text, and {flag('format', reading.format)} holds counts. Build it."
        )
    removed = word_list(stopwords, reading.encoding)
    paths, source = paths_in(refuse_texts(source, "pmikit.preview", options))
    glance = Glance(reading)
    thinning = Thinning(spares_files=any(getattr(reading, name) for name in (*OF_FILES, "where")))
    with closing_archives(), summed_up_later(), lone_job():
        inputs = None if paths is None else Inputs.of(paths, reading, thinning)
        read = partial(read_inputs, inputs) if inputs else partial(read_source, source)
        corpus = accounted(partial(read, glance=glance), reading, left_out := list[LeftOut]())
    account = account_of(corpus)
    facts: dict[str, Any] = {one.name: getattr(account, one.name) for one in fields(account)}
    facts["has_lemmas"] |= gets_lemmas(corpus.reading, listed=bool(reading.lemma_list))
    if inputs:
        facts["files"] += glance.unread_files + inputs.passed_over
    return Preview(
        **facts,
        sample=_sample(corpus, removed),
        tokens=corpus.token_count,
        complete=glance.whole and thinning.saw_all,
        all_files_listed=thinning.all_listed,
        skipped_files={one.name: one.reason for one in left_out if one.noun == "file"},
        faults={
            name: {"message": str(error), "option": error.option, "choices": list(error.choices)}
            for name, error in glance.faults.items()
        },
        text_columns=_text_columns(corpus, reading),
    )


def _text_columns(corpus: Corpus, reading: Reading) -> list[str]:
    headings = corpus.origins.headings
    if reading.column:
        return [headings.get(name, name) for name in reading.column]
    return [headings[FOUND]] if FOUND in headings else []


def _sample(corpus: Corpus, stopwords: tuple[str, ...]) -> list[list[str]]:
    """Take the first words of a few units, evenly spread."""
    units = sorted({n * corpus.unit_count // SAMPLE_UNITS for n in range(SAMPLE_UNITS)})
    starts, removed = corpus.unit_starts, found_ids(corpus.words, stopwords)
    shown = (corpus.ids[starts[unit] : starts[unit + 1]][:SAMPLE_WORDS] for unit in units)
    return [list(corpus.words.take(ids[~np.isin(ids, removed)])) for ids in shown]
