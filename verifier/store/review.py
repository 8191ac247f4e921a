"""The pairs that deserve an editor's eye: confirmed ones since corrected, then close calls."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Double, Select, Table, Text, exists, func, select

from verifier.model.decision import Decision, Outcome
from verifier.model.item import Kind
from verifier.store.items import Visibility
from verifier.store.schema import events, items, metadata, pairs
from verifier.store.table import Gateway

# In points from the threshold: odds within a factor of e.
CLOSE = 1.0
COUNTED_EXACTLY = 5000

close_calls = Table(
    "close_calls",
    metadata,
    Column("pair", Text, primary_key=True),
    Column("distance", Double, nullable=False, index=True),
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
        self._delete(close_calls.c.pair, latest)
        rows = [
            {"pair": key, "distance": distance}
            for key, decision in latest.items()
            if not decision.gate and (distance := abs(decision.score - decision.threshold)) < CLOSE
        ]
        self._insert(close_calls, rows)

    def waiting(self, limit: int, kinds: Sequence[Kind] = (), since: float = 0) -> list[Waiting]:
        """The front of the queue."""
        queries = (query.limit(limit) for query in self._parts(kinds, since))
        return [Waiting(*row) for query in queries for row in self._connection.execute(query)][
            :limit
        ]

    def length(self, kinds: Sequence[Kind] = (), since: float = 0) -> int:
        """In a long queue, pairs with a hidden item count too: finding them takes seconds."""
        outdated, close = self._parts(kinds, since)
        if not (kinds or since) and self._count(close.limit(COUNTED_EXACTLY)) == COUNTED_EXACTLY:
            close = select(close_calls)
        return self._count(outdated) + self._count(close)

    def _count(self, query: Select[*tuple[Any, ...]]) -> int:
        rows = query.order_by(None).subquery()
        return self._connection.scalar(select(func.count()).select_from(rows)) or 0

    def _parts(self, kinds: Sequence[Kind], since: float) -> list[Select[*tuple[Any, ...]]]:
        corrected = select(items.c.id).where(
            items.c.id.in_([pairs.c.seed, pairs.c.candidate]), items.c.revised > pairs.c.verdict_seq
        )
        outdated = _of_live_items(kinds).add_columns(corrected.limit(1).scalar_subquery())
        outdated = outdated.where(
            pairs.c.verdict_seq.is_not(None),
            pairs.c.verdict == Outcome.PASSED,
            pairs.c.passed,
            corrected.exists(),
        )
        # The empty suffix keeps SQLite from walking all pairs to count the queue.
        close = _of_live_items(kinds, items.c.copy_of.is_(None)).join_from(
            close_calls, pairs, pairs.c.id == close_calls.c.pair.concat("")
        )
        if since:
            close = close.where(exists().where(events.c.seq == pairs.c.seq, events.c.at >= since))
        return [
            outdated.order_by(pairs.c.verdict_seq),
            close.order_by(close_calls.c.distance, close_calls.c.pair),
        ]


def _of_live_items(
    kinds: Sequence[Kind], *conditions: ColumnElement[bool]
) -> Select[*tuple[Any, ...]]:
    """With joins instead of subqueries, SQLite would walk all items rather than the queue."""
    is_live = exists().where(items.c.visibility == Visibility.LIVE, *conditions)
    of_kind = [items.c.kind.in_(kinds)] if kinds else []
    return (
        select(pairs.c.seed, pairs.c.candidate)
        .where(is_live.where(items.c.id == pairs.c.seed))
        .where(is_live.where(items.c.id == pairs.c.candidate, *of_kind))
    )
