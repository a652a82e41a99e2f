import re
import stat
import threading
from pathlib import Path
from queue import Queue
from unittest.mock import Mock
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect
from starlette.testclient import TestClient

from pmikit.explorer import serve
from pmikit.explorer.app import QUESTIONS, make_app
from pmikit.explorer.model_cache import ModelCache

AS_BROWSER = {"accept": "text/html"}
PATHS = ["/", "/static/main.js", "/static/vega.js", "/nothing", "/api/corpora", "/api/paste"]
PATHS += ["/api/uploads", "/api/uploads/a", "/api/uploads/a/preview", "/api/uploads/a/build"]
PATHS += ["/api/model.zip", "/api/lines.csv", *(f"/api/{name}" for name in QUESTIONS)]


def visitor(token="sesame", port=8350):
    return TestClient(make_app(ModelCache(None), token), f"http://127.0.0.1:{port}")


@pytest.mark.parametrize("method", ["GET", "HEAD", "POST", "PUT", "DELETE"])
def test_nothing_is_served_without_the_token(method):
    client = visitor()
    assert {client.request(method, path).status_code for path in PATHS} == {401}


@pytest.mark.parametrize("wrong", ["", "sesam", "sesame2", "SESAME", "s%C3%A9", "%ff"])
def test_a_wrong_token_gets_no_cookie_and_is_told_what_to_do(wrong):
    client = visitor()
    headers = {"authorization": f"Bearer {wrong}", "cookie": f"pmikit-8350={wrong}"}
    assert client.get("/", headers=headers).status_code == 401
    refused = client.get(f"/?token={wrong}")
    assert refused.status_code == 401 and not client.cookies
    assert "that `pmikit explore` printed" in refused.text


def test_a_browser_exchanges_the_token_for_a_cookie_and_keeps_the_rest_of_its_address():
    client = visitor()
    page = client.get("/?word=a%20b&token=sesame&where=year%3E1", headers=AS_BROWSER)
    assert (page.status_code, page.url) == (200, "http://127.0.0.1:8350/?word=a%20b&where=year%3E1")
    cookie = page.history[0].headers["set-cookie"]
    assert "HttpOnly" in cookie and "sesame" not in cookie
    assert client.get("/api/corpora").status_code == 200
    assert "token" not in str(client.get("/?token=old", headers=AS_BROWSER).url)


def test_a_script_needs_no_cookie_and_no_answer_repeats_the_token():
    for scheme in ("Bearer", "token"):
        assert visitor().get("/", headers={"authorization": f"{scheme} sesame"}).status_code == 200
    answer = visitor().get("/api/collocates?word=flour&token=sesame", follow_redirects=False)
    assert answer.json()["cite"] and "sesame" not in answer.text


def test_two_explorers_share_a_browser():
    first, second = visitor("one", 8350), visitor("two", 8351)
    first.get("/?token=one")
    second.cookies = first.cookies
    assert second.get("/").status_code == 401
    second.get("/?token=two")
    first.cookies = second.cookies
    assert (first.get("/").status_code, second.get("/").status_code) == (200, 200)


def test_a_restart_is_named():
    before, after = visitor("one"), visitor("two")
    before.get("/?token=one")
    after.cookies = before.cookies
    assert "was restarted" in after.get("/api/corpora").json()["error"]


def test_each_start_has_its_own_token(monkeypatch):
    monkeypatch.setattr(serve, "make_server", Mock())
    said = []
    for _ in range(2):
        serve.serve(None, port=0, announce=said.append)
    assert len(set(re.findall(r"\?token=(\w{48}) ", " ".join(said)))) == 2


def test_the_browser_is_led_in_by_a_private_file(browser, monkeypatch):
    opened, servers, make_server = Queue(), Queue(), serve.make_server

    def remembered(*arguments):
        servers.put(server := make_server(*arguments))
        return server

    monkeypatch.setattr(serve.webbrowser, "open", opened.put)
    monkeypatch.setattr(serve, "make_server", remembered)
    said = []
    options = {"port": 0, "announce": said.append, "open_browser": True}
    thread = threading.Thread(target=serve.serve, args=[None], kwargs=options, daemon=True)
    thread.start()
    server, link = servers.get(timeout=60), opened.get(timeout=60)
    address, token = re.search(r"(http\S+)\?token=(\w+)", said[0]).groups()
    file = Path(url2pathname(urlsplit(link).path))
    try:
        assert token not in link
        assert [stat.S_IMODE(one.stat().st_mode) for one in (file, file.parent)] == [0o600, 0o700]
        page, sent = browser.new_page(), []
        page.on("request", lambda request: sent.append(request.headers.get("referer", "")))
        page.goto(link, wait_until="commit")
        expect(page.locator("h1")).to_be_visible(timeout=20_000)
        assert page.url.startswith(address) and token not in page.url + "".join(sent)

        page.click("text=Three sentences")
        stale = {"name": f"pmikit-{urlsplit(address).port}", "value": "earlier", "url": address}
        page.context.add_cookies([stale])
        page.click("nav >> text=Model")
        expect(page.locator(".problem").first).to_contain_text("was restarted", timeout=20_000)
        page.close()
    finally:
        server.should_exit = True
        thread.join()
    assert not file.exists()
