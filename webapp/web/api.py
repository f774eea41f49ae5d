"""The routes that outside programs rely on."""

from flask import Blueprint, Response

from webapp.runs.trace import TraceRequest, trace
from webapp.web.http import read, reply

blueprint = Blueprint("api", __name__)


@blueprint.post("/api/trace")
def post_trace() -> Response:
    return reply(trace(read(TraceRequest)))


@blueprint.get("/healthz")
def health() -> Response:
    return reply({"status": "ok"})
