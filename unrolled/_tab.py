"""`show` outside a notebook: a tab, served by a thread of the caller's own process."""

import atexit
import sys
import webbrowser
from contextlib import suppress
from functools import cache
from http import HTTPStatus
from socketserver import ThreadingMixIn
from threading import Thread
from typing import Any, NamedTuple
from urllib.parse import urljoin
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer, make_server

from flask import Flask, Response, request

from unrolled._open_tabs import OpenTabs
from unrolled._scene import Scene
from webapp import create_app
from webapp.explain.links import link_to
from webapp.models.held import Held
from webapp.web.assets import asset

HOST = "127.0.0.1"


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True
    # A page asks for all its modules at once.
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _QuietHandler(WSGIRequestHandler):
    def log_message(self, *_: object) -> None:
        """The terminal is the user's."""


class _Site(NamedTuple):
    address: str
    tabs: OpenTabs
    # A tab may be reloaded at any time, so its model stays.
    models: dict[str, Held]


def show_in_tab(scene: Scene) -> None:
    site = _site()
    site.models[scene.held.key] = scene.held
    site.tabs.expect()
    address = urljoin(site.address, link_to(scene.page, {})).rstrip("#") + scene.fragment
    print(f"Unrolled is showing it at {address}", flush=True)
    # In a thread, because opening some browsers returns only when they close.
    Thread(target=webbrowser.open, args=(address,), daemon=True).start()


@cache
def _site() -> _Site:
    app, tabs = create_app(), OpenTabs()
    _follow(tabs, app)
    server = make_server(HOST, 0, app, _Server, _QuietHandler)
    Thread(target=server.serve_forever, name="unrolled", daemon=True).start()
    atexit.register(_outlast, tabs)
    return _Site(f"http://{HOST}:{server.server_port}/", tabs, {})


def _follow(tabs: OpenTabs, app: Flask) -> None:
    """Have each page say when it comes and goes."""

    @app.post("/tab/<any(opened, closed):event>/<name>")
    def note(event: str, name: str) -> Response:
        tabs.note(name, is_open=event == "opened")
        return Response(status=HTTPStatus.NO_CONTENT)

    @app.after_request
    def add_script(response: Response) -> Response:
        if request.method == "GET" and response.mimetype == "text/html":
            tabs.wait_longer()
            script = f'<script src="{asset("js/notebook/tab.js")[1:]}"></script></head>'
            response.set_data(response.get_data().replace(b"</head>", script.encode(), 1))
        return response


def _outlast(tabs: OpenTabs) -> None:
    """Someone who leaves a prompt, or presses Ctrl-C, means to stop. A script has merely ended."""
    interrupted = isinstance(getattr(sys, "last_exc", None), KeyboardInterrupt)
    if hasattr(sys, "ps1") or sys.flags.interactive or interrupted or not tabs.are_wanted():
        return
    with suppress(KeyboardInterrupt):
        print("Unrolled is running until its tabs are closed (Ctrl-C stops it)", flush=True)
        tabs.wait()
