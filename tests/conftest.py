"""Fixtures: the app in this process, a real server, the static site, and a browser on either."""

from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from scripts import chromium
from scripts.site.__main__ import build
from tests.pages.file_host import PATIENCE_MS, hosting
from tests.servers import serving
from webapp import create_app

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


LESSON = "# Mine\n@sentence good food\n## One\n@beat verdict\nIt says {verdict}.\n"


def pytest_addoption(parser):
    parser.addoption("--site", action="store_true", help="Open pages on the static site.")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "server", "site"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def app():
    app = create_app()
    app.testing = True
    return app


@pytest.fixture(scope="session")
def client(app):
    return app.test_client()


@pytest.fixture(scope="session")
def server():
    """The base URL of a real `unrolled serve`, with no slash at the end."""
    with serving() as running:
        yield running.url


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | chromium.launch_options()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """The folder of a static site, which has a lesson of the teacher's own."""
    lessons, out = tmp_path_factory.mktemp("lessons"), tmp_path_factory.mktemp("host") / "course"
    (lessons / "mine.md").write_text(LESSON, encoding="utf-8")
    build(out, lessons)
    return out


@pytest.fixture(scope="session")
def base_url(request):
    if not request.config.getoption("site"):
        yield request.getfixturevalue("server")
        return
    expect.set_options(timeout=PATIENCE_MS)
    with hosting(request.getfixturevalue("site"), like_github=True) as host:
        yield host.url.rstrip("/")


@pytest.fixture(scope="session")
def browser_context_args(browser_context_args, pytestconfig):
    # Otherwise each test would fetch the whole site, to keep it.
    on_site = {"service_workers": "block"} if pytestconfig.getoption("site") else {}
    return browser_context_args | on_site


@pytest.fixture
def context(context, pytestconfig):
    if pytestconfig.getoption("site"):
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(path=Path(__file__).parent / "pages" / "announce.js")
    return context


@pytest.fixture
def page(page):
    """A page whose test fails on a script error, a blocked resource or a request elsewhere."""
    faults = []

    def check_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            faults.append(f"request to {request.url}")

    def check_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    page.on("pageerror", lambda error: faults.append(error.stack or error.message))
    page.on("request", check_request)
    page.on("console", check_console)
    yield page
    assert not faults
