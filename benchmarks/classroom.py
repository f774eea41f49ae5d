"""300 students and 5 trainers against the default server, sending what the pages send."""

import asyncio
import json
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Page, Request

from benchmarks.harness import LAPTOP, WORDS_25, Bench, Figure, percentile, serving

STUDENTS, TRAINERS = 300, 5
PERIOD, ROUNDS = 3, 6
LENGTHS = (5, 10, 25)
PATIENCE = 10


class Sent(NamedTuple):
    """A request that a page made, some seconds after the user acted."""

    after: float
    path: str
    body: bytes


@dataclass
class Crowd:
    """Clients that each keep one connection open, as a browser does, and what they met."""

    port: int
    seconds: list[float] = field(default_factory=list)
    errors: int = 0

    async def connect(self) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
        """A new connection to the server."""
        return await asyncio.open_connection("127.0.0.1", self.port, limit=2**20)

    async def send(
        self, connection: tuple[asyncio.StreamReader, asyncio.StreamWriter], sent: Sent, due: float
    ) -> bytes:
        """The clock starts when a request is due, so a late reply delays the next one too."""
        reader, writer = connection
        body = b""
        await asyncio.sleep(due - time.perf_counter())
        head = (
            f"POST {sent.path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: gzip\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(sent.body)}\r\n\r\n"
        )
        try:
            async with asyncio.timeout(PATIENCE):
                writer.write(head.encode() + sent.body)
                reply = await reader.readuntil(b"\r\n\r\n")
                length = int(re.findall(rb"Content-Length: (\d+)", reply)[0])
                body = await reader.readexactly(length)
            if not reply.startswith(b"HTTP/1.1 200"):
                self.errors += 1
        except (OSError, EOFError):
            self.errors += 1
        self.seconds.append(time.perf_counter() - due)
        return body


def measure(bench: Bench) -> Iterator[Figure]:
    """Record the pages in the browser, close them, and replay that with other sentences."""
    with serving() as (url, pid):
        bench = replace(bench, url=url, pid=pid)
        scripts, turns = _record_students(bench), _record_trainer(bench)
        students, trainers = Crowd(urlsplit(url).port or 0), Crowd(urlsplit(url).port or 0)
        psutil.cpu_percent()
        # Playwright's event loop has this thread.
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, _lesson(students, scripts, trainers, turns)).result()
        busy = psutil.cpu_percent()
    duration = PERIOD * ROUNDS
    yield Figure("students' requests", len(students.seconds) / duration, "/s")
    yield Figure("trainers' requests", len(trainers.seconds) / duration, "/s")
    yield Figure("errors", students.errors + trainers.errors, "", at_most=0)
    yield Figure("students: median", 1000 * percentile(students.seconds, 0.5), "ms")
    yield Figure("students: 95%", 1000 * percentile(students.seconds, 0.95), "ms", at_most=100)
    yield Figure("students: 99%", 1000 * percentile(students.seconds, 0.99), "ms")
    yield Figure("trainers: 95%", 1000 * percentile(trainers.seconds, 0.95), "ms")
    yield Figure("the machine's CPU, load generator included", busy, "%")


def _record(page: Page, press: tuple[str, str], seconds: float) -> list[Sent]:
    requests: list[tuple[float, Request]] = []

    def note(request: Request) -> None:
        requests.append((time.perf_counter(), request))

    page.on("request", note)
    page.press(*press)
    page.wait_for_timeout(1000 * seconds)
    page.remove_listener("request", note)
    return [
        Sent(at - requests[0][0], urlsplit(request.url).path, request.post_data_buffer or b"")
        for at, request in requests
        if request.method == "POST" and at - requests[0][0] < seconds
    ]


def _record_students(bench: Bench) -> list[list[Sent]]:
    scripts = []
    with bench.page("reviews-rnn") as page:
        for length in LENGTHS:
            page.fill("#sentence", " ".join(WORDS_25.split()[:length]))
            scripts.append(_record(page, ("#sentence", "Enter"), PERIOD))
    return scripts


def _record_trainer(bench: Bench) -> list[Sent]:
    with bench.browser.new_page(viewport=LAPTOP) as page:
        page.goto(f"{bench.url}/train")
        page.wait_for_selector("[data-drawn=ready]")
        with page.expect_response("**/train/advance"):
            page.locator("#sources").get_by_text("Reviews").click()
        page.wait_for_timeout(300)
        return _record(page, ("#go", "Enter"), 1.5)


async def _lesson(
    students: Crowd, scripts: list[list[Sent]], trainers: Crowd, turns: list[Sent]
) -> None:
    start = time.perf_counter() + 0.5
    await asyncio.gather(
        *(_student(students, scripts, random.Random(k), start) for k in range(STUDENTS)),
        *(_trainer(trainers, turns, start) for _ in range(TRAINERS)),
    )


async def _student(
    crowd: Crowd, scripts: list[list[Sent]], rng: random.Random, start: float
) -> None:
    start += rng.uniform(0, PERIOD)
    await asyncio.sleep(start - time.perf_counter())
    connection = await crowd.connect()
    for turn in range(ROUNDS):
        script = rng.choice(scripts)
        bodies: list[dict[str, Any]] = [json.loads(sent.body) for sent in script]
        words = rng.choices(WORDS_25.split(), k=len(bodies[0]["sentence"].split()))
        for sent, body in zip(script, bodies, strict=True):
            own = sent._replace(body=json.dumps(body | {"sentence": " ".join(words)}).encode())
            await crowd.send(connection, own, start + turn * PERIOD + sent.after)
    connection[1].close()


async def _trainer(crowd: Crowd, turns: list[Sent], start: float) -> None:
    connection, due = await crowd.connect(), start
    for sent in cycle(turns):
        reply = await crowd.send(connection, sent, due)
        rest = re.search(rb'"rest":([^,}]+)}$', reply[-40:])
        due = time.perf_counter() + (float(rest[1]) if rest else 0.0)
        if due > start + PERIOD * ROUNDS:
            break
    connection[1].close()
