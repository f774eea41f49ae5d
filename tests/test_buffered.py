"""The adapter between the event loop and Flask."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import Flask, request

from webapp.cli.buffered import IN_MEMORY_BYTES, PIECE_BYTES, Buffered


def echoed(*messages):
    app = Flask(__name__)
    app.add_url_rule("/", "echo", lambda: request.get_data(), methods=["POST"])  # noqa: PLW0108
    scope = {"method": "POST", "path": "/", "query_string": b"", "http_version": "1.1"}
    incoming, sent = iter(messages), []

    async def receive():
        return next(incoming)

    async def send(message):
        sent.append(message)

    # Playwright's event loop may have this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, Buffered(app, threads=1)(scope, receive, send)).result()
    return sent


def part(body, more):
    return {"type": "http.request", "body": body, "more_body": more}


@pytest.mark.parametrize("size", [0, 1, PIECE_BYTES, IN_MEMORY_BYTES + 1])
def test_a_body_goes_in_and_comes_out_whole(size):
    body = (b"abcdefg" * size)[:size]
    start, *pieces = echoed(part(body[:5], more=True), part(body[5:], more=False))
    assert start["status"] == 200
    assert b"".join(piece["body"] for piece in pieces) == body
    assert not pieces[-1]["more_body"]


def test_a_request_that_broke_off_is_not_computed():
    assert echoed(part(b"half", more=True), {"type": "http.disconnect"}) == []
