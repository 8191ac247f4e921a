"""Read-only questions that the console and the API ask."""

from typing import NamedTuple

from sqlalchemy import exists, func, select, tuple_

from verifier.store.items import Visibility
from verifier.store.schema import items
from verifier.store.table import Gateway


class Bookmark(NamedTuple):
    """A place in the list of stories: that of a story's newest seed."""

    recency: float
    arrival: int

    def __str__(self) -> str:
        return f"{self.recency:.9f}_{self.arrival}"

    @staticmethod
    def parse(text: str) -> "Bookmark":
        recency, arrival = text.split("_")
        return Bookmark(float(recency), int(arrival))


class Browsing(Gateway):
    def newest_stories(
        self, before: Bookmark | None, limit: int, *, with_lone: bool = True
    ) -> dict[str, Bookmark]:
        """A lone story has one text, in however many copies."""
        peer = items.alias()
        place = tuple_(items.c.recency, items.c.arrival)
        is_newer = tuple_(peer.c.recency, peer.c.arrival) > place
        in_story = exists().where(peer.c.story == items.c.story)
        query = select(items.c.story, items.c.recency, items.c.arrival).where(
            items.c.story != "", ~in_story.where(is_newer)
        )
        if before:
            query = query.where(place < tuple_(*before))
        if not with_lone:
            ours, theirs = (func.coalesce(t.c.copy_of, t.c.id) for t in (items, peer))
            query = query.where(in_story.where(ours != theirs))
        newest_first = query.order_by(items.c.recency.desc(), items.c.arrival.desc()).limit(limit)
        return {story: Bookmark(*rest) for story, *rest in self._connection.execute(newest_first)}

    def arrivals(self, after: int) -> int:
        query = select(func.count()).where(
            items.c.arrival > after, items.c.visibility == Visibility.LIVE
        )
        return self._connection.scalar(query) or 0
