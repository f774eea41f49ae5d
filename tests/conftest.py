"""Fixtures: the app in this process, a real server, and a browser pointed at that server."""

import pytest
from hypothesis import settings

from scripts import chromium
from tests.servers import serving
from webapp import create_app

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "server"} & set(item.fixturenames):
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
def base_url(server):
    return server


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
