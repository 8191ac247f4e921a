"""Feeds and sites fetched over HTTP, once or for as long as the operator follows them.

Any part of an address but its host may be a secret, so a feed goes by its number and its host.
"""

import queue
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Protocol

import httpx2

from verifier.backoff import backoff, jittered
from verifier.errors import VerifierError
from verifier.model.feeds import FeedState
from verifier.readers.addresses import Address
from verifier.readers.fetching import FetchError
from verifier.readers.identity import digest
from verifier.readers.outcome import Outcome, Refusal
from verifier.readers.sites import Round, Stored

MAX_PAUSE = 3600.0
_IDLE_TICK = 1.0
_FETCHES_AT_ONCE = 16


class Source(Protocol):
    def fetch(self) -> list[Outcome]: ...

    def pause(self, interval: float) -> float: ...


def is_url(text: str) -> bool:
    return text.lower().startswith(("http://", "https://"))


def check_addresses(urls: Sequence[str]) -> None:
    for number, url in enumerate(urls, 1):
        _parsed(url, number)


def fetch_once(urls: Sequence[str], stored: Stored = lambda _: {}) -> Iterator[Outcome]:
    """What the feeds hold now, in the order given. A feed that fails is one Refusal."""
    return _fetch_all(_feeds(urls, stored, lambda _: None))


def follow(
    urls: Sequence[str],
    *,
    interval: float,
    stop: threading.Event,
    folders: Sequence[Source] = (),
    stored: Stored = lambda _: {},
    report: Callable[[FeedState], None] = lambda _: None,
) -> Iterator[list[Outcome]]:
    """A list for each fetch that brought a change or failed, and an empty one each idle second."""
    return _follow([*_feeds(urls, stored, report), *folders], interval, stop)


class _Poller:
    """Takes an address through its rounds, a step at a time."""

    def __init__(
        self, url: httpx2.URL, number: int, stored: Stored, report: Callable[[FeedState], None]
    ) -> None:
        self._state = FeedState(digest(str(url)), f"feed {number} ({url.netloc.decode()})")
        self._address = Address(url, self._state.name, stored)
        self._report = report
        self._round: Round | None = None
        self._wait = 0.0

    @property
    def is_in_a_round(self) -> bool:
        return self._round is not None

    def fetch(self) -> list[Outcome]:
        self._round, self._wait, now = self._round or self._address.round(), 0.0, time.time()
        try:
            step = next(self._round, None)
        except (FetchError, VerifierError) as error:
            self._round, self._wait = None, getattr(error, "retry_after", 0.0)
            self._state = self._state._replace(failures=self._state.failures + 1, cause=str(error))
            return [Refusal(self._state.name, str(error))]
        if step is None:
            self._round = None
            self._state = self._state._replace(failures=0, cause="", answered=now)
        elif isinstance(step, list):
            self._state = self._state._replace(answered=now, changed=now)
            return step
        else:
            self._wait = step
        return []

    def pause(self, interval: float) -> float:
        """Seconds until the next fetch: doubled by each failure, and as long as the server asks."""
        if self.is_in_a_round:
            return self._wait
        pause = backoff(self._state.failures, interval, MAX_PAUSE, self._wait)
        pause = jittered(pause) if self._state.failures else pause
        self._report(self._state._replace(due=time.time() + pause))
        return pause


def _feeds(
    urls: Sequence[str], stored: Stored, report: Callable[[FeedState], None]
) -> list[_Poller]:
    return [_Poller(_parsed(url, n), n, stored, report) for n, url in enumerate(urls, 1)]


def _parsed(url: str, number: int) -> httpx2.URL:
    with suppress(httpx2.InvalidURL, ValueError):
        parsed = httpx2.URL(url)
        if is_url(url) and parsed.host and (parsed.port or 0) < 2**16:
            return parsed
    raise VerifierError(f"the address of feed {number} is not a valid http:// or https:// URL")


def _fetch_all(feeds: list[_Poller]) -> Iterator[Outcome]:
    with ThreadPoolExecutor(_FETCHES_AT_ONCE) as pool:
        for feed, outcomes in zip(feeds, pool.map(_Poller.fetch, feeds), strict=True):
            yield from outcomes
            while feed.is_in_a_round:
                time.sleep(feed.pause(0))
                yield from feed.fetch()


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
