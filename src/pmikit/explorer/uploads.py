"""Files on their way into the library: `preview` and `build`, as if run in their folder."""

from __future__ import annotations

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import wait
from dataclasses import replace
from glob import escape
from pathlib import PurePosixPath
from typing import Any

import pmikit
from pmikit.core.errors import InputError, PmikitError, UnknownWordError
from pmikit.core.wording import flag
from pmikit.explorer.jobs import Job, StoppedError
from pmikit.explorer.labels import DIALOG
from pmikit.explorer.library import Library
from pmikit.explorer.saved_models import adopt
from pmikit.explorer.source_files import SourceFiles
from pmikit.explorer.upload_choices import OPTIONS, Choices
from pmikit.explorer.upload_preview import listing, refused, shown
from pmikit.io.files.archives import is_archive
from pmikit.io.files.base_folder import reading_from
from pmikit.io.store import is_model
from pmikit.runtime.report import keeping_notes, note, progress

KEPT_UPLOADS = 20  # whose dialogs were never closed
UTF8 = "utf-8"
Step = Callable[[Choices, list[Any]], dict[str, Any]]  # it also gets the notes, as they come


class _Labels(dict[str, str]):
    """The labels of the controls. It remembers which were `named`, so the dialog can show them."""

    def __init__(self) -> None:
        super().__init__(DIALOG)
        self.named: list[str] = []

    def get(self, name: str, default: Any = None, /) -> Any:
        self.named.append(name)
        return super().get(name, default)


class Upload:
    """A draft of a corpus, and the one preview or build that is being made of it."""

    def __init__(self, library: Library, of: str | None, *, adding: bool, folder: str) -> None:
        self._library, self._draft = library, library.draft(of)
        self.files = SourceFiles(self._draft)
        saved = self._draft.of.options if self._draft.of else {}
        self.folder: str = saved.get("folder", folder)  # the name of the one that was chosen
        self.options = {name: value for name, value in saved.items() if name in OPTIONS}
        self._earlier_encoding = self.options.pop("encoding", UTF8) if adding else None
        self._job: Job | None = None
        self._saving = self._kept = False

    def _with_encodings(self, choices: Choices) -> Choices:
        """When files are added, the chosen encoding is theirs, and the others keep their own."""
        if self._earlier_encoding is None:
            return choices
        chosen, own = choices.options.get("encoding", UTF8), {}
        if chosen != self._earlier_encoding:
            new = (f"{escape(one)}/*" if is_archive(one) else one for one in sorted(self.files.new))
            own = dict.fromkeys(new, chosen)
        own |= choices.options.get("file_encoding", {})
        options = choices.options | {"encoding": self._earlier_encoding, "file_encoding": own}
        if self._earlier_encoding == UTF8:
            del options["encoding"]
        return replace(choices, options={name: one for name, one in options.items() if one})

    def _reading(self, choices: Choices) -> dict[str, Any]:
        """Arrange the folder, and return the options of reading it."""
        files, options = self.files, dict(choices.options)
        files.leave_out(choices.left_out)
        if not files.paths:
            raise InputError("there are only hidden or temporary files here. Choose others.")
        if not (read := files.paths - files.left_out):
            raise InputError("every file is left out. Tick at least one.")
        if is_model(files.folder):
            raise InputError("these are a saved model's files, not text. Open them by themselves.")
        if "metadata" in options and options["metadata"] not in read:
            raise InputError(f"{flag('metadata')} is none of the ticked files. Choose another.")
        if options.pop("lemma_list", False) and files.lemma_list:
            options["lemma_list"] = files.lemma_list_path
        present = {*read, *map(escape, read), options.get("lemma_list")}
        options["file_encoding"] = {
            name: encoding
            for name, encoding in options.get("file_encoding", {}).items()
            if not present.isdisjoint([name, *map(str, PurePosixPath(name).parents)])  # or its zip
        }
        return options

    def preview(self, choices: Choices, notes: list[Any]) -> dict[str, Any]:
        """Show what a build would read. A saved model needs none, so it is kept at once."""
        if entry := adopt(self._library, self._draft):
            self._kept = True
            return {"built": entry.id}
        options = self._reading(choices)
        options.pop("min_count", None)
        seen = pmikit.preview(self.files.folder, **options)
        if options.get("format") == "baskets":  # equal baskets are data
            seen = replace(seen, duplicates=None)
        return shown(seen, self.files, list(dict.fromkeys(map(str, notes))))

    def build(self, choices: Choices, notes: list[Any]) -> dict[str, Any]:
        """Build, and put the corpus in the library."""
        model = pmikit.build(self.files.folder, vectors=False, **self._reading(choices))
        try:
            model = model.embed()
        except InputError:
            note("no pair occurs more often than chance predicts, so there are no vectors.")
        self._saving = True
        with progress("Saving"):  # a build that was cancelled stops here at the latest
            entry = self._library.keep(
                self._draft,
                model,
                name=choices.name or self.folder or min(self.files.paths),
                options=choices.options | ({"folder": self.folder} if self.folder else {}),
                notes=dict.fromkeys(map(str, notes)),
            )
        self._kept = True
        return {"built": entry.id}

    def start(self, step: Step, choices: Choices, what: str) -> None:
        """Begin a step, in place of any that is going on."""
        earlier, labels = self._job, _Labels()

        def work() -> dict[str, Any]:
            if earlier:  # it may still be reading a file that is now to be moved
                wait([earlier.future])
            self._saving = False
            try:
                if self._kept:
                    raise InputError("these files are in the library now. Close this dialog.")
                with reading_from(self.files.folder), keeping_notes() as notes:
                    outcome = step(self._with_encodings(choices), notes)
            except PmikitError as error:
                outcome = refused(error)
            except StoppedError:
                outcome = {"stopped": True}
            return outcome | {"named": sorted(set(labels.named)), "files": listing(self.files)}

        self.cancel()
        self._job = Job(work, what, labels)

    def outcome(self, patience: float | None) -> Any:
        """Return what the last step came to. A `problem` is an answer like any other."""
        if self._job is None:
            raise InputError("nothing is being built. Press Build.")
        if self._job.cancelled and not self._saving:  # it may run on, but it will save nothing
            return {"stopped": True}
        return self._job.result(patience)

    @property
    def busy(self) -> bool:
        """Whether a step is going on."""
        return bool(self._job and not self._job.future.done())

    def cancel(self) -> None:
        """Stop the step that is going on."""
        if self._job:
            self._job.cancel()

    def remove(self) -> None:
        """Stop, and discard the draft once nothing reads it."""
        self.cancel()
        if self._job:
            self._job.future.add_done_callback(lambda _: self._draft.discard())
        else:
            self._draft.discard()


class Uploads:
    """The uploads of the dialogs that are open."""

    def __init__(self) -> None:
        self._uploads: dict[str, Upload] = {}
        self._lock = threading.Lock()

    def add(self, upload: Upload) -> str:
        """Hold an upload, and return its name."""
        with self._lock:
            idle = [name for name, one in self._uploads.items() if not one.busy]
            for name in idle[:-KEPT_UPLOADS]:
                self._uploads.pop(name).remove()
            self._uploads[name := secrets.token_hex(5)] = upload
        return name

    def __getitem__(self, name: str) -> Upload:
        if name not in self._uploads:
            raise UnknownWordError("these files are no longer here. Choose them again.")
        return self._uploads[name]

    def remove(self, name: str) -> None:
        """Discard an upload, if it is still here."""
        with self._lock:
            if upload := self._uploads.pop(name, None):
                upload.remove()
