"""The routes: the page's own files, the questions, and pasted text."""

from __future__ import annotations

import io
import json
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from pmikit.core.errors import InputError, PmikitError, UnknownWordError
from pmikit.core.open_files import lack_of_files
from pmikit.core.results import Results, plain
from pmikit.explorer import model_view, study_views, table_view, text_views, word_view
from pmikit.explorer.access import Access
from pmikit.explorer.guard import Guard, refusal
from pmikit.explorer.jobs import PATIENCE, Job, NotReadyError, StoppedError
from pmikit.explorer.labels import in_the_pages_words
from pmikit.explorer.library_routes import checked, library_routes
from pmikit.explorer.model_cache import LONGEST_TEXT, ModelCache, keep_pasted
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import ServedModel
from pmikit.explorer.source_files import TooLargeError
from pmikit.explorer.upload_routes import upload_routes
from pmikit.exporters.rows import write_csv
from pmikit.plot.common import script_bundle

VIEWS = word_view, text_views, study_views, table_view, model_view
QUESTIONS = {name: answer for view in VIEWS for name, answer in view.QUESTIONS.items()}
KEPT_ANSWERS = 256
AGAIN = NotReadyError, StoppedError, MemoryError  # failures that a second try may not have
OF_THE_WHOLE = ("about", "ready", "passage")  # which no filter changes
TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
TYPES[".svg"] = "image/svg+xml"
FILES = {
    path.name: path for path in Path(__file__).with_name("static").iterdir() if path.suffix in TYPES
}

_bundle = cache(script_bundle)


def _file(request: Request) -> Response:
    name = request.path_params.get("name", "index.html")
    if name == "vega.js":
        return Response(_bundle(), media_type=TYPES[".js"])
    if name not in FILES:
        raise HTTPException(404)
    return Response(FILES[name].read_bytes(), media_type=TYPES[FILES[name].suffix])


def _offer(message: object) -> dict[str, Any]:
    """Give the page the parts of a message, so that it can make links of the suggestions."""
    if not isinstance(message, PmikitError):
        return {"offered": []}
    parts = {"reason": message.reason, "remedy": message.remedy, "typed": message.typed}
    return parts | {"offered": message.suggestions}


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, NotReadyError):
        return JSONResponse({"waiting": str(error), "share": error.share}, 202)
    if isinstance(error, StoppedError):
        return refusal(409, "that was cancelled. Start it again.")
    if isinstance(error, HTTPException):
        usual = "the explorer serves no such thing. Start again at /."
        return refusal(error.status_code, error.detail if error.status_code == 403 else usual)
    error = lack_of_files(error) or error
    status = 404 if isinstance(error, UnknownWordError) else 400
    status = 413 if isinstance(error, TooLargeError) else status
    return JSONResponse({"error": str(error), **_offer(error)}, status)


def _part(served: ServedModel, params: Parameters) -> ServedModel:
    return served.part(params.lines("where"), params.get("layer"))


class Answers:
    """The last answers, finished or not. A model never changes, so none goes stale."""

    def __init__(self) -> None:
        self._jobs: dict[object, Job] = {}
        self._lock = threading.Lock()

    def get(
        self, served: ServedModel, question: str, params: Parameters, patience: float | None
    ) -> Any:
        """Return an answer, with the notes that came with it."""

        def work() -> Any:
            return QUESTIONS[question](
                served if question in OF_THE_WHOLE else _part(served, params), params
            )

        key = served, question, params
        with self._lock:
            job = self._jobs.pop(key, None)
            if job is None or (job.failed and isinstance(job.future.exception(), AGAIN)):
                job = Job(work, "Working.", served.labels(question), fleeting=True)
            self._jobs = dict([*self._jobs.items(), (key, job)][-KEPT_ANSWERS:])
        answer = job.result(patience)
        notes = [{"text": str(note), **_offer(note)} for note in job.notes]
        return answer | {"notes": notes} if isinstance(answer, dict) and notes else answer


def _download(parts: Iterator[str]) -> Response:
    first = "\ufeff" + next(parts)  # the mark tells a spreadsheet that this is UTF-8
    saved = {"content-disposition": "attachment"}
    return StreamingResponse(chain([first], parts), headers=saved, media_type="text/csv")


def make_app(models: ModelCache, token: str, names: Iterable[str] = ()) -> ASGIApp:
    """Make the ASGI application, for those who know `token`.

    `names` are host names to accept, besides this machine's own.
    """
    answers = Answers()

    def ask(request: Request) -> Response:
        asked, params = request.path_params["question"], Parameters.of(request.query_params)
        if (question := asked.removesuffix(".csv")) not in QUESTIONS:
            raise HTTPException(404)
        served = models.open(params.get("model"))
        if asked == "lines.csv":
            return _download(text_views.all_lines(_part(served, params), params))
        # The page asks again when it is told to wait. Other programs are kept waiting instead.
        patience = PATIENCE if "x-pmikit-asks-again" in request.headers else None
        answer = answers.get(served, question, params, patience)
        if question == asked:
            return Response(
                json.dumps(plain(answer), allow_nan=False), media_type="application/json"
            )
        if not isinstance(answer, dict) or not isinstance(answer.get("rows"), Results):
            raise HTTPException(404)
        write_csv(answer["rows"], text := io.StringIO())
        return _download(iter([text.getvalue()]))

    async def paste(request: Request) -> Response:
        too_long = refusal(
            413,
            f"the text is over {LONGEST_TEXT:,} characters. Shorten it, or open it as a file.",
        )
        body = b""
        async for piece in request.stream():
            body += piece
            if len(body) > 4 * LONGEST_TEXT:
                return too_long
        try:
            text = body.decode()
        except UnicodeDecodeError as error:
            raise InputError("the text is not UTF-8. Paste it into the page.") from error
        if len(text) > LONGEST_TEXT:
            return too_long
        if request.query_params.get("keep"):
            entry = await run_in_threadpool(keep_pasted, checked(request, models), text)
            return JSONResponse({"name": entry.id})
        return JSONResponse({"name": await run_in_threadpool(models.paste, text)})

    routes = [
        Route("/", _file),
        Route("/static/{name}", _file),
        Route("/api/paste", paste, methods=["POST"]),
        *library_routes(models),
        *upload_routes(models),
        Route("/api/{question}", ask),
    ]
    handlers = dict.fromkeys((PmikitError, NotReadyError, StoppedError, HTTPException), _refuse)
    app = in_the_pages_words(Starlette(routes=routes, exception_handlers=handlers))
    return Guard(Access(app, token), names)
