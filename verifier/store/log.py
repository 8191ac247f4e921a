"""The one ordered log of everything that changes."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

import msgspec
from msgspec.structs import replace
from sqlalchemy import bindparam, func, select

from verifier.model.decision import Decision
from verifier.model.events import Change, Event
from verifier.store.decisions import Decisions
from verifier.store.schema import events, log_head
from verifier.store.table import Gateway

_decode_change = msgspec.json.Decoder(Change).decode

_LOCK = log_head.update().values(seq=log_head.c.seq).returning(log_head.c.seq)
_HEAD = select(log_head.c.seq)
_MOVE_HEAD = log_head.update().values(seq=bindparam("head"))
_CHANGES = (
    select(events.c.change)
    .where(events.c.seq > bindparam("after"), events.c.seq <= bindparam("until"))
    .where(events.c.change.is_not(None))
    .order_by(events.c.seq)
)

Logged = TypeVar("Logged", bound=Event)
# Says of an event whether it is to stay off the topics.
Quiet = Callable[[Event], bool]


def never(event: Event) -> bool:
    return False


class Log(Gateway):
    def lock(self) -> None:
        """Updating the counter row is the write lock, on either database."""
        self._begin_knowing()
        head = self._connection.execute(_LOCK).scalar_one()
        self._known(_HEAD)["head"] = head

    def head(self) -> int:
        return int(self._known(_HEAD).get("head") or self._connection.execute(_HEAD).scalar_one())

    def move_head(self, seq: int) -> None:
        self._connection.execute(_MOVE_HEAD, {"head": seq})
        self._known(_HEAD)["head"] = seq

    def append(self, entries: Iterable[Logged], is_quiet: Quiet = never) -> list[Logged]:
        """Number and log entries, under the lock. Quiet ones are not published."""
        if not (entries := list(entries)):
            return []
        now = time.time()
        entries = [replace(entry, seq=seq) for seq, entry in enumerate(entries, self.head() + 1)]
        rows = [
            {"seq": entry.seq, "at": now, "is_quiet": is_quiet(entry), "change": _encode(entry)}
            for entry in entries
        ]
        self._insert(events, rows)
        Decisions(self._connection).save([e for e in entries if isinstance(e, Decision)])
        self.move_head(entries[-1].seq or 0)
        return entries

    def changes(self, after: int, until: int) -> list[Change]:
        """Everything but the decisions."""
        found = self._connection.scalars(_CHANGES, {"after": after, "until": until})
        return list(map(_decode_change, found))

    def page(self, after: int, limit: int, *, with_quiet: bool = True) -> tuple[list[Event], int]:
        """The next entries, as they may be shown now, and where the next page starts."""
        query = select(events).where(events.c.seq > after).order_by(events.c.seq).limit(limit)
        rows = self._connection.execute(query).all()
        wanted = [row for row in rows if with_quiet or not row.is_quiet]
        decisions = Decisions(self._connection).served(row.seq for row in wanted if not row.change)
        entries: list[Event] = [
            _decode_change(row.change) if row.change else decisions[row.seq]
            for row in wanted
            if row.change or row.seq in decisions
        ]
        return entries, rows[-1].seq if rows else after

    def count(self, after: int) -> int:
        query = select(func.count()).where(events.c.seq > after)
        return int(self._connection.execute(query).scalar_one())


def _encode(entry: Event) -> str | None:
    return None if isinstance(entry, Decision) else msgspec.json.encode(entry).decode()
