"""Installed outside the checkout, `unrolled` serves the whole app, and can be imported."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest

from tests.servers import serving

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]
EXTRA = re.compile(r"^(\w+).*extra == .(\w+)")
FROM_PYTHON = """
import json, unrolled
from importlib.metadata import requires
from unrolled import _page, _scene, _widget
widget = _widget.LivePage(_scene.scene_of("lecture", "good", None), "still", kernel=None)
print(json.dumps({
    "file": unrolled.__file__,
    "label": unrolled.trace("reviews-rnn", "What a wonderful film!")["label"],
    "assets": [widget._esm, widget._css, _page.page_html("recurrent")],
    "plotly": len(_page.plotly_gzipped()),
    "requires": requires("unrolled"),
}))
"""


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True)


def wheel(folder):
    """Built by way of a source distribution, as a release is."""
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    """A repository of the files as they are now, committed or not."""
    for name in ("unrolled", "webapp", "static", "templates"):
        shutil.copytree(ROOT / name, folder / name)
    for name in (".gitignore", "LICENSE", "README.md", "pyproject.toml"):
        shutil.copy(ROOT / name, folder)
    for file in ROOT.glob("requirements*.txt"):
        shutil.copy(file, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Test"]):
        run(*git, *step, cwd=folder)
    return f"git+{folder.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy_serves_pages_files_and_models(source, tmp_path):
    # Dependencies are borrowed from this environment, which keeps the test quick and offline.
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "--disable-pip-version-check", "--no-index"]
    run(*pip, "--no-deps", "--no-build-isolation", "--target", site, source(tmp_path / "source"))
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}

    where = [sys.executable, "-c", "from webapp.static_files import ROOT; print(ROOT, end='')"]
    assert Path(subprocess.check_output(where, text=True, **elsewhere)).is_relative_to(site)

    found = json.loads(subprocess.check_output([sys.executable, "-c", FROM_PYTHON], **elsewhere))
    assert Path(found["file"]).is_relative_to(site)
    assert Path(found["file"]).with_name("py.typed").exists()
    assert found["label"] == "positive"
    assert all(found["assets"])
    assert found["plotly"] > 1_000_000
    extras = {pair for line in found["requires"] for pair in EXTRA.findall(line)}
    assert {("anywidget", "notebook"), ("onnx", "import"), ("pyfive", "import")} <= extras

    with serving(command=site / "bin" / "unrolled", **elsewhere) as (url, _):
        for page in (f"{url}/", f"{url}/feedforward"):
            with urlopen(page) as response:
                links = re.findall(r'"(\./static/[^"]+)"', response.read().decode())
            assert {".js", ".css"} <= {Path(link).suffix for link in links}
            for link in links:
                with urlopen(urljoin(page, link)) as response:
                    assert response.read()
        with urlopen(f"{url}/api/trace", b'{"sentence": "What a wonderful film!"}') as response:
            assert json.load(response)["label"] == "positive"
