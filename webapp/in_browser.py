"""The table of routes in a Web Worker, whose files arrive in packs as they are needed."""

from pathlib import Path
from typing import NamedTuple

from webapp.api import dispatch

# Every route but the storyboard's needs `REST`. Each large model is a pack, named as its file is.
CORE, REST = "core", "rest"
# The libraries that only some kind of file needs, by their pack.
READERS = {
    "tables": ("chardet", "defusedxml", "et_xmlfile", "openpyxl"),
    "hdf5": ("fsspec", "numcodecs", "pyfive"),
    "onnx": ("google", "ml_dtypes", "onnx", "protobuf"),
}


class Outcome(NamedTuple):
    """A reply, or else the pack to fetch before asking again. No route changes anything."""

    status: int = 0
    body: str = ""
    needs: str = ""


def pack_of(name: str) -> str:
    """The pack that brings a module or a library's file, if the first one does not."""
    return next((pack for pack, packages in READERS.items() if name.startswith(packages)), REST)


def answer(path: str, body: str) -> Outcome:
    """Answer a request with the files that have arrived."""
    try:
        status, reply = dispatch(path, body.encode())
    except ImportError as error:
        return Outcome(needs=pack_of(error.name or ""))
    except FileNotFoundError as error:
        return Outcome(needs=Path(error.filename).name)
    return Outcome(status, reply.decode())
