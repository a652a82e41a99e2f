"""The routes by which the page sends files, previews them and builds a corpus of them."""

from __future__ import annotations

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from pmikit.explorer.jobs import PATIENCE
from pmikit.explorer.library_routes import checked
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.upload_choices import OFFERED, Choices
from pmikit.explorer.uploads import Upload, Uploads


def upload_routes(models: ModelCache) -> list[Route]:
    """Make the routes."""
    uploads = Uploads()

    def named(request: Request) -> Upload:
        checked(request, models)
        return uploads[request.path_params["name"]]

    def offered(request: Request) -> Response:
        checked(request, models)
        return JSONResponse(OFFERED)

    def begin(request: Request) -> Response:
        asked = request.query_params
        upload = Upload(
            checked(request, models),
            asked.get("corpus"),
            adding="adding" in asked,
            folder=asked.get("folder", ""),
        )
        return JSONResponse(
            {
                "name": uploads.add(upload),
                "folder": upload.folder,
                "options": upload.options,
                "left_out": sorted(upload.files.left_out),
                "lemma_list": upload.files.lemma_list,
            }
        )

    async def receive(request: Request) -> Response:
        (upload := named(request)).cancel()
        files, asked = upload.files, request.query_params
        given, body, newer = asked.get("file", ""), request.stream(), "newer" in asked
        path = None
        try:
            if "bundle" in asked:
                await files.add_bundle(body, newer=newer)
            elif "lemma_list" in asked:
                path = await files.set_lemma_list(given, body)
            else:
                path = await files.add(given, body, newer=newer)
        except ClientDisconnect:
            return Response(status_code=400)
        return JSONResponse({"path": path, "earlier": files.earlier})

    def remove(request: Request) -> Response:
        checked(request, models)
        uploads.remove(request.path_params["name"])
        return JSONResponse({})

    async def preview(request: Request) -> Response:
        upload = named(request)
        upload.start(upload.preview, Choices.of(await request.body()), "Looking at the files.")
        return JSONResponse({})

    async def build(request: Request) -> Response:
        upload = named(request)
        upload.start(upload.build, Choices.of(await request.body()), "Building.")
        return JSONResponse({})

    def outcome(request: Request) -> Response:
        patience = PATIENCE if "x-pmikit-asks-again" in request.headers else None
        return JSONResponse(named(request).outcome(patience))

    def cancel(request: Request) -> Response:
        named(request).cancel()
        return JSONResponse({})

    return [
        Route("/api/uploads", offered),
        Route("/api/uploads", begin, methods=["POST"]),
        Route("/api/uploads/{name}", receive, methods=["PUT"]),
        Route("/api/uploads/{name}", remove, methods=["DELETE"]),
        Route("/api/uploads/{name}/preview", preview, methods=["POST"]),
        Route("/api/uploads/{name}/build", build, methods=["POST"]),
        Route("/api/uploads/{name}/outcome", outcome),
        Route("/api/uploads/{name}/outcome", cancel, methods=["DELETE"]),
    ]
