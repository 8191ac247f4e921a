"""Polls addresses and watches folders for a store, which remembers how far each has come."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from verifier.lifecycle.editions import edition_of
from verifier.model.feeds import FeedState
from verifier.readers import Outcome, polling
from verifier.readers.hot_folders import HotFolder
from verifier.store import Store, StoreUnavailableError
from verifier.store.feeds import Feeds


def fetch_once(store: Store, urls: Sequence[str]) -> Iterator[Outcome]:
    return polling.fetch_once(urls, partial(_on_show, store))


def follow(
    store: Store, sources: Sequence[str], interval: float, stop: threading.Event
) -> Iterator[list[Outcome]]:
    """Each source is an address or a folder."""
    urls = list(filter(polling.is_url, sources))
    folders = [HotFolder(Path(s), partial(edition_of, store)) for s in sources if s not in urls]
    stored, report = partial(_on_show, store), partial(_report, store)
    return polling.follow(
        urls, interval=interval, stop=stop, folders=folders, stored=stored, report=report
    )


def _on_show(store: Store, prefix: str) -> dict[str, float | None]:
    with store.reading() as session:
        return session.of(Feeds).on_show(prefix)


def _report(store: Store, state: FeedState) -> None:
    with suppress(StoreUnavailableError), store.bookkeeping() as session:
        session.of(Feeds).save(state)
