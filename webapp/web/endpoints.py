"""The table of routes over HTTP, and the health check."""

import re
from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from io import BytesIO
from itertools import islice
from threading import Lock

from flask import Blueprint, Response, current_app, request

from webapp import limits
from webapp.api import ROUTES, Reply, dispatch
from webapp.errors import Refusal
from webapp.hosts import is_local
from webapp.launch import Launch
from webapp.limits import MEGABYTE
from webapp.models.packing import size_unpacked

DISCARD_MEGABYTES = 64
MOST_READ_BYTES = limits.PACKED_REQUEST_BYTES + DISCARD_MEGABYTES * MEGABYTE
PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")

blueprint = Blueprint("endpoints", __name__)
# A worker holds only one large request in memory at a time.
_large_request = Lock()


def as_response(reply: Reply) -> Response:
    return Response(reply.body, reply.status, mimetype="application/json")


@blueprint.get("/healthz")
def health() -> Response:
    return as_response(Reply(HTTPStatus.OK, b'{"status":"ok"}'))


def _answer(path: str) -> Response:
    launch, parts = _launch() if ROUTES[path].needs_launch else None, iter(_read_part, b"")
    body = _body(b"", parts, limits.REQUEST_BYTES)
    if size_unpacked(body) <= limits.REQUEST_BYTES < len(body):
        with _large_request:
            reply = dispatch(path, _body(body, parts, limits.PACKED_REQUEST_BYTES), launch)
    else:
        reply = dispatch(path, body, launch)
    # Most clients listen only once they have finished sending, so let them finish, within reason.
    for _ in islice(parts, DISCARD_MEGABYTES):
        pass
    return as_response(reply)


def _launch() -> Launch:
    # Run by gunicorn alone, the app learns where it listens from the request.
    config, environ = current_app.config, request.environ
    return Launch(
        host=str(config.get("HOST", environ["SERVER_NAME"])),
        port=str(config.get("PORT", environ["SERVER_PORT"])),
        options=config.get("OPTIONS", ()),
        at_hand=_is_at_hand(),
    )


def _is_at_hand() -> bool:
    """A proxy's requests are local too, but they name another host or say whose they are."""
    if any(name in request.headers for name in PROXY_HEADERS):
        return False
    # A bare `proxy_pass` in nginx does neither, but no browser speaks as it does.
    if request.environ["SERVER_PROTOCOL"] == "HTTP/1.0":
        return False
    named = re.sub(r":\d+$", "", request.host).strip("[]")
    return is_local(request.remote_addr or "") and is_local(named)


for _path in ROUTES:
    blueprint.add_url_rule(_path, _path, partial(_answer, _path), methods=["POST"])


def _read_part() -> bytes:
    try:
        return request.stream.read(MEGABYTE)
    except Exception:  # noqa: BLE001 (each server has its own errors for a misframed body)
        raise Refusal("The request broke off before its end. Send it again.") from None


def _body(start: bytes, parts: Iterator[bytes], limit: int) -> bytes:
    """The whole body, or of one that is past a limit, enough to tell."""
    body = BytesIO()
    body.write(start)
    while body.tell() <= limit and (part := next(parts, b"")):
        body.write(part)
    return body.getvalue()
