"""Which thread each story is in: as the chain formed it, and as it is served.

Null stands for a story's own thread, which has the story's number.
"""

from collections.abc import Iterable

from sqlalchemy import Column, ColumnElement, bindparam, func, or_, select

from verifier.model.events import first_story, own_thread
from verifier.store.items import IS_ORIGINAL
from verifier.store.schema import items, stories
from verifier.store.stories import Stories
from verifier.store.table import Gateway

_THREADS = select(stories.c.id, stories.c.thread, stories.c.formed_thread)
_OF_A_THREAD = select(stories.c.id).where(
    (stories.c.formed_thread == bindparam("thread"))
    | (stories.c.id == bindparam("first")) & stories.c.formed_thread.is_(None)
)
_LATEST_SEEDS = (
    select(items.c.id)
    .where(items.c.formed.in_(_OF_A_THREAD), items.c.story.is_not(None), IS_ORIGINAL)
    .order_by(items.c.arrival.desc())
    .limit(bindparam("count"))
)


class Threads(Gateway):
    def served(self, ids: Iterable[str]) -> dict[str, str]:
        return self._of(stories.c.thread, ids)

    def all_served(self) -> dict[str, str]:
        """Of the stories that have moved at some time."""
        query = select(stories.c.id, stories.c.thread).where(stories.c.thread.is_not(None))
        return {row.id: row.thread for row in self._connection.execute(query)}

    def formed(self, ids: Iterable[str]) -> dict[str, str]:
        return self._of(stories.c.formed_thread, ids)

    def stories(self, thread: str) -> list[str]:
        """Those that have articles, in the order in which they began."""
        ours = select(stories.c.id).where(is_in_thread(stories.c.thread, thread))
        query = select(items.c.story).where(items.c.story.in_(ours)).group_by(items.c.story)
        return list(
            self._connection.scalars(query.order_by(func.min(items.c.recency), items.c.story))
        )

    def resolve(self, thread: str) -> str | None:
        """The thread that this id stands for now."""
        if self.stories(thread):
            return thread
        story = (
            Stories(self._connection).resolve(first_story(thread)) if thread[:1] == "t" else None
        )
        return story and self.served([story])[story]

    def latest_seeds(self, thread: str, count: int) -> list[str]:
        given = {"thread": thread, "first": first_story(thread), "count": count}
        return list(self._connection.scalars(_LATEST_SEEDS, given))

    def _of(self, column: Column[str], ids: Iterable[str]) -> dict[str, str]:
        rows = self._rows(_THREADS, stories.c.id, ids)
        return {row.id: getattr(row, column.name) or own_thread(row.id) for row in rows}


def is_in_thread(column: Column[str], thread: str) -> ColumnElement[bool]:
    return or_(column == thread, (stories.c.id == first_story(thread)) & column.is_(None))
