"""Finds the stored items that need another look, though nobody has sent them again."""

import time
from collections.abc import Iterator

from verifier.analysis.analyzer import Analyzer
from verifier.model.profile import Gate
from verifier.requests import Revisit
from verifier.store import Store
from verifier.store.items import Route

_LEFT_OVER_AFTER_SECONDS = 60
_AT_ONCE = 64


class Tending:
    """`head` is the end of the log when the process started."""

    def __init__(self, store: Store, route: Route, head: int) -> None:
        self.backlog: list[str] = []
        self._store = store
        self._route = route
        self._head_at_last_look = head
        self._next_look = time.monotonic()

    def batches(self, analyzer: Analyzer) -> Iterator[list[Revisit]]:
        """Due embargoes and expiries, what others left unjudged, and some of the backlog."""
        with self._store.reading() as session:
            ids = session.items.due(time.time()) if self._route is Route.NEWS else []
            waiting: list[str] = []
            if time.monotonic() >= self._next_look:
                routes = {self._route, Route.UNLISTED}
                ids += session.items.unjudged(self._head_at_last_look, routes)
                waiting = [item.id for item in session.items.gated([Gate.AWAITING_MODEL], routes)]
                self._head_at_last_look = session.log.head()
                self._next_look = time.monotonic() + _LEFT_OVER_AFTER_SECONDS
        if waiting and analyzer.has_multilingual_model():
            self.backlog = waiting
        for start in range(0, len(ids), _AT_ONCE):
            yield list(map(Revisit, ids[start : start + _AT_ONCE]))
        # A long wait for the multilingual model leaves many, which must not hold up the news.
        part, self.backlog = self.backlog[:_AT_ONCE], self.backlog[_AT_ONCE:]
        if part:
            yield [Revisit(key, reread=True) for key in part]
