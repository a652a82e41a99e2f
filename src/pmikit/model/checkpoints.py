"""Keep each finished stage of a build, so that after a kill the same command goes on from there.

The folder is named after the model. It is removed on success. After an error or Ctrl-C only tagged
batches stay, since those may have taken hours.
"""

from __future__ import annotations

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from pmikit.core.arrays import edges
from pmikit.core.errors import ExistingFileError, FileError, PmikitError, file_error
from pmikit.core.wording import flag, if_offered
from pmikit.corpus import packing
from pmikit.corpus.corpus import Corpus
from pmikit.counts.cached import CachedBlock, CachedTable
from pmikit.fit.svd.factors import is_small, make_operator
from pmikit.fit.svd.products import Operator
from pmikit.fit.svd.tiles import Tile, is_large
from pmikit.io.files.file import File
from pmikit.io.store import read_folder, write_folder
from pmikit.model.parts import Packed, flatten, section
from pmikit.runtime import memory
from pmikit.runtime.in_use import remove_folder
from pmikit.runtime.report import note
from pmikit.runtime.scratch import SpillStore, Stored
from pmikit.runtime.scratch_folder import UnsharedFolderError
from pmikit.scores.scores import Scores
from pmikit.scores.streamed import Streamed
from pmikit.text.lemmas.pending import PendingTable
from pmikit.text.tagging import keeping_batches
from pmikit.version import __version__

# A shorter text is counted again in seconds, which is less than it takes to write its table.
LONG_BUILD_TOKENS = 50_000_000
TAGS = "tags"


def fingerprint(*facts: Any) -> str:
    """Sum up all that a stage depends on."""
    return hashlib.sha256(json.dumps([__version__, *facts], sort_keys=True).encode()).hexdigest()


def file_facts(files: list[File]) -> list[Any] | None:
    """Return what shows that files are unchanged; None if one is a pipe, which cannot be known."""
    if not all(os.path.isfile(file.on_disk.path) for file in files):
        return None
    return [[f.path, os.path.realpath(f.path), f.size(), f.changed()] for f in files]


def _is_there(path: str, size: int) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) >= size


class Checkpoints:
    """The finished stages of one build."""

    def __init__(self, folder: Path) -> None:
        self.scratch = folder / "scratch"
        self._folder = folder
        self._corpus_key: str | None = None

    def _stage(self, name: str, key: str, make: Callable[[], Packed]) -> Packed:
        with suppress(PmikitError):
            facts, arrays = read_folder(self._folder / name, verify=True)
            if facts["key"] == key and all(_is_there(*file) for file in facts.get("files", [])):
                note(f"continuing an interrupted build, from its saved {name}.")
                return facts, arrays
        remove_folder(self._folder / name)
        facts, arrays = make()
        try:
            write_folder(self._folder / name, {**facts, "key": key}, arrays, overwrite=True)
        except FileError as error:
            error.at(self._folder / name)
            raise
        del arrays
        memory.trim()
        return read_folder(self._folder / name)

    def corpus(self, key: str, read: Callable[[], Corpus]) -> Corpus:
        """Return the corpus, reading it only if need be. The model will link to these files.

        Lemmas that are still being looked up are not waited for.
        """
        self._corpus_key, pending = key, list[PendingTable]()

        def make() -> Packed:
            corpus = read()
            if (
                isinstance(table := corpus.lemma_table, PendingTable)
                and table.words == corpus.words
            ):
                pending.append(table)
                corpus = replace(corpus, lemma_table=None)
            facts, arrays = flatten({"corpus": packing.pack(corpus)})
            return {**facts, "lemmas_pending": bool(pending)}, arrays

        facts, arrays = self._stage("corpus", key, make)
        corpus = packing.unpack(*section(facts, arrays, "corpus"))
        if facts.get("lemmas_pending") and not pending:
            pending.append(PendingTable(corpus.words, corpus.language, corpus.lemma_list))
            pending[0].start()
        return replace(corpus, lemma_table=pending[0]) if pending else corpus

    def keeps(self, scores: Scores) -> bool:
        """Tell whether a table is worth keeping."""
        is_long = (scores.counts.token_count or 0) >= LONG_BUILD_TOKENS
        return bool(self._corpus_key) and is_long and not is_small(scores.shape)

    def _table_stage(
        self,
        name: str,
        scores: Scores,
        table: Streamed,
        make: Callable[[Streamed, SpillStore], Packed],
    ) -> Packed:
        """Keep a table whose cells go to files of their own, which `facts["files"]` lists."""

        def write() -> Packed:
            folder = self._folder / "cells"
            for stale in (folder, self._folder / "counts", self._folder / "scores"):
                remove_folder(stale)
            folder.mkdir()
            facts, arrays = make(table, SpillStore(-1, folder))
            for path in folder.iterdir():
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            files = [[str(path), path.stat().st_size] for path in folder.iterdir()]
            return {**facts, "files": files}, arrays

        assert scores.counts.counting
        settings = scores.counts.counting.record(), scores.scoring.record(), table.formula.root
        return self._stage(name, fingerprint(self._corpus_key, *settings), write)

    def table(self, scores: Scores, table: Streamed) -> CachedTable:
        """Return the counts of a long build, counting them only if need be."""
        facts, arrays = self._table_stage("counts", scores, table, _pack_table)
        parts, lengths = [], arrays["counts.lengths"]
        for first, stop, *cells in facts["blocks"]:
            indices, data = (Stored(path, at, kind, (size,)) for path, at, kind, [size] in cells)
            parts.append(CachedBlock(first, edges(lengths[first:stop]), indices, data))
        return CachedTable(parts, scores.shape[1])

    def operator(self, scores: Scores, table: Streamed) -> Operator:
        """Return the scored table of a long build, counting it only if need be."""
        facts, arrays = self._table_stage("scores", scores, table, _pack_tiles)
        tiles, squares = [], arrays["scores.squared_lengths"]
        for first, stop, columns, cells, path, offset, size in facts["tiles"]:
            packed = Stored(path, offset, "u1", (size,))
            tiles.append(Tile(first, columns, cells, packed, squares[first:stop]))
        return Operator(tiles, scores.shape, scores.formula.background, is_large(scores.shape))


