"""Errors, as JSON for programs and as a page for people."""

import logging
import re
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from verifier.console.filters import address
from verifier.console.rendering import local, redirect, render
from verifier.console.services import Services
from verifier.errors import VerifierError
from verifier.serving.cards import headline
from verifier.serving.items import UnknownItemError
from verifier.store import StoreUnavailableError

_QUOTED = re.compile(r"(?<!\w)'([^'\x00]+)'")
_HEADINGS = {400: "That cannot be done", 404: "Not found", 422: "Something is missing or malformed"}

log = logging.getLogger(__name__)


def handle_failures(app: FastAPI) -> None:
    @app.exception_handler(HTTPException)
    def refused(request: Request, error: HTTPException) -> Response:
        return _failure(request, error.status_code, error.detail, error.headers)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        causes = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        return _failure(request, 422, "; ".join(causes))

    @app.exception_handler(VerifierError)
    def failed(request: Request, error: VerifierError) -> Response:
        if isinstance(error, StoreUnavailableError):
            log.error("%s", error)
            return _failure(request, 503, "The store does not answer.", {"Retry-After": "5"})
        return _failure(request, 404 if isinstance(error, UnknownItemError) else 400, str(error))


def _failure(
    request: Request, status: int, detail: str, headers: Mapping[str, str] | None = None
) -> Response:
    detail = detail.encode(errors="replace").decode()
    path = request.scope["path"]
    if path.startswith(("/api/", "/metrics", "/healthz")):
        return JSONResponse({"detail": detail}, status, headers)
    came_from, own = request.headers.get("referer", ""), str(request.base_url)
    # Behind a proxy that ends TLS, the schemes differ.
    came_from, own = (url.partition("://")[2] for url in (came_from, own))
    back = came_from[len(own) - 1 :] if came_from.startswith(own) else None
    if status == 401 and request.method == "GET":
        return redirect(address("/sign-in", back=f"{path}?{request.url.query}".rstrip("?")))
    if status == 401:
        return redirect(address("/sign-in", back=back, unsaved="true"))
    if status == 400:
        detail = _with_headlines(request.app.state.services, detail)
    heading = _HEADINGS.get(status, HTTPStatus(status).phrase)
    page = render(
        request, "error.html", status, heading=heading, detail=detail, back=back and local(back)
    )
    page.headers.update(headers or {})
    return page


def _with_headlines(services: Services, detail: str) -> str:
    """Messages name an item by its id, which tells an editor nothing."""
    items = services.live_items(_QUOTED.findall(detail))
    return _QUOTED.sub(
        lambda id: f"“{headline(items[id[1]], 90)}”" if id[1] in items else id[0], detail
    )
