"""The table of routes in a Web Worker, whose files arrive in packs as they are needed."""

from pathlib import Path
from typing import NamedTuple

from webapp.api import dispatch

# Every route but the storyboard's needs `REST`. Each large model is a pack, named as its file is.
CORE, REST, READERS = "core", "rest", "readers"
READER_PACKAGES = ("chardet", "defusedxml", "et_xmlfile", "openpyxl")


class Outcome(NamedTuple):
    """A reply, or else the pack to fetch before asking again. No route changes anything."""

    status: int = 0
    body: str = ""
    needs: str = ""


def answer(path: str, body: str) -> Outcome:
    """Answer a request with the files that have arrived."""
    try:
        status, reply = dispatch(path, body.encode())
    except ImportError as error:
        package = (error.name or "").partition(".")[0]
        return Outcome(needs=READERS if package in READER_PACKAGES else REST)
    except FileNotFoundError as error:
        return Outcome(needs=Path(error.filename).name)
    return Outcome(status, reply.decode())
