"""Deletes old decisions that nothing rests on."""

from collections.abc import Collection, Sequence

from sqlalchemy import exists, select

from verifier.model.profile import Gate
from verifier.store.audits import audits
from verifier.store.cursors import Cursors
from verifier.store.decisions import Decisions
from verifier.store.progress import RELAY
from verifier.store.review import close_calls
from verifier.store.schema import decisions, events, pairs
from verifier.store.table import Gateway, chunked


class Pruning(Gateway):
    def failed_before(self, moment: float, after: str, limit: int) -> list[str]:
        """The next page of pairs, by id, that stand as FAILED and were last decided before then."""
        query = (
            select(pairs.c.id)
            .join(events, events.c.seq == pairs.c.seq)
            .where(pairs.c.id > after, ~pairs.c.passed, events.c.at < moment)
        )
        return list(self._connection.scalars(query.order_by(pairs.c.id).limit(limit)))

    def dispensable(self, pair_ids: Sequence[str], moment: float) -> dict[int, str]:
        """The decisions, with their pairs, of those pairs that nobody would miss.

        Spared are pairs that an editor judged or audited, that the relay has yet to publish, or
        that ever passed: a reader of the log may have seen the link and not yet its retraction.
        """
        is_audited = exists().where(audits.c.seq == decisions.c.seq)
        query = (
            select(decisions.c.seq, decisions.c.pair, events.c.at, is_audited, pairs.c.verdict_at)
            .join(pairs, pairs.c.id == decisions.c.pair)
            .join(events, events.c.seq == decisions.c.seq)
            .where(pairs.c.id.in_(pair_ids))
        )
        rows = self._connection.execute(query).all()
        made = Decisions(self._connection).stored(row.seq for row in rows)
        relay = Cursors(self._connection).get(RELAY)
        spared = {
            pair
            for seq, pair, at, was_audited, verdict_at in rows
            if was_audited
            or verdict_at is not None
            or made[seq].passed
            or made[seq].gate is Gate.EDITOR
            or at >= moment
            or (relay and seq > relay.seq)
        }
        return {row.seq: row.pair for row in rows if row.pair not in spared}

    def delete(self, seqs: Collection[int], pair_ids: Collection[str]) -> None:
        """Under the write lock."""
        for part in chunked(seqs):
            for table in (decisions, events):
                self._connection.execute(table.delete().where(table.c.seq.in_(part)))
        for part in chunked(pair_ids):
            self._connection.execute(pairs.delete().where(pairs.c.id.in_(part)))
            self._connection.execute(close_calls.delete().where(close_calls.c.pair.in_(part)))
