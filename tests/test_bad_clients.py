"""Both servers, beside clients that stall, read nothing, or come in a crowd."""

import json
import socket
import sys
from contextlib import ExitStack, contextmanager
from http.client import HTTPResponse, IncompleteRead
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from benchmarks.bad_clients import UNFINISHED, connect, plotly_request
from tests.servers import serving
from webapp.cli.serve import THREADS

pytestmark = pytest.mark.slow

# What a server's process runs before the command.
GUNICORN = ""
WAITRESS = "from webapp.cli import serve, under_waitress; serve._run = under_waitress.run"
MACOS = """import resource
hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))"""
IMPATIENT = "from webapp.cli import connection; connection.STALL_SECONDS = 1"
SLOW_ROUTE = """import time
from webapp.web import endpoints
endpoints.dispatch = lambda *_: time.sleep(2.5) or endpoints.Reply(200, b"{}")"""
HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"


@pytest.fixture
def started(tmp_path):
    @contextmanager
    def started(*preludes):
        script = tmp_path / "start.py"
        script.write_text("\n".join([*preludes, "from webapp.cli import main; main()"]))
        command = tmp_path / "unrolled"
        command.write_text(f'#!/bin/sh\nexec "{sys.executable}" "{script}" "$@"\n')
        command.chmod(0o755)
        with serving(command=command) as (url, _), ExitStack() as clients:

            def client(request):
                opened = clients.enter_context(connect(urlsplit(url).port, request))
                opened.settimeout(20)
                return opened

            yield url, client

    return started


def reply_to(client):
    with HTTPResponse(client) as response:
        response.begin()
        return response.read()


@pytest.mark.parametrize("prelude", [GUNICORN, WAITRESS], ids=["gunicorn", "waitress"])
def test_it_answers_while_more_clients_stall_than_it_has_threads(started, prelude):
    with started(prelude) as (url, client):
        for request in (*UNFINISHED, plotly_request(urlsplit(url).port)):
            for _ in range(2 * THREADS):
                client(request)
        with urlopen(f"{url}/api/trace", b'{"sentence": "good"}', timeout=30) as response:
            assert json.load(response)["label"] == "positive"


@pytest.mark.parametrize(
    "preludes",
    [[MACOS], [WAITRESS, "under_waitress.IDLE_SECONDS = 600"]],
    ids=["macos", "waitress"],
)
def test_it_holds_the_connections_of_many_browsers(started, preludes):
    with started(*preludes) as (_, client):
        # Each is answered, and stays open, before the next arrives.
        for _ in range(400):
            assert b"ok" in reply_to(client(HEALTH))


@pytest.mark.parametrize(
    "preludes",
    [[IMPATIENT], [WAITRESS, "under_waitress.IDLE_SECONDS = 1"]],
    ids=["gunicorn", "waitress"],
)
def test_a_client_that_stalls_is_dropped(started, preludes):
    with started(*preludes) as (_, client):
        for stalled in [client(request) for request in (b"", *UNFINISHED)]:
            assert stalled.recv(1) == b""


def test_a_client_that_reads_nothing_is_dropped(started):
    with started(IMPATIENT) as (url, client):
        reader = client(plotly_request(urlsplit(url).port))
        reader.recv(1, socket.MSG_PEEK)
        # These two take their turns, so the reader's limit has passed by the end.
        for _ in range(2):
            assert client(b"").recv(1) == b""
        with pytest.raises((IncompleteRead, ConnectionResetError)):
            reply_to(reader)


def test_the_time_spent_computing_is_not_held_against_a_client(started):
    with started(IMPATIENT, SLOW_ROUTE) as (url, _), urlopen(f"{url}/api/trace", b"{}") as reply:
        assert reply.read() == b"{}"
