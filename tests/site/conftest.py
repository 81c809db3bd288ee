"""The built site, served on loopback, and a browser to read it. VEXLIB_SITE names another build."""

import os
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect, sync_playwright

SITE = Path(os.environ.get("VEXLIB_SITE") or Path(__file__).resolve().parents[2] / "_build" / "html")
PAGES = sorted(path.relative_to(SITE).as_posix() for path in SITE.glob("book/**/*.html"))
PATIENCE = 90_000  # milliseconds; a busy machine is no fault of the site
expect.set_options(timeout=PATIENCE)


def pytest_generate_tests(metafunc):
    if "name" in metafunc.fixturenames:
        metafunc.parametrize("name", PAGES)


@pytest.fixture(scope="session")
def site():
    assert PAGES, f"There is no site in {SITE}. Run `make book`."
    return SITE


@pytest.fixture(scope="session")
def documents(site):
    """Every page as it was written, by its path in the site."""
    paths = [*PAGES, *(path.name for path in site.glob("*.html"))]
    return {path: BeautifulSoup((site / path).read_bytes(), "html.parser") for path in paths}


class QuietHandler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path != "/favicon.ico":
            return super().do_GET()
        self.send_response(204)  # the browser asks for this unbidden
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=site)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture(scope="session")
def browser():
    # Chrome first: on Ubuntu, `chromium` may be only a stub for a snap.
    path = next(filter(None, map(shutil.which, ["google-chrome", "chromium", "chromium-browser"])), None)
    assert path, "These tests need chromium or google-chrome on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-quic"])


@pytest.fixture
def page(browser, address):
    """A tab that fails its test on an error, a missing file or a request that leaves the site."""
    problems = []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    tab = browser.new_page(base_url=address, reduced_motion="reduce")
    tab.set_default_timeout(PATIENCE)
    tab.route(lambda url: not url.startswith(address), refuse)
    tab.on("pageerror", lambda error: problems.append(f"script error: {error}"))
    tab.on("console", lambda m: m.type == "error" and problems.append(f"{m.text} {m.location['url']}"))
    yield tab
    tab.close()
    assert not problems
