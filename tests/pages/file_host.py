"""A plain file host: no compression, no special headers, and the site under a prefix."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        if "/wasm-" in self.path:
            self.server.python_allowed.wait()
        if any(part in self.path for part in self.server.failing):
            self.send_error(503)
        else:
            super().do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def hosting(folder):
    """It holds Python back while `python_allowed` is clear, and fails what is `failing`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as host:
        host.url = f"http://127.0.0.1:{host.server_port}/{folder.name}/"
        host.python_allowed, host.failing = Event(), set()
        host.python_allowed.set()
        Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.python_allowed.set()
            host.shutdown()
