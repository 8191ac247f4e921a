"""Editors' pins, exclusions, merges and splits, and the items that each of them covers."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec
from sqlalchemy import BigInteger, Boolean, Column, Table, Text, select, true

from verifier.model.events import Action, Ruling
from verifier.store.schema import Seq, metadata
from verifier.store.table import Gateway

rulings = Table(
    "rulings",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("action", Text, nullable=False),
    Column("is_in_force", Boolean, nullable=False),
    Column("story", Text, index=True),
    Column("previous", Text, index=True),
    Column("event", Text, nullable=False, comment="JSON, as in the log"),
)

covered = Table(
    "covered",
    metadata,
    Column("item", Text, primary_key=True),
    Column("ruling", BigInteger, primary_key=True, index=True),
    Column("is_named", Boolean, nullable=False, server_default=true()),
    Column("formed", Text),
    sqlite_with_rowid=False,
)

_decode = msgspec.json.Decoder(Ruling).decode
_IN_FORCE = select(rulings.c.event).where(rulings.c.is_in_force)
_ANY = select(rulings.c.seq).limit(1)
_COVERS = select(covered, rulings.c.event).where(covered.c.ruling == rulings.c.seq)
_COVERS_IN_FORCE = _COVERS.where(rulings.c.is_in_force)
_COVERED = select(covered.c.item)
_NAMED = _COVERED.where(covered.c.is_named)


class Cover(NamedTuple):
    """A ruling reaches an item: one that it names or moves, or else one that it left in place.

    A merge or a split keeps each in the story that the chain had `formed` for it at that time.
    """

    item: str
    ruling: Ruling
    is_named: bool = True
    formed: str | None = None


class Rulings(Gateway):
    """Unless it says otherwise, a method knows only the rulings in force."""

    def covered_by(self, *seqs: int, only_named: bool = False) -> list[str]:
        """The items that these rulings reach, also if they were undone."""
        query = _NAMED if only_named else _COVERED
        return [row.item for row in self._rows(query, covered.c.ruling, seqs)]

    def covers(self, ids: Iterable[str], *, also_undone: bool = False) -> list[Cover]:
        rows = self._rows(_COVERS if also_undone else _COVERS_IN_FORCE, covered.c.item, ids)
        return [Cover(row.item, _decode(row.event), row.is_named, row.formed) for row in rows]

    def naming(self, stories: Iterable[str]) -> set[Ruling]:
        rows = self._rows(_IN_FORCE, (rulings.c.story, rulings.c.previous), stories)
        return {_decode(row.event) for row in rows}

    def get(self, seq: int) -> Ruling | None:
        return next(
            (_decode(row.event) for row in self._rows(_IN_FORCE, rulings.c.seq, [seq])), None
        )

    def as_made(self, seqs: Iterable[int]) -> dict[int, Ruling]:
        """In force or not."""
        rows = self._rows(select(rulings), rulings.c.seq, seqs)
        return {row.seq: _decode(row.event) for row in rows}

    def all(self) -> list[Ruling]:
        return list(map(_decode, self._connection.scalars(_IN_FORCE)))

    def exist(self) -> bool:
        """Whether any was ever made."""
        known = self._known(_ANY)
        if "has_rulings" not in known:
            known["has_rulings"] = self._connection.scalar(_ANY) is not None
        return bool(known["has_rulings"])

    def latest(self, before: int, limit: int) -> list[tuple[Ruling, bool]]:
        """Rulings as they were made, newest first, each with whether it is in force."""
        query = select(rulings).where(rulings.c.seq < before, rulings.c.action != Action.MOVE)
        rows = self._connection.execute(query.order_by(rulings.c.seq.desc()).limit(limit))
        return [(_decode(row.event), row.is_in_force) for row in rows]
