"""Files to hand out, and the pages that show a run outside the app: slides and the embed."""

import gzip
from base64 import b64encode

import msgspec
from flask import Blueprint, Response, render_template, request

from webapp.explain.recipe import Recipe
from webapp.explain.stories import build_story, model_of
from webapp.exports import frames
from webapp.exports.table import as_csv
from webapp.static_files import import_map, load_bundle, script_url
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
    return reply({"text": as_csv(build_story(recipe, model_of(recipe).model))})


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
        plotly=script_url(files["plotly.min.js"]),
        imports=import_map("pages/replay.js"),
    )
    return reply({"text": page})
