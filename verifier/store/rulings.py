"""Editors' pins, exclusions, merges and splits."""

from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace
from sqlalchemy import Boolean, Column, ColumnElement, Table, Text, or_, select

from verifier.model.events import Action, Ruling
from verifier.store.schema import Seq, metadata, stories
from verifier.store.table import Gateway, chunked

rulings = Table(
    "rulings",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("action", Text, nullable=False),
    Column("is_in_force", Boolean, nullable=False),
    Column("story", Text, index=True),
    Column("previous", Text, index=True),
    Column("item", Text, index=True),
    Column("original", Text, index=True),
    Column("event", Text, nullable=False, comment="JSON, as in the log"),
)

_decode = msgspec.json.Decoder(Ruling).decode
_story, _previous = stories.alias(), stories.alias()
_WITH_MERGES = (
    select(rulings.c.event, _story.c.merged_into, _previous.c.merged_into)
    .outerjoin_from(rulings, _story, _story.c.id == rulings.c.story)
    .outerjoin(_previous, _previous.c.id == rulings.c.previous)
    .where(rulings.c.is_in_force)
    .order_by(rulings.c.seq)
)


class Rulings(Gateway):
    """Rulings in force name their stories by the ids that those have now."""

    def save(self, made: Sequence[Ruling]) -> None:
        rows = [
            {
                "seq": ruling.seq,
                "action": ruling.action,
                "is_in_force": ruling.action is not Action.UNDO,
                "story": ruling.story,
                "previous": ruling.previous,
                "item": ruling.item,
                "original": ruling.original,
                "event": msgspec.json.encode(ruling).decode(),
            }
            for ruling in made
        ]
        self._insert(rulings, rows)
        for part in chunked(ruling.undoes for ruling in made if ruling.undoes):
            undone = rulings.update().where(rulings.c.seq.in_(part))
            self._connection.execute(undone.values(is_in_force=False))

    def in_force(self, seq: int) -> Ruling | None:
        return next(iter(self._in_force(rulings.c.seq == seq)), None)

    def restraining(self) -> list[Ruling]:
        return self._in_force(rulings.c.action != Action.PIN)

    def about(self, story: str) -> list[Ruling]:
        ids = select(stories.c.id).where(or_(stories.c.id == story, stories.c.merged_into == story))
        return self._in_force(or_(rulings.c.story.in_(ids), rulings.c.previous.in_(ids)))

    def on_items(self, ids: Iterable[str]) -> list[Ruling]:
        """Pins and exclusions that name one of these, as their item or as its original."""
        found = {
            ruling.seq: ruling
            for part in chunked(ids)
            for ruling in self._in_force(
                or_(rulings.c.item.in_(part), rulings.c.original.in_(part))
            )
        }
        return list(found.values())

    def latest(self, before: int, limit: int) -> list[tuple[Ruling, bool]]:
        """Rulings as they were made, newest first, each with whether it is in force."""
        query = select(rulings).where(rulings.c.seq < before).order_by(rulings.c.seq.desc())
        rows = self._connection.execute(query.limit(limit))
        return [(_decode(row.event), row.is_in_force) for row in rows]

    def _in_force(self, condition: ColumnElement[bool]) -> list[Ruling]:
        found = []
        for event, story, previous in self._connection.execute(_WITH_MERGES.where(condition)):
            made = _decode(event)
            found.append(
                replace(made, story=story or made.story, previous=previous or made.previous)
            )
        return found
