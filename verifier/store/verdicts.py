"""Every verdict that an editor gave, with who and when."""

from collections.abc import Sequence

import msgspec
from sqlalchemy import Column, ColumnElement, Double, Table, Text, or_, select

from verifier.model.decision import Outcome, pair_id
from verifier.model.events import Verdict
from verifier.store.decisions import Decisions
from verifier.store.schema import Seq, items, metadata
from verifier.store.table import Gateway

verdicts = Table(
    "verdicts",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("seed", Text, nullable=False, index=True),
    Column("candidate", Text, nullable=False, index=True),
    Column("verdict", Text),
    Column("editor", Text, nullable=False),
    Column("at", Double, nullable=False),
)


class Verdicts(Gateway):
    """Lists are newest first."""

    def save(self, given: Sequence[Verdict]) -> None:
        self._insert(verdicts, [msgspec.structs.asdict(verdict) for verdict in given])
        for verdict in given:
            pair = pair_id(verdict.seed, verdict.candidate)
            Decisions(self._connection).set_verdict(pair, verdict.verdict, verdict.at)

    def on_pair(self, one: str, other: str) -> list[Verdict]:
        ends = [one, other]
        return self._where(verdicts.c.seed.in_(ends) & verdicts.c.candidate.in_(ends))

    def on_copies(self, original: str) -> list[Verdict]:
        ids = select(items.c.id).where(or_(items.c.id == original, items.c.copy_of == original))
        return self._where(or_(verdicts.c.seed.in_(ids), verdicts.c.candidate.in_(ids)))

    def latest(self, before: int, limit: int) -> list[Verdict]:
        return self._where(verdicts.c.seq < before, limit)

    def _where(self, condition: ColumnElement[bool], limit: int | None = None) -> list[Verdict]:
        query = select(verdicts).where(condition).order_by(verdicts.c.seq.desc()).limit(limit)
        return [
            Verdict(seq, seed, candidate, verdict and Outcome(verdict), editor, at)
            for seq, seed, candidate, verdict, editor, at in self._connection.execute(query)
        ]
