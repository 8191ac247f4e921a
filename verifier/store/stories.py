"""Which seeds form which story."""

from collections.abc import Iterable, Iterator, Mapping

from sqlalchemy import bindparam, or_, select

from verifier.store.items import Standing, standings
from verifier.store.schema import items, stories
from verifier.store.table import Gateway


class Stories(Gateway):
    def resolve(self, story: str) -> str | None:
        """The story that this id stands for now, after any merges."""
        row = self._connection.execute(select(stories).where(stories.c.id == story)).first()
        return str(row.merged_into or row.id) if row else None

    def members(self, story: str) -> list[Standing]:
        query = select(items).where(items.c.story == story).order_by(items.c.arrival)
        return standings(self._connection.execute(query).all())

    def ends(self, story: str, count: int) -> list[str]:
        """The first and the latest few members, originals before copies, in order of arrival."""
        query = select(items.c.arrival, items.c.id).where(items.c.story == story).limit(count)
        found = {
            (row.arrival, row.id)
            for order in (items.c.arrival, items.c.arrival.desc())
            for row in self._connection.execute(query.order_by(items.c.copy_of.is_not(None), order))
        }
        return [item_id for _, item_id in sorted(found)]

    def membership(self) -> Iterator[tuple[str, str]]:
        query = select(items.c.id, items.c.story).where(items.c.story.is_not(None))
        return (
            (row.id, row.story) for row in self._connection.execute(query.order_by(items.c.arrival))
        )

    def open(self, ids: Iterable[str]) -> None:
        self._upsert(stories, [{"id": story} for story in ids])

    def assign(self, places: Mapping[str, str | None]) -> None:
        """Move items that did not otherwise change."""
        if places:
            move = (
                items.update().where(items.c.id == bindparam("item")).values(story=bindparam("to"))
            )
            self._connection.execute(move, [{"item": k, "to": to} for k, to in places.items()])

    def merge(self, merged: str, into: str) -> None:
        self._connection.execute(items.update().where(items.c.story == merged).values(story=into))
        is_part = or_(stories.c.id == merged, stories.c.merged_into == merged)
        self._connection.execute(stories.update().where(is_part).values(merged_into=into))
