"""One HTTP request for news, bounded in time, size and redirects.

Any part of an address but its host may be a secret, so no message holds one.
"""

import asyncio
import logging
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from typing import NamedTuple

import httpx2

from verifier.backoff import asked_pause
from verifier.readers.lines import MAX_DOCUMENT

AGENT = "news-relevance-verifier"
TIMEOUT = 30.0  # seconds for a whole fetch, however steadily the bytes trickle in
MAX_BYTES = MAX_DOCUMENT
MAX_REDIRECTS = 5
_HEADERS = {"User-Agent": AGENT, "Accept-Encoding": "gzip"}

# The client logs every address, and its transport every redirect. Only ours are held back.
_fetching = ContextVar("fetching", default=False)
for _name in ("httpx2", "httpcore2.http11", "httpcore2.proxy"):
    logging.getLogger(_name).addFilter(lambda _: not _fetching.get())

MayVisit = Callable[[httpx2.URL], bool]


class FetchError(Exception):
    """A cause that holds no part of the address."""

    def __init__(self, cause: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(cause)
        self.status = status
        self.retry_after = retry_after


class Answer(NamedTuple):
    """`response.url` is where it came from in the end. If it is as it was, it has no body."""

    response: httpx2.Response
    body: bytes

    @property
    def is_unchanged(self) -> bool:
        return self.response.status_code == httpx2.codes.NOT_MODIFIED


def download(
    url: httpx2.URL, conditions: Mapping[bytes, bytes] | None = None, may_visit: MayVisit = bool
) -> Answer:
    try:
        return asyncio.run(_download(url, conditions, may_visit))
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
        raise FetchError(_cause(error)) from None


async def _download(
    url: httpx2.URL, conditions: Mapping[bytes, bytes] | None, may_visit: MayVisit
) -> Answer:
    _fetching.set(True)
    async with (
        asyncio.timeout(TIMEOUT),
        httpx2.AsyncClient(headers=_HEADERS, timeout=None) as client,
    ):
        request = client.build_request("GET", url, headers=conditions)
        # Followed here, as the client would read a redirect's body with no cap.
        for _ in range(MAX_REDIRECTS + 1):
            if not may_visit(request.url):
                raise FetchError("it leads to another host, or to a page that robots.txt bars", 403)
            response = await client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return Answer(response, await _body(response))
                request = response.next_request
            finally:
                await response.aclose()
    raise FetchError(f"it redirects more than {MAX_REDIRECTS} times")


async def _body(response: httpx2.Response) -> bytes:
    if not response.is_success and (status := response.status_code) != httpx2.codes.NOT_MODIFIED:
        cause = f"the server answered {status} {httpx2.codes.get_reason_phrase(status)}".strip()
        raise FetchError(cause, status, asked_pause(response.headers))
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MAX_BYTES:
            raise FetchError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
    return bytes(body)


def _cause(error: Exception) -> str:
    """Never a library's own message, which may quote the address."""
    if isinstance(error, TimeoutError):
        return f"no complete answer within {TIMEOUT:g} seconds"
    if isinstance(error, httpx2.ConnectError):
        untrusted = "CERTIFICATE" in str(error).upper()
        return "its certificate is not trusted" if untrusted else "the server cannot be reached"
    return f"the answer could not be read ({type(error).__name__})"
