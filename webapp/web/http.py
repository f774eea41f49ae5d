"""What every route shares: reading JSON, writing JSON, errors and security headers."""

import gzip
import logging
import traceback
from http import HTTPStatus
from itertools import islice
from typing import TypeVar

import msgspec
from flask import Blueprint, Response, current_app, g, request
from werkzeug.exceptions import HTTPException

from webapp import limits
from webapp.bidi import quotations_isolated
from webapp.errors import Refusal
from webapp.validation import explained

T = TypeVar("T")

# Plotly needs inline styles, and data: and blob: images. Any site may frame the pages.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
# A reply smaller than this fits in one packet already.
COMPRESS_FROM_BYTES = 1400
MEGABYTE = 1024 * 1024
DISCARD_MEGABYTES = 64

blueprint = Blueprint("http", __name__)


def read(kind: type[T]) -> T:
    """The request's JSON body as a `kind`, or a refusal that says what is wrong with it."""
    g.request_type = kind  # for the OpenAPI description
    try:
        return msgspec.json.decode(_body(), type=kind)
    except msgspec.ValidationError as error:
        raise Refusal(explained(error)) from None
    except (msgspec.DecodeError, UnicodeError):
        raise Refusal(
            "The request is not valid JSON. Send a JSON object in UTF-8, "
            "with finite numbers only: JSON has no NaN or Infinity."
        ) from None
    except RecursionError:
        raise Refusal("The request is nested too deeply. Send a flatter JSON object.") from None


def reply(value: object, status: int = HTTPStatus.OK) -> Response:
    """`value` as JSON."""
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _read_part() -> bytes:
    try:
        return request.stream.read(MEGABYTE)
    except Exception:  # noqa: BLE001 (each server has its own errors for a misframed body)
        raise Refusal("The request broke off before its end. Send it again.") from None


def _body() -> bytes:
    parts, body = iter(_read_part, b""), b""
    while len(body) <= limits.REQUEST_BYTES:
        if not (part := next(parts, b"")):
            return body
        body += part
    # Most clients listen only once they have finished sending, so let them finish, within reason.
    for _ in islice(parts, DISCARD_MEGABYTES):
        pass
    raise Refusal(
        f"The request is over the limit of {limits.REQUEST_BYTES // MEGABYTE} MB. "
        "Send a smaller model or less input.",
        HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    )


def _without_the_request(record: logging.LogRecord) -> bool:
    """Gunicorn quotes what it cannot parse, which may be a sentence whose length was misstated."""
    if str(record.msg).startswith("Invalid request from"):
        record.msg, record.args = "Invalid request", ()
    return True


logging.getLogger("gunicorn.error").addFilter(_without_the_request)


@blueprint.app_errorhandler(Refusal)
def _refuse(refusal: Refusal) -> Response:
    return reply({"error": quotations_isolated(str(refusal))}, refusal.status)


@blueprint.app_errorhandler(HTTPException)
def reject(error: HTTPException) -> Response:
    """An HTTP error as JSON."""
    response = reply({"error": error.description}, error.code or HTTPStatus.BAD_REQUEST)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


@blueprint.app_errorhandler(Exception)
def _report_bug(error: Exception) -> Response:
    if current_app.debug or current_app.testing:
        raise error
    # Where it happened, but not the exception's message, which may quote the sentence.
    frames = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
    message = "Unrolled hit a bug of its own. Please report what you typed."
    return reply({"error": message}, HTTPStatus.INTERNAL_SERVER_ERROR)


@blueprint.after_app_request
def _secure(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response


@blueprint.after_app_request
def _compress(response: Response) -> Response:
    """Pages and JSON are made afresh each time, so they get the cheapest gzip."""
    is_large = (response.content_length or 0) >= COMPRESS_FROM_BYTES
    if is_large and response.mimetype in {"application/json", "text/html"}:
        response.vary.add("Accept-Encoding")
        if request.accept_encodings["gzip"] and not response.content_encoding:
            response.set_data(gzip.compress(response.get_data(), compresslevel=1))
            response.content_encoding = "gzip"
    return response
