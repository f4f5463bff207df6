"""Real Chromium, and the front end on a real server for it to visit.

Import `browser` and `page` into a test module, or its conftest, to use them.
"""

import shutil
import threading
from contextlib import contextmanager
from importlib.resources import files

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from admin_frontend import create_app
from tests.support.outside import missing

PASSWORD = "a long test password"
PATIENCE_MS = 60_000


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        missing("Chromium is not installed.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module")  # while Playwright runs, nothing else can start an event loop in this thread
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Fails its test if a script throws, or the content security policy has to refuse something."""
    context = browser.new_context()
    context.set_default_timeout(PATIENCE_MS)
    expect.set_options(timeout=PATIENCE_MS)
    faults = []
    opened = context.new_page()
    opened.on("pageerror", faults.append)
    opened.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
    yield opened
    context.close()
    assert not faults


@contextmanager
def serving(installation):
    """The front end in a thread of this process. Gives its address."""
    server = make_server("127.0.0.1", 0, None, threaded=True)
    address = f"http://127.0.0.1:{server.port}"
    server.app = create_app(installation, address)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield address
    finally:
        server.shutdown()


def create_administrator(page, link, name="Test Administrator"):
    """`link` is the one that the web process logs."""
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Create administrator").click()
    expect(page.get_by_role("heading", name="Review queue")).to_be_visible()


def sign_in(page, address, name):
    page.goto(f"{address}/sign-in")
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    page.wait_for_url(f"{address}/")


def accessibility_faults(page):
    """All that axe-core finds on the page as it stands, whatever the impact."""
    page.evaluate(files("axe_playwright_python").joinpath("axe.min.js").read_text("utf-8"))
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")["violations"]
    return [f"{page.url} {fault['id']}: {fault['nodes'][0]['html']}" for fault in found]
