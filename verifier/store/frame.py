"""The sampling frame: one slim row for each decision that an audit could be drawn from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import (
    Boolean,
    Column,
    ColumnElement,
    Double,
    Index,
    Table,
    Text,
    exists,
    func,
    select,
    true,
)

from verifier.model.decision import Decision
from verifier.model.item import Kind
from verifier.store.decisions import Decisions
from verifier.store.schema import Seq, events, metadata
from verifier.store.table import Gateway, chunked

SCORE_STEP = 0.5
ACROSS = "across"

frame = Table(
    "frame",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False),
    Column("at", Double, nullable=False, index=True),
    Column("pair", Text, nullable=False, index=True),
    Column("weights", Text, nullable=False, comment="shipped, file, or v and a number"),
    Column("kind", Text, nullable=False),
    Column("passed", Boolean, nullable=False, comment="by the chain, whatever editors said"),
    Column("score", Double, nullable=False),
    Column("ticket", Double, nullable=False, comment="random; the lowest is audited first"),
    Column("stands", Boolean, nullable=False, server_default=true()),
    Column("language", Text, nullable=False, server_default="en", comment="of both, or across"),
    Index("ix_frame_tickets", "kind", "passed", "ticket"),
    Index("ix_frame_strata", "kind", "passed", "seq", "weights"),
)


class Unit(NamedTuple):
    """Of a pair's units, the one `stands` whose weights judged it last."""

    seq: int
    at: float
    pair: str
    weights: str
    kind: Kind
    passed: bool
    score: float
    ticket: float
    stands: bool = True
    language: str = "en"


class Stratum(NamedTuple):
    """The decisions of one kind and outcome after a place in the log, by any weights or by one."""

    kind: Kind
    passed: bool
    after: int
    weights: str | None = None
    language: str | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        return [
            frame.c.kind == self.kind,
            frame.c.passed == self.passed,
            frame.c.seq > self.after,
            *([frame.c.weights == self.weights] if self.weights else []),
            *([frame.c.language == self.language] if self.language else []),
        ]


class Tally(NamedTuple):
    """`score` is rounded to the nearest `SCORE_STEP`."""

    kind: Kind
    passed: bool
    is_recent: bool
    score: float
    decisions: int
    language: str


class SamplingFrame(Gateway):
    def page_end(self, after: int, entries: int) -> int | None:
        """Where so many more entries of the log end, if it has them. Its numbers have gaps."""
        query = select(events.c.seq).where(events.c.seq > after).order_by(events.c.seq)
        end: int | None = self._connection.scalar(query.offset(entries - 1).limit(1))
        return end

    def logged(self, after: int, until: int) -> list[tuple[Decision, float]]:
        """The decisions in a stretch of the log, each with its time."""
        query = select(events.c.seq, events.c.at).where(
            events.c.seq > after, events.c.seq <= until, events.c.change.is_(None)
        )
        times = {row.seq: row.at for row in self._connection.execute(query)}
        stored = Decisions(self._connection).stored(times)
        return [(stored[seq], times[seq]) for seq in sorted(stored)]

    def of_pairs(self, pair_ids: Iterable[str]) -> list[Unit]:
        queries = (select(frame).where(frame.c.pair.in_(part)) for part in chunked(pair_ids))
        return [unit(row) for query in queries for row in self._connection.execute(query)]

    def replace(self, outdated: Iterable[int], units: Iterable[Unit]) -> None:
        for part in chunked(outdated):
            self._connection.execute(frame.delete().where(frame.c.seq.in_(part)))
        self._insert(frame, [entry._asdict() for entry in units])

    def latest(self, limit: int) -> list[Unit]:
        """Newest first."""
        query = select(frame).order_by(frame.c.seq.desc()).limit(limit)
        return list(map(unit, self._connection.execute(query)))

    def place_before(self, moment: float) -> int:
        """The place in the log after which all decisions were made at that moment or later."""
        query = select(frame.c.seq).where(frame.c.at < moment)
        latest = query.order_by(frame.c.at.desc(), frame.c.seq.desc()).limit(1)
        return self._connection.scalar(latest) or 0

    def size(self, stratum: Stratum, until: int | None = None) -> int:
        bound = [] if until is None else [frame.c.seq <= until]
        query = select(func.count()).where(*stratum.conditions(), *bound)
        return int(self._connection.execute(query).scalar_one())

    def sample(self, stratum: Stratum, limit: int) -> list[int]:
        query = select(frame.c.seq).where(*stratum.conditions()).order_by(frame.c.ticket)
        return list(self._connection.scalars(query.limit(limit)))

    def tallies(self, after: int, recent_after: int) -> list[Tally]:
        """Each pair once, as it stands. A replay does not make it recent."""
        other = frame.alias()
        is_old = exists().where(other.c.pair == frame.c.pair, other.c.seq <= recent_after)
        rows = (
            select(
                frame.c.kind,
                frame.c.passed,
                frame.c.language,
                ((frame.c.seq > recent_after) & ~is_old).label("is_recent"),
                func.round(frame.c.score / SCORE_STEP).label("steps"),
            )
            .where(frame.c.seq > after, frame.c.stands)
            .subquery()
        )
        query = select(*rows.c, func.count().label("size")).group_by(*rows.c)
        return [
            Tally(
                Kind(row.kind),
                row.passed,
                bool(row.is_recent),
                row.steps * SCORE_STEP,
                row.size,
                row.language,
            )
            for row in self._connection.execute(query)
        ]


def unit(row: Sequence[object]) -> Unit:
    found = Unit._make(row)
    return found._replace(kind=Kind(found.kind))
