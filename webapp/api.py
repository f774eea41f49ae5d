"""Every route of the API in one table, and `dispatch`, from a request's bytes to its reply's.

Nothing here needs a web server. A route's module is imported when the route is first used, so a
host that only draws storyboards never loads the file readers, the templates or the QR codes.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from pkgutil import resolve_name
from typing import Any, NamedTuple, get_type_hints

import msgspec

from webapp import limits
from webapp.bidi import quotations_isolated
from webapp.errors import Refusal
from webapp.launch import Launch
from webapp.limits import MEGABYTE
from webapp.models.packing import size_unpacked
from webapp.panels import PANELS
from webapp.validation import explained


class Signature(NamedTuple):
    """What a route reads, runs and answers. `request` is None if it reads no body."""

    request: Any
    function: Callable[..., object]
    reply: Any


@dataclass(frozen=True)
class Route:
    """A function, named as `module:function`, whose first parameter is the request."""

    target: str
    # What the function is given after the request.
    arguments: tuple[str, ...] = ()
    # Whether it is given, last, how the server was started.
    needs_launch: bool = False
    worth_compressing: bool = True

    @cached_property
    def signature(self) -> Signature:
        """The function, imported now, and the types in its annotations."""
        function = resolve_name(self.target)
        parameters = get_type_hints(function, include_extras=True)
        reply = parameters.pop("return")
        return Signature(next(iter(parameters.values()), None), function, reply)


# Outside programs rely on /api/trace. The others serve the pages, and may change with any release.
ROUTES = {
    "/api/trace": Route("webapp.runs.trace:trace"),
    "/api/storyboard": Route("webapp.explain.storyboard:storyboard"),
    "/api/hold": Route("webapp.models.held:hold"),
    "/api/update": Route("webapp.customise.routes:descend"),
    "/api/typed/weight": Route("webapp.customise.typed:weight"),
    "/api/typed/rows": Route("webapp.customise.typed:rows"),
    "/api/customise/settings": Route("webapp.customise.changes:settings"),
    "/api/customise/design": Route("webapp.customise.changes:redesign"),
    "/api/customise/paste": Route("webapp.customise.changes:paste"),
    "/api/customise/save": Route("webapp.customise.routes:save"),
    "/api/customise/open": Route("webapp.customise.opening:opened", worth_compressing=False),
    **{f"/api/panel/{name}": Route("webapp.panels.routes:fill", (name,)) for name in PANELS},
    "/api/compare": Route("webapp.compare.sentences:compare"),
    "/api/compare/cells": Route("webapp.compare.cells:compare_cells"),
    "/api/memory/flow": Route("webapp.memory.flow_view:flow"),
    "/api/memory/race": Route("webapp.memory.race_view:run_race", worth_compressing=False),
    "/api/share": Route("webapp.exports.share:share", needs_launch=True),
    "/api/export/svg": Route("webapp.exports.sheets:still"),
    "/api/export/csv": Route("webapp.exports.table:as_csv"),
    "/api/export/slides": Route("webapp.exports.sheets:slides"),
    "/api/export/replay/outlines": Route("webapp.exports.recording:outlines"),
    "/api/export/replay/shell": Route("webapp.exports.recording:shell"),
    "/api/export/replay/shots": Route("webapp.exports.recording:shots"),
    "/api/lessons": Route("webapp.lessons.steps:entries"),
    "/api/lesson": Route("webapp.lessons.routes:run_lesson"),
    "/api/practice/question": Route("webapp.practice.routes:ask"),
    "/api/practice/check": Route("webapp.practice.routes:check"),
    "/api/practice/worksheet": Route("webapp.practice.routes:worksheet"),
    "/api/train/read": Route("webapp.training.data_routes:read_rows"),
    "/api/train/cells": Route("webapp.training.data_routes:read_cells", worth_compressing=False),
    "/api/train/count": Route("webapp.training.data_routes:count_words"),
    "/api/train/encode": Route("webapp.training.data_routes:encode_words"),
    # Packed weights hardly shrink, and gzip would take longer than the training.
    "/api/train/start": Route("webapp.training.routes:start_run", worth_compressing=False),
    "/api/train/advance": Route("webapp.training.routes:advance_run", worth_compressing=False),
    "/api/train/finish": Route("webapp.training.routes:finish_run"),
    "/api/train/result": Route("webapp.training.result:judge"),
    "/api/train/written": Route("webapp.training.writing_result:judge_on_page"),
    "/api/train/suited": Route("webapp.training.suited:suited"),
}


class Refused(msgspec.Struct):
    """The cause and the cure."""

    error: str


class Reply(NamedTuple):
    """An HTTP status, and JSON."""

    status: int
    body: bytes


def dispatch(path: str, body: bytes, launch: Launch | None = None) -> Reply:
    """Answer a request. A refusal is a reply; any other exception is a bug, and is raised."""
    try:
        result = _call(path, body, launch or Launch())
    except Refusal as refusal:
        return refuse(refusal)
    return Reply(HTTPStatus.OK, msgspec.json.encode(result))


def refuse(refusal: Refusal) -> Reply:
    return Reply(refusal.status, msgspec.json.encode(Refused(quotations_isolated(str(refusal)))))


def _call(path: str, body: bytes, launch: Launch) -> object:
    if path not in ROUTES:
        raise Refusal("There is no such route. Check its spelling.", HTTPStatus.NOT_FOUND)
    route = ROUTES[path]
    request_type, function, _ = route.signature
    if request_type is None:
        return function()
    arguments = [_decode(body, request_type), *route.arguments]
    if route.needs_launch:
        arguments.append(launch)
    return function(*arguments)


def _decode(body: bytes, request_type: Any) -> object:
    """The body as a request, or a refusal that says what is wrong with it."""
    if len(body) > limits.PACKED_REQUEST_BYTES or size_unpacked(body) > limits.REQUEST_BYTES:
        raise Refusal(
            f"The request is over the limit of {limits.REQUEST_BYTES // MEGABYTE} MB, or "
            f"{limits.PACKED_REQUEST_BYTES // MEGABYTE} MB with packed weights. "
            "Send a smaller model or less input.",
            HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
        )
    try:
        return msgspec.json.decode(body, type=request_type)
    except msgspec.ValidationError as error:
        raise Refusal(explained(error)) from None
    except msgspec.DecodeError, UnicodeError:
        raise Refusal(
            "The request is not valid JSON. Send a JSON object in UTF-8, "
            "with finite numbers only: JSON has no NaN or Infinity."
        ) from None
    except RecursionError:
        raise Refusal("The request is nested too deeply. Send a flatter JSON object.") from None
