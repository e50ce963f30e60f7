import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
NO_BACKGROUND_NETWORKING = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


# Playwright keeps an event loop running, which must not outlive these tests.
@pytest.fixture(scope="module")
def chromium():
    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if path is None:
        abort = pytest.fail if os.environ.get("COMBATLOG_REQUIRE_BROWSER") else pytest.skip
        abort(f"the pages are tested in Chromium, and none of {', '.join(BROWSERS)} is on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_NETWORKING)
        yield browser
        browser.close()


@pytest.fixture
def open_page(chromium, tmp_path):
    """Open HTML from a file. Any console message, error, dialog or request fails the test."""
    errors, pages = [], []

    def open_html(html, fragment="", *, width=1280, **options):
        file = tmp_path / f"page-{len(pages)}.html"
        file.write_bytes(html.encode())
        url = file.as_uri()
        viewport = {"width": width, "height": 800}
        page = chromium.new_page(viewport=viewport, offline=True, **options)
        pages.append(page)
        for event in ("console", "pageerror"):
            page.on(event, lambda message: errors.append(str(message)))
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page.on(
            "request", lambda request: request.url.startswith(url) or errors.append(request.url)
        )
        page.goto(url + fragment)
        return page

    yield open_html
    for page in pages:
        page.close()
    assert errors == []
