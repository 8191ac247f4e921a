"""How far each follower of the log has come."""

from typing import NamedTuple

from sqlalchemy import select

from verifier.store.schema import cursors
from verifier.store.table import Gateway


class Cursor(NamedTuple):
    """`position` is the follower's own, such as the size of the file that it writes."""

    seq: int
    position: int


class Cursors(Gateway):
    def get(self, name: str) -> Cursor | None:
        row = self._connection.execute(select(cursors).where(cursors.c.name == name)).first()
        return Cursor(row.seq, row.position) if row else None

    def set(self, name: str, cursor: Cursor) -> None:
        self._upsert(cursors, [{"name": name, **cursor._asdict()}])
