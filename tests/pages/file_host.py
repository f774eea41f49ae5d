"""A plain file host: no compression, no special headers, and the site under a prefix."""

from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Event, Thread

# Every page starts Python anew.
PATIENCE_MS = 60_000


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


class GitHubHandler(Handler):
    def do_POST(self):
        """See announce.js."""
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.end_headers()

    def translate_path(self, path):
        found = super().translate_path(path)
        return f"{found}.html" if Path(f"{found}.html").is_file() else found


@contextmanager
def hosting(folder, like_github=False):
    """It holds Python back while `python_allowed` is clear, and fails what is `failing`.

    Like GitHub Pages on a domain of one's own, it has no prefix, and /compare is compare.html.
    """
    if like_github:
        handler, prefix = partial(GitHubHandler, directory=folder), ""
    else:
        handler, prefix = partial(Handler, directory=folder.parent), f"{folder.name}/"
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.url = f"http://127.0.0.1:{host.server_port}/{prefix}"
        host.python_allowed, host.failing = Event(), set()
        host.python_allowed.set()
        Thread(target=host.serve_forever, daemon=True).start()
        try:
            yield host
        finally:
            host.python_allowed.set()
            host.shutdown()
