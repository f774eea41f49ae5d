"""The CPU time and added memory of the heaviest requests that the limits allow, on every route."""

import multiprocessing
import os
import time
from collections.abc import Iterable, Iterator

from benchmarks.harness import Bench, Figure
from benchmarks.heavy import files, networks, others, training
from benchmarks.heavy.case import Case
from benchmarks.heavy.cost import Cost, cost_of
from webapp.api import ROUTES
from webapp.cli.commands import BLAS_THREADS

MOST_MS, MOST_MB = 1000, 150
WORST = 5


def measure(_bench: Bench) -> Iterator[Figure]:
    """The worst few of each group of requests, and how many of the group miss the target."""
    yield Figure("calibration: a Python loop of 10 million additions", _calibration(), "ms")
    for rows in (5_000, 50_000):
        yield Figure(f"a workbook of {rows:,} rows, in all", files.whole_workbook_ms(rows), "ms")
    reached = set()
    groups = {
        "shipped models": networks.shipped_cases(),
        "built networks of 600,000 weights": networks.built_cases(),
        "imported networks": networks.imported_cases(),
        "8 MB model files": networks.oversized_cases(),
        "files to train on": files.cases(),
        "training": training.cases(),
        "the other routes": others.cases(),
    }
    for group, cases in groups.items():
        found = list(costs(cases))
        reached |= {cost.route for cost in found}
        missed = sum(cost.ms > MOST_MS or cost.mb > MOST_MB for cost in found)
        yield Figure(f"{group}: of {len(found)} requests, too heavy", missed, "", at_most=0)
        for cost in sorted(found, key=lambda cost: -cost.ms)[:WORST]:
            yield Figure(f"  {cost.route}: {cost.name}", cost.ms, "ms", at_most=MOST_MS)
        for cost in sorted(found, key=lambda cost: -cost.mb)[:WORST]:
            yield Figure(f"  {cost.route}: {cost.name}", cost.mb, "MB", at_most=MOST_MB)
    unreached = {path.removeprefix("/api/") for path in ROUTES} - reached
    if unreached:
        raise RuntimeError(f"No request was measured for: {', '.join(sorted(unreached))}.")


def costs(cases: Iterable[Case]) -> Iterator[Cost]:
    """Each request has a process of its own, so that none finds memory that another freed."""
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.heavy.warm"])
    with context.Pool(1, maxtasksperchild=1) as pool:
        for case in cases:
            yield pool.apply(cost_of, (case,))


def _calibration() -> float:
    start, total = time.process_time(), 0
    for number in range(10_000_000):
        total += number
    return 1000 * (time.process_time() - start)
