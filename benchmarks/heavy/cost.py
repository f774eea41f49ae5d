"""What one request costs the process that answers it."""

import resource
import sys
import time
from http import HTTPStatus
from typing import NamedTuple

import psutil

from benchmarks.heavy.case import Case
from webapp.api import dispatch

_MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    """CPU time, and how far resident memory rose at its peak."""

    route: str
    name: str
    ms: float
    mb: float


def cost_of(case: Case) -> Cost:
    """The process must be new, as its peak never falls."""
    resident, start = psutil.Process().memory_info().rss, time.process_time()
    status, body = dispatch(f"/api/{case.route}", case.body)
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * _MAXRSS_UNIT
    if status != HTTPStatus.OK and not case.may_be_refused:
        raise RuntimeError(f"{case.route}, {case.name}: {body.decode()}")
    return Cost(case.route, case.name, 1000 * seconds, (peak - resident) / 1e6)
