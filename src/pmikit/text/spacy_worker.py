"""Run a spaCy pipeline over some texts, in this process or in a worker."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
import psutil

from pmikit.core.arrays import Array
from pmikit.core.errors import InputError, MissingExtraError
from pmikit.core.extras import import_extra
from pmikit.core.labels import Labels
from pmikit.core.wording import flag
from pmikit.io.annotated.sentences import annotated, entries_of
from pmikit.text.tokens.vocabulary import Coder

UNUSED = ["ner", "entity_linker", "textcat", "textcat_multilabel", "spancat"]
TEXTS_AT_ONCE = 32  # more only outgrow the processor's cache

_lock = threading.Lock()  # jobs share a pipeline, which changes its vocabulary as it reads


@lru_cache(1)
def _load(name: str, changed: float) -> Any:
    spacy = import_extra("spacy", "tagger", flag("tagger"))
    try:
        return spacy.load(name, exclude=UNUSED)
    except (OSError, ValueError) as error:
        if os.path.exists(name) or not name.isidentifier():
            raise InputError(
                f"{flag('tagger', name)} is no pipeline that spaCy can load ({error}). Name an "
                "installed one, such as en_core_web_sm, or the folder of one."
            ) from error
        full = spacy.errors.OLD_MODEL_SHORTCUTS.get(name, name)
        raise MissingExtraError(
            f"the spaCy pipeline {name!r} is not installed. "
            + f"Pass its full name, {full}. " * (full != name)
            + f"Run: python -m spacy download {full}"
        ) from error


def pipeline(tagger: Any) -> Any:
    """Return the pipeline that a name or a folder stands for."""
    if not isinstance(tagger, str):
        return tagger
    name = os.path.expanduser(tagger)
    with _lock:
        return _load(name, os.path.getmtime(name) if os.path.isdir(name) else 0)


def _coded(name: str, strings: Iterable[str]) -> dict[str, Array]:
    coder = Coder()
    return {f"{name}_codes": coder.code(strings), f"{name}_labels": Labels.of(coder.known).data}


def annotate(tagger: Any, texts: list[str]) -> dict[str, Array]:
    """Return the number of words in each text, and each word's form, layers and head."""
    loaded = pipeline(tagger)
    with _lock:
        documents = loaded.pipe(texts, batch_size=TEXTS_AT_ONCE)
        records, layers, heads, marks = annotated(
            entries_of(one, every_token=False) for one in documents
        )
    layers["form"] = [
        token[0] + " " * (n == len(record))
        for record in records
        for n, token in enumerate(record, 1)
    ]
    layers["mark"] = marks
    layers["word"] = [token[1] for record in records for token in record]
    arrays = {"lengths": np.array(list(map(len, records))), "heads": np.array(heads, np.int32)}
    for name, values in layers.items():
        arrays |= _coded(name, values)
    return arrays


def end_with(parent: int) -> None:
    """Make a worker stop if the process that started it is killed."""

    def watch(process: psutil.Process) -> None:
        while process.is_running() and worker.ppid() == first:
            time.sleep(0.5)
        os._exit(1)

    worker = psutil.Process()
    first = worker.ppid()
    threading.Thread(target=watch, args=[psutil.Process(parent)], daemon=True).start()
