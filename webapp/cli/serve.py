"""Serve the app: under gunicorn, or under waitress on Windows, where gunicorn cannot run."""

import errno
import gc
import os
import shutil
import socket
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from threading import Thread

from flask import Flask

from webapp import create_app
from webapp.errors import Refusal
from webapp.hosts import EVERY_INTERFACE, authority, outward
from webapp.models import catalogue
from webapp.models.held import SHELF
from webapp.web import assets

THREADS = 8


def serve(host: str, port: int, workers: int, open_browser: bool, options: list[str]) -> None:
    """`options` are those that Share repeats in its command, after the host and the port."""
    listener = _listen(host, port)
    app = create_app()
    listening, port = listener.getsockname()[:2]
    app.config.update(HOST=listening, PORT=port, OPTIONS=tuple(options))
    _preload(app)
    address = _address(host, port)
    print(f"Unrolled is running at {address} (Ctrl-C stops it)", flush=True)
    for name in outward(listening):
        print(f"Phones on the same network can open {_address(name, port)}", flush=True)
    if open_browser:
        # In a thread, because opening some browsers returns only when they close.
        Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    with _sharing_models():
        _run(app, listener, workers)


@contextmanager
def _sharing_models() -> Iterator[None]:
    """A large model that one worker is sent, the others find in a folder that only we can read."""
    SHELF.folder, owner = Path(mkdtemp(prefix="unrolled-")), os.getpid()
    try:
        yield
    finally:
        # A forked worker leaves by this way too.
        if os.getpid() == owner:
            shutil.rmtree(SHELF.folder, ignore_errors=True)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Refusal(
                f"Port {port} is already in use. Stop the program that is using it, "
                "or choose another port with --port."
            ) from None
        raise Refusal(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Check --host and --port."
        ) from None


def _address(host: str, port: int) -> str:
    name = "localhost" if host in EVERY_INTERFACE else host
    return f"http://{authority(name, port)}/"


def _preload(app: Flask) -> None:
    """Read everything before the workers fork: they share the memory, and no visitor waits."""
    assets.compress_all()
    for name in catalogue.TITLES:
        catalogue.shipped(name)
    for path in ("/", "/feedforward"):
        app.test_client().get(path)
    tune_collector()


def tune_collector() -> None:
    """Call this once everything that lasts has been loaded."""
    # Otherwise each full collection would walk all of that, and unshare it.
    gc.freeze()
    # A long run makes thousands of values that all stay alive, so frequent sweeps find nothing.
    gc.set_threshold(50_000, 2, 2)


def _run(app: Flask, listener: socket.socket, workers: int) -> None:
    if sys.platform == "win32":
        from webapp.cli import under_waitress

        under_waitress.run(app, listener, workers * THREADS)
    else:
        from webapp.cli import under_gunicorn

        under_gunicorn.run(app, listener, workers, THREADS)
