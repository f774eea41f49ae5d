"""Whether any tab still needs the server."""

import time
from dataclasses import dataclass, field

# For a browser to start, or someone to copy the address; and for a page to follow the last one.
OPENING_SECONDS, BETWEEN_PAGES_SECONDS = 120, 3
POLL_SECONDS = 0.2


@dataclass
class OpenTabs:
    """A page counts until it says that it has closed: a browser may keep it asleep for hours."""

    _open: set[str] = field(default_factory=set)
    # For each tab that has been asked for and has not come, when to give up.
    _expected: list[float] = field(default_factory=list)
    _linger_until: float = 0

    def expect(self) -> None:
        self._expected.append(time.monotonic() + OPENING_SECONDS)

    def wait_longer(self) -> None:
        self._linger_until = time.monotonic() + BETWEEN_PAGES_SECONDS

    def note(self, page: str, *, is_open: bool) -> None:
        self.wait_longer()
        if is_open:
            self._open.add(page)
            del self._expected[:1]
        else:
            self._open.discard(page)

    def are_wanted(self) -> bool:
        return bool(self._open) or time.monotonic() < max([self._linger_until, *self._expected])

    def wait(self) -> None:
        # On Windows, Ctrl-C interrupts a sleep but not the wait for a lock.
        while self.are_wanted():
            time.sleep(POLL_SECONDS)
