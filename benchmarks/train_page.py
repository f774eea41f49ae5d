"""From a click on Start to the finished curves, and how a run grows with its rows."""

import time
import tracemalloc
from collections.abc import Iterator
from statistics import median

from benchmarks.harness import Bench, Figure
from webapp.datasets import SETS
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
