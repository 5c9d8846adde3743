"""Real browsers, as fixtures for the tests of the saved and the served page."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# FASTSUM_BROWSER=firefox runs the same tests in Firefox, apart from those that its driver cannot do.
IS_FIREFOX = os.environ.get("FASTSUM_BROWSER") == "firefox"
_PROGRAMS = ("firefox", "firefox-esr") if IS_FIREFOX else ("chromium", "chromium-browser", "google-chrome")
PROGRAM = next(filter(None, map(shutil.which, _PROGRAMS)), None)
chromium_only = pytest.mark.skipif(IS_FIREFOX, reason="Firefox's driver cannot touch, print, download or double-click")
PHONE = {"viewport": {"width": 360, "height": 700}} | ({} if IS_FIREFOX else {"has_touch": True, "is_mobile": True})
OPEN = "article details[open]"


@pytest.fixture(scope="module")
def browser():
    if PROGRAM is None:
        pytest.skip(f"no {_PROGRAMS[0]} on the PATH")
    with sync_playwright() as driver:
        if IS_FIREFOX:
            yield driver.firefox.launch(executable_path=PROGRAM, channel="moz-firefox")
        else:
            yield driver.chromium.launch(executable_path=PROGRAM)


@pytest.fixture
def browse(browser):
    """Opens an address, and fails the test on any error, breach of the page's policy, or request for elsewhere."""
    faults = []

    def open_page(address, **options):
        home = (address.split("#")[0].split("?")[0], "blob:", "data:")
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Failed to load" in message.text or faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(home) or faults.append(request.url))
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert faults == []


def fragment(page):
    return page.evaluate("location.hash")


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def zoom(page, left, right):
    """Drags over the chart, between two shares of its width."""
    expect(page.locator(".u-over")).to_be_visible()
    box = page.locator(".u-over").bounding_box()
    drag(page, *((box["x"] + box["width"] * share, box["y"] + 5) for share in (left, right)))


def accessibility_faults(page):
    axe = pytest.importorskip("axe_playwright_python.sync_playwright").Axe()
    violations = axe.run(page, options={"preload": False}).response["violations"]
    return [(violation["id"], node["html"]) for violation in violations for node in violation["nodes"]]
