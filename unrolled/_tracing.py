"""`trace`, by way of the route that it is named after."""

import json
from http import HTTPStatus
from typing import Any

import msgspec

from unrolled._inputs import plain, understood
from unrolled._loading import held
from webapp.api import dispatch
from webapp.errors import Refusal


def traced(source: object, given: object, **fields: object) -> dict[str, Any]:
    model = held(source)
    request = understood(given, model.model)._asdict() | plain(fields)
    return ask("/api/trace", request | {"model": model.key})


def ask(path: str, request: dict[str, Any]) -> dict[str, Any]:
    """A route's reply, with the checks and the words that a request over HTTP gets."""
    try:
        body = json.dumps(request, allow_nan=False).encode()
    except ValueError:
        raise Refusal("A number is NaN or infinite. Give finite numbers only.") from None
    except TypeError as error:
        raise Refusal(f"Only text, numbers, lists and arrays can be run. {error}.") from None
    status, answer = dispatch(path, body)
    reply: dict[str, Any] = msgspec.json.decode(answer)
    if status != HTTPStatus.OK:
        raise Refusal(reply["error"])
    return reply
