"""Which story each seed is in, as the chain formed it and as it is served."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, bindparam, select

from verifier.store.items import ItemState, Visibility, item_states
from verifier.store.schema import former_stories, items, stories
from verifier.store.table import Gateway, Query


def _both_ends(*conditions: ColumnElement[bool]) -> list[Query]:
    query = select(items.c.arrival, items.c.id).where(*conditions).limit(bindparam("count"))
    orders = items.c.arrival, items.c.arrival.desc()
    return [query.order_by(items.c.copy_of.is_not(None), order) for order in orders]


_NEVER = 2**63 - 1
_STORIES = select(stories)
_REDIRECTS = _STORIES.where(stories.c.merged_into.is_not(None))
_INHABITED = select(items.c.story).distinct()
_MEMBERS = select(items).order_by(items.c.arrival)
_IDS = select(items.c.id)
_ENDS = _both_ends(items.c.story == bindparam("story"))
_FORMED_ENDS = _both_ends(
    items.c.formed == bindparam("story"),
    items.c.visibility == Visibility.LIVE,
    items.c.arrival <= bindparam("until"),
)


class Redirect(NamedTuple):
    """Where an emptied story's articles went. Unless it is retired, they may come back."""

    to: str
    is_retired: bool


class Stories(Gateway):
    def resolve(self, story: str, *, only_retired: bool = False) -> str | None:
        """The story that this id stands for now."""
        trail: list[str] = []
        while story and story not in trail:
            if not (rows := self._rows(_STORIES, stories.c.id, [story])):
                return None
            trail.append(story)
            story = rows[0].merged_into if rows[0].is_retired or not only_retired else ""
        return trail[-1] if trail else None

    def redirects(self, ids: Iterable[str]) -> dict[str, Redirect]:
        """Those from these stories, and those to them."""
        rows = self._rows(_REDIRECTS, (stories.c.id, stories.c.merged_into), ids)
        return {row.id: Redirect(row.merged_into, bool(row.is_retired)) for row in rows}

    def stamps(self, ids: Iterable[str]) -> dict[str, int]:
        """In the order given."""
        rows = self._rows(_STORIES, stories.c.id, ids := list(ids))
        found = {row.id: row.stamp or 0 for row in rows}
        return {story: found[story] for story in ids if story in found}

    def known(self, ids: Iterable[str]) -> set[str]:
        return {row.id for row in self._rows(_STORIES, stories.c.id, ids)}

    def inhabited(self, ids: Iterable[str]) -> set[str]:
        return {row.story for row in self._rows(_INHABITED, items.c.story, ids)}

    def members(self, *ids: str) -> list[ItemState]:
        return item_states(self._rows(_MEMBERS, items.c.story, ids))

    def membership(self) -> Iterator[tuple[str, str]]:
        is_current = items.c.expires.is_(None) | (items.c.expires > time.time())
        query = select(items.c.id, items.c.story).where(items.c.story.is_not(None), is_current)
        rows = self._connection.execute(query.order_by(items.c.arrival))
        return ((row.id, row.story) for row in rows)

    def ends(self, story: str, count: int) -> list[str]:
        """The first and the latest few members, originals before copies, in order of arrival."""
        return self._ends(_ENDS, story=story, count=count)

    def formed_ends(self, story: str, count: int, until: int | None) -> list[str]:
        """The first and the latest few that the chain put there, of those that came by `until`."""
        until = _NEVER if until is None else until
        return self._ends(_FORMED_ENDS, story=story, count=count, until=until)

    def formed_members(self, *ids: str) -> list[str]:
        return [row.id for row in self._rows(_IDS, items.c.formed, ids)]

    def remembered(self, ids: Iterable[str], weights: str) -> dict[str, str]:
        """The story that these weights gave each seed, if it is uncorrected."""
        query = select(former_stories).where(
            former_stories.c.weights == weights,
            former_stories.c.item == items.c.id,
            former_stories.c.seq >= items.c.revised,
        )
        return {row.item: row.story for row in self._rows(query, former_stories.c.item, ids)}

    def _ends(self, queries: list[Query], **given: object) -> list[str]:
        found = {(*row,) for row in self._connection.execute(queries[0], given)}
        if len(found) == given["count"]:
            found |= {(*row,) for row in self._connection.execute(queries[1], given)}
        return [item_id for _, item_id in sorted(found)]
