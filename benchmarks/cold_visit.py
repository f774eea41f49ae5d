"""A first visit over a classroom's network, against a bare page that only loads Plotly."""

from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median
from threading import Thread
from urllib.parse import urljoin

from benchmarks.harness import LAPTOP, Bench, Figure
from webapp.web.assets import asset

VISITS = 7
NETWORK = {
    "offline": False,
    "latency": 20,
    "downloadThroughput": 20e6 / 8,
    "uploadThroughput": 20e6 / 8,
}
BARE = """<!doctype html><div id="line"></div><script src="%s"></script>
<script>Plotly.newPlot("line", [{ x: [0, 1], y: [0, 1], mode: "lines" }])</script>"""
# Each time is taken in the first task after the frame that shows the thing.
WATCH = """window.seen = {};
const sights = {
  line: "#line .js-line",
  picture: "#poster text, #figure text",
  plotly: "#stage[data-beat]",
};
requestAnimationFrame(function look() {
  for (const name in sights) {
    if (document.querySelector(sights[name])) setTimeout(() => (seen[name] ??= performance.now()));
  }
  const moves = (motion) => motion.playState === "running" && motion.currentTime > 0;
  if (document.getAnimations().some(moves)) setTimeout(() => (seen.moving ??= performance.now()));
  requestAnimationFrame(look);
});"""


def measure(bench: Bench) -> Iterator[Figure]:
    """The pages take turns, each visit with an empty cache."""
    with _bare_page(urljoin(bench.url, asset("plotly.min.js"))) as bare:
        pages = {"bare": bare, "/": f"{bench.url}/", "/feedforward": f"{bench.url}/feedforward"}
        rounds = [{name: _visit(bench, url) for name, url in pages.items()} for _ in range(VISITS)]
    line = median(visits["bare"]["line"] for visits in rounds)
    yield Figure("bare page: one line", line, "ms")
    for path in ("/", "/feedforward"):
        for sight, target in (("picture", 0.15), ("moving", 0.2), ("plotly", 1.15)):
            time = median(visits[path][sight] for visits in rounds)
            yield Figure(f"{path}: {sight}", time, "ms")
            yield Figure(f"{path}: {sight}, over the bare page", time / line, "×", at_most=target)


def _visit(bench: Bench, url: str) -> dict[str, float]:
    with bench.browser.new_page(viewport=LAPTOP) as page:
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", NETWORK)
        page.add_init_script(WATCH)
        # A new browser context is still starting up, which is no part of a visit.
        page.wait_for_timeout(300)
        page.goto(url)
        page.wait_for_function("() => seen.line || seen.plotly")
        seen: dict[str, float] = page.evaluate("seen")
        # A page's first frame takes a while longer to reach the screen.
        painted = page.evaluate("performance.getEntriesByType('paint').at(-1)?.startTime ?? 0")
        return {sight: max(time, painted) for sight, time in seen.items()}


@contextmanager
def _bare_page(plotly: str) -> Iterator[str]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.send_response_only(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write((BARE % plotly).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
