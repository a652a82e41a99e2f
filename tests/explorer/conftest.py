import os
import shutil
import threading

import platformdirs
import pytest
from playwright.sync_api import sync_playwright
from starlette.datastructures import MutableHeaders

from pmikit.explorer.library import Library
from pmikit.explorer.model_cache import ModelCache
from pmikit.explorer.serve import listen, make_server

# Imitating a graphics card, and optimising scripts that run once, take more time than they save.
FRUGAL = ["--disable-gpu", "--disable-software-rasterizer", "--js-flags=--no-opt --no-maglev"]


def with_scripts_kept(app):
    """Let the browser fetch each script once, and not again for every test."""

    async def wrapped(scope, receive, send):
        async def sending(message):
            if message.get("status") == 200 and scope["path"].endswith(".js"):
                MutableHeaders(scope=message)["cache-control"] = "max-age=3600"
            await send(message)

        await app(scope, receive, sending)

    return wrapped


@pytest.fixture(scope="module")
def token():
    return "sesame"


@pytest.fixture(autouse=True)
def data_directory(tmp_path, monkeypatch):
    """What stands in for the user's data directory."""
    monkeypatch.setattr(platformdirs, "user_data_path", lambda name, **_: tmp_path / "data" / name)
    return tmp_path / "data"


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """The library of the server at `address`."""
    return Library(tmp_path_factory.mktemp("explorer") / "library")


@pytest.fixture(scope="module")
def address(library, token):
    """A real server on the teaching corpora and a library."""
    with listen("127.0.0.1", 0) as listener:
        server = make_server(ModelCache(None, library=library), token, [])
        server.config.app = with_scripts_kept(server.config.app)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        yield url
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)("chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FRUGAL)


@pytest.fixture
def errors():
    """What the console reported. A test that expects a refusal takes it off the list."""
    return []


@pytest.fixture(scope="module")
def tab(browser, address, token):
    """One tab for all tests, since opening one costs as much as most tests do."""
    tab = browser.new_page(base_url=address, reduced_motion="reduce")  # no spinner to draw
    tab.request.get(f"/?token={token}")  # for its cookie
    return tab


@pytest.fixture
def page(tab, address, errors):
    """The tab as it was when new. An error on its console or an outside request fails the test."""
    listeners = {
        "console": lambda line: line.type == "error" and errors.append(line.text),
        "pageerror": lambda error: errors.append(str(error)),
        "request": lambda sent: (
            sent.url.removeprefix("blob:").startswith(address) or errors.append(sent.url)
        ),
    }
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(color_scheme="light")
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    if tab.url.startswith(address):
        tab.evaluate("localStorage.clear()")
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.goto("about:blank")
    assert errors == []
