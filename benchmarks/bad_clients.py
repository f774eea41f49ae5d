"""Clients on bad Wi-Fi: some stall in mid-request, and some download slowly."""

import asyncio
import re
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import cycle, islice
from urllib.request import urlopen

# 320 kbit/s, taken in ten reads a second.
SLOW_BYTES, SLOW_PAUSE = 4000, 0.1
_HEAD = b"POST /api/storyboard HTTP/1.1\r\nHost: localhost\r\n"
# One stops in its headers, and one in its body.
UNFINISHED = (_HEAD, _HEAD + b'Content-Length: 100\r\n\r\n{"sentence": ')


def plotly_request(port: int) -> bytes:
    """The request for the largest file of a first visit."""
    with urlopen(f"http://127.0.0.1:{port}/") as page:
        path = re.findall(r'"\.(/static/[^"]*plotly[^"/]*\.min\.js)"', page.read().decode())[0]
    return f"GET {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n\r\n".encode()


def connect(port: int, request: bytes) -> socket.socket:
    """With small packets and a small window, or loopback's buffers would take a whole file."""
    client = socket.socket()
    client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
    client.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 1400)
    client.connect(("127.0.0.1", port))
    client.sendall(request)
    return client


@asynccontextmanager
async def bad_clients(port: int, stalled: int, slow: int) -> AsyncIterator[None]:
    """Keep so many of each kind connected."""
    download = plotly_request(port)
    silent = [connect(port, request) for request in islice(cycle(UNFINISHED), stalled)]
    readers = [connect(port, download) for _ in range(slow)]
    reading = [asyncio.create_task(_read_slowly(client)) for client in readers]
    try:
        yield
    finally:
        for task in reading:
            task.cancel()
        await asyncio.gather(*reading, return_exceptions=True)
        for client in silent + readers:
            client.close()


async def _read_slowly(client: socket.socket) -> None:
    client.setblocking(False)
    while await asyncio.get_running_loop().sock_recv(client, SLOW_BYTES):
        await asyncio.sleep(SLOW_PAUSE)
