"""The memory of a worker that has served every shipped model."""

from collections.abc import Iterator

import psutil

from benchmarks.harness import WORDS_300, Bench, Figure
from webapp.models.catalogue import TITLES


def measure(bench: Bench) -> Iterator[Figure]:
    """Resident memory, counting in full the pages that workers share."""
    for model in TITLES:
        with bench.page(model, sentence=WORDS_300):
            bench.post("trace", model=model, sentence=WORDS_300, target=1)
    server = psutil.Process(bench.pid)
    resident = max(process.memory_info().rss for process in server.children() or [server])
    yield Figure("a worker, after 300 words through every model", resident / 1e6, "MB", at_most=150)
