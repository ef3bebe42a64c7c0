"""Real Chromium for the tests of the pages, which run only with `-m browser`."""

import asyncio
import shutil
from pathlib import Path
from urllib.parse import urlsplit

import pytest

DESKTOP = {"width": 1440, "height": 900}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def launched():
    api = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("there is no chromium on the PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        loop = asyncio.get_running_loop()
        yield browser, loop
        asyncio._set_running_loop(loop)
        browser.close()


@pytest.fixture
def browser(launched):
    """Playwright leaves its loop marked as running, which breaks `asyncio.run` in later tests."""
    browser, loop = launched
    asyncio._set_running_loop(loop)
    yield browser
    asyncio._set_running_loop(None)


@pytest.fixture
def problems():
    """What went wrong in a test's pages. A test that provokes an error takes it out again."""
    found = []
    yield found
    assert not found


@pytest.fixture
def new_page(browser, problems):
    """Open a page in a profile of its own. Options are those of Playwright's `new_context`."""
    contexts = []

    def open_page(**options):
        context = browser.new_context(**{"viewport": DESKTOP, "locale": "en-GB", **options})
        contexts.append(context)
        context.set_default_timeout(15_000)
        page = context.new_page()
        hosts = []

        def check_origin(request):
            hosts.append(host := urlsplit(request.url).netloc)
            if host and host != hosts[0]:
                problems.append(f"request to another origin: {request.url}")

        def check_console(message):
            if message.type == "error":
                problems.append(f"console: {message.text} ({message.location['url']})")

        page.on("request", check_origin)
        page.on("websocket", check_origin)
        page.on("console", check_console)
        page.on("pageerror", lambda error: problems.append(f"page error: {error}"))
        return page

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
