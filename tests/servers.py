"""Real servers for tests."""

import re
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

UNROLLED = Path(sys.executable).with_name("unrolled")


class Server(NamedTuple):
    url: str  # with no slash at the end
    process: subprocess.Popen[str]


@contextmanager
def serving(*options: str, command: Path = UNROLLED, **popen) -> Iterator[Server]:
    """Run `unrolled` on a free loopback port, or on the `--port` among the options."""
    arguments = [command, "--no-browser", "--workers", "1", "--port", "0", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **popen) as process:
        try:
            greeting = process.stdout.readline()
            address = re.search(r"http://[^/]+", greeting)
            assert address, f"The server did not start: {greeting!r}"
            yield Server(address.group(), process)
        finally:
            process.send_signal(signal.SIGINT)
