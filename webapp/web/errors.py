"""What is answered and logged when a request is refused, leads nowhere or meets a bug."""

import logging
import traceback
from http import HTTPStatus

import msgspec
from flask import Blueprint, Response, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, NotFound

from webapp.api import Refused, Reply, refuse
from webapp.errors import Refusal
from webapp.web.endpoints import as_response

# No person reads what these answer.
FOR_PROGRAMS = ("/api/", "/static/")

blueprint = Blueprint("errors", __name__)


def _error(message: str, status: int) -> Response:
    return as_response(Reply(status, msgspec.json.encode(Refused(message))))


@blueprint.app_errorhandler(Refusal)
def _refuse(refusal: Refusal) -> Response:
    return as_response(refuse(refusal))


@blueprint.app_errorhandler(HTTPException)
def _reject(error: HTTPException) -> Response:
    """An HTTP error as JSON."""
    response = _error(error.description or error.name, error.code or HTTPStatus.BAD_REQUEST)
    response.headers.extend(pair for pair in error.get_headers() if pair[0] != "Content-Type")
    return response


@blueprint.app_errorhandler(NotFound)
def _not_found(error: NotFound) -> ResponseReturnValue:
    """Links in the reply are relative, as the app may stand under a path prefix."""
    if request.path.startswith(FOR_PROGRAMS) or request.method not in {"GET", "HEAD"}:
        return _reject(error)
    home = "../" * (request.path.count("/") - 1) or "./"
    page = request.path.strip("/")
    if any(rule.rule == f"/{page}" for rule in current_app.url_map.iter_rules()):
        # Served here, a page would look for its scripts one folder too deep.
        query = request.query_string.decode("latin-1")
        return redirect(f"{home}{page}?{query}" if query else home + page)
    return render_template("not-found.html", home=home), HTTPStatus.NOT_FOUND


@blueprint.app_errorhandler(Exception)
def _report_bug(error: Exception) -> Response:
    if current_app.debug or current_app.testing:
        raise error
    # Where it happened, but not the exception's message, which may quote the sentence.
    frames = "".join(traceback.format_tb(error.__traceback__))
    current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
    message = "Unrolled hit a bug of its own. Please report what you typed."
    return _error(message, HTTPStatus.INTERNAL_SERVER_ERROR)


def _without_the_request(record: logging.LogRecord) -> bool:
    """Gunicorn quotes what it cannot parse, which may be a sentence whose length was misstated."""
    if str(record.msg).startswith("Invalid request from"):
        record.msg, record.args = "Invalid request", ()
    return True


logging.getLogger("gunicorn.error").addFilter(_without_the_request)
