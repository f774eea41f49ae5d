"""How the server was started, and the commands that we advise, ready to be typed."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

PROGRAM = "unrolled"


def advised(arguments: str) -> str:
    """A command in a message. Its reader may have installed in either way, on any computer."""
    return f"“.venv/bin/{PROGRAM} {arguments}” (without “.venv/bin/” if you installed with pip)"


TRAIN_ADVICE = advised("train FILE --out model.json")


@dataclass(frozen=True)
class Launch:
    """A server, as one visitor may know it. The defaults suit one that no other device reaches."""

    host: str = "127.0.0.1"
    port: str = "8000"
    # The other options of `serve`, which may hold paths.
    options: tuple[str, ...] = ()
    # Whether the visitor is at the server's own computer.
    at_hand: bool = False

    @property
    def network_command(self) -> str:
        """What starts the same server for the whole network. Only one at hand may see it."""
        if not self.at_hand:
            return ""
        words = [_program(), "serve", "--host", "0.0.0.0", "--port", self.port, *self.options]
        return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _program() -> str:
    """The bare name if the shell finds this copy by it; otherwise a path that works anywhere."""
    started = Path(sys.argv[0]).absolute()
    # Under gunicorn or Flask's own command, ours is installed beside the interpreter.
    own = started if started.stem == PROGRAM else Path(sysconfig.get_path("scripts"), PROGRAM)
    found = shutil.which(PROGRAM)
    if found and Path(found).resolve().parent == own.resolve().parent:
        return PROGRAM
    return os.path.normpath(own)
