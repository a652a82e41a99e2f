"""The models on offer: those given, the library's, the teaching corpora and pasted texts."""

from __future__ import annotations

import hashlib
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from pmikit import examples
from pmikit.core.errors import InputError, UnknownWordError, file_error
from pmikit.corpus.corpus import Corpus
from pmikit.explorer.calls import Origin
from pmikit.explorer.library import Entry, Library
from pmikit.explorer.served_model import ServedModel
from pmikit.model.build import build
from pmikit.model.model import Model, load

LONGEST_TEXT = 100_000  # characters
KEPT_TEXTS = 30
PASTED_WIDTH = 20
KEPT_OPEN = 4  # corpora of the library whose rows stay in memory
SMALL = 1000  # words and contexts of a table that is refitted while a slider moves

TEACHING: dict[str, Callable[[], ServedModel]] = {
    "Two topics": lambda: ServedModel(
        build(examples.two_topics(), recipe="textbook", alpha=0.75, dim=4), examples.topic_groups()
    ),
    "Three sentences": lambda: ServedModel(
        build(examples.three_sentences(), recipe="textbook", window=1, min_count=1, dim=2)
    ),
    "Two periods": lambda: ServedModel(build(examples.two_periods(), dim=8)),
    "A small treebank": lambda: ServedModel(build(examples.treebank(), min_count=1, dim=4)),
    "Python's documentation": lambda: ServedModel(build(examples.python_docs(), dim=100)),
}
LESSONS = {
    "Two topics": "Sentences about cooking and sailing. See how counts alone tell the two apart.",
    "Three sentences": "Small enough to check every cell of the table by hand.",
    "Two periods": "Texts with years, in which some words change. For Trends, Keywords and Change.",
    "A small treebank": "Sentences with lemmas, parts of speech and grammar. For Sketch.",
    "Python's documentation": "Real English, with enough text for collocates and neighbours.",
}


def _model_of(text: str) -> Model:
    if not text.strip():
        raise InputError("there is no text. Paste a few sentences, one a line.")
    corpus = Corpus.from_texts(text.splitlines())
    model = build(corpus, recipe="textbook", min_count=1, max_words=SMALL, vectors=False)
    with suppress(InputError):  # with no pair above chance, there is still a table to show
        model = model.embed(dim=min(*model.counts.shape, PASTED_WIDTH))
    return model


def keep_pasted(library: Library, text: str) -> Entry:
    """Put a pasted text in the library, as a file that can be built again."""
    model, draft = _model_of(text), library.draft()
    try:
        (draft.files / "pasted.txt").write_text(text, "utf-8", newline="")
        return library.keep(draft, model, name="Pasted text", options={"min_count": "1"})
    except OSError as error:
        raise file_error("keep", "the text", error) from error
    finally:
        draft.discard()


def _saved(folder: Path, stamp: int | None, can_rebuild: bool) -> ServedModel:
    """Open a corpus of the library. Its commands name its folder, so they run from anywhere."""
    return ServedModel(load(folder), origin=Origin(str(folder), can_rebuild=can_rebuild))


class ModelCache:
    """Models by name, or by their id in the library. Each is opened when it is first asked for.

    A request that changes the library must carry `token`, which only the page can read. There is
    none if the library may not be changed.
    """

    def __init__(
        self,
        models: Mapping[str, Model] | None,
        origin: Origin | None = None,
        library: Library | None = None,
        *,
        read_only: bool = False,
    ) -> None:
        self.given, self.library = list(models or ()), library
        self.teaching = models is None or library is not None
        self.token = secrets.token_urlsafe() if library and not read_only else None
        self._served = {
            name: ServedModel(model, origin=origin or Origin(name))
            for name, model in (models or {}).items()
        }
        self._pasted: dict[str, ServedModel] = {}
        self._saved = lru_cache(KEPT_OPEN)(_saved)
        self._building, self._opening = threading.Lock(), threading.Lock()

    def names(self) -> list[str]:
        """List the given models and the teaching corpora."""
        return list(dict.fromkeys([*self.given, *(TEACHING if self.teaching else ())]))

    def entry(self, name: str | None) -> Entry | None:
        """Return the corpus of the library that has this id, if there is one."""
        return self.library.get(name) if self.library and name else None

    def open(self, name: str | None) -> ServedModel:
        """Return a model; by default, the first."""
        name = name or self.names()[0]
        if found := self._served.get(name) or self._pasted.get(name):
            return found
        if entry := self.entry(name):
            with self._opening:
                return self._saved(entry.model, entry.stamp, entry.has_files)
        if name not in self.names():
            advice = f"There is: {', '.join(self.names())}."
            if name.startswith("Pasted "):
                advice = "Pasted text lasts only while the explorer runs. Paste it again."
            elif self.teaching:
                advice = "It was deleted, or it is in another library. Choose another corpus."
            raise UnknownWordError(f"there is no model {name!r} here. {advice}")
        with self._building:
            if name not in self._served:
                self._served[name] = TEACHING[name]()
        return self._served[name]

    def paste(self, text: str) -> str:
        """Build a model of some text, and return the name by which alone it can be found."""
        if not self.teaching:
            raise InputError("this explorer shows a saved model. To paste, start it with none.")
        name = f"Pasted {hashlib.sha256(text.encode()).hexdigest()[:10]}"
        with self._building:
            served = self._pasted.pop(name, None) or ServedModel(_model_of(text))
            self._pasted = dict([*self._pasted.items(), (name, served)][-KEPT_TEXTS:])
        return name
