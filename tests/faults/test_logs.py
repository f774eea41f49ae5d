"""Malformed HTTP, which the server meets before the app does."""

import logging
import socket
import subprocess
from urllib.parse import urlsplit

from tests.servers import serving
from webapp import create_app

HEAD = b"POST /api/trace HTTP/1.1\r\nHost: localhost\r\n"
BODY = b'{"sentence": "my secret"}\r\n\r\n'


def test_a_misframed_sentence_is_refused_and_not_logged():
    with serving(stderr=subprocess.PIPE) as (url, process):
        for framing in (b"Content-Length: 2\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n", b""):
            with socket.create_connection(("127.0.0.1", urlsplit(url).port), 30) as connection:
                connection.sendall(HEAD + framing + BODY)
                with connection.makefile("rb") as reply:
                    assert reply.read().startswith(b"HTTP/1.1 400")
        process.terminate()
        log = process.communicate(timeout=30)[1]
    assert "Invalid HTTP request" in log
    assert "secret" not in log


def test_gunicorn_alone_does_not_quote_what_it_cannot_parse(caplog):
    create_app()
    logging.getLogger("gunicorn.error").warning("Invalid request from ip=%s: %s", "::1", BODY)
    assert caplog.messages == ["Invalid request"]
