"""The static site on a line of 20 Mbit/s, from a host that gzips text as most do."""

import gzip
import mimetypes
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Lock, Thread

from playwright.sync_api import Page

from benchmarks.harness import LAPTOP, WORDS_25, Bench, Figure
from benchmarks.response import TIMED
from scripts.site.__main__ import build

BYTES_A_SECOND, LATENCY, PACKET = 20e6 / 8, 0.02, 16_384
VISITS, SENTENCE = 3, "the waiter was rude"
DRAWN = "(text) => document.getElementById('stage').dataset.sentence === text && performance.now()"
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0].startTime"


class Line(ThreadingHTTPServer):
    """All connections share the line. The browser's own throttling would miss the worker's."""

    def __init__(self, site: Path) -> None:
        super().__init__(("127.0.0.1", 0), Sender)
        files = {f"/{p.relative_to(site)}": p.read_bytes() for p in site.rglob("*") if p.is_file()}
        self.files = {
            n: body if n.endswith(".bin") else gzip.compress(body) for n, body in files.items()
        }
        self.sent, self.free_at, self.lock = 0, 0.0, Lock()

    def carry(self, size: int) -> None:
        """Wait until so many more bytes have had their turn."""
        with self.lock:
            self.sent += size
            self.free_at = due = max(self.free_at, time.perf_counter()) + size / BYTES_A_SECOND
        time.sleep(max(0, due - time.perf_counter()))


class Sender(BaseHTTPRequestHandler):
    """Files that may be kept for ten minutes, as GitHub Pages sends them."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Line

    def do_GET(self) -> None:
        name = "/index.html" if self.path == "/" else self.path
        body = self.server.files[name]
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=600")
        if not name.endswith(".bin"):
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        for start in range(0, len(body), PACKET):
            self.server.carry(len(body[start : start + PACKET]))
            self.wfile.write(body[start : start + PACKET])

    def log_message(self, *_: object) -> None:
        """Nothing is logged."""


def _own_sentence(page: Page, url: str) -> float:
    """Seconds from asking for the page until a sentence, typed at once, is drawn."""
    page.goto("about:blank")
    page.goto(url, wait_until="commit")
    page.fill("#sentence", SENTENCE)
    page.press("#sentence", "Enter")
    return float(page.wait_for_function(DRAWN, arg=SENTENCE).json_value()) / 1000


def measure(bench: Bench) -> Iterator[Figure]:
    """Each first visit has an empty cache, and is followed by a later one."""
    with TemporaryDirectory() as folder:
        build(Path(folder, "site"))
        line = Line(Path(folder, "site"))
    Thread(target=line.serve_forever, daemon=True).start()
    url, visits = f"http://127.0.0.1:{line.server_port}/", []
    for _ in range(VISITS):
        with bench.browser.new_page(viewport=LAPTOP) as page:
            line.sent = 0
            cold, sent, painted = _own_sentence(page, url), line.sent, page.evaluate(PAINTED)
            page.wait_for_function("() => navigator.serviceWorker.controller")
            later = _own_sentence(page, url)
            then = median(page.evaluate(TIMED, ["Enter", f"{WORDS_25} {word}"]) for word in "abcde")
            visits.append((painted, cold, sent / 1e6, later, then))
    line.shutdown()
    painted, cold, sent, later, then = map(median, zip(*visits, strict=True))
    yield Figure("first picture", painted, "ms")
    yield Figure("first own sentence, cold", cold, "s", at_most=6)
    yield Figure("fetched by then", sent, "MB", at_most=10)
    yield Figure("first own sentence, on a later visit", later, "s", at_most=2.5)
    yield Figure("each sentence after that", then, "ms", at_most=100)
