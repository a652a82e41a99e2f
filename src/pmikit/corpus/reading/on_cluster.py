"""Read on a cluster: each task makes a corpus of its share, and the shares are joined."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import Any

import numpy as np

from pmikit.core.arrays import Array, chunks, owner, split_evenly
from pmikit.core.errors import InputError
from pmikit.core.labels import Labels
from pmikit.corpus.columns import with_same_columns
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.merging.concatenate import concatenate
from pmikit.corpus.packing import pack, unpack
from pmikit.corpus.reading.assemble import PARTLY_ANNOTATED, partly_annotated
from pmikit.corpus.reading.from_files import may_hold_tokens, read_files
from pmikit.io.cutting import cut, shareable
from pmikit.io.files.file import File
from pmikit.io.settings import Reading
from pmikit.runtime.cluster.client import Cluster
from pmikit.runtime.omissions import LeftOut, gathering
from pmikit.runtime.report import Note, first_few, keeping_notes, note, progress
from pmikit.runtime.scratch import Held, SpillStore, Stored, mapped
from pmikit.text.hyphens import may_be_broken, mended
from pmikit.text.tokens.coded import Coded, spelled_gaps
from pmikit.text.tokens.forms import Forms
from pmikit.text.units import in_sentences

LARGEST_SHARE = 256 * 2**20
PACKING = 4  # a compressed file holds about so many times its size
TAGGED_SHARES, LEAST_TAGGED_SHARE = 256, 2**18


@dataclass(frozen=True, eq=False)
class _Share:
    """What a worker made of some files, or of one part of a file, which has so many `lines`."""

    facts: dict[str, Any]
    arrays: dict[str, Held]
    notes: list[Note]
    left_out: list[LeftOut]
    lines: int
    gaps: list[int]  # see `Sheet.gaps`; only of a part of a file


def _read_share(
    reading: Reading, store: SpillStore, whole: bool, files: list[File]
) -> _Share | InputError:
    lines, gaps = [0], list[int]()
    try:
        with keeping_notes() as notes, gathering() as left_out:
            files = [replace(file, on_end=lines.append, on_gap=gaps.append) for file in files]
            facts, arrays = pack(read_files(files, reading, whole=whole), indexed=False)
    except InputError as error:
        return error
    held = {name: store.put(array) for name, array in arrays.items()}
    return _Share(facts, held, notes, left_out, lines[-1], gaps)


def _shared_out(
    files: list[File], reading: Reading, cluster: Cluster, tagged: bool
) -> Iterator[list[File]]:
    """Yield each task's files. How tagged text is shared out does not depend on the workers."""

    def packing(file: File) -> int:
        return PACKING if file.compression or file.format == "parquet" else 1

    total = sum(file.size() * packing(file) for file in files)
    size = (
        max(total // TAGGED_SHARES, LEAST_TAGGED_SHARE)
        if tagged
        else total // (2 * cluster.workers)
    )
    size = min(size + PACKING, LARGEST_SHARE)
    parts = [
        part for file in files for part in cut(file, reading, size // packing(file), cluster.map)
    ]
    if large := [p.name for p in parts if p.size() * packing(p) > 4 * LARGEST_SHARE]:
        note(
            f"one worker must read all of {first_few(list(dict.fromkeys(large)))}, which cannot "
            "be cut. Many smaller files would be read sooner."
        )
    for is_cut, run in groupby(parts, lambda part: bool(part.span)):
        some = list(run)
        costs = np.array([size if is_cut else part.size() * packing(part) for part in some])
        yield from (some[low:high] for low, high in split_evenly(costs, size))


def _opened(shares: list[_Share]) -> list[Corpus]:
    """Map each worker's file once: a process may have only so many mappings."""
    whole = cache(lambda path: mapped(Stored(path, 0, "u1", (os.path.getsize(path),))))

    def view(held: Held) -> Array:
        if not isinstance(held, Stored):
            return held
        size = len(held) * np.dtype(held.dtype).itemsize
        return np.asarray(whole(held.path)[held.offset : held.offset + size].view(held.dtype))

    return [unpack(one.facts, {name: view(a) for name, a in one.arrays.items()}) for one in shares]


def _pass_on_notes(shares: list[_Share], lines_before: list[int]) -> None:
    """Give each note once, and report what was left out by its lines in the whole file."""
    for one in {str(one): one for share in shares for one in share.notes}.values():
        note(one)
    for share, lines in zip(shares, lines_before, strict=True):
        for left_out in share.left_out:
            left_out.after(lines).report()


def _with_gaps(corpus: Corpus, tasks: list[list[File]], gaps: Iterable[list[int]]) -> Corpus:
    """Give each file that was cut the gaps that were met in all its parts."""
    found = defaultdict[str, list[int]](list)
    for (first, *_), some in zip(tasks, gaps, strict=True):
        found[first.name] += some
    origins = corpus.origins
    spelled = Labels.of(
        spelled_gaps([0, *found[name]]) if found.get(name) else own
        for name, own in zip(origins.names, origins.known_gaps, strict=True)
    )
    return replace(corpus, origins=replace(origins, gaps=spelled))


def _by_whole_files(corpus: Corpus) -> Corpus:
    origins, names = corpus.origins, list(corpus.origins.names)
    first = np.flatnonzero([n == 0 or name != names[n - 1] for n, name in enumerate(names)])
    whole_files = replace(origins.only(first), source_starts=origins.source_starts[first])
    return replace(corpus, origins=whole_files)


def _settled(corpus: Corpus, reading: Reading) -> Corpus:
    """Find sentences and mend broken words, which takes the evidence of the whole text."""
    labels, starts, origins = corpus.forms.labels, corpus.unit_starts, corpus.origins
    broken = may_be_broken(labels, starts, origins, reading)
    if not (corpus.token_count and (broken or reading.unit == "sentence")):
        return corpus
    word_ids, counts = np.zeros(len(labels), np.int32), np.zeros(len(labels), np.int64)
    for (_, codes), (_, ids) in zip(chunks(corpus.forms.codes), chunks(corpus.ids), strict=True):
        word_ids[codes] = ids
        np.add.at(counts, codes, 1)
    forms = as_read = Forms(labels, corpus.forms.codes, corpus.words, word_ids, counts)
    if reading.unit == "sentence":
        given = np.zeros(len(origins.names), bool)
        forms, starts = in_sentences(forms, starts, origins, given, reading.language)
    within = owner(corpus.unit_starts, starts[:-1])
    columns = {name: Coded(one.labels, one.codes[within]) for name, one in corpus.columns.items()}
    if broken:
        forms, starts, origins = mended(forms, starts, origins, reading)
    changed = {} if forms is as_read else forms.as_fields()
    return replace(corpus, unit_starts=starts, origins=origins, columns=columns, **changed)


def read_on_cluster(cluster: Cluster, files: list[File], reading: Reading) -> Corpus:
    """Return the corpus that `read_files` would."""
    tagged = bool(reading.tagger) or may_hold_tokens(files, reading)
    files = list(map(shareable, files))
    cluster.check_sees(file.on_disk.path for file in files)
    tasks, store = list(_shared_out(files, reading, cluster, tagged)), SpillStore(0)
    read = partial(_read_share, reading, store, tagged)
    shares, lines_before = list[_Share](), list[int]()
    with progress("Reading", len(tasks)) as advance:
        for (first, *_), share in zip(tasks, cluster.map(read, tasks), strict=True):
            lines_before.append(lines_before[-1] + shares[-1].lines if first.midway else 0)
            if isinstance(share, InputError) and lines_before[-1]:  # its line was not yet known
                (share,) = cluster.map(read, [[replace(first, first_line=lines_before[-1] + 1)]])
            if isinstance(share, InputError):
                ended = max((n for n, lines in enumerate(lines_before) if not lines), default=0)
                _pass_on_notes(shares[:ended], lines_before[:ended])  # those of the earlier files
                raise share
            shares.append(share)
            advance(1)
    corpora = _opened(shares)
    filled = [n for n, corpus in enumerate(corpora) if corpus.token_count] or [0]
    told = [n for n in filled if any(PARTLY_ANNOTATED in str(one) for one in shares[n].notes)]
    plain = [n for n in filled if not corpora[n].annotations and n not in told]
    if 0 < len(plain) < len(filled):
        shares[-1].notes.append(
            partly_annotated(s for n in plain for s in corpora[n].origins.names)
        )
    _pass_on_notes(shares, lines_before)
    parts = with_same_columns([corpora[n] for n in filled])
    corpus = concatenate(parts, [lines_before[n] for n in filled])
    gaps = (
        [n + before for n in one.gaps] for one, before in zip(shares, lines_before, strict=True)
    )
    corpus = _with_gaps(corpus, tasks, gaps)
    store.clear()
    return _by_whole_files(corpus) if tagged else _settled(_by_whole_files(corpus), reading)
