"""An OpenAPI description of every route: `python -m scripts.openapi > openapi.json`."""

from importlib.metadata import version
from typing import Any

import msgspec
from flask import Flask, g

from webapp import create_app
from webapp.runs.trace import Trace
from webapp.web.panels import PANELS

JSON = "application/json"
# Only the public route promises the shape of its reply.
REPLIES = {"/api/trace": Trace}


class Refused(msgspec.Struct):
    """The cause and the cure."""

    error: str


def describe(app: Flask) -> dict[str, Any]:
    """Each route is called with no body, to see which type it reads."""
    routes = {
        rule.rule.replace("<name>", name): "post" if "POST" in (rule.methods or ()) else "get"
        for rule in app.url_map.iter_rules()
        for name in PANELS
        if rule.arguments <= {"name"} and "<path:" not in rule.rule
    }
    bodies = {}
    for path in (path for path, method in routes.items() if method == "post"):
        with app.test_client() as client:
            client.post(path)
            if "request_type" in g:
                bodies[path] = g.request_type
    types = [Refused, *REPLIES.values(), *bodies.values()]
    schemas, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    content = {kind: {JSON: {"schema": each}} for kind, each in zip(types, schemas, strict=True)}
    paths = {}
    for path, method in routes.items():
        done = {"content": content[REPLIES[path]]} if path in REPLIES else {}
        refused = {"content": content[Refused]} if method == "post" else {}
        responses = {
            "200": {"description": "Done", **done},
            "4XX": {"description": "Refused", **refused},
        }
        operation: dict[str, Any] = {"responses": responses}
        if path in bodies:
            operation["requestBody"] = {"required": True, "content": content[bodies[path]]}
        paths[path] = {method: operation}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Unrolled", "version": version("unrolled")},
        "paths": paths,
        "components": {"schemas": components},
    }


if __name__ == "__main__":
    print(msgspec.json.format(msgspec.json.encode(describe(create_app())).decode()))
