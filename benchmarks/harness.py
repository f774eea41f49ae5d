"""What every topic needs: a real server, a real browser, and a way to report a figure."""

import json
import math
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

from scripts import chromium
from webapp.models.catalogue import shipped

UNROLLED = Path(sys.executable).with_name("unrolled")
LAPTOP: ViewportSize = {"width": 1280, "height": 720}
SHORT = "The food is not good"
WORDS_25 = (
    "We waited an hour for a table and the waiter was rude, but honestly "
    "the pizza was delicious and we would happily come back again"
)
WORDS_300 = " ".join([WORDS_25] * 12)


@dataclass
class Figure:
    """A measurement, and its target if it has one."""

    name: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def __str__(self) -> str:
        line = f"{self.name:<56}{self.value:>8.{2 if self.unit == '×' else 1}f} {self.unit:<4}"
        if self.at_most is not None:
            line += f"target ≤ {self.at_most:g}" + ("  missed" if self.value > self.at_most else "")
        if self.at_least is not None:
            line += f"target ≥ {self.at_least:g}" + (
                "  missed" if self.value < self.at_least else ""
            )
        return line.rstrip()


@dataclass
class Bench:
    """A server with one worker, and a browser."""

    url: str
    pid: int
    browser: Browser
    # Labelled sentences of the user’s own, to measure accuracy on.
    files: tuple[Path, ...]

    @contextmanager
    def page(self, model: str, **state: str | int) -> Iterator[Page]:
        """The model's page at 1280×720, drawn and waiting at its first beat."""
        path = "feedforward" if model != "auto" and not shipped(model).network.cell else ""
        with self.browser.new_page(viewport=LAPTOP) as page:
            page.goto(f"{self.url}/{path}#{urlencode({'model': model, 'beat': 0} | state)}")
            page.wait_for_selector("#stage[data-beat]")
            yield page

    def post(self, route: str, **body: object) -> bytes:
        """Send a request to the API, and return its reply uncompressed."""
        headers = {"Content-Type": "application/json"}
        request = Request(f"{self.url}/api/{route}", json.dumps(body).encode(), headers)
        with urlopen(request) as reply:
            return bytes(reply.read())


@contextmanager
def serving(*options: str) -> Iterator[tuple[str, int]]:
    """Start a server on a free loopback port, and give its address and process."""
    command = [str(UNROLLED), "--no-browser", "--port", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout and re.search(r"http://[^/]+", server.stdout.readline())
            if not address:
                sys.exit("The server did not start.")
            yield address.group(), server.pid
        finally:
            server.terminate()


@contextmanager
def running(files: tuple[Path, ...] = ()) -> Iterator[Bench]:
    """Start a server with one worker, and the browser."""
    with (
        serving("--workers", "1") as (url, pid),
        sync_playwright() as playwright,
        playwright.chromium.launch(**chromium.launch_options()) as browser,
    ):
        yield Bench(url, pid, browser, files)


def percentile(values: list[float], share: float) -> float:
    """The value that this share of the values do not exceed."""
    return sorted(values)[math.ceil(share * len(values)) - 1]


def median_ms(action: Callable[[], object], repeats: int) -> float:
    """The median time of an action, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])
