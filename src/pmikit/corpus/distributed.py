"""Read on a cluster: each task makes a corpus of its share, and the shares are joined."""

from __future__ import annotations

import os
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from pmikit.arrays import Array, split_evenly
from pmikit.corpus.concatenate import concatenate
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.from_files import read_files
from pmikit.corpus.packing import pack, unpack
from pmikit.errors import OptionError
from pmikit.readers.archives import Member
from pmikit.readers.files import File
from pmikit.readers.formats import format_of
from pmikit.readers.settings import Reading
from pmikit.runtime.cluster import Cluster
from pmikit.runtime.report import progress
from pmikit.runtime.scratch import Held, SpillStore, Stored

LARGEST_SHARE = 256 * 2**20


def _absolute(file: File) -> File:
    """Name a file so that a worker in another folder finds it."""
    member = file.member
    if isinstance(member, Member):
        member = replace(member, archive=_absolute(member.archive))
    return replace(file, path=os.path.abspath(file.path), shown_as=file.name, member=member)


def _cut(file: File, reading: Reading, share: int) -> list[File]:
    """Cut plain text at line ends. Other files cannot be entered midway, and stay whole."""
    if not os.path.isfile(file.on_disk.path):
        raise OptionError(f"a cluster cannot read {file.name}. Save it to a shared folder first.")
    file = _absolute(file)
    plain = format_of(file, reading) == "text" and not file.compression and reading.unit == "line"
    if not plain or file.member or file.size() <= share or not file.is_plain_utf8():
        return [file]
    cuts = [0]
    with file.opened() as (stream, _):
        while cuts[-1] < file.size():
            stream.seek(cuts[-1] + share)
            while (piece := stream.readline(1 << 20)) and not piece.endswith(b"\n"):
                pass
            cuts.append(min(stream.tell(), file.size()))
    return [replace(file, span=span) for span in pairwise(cuts)]


def _count_lines(part: File) -> int:
    lines, last = 0, b""
    for block in part.blocks():
        lines += block.count(b"\n") + block.count(b"\r") - (last + block).count(b"\r\n")
        last = block[-1:]
    return lines


def _read_share(
    reading: Reading, store: SpillStore, files: list[File]
) -> tuple[dict[str, Any], dict[str, Held]]:
    facts, arrays = pack(read_files(files, reading), indexed=False)
    return facts, {name: store.put(array) for name, array in arrays.items()}


def _opened(results: list[tuple[dict[str, Any], dict[str, Held]]]) -> list[Corpus]:
    """Map each worker's file once: a mapping for each array would run out of file descriptors."""
    whole = cache(lambda path: np.asarray(np.memmap(path, np.uint8, "r")))

    def view(held: Held) -> Array:
        if not isinstance(held, Stored):
            return held
        size = len(held) * np.dtype(held.dtype).itemsize
        return np.asarray(whole(held.path)[held.offset : held.offset + size].view(held.dtype))

    return [unpack(facts, {name: view(a) for name, a in held.items()}) for facts, held in results]


def read_on_cluster(files: list[File], reading: Reading, cluster: Cluster) -> Corpus:
    """Return the corpus that `read_files` would."""
    total = sum(file.size() for file in files)
    share = min(LARGEST_SHARE, total // (2 * cluster.workers) + 1)
    parts = [part for file in files for part in _cut(file, reading, share)]
    cluster.check_sees(part.on_disk.path for part in parts)
    cut = [place for place, part in enumerate(parts) if part.span]
    line = 1
    for place, lines in zip(cut, cluster.map(_count_lines, [parts[n] for n in cut]), strict=True):
        line = line if (parts[place].span or (0,))[0] else 1
        parts[place] = replace(parts[place], first_line=line)
        line += lines
    shares = [parts[a:b] for a, b in split_evenly(np.array([p.size() for p in parts]), share)]
    store, results = SpillStore(0), []
    with progress("Reading", len(shares)) as advance:
        for result in cluster.map(partial(_read_share, reading, store), shares):
            results.append(result)
            advance(1)
    corpora = _opened(results)
    corpus = concatenate([corpus for corpus in corpora if corpus.token_count] or corpora)
    store.clear()
    origins, names = corpus.origins, list(corpus.origins.names)
    first = np.flatnonzero([n == 0 or name != names[n - 1] for n, name in enumerate(names)])
    whole_files = replace(
        origins,
        names=origins.names.take(first),
        nouns=origins.nouns.take(first),
        source_starts=origins.source_starts[first],
    )
    return replace(corpus, origins=whole_files)
