"""The state of each feed that some process polls."""

import time

from sqlalchemy import Column, Double, Integer, Table, Text, select

from verifier.model.feeds import FeedState
from verifier.store.items import Visibility
from verifier.store.schema import items, metadata
from verifier.store.table import Gateway

_FORGOTTEN_AFTER = 86_400

feeds = Table(
    "feeds",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("answered", Double),
    Column("changed", Double),
    Column("due", Double, nullable=False),
    Column("failures", Integer, nullable=False),
    Column("cause", Text, nullable=False),
)


class Feeds(Gateway):
    def save(self, state: FeedState) -> None:
        """A process that has just started does not know when the feed last answered."""
        self._upsert(feeds, [{k: v for k, v in state._asdict().items() if v is not None}])

    def polled(self) -> list[FeedState]:
        """The failing first. One that nobody has asked for a day was taken off the list."""
        query = select(feeds).where(feeds.c.due > time.time() - _FORGOTTEN_AFTER)
        rows = self._connection.execute(query.order_by(feeds.c.failures.desc(), feeds.c.name))
        return list(map(FeedState._make, rows))

    def on_show(self, prefix: str) -> dict[str, float | None]:
        """The ids that begin so, each with when it was last updated."""
        query = select(items.c.id, items.c.updated).where(
            items.c.id.startswith(prefix, autoescape=True), items.c.visibility == Visibility.LIVE
        )
        return {row.id: row.updated for row in self._connection.execute(query)}
