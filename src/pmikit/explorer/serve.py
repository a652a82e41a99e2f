"""Listen on a port, and serve the explorer until interrupted."""

from __future__ import annotations

import errno
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from html import escape

import uvicorn

from pmikit.core.errors import OptionError
from pmikit.core.options import PathLike
from pmikit.core.wording import flag
from pmikit.explorer.app import make_app
from pmikit.explorer.calls import Origin
from pmikit.explorer.guard import LOCAL_NAMES
from pmikit.explorer.library import Library
from pmikit.explorer.model_cache import ModelCache
from pmikit.model.model import Model
from pmikit.runtime.workspace import current, in_workspace


def listen(host: str, port: int) -> socket.socket:
    """Take a port, or say why it cannot be had."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:  # a name that cannot be encoded is a TypeError
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            problem = (
                f"port {port} is already in use. Pass another {flag('port')}, or 0 for any free "
                "one."
            )
        elif code == errno.EACCES:
            problem = f"this user may not listen on port {port}. Pass a {flag('port')} above 1023."
        else:
            problem = (
                f"cannot listen on {host!r}. Pass an address of this machine as {flag('host')}."
            )
        raise OptionError(problem) from error


def make_server(models: ModelCache, token: str, names: Iterable[str]) -> uvicorn.Server:
    """Make a server that answers to this machine's own names, and to some more."""
    config = uvicorn.Config(
        make_app(models, token, names),
        log_level="error",
        access_log=False,  # it would hold the token
        ws="none",
        lifespan="off",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def _leading_to(url: str) -> str:
    """Return the address of a private file that sends a browser on to `url`.

    Every user of a machine can see a browser's command line, so the token must not be there.
    """
    path = current().scratch / "explorer.html"
    path.touch(0o600)
    path.write_text(
        '<!doctype html><meta charset="utf-8"><title>pmikit</title>'
        f'<meta http-equiv="refresh" content="0;url={escape(url)}">'
        f'<a href="{escape(url)}">Open the explorer</a>',
        "utf-8",
    )
    return path.as_uri()


def serve(
    models: Mapping[str, Model] | None,
    host: str = "127.0.0.1",
    port: int = 8350,
    allow_host: Iterable[str] = (),
    *,
    origin: Origin | None = None,
    library: PathLike | None = None,
    announce: Callable[[str], None] = print,
    open_browser: bool = False,
) -> None:
    """Serve some named models or, given None, the library and the teaching corpora.

    The user's own library is never shown to other machines, or beside a model, unless it is named.
    """
    with listen(host, port) as listener, suppress(KeyboardInterrupt), in_workspace():
        local = host in LOCAL_NAMES
        shown = Library(library) if library is not None or (models is None and local) else None
        held = len(shown.entries()) if shown else 0  # a folder that cannot be read fails here
        if shown:
            shown.tidy()
        cache = ModelCache(models, origin, shown, read_only=not local)
        name = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        address = f"{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}"
        token = secrets.token_hex(24)
        url = f"http://{address}/?token={token}"
        announce(f"The explorer is at {url} (Ctrl+C stops it).")
        if shown:
            count = {0: "no corpus yet", 1: "1 corpus"}.get(held, f"{held:,} corpora")
            announce(f"Its library is {shown.folder} ({count}).")
        if not local:
            announce("Its traffic is not encrypted. On a network that others share, use `ssh -L`.")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[_leading_to(url)], daemon=True).start()
        make_server(cache, token, [name, *allow_host]).run([listener])
