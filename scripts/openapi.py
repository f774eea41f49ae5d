"""An OpenAPI description of every route: `python -m scripts.openapi > openapi.json`."""

from importlib.metadata import version
from typing import Any

import msgspec
from flask import Flask

from webapp import create_app
from webapp.api import ROUTES, Refused

# Only the public route promises the shape of its reply.
PUBLIC = "/api/trace"


def describe(app: Flask) -> dict[str, Any]:
    """The routes of the table, with their types, and the app's pages."""
    signatures = {path: route.signature for path, route in ROUTES.items()}
    types = [
        Refused,
        signatures[PUBLIC].reply,
        *(signature.request for signature in signatures.values() if signature.request),
    ]
    schemas, components = msgspec.json.schema_components(
        types, ref_template="#/components/schemas/{name}"
    )
    content = {
        kind: {"application/json": {"schema": schema}}
        for kind, schema in zip(types, schemas, strict=True)
    }
    paths: dict[str, Any] = {}
    for path, signature in signatures.items():
        operation: dict[str, Any] = {
            "responses": {
                "200": {"description": "Done"},
                "4XX": {"description": "Refused", "content": content[Refused]},
            }
        }
        if path == PUBLIC:
            operation["responses"]["200"]["content"] = content[signature.reply]
        if signature.request:
            operation["requestBody"] = {"required": True, "content": content[signature.request]}
        paths[path] = {"post": operation}
    for rule in app.url_map.iter_rules():
        if rule.rule not in ROUTES and not rule.arguments:
            responses = {"200": {"description": "Done"}, "4XX": {"description": "Refused"}}
            paths[rule.rule] = {"get": {"responses": responses}}
    description = {
        "openapi": "3.1.0",
        "info": {"title": "Unrolled", "version": version("unrolled")},
        "paths": paths,
        "components": {"schemas": components},
    }
    described: dict[str, Any] = _without_discriminators(description)
    return described


def _without_discriminators(schema: Any) -> Any:
    """OpenAPI allows them only for text, and a model's format is a number."""
    if isinstance(schema, list):
        return [_without_discriminators(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = (key for key in schema if key != "discriminator")
    return {key: _without_discriminators(schema[key]) for key in kept}


if __name__ == "__main__":
    print(msgspec.json.format(msgspec.json.encode(describe(create_app())).decode()))
