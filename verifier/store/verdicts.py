"""Every verdict that an editor gave, with who and when."""

from sqlalchemy import BigInteger, Column, ColumnElement, Double, Table, Text, select

from verifier.model.decision import Outcome
from verifier.model.events import Verdict
from verifier.store.schema import Seq, metadata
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
    Column("undoes", BigInteger),
)


class Verdicts(Gateway):
    """Lists are newest first."""

    def get(self, seq: int) -> Verdict | None:
        return next(iter(self._where(verdicts.c.seq == seq)), None)

    def on_pair(self, one: str, other: str) -> list[Verdict]:
        ends = [one, other]
        return self._where(verdicts.c.seed.in_(ends) & verdicts.c.candidate.in_(ends))

    def latest(self, before: int, limit: int) -> list[Verdict]:
        return self._where(verdicts.c.seq < before, limit)

    def _where(self, condition: ColumnElement[bool], limit: int | None = None) -> list[Verdict]:
        query = select(verdicts).where(condition).order_by(verdicts.c.seq.desc()).limit(limit)
        return [
            Verdict(seq, seed, candidate, verdict and Outcome(verdict), *rest)
            for seq, seed, candidate, verdict, *rest in self._connection.execute(query)
        ]
