"""How each polled feed is doing, as a page and as metrics."""

import time
from collections.abc import Iterable
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from verifier.console.rendering import NavEntry, render
from verifier.console.services import Served, Services
from verifier.store import Store, StoreUnavailableError
from verifier.store.feeds import Feeds

NAVIGATION = [NavEntry("Feeds", "/feeds", 40)]

router = APIRouter()


@router.get("/feeds")
def feeds(request: Request, services: Served) -> Response:
    with services.store.reading() as session:
        return render(request, "feeds.html", feeds=session.of(Feeds).polled(), now=time.time())


def collectors(services: Services) -> Iterable[Collector]:
    return [_Gauges(services.store)]


class _Gauges(Collector):
    def __init__(self, store: Store) -> None:
        self._store = store

    def collect(self) -> Iterable[GaugeMetricFamily]:
        failures, answered = (
            GaugeMetricFamily(f"verifier_feed_{name}", meaning, labels=["feed", "id"])
            for name, meaning in (
                ("failures", "Fetches that have failed in a row."),
                ("last_answer_timestamp_seconds", "When it could last be read; 0 if never."),
            )
        )
        with suppress(StoreUnavailableError), self._store.reading() as session:
            for feed in session.of(Feeds).polled():
                failures.add_metric([feed.name, feed.id[:8]], feed.failures)
                answered.add_metric([feed.name, feed.id[:8]], feed.answered or 0)
        return [failures, answered]
