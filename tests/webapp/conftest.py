import shutil
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.servers import Postgres, Redis, Site, need

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One running site for all tests that do it no harm, with the real 135M model."""
    with Site(tmp_path_factory.mktemp("site"), "--batch-workers", "1") as running:
        yield running


@pytest.fixture
def warm_data(site, tmp_path):
    """A data folder of one's own, with the shared site's tables, causal models and scores."""
    folder = tmp_path / "data"
    folder.mkdir()
    shutil.copy(site.data / "secret-key", folder)
    with (
        closing(sqlite3.connect(site.data / "causalplan.sqlite3")) as source,
        closing(sqlite3.connect(folder / "causalplan.sqlite3")) as copy,
    ):
        source.backup(copy)
    return folder


@pytest.fixture
def redis_server():
    server = Redis().start()
    yield server
    server.stop()


@pytest.fixture
def postgres_server():
    server = Postgres().start()
    yield server
    server.remove()


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop would forbid the ORM in later tests, so it lasts for one module."""
    program = need("chromium", "chromium", also=("chromium-browser", "google-chrome"))
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Each page is another visitor. The test fails on a console error or a request to another host.

    A test that provokes an error on purpose takes it out of `page.problems`.
    """
    pages = []

    def open_page(phone=False):
        size = {"width": 390, "height": 844} if phone else {"width": 1366, "height": 768}
        page = browser.new_context(viewport=size, has_touch=phone, is_mobile=phone).new_page()
        page.set_default_timeout(60_000)
        page.problems = problems = []
        local = ("http://127.0.0.1:", "https://127.0.0.1:", "data:", "blob:")
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
        pages.append(page)
        return page

    yield open_page
    problems = [problem for page in pages for problem in page.problems]
    for page in pages:
        page.context.close()
    assert problems == []
