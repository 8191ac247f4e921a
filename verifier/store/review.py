"""The pairs that deserve an editor's eye: confirmed ones since corrected, then close calls."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Double, Select, Table, Text, exists, select

from verifier.model.decision import Decision, pair_id
from verifier.model.events import ReviewDue
from verifier.model.item import Kind
from verifier.store.items import State
from verifier.store.schema import events, items, metadata, pairs
from verifier.store.table import Gateway, chunked

# In points from the threshold: odds within a factor of e.
CLOSE = 1.0

close_calls = Table(
    "close_calls",
    metadata,
    Column("pair", Text, primary_key=True),
    Column("distance", Double, nullable=False, index=True),
    sqlite_with_rowid=False,
)

rechecks = Table(
    "rechecks",
    metadata,
    Column("pair", Text, primary_key=True),
    Column("corrected", Text, nullable=False),
    sqlite_with_rowid=False,
)


class Waiting(NamedTuple):
    seed: str
    candidate: str
    corrected: str | None = None


class ReviewQueue(Gateway):
    def note(self, made: Sequence[Decision]) -> None:
        """A pair's latest decision says whether it is a close call."""
        latest = {decision.id: decision for decision in made}
        self._drop(close_calls, latest)
        rows = [
            {"pair": key, "distance": distance}
            for key, decision in latest.items()
            if not decision.gate and (distance := abs(decision.score - decision.threshold)) < CLOSE
        ]
        self._insert(close_calls, rows)

    def reopen(self, due: Sequence[ReviewDue]) -> None:
        self._upsert(
            rechecks, [{"pair": pair_id(d.seed, d.candidate), "corrected": d.item} for d in due]
        )

    def close(self, pair_ids: Iterable[str]) -> None:
        self._drop(rechecks, pair_ids)

    def corrected(self, pair: str) -> str | None:
        query = select(rechecks.c.corrected).where(rechecks.c.pair == pair)
        return next(map(str, self._connection.scalars(query)), None)

    def waiting(self, limit: int, kinds: Sequence[Kind] = (), since: float = 0) -> list[Waiting]:
        """The front of the queue."""
        outdated = _of_live_items(rechecks, kinds).add_columns(rechecks.c.corrected)
        close = _of_live_items(close_calls, kinds, items.c.copy_of.is_(None))
        if since:
            close = close.where(exists().where(events.c.seq == pairs.c.seq, events.c.at >= since))
        queries = (
            outdated.where(pairs.c.passed).order_by(rechecks.c.pair),
            close.order_by(close_calls.c.distance, close_calls.c.pair),
        )
        rows = (row for query in queries for row in self._connection.execute(query.limit(limit)))
        return [Waiting(*row) for row in rows][:limit]

    def _drop(self, table: Table, pair_ids: Iterable[str]) -> None:
        for part in chunked(pair_ids):
            self._connection.execute(table.delete().where(table.c.pair.in_(part)))


def _of_live_items(
    queue: Table, kinds: Sequence[Kind], *conditions: ColumnElement[bool]
) -> Select[*tuple[Any, ...]]:
    """With joins instead of subqueries, SQLite would walk all items rather than the queue."""
    is_live = exists().where(items.c.state == State.LIVE, *conditions)
    of_kind = [items.c.kind.in_(kinds)] if kinds else []
    return (
        select(pairs.c.seed, pairs.c.candidate)
        .join_from(queue, pairs, pairs.c.id == queue.c.pair)
        .where(is_live.where(items.c.id == pairs.c.seed))
        .where(is_live.where(items.c.id == pairs.c.candidate, *of_kind))
    )
