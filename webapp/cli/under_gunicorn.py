"""Linux and macOS: gunicorn keeps the worker processes, and uvicorn speaks HTTP in each."""

import ctypes
import os
import platform
import resource
import signal
import socket
from contextlib import suppress

import uvicorn
from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter
from gunicorn.workers.base import Worker

from webapp.cli.buffered import Buffered
from webapp.cli.connection import Connection

# For each worker. A browser holds six.
CONNECTIONS = 4000
# A connection may also hold a temporary file. macOS starts at 256, and allows at least this.
OPEN_FILES = 10_240
HEADER_BYTES = 64 * 1024
# From malloc.h.
M_ARENA_MAX = -8
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def run(app: Flask, listener: socket.socket, workers: int, threads: int) -> None:
    _allow_open_files()
    _share_one_heap()
    _give_memory_back()
    settings = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": _Worker,
        "graceful_timeout": 5,
        "loglevel": "warning",
        "control_socket_disable": True,
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in settings.items():
                self.cfg.set(name, value)

        def load(self) -> Buffered:
            return Buffered(app, threads)

    _Master(Application()).run()


def _allow_open_files() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
    if soft != resource.RLIM_INFINITY and soft < wanted:
        # Where the system refuses, a smaller class can still be served.
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _share_one_heap() -> None:
    """Under glibc each thread has a heap, which would keep the memory of its largest request."""
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)


def _give_memory_back() -> None:
    """glibc keeps what reading the models, or one large request, has freed."""
    if GLIBC:
        GLIBC.malloc_trim(0)


class _Master(Arbiter):  # type: ignore[misc]
    def __init__(self, application: BaseApplication) -> None:
        self.under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
        super().__init__(application)

    def handle_hup(self) -> None:
        """The terminal has closed. Gunicorn would reload, and keep the port."""
        if not self.under_nohup:
            self.handle_int()


class _Worker(Worker):  # type: ignore[misc]
    """Unlike the uvicorn-worker package's, it stops when the master quits or dies."""

    def init_signals(self) -> None:
        super().init_signals()
        # A terminal's signals reach the workers too, but the master decides.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        # There is nothing to save, and an ordinary exit would wait for the threads.
        signal.signal(signal.SIGQUIT, lambda *_: os._exit(0))

    def run(self) -> None:
        config = uvicorn.Config(
            self.wsgi,
            http=Connection,
            loop="asyncio",
            ws="none",
            lifespan="off",
            proxy_headers=False,
            server_header=False,
            log_config=None,
            access_log=False,
            timeout_keep_alive=30,
            limit_concurrency=CONNECTIONS,
            h11_max_incomplete_event_size=HEADER_BYTES,
            callback_notify=self._report,
            timeout_notify=1,
        )
        if self.alive:
            uvicorn.Server(config).run([listener.sock for listener in self.sockets])

    async def _report(self) -> None:
        if os.getppid() != self.ppid:
            os._exit(0)
        self.notify()
        _give_memory_back()
