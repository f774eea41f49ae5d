"""Windows: waitress, in one process. It too reads and writes without holding a thread."""

import logging
import socket

import waitress
from flask import Flask

from webapp.web.endpoints import MOST_READ_BYTES

# On Windows, Python's select() fails on more than 512 sockets. Further clients wait their turn.
CONNECTIONS = 500
# A browser opens six connections and then needs one, so the idle ones must soon make room.
IDLE_SECONDS = 10


def run(app: Flask, listener: socket.socket, threads: int) -> None:
    # It warns whenever a request waits for a thread, which in a class is ordinary.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(
        app,
        sockets=[listener],
        threads=threads,
        connection_limit=CONNECTIONS,
        channel_timeout=IDLE_SECONDS,
        cleanup_interval=1,
        max_request_body_size=MOST_READ_BYTES,
        # The app trusts none of them, but must see them to know that a visitor is not at hand.
        clear_untrusted_proxy_headers=False,
    )
