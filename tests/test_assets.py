"""Static files: their addresses, compression and caching."""

import gzip
import re
from urllib.parse import urljoin

import brotli
import pytest
from plotly.offline import get_plotlyjs

from webapp import create_app, static_files
from webapp.web import assets


def path(name):
    return urljoin("/", assets.asset(name))


@pytest.fixture
def script(tmp_path, monkeypatch):
    """The only file of a static folder that stands in for ours."""
    script = tmp_path / "static" / "js" / "main.js"
    script.parent.mkdir(parents=True)
    script.write_text("one")
    monkeypatch.setattr(static_files, "ROOT", tmp_path)
    static_files.load_bundle.cache_clear()
    yield script
    static_files.load_bundle.cache_clear()


@pytest.mark.parametrize(
    ("accepted", "unpack"),
    [("gzip, br", brotli.decompress), ("gzip", gzip.decompress), ("", bytes)],
)
def test_plotly_comes_from_its_package_and_is_cached_for_good(client, accepted, unpack):
    response = client.get(path("plotly.min.js"), headers={"Accept-Encoding": accepted})
    assert unpack(response.data).decode() == get_plotlyjs()
    assert response.mimetype == "text/javascript"
    assert response.cache_control.immutable


@pytest.mark.usefixtures("script")
def test_addresses_stay_under_a_path_prefix():
    module = assets.asset("js/main.js")
    assert urljoin("/unrolled/feedforward", module) == "/unrolled" + path("js/main.js")


def test_a_page_preloads_the_modules_that_it_imports_and_no_others(client):
    preloaded = re.findall(r'"modulepreload" href=".*/js/(.+)"', client.get("/train").text)
    assert {"pages/train.js", "train/view.js", "stage/figure.js"} <= set(preloaded)
    assert "pages/network.js" not in preloaded


@pytest.fixture
def nested(script):
    """Modules in folders: two of one name, one imported twice, and one named only for its types."""
    sources = {
        "pages/home.js": (
            '/** @import { Kind } from "../lib/types.js" */\n'
            'import {\n  one,\n  two,\n} from "../lib/store.js";\n'
            'import "./parts/store.js";\n'
        ),
        "pages/parts/store.js": 'import { one } from "../../lib/store.js";\n',
        "lib/store.js": "export const [one, two] = [1, 2];\n",
    }
    for name, source in sources.items():
        file = script.parent / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source, newline="\n")


@pytest.mark.usefixtures("nested")
def test_imports_are_followed_across_folders_and_lines():
    html = f'<script type="module" src="{assets.asset("js/pages/home.js")}"></script>'
    assert assets.imported_by(html) == ["pages/home.js", "lib/store.js", "pages/parts/store.js"]


def test_debugging_serves_an_edited_file_at_a_new_address(script):
    app = create_app()
    app.debug = True
    before = path("js/main.js")
    script.write_text("two")
    stale = app.test_client().get(before)
    assert (stale.text, stale.cache_control.no_store) == ("two", True)
    assert path("js/main.js") != before


@pytest.mark.parametrize("name", ["missing.js", "../requirements.txt", "js"])
def test_nothing_else_is_served(client, name):
    assert client.get(f"/static/any/{name}").status_code == 404
