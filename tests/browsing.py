"""Headless Chromium for the tests of the map."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need: pip install playwright")
expect = playwright.expect

DESKTOP, PHONE = {"width": 1200, "height": 800}, {"width": 375, "height": 720}

# Whatever a page or the browser itself may try, no name resolves.
_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


@contextmanager
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("the page's tests need chromium on PATH")
    expect.set_options(timeout=20_000)
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=_FLAGS)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, **options):
    """A page that must raise no error, break no rule of its policy, and ask for nothing beyond loopback."""
    context, faults = browser.new_context(**{"viewport": DESKTOP, **options}), []
    page = context.new_page()
    local = ("http://127.0.0.1:", "file:", "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    try:
        yield page
    finally:
        context.close()
    assert faults == []
