"""Errors, as JSON for programs and as a page for people."""

import logging
from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from verifier.console.filters import address
from verifier.console.rendering import redirect, render
from verifier.errors import VerifierError
from verifier.serving.items import UnknownItemError
from verifier.store import StoreUnavailableError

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
    if status == 401:
        wanted = f"{path}?{request.url.query}".rstrip("?") if request.method == "GET" else None
        return redirect(address("/sign-in", back=wanted))
    heading = _HEADINGS.get(status, HTTPStatus(status).phrase)
    came_from, own = request.headers.get("referer", ""), str(request.base_url)
    back = came_from if came_from.startswith(own) else None
    page = render(request, "error.html", status, heading=heading, detail=detail, back=back)
    page.headers.update(headers or {})
    return page
