"""The file that a command writes: checked before the work, and replaced only whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from webapp.errors import Refusal
from webapp.whole_files import draft_beside, replace_whole


def check_writable(out: Path, source: Path, role: str = "the file to train on") -> None:
    """Refuse now what `write_whole` would fail at, and any other name for the input file."""
    with _refusing(out):
        # Unlike `exists`, this raises for a name that is too long.
        with suppress(FileNotFoundError):
            if out.samefile(source):
                raise Refusal(f"{out} is {role}. Choose another --out.")
        if out.exists() and not os.access(out, os.W_OK):
            raise Refusal(f"Cannot write {out}: it is read-only. Choose another --out.")
        if not _is_device(out):
            with draft_beside(out) as draft:
                draft.write_bytes(b"")


def write_whole(out: Path, content: bytes) -> None:
    """If this fails or is interrupted, the file is as it was."""
    with _refusing(out):
        if _is_device(out):
            out.write_bytes(content)
        else:
            replace_whole(out, content)


def _is_device(out: Path) -> bool:
    """Such as /dev/null or a pipe, which must be written to and never replaced."""
    return out.exists() and not out.is_file()


@contextmanager
def _refusing(out: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot write {out}: {error.strerror}. Choose another --out.") from None
