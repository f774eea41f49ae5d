"""Files to hand out: a picture, a table, slides and the offline copy."""

import gzip
from base64 import b64encode

import msgspec

from webapp.explain.recipe import Recipe
from webapp.explain.running import model_of
from webapp.explain.stories import build_story
from webapp.exports import frames
from webapp.exports.table import as_csv
from webapp.static_files import import_map, load_bundle, script_url
from webapp.templating import render

REPLAY_SHEETS = (
    *("base", "network", "player", "working", "sums"),
    *("timeline", "projector", "present", "phone", "viewer"),
)


class Exported(msgspec.Struct):
    """A file's content."""

    text: str


def picture(request: frames.StillRequest) -> Exported:
    return Exported(frames.still(request))


def table(recipe: Recipe) -> Exported:
    return Exported(as_csv(build_story(recipe, model_of(recipe).model)))


def deck(request: frames.SlidesRequest) -> Exported:
    return Exported(render("slides/deck.html", **frames.slides(request)))


def replay(request: frames.RecordingRequest) -> Exported:
    runs = frames.record(request)
    files = load_bundle().files
    page = render(
        "replay.html",
        runs=runs,
        recording=b64encode(gzip.compress(msgspec.json.encode(runs), 6, mtime=0)).decode(),
        styles="\n".join(files[f"css/{sheet}.css"].decode() for sheet in REPLAY_SHEETS),
        plotly=script_url(files["plotly.min.js"]),
        imports=import_map("pages/replay.js"),
    )
    return Exported(page)
