"""Feeds fetched over HTTP, once or for as long as the operator follows them.

Only the operator's addresses are requested, and wherever their servers redirect. Any part of an
address but its host may be a secret, so messages name a feed by its number and its host.
"""

import asyncio
import hashlib
import logging
import queue
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import replace
from typing import Protocol

import httpx2

from verifier.backoff import asked_pause, backoff
from verifier.errors import VerifierError
from verifier.readers.formats import read_message
from verifier.readers.identity import digest
from verifier.readers.lines import MAX_DOCUMENT
from verifier.readers.outcome import Feed, Outcome, Record, Refusal

TIMEOUT = 30.0  # seconds for a whole fetch, however steadily the bytes trickle in
MAX_BYTES = MAX_DOCUMENT
MAX_REDIRECTS = 5
MAX_PAUSE = 3600.0
_IDLE_TICK = 1.0
_FETCHES_AT_ONCE = 16
_HEADERS = {"User-Agent": "news-relevance-verifier", "Accept-Encoding": "gzip"}

# The client logs every address, and its transport every redirect. Only ours are held back.
_fetching = ContextVar("fetching", default=False)
for _name in ("httpx2", "httpcore2.http11", "httpcore2.proxy"):
    logging.getLogger(_name).addFilter(lambda _: not _fetching.get())


class Source(Protocol):
    def fetch(self) -> list[Outcome]: ...

    def pause(self, interval: float) -> float: ...


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def check_addresses(urls: Sequence[str]) -> None:
    _feeds(urls)


def fetch_once(urls: Sequence[str]) -> Iterator[Outcome]:
    """What the feeds hold now, in the order given. A feed that fails is one Refusal."""
    return _fetch_all(_feeds(urls))


def follow(
    urls: Sequence[str], *, interval: float, stop: threading.Event, folders: Sequence[Source] = ()
) -> Iterator[list[Outcome]]:
    """A list for each fetch that brought a change or failed, and an empty one each idle second."""
    return _follow([*_feeds(urls), *folders], interval, stop)


class _FetchError(Exception):
    """A cause that holds no part of the address."""


class _Poller:
    """One address, and what its last fetch taught."""

    def __init__(self, url: httpx2.URL, number: int) -> None:
        self._url = url
        self._origin = f"feed {number} ({url.netloc.decode()})"
        self._conditions: dict[bytes, bytes] = {}
        self._checksum = b""
        self._failures = 0
        self._retry_after = 0.0

    def fetch(self) -> list[Outcome]:
        """The feed's entries, or nothing if it is as it was."""
        self._retry_after = 0.0
        try:
            body = asyncio.run(self._download())
        except (_FetchError, httpx2.HTTPError, httpx2.InvalidURL, OSError, ValueError) as error:
            self._failures += 1
            return [Refusal(self._origin, _cause(error))]
        self._failures = 0
        if body is None or (checksum := hashlib.sha256(body).digest()) == self._checksum:
            return []
        self._checksum = checksum
        feed = Feed(digest(str(self._url)), self._url.netloc.decode().removeprefix("www."))
        return [
            replace(each, feed=feed) if isinstance(each, Record) and each.feed else each
            for each in read_message(body, self._origin)
        ]

    def pause(self, interval: float) -> float:
        """Seconds until the next fetch: doubled by each failure, and as long as the server asks."""
        return backoff(self._failures, interval, MAX_PAUSE, self._retry_after)

    async def _download(self) -> bytes | None:
        _fetching.set(True)
        async with (
            asyncio.timeout(TIMEOUT),
            httpx2.AsyncClient(headers=_HEADERS, timeout=None) as client,
        ):
            request = client.build_request("GET", self._url, headers=self._conditions)
            # Followed here, as the client would read a redirect's body with no cap.
            for _ in range(MAX_REDIRECTS + 1):
                response = await client.send(request, stream=True)
                try:
                    if response.next_request is None:
                        return await self._body(response)
                    request = response.next_request
                finally:
                    await response.aclose()
        raise _FetchError(f"it redirects more than {MAX_REDIRECTS} times")

    async def _body(self, response: httpx2.Response) -> bytes | None:
        if response.status_code == httpx2.codes.NOT_MODIFIED:
            return None
        if not response.is_success:
            self._retry_after = asked_pause(response.headers)
            phrase = httpx2.codes.get_reason_phrase(response.status_code)
            raise _FetchError(f"the server answered {response.status_code} {phrase}".strip())
        body = bytearray()
        async for chunk in response.aiter_bytes():
            body += chunk
            if len(body) > MAX_BYTES:
                raise _FetchError(f"it is larger than the limit of {MAX_BYTES:,} bytes")
        asks = {b"etag": b"If-None-Match", b"last-modified": b"If-Modified-Since"}
        sent = ((name.lower(), value) for name, value in response.headers.raw)
        self._conditions = {asks[name]: value for name, value in sent if name in asks}
        return bytes(body)


def _cause(error: Exception) -> str:
    """Never a library's own message, which may quote the address."""
    if isinstance(error, _FetchError):
        return str(error)
    if isinstance(error, TimeoutError):
        return f"no complete answer within {TIMEOUT:g} seconds"
    if isinstance(error, httpx2.ConnectError):
        untrusted = "CERTIFICATE" in str(error).upper()
        return "its certificate is not trusted" if untrusted else "the server cannot be reached"
    return f"the answer could not be read ({type(error).__name__})"


def _feeds(urls: Sequence[str]) -> list[_Poller]:
    return [_Poller(_parsed(url, number), number) for number, url in enumerate(urls, 1)]


def _parsed(url: str, number: int) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, ValueError):
        parsed = httpx2.URL(url)
        if is_url(url) and parsed.host and (parsed.port or 0) < 2**16:
            return parsed
    raise VerifierError(f"the address of feed {number} is not a valid http:// or https:// URL")


def _fetch_all(feeds: list[_Poller]) -> Iterator[Outcome]:
    with ThreadPoolExecutor(_FETCHES_AT_ONCE) as pool:
        for outcomes in pool.map(_Poller.fetch, feeds):
            yield from outcomes


# What a feed's thread hands over, and the event that tells it that this was taken.
_Delivery = tuple[list[Outcome] | Exception, threading.Event]


def _follow(feeds: list[Source], interval: float, stop: threading.Event) -> Iterator[list[Outcome]]:
    deliveries: queue.SimpleQueue[_Delivery] = queue.SimpleQueue()
    done = threading.Event()
    for feed in feeds:
        threading.Thread(target=_poll, args=(feed, interval, deliveries, done), daemon=True).start()
    try:
        while not stop.is_set():
            try:
                news, taken = deliveries.get(timeout=_IDLE_TICK)
            except queue.Empty:
                yield []
                continue
            taken.set()
            if isinstance(news, Exception):
                raise news
            yield news
    finally:
        done.set()


def _poll(
    feed: Source, interval: float, deliveries: queue.SimpleQueue[_Delivery], done: threading.Event
) -> None:
    while not done.is_set():
        news: list[Outcome] | Exception
        try:
            news = feed.fetch()
        except Exception as error:  # a fault of ours must surface, not end this feed in silence
            news = error
        if news:
            taken = threading.Event()
            deliveries.put((news, taken))
            # Waiting keeps fetches from piling up behind a slow consumer.
            while not (taken.wait(_IDLE_TICK) or done.is_set()):
                pass
        done.wait(feed.pause(interval))
