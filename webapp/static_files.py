"""The files of `static/`, read once, and which scripts import which."""

import hashlib
import re
from base64 import b64encode
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

_PACKAGE = Path(__file__).parent
# A wheel holds static/ and templates/ inside the package; a checkout holds them beside it.
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

# Served name: (installed distribution, its file).
FROM_PACKAGES = {
    "plotly.min.js": ("plotly", "plotly/package_data/plotly.min.js"),
}

IMPORT = re.compile(r'^(import (?:[^;"]* from )?")\./([\w-]+\.js)";', re.MULTILINE)


class Bundle(NamedTuple):
    files: dict[str, bytes]
    version: str


@cache
def load_bundle() -> Bundle:
    static = ROOT / "static"
    paths = {
        path.relative_to(static).as_posix(): path
        for path in sorted(static.rglob("*"))
        if path.is_file() and path.suffix != ".ts"
    }
    for name, (package, file) in FROM_PACKAGES.items():
        paths[name] = Path(str(distribution(package).locate_file(file)))
    files = {name: path.read_bytes() for name, path in paths.items()}
    digest = hashlib.sha256()
    for name, content in files.items():
        digest.update(name.encode())
        digest.update(content)
    return Bundle(files, digest.hexdigest()[:12])


def modules(*entries: str) -> list[str]:
    """Some modules of `js/`, and all that they import."""
    files, names = load_bundle().files, list(entries)
    for name in names:
        imported = dict.fromkeys(
            match[2] for match in IMPORT.finditer(files[f"js/{name}"].decode())
        )
        names += [other for other in imported if other not in names]
    return names


def import_map(entry: str) -> dict[str, str]:
    """A module and all that it imports. A data: URL has no neighbours, so they go by bare names."""
    files = load_bundle().files
    sources = {name: files[f"js/{name}"].decode() for name in modules(entry)}
    return {
        name: script_url(IMPORT.sub(r'\1\2";', source).encode()) for name, source in sources.items()
    }


def script_url(source: bytes) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
