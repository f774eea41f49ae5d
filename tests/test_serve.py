"""`unrolled serve`, as a real process."""

import os
import signal
import socket
import subprocess
from contextlib import ExitStack
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import urlopen

import pytest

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


def test_ctrl_c_stops_it_quietly_and_nothing_is_logged():
    with serving(stderr=subprocess.PIPE, start_new_session=True) as (url, process):
        urlopen(f"{url}/api/trace", b'{"sentence": "good food"}').close()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the workers too
        assert process.communicate(timeout=30) == ("", "")
        assert process.returncode == 0
