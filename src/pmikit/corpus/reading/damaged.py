"""Read several files, of which some may be damaged or unlike the rest.

Sound files pay nothing for this. Only after a failure is each file tried by itself. The others are
then read afresh, so a file that fails half-way leaves no trace, not even on the language.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial

from pmikit.core.errors import PmikitError
from pmikit.core.open_files import refuse_if_out_of_files
from pmikit.corpus.corpus import Corpus
from pmikit.corpus.reading.from_files import read_files
from pmikit.corpus.reading.glance import Glance
from pmikit.corpus.reading.language import of_files
from pmikit.corpus.reading.on_cluster import read_on_cluster
from pmikit.corpus.reading.sample import can_be_read_twice
from pmikit.io.batch import Batch
from pmikit.io.cutting import shareable
from pmikit.io.files.archives import closing_archives
from pmikit.io.files.faults import OF_A_FILE, Faults, report_skipped, together
from pmikit.io.files.file import File
from pmikit.io.formats import READERS, format_of
from pmikit.io.settings import DOCUMENT_FORMATS, Reading
from pmikit.runtime.cluster.client import Cluster
from pmikit.runtime.omissions import gathering
from pmikit.runtime.report import keeping_notes, note, progress
from pmikit.runtime.workspace import current


def read_sound_files(
    files: list[File], reading: Reading, known: Faults, glance: Glance | None
) -> tuple[Corpus, list[File]]:
    """Return the corpus and the files in it, or name every fault, with those already `known`.

    A preview goes on, as it does with `skip_malformed`, and lists the files.
    """
    backend, faults = current().backend, dict(known)
    check = partial(_at_a_glance, glance) if glance else backend.method(_here, _on_cluster)
    goes_on = reading.skip_malformed or bool(glance)
    may_check = len(files) + len(faults) > 1 and all(map(can_be_read_twice, files))
    if faults and not goes_on:
        found = check(files, reading) if may_check else {}
        raise together(faults | found, others=len(found) < len(files))
    while True:
        try:
            with _told_if_it_ends() if goes_on and may_check else nullcontext():
                corpus = _read(files, reading, glance)
        except OF_A_FILE:
            if not may_check:
                raise
            read_files([], reading)  # refuses options that suit no file
            if not (found := check(files, reading)):
                raise
            faults |= found
            files = [file for file in files if file.name not in found]
            hopeless = not files or bool(glance and glance.gives_up)
            if hopeless or not goes_on:
                raise together(faults, others=not hopeless) from None
        else:
            report_skipped(faults, asked=reading.skip_malformed)
            if glance:
                glance.faults = faults
            return corpus, files


def _read(files: list[File], reading: Reading, glance: Glance | None) -> Corpus:
    read = glance.read if glance else current().backend.method(read_files, read_on_cluster)
    is_one_document = len(files) == 1 and format_of(files[0], reading) in DOCUMENT_FORMATS
    if is_one_document and read is read_files:  # a sample would parse all of it a second time
        return read_files(files, reading, unsampled=True)
    return read(files, of_files(reading, files))


@contextmanager
def _told_if_it_ends() -> Iterator[None]:
    """Hold back what a reading reports, as one that fails is done again."""
    with keeping_notes() as notes, gathering() as left_out:
        yield
    for one in notes:
        note(one)
    for omission in left_out:
        omission.report()


def _fault(read: Callable[[File], Iterator[Batch]], file: File) -> PmikitError | None:
    try:
        with keeping_notes(), gathering():
            deque(read(file), maxlen=0)
    except OF_A_FILE as error:
        refuse_if_out_of_files(error)
        # Its traceback and cause would hold on to the file's text.
        error.__cause__ = error.__context__ = None
        return error.with_traceback(None)
    return None


def _whole(reading: Reading, file: File) -> Iterator[Batch]:
    return READERS[format_of(file, reading)](file, reading)


def _faults_here(read: Callable[[File], Iterator[Batch]], files: list[File]) -> Faults:
    with closing_archives():
        return {file.name: error for file in files if (error := _fault(read, file))}


def _here(files: list[File], reading: Reading) -> Faults:
    with progress("Checking", sum(file.size() for file in files) or None) as advance:
        watched = [replace(file, on_read=advance) for file in files]
        return _faults_here(partial(_whole, reading), watched)


def _on_cluster(cluster: Cluster, files: list[File], reading: Reading) -> Faults:
    files = list(map(shareable, files))
    cluster.check_sees(file.on_disk.path for file in files)
    size = -(-len(files) // (4 * cluster.workers))
    shares = [files[start : start + size] for start in range(0, len(files), size)]
    found = cluster.map(partial(_faults_here, partial(_whole, reading)), shares)
    return {name: error for some in found for name, error in some.items()}


def _at_a_glance(glance: Glance, files: list[File], reading: Reading) -> Faults:
    return _faults_here(glance.trying(files, reading), files)
