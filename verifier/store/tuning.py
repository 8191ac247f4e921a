"""What fitting, replaying and rolling back ask of the store."""

from collections.abc import Iterable

import msgspec
from sqlalchemy import Column, Table, Text, exists, func, select

from verifier.model.decision import Outcome
from verifier.model.events import Activation
from verifier.store.schema import decisions, events, items, metadata, pairs
from verifier.store.table import Gateway, chunked
from verifier.store.versions import Asset

lessons = Table(
    "lessons",
    metadata,
    Column("fingerprint", Text, primary_key=True, comment="of one kind's weights"),
    Column("pair", Text, primary_key=True, comment="whose label helped to make them"),
    sqlite_with_rowid=False,
)


class Tuning(Gateway):
    def lessons(self, *fingerprints: str) -> set[str]:
        query = select(lessons.c.pair).where(lessons.c.fingerprint.in_(fingerprints))
        return set(self._connection.scalars(query))

    def record_lessons(self, fingerprint: str, pair_ids: Iterable[str]) -> None:
        self._upsert(lessons, [{"fingerprint": fingerprint, "pair": key} for key in pair_ids])

    def verdicts(self, since: float | None = None, *, as_seen: bool = False) -> dict[int, Outcome]:
        """Those that stand on measured pairs, by the latest measurement, or the one `as_seen`."""
        before = select(func.max(decisions.c.seq)).where(
            decisions.c.pair == pairs.c.id, decisions.c.seq < pairs.c.verdict_seq
        )
        seen = func.coalesce(before.scalar_subquery(), pairs.c.measured)
        query = select((seen if as_seen else pairs.c.measured).label("seq"), pairs.c.verdict).where(
            pairs.c.verdict.is_not(None), pairs.c.measured.is_not(None)
        )
        if since is not None:
            query = query.where(pairs.c.verdict_at >= since)
        return {row.seq: Outcome(row.verdict) for row in self._connection.execute(query)}

    def seeds(self, since: float | None) -> list[str]:
        """The items that have a story or are the seed of some pair, in order of arrival."""
        is_seed = exists().where(pairs.c.seed == items.c.id)
        query = select(items.c.id).where(items.c.formed.is_not(None) | is_seed)
        if since is not None:
            query = query.where(items.c.received >= since)
        return list(self._connection.scalars(query.order_by(items.c.arrival)))

    def published(self, pair_ids: Iterable[str]) -> set[str]:
        """Those of the pairs with any decision that was not quiet."""
        query = select(decisions.c.pair).where(events.c.seq == decisions.c.seq, ~events.c.is_quiet)
        queries = (query.where(decisions.c.pair.in_(part)) for part in chunked(pair_ids))
        return {pair for part in queries for pair in self._connection.scalars(part)}

    def activations(self, asset: Asset) -> list[Activation]:
        """Oldest first."""
        is_activation = events.c.change.startswith('{"type":"activation"')
        query = select(events.c.change).where(is_activation).order_by(events.c.seq)
        found = (
            msgspec.json.decode(text, type=Activation) for text in self._connection.scalars(query)
        )
        return [activation for activation in found if activation.asset == asset]
