"""The memory of a worker that has served the heaviest requests with every shipped model."""

import json
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice, pairwise

import psutil

from benchmarks.harness import WORDS_25, WORDS_300, Bench, Figure, serving
from benchmarks.playing import longest_input
from webapp.models.catalogue import TITLES, shipped

STUDENTS = 16
# A worker gives freed memory back about once a second.
SETTLING_SECONDS = 3
_LSTM = {"model": "reviews-lstm", "backward": True}
_WORDS = WORDS_25.split()
# The largest of each that the limits allow with a shipped model.
EXPORTS: dict[str, dict[str, object]] = {
    "slides": _LSTM | {"sentence": " ".join(_WORDS[:24])},
    "replay/shots": _LSTM | {"text": " ".join(_WORDS[:18])},
    "csv": _LSTM | {"sentence": WORDS_300},
}


def measure(bench: Bench) -> Iterator[Figure]:
    """Resident memory, counting in full the pages that workers share."""
    with serving("--workers", "1") as (url, pid):
        bench, server = replace(bench, url=url), psutil.Process(pid)

        def resident() -> float:
            return max(one.memory_info().rss for one in server.children() or [server]) / 1e6

        bench.post("trace", sentence="good")
        yield Figure("a worker with every model loaded", resident(), "MB", at_most=150)
        sizes = [resident() for model in TITLES for _ in _heaviest(bench, model)]
        yield Figure("the most after any heavy request", max(sizes), "MB", at_most=150)
        time.sleep(SETTLING_SECONDS)
        yield Figure("at rest after them all", resident(), "MB", at_most=150)

        def busy() -> float:
            return sum(sum(one.cpu_times()[:2]) for one in server.children() or [server])

        def peak(kind: str) -> float:
            return max(resident() for _ in _pieces(bench, kind))

        for kind in EXPORTS:
            marks = [busy(), *(busy() for _ in _pieces(bench, kind))]
            longest = 1000 * max(after - before for before, after in pairwise(marks))
            yield Figure(f"CPU for the longest piece of {kind}", longest, "ms", at_most=1000)
        with ThreadPoolExecutor(STUDENTS) as students:
            most = max(students.map(peak, islice(cycle(EXPORTS), STUDENTS)))
        yield Figure(f"the most while {STUDENTS} students export", most, "MB", at_most=200)


def _pieces(bench: Bench, kind: str) -> Iterator[None]:
    """Ask for a whole export as the page does, pausing after each piece."""
    piece = {"done": 0, "total": 1}
    while piece["done"] < piece["total"]:
        piece = json.loads(bench.post(f"export/{kind}", **EXPORTS[kind], start=piece["done"]))
        yield


def _heaviest(bench: Bench, model: str) -> Iterator[bytes]:
    """300 words forward and backward, their influence, the update, and the API's gradients."""
    page = "recurrent" if shipped(model).network.cell else "feedforward"
    recipe = {"model": model, "sentence": longest_input(model), "page": page, "backward": True}
    beats = len(json.loads(bench.post("storyboard", **recipe))["outline"]["seconds"])
    for first in (beats // 4, beats * 3 // 4, max(0, beats - 6)):
        yield bench.post("storyboard", **recipe, beats=list(range(first, first + 6)))
    if shipped(model).lexicon.vocabulary:
        yield bench.post("trace", model=model, sentence=longest_input(model), target=1)
