"""The portal's HTTP API."""

from fastapi import Depends, FastAPI, HTTPException, Request

from verifier.console.api import reading, sending, syndication, verdicts
from verifier.console.api.openapi import complete

DESCRIPTION = """Send items, fill related boxes, read stories and decisions, and follow the log.

Once accounts are set up, every call carries a key as `Authorization: Bearer KEY`."""


async def no_unknown_parameters(request: Request) -> None:
    """A misspelt filter must not pass for no filter."""
    known = [field.alias for field in request.scope["route"].dependant.query_params]
    if unknown := request.query_params.keys() - known:
        choices = f"Choose from {', '.join(known)}." if known else "This route takes none."
        raise HTTPException(422, f"{min(unknown)[:100]!r} is no query parameter here. {choices}")


def mount(app: FastAPI) -> None:
    for module in (sending, reading, syndication, verdicts):
        app.include_router(
            module.router, prefix="/api", dependencies=[Depends(no_unknown_parameters)]
        )
    complete(app)
