"""Malformed HTTP, which gunicorn meets before the app does."""

import socket
import subprocess
from urllib.parse import urlsplit

from tests.servers import serving

HEAD = b"POST /api/trace HTTP/1.1\r\nHost: localhost\r\n"
BODY = b'{"sentence": "my secret"}\r\n\r\n'


def test_a_misframed_sentence_is_refused_and_not_logged():
    with serving(stderr=subprocess.PIPE) as (url, process):
        for framing in (b"Content-Length: 2\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n", b""):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port), 30) as connection:
                connection.sendall(HEAD + framing + BODY)
                connection.shutdown(socket.SHUT_WR)
                with connection.makefile("rb") as reply:
                    assert reply.read().startswith(b"HTTP/1.1 400")
        process.terminate()
        log = process.communicate(timeout=30)[1]
    assert "Invalid request" in log
    assert "secret" not in log
