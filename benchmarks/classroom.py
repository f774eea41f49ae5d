"""300 students and 5 trainers against the default server, sending what the pages send.

In one class each student soon types another sentence. In the other, each lets it play to its end.
The third types too, beside clients that stall or download slowly.
"""

import asyncio
import json
import random
import re
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import cycle
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Page, Request

from benchmarks.bad_clients import bad_clients
from benchmarks.harness import LAPTOP, WORDS_25, Bench, Figure, percentile, serving

STUDENTS, TRAINERS = 300, 5
STALLED, SLOW = 100, 40
# In seconds: how long a class lasts, and how soon a typing student sends the next sentence.
DURATION, PERIOD = 18, 3
LENGTHS = (5, 10, 25)
PATIENCE = 10
# Play asks for a frame so many seconds before it is due: FETCH_AHEAD_MS in player.js.
FETCH_AHEAD = 0.5
LONGEST_PLAY_MS = 120_000


class Sent(NamedTuple):
    """A request that a page made, some seconds after the user acted."""

    after: float
    path: str
    body: bytes


class Turn(NamedTuple):
    """What a page sends for one sentence, and how long it is until the next."""

    requests: list[Sent]
    seconds: float

    def cut(self, seconds: float) -> Turn:
        """The turn of a student who moves on after so long."""
        return Turn([sent for sent in self.requests if sent.after < seconds], seconds)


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
                length = int(re.findall(rb"(?i)Content-Length: (\d+)", reply)[0])
                body = await reader.readexactly(length)
            if not reply.startswith(b"HTTP/1.1 200"):
                self.errors += 1
        except OSError, EOFError:
            self.errors += 1
        self.seconds.append(time.perf_counter() - due)
        return body


def measure(bench: Bench) -> Iterator[Figure]:
    """Record the pages in the browser, close them, and replay that with other sentences."""
    with serving() as (url, pid):
        bench = replace(bench, url=url, pid=pid)
        played, training = _record_students(bench), _record_trainer(bench)
        port = urlsplit(url).port or 0
        typed = [turn.cut(PERIOD) for turn in played]
        yield from _class("typing", port, typed, training)
        yield from _class("playing", port, played, training)
        yield from _class("bad Wi-Fi", port, typed, training, STALLED, SLOW)


def _class(
    name: str, port: int, turns: list[Turn], training: list[Sent], stalled: int = 0, slow: int = 0
) -> Iterator[Figure]:
    students, trainers = Crowd(port), Crowd(port)

    async def lesson() -> None:
        async with bad_clients(port, stalled, slow):
            await _lesson(students, turns, trainers, training)

    psutil.cpu_percent()
    # Playwright's event loop has this thread.
    with ThreadPoolExecutor(1) as pool:
        pool.submit(asyncio.run, lesson()).result()
    busy, waits = psutil.cpu_percent(), students.seconds
    late = sum(seconds > FETCH_AHEAD for seconds in waits) / len(waits)
    yield Figure(f"{name}: students' requests", len(waits) / DURATION, "/s")
    yield Figure(f"{name}: trainers' requests", len(trainers.seconds) / DURATION, "/s")
    yield Figure(f"{name}: errors", students.errors + trainers.errors, "", at_most=0)
    yield Figure(f"{name}: students, median", 1000 * percentile(waits, 0.5), "ms")
    yield Figure(f"{name}: students, 95%", 1000 * percentile(waits, 0.95), "ms", at_most=100)
    yield Figure(f"{name}: students, 99%", 1000 * percentile(waits, 0.99), "ms")
    yield Figure(f"{name}: replies that would hold Play up", 100 * late, "%")
    yield Figure(f"{name}: trainers, 95%", 1000 * percentile(trainers.seconds, 0.95), "ms")
    yield Figure(f"{name}: the machine's CPU, load generator included", busy, "%")


def _record(page: Page, control: str, wait: Callable[[], object]) -> Turn:
    """What a page sends from Enter on a control until the wait is over."""
    requests: list[tuple[float, Request]] = []

    def note(request: Request) -> None:
        if request.method == "POST":
            requests.append((time.perf_counter(), request))

    page.on("request", note)
    page.press(control, "Enter")
    wait()
    page.remove_listener("request", note)
    start = requests[0][0]
    sent = [
        Sent(at - start, urlsplit(request.url).path, request.post_data_buffer or b"")
        for at, request in requests
    ]
    return Turn(sent, time.perf_counter() - start)


def _record_students(bench: Bench) -> list[Turn]:
    """A sentence of each length, played to its end."""
    turns = []
    with bench.page("reviews-rnn") as page:

        def played() -> None:
            page.wait_for_selector("#play[aria-label=Pause]")
            page.wait_for_selector("#play[aria-label=Play]", timeout=LONGEST_PLAY_MS)

        for length in LENGTHS:
            page.fill("#sentence", " ".join(WORDS_25.split()[:length]))
            turns.append(_record(page, "#sentence", played))
    return turns


def _record_trainer(bench: Bench) -> list[Sent]:
    with bench.browser.new_page(viewport=LAPTOP) as page:
        page.goto(f"{bench.url}/train")
        page.wait_for_selector("[data-drawn=ready]")
        with page.expect_response("**/train/advance"):
            page.locator("#sources").get_by_text("Reviews").click()
        page.wait_for_timeout(300)
        return _record(page, "#go", lambda: page.wait_for_timeout(1500)).requests


async def _lesson(
    students: Crowd, turns: list[Turn], trainers: Crowd, training: list[Sent]
) -> None:
    plans = [list(_plan(turns, random.Random(k))) for k in range(STUDENTS)]
    start = time.perf_counter() + 0.5
    await asyncio.gather(
        *(_student(students, plan, start) for plan in plans),
        *(_trainer(trainers, training, start) for _ in range(TRAINERS)),
    )


def _plan(turns: list[Turn], rng: random.Random) -> Iterator[Sent]:
    """One student's requests, timed from the start of the class, which finds them in mid-turn."""
    (turn,) = rng.choices(turns, [each.seconds for each in turns])
    began = -rng.uniform(0, turn.seconds)
    while began < DURATION:
        length = len(json.loads(turn.requests[0].body)["sentence"].split())
        sentence = " ".join(rng.choices(WORDS_25.split(), k=length))
        for after, path, body in turn.requests:
            if 0 <= began + after < DURATION:
                own = json.dumps(json.loads(body) | {"sentence": sentence})
                yield Sent(began + after, path, own.encode())
        began += turn.seconds
        turn = rng.choice(turns)


async def _student(crowd: Crowd, plan: list[Sent], start: float) -> None:
    if not plan:
        return
    await asyncio.sleep(start + plan[0].after - time.perf_counter())
    connection = await crowd.connect()
    for sent in plan:
        await crowd.send(connection, sent, start + sent.after)
    connection[1].close()


async def _trainer(crowd: Crowd, training: list[Sent], start: float) -> None:
    connection, due = await crowd.connect(), start
    for sent in cycle(training):
        reply = await crowd.send(connection, sent, due)
        rest = re.search(rb'"rest":([^,}]+)}$', reply[-40:])
        due = time.perf_counter() + (float(rest[1]) if rest else 0.0)
        if due > start + DURATION:
            break
    connection[1].close()
