"""Who changed the weights, the knowledge or a saved group, with all that it takes to undo it."""

import time
from collections.abc import Iterable

import msgspec
from msgspec.structs import replace
from sqlalchemy import BigInteger, Column, Table, Text, func, select, tuple_

from verifier.store.log import Log
from verifier.store.proposals import Proposed
from verifier.store.schema import metadata
from verifier.store.table import Gateway
from verifier.store.versions import Asset, Versions

amendments = Table(
    "amendments",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("head", BigInteger, nullable=False, comment="the end of the log then"),
    Column("entry", Text, nullable=False, comment="JSON"),
)


class Amendment(msgspec.Struct, frozen=True, omit_defaults=True):
    """`summary` follows the editor's name in a sentence.

    `asset` went from the version `before` to `after`, `proposal` was answered, and items were
    `added` to `group` or `removed` from it.
    """

    editor: str
    summary: str
    asset: Asset | None = None
    before: int | None = None
    after: int | None = None
    proposal: Proposed | None = None
    group: str | None = None
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    undoes: int | None = None
    is_undone: bool = False
    id: int = 0
    head: int = 0
    at: float = 0.0

    @property
    def can_be_undone(self) -> bool:
        """Weights are rolled back instead, which is for ops and takes a replay."""
        return not (self.is_undone or self.undoes or self.asset is Asset.WEIGHTS)


_decode = msgspec.json.Decoder(Amendment).decode


class Amendments(Gateway):
    """Changes are made under the write lock."""

    def record(self, amendment: Amendment) -> None:
        head = Log(self._connection).head()
        self.save(replace(amendment, id=self.last_id() + 1, head=head, at=time.time()))

    def activate(
        self,
        asset: Asset,
        number: int | None,
        editor: str,
        summary: str,
        proposal: Proposed | None = None,
        *,
        is_rollback: bool = False,
    ) -> None:
        """Put a version in force, and record that."""
        versions = Versions(self._connection)
        before = versions.active().get(asset)
        versions.activate(asset, number, editor, is_rollback=is_rollback)
        self.record(Amendment(editor, summary, asset, before, number, proposal))

    def save(self, amendment: Amendment) -> None:
        entry = msgspec.json.encode(amendment).decode()
        self._upsert(amendments, [{"id": amendment.id, "head": amendment.head, "entry": entry}])

    def last_id(self) -> int:
        return self._connection.scalar(select(func.max(amendments.c.id))) or 0

    def get(self, ids: Iterable[int]) -> dict[int, Amendment]:
        rows = self._rows(select(amendments), amendments.c.id, ids)
        return {row.id: _decode(row.entry) for row in rows}

    def latest(self, before: tuple[int, int], limit: int) -> list[Amendment]:
        """Newest first, from before a `head` and an `id`."""
        place = tuple_(amendments.c.head, amendments.c.id)
        query = select(amendments.c.entry).where(place < tuple_(*before))
        entries = self._connection.scalars(query.order_by(amendments.c.id.desc()).limit(limit))
        return list(map(_decode, entries))
