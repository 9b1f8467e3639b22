"""Real Chromium, and a static server on 127.0.0.1 for it to visit."""

import shutil
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import sync_playwright

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
_OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 900}


@pytest.fixture(scope="session")
def browser():
    path = next(filter(None, map(shutil.which, _NAMES)), None)
    # With none on the PATH, Playwright takes its own, which `make test` installs.
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_OFFLINE)
        yield chromium
        chromium.close()


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        prefix = self.server.prefix
        return super().translate_path(path[len(prefix) - 1 :]) if path.startswith(prefix) else ""

    def log_message(self, *_):
        pass


@contextmanager
def served(folder, prefix="/"):
    """Serve a folder under `prefix`, such as "/a/b/". Gives its address, which ends in "/"."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(folder)))
    server.prefix = prefix
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}{prefix}"
    finally:
        server.shutdown()
        server.server_close()


@contextmanager
def visiting(browser, base, **options):
    """A tab that must end with no console error, and with no request outside `base`."""
    faults = []
    context = browser.new_context(**{"viewport": DESKTOP, **options})
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda said: said.type == "error" and faults.append(said.text))
    page.on("request", lambda sent: sent.url.startswith((base, "data:")) or faults.append(sent.url))
    try:
        yield page
    finally:
        context.close()
    assert not faults, faults
