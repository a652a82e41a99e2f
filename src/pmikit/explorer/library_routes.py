"""The routes by which the page lists its corpora, and renames, deletes and downloads them."""

from __future__ import annotations

import secrets
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from pmikit.core.errors import InputError, PmikitError
from pmikit.explorer.library import Entry, Library
from pmikit.explorer.model_cache import LESSONS, LONGEST_TEXT, ModelCache
from pmikit.explorer.source_files import MOST_BYTES
from pmikit.io.store import packed
from pmikit.model.model import Model, load
from pmikit.text.languages import name_of

OFF = "this explorer takes no files. Start it with no MODEL and no --host."
ZIP = "model.zip"


def checked(request: Request, models: ModelCache) -> Library:
    """Return the library, if this request may change it."""
    if models.library is None or models.token is None:
        raise HTTPException(403, OFF)
    token = request.headers.get("x-pmikit-token", "").encode()
    if not secrets.compare_digest(token, models.token.encode()):
        raise HTTPException(403, "only the explorer's own page may change the library. Reload it.")
    return models.library


@lru_cache(1024)
def _contents(folder: Path, stamp: int | None) -> dict[str, Any]:
    info = load(folder).info()
    return {
        "tokens": info.tokens,
        "documents": info.documents,
        "language": info.language and name_of(info.language),
        "left_out": [one.worded() for one in (*(info.skipped or ()), *(info.left_out or ()))],
    }


def _listed(entry: Entry) -> dict[str, Any]:
    """Describe a corpus. One that is damaged says so, and hides no other."""
    try:
        contents = _contents(entry.model, entry.stamp)
    except PmikitError as error:
        contents = {"problem": str(error), "left_out": []}
    own = {"id": entry.id, "name": entry.name, "built": entry.built, "notes": entry.notes}
    return own | {"stamp": str(entry.stamp), "has_files": entry.has_files, **contents}


def _zipped(model: Model, title: str) -> IO[bytes]:
    """Pack a model in a file with no name, which cannot be left behind."""
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        with tempfile.TemporaryDirectory() as folder:
            model.save(saved := Path(folder, "model"))
            packed.pack(saved, file, title)
    except BaseException:
        file.close()
        raise
    return file


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while piece := file.read(packed.PIECE):
            yield piece


def library_routes(models: ModelCache) -> list[Route]:
    """Make the routes."""

    def corpora(request: Request) -> Response:
        library = models.library and {
            "folder": str(models.library.folder),
            "corpora": [_listed(entry) for entry in models.library.entries()],
        }
        return JSONResponse(
            {
                "names": models.names(),
                "given": models.given,
                "lessons": LESSONS if models.teaching else None,
                "library": library,
                "paste": models.teaching and LONGEST_TEXT,
                "uploads": models.token and {"token": models.token, "bytes": MOST_BYTES},
            }
        )

    def change(request: Request) -> Response:
        library, id = checked(request, models), request.path_params["id"]
        if request.method == "DELETE":
            library.delete(id)
        else:
            library.rename(id, request.query_params.get("name", ""))
        return JSONResponse({})

    def download(request: Request) -> Response:
        if not models.teaching:
            raise InputError("this model is on the disk already, in the folder that was named.")
        name = request.query_params.get("model")
        model, entry = models.open(name).model, models.entry(name)
        file = _zipped(model, entry.name if entry else name or "")
        headers = {
            "content-disposition": f'attachment; filename="{ZIP}"',
            "content-length": str(file.tell()),
        }
        return StreamingResponse(_pieces(file), headers=headers, media_type="application/zip")

    return [
        Route("/api/corpora", corpora),
        Route("/api/library/{id}", change, methods=["PATCH", "DELETE"]),
        Route(f"/api/{ZIP}", download),
    ]
