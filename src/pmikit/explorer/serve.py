"""Listen on a port, and serve the explorer until interrupted."""

from __future__ import annotations

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress

import uvicorn

from pmikit.errors import OptionError
from pmikit.explorer.app import make_app
from pmikit.explorer.calls import Origin
from pmikit.explorer.guard import LOCAL_NAMES
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.uploads import Uploads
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
            problem = f"port {port} is already in use. Pass another --port, or 0 for any free one."
        elif code == errno.EACCES:
            problem = f"this user may not listen on port {port}. Pass a --port above 1023."
        else:
            problem = f"cannot listen on {host!r}. Pass an address of this machine as --host."
        raise OptionError(problem) from error


def make_server(models: ModelCache, names: Iterable[str]) -> uvicorn.Server:
    """Make a server that answers to this machine's own names, and to some more."""
    app = make_app(models, names)
    return uvicorn.Server(
        uvicorn.Config(app, log_level="error", lifespan="off", timeout_graceful_shutdown=2)
    )


def serve(
    models: Mapping[str, Model] | None,
    host: str = "127.0.0.1",
    port: int = 8350,
    allow_host: Iterable[str] = (),
    *,
    origin: Origin | None = None,
    announce: Callable[[str], None] = print,
    open_browser: bool = False,
) -> None:
    """Serve some named models or, given None, the teaching corpora and the user's own files."""
    with listen(host, port) as listener, suppress(KeyboardInterrupt), in_workspace():
        takes_files = models is None and host in LOCAL_NAMES
        cache = ModelCache(models, origin, Uploads(current().scratch) if takes_files else None)
        cache.open(None)
        name = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        url = f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/"
        announce(f"The explorer is at {url} (Ctrl+C stops it).")
        if host not in LOCAL_NAMES:
            announce("It has no password: whoever can reach this address can read the corpus.")
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        make_server(cache, [name, *allow_host]).run([listener])
