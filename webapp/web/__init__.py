"""The Flask application: the pages, their assets, and the table of routes over HTTP."""

from functools import partial

from flask import Flask, Response, request
from flask_compress import Compress
from jinja2 import Environment

from webapp.api import ROUTES
from webapp.templating import ENVIRONMENT
from webapp.web import assets, compare_page, endpoints, errors, pages, practice_pages, train_page

# Plotly needs inline styles, and data: and blob: images. Any site may frame the pages.
CONTENT_SECURITY_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'"
)
# Pages and JSON are made afresh each time, so they get the cheapest gzip.
COMPRESSION = {
    "COMPRESS_ALGORITHM": "gzip",
    "COMPRESS_LEVEL": 1,
    "COMPRESS_MIMETYPES": ["application/json", "text/html"],
    # A reply smaller than this fits in one packet already.
    "COMPRESS_MIN_SIZE": 1400,
    # No reply carries an ETag or a date to compare.
    "COMPRESS_EVALUATE_CONDITIONAL_REQUEST": False,
    # `_compress` chooses the replies.
    "COMPRESS_REGISTER": False,
}


class _App(Flask):
    def create_jinja_environment(self) -> Environment:  # type: ignore[override]
        """The environment that the routes use. Flask keeps its `auto_reload` equal to `debug`."""
        ENVIRONMENT.auto_reload = self.debug
        return ENVIRONMENT


def create_app() -> Flask:
    app = _App(__name__, static_folder=None)
    app.config.update(COMPRESSION)
    app.after_request(partial(_compress, Compress(app)))
    app.after_request(_secure)
    for module in (assets, endpoints, errors, pages, compare_page, practice_pages, train_page):
        app.register_blueprint(module.blueprint)
    # A server imports every route at the start: its workers share them, and no visitor waits.
    for route in ROUTES.values():
        _ = route.signature
    return app


def _compress(compress: Compress, response: Response) -> Response:
    route = ROUTES.get(request.path)
    if route and not route.worth_compressing:
        return response
    return compress.after_request(response)


def _secure(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
