"""Scripts, styles and fonts: read once, compressed once, cached by browsers for good.

All of them are served from one folder named after a hash of their contents, so a relative
`import` or `url()` finds the right version of its neighbour with no rewriting.
"""

import gzip
import mimetypes
import re
from collections.abc import Callable
from functools import cache, partial
from itertools import product

import brotli
from flask import Blueprint, Response, abort, current_app, request

from webapp.static_files import load_bundle, modules, styles

# Best first. Browsers accept brotli only from HTTPS and localhost, so a classroom gets gzip.
COMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    "br": partial(brotli.compress, quality=6),
    "gzip": partial(gzip.compress, compresslevel=6, mtime=0),
}

# Python's own table: the system's, on Windows, often calls JavaScript plain text.
_TYPES = mimetypes.MimeTypes()
_TYPES.add_type("text/javascript", ".js")
_TYPES.add_type("font/woff2", ".woff2")

blueprint = Blueprint("assets", __name__)
blueprint.add_app_template_global(modules)
blueprint.add_app_template_global(styles)


@cache
def _compressed(content: bytes, encoding: str) -> bytes:
    return COMPRESSORS[encoding](content)


def compress_all() -> None:
    """Do now what the first visitor to each worker would otherwise wait for."""
    for content, encoding in product(load_bundle().files.values(), COMPRESSORS):
        _compressed(content, encoding)


@blueprint.before_app_request
def _reread_when_debugging() -> None:
    if current_app.debug:
        load_bundle.cache_clear()


@blueprint.app_template_global()
def asset(name: str) -> str:
    """A file's URL, relative to the page, so that the app works under any path prefix."""
    bundle = load_bundle()
    if name not in bundle.files:
        raise FileNotFoundError(f"static/{name}")
    return f"./static/{bundle.version}/{name}"


@blueprint.app_template_global()
def imported_by(html: str) -> list[str]:
    """The modules that some HTML runs, directly or through imports."""
    return modules(*re.findall(r'/js/([\w/-]+\.js)"', html))


@blueprint.get("/static/<version>/<path:name>")
def send(version: str, name: str) -> Response:
    bundle = load_bundle()
    if name not in bundle.files:
        abort(404)
    content = bundle.files[name]
    response = Response(content, mimetype=_TYPES.guess_type(name)[0] or "application/octet-stream")
    if encoding := request.accept_encodings.best_match(COMPRESSORS):
        response.set_data(_compressed(content, encoding))
        response.content_encoding = encoding
    response.vary.add("Accept-Encoding")
    # During an upgrade, a page from one version may ask a server that runs another.
    response.headers["Cache-Control"] = (
        "public, max-age=31536000, immutable" if version == bundle.version else "no-store"
    )
    return response
