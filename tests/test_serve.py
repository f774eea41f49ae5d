"""`unrolled serve`, as a real process."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from functools import partial
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

from benchmarks.bad_clients import UNFINISHED, connect
from tests.servers import UNROLLED, serving

pytestmark = pytest.mark.slow


def test_it_listens_on_loopback(server):
    assert urlsplit(server).hostname == "127.0.0.1"


def test_a_taken_port_gets_a_plain_message(server):
    port = str(urlsplit(server).port)
    command = [UNROLLED, "serve", "--no-browser", "--port", port]
    result = subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Error: Port {port} is already in use.")


def test_silent_connections_do_not_block_others(server):
    with ExitStack() as idle:
        for _ in range(100):
            idle.enter_context(socket.create_connection(("127.0.0.1", urlsplit(server).port)))
        with urlopen(f"{server}/healthz", timeout=30) as response:
            assert response.status == 200


@pytest.mark.parametrize("framing", [bytes, lambda body: iter([body])], ids=["whole", "chunked"])
def test_the_sender_of_an_oversized_request_hears_why(server, framing):
    body = b'{"sentence": "good"}'.ljust(20_000_000)
    with pytest.raises(HTTPError) as refusal:
        urlopen(f"{server}/api/trace", framing(body))
    with refusal.value as response:
        assert b"8 MB" in response.read()


def hangups(handler):
    """Whatever the test run itself does with them."""
    return partial(signal.signal, signal.SIGHUP, handler)


@pytest.mark.parametrize(
    ("send", "number"),
    [
        (os.killpg, signal.SIGINT),  # as a terminal does: to the workers too
        (os.killpg, signal.SIGHUP),
        (os.kill, signal.SIGHUP),
        (os.kill, signal.SIGTERM),
    ],
    ids=["ctrl-c", "closed terminal", "hangup", "terminate"],
)
def test_a_signal_stops_it_quietly_with_its_workers(send, number):
    alone = {"start_new_session": True, "preexec_fn": hangups(signal.SIG_DFL)}
    with serving(stderr=subprocess.PIPE, **alone) as (url, process):
        port = urlsplit(url).port
        with connect(port, UNFINISHED[1]):
            urlopen(f"{url}/api/trace", b'{"sentence": "good food"}').close()
            send(process.pid, number)
            # The workers hold the pipes too, so they have gone as well.
            assert process.communicate(timeout=30) == ("", "")
        assert process.returncode == 0


def test_under_nohup_it_outlives_the_terminal():
    with serving(start_new_session=True, preexec_fn=hangups(signal.SIG_IGN)) as (url, process):
        urlopen(f"{url}/healthz").close()
        os.killpg(process.pid, signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.5)
        urlopen(f"{url}/healthz").close()


def test_the_workers_do_not_outlive_a_killed_master():
    with serving() as (url, process):
        urlopen(f"{url}/healthz").close()
        process.kill()
        process.communicate(timeout=30)
