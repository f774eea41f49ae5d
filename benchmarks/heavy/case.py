"""A request to measure, and the replies from which later ones are made."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any, NamedTuple

import msgspec

from webapp.api import dispatch

Json = dict[str, Any]


class Case(NamedTuple):
    """`route` is relative to `/api/`. A refusal is an error, unless it `may_be_refused`."""

    route: str
    name: str
    body: bytes
    may_be_refused: bool


def case(route: str, name: str, request: Mapping[str, Any], *, refused: bool = False) -> Case:
    """Bytes within the request are written as base64."""
    return Case(route, name, msgspec.json.encode(request), refused)


def ask(route: str, request: Mapping[str, Any]) -> Any:
    """A route's reply, unmeasured."""
    status, body = dispatch(f"/api/{route}", msgspec.json.encode(request))
    if status != HTTPStatus.OK:
        raise RuntimeError(f"{route}: {body.decode()}")
    return msgspec.json.decode(body)
