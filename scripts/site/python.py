"""The Python of the site: Pyodide, the libraries and the app, as bytecode in packs."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from scripts.site.files import fingerprint, named, packed
from webapp import in_browser
from webapp.errors import Refusal
from webapp.lessons.files import FOLDER_VARIABLE, lesson_paths
from webapp.lessons.steps import checked
from webapp.static_files import ROOT

PYODIDE = ROOT / "node_modules" / "pyodide"
PINS = ROOT / "requirements-site.txt"
WASM = (
    "--platform=pyemscripten_2026_0_wasm32",
    "--python-version=3.14",
    "--ignore-requires-python",
)
# It has no wheel for Pyodide, and works without the compiled part of this computer's.
FROM_THIS_PLATFORM = "markupsafe"
# Installing and compiling the libraries is slow, so that is kept between builds.
CACHE = Path(sys.prefix) / "site-libraries"
UNUSED = (
    *("bin", "share", "numpy/f2py", "numpy/**/tests", "numpy/**/include", "numpy/testing"),
    *("onnx/backend", "onnx/reference"),
)
# Two libraries have no wheel for Pyodide, and are imported for what no model file of ours needs.
STAND_INS = Path(__file__).with_name("stand_ins")
UNUSED_SUFFIXES = {".py", ".pyi", ".pxd", ".pyx", ".c", ".cc", ".h", ".a", ".typed"}
# Only a server or the command line runs these.
APP_LEFT_OUT = shutil.ignore_patterns("__pycache__", "cli", "web")
LARGE_MODELS = {".gz", ".npz"}
# Where the worker unpacks the files, and where a teacher's lessons are among them.
HOME, LESSONS = "/app", "own-lessons"
# The first sentence that a visitor types is likely to need it.
FIRST_MODEL = "reviews-rnn.json.gz"


def write(site: Path, lessons: Path | None) -> dict[str, Any]:
    """Write the packs, and return what `static/js/site/worker.js` needs to know of them."""
    libraries = _libraries()
    with TemporaryDirectory() as scratch:
        app = Path(scratch)
        shutil.copytree(ROOT / "webapp", app / "webapp", ignore=APP_LEFT_OUT)
        shutil.copytree(ROOT / "templates", app / "webapp" / "templates")
        shutil.copytree(STAND_INS, app, ignore=APP_LEFT_OUT, dirs_exist_ok=True)
        _add_lessons(app / LESSONS, lessons)
        _in_pyodide("compile", app)
        first = set(json.loads(_in_pyodide("trace", app, libraries / "packages")))
        files = _read(app) | _read(libraries / "packages")
    boot, rest_of_stdlib = _split_stdlib(_read(libraries / "stdlib"), first)
    packs: dict[str, dict[str, bytes]] = defaultdict(dict, {in_browser.REST: rest_of_stdlib})
    for path, content in files.items():
        packs[_pack_of(path, first)][path] = content
    return {
        "home": HOME,
        "env": {"PYTHONPATH": HOME, FOLDER_VARIABLE: f"{HOME}/{LESSONS}"},
        "loader": named(site, "pyodide.js", (PYODIDE / "pyodide.mjs").read_bytes()),
        "module": packed(site, "module", (PYODIDE / "pyodide.asm.mjs").read_bytes()),
        "wasm": packed(site, "wasm", (PYODIDE / "pyodide.asm.wasm").read_bytes()),
        "stdlib": packed(site, "stdlib", _zipped(boot)),
        "lock": json.loads((PYODIDE / "pyodide-lock.json").read_bytes()) | {"packages": {}},
        "first": [in_browser.CORE, FIRST_MODEL],
        "packs": {name: packed(site, name, _joined(part)) for name, part in packs.items()},
    }


def _libraries() -> Path:
    """The wheels' files and Pyodide's standard library, compiled by Pyodide's own Python."""
    sources = (
        PINS,
        PYODIDE / "package.json",
        Path(__file__),
        Path(__file__).with_name("inside.py"),
    )
    done = CACHE / fingerprint(b"".join(path.read_bytes() for path in sources))
    if done.exists():
        return done
    CACHE.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=CACHE) as scratch:
        folder = Path(scratch, "libraries")
        _install(folder / "packages")
        shutil.unpack_archive(PYODIDE / "python_stdlib.zip", folder / "stdlib")
        _in_pyodide("compile", folder)
        # Another build may have finished first.
        if not done.exists():
            folder.rename(done)
    return done


def _install(target: Path) -> None:
    pins = [line for line in PINS.read_text(encoding="utf-8").splitlines() if "==" in line]
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip += ["--no-deps", "--no-compile", "--only-binary=:all:", "--target", str(target)]
    native = [pin for pin in pins if pin.startswith(FROM_THIS_PLATFORM)]
    subprocess.run([*pip, *native], check=True)
    for compiled in target.rglob("_speedups*"):
        compiled.unlink()
    subprocess.run([*pip, *WASM, *(pin for pin in pins if pin not in native)], check=True)
    for folder in [path for pattern in UNUSED for path in target.glob(pattern)]:
        shutil.rmtree(folder, ignore_errors=True)


def _add_lessons(target: Path, lessons: Path | None) -> None:
    """A mistake stops the build, as nobody can mend it on the site."""
    target.mkdir()
    (target / ".keep").touch()
    for path in lesson_paths(lessons) if lessons else ():
        try:
            checked(path)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from None
        shutil.copy(path, target)


def _in_pyodide(task: str, *folders: Path) -> str:
    """Run a task of `inside.py`, and return what it prints."""
    command = ["node", str(Path(__file__).with_name("inside.js")), task, *map(str, folders)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def _read(folder: Path) -> dict[str, bytes]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in paths
        if path.suffix not in UNUSED_SUFFIXES
    }


def _split_stdlib(
    files: dict[str, bytes], first: set[str]
) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """What Pyodide starts with, and the rest. A package cannot lie partly in an archive."""
    needed = {path.partition("/")[0] for path in first}
    boot = {path: content for path, content in files.items() if path.partition("/")[0] in needed}
    return boot, {path: content for path, content in files.items() if path not in boot}


def _pack_of(path: str, first: set[str]) -> str:
    if path.startswith("webapp/models/shipped/") and Path(path).suffix in LARGE_MODELS:
        return Path(path).name
    if path in first or path.startswith(("webapp/models/", "latex2mathml")):
        return in_browser.CORE
    return in_browser.pack_of(path)


def _zipped(files: dict[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writing:
        for path, content in files.items():
            writing.writestr(zipfile.ZipInfo(path), content)
    return archive.getvalue()


def _joined(files: dict[str, bytes]) -> bytes:
    """A line of JSON with each file's path and size, and then the files."""
    index = json.dumps([(path, len(content)) for path, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])
