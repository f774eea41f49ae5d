"""Files to hand out, and the pages that show a run outside the app: slides and the embed."""

import gzip
from base64 import b64encode

import msgspec
from flask import Blueprint, Response, render_template, request

from webapp.explain.recipe import Recipe
from webapp.explain.stories import model_of, tell
from webapp.exports import frames
from webapp.exports.table import as_csv
from webapp.web.assets import IMPORT, load_bundle, modules
from webapp.web.http import read, reply
from webapp.web.pages import OPENING

REPLAY_SHEETS = ("base", "network", "working", "sums", "timeline", "present", "viewer")

blueprint = Blueprint("exports", __name__)


@blueprint.app_context_processor
def _limits() -> dict[str, int]:
    return {
        "most_slides": frames.MOST_SLIDES,
        "most_sentences": frames.MOST_SENTENCES,
        "most_recorded_beats": frames.MOST_RECORDED_BEATS,
    }


@blueprint.get("/embed")
def embed_page() -> str:
    return render_template(
        "embed.html", page=request.args.get("network", "recurrent"), sentence=OPENING
    )


@blueprint.get("/slides")
def slides_page() -> str:
    return render_template(
        "slides/page.html", page=request.args.get("network", "recurrent"), sentence=OPENING
    )


@blueprint.post("/api/export/svg")
def picture() -> Response:
    return reply({"text": frames.still(read(frames.StillRequest))})


@blueprint.post("/api/export/csv")
def table() -> Response:
    recipe = read(Recipe)
    return reply({"text": as_csv(tell(recipe, model_of(recipe).model))})


@blueprint.post("/api/export/slides")
def deck() -> Response:
    context = frames.slides(read(frames.SlidesRequest))
    return reply({"text": render_template("slides/deck.html", **context)})


@blueprint.post("/api/export/replay")
def replay() -> Response:
    takes = frames.record(read(frames.RecordingRequest))
    files = load_bundle().files
    page = render_template(
        "replay.html",
        takes=takes,
        recording=b64encode(gzip.compress(msgspec.json.encode(takes), 6, mtime=0)).decode(),
        styles="\n".join(files[f"css/{sheet}.css"].decode() for sheet in REPLAY_SHEETS),
        plotly=_script_url(files["plotly.min.js"]),
        imports=_import_map(files, "replay-page.js"),
    )
    return reply({"text": page})


def _import_map(files: dict[str, bytes], entry: str) -> dict[str, str]:
    """A module and all that it imports. A data: URL has no neighbours, so they go by bare names."""
    sources = {name: files[f"js/{name}"].decode() for name in modules(entry)}
    return {
        name: _script_url(IMPORT.sub(r'\1\2";', source).encode())
        for name, source in sources.items()
    }


def _script_url(source: bytes) -> str:
    return f"data:text/javascript;charset=utf-8;base64,{b64encode(source).decode()}"
