"""From a click on Start to the finished curves, and how a run grows with its rows."""

import time
import tracemalloc
from collections.abc import Iterator
from itertools import product
from random import Random
from statistics import median

from benchmarks.harness import Bench, Figure
from webapp.datasets import LISTS, SETS
from webapp.datasets.labelled import read_labelled
from webapp.training.in_process import Training
from webapp.training.survey import Choices


def measure(bench: Bench) -> Iterator[Figure]:
    """The larger sets are pairs of the built-in reviews."""
    with bench.browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{bench.url}/train")
        times = []
        for _ in range(5):
            page.wait_for_selector("[data-drawn=ready]")
            start = time.perf_counter()
            page.click("#go")
            page.wait_for_selector("[data-drawn=done]")
            times.append(1000 * (time.perf_counter() - start))
            page.click("#reset")
    yield Figure("five-word network: Start to finished curves", median(times), "ms", at_most=1000)
    yield Figure("1,000 names: Start to finished samples", _write(bench), "s", at_most=20)
    _run(100)
    for rows in (1_000, 10_000):
        start = time.process_time()
        piece = _run(rows)
        yield Figure(f"{rows:,} rows, 2 epochs: CPU", 1000 * (time.process_time() - start), "ms")
        yield Figure(f"{rows:,} rows: CPU for one request's piece", piece, "ms", at_most=50)
        tracemalloc.start()
        _run(rows)
        yield Figure(f"{rows:,} rows: peak memory", tracemalloc.get_traced_memory()[1] / 1e6, "MB")
        tracemalloc.stop()


def _write(bench: Bench) -> float:
    """The median seconds to learn the built-in names, filled up with halves of them joined."""
    names = LISTS["names"].path.read_text("utf-8").split()
    joined = {one[:3] + other[3:] for one, other in product(names[::9], repeat=2)}
    names += Random(0).sample(sorted(joined - set(names)), 1000 - len(names))
    with bench.browser.new_page(viewport={"width": 1280, "height": 720}) as page:
        page.goto(f"{bench.url}/train")
        page.get_by_role("button", name="Learn to write").click()
        page.get_by_role("button", name="Type or paste").click()
        page.get_by_label("Your lines").fill("\n".join(names))
        page.get_by_text("1,000 lines").wait_for()
        times = []
        for _ in range(3):
            page.wait_for_selector("[data-phase=ready][data-drawn=ready]")
            start = time.perf_counter()
            page.click("#go")
            page.wait_for_selector("[data-drawn=done]", timeout=120_000)
            times.append(time.perf_counter() - start)
            page.click("#reset")
    return median(times)


def _run(rows: int) -> float:
    """Train, and return the mean milliseconds of a piece."""
    data = read_labelled(SETS["reviews"].path.read_bytes()).examples
    size = len(data.texts)
    data.texts = [f"{data.texts[k // size]} {data.texts[k % size]}" for k in range(rows)]
    data.targets = [data.targets[k % size] for k in range(rows)]
    training = Training(data, Choices(epochs=2))
    start = time.process_time()
    pieces = sum(1 for _ in training.pieces())
    return 1000 * (time.process_time() - start) / pieces
