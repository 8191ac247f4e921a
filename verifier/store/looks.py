"""Photos' previews, and what the vision model made of photos and of headlines."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import BigInteger, Boolean, Column, LargeBinary, Table, Text, exists, func, select

from verifier.model.item import SEEDS
from verifier.model.look import Look
from verifier.store.items import Visibility
from verifier.store.schema import items, metadata
from verifier.store.table import Gateway

looks = Table(
    "looks",
    metadata,
    Column("id", Text, primary_key=True),
    Column("seq", BigInteger, nullable=False, index=True, comment="the log's end when written"),
    Column("is_awaited", Boolean, nullable=False, index=True, comment="the model was away"),
    Column("is_graphic", Boolean, nullable=False),
    Column("vector", LargeBinary),
    Column("preview", LargeBinary, nullable=False),
)
_LOOKS = select(looks)


class Seen(NamedTuple):
    id: str
    seq: int
    is_photo: bool
    is_graphic: bool
    vector: bytes


class Looks(Gateway):
    def get(self, ids: Iterable[str]) -> dict[str, Look]:
        rows = self._rows(_LOOKS, looks.c.id, ids)
        return {row.id: Look(row.preview, row.vector, row.is_graphic) for row in rows}

    def save(self, made: Mapping[str, Look], seq: int) -> None:
        rows = [
            {"id": key, "seq": seq, "is_awaited": look.vector is None, **look._asdict()}
            for key, look in made.items()
        ]
        self._upsert(looks, rows)

    def since(self, seq: int, limit: int) -> list[Seen]:
        """The latest that have a vector, oldest first."""
        is_photo = func.length(looks.c.preview) > 0
        query = select(looks.c.id, looks.c.seq, is_photo, looks.c.is_graphic, looks.c.vector)
        query = query.where(looks.c.seq >= seq, func.length(looks.c.vector) > 0)
        rows = self._connection.execute(query.order_by(looks.c.seq.desc()).limit(limit))
        return [Seen(*row) for row in rows][::-1]

    def awaited(self, limit: int) -> list[str]:
        query = select(looks.c.id).where(looks.c.is_awaited)
        return list(self._connection.scalars(query.limit(limit)))

    def unread_headlines(self, among_latest: int, limit: int) -> list[str]:
        latest = select(items.c.id).where(
            items.c.kind.concat("").in_([kind.value for kind in SEEDS]),
            items.c.visibility == Visibility.LIVE,
        )
        ids = latest.order_by(items.c.recency.desc()).limit(among_latest).subquery().c.id
        query = select(ids).where(~exists().where(looks.c.id == ids))
        return list(self._connection.scalars(query.limit(limit)))
