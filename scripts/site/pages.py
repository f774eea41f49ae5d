"""The site's pages and assets: the server's own, asked for once and written out."""

import json
from html import escape
from pathlib import Path
from typing import Any, get_args

import msgspec

from scripts.site.files import fingerprint, named, packed, put
from webapp import create_app
from webapp.explain.recipe import Page, Recipe, StoryboardRequest, Viewport
from webapp.explain.storyboard import storyboard
from webapp.static_files import ROOT, load_bundle
from webapp.web import CONTENT_SECURITY_POLICY
from webapp.web.pages import LAPTOP_STAGE, OPENING, PHONE_STAGE

PLOTLY = ROOT / "node_modules" / "plotly.js-cartesian-dist-min" / "plotly-cartesian.min.js"
NOT_PAGES = ("/healthz", "/static/")
# Until Python is there, the opening plays from the one of these that fits the stage best.
RECORDED_STAGES = (LAPTOP_STAGE, Viewport(1400, 400), Viewport(720, 600), PHONE_STAGE)
# A host serves /compare as a folder, in which the page's relative addresses would be wrong.
FORWARDING = """<!doctype html>
<meta charset="utf-8">
<title>Unrolled</title>
<script>location.replace("../{name}.html" + location.search + location.hash);</script>
"""


def write(site: Path, python: dict[str, Any]) -> None:
    """`python` is the worker's list of what to load."""
    bundle = load_bundle()
    files = bundle.files | {"plotly.min.js": PLOTLY.read_bytes()}
    assets = f"static/{fingerprint(b''.join(files.values()))}"
    for name, content in files.items():
        put(site, f"{assets}/{name}", content)
    plan = named(site, "plan.json", json.dumps(python).encode())
    app = create_app()
    paths = [rule.rule for rule in app.url_map.iter_rules() if "GET" in (rule.methods or ())]
    for path in (path for path in paths if not path.startswith(NOT_PAGES)):
        name = path.strip("/")
        html = app.test_client().get(path).text.replace(f"static/{bundle.version}", assets)
        head = _head(assets, plan, _recording(site, name or "recurrent"))
        put(site, f"{name or 'index'}.html", html.replace("<title>", f"{head}<title>", 1).encode())
        if name:
            put(site, f"{name}/index.html", FORWARDING.format(name=name).encode())


def _head(assets: str, plan: str, recording: str) -> str:
    """What makes a page one of the site: the policy that a server would send, and its Python."""
    policy = escape(CONTENT_SECURITY_POLICY)
    return (
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f'  <meta name="python" content="{plan}" data-recording="{recording}">\n'
        f'  <script type="module" src="./{assets}/js/site/python.js"></script>\n  '
    )


def _recording(site: Path, page: Any) -> str:
    """The address of every frame of a page's opening, if it has one."""
    if page not in get_args(Page):
        return ""
    asked = StoryboardRequest(page=page, sentence=OPENING)
    outline = storyboard(asked).outline
    beats = list(range(len(outline.seconds) if outline else 0))
    reels = [
        storyboard(msgspec.structs.replace(asked, beats=beats, viewport=stage)).frames
        for stage in RECORDED_STAGES
    ]
    recording = {"recipe": Recipe(page=page, sentence=OPENING), "outline": outline, "reels": reels}
    return packed(site, f"opening-{page}", msgspec.json.encode(recording)).url
