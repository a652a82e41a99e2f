"""Give a corpus the account of its reading, and drop its duplicates if that was asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

import numpy as np

from pmikit.core.arrays import Array
from pmikit.core.errors import PmikitError
from pmikit.core.wording import advise
from pmikit.corpus.account import DUPLICATE, Account
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.duplicates import repeated
from pmikit.corpus.subcorpus import column_of, copy_units
from pmikit.io.files.closing import closing_on_error
from pmikit.io.settings import Reading
from pmikit.runtime.omissions import LeftOut, Omission, added_up, gathering
from pmikit.runtime.report import LISTED, note
from pmikit.runtime.workspace import in_workspace

_held: ContextVar[list[Omission] | None] = ContextVar("held", default=None)


@contextmanager
def summed_up_later() -> Iterator[list[Omission]]:
    """List what a block's readings leave out, and give no note of it unless the block fails."""
    token = _held.set(held := list[Omission]())
    try:
        yield held
    except PmikitError:
        _note(held)
        raise
    finally:
        _held.reset(token)


def _note(omissions: list[Omission]) -> None:
    if omissions:
        note(f"left out {'; '.join(one.worded() for one in omissions)}.")


def _tell(omissions: list[Omission]) -> None:
    if (held := _held.get()) is None:
        _note(omissions)
    else:
        held += omissions


def account_of(corpus: Corpus, units: Array | None = None) -> Account:
    """Return the account of a corpus or, for some of its units, as much as they themselves show."""
    if corpus.account and units is None:
        return corpus.account
    types = corpus.origins.column_types  # an older model has none
    return Account(
        documents=corpus.documents.count_in(units),
        language=corpus.language,
        has_lemmas="lemma" in corpus.layers,
        unit=", ".join(sorted(set(corpus.source_units))),
        columns={n: types.get(n) or column_of(corpus, n).type for n in corpus.columns},
    )


@closing_on_error()
def accounted(
    read: Callable[[Reading], Corpus], reading: Reading, reports: list[LeftOut] | None = None
) -> Corpus:
    """Read a corpus, and give it its account. `reports` gets all that the account sums up."""
    with in_workspace():
        try:
            with gathering() as left_out:
                corpus = read(reading.replace(drop_duplicates=False))
        except PmikitError:
            _tell(added_up(one.omission for one in left_out))  # it may be why there is no text
            raise
        if reports is not None:
            reports += left_out
        recorded = {**corpus.reading, "drop_duplicates": reading.drop_duplicates}
        omissions = added_up(one.omission for one in left_out)
        _tell(omissions)
        if reading.drop_duplicates and corpus.document_count == 1 and not corpus.in_rows[0]:
            note(
                f"{corpus.origins.names[0]} is one document, so no other repeats it. To take each "
                f"line as one, {advise('format', 'tsv')} and {advise('no_header', True)}."
            )
        return _settled(replace(corpus, reading=recorded), omissions)


def accounted_together(corpus: Corpus, parts: Sequence[Corpus], *, overlap: bool) -> Corpus:
    """Give an account to what was joined from some corpora, which may `overlap` in their files."""
    known: dict[tuple[str, str], Omission] = {}
    for one in (one for part in parts if part.account for one in part.account.omissions):
        key, earlier = (one.noun, one.reason), known.get((one.noun, one.reason))
        if earlier is None:
            known[key] = one
        elif overlap and set(earlier.places) & set(one.places):  # the same files, read again
            known[key] = max(earlier, one, key=lambda omission: omission.count)
        else:
            (known[key],) = added_up([earlier, one])
    return _settled(corpus, list(known.values()))


def _settled(corpus: Corpus, omissions: list[Omission]) -> Corpus:
    """Count or drop the duplicates, and write the account."""
    flags = repeated(corpus)
    duplicates = corpus.documents.count_in(np.flatnonzero(flags))
    dropped = sum(one.count for one in omissions if one.reason == DUPLICATE)
    if duplicates and corpus.reading.get("drop_duplicates"):
        omission = Omission("document", DUPLICATE, duplicates, _places(corpus, flags))
        _tell([omission])
        omissions = [*omissions, omission]
        corpus, _ = copy_units(corpus, np.flatnonzero(~flags), np.empty(0, np.int64))
    origins = corpus.origins
    omissions = [one for one in omissions if one.noun != "column"]  # the corpus knows them all
    omissions += [Omission("column", why, 1, (name,)) for name, why in origins.left_out.items()]
    omissions = added_up(omissions)
    of_files = origins.distinct_names.codes[origins.known_stamps[:, 0] >= 0]
    account = replace(
        account_of(replace(corpus, account=None) if corpus.account else corpus),
        files=None if corpus.one_size else len(np.unique(of_files)),  # older models do not tell
        skipped=[one for one in omissions if one.noun == "file"],
        left_out=[one for one in omissions if one.noun != "file"],
        duplicates=duplicates + dropped,
    )
    return replace(corpus, account=account)


def _places(corpus: Corpus, flags: Array) -> tuple[str, ...]:
    """Say where the first few of the documents with flagged units start."""
    units = np.flatnonzero(flags)
    _, firsts = np.unique(corpus.documents.of_units[units], return_index=True)
    starts = corpus.unit_starts[units[np.sort(firsts)[:LISTED]]]
    located = corpus.origins.locate_all(starts)
    are_files = np.isin(starts, corpus.origins.source_starts)
    are_files &= ~corpus.in_rows[corpus.origins.sources_of(starts)]
    return tuple(
        name if is_file else f"{name} {noun} {number:,}"
        for (name, noun, number), is_file in zip(located, are_files, strict=True)
    )
