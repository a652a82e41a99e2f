"""The routes: the page's own files, a route for questions, and one for pasted text."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from pmikit.errors import InputError, PmikitError, UnknownWordError
from pmikit.explorer import model_view, table_view, word_view
from pmikit.explorer.guard import Guard, refusal
from pmikit.explorer.model_cache import LONGEST_TEXT, ModelCache
from pmikit.explorer.parameters import Parameters
from pmikit.explorer.served_model import NotReadyError, ServedModel
from pmikit.plot.common import script_bundle
from pmikit.results import plain
from pmikit.wording import with_flags

QUESTIONS = {**word_view.QUESTIONS, **table_view.QUESTIONS, **model_view.QUESTIONS}
KEPT_ANSWERS = 512
LABELS = {
    "--add": "Add-k",
    "--alpha": "\u03b1",
    "--dim": "Width",
    "--measure": "Measure",
    "--min-pair-count": "Min. count",
    "--power": "Power",
    "--shift": "Shift",
    "--top": "Rows",
    "--value": "Show",
}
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


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, NotReadyError):
        return JSONResponse({"waiting": str(error)}, 202)
    if isinstance(error, HTTPException):
        return refusal(error.status_code, "the explorer serves no such thing. Start again at /.")
    window = "Window" if request.path_params.get("question") == "refit" else "Span"
    with with_flags(LABELS | {"--window": window}):
        return refusal(404 if isinstance(error, UnknownWordError) else 400, str(error))


def _answer(served: ServedModel, question: str, params: Parameters) -> str:
    with with_flags(LABELS):
        answer = QUESTIONS[question](served, params)
    return answer if question.endswith(".csv") else json.dumps(plain(answer), allow_nan=False)


def make_app(models: ModelCache, names: Iterable[str] = ()) -> ASGIApp:
    """Make the ASGI application. `names` are host names to accept, besides this machine's own."""
    answer = lru_cache(KEPT_ANSWERS)(_answer)  # a model never changes

    def corpora(request: Request) -> Response:
        return JSONResponse({"names": models.names(), "paste": models.teaching and LONGEST_TEXT})

    def ask(request: Request) -> Response:
        question, params = request.path_params["question"], Parameters.of(request.query_params)
        if question not in QUESTIONS:
            raise HTTPException(404)
        text = answer(models.open(params.get("model")), question, params)
        if question.endswith(".csv"):  # the mark tells a spreadsheet that this is UTF-8
            saved = {"content-disposition": "attachment"}
            return Response(text.encode("utf-8-sig"), headers=saved, media_type="text/csv")
        return Response(text, media_type="application/json")

    async def paste(request: Request) -> Response:
        too_long = refusal(
            413, f"the text is over {LONGEST_TEXT:,} characters. Shorten it, or use `pmikit build`."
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
        return JSONResponse({"name": await run_in_threadpool(models.paste, text)})

    routes = [
        Route("/", _file),
        Route("/static/{name}", _file),
        Route("/api/corpora", corpora),
        Route("/api/paste", paste, methods=["POST"]),
        Route("/api/{question}", ask),
    ]
    handlers = dict.fromkeys((PmikitError, NotReadyError, HTTPException), _refuse)
    return Guard(Starlette(routes=routes, exception_handlers=handlers), names)
