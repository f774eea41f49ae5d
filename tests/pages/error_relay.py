"""WebKit's driver reports no script errors, so a relay makes each page note its own."""

from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

FIRST_SCRIPT = "/js/pages/early.js"
NOTE_ERRORS = b"""{
  sessionStorage.scriptErrors ??= "[]";
  const note = (error) => {
    const before = JSON.parse(sessionStorage.scriptErrors);
    sessionStorage.scriptErrors = JSON.stringify([...before, String(error)]);
  };
  addEventListener("error", ({ message, target }) => {
    // Firefox fails the preload of a module that it is already fetching, and runs it all the same.
    if (target.rel !== "modulepreload") note(message ?? `no ${target.src ?? target.href}`);
  }, true);
  addEventListener("unhandledrejection", (event) => note(event.reason));
  addEventListener("securitypolicyviolation", (event) => note(`blocked ${event.blockedURI}`));
}
"""
READ_ERRORS = """return JSON.parse(sessionStorage.scriptErrors ?? '["no page was watched"]')"""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        del self.headers["Accept-Encoding"]
        with closing(HTTPConnection(self.server.behind)) as connection:
            connection.request(self.command, self.path, sent, dict(self.headers))
            reply = connection.getresponse()
            body = reply.read()
        if self.path.endswith(FIRST_SCRIPT):
            body = NOTE_ERRORS + body
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() not in ("connection", "content-length", "transfer-encoding"):
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(body)))
        with suppress(ConnectionError):  # the page no longer wants it
            self.end_headers()
            self.wfile.write(body)

    do_POST = do_GET


class Relay(ThreadingHTTPServer):
    request_queue_size = 64  # a page asks for its modules all at once


@contextmanager
def relaying(url):
    """The same address on a port of its own, where a browser has nothing stored."""
    behind = urlsplit(url)
    with Relay(("127.0.0.1", 0), Handler) as relay:
        relay.behind = behind.netloc
        Thread(target=relay.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{relay.server_port}{behind.path.rstrip('/')}"
        finally:
            relay.shutdown()
