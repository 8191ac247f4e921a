"""The portal's HTTP API."""

from fastapi import FastAPI

from verifier.console.api import reading, sending, verdicts
from verifier.console.api.openapi import complete

DESCRIPTION = """Send items, fill related boxes, read stories and decisions, and follow the log.

Once accounts are set up, every call carries a key as `Authorization: Bearer KEY`."""


def mount(app: FastAPI) -> None:
    for module in (sending, reading, verdicts):
        app.include_router(module.router, prefix="/api")
    complete(app)
