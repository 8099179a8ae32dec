"""The console in the machine's own Chromium, served from this test's book."""

import os
import shutil
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import WSGIRequestHandler, make_server

WAIT_MS = 30_000
WIDTHS = {"desktop": 1440, "tablet": 820}
# The first is Chromium without its own windows, which cost more than the pages do.
NAMES = (
    *("chromium-headless-shell", "chromium", "chromium-browser"),
    *("google-chrome", "google-chrome-stable"),
)
STAY_LOCAL = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]

expect.set_options(timeout=WAIT_MS)


class QuietHandler(WSGIRequestHandler):
    def log(self, *_arguments):
        pass


# For a module only: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def chromium():
    found = filter(None, map(shutil.which, NAMES))
    path = os.environ.get("PITBOOK_CHROMIUM") or next(found, None)
    if path is None:
        pytest.skip("Chromium is not on PATH. Install it, or name it in PITBOOK_CHROMIUM.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=STAY_LOCAL)
        yield browser
        browser.close()


@pytest.fixture
def console_url(app):
    server = make_server("127.0.0.1", 0, app, threaded=True, request_handler=QuietHandler)
    thread = threading.Thread(target=server.serve_forever, args=(0.05,))
    thread.start()
    yield f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    thread.join()


@pytest.fixture
def visitor(chromium, console_url):
    """`visitor()` is a page with cookies of its own. A script error or CSP breach fails."""
    contexts, complaints = [], []

    def hear(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            complaints.append(message.text)

    def check(response):
        if response.status >= 500 or (response.status == 404 and "/assets/" in response.url):
            complaints.append(f"{response.status} from {response.url}")

    def open_page(language="en", width=WIDTHS["desktop"]):
        size = {"width": width, "height": 900}
        context = chromium.new_context(base_url=console_url, locale=language, viewport=size)
        context.set_default_timeout(WAIT_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("console", hear)
        page.on("response", check)
        page.on("pageerror", lambda error: complaints.append(str(error)))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert complaints == []


@pytest.fixture
def signed_in(visitor, caller):
    """`signed_in("cashier")` is a page of the same user as `caller("cashier")`."""

    def sign_in(*roles, name=None, **browser):
        user = caller(*roles, name=name) if name else caller(*roles)
        page = visitor(**browser)
        page.goto("/sign-in")
        page.fill("[name=name]", user.name)
        page.fill("[name=password]", user.password)
        page.press("[name=password]", "Enter")
        page.wait_for_selector(".account", state="attached")
        return page

    return sign_in


@pytest.fixture
def screenshot():
    """Checks that a page fits each width, and saves it there if PITBOOK_SCREENSHOTS is a folder."""

    def take(page, name):
        size, folder = page.viewport_size, os.environ.get("PITBOOK_SCREENSHOTS")
        spill = {}
        for device, width in WIDTHS.items():
            page.set_viewport_size({**size, "width": width})
            spill[device] = page.evaluate("document.documentElement.scrollWidth") - width
            if folder:
                page.screenshot(path=Path(folder, f"{name}-{device}.png"), full_page=True)
        page.set_viewport_size(size)
        assert max(spill.values()) <= 0, f"{name} is wider than the screen by {spill} px"

    return take
