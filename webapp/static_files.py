"""The files of `static/`, read once, and which scripts import which."""

import hashlib
import posixpath
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import NamedTuple

from markupsafe import Markup

_PACKAGE = Path(__file__).parent
# A wheel holds static/ and templates/ inside the package; a checkout holds them beside it.
ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

# Served name: (installed distribution, its file).
FROM_PACKAGES = {
    "plotly.min.js": ("plotly", "plotly/package_data/plotly.min.js"),
}

# An import by a relative path. The names that it takes may run over several lines.
IMPORT = re.compile(r'^import (?:[^;"]* from )?"(?P<path>\.\.?/[^"]+)";', re.MULTILINE)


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


def styles(*sheets: str) -> Markup:
    """Style sheets to put in the page itself, so that its first paint waits for no request."""
    files = load_bundle().files
    return Markup("".join(files[f"css/{sheet}.css"].decode() for sheet in sheets))


def modules(*entries: str) -> list[str]:
    """Some modules and all that they import, each by its path from `js/`."""
    names = list(entries)
    for name in names:
        for match in IMPORT.finditer(_source(name)):
            imported = _resolve(match["path"], name)
            if imported not in names:
                names.append(imported)
    return names


def with_bare_imports(name: str) -> str:
    """A module that imports the others by their paths from `js/`, for an import map to find."""

    def bare(match: re.Match[str]) -> str:
        return match[0].replace(match["path"], _resolve(match["path"], name))

    return IMPORT.sub(bare, _source(name))


def _source(name: str) -> str:
    return load_bundle().files[f"js/{name}"].decode()


def _resolve(path: str, importer: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), path))
