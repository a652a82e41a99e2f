"""A table of lemmas that is looked up when it is first needed, or beside other work.

Looking up a large vocabulary is slow, and is all Python. A job that counts only words never needs
it, and a build can count while it goes on.
"""

from __future__ import annotations

import threading
from collections.abc import Mapping
from contextlib import suppress
from contextvars import copy_context
from typing import Any

from pmikit.core.arrays import Array
from pmikit.core.labels import Labels
from pmikit.runtime.workspace import current
from pmikit.text.lemmas.lemmatiser import MANY_WORDS, UNPACKED_BYTES, look_up
from pmikit.text.lemmas.table import LemmaTable


class PendingTable(LemmaTable):
    """What `look_up` would return."""

    def __init__(self, words: Labels, language: str | None, listed: Mapping[str, str]) -> None:
        vars(self)["words"] = Labels(words.data)
        self._asked, self._lock = (words, language, dict(listed)), threading.Lock()
        self._table: LemmaTable | None = None

    def whole(self) -> LemmaTable:
        """Look the words up, or wait for the thread that is doing so."""
        with self._lock:
            self._table = self._table or look_up(*self._asked)
            return self._table

    def start(self) -> None:
        """Begin in a thread, if there is a core and plenty of memory for one. Else finish now."""

        def run() -> None:
            with suppress(Exception):  # whoever needs the table will try again, and be told
                self.whole()

        workspace = current()
        many = len(self.words) >= MANY_WORDS
        if many and workspace.threads > 1 and workspace.free() > 4 * UNPACKED_BYTES:
            threading.Thread(target=copy_context().run, args=[run], daemon=True).start()
        else:
            self.whole()

    @property
    def lemmas(self) -> Labels:
        """As in `LemmaTable`."""
        return self.whole().lemmas

    @property
    def codes(self) -> Array:
        """As in `LemmaTable`."""
        return self.whole().codes

    def __reduce__(self) -> tuple[Any, ...]:
        return LemmaTable, (self.words, self.lemmas, self.codes)
