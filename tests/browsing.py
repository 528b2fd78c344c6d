"""Headless Chromium for the tests of the map."""

import shutil
from contextlib import contextmanager

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need: pip install playwright")
expect = playwright.expect

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 390, "height": 720}

# Whatever a page or the browser itself may try, no name resolves.
_FLAGS = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]

# A tick box is hit by way of its label, and a link within a sentence is as high as its line.
_SMALL_CONTROLS = """() => [...document.querySelectorAll("button, a, input, select, summary, [role=option], .pin-area")]
    .filter(node => node.checkVisibility() && !node.closest("p"))
    .map(node => node.type === "checkbox" ? node.closest("label") : node)
    .filter(node => Math.min(node.offsetWidth, node.offsetHeight) < 44)
    .map(node => node.outerHTML)"""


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


def expect_accessible(page):
    """axe finds no serious fault, light or dark, and every control is large enough for a finger."""
    axe = pytest.importorskip("axe_playwright_python.sync_playwright", reason="pip install axe-playwright-python").Axe()
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ["color-contrast"]})):
        page.emulate_media(color_scheme=scheme)
        found = axe.run(page, options={"resultTypes": ["violations"], **rules}).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], node["html"]) for each in serious for node in each["nodes"]] == []
    assert page.evaluate(_SMALL_CONTROLS) == []
