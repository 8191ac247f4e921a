"""Answers are msgspec structs, which FastAPI neither encodes nor describes by itself."""

from typing import Any

import msgspec
from fastapi import FastAPI, Response

_REFERENCE = "#/components/schemas/{name}"
_described: list[type] = []


class Failure(msgspec.Struct):
    detail: str


def answer(body: msgspec.Struct, status: int = 200) -> Response:
    return Response(msgspec.json.encode(body), status, media_type="application/json")


def described(body: type, description: str) -> dict[str, Any]:
    """An entry for a route's `responses`."""
    _described.append(body)
    schema = {"$ref": _REFERENCE.format(name=body.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}


_FAILURES = {
    400: described(Failure, "The request cannot be met."),
    401: described(Failure, "No valid key."),
    403: described(Failure, "The key lacks the right, or the request came from another site."),
    404: described(Failure, "No such item or story may be shown."),
    413: described(Failure, "The body is too large."),
    422: described(Failure, "The request is malformed."),
    503: described(Failure, "The store does not answer. Try again."),
}


def complete(app: FastAPI) -> None:
    """Add the structs, the key, and the failures that every route shares to the app's schema."""
    generate = app.openapi

    def openapi() -> dict[str, Any]:
        schema = generate()
        components = schema.setdefault("components", {})
        _, structs = msgspec.json.schema_components(_described, ref_template=_REFERENCE)
        components["schemas"] = structs | components.get("schemas", {})
        components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"key": []}]
        for operation in (o for path in schema["paths"].values() for o in path.values()):
            operation["responses"] |= {str(status): body for status, body in _FAILURES.items()}
        return schema

    app.openapi = openapi  # type: ignore[method-assign]
