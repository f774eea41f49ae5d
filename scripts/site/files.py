"""Files that are named by their content, so that a browser can keep them for good."""

import gzip
import hashlib
from pathlib import Path, PurePath
from typing import NamedTuple

FOLDER = "python"


class Download(NamedTuple):
    """A gzipped file's address within the site, and its size for the progress bar."""

    url: str
    size: int


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def put(site: Path, path: str, content: bytes) -> None:
    (site / path).parent.mkdir(parents=True, exist_ok=True)
    (site / path).write_bytes(content)


def named(site: Path, name: str, content: bytes) -> str:
    """Write a file with its fingerprint in its name, and return its address."""
    path = f"{FOLDER}/{PurePath(name).stem}-{fingerprint(content)}{PurePath(name).suffix}"
    put(site, path, content)
    return path


def packed(site: Path, name: str, content: bytes) -> Download:
    """The page unpacks it, as a host may compress nothing. Some would undo a name in `.gz`."""
    small = gzip.compress(content, 6, mtime=0)
    return Download(named(site, f"{name.partition('.')[0]}.bin", small), len(small))
