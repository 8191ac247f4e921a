"""Where each item stands: its revision, whether it may be shown, and its story."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, case, func, or_, select

from verifier.model.item import Kind
from verifier.store.schema import items, seen
from verifier.store.table import Gateway, chunked


class State(StrEnum):
    """Only live items are paired, served or quoted."""

    LIVE = "live"
    EMBARGOED = "embargoed"
    WITHDRAWN = "withdrawn"


class Shelf(StrEnum):
    """How an item came: as news, in a backfill, or only to be judged against given candidates."""

    NEWS = "news"
    ARCHIVE = "archive"
    UNLISTED = "unlisted"


class Standing(msgspec.Struct, frozen=True, kw_only=True):
    """`state` and `due` follow from the item's own status and embargo, and from its parent's.

    `arrival` and `revised` are places in the log: where the item first went live, and where its
    content last changed. An empty `digest` means that the store has no text for it.
    """

    id: str
    kind: Kind = Kind.ARTICLE
    source: str | None = None
    url: str | None = None
    shelf: Shelf = Shelf.NEWS
    state: State = State.WITHDRAWN
    due: float | None = None
    is_withdrawn: bool = False
    embargoed_until: float | None = None
    parent: str | None = None
    version: str | None = None
    updated: float | None = None
    digest: str = ""
    content_digest: str = ""
    published: float | None = None
    received: float = 0.0
    recency: float = 0.0
    arrival: int | None = None
    revised: int = 0
    withdrawal_origin: str | None = None
    copy_of: str | None = None
    story: str | None = None

    @property
    def is_live(self) -> bool:
        return self.state is State.LIVE

    @property
    def is_searchable(self) -> bool:
        return self.is_live and self.shelf is not Shelf.UNLISTED

    @property
    def original(self) -> str:
        """The same for all copies of one text."""
        return self.copy_of or self.id


class Items(Gateway):
    def get(self, ids: Iterable[str]) -> dict[str, Standing]:
        return {
            found.id: found for part in chunked(ids) for found in self._where(items.c.id.in_(part))
        }

    def children(self, ids: Iterable[str]) -> list[Standing]:
        return [found for part in chunked(ids) for found in self._where(items.c.parent.in_(part))]

    def copies(self, original: str) -> list[str]:
        is_copy = or_(items.c.id == original, items.c.copy_of == original)
        query = select(items.c.id).where(is_copy, items.c.state == State.LIVE)
        return list(self._connection.scalars(query.order_by(items.c.arrival)))

    def hand_copies_over(self, original: str, heir: str) -> None:
        """The original now says something else, and one of its copies takes its place."""
        copy_of = case((items.c.id == heir, None), else_=heir)
        self._connection.execute(
            items.update().where(items.c.copy_of == original).values(copy_of=copy_of)
        )

    def with_descendants(self, ids: Iterable[str]) -> dict[str, Standing]:
        """The items, and everything that came inside them."""
        parents = list(ids)
        found = self.get(parents)
        while children := {c.id: c for c in self.children(parents) if c.id not in found}:
            found |= children
            parents = list(children)
        return found

    def due(self, now: float, limit: int) -> list[str]:
        query = select(items.c.id).where(items.c.due <= now).order_by(items.c.due, items.c.received)
        return list(self._connection.scalars(query.limit(limit)))

    def most_recent(self, limit: int, shelves: Sequence[Shelf]) -> list[Standing]:
        """The live items of the most recent texts, in order of arrival."""
        is_wanted = items.c.state == State.LIVE, items.c.shelf.in_(shelves)
        originals = select(items.c.recency).where(*is_wanted, items.c.copy_of.is_(None))
        oldest = self._connection.scalar(
            originals.order_by(items.c.recency.desc()).offset(limit - 1).limit(1)
        )
        found = self._where(*is_wanted, *([] if oldest is None else [items.c.recency >= oldest]))
        return sorted(found, key=lambda standing: standing.arrival or 0)

    def with_text(self, *, source: str | None, before: float | None) -> list[str]:
        """Items from a source, or published (if undated, received) before a time, or both."""
        query = select(items.c.id).where(items.c.digest != "")
        if source is not None:
            query = query.where(items.c.source == source)
        if before is not None:
            query = query.where(func.coalesce(items.c.published, items.c.received) < before)
        return list(self._connection.scalars(query))

    def save(self, standings: Iterable[Standing]) -> None:
        self._upsert(items, [msgspec.to_builtins(standing) for standing in standings])

    def seen(self, ids: Iterable[str]) -> set[tuple[str, str]]:
        """The digests of all that has ever come under these ids."""
        queries = (select(seen).where(seen.c.item.in_(part)) for part in chunked(ids))
        return {
            (row.item, row.digest) for query in queries for row in self._connection.execute(query)
        }

    def remember(self, digests: Iterable[tuple[str, str]]) -> None:
        self._upsert(seen, [{"item": item, "digest": digest} for item, digest in digests])

    def _where(self, *conditions: ColumnElement[bool]) -> list[Standing]:
        return standings(self._connection.execute(select(items).where(*conditions)).all())


def standings(rows: Sequence[Any]) -> list[Standing]:
    return msgspec.convert(rows, list[Standing], from_attributes=True)
