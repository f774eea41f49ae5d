"""Flask behind an event loop. A thread gets a request once it is whole, and only computes.

The loop does all the waiting for clients, so a slow one costs a socket and a small buffer.
"""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from tempfile import SpooledTemporaryFile, TemporaryFile
from typing import IO, Any, NamedTuple

from a2wsgi.wsgi import build_environ
from flask import Flask
from werkzeug.test import run_wsgi_app

from webapp.limits import PACKED_REQUEST_BYTES
from webapp.web.endpoints import MOST_READ_BYTES

# A longer request or reply waits for its client in a nameless temporary file.
IN_MEMORY_BYTES = 256 * 1024
PIECE_BYTES = 64 * 1024


class Answer(NamedTuple):
    status: int
    headers: list[tuple[bytes, bytes]]
    body: IO[bytes]


class Buffered:
    """An ASGI application. The usual adapters read the body from the computing thread."""

    def __init__(self, app: Flask, threads: int) -> None:
        self.app = app
        self.threads = ThreadPoolExecutor(threads)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        with SpooledTemporaryFile(IN_MEMORY_BYTES) as request:
            if not await _read(receive, request):
                return
            request.seek(0)
            loop = asyncio.get_running_loop()
            answer = await loop.run_in_executor(self.threads, self._compute, scope, request)
        with answer.body:
            await _write(send, answer)

    def _compute(self, scope: Any, request: Any) -> Answer:
        environ: dict[str, Any] = dict(build_environ(scope, request))
        environ |= {"wsgi.input_terminated": True, "wsgi.errors": sys.stderr}
        parts, status, headers = run_wsgi_app(self.app, environ, buffered=True)
        return Answer(
            status=int(status.split()[0]),
            headers=[(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers],
            body=_hold(b"".join(parts), shared=scope["path"].startswith("/static/")),
        )


def _hold(content: bytes, shared: bool) -> IO[bytes]:
    """A static file is in memory anyway, and BytesIO does not copy it."""
    if shared or len(content) <= IN_MEMORY_BYTES:
        return BytesIO(content)
    file = TemporaryFile()  # noqa: SIM115 (closed once it is sent)
    file.write(content)
    file.seek(0)
    return file


async def _read(receive: Any, request: IO[bytes]) -> bool:
    """Whether the client stayed. Of too large a body, this keeps enough for it to be refused."""
    size = 0
    while size <= MOST_READ_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return False
        if size <= PACKED_REQUEST_BYTES:
            request.write(message["body"])
        size += len(message["body"])
        if not message["more_body"]:
            break
    return True


async def _write(send: Any, answer: Answer) -> None:
    """In pieces, as `send` waits until the client has taken the one before."""
    await send({"type": "http.response.start", "status": answer.status, "headers": answer.headers})
    more = True
    while more:
        piece = answer.body.read(PIECE_BYTES)
        more = len(piece) == PIECE_BYTES
        await send({"type": "http.response.body", "body": piece, "more_body": more})
        if more:
            # Let the loop notice a client that has left, or it would warn of every further piece.
            await asyncio.sleep(0)
