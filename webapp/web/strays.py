"""Addresses that lead nowhere. Replies are relative, as the app may stand under a path prefix."""

from http import HTTPStatus

from flask import Blueprint, current_app, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

from webapp.web.http import reject

# No person reads what these answer.
FOR_PROGRAMS = ("/api/", "/static/")

blueprint = Blueprint("strays", __name__)


@blueprint.app_errorhandler(NotFound)
def _not_found(error: NotFound) -> ResponseReturnValue:
    if request.path.startswith(FOR_PROGRAMS) or request.method not in {"GET", "HEAD"}:
        return reject(error)
    home = "../" * (request.path.count("/") - 1) or "./"
    page = request.path.strip("/")
    if any(rule.rule == f"/{page}" for rule in current_app.url_map.iter_rules()):
        # Served here, a page would look for its scripts one folder too deep.
        query = request.query_string.decode("latin-1")
        return redirect(f"{home}{page}?{query}" if query else home + page)
    return render_template("not-found.html", home=home), HTTPStatus.NOT_FOUND
