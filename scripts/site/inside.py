"""What only Pyodide's own Python can do for the build. `inside.js` runs it."""

import importlib
import json
import py_compile
import sys
from http import HTTPStatus
from pathlib import Path

FOLDERS = [Path("/folder0"), Path("/folder1")]
SENTENCES = ("The food is not good", "I didn’t like the wiater :(")
PICKED = ("1.h.1.0.0", "1.W.0.0.0")


def compile_all() -> None:
    """Bytecode in each source's place, without docstrings, and the same from build to build."""
    for source in FOLDERS[0].rglob("*.py"):
        py_compile.compile(
            str(source),
            cfile=str(source.with_suffix(".pyc")),
            dfile=str(source.relative_to(FOLDERS[0])),
            doraise=True,
            optimize=2,
            invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH,
        )
        source.unlink()


def trace() -> None:
    """Print the files of the modules that Pyodide and a visitor's first sentences import."""
    sys.path[:0] = map(str, FOLDERS)
    dispatch = importlib.import_module("webapp.in_browser").dispatch

    requests = [{"sentence": s, "page": p} for s in SENTENCES for p in ("recurrent", "feedforward")]
    requests += [{"sentence": SENTENCES[0], "select": address} for address in PICKED]
    for request in requests:
        for first in range(0, 48, 16):
            asked = request | {"backward": True, "beats": list(range(first, first + 16))}
            reply = dispatch("/api/storyboard", json.dumps(asked).encode())
            if reply.status != HTTPStatus.OK:
                raise RuntimeError(reply.body)
    files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
    roots = sorted(filter(None, sys.path), key=len, reverse=True)
    found = []
    for file in map(Path, files):
        if root := next((root for root in roots if file.is_relative_to(root)), None):
            path = file.relative_to(root)
            found.append(str(path.with_suffix(".pyc") if path.suffix == ".py" else path))
    print(json.dumps(found))


TASKS = {"compile": compile_all, "trace": trace}
