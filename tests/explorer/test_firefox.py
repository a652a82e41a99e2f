"""A short walk through the page in Firefox. The other tests use Chromium."""

import os
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

# Firefox looks up no name, so it reaches nothing but the test's server. The driver turns off its
# updates, telemetry and checks of the network.
OFFLINE = {"network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5}
FRUGAL = {"dom.ipc.processPrelaunch.enabled": False, "fission.autostart": False}
PATIENCE = 60  # seconds


class Firefox:
    """The few things that a test does in the page. Each waits for its element."""

    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def until(self, condition):
        return Wait(self.driver, PATIENCE).until(lambda _: condition())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((one) => one.textContent)"
        return self.driver.execute_script(script, [selector])

    def settle(self):
        self.find("h1")
        self.until(lambda: not self.texts("[aria-busy]"))
        assert self.texts(".problem") == []

    def open(self, query):
        self.driver.navigate(f"{self.address}?{query}")
        self.settle()

    def download(self, selector, pattern):
        self.find(selector).click()
        self.until(lambda: any(one.stat().st_size for one in self.downloads.glob(pattern)))
        return next(self.downloads.glob(pattern)).read_bytes()


@pytest.fixture(scope="module")
def firefox(address, token, tmp_path_factory):
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if path is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)("Firefox is not on PATH")
    home, downloads = tmp_path_factory.mktemp("firefox"), tmp_path_factory.mktemp("downloads")
    saving = {
        "browser.download.alwaysOpenPanel": False,
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,
    }
    with pytest.MonkeyPatch.context() as patch:  # Firefox writes there, whatever its profile
        for name in ("HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(name, str(home))
        driver = Marionette(
            bin=os.path.realpath(path),
            app="fxdesktop",
            port=0,
            headless=True,
            prefs=OFFLINE | FRUGAL | saving,
            workspace=str(home),
            gecko_log=str(home / "log"),
        )
    try:
        driver.start_session({"strictFileInteractability": False})  # the page hides that input
        driver.timeout.implicit = PATIENCE
        driver.navigate(f"{address}?token={token}")
        yield Firefox(driver, address, downloads)
    finally:
        driver.cleanup()


def test_a_word_its_lines_its_charts_and_their_downloads(firefox):
    firefox.open("model=Two+topics&word=sail")
    firefox.find("#search input").clear()
    firefox.find("#search input").send_keys("flour", Keys.ENTER)
    firefox.find("#collocates [data-key=sugar]").click()
    firefox.until(lambda: firefox.texts("#lines td mark") == ["sugar"] * 5)
    firefox.settle()
    assert b"flour,sugar," in firefox.download("#collocates [data-key='Download CSV']", "*.csv")
    assert firefox.download("#network [data-key=PNG]", "*.png").startswith(b"\x89PNG")
    firefox.find("#collocates .cite summary").click()
    assert firefox.download("#collocates .cite a", "model.zip").startswith(b"PK")
    assert "flour" in firefox.texts("#map svg text")
    firefox.driver.go_back()
    firefox.until(lambda: firefox.texts("#lines td mark") != ["sugar"] * 5)


def test_every_view_opens(firefox):
    firefox.open("model=Two+periods&word=seed")
    views = firefox.texts("nav a")
    assert len(views) > 5
    for number, view in enumerate(views, 1):
        firefox.find(f"nav a:nth-of-type({number})").click()
        firefox.until(lambda view=view: firefox.texts("nav a[aria-current]") == [view])
        firefox.settle()


def test_files_are_built_into_the_library(firefox, library, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("We had tea and cake.\nTea or coffee?\n" * 6)
    firefox.open("")
    firefox.find("#open").click()
    firefox.find("input[aria-label='Your files']").send_keys(str(letter))
    firefox.until(lambda: "we had tea and cake" in "".join(firefox.texts("#preview .units li")))
    firefox.find("#uploading .primary:enabled").click()
    firefox.until(lambda: "model=" in firefox.driver.get_url())
    (entry,) = library.entries()
    firefox.open(f"model={entry.id}&view=lines&word=tea")
    assert sum("tea" in row.lower() for row in firefox.texts("main tbody tr")) == 12
