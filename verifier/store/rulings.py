"""Editors' pins, exclusions, merges and splits, and the items that each of them covers."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import BigInteger, Boolean, Column, Table, Text, select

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
    sqlite_with_rowid=False,
)

_decode = msgspec.json.Decoder(Ruling).decode
_IN_FORCE = select(rulings.c.event).where(rulings.c.is_in_force)
_ANY = select(rulings.c.seq).limit(1)
_COVERING = _IN_FORCE.add_columns(covered.c.item).where(covered.c.ruling == rulings.c.seq)


class Rulings(Gateway):
    """Unless it says otherwise, a method knows only the rulings in force."""

    def save(self, ruling: Ruling) -> None:
        row = {name: getattr(ruling, name) for name in ("seq", "action", "story", "previous")}
        event = msgspec.json.encode(ruling).decode()
        self._insert(rulings, [row | {"event": event, "is_in_force": not ruling.undoes}])
        self._known["has_rulings"] = True
        if not ruling.undoes:
            self.cover(
                (key, ruling.seq) for key in {ruling.item, ruling.original, *ruling.moved} if key
            )

    def set_in_force(self, seq: int | None, is_in_force: bool) -> None:
        self._connection.execute(
            rulings.update().filter_by(seq=seq).values(is_in_force=is_in_force)
        )

    def cover(self, items_and_rulings: Iterable[tuple[str, int]]) -> None:
        self._upsert(covered, [{"item": item, "ruling": seq} for item, seq in items_and_rulings])

    def covered_by(self, *seqs: int) -> list[str]:
        """In force or not."""
        return [row.item for row in self._rows(select(covered), covered.c.ruling, seqs)]

    def covering(self, ids: Iterable[str]) -> dict[str, list[Ruling]]:
        found: dict[str, list[Ruling]] = {}
        for event, item in self._rows(_COVERING, covered.c.item, ids):
            found.setdefault(item, []).append(_decode(event))
        return found

    def naming(self, stories: Iterable[str]) -> set[Ruling]:
        ids, columns = list(stories), (rulings.c.story, rulings.c.previous)
        return {_decode(row.event) for c in columns for row in self._rows(_IN_FORCE, c, ids)}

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
        known = self._known
        if "has_rulings" not in known:
            known["has_rulings"] = self._connection.scalar(_ANY) is not None
        return bool(known["has_rulings"])

    def latest(self, before: int, limit: int) -> list[tuple[Ruling, bool]]:
        """Rulings as they were made, newest first, each with whether it is in force."""
        query = select(rulings).where(rulings.c.seq < before, rulings.c.action != Action.MOVE)
        rows = self._connection.execute(query.order_by(rulings.c.seq.desc()).limit(limit))
        return [(_decode(row.event), row.is_in_force) for row in rows]
