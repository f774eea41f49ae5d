"""How long a page that trains leaves the server to others between its turns."""

import time

# A page rests this many times as long as its turn had to wait for other requests.
REST_PER_WAIT = 4
LONGEST_REST = 2.0
# A Web Worker has no clock for its thread, and no other requests to wait for.
_busy_time = getattr(time, "thread_time", time.perf_counter)


class Stopwatch:
    """Started when a turn begins."""

    def __init__(self) -> None:
        self._began, self._busy_before = time.perf_counter(), _busy_time()

    def rest(self) -> float:
        """The seconds to rest, by how long the turn has been kept from the processor."""
        waited = time.perf_counter() - self._began - (_busy_time() - self._busy_before)
        return min(REST_PER_WAIT * max(0.0, waited), LONGEST_REST)
