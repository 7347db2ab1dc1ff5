"""A real browser for tests of pages. Import the fixtures `browser` and `open_page`."""

import shutil

import pytest

from tests.support import needs

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_NO_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    needs(program, "needs Chromium or Chrome on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_NO_NETWORK)


@pytest.fixture
def open_page(browser):
    """Opens a file. The test fails if the page fetches, opens a dialog or logs an error."""
    faults, pages = [], []

    def open_file(path, **options):
        page, address = browser.new_page(**options), path.as_uri()
        pages.append(page)
        page.on("request", lambda r: r.url == address or faults.append(f"fetched {r.url}"))
        page.on("console", lambda m: m.type == "error" and faults.append(m.text))
        page.on("pageerror", faults.append)
        page.on("dialog", lambda dialog: (faults.append("a dialog"), dialog.dismiss()))
        page.goto(address)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert not faults