def _pack_table(scores: Streamed, store: SpillStore) -> Packed:
    parts, listed = CachedTable.of(scores.table, scores.shape[1], store).parts, []
    for part in parts:
        assert isinstance(part.indices, Stored) and isinstance(part.data, Stored)
        stop = part.first + len(part.indptr) - 1
        listed.append([part.first, stop, astuple(part.indices), astuple(part.data)])
    lengths = np.concatenate([np.diff(part.indptr) for part in parts])
    return {"blocks": listed}, {"counts.lengths": lengths}


def _pack_tiles(scores: Streamed, store: SpillStore) -> Packed:
    operator = make_operator(scores, store)
    assert isinstance(operator, Operator)
    tiles, listed = operator.tiles, []
    for tile in tiles:
        assert isinstance(tile.packed, Stored)
        place = tile.packed.path, tile.packed.offset, len(tile.packed)
        listed.append([tile.first, tile.span.stop, tile.columns, tile.cells, *place])
    squares = np.concatenate([tile.squared_lengths for tile in tiles])
    return {"tiles": listed}, {"scores.squared_lengths": squares}


@contextmanager
def checkpoints(target: Path, scratch: str | None) -> Iterator[Checkpoints]:
    """Hold the folder of a build that will be saved at `target`."""
    parent = Path(os.path.abspath(os.path.expanduser(scratch))) if scratch else target.parent
    folder = parent / f".{target.name}.building-{hashlib.sha256(bytes(target)).hexdigest()[:8]}"
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(PermissionError):  # some disks have no permissions
            folder.chmod(0o700)  # an interrupted build may have left it open to others
        lock.acquire()
    except Timeout as error:
        raise ExistingFileError(
            f"another build is writing {target}. Wait for it, or stop it."
        ) from error
    except OSError as error:
        raise file_error("write in", parent, error) from error
    try:
        remove_folder(folder / "scratch")
        (folder / TAGS).mkdir(exist_ok=True)
        with keeping_batches(folder / TAGS):
            yield Checkpoints(folder)
        remove_folder(folder / TAGS)
    except UnsharedFolderError as error:  # errors name the folder that the user knows
        raise UnsharedFolderError.of(error.worker, parent) from None
    except FileError as error:
        if error.path is None or not Path(error.path).is_relative_to(folder):
            raise
        causes = error.__cause__, getattr(error.__cause__, "__cause__", None)
        cause = next((e.strerror for e in causes if isinstance(e, OSError) and e.strerror), "")
        elsewhere = if_offered(
            "scratch", f", or name a folder on another disk with {flag('scratch')}"
        )
        raise FileError(
            f"cannot build {target}: {cause.lower() or 'a write failed'} in {parent}. Free some "
            f"space{elsewhere}."
        ) from error
    finally:
        tagged = any((folder / TAGS).glob("*.npz"))
        for part in folder.glob("*"):
            if not (tagged and part.name == TAGS):
                remove_folder(part)
        lock.release()
        if tagged:
            note(f"the tags so far are kept in {folder}, for the next build of {target.name}.")
        else:
            remove_folder(folder)
