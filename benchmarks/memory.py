"""The memory of a worker that has served the heaviest requests with every shipped model."""

import json
from collections.abc import Iterator
from dataclasses import replace

import psutil

from benchmarks.harness import WORDS_300, Bench, Figure, serving
from webapp.models.catalogue import TITLES, shipped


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


def _heaviest(bench: Bench, model: str) -> Iterator[bytes]:
    """300 words forward and backward, their influence, the update, and the API's gradients."""
    page = "recurrent" if shipped(model).network.cell else "feedforward"
    recipe = {"model": model, "sentence": WORDS_300, "page": page, "backward": True}
    beats = len(json.loads(bench.post("storyboard", **recipe))["outline"]["seconds"])
    for first in (beats // 4, beats * 3 // 4, max(0, beats - 6)):
        yield bench.post("storyboard", **recipe, beats=list(range(first, first + 6)))
    if shipped(model).lexicon.vocabulary:
        yield bench.post("trace", model=model, sentence=WORDS_300, target=1)
