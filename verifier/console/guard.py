"""Turns away foreign hosts, forged requests and outsize bodies before any route sees them."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from verifier.console.rights import SAFE_METHODS
from verifier.console.settings import ConsoleSettings, is_loopback

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline'; "
    "img-src 'self' http: https:; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Guard:
    def __init__(self, app: ASGIApp, settings: ConsoleSettings) -> None:
        self._app = app
        self._settings = settings
        self._names = {name.lower() for name in (settings.host, *settings.allowed_hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # A kept copy of a page would outlive a withdrawal.
                is_static = scope["path"].startswith("/static/")
                headers["Cache-Control"] = "no-cache" if is_static else "no-store"
            await send(message)

        try:
            self._check(scope, Headers(scope=scope))
        except HTTPException as refusal:
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code)
            await answer(scope, receive, send_with_headers)
        else:
            await self._app(scope, self._limited(receive), send_with_headers)

    def _check(self, scope: Scope, headers: Headers) -> None:
        if not self._is_ours(headers.get("host", "")):
            raise HTTPException(400, "This host name is not in the setting allowed_hosts.")
        if scope["method"] not in SAFE_METHODS and _is_cross_site(headers):
            raise HTTPException(403, "A request from another site may not change anything.")
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            raise HTTPException(400, "An address may not hold a NUL character.")
        if (length := headers.get("content-length", "")).isdecimal():
            self._check_size(int(length))

    def _is_ours(self, host: str) -> bool:
        """A name can be rebound to this machine by whoever owns it; a bare address cannot."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            if is_loopback(name) or name in self._names:
                return True
            ip_address(name)
        except ValueError:
            return False
        return bool(self._settings.accounts)

    def _check_size(self, size: int) -> None:
        if size > (limit := self._settings.max_body_bytes):
            raise HTTPException(413, f"A body may hold at most {limit:,} bytes.")

    def _limited(self, receive: Receive) -> Receive:
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        return receive_within_limit


def _is_cross_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and a page cannot make them lie.

    A client that sends neither header is no browser, and carries nobody else's cookie.
    """
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2] != headers.get("host")
