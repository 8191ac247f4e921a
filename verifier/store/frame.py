"""The sampling frame: one slim row for each decision that an audit could be drawn from."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Double,
    Index,
    Table,
    Text,
    func,
    select,
    true,
)

from verifier.model.item import Kind
from verifier.store.decisions import Decisions, Opinion
from verifier.store.schema import Seq, events, metadata
from verifier.store.table import Gateway, chunked

SCORE_STEP = 0.5
ACROSS = "across"
_HOUR = 3600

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
    Index("ix_frame_strata", "kind", "passed", "seq", "weights", "score"),
    Index("ix_frame_languages", "kind", "language", "passed", "seq", "weights", "score"),
)

# How many pairs stand so, kept with the frame, since counting millions takes seconds.
tallies = Table(
    "tallies",
    metadata,
    Column("hour", BigInteger, primary_key=True),
    Column("first_hour", BigInteger, primary_key=True, comment="when the pair was first judged"),
    Column("kind", Text, primary_key=True),
    Column("passed", Boolean, primary_key=True),
    Column("steps", BigInteger, primary_key=True, comment="the score"),
    Column("pairs", BigInteger, nullable=False),
    sqlite_with_rowid=False,
)
_TALLIES = select(tallies)


class Unit(NamedTuple):
    """A decision that an audit can draw. `stands` marks its pair's latest."""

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
    band: tuple[float, float] = (-math.inf, math.inf)

    def conditions(self) -> list[ColumnElement[bool]]:
        return [
            frame.c.kind == self.kind,
            frame.c.passed == self.passed,
            frame.c.seq > self.after,
            *([frame.c.weights == self.weights] if self.weights else []),
            *([frame.c.language == self.language] if self.language else []),
            *self.within_band(),
        ]

    def within_band(self) -> list[ColumnElement[bool]]:
        """From its lowest score, up to but not including its highest."""
        edges = frame.c.score >= self.band[0], frame.c.score < self.band[1]
        return [edge for edge, at in zip(edges, self.band, strict=True) if math.isfinite(at)]


class Tally(NamedTuple):
    """`score` is rounded to the nearest `SCORE_STEP`."""

    kind: Kind
    passed: bool
    is_recent: bool
    score: float
    decisions: int


class SamplingFrame(Gateway):
    def page_end(self, after: int, entries: int) -> int | None:
        """Where so many more entries of the log end, if it has them. Its numbers have gaps."""
        query = select(events.c.seq).where(events.c.seq > after).order_by(events.c.seq)
        end: int | None = self._connection.scalar(query.offset(entries - 1).limit(1))
        return end

    def logged(self, after: int, until: int) -> list[tuple[Opinion, float]]:
        """The measured decisions in a stretch of the log, each with its time."""
        query = select(events.c.seq, events.c.at).where(
            events.c.seq > after, events.c.seq <= until, events.c.change.is_(None)
        )
        times = {row.seq: row.at for row in self._connection.execute(query)}
        opinions = Decisions(self._connection).opinions(after, until)
        return [(each, times[each.seq]) for each in opinions if each.seq in times]

    def of_pairs(self, pair_ids: Iterable[str]) -> list[Unit]:
        queries = (select(frame).where(frame.c.pair.in_(part)) for part in chunked(pair_ids))
        return [unit(row) for query in queries for row in self._connection.execute(query)]

    def replace(self, old: set[Unit], new: set[Unit]) -> None:
        """All units of some pairs, as they were and as they are to be. Under the write lock."""
        self._delete(frame.c.seq, (entry.seq for entry in old - new))
        self._insert(frame, [entry._asdict() for entry in sorted(new - old)])
        counts = _tallied(new)
        counts.subtract(_tallied(old))
        for *key, pairs in self._rows(_TALLIES, tallies.c.hour, (key[0] for key in counts)):
            if tuple(key) in counts:
                counts[tuple(key)] += pairs
        names = tallies.c.keys()
        self._upsert(tallies, [dict(zip(names, (*k, n), strict=True)) for k, n in counts.items()])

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

    def scores(self, stratum: Stratum, limit: int) -> list[float]:
        """Of a uniform sample."""
        conditions = stratum._replace(after=0).conditions()
        query = select(frame.c.score).where(*conditions, frame.c.seq + 0 > stratum.after)
        return list(self._connection.scalars(query.order_by(frame.c.ticket).limit(limit)))

    def languages(self, kind: Kind, after: int) -> list[str]:
        """The commonest first."""
        query = select(frame.c.language).where(frame.c.kind == kind, frame.c.seq + 0 > after)
        query = query.group_by(frame.c.language).order_by(func.count().desc(), frame.c.language)
        return list(self._connection.scalars(query))

    def tallies(self, since: float, recent_since: float) -> list[Tally]:
        """Pairs by their outcome and score now. A pair is as recent as its first decision."""
        is_recent = (tallies.c.first_hour >= recent_since // _HOUR).label("is_recent")
        rows = select(tallies.c.kind, tallies.c.passed, is_recent, tallies.c.steps, tallies.c.pairs)
        *keys, pairs = (
            rows.where(tallies.c.hour >= since // _HOUR, tallies.c.pairs > 0).subquery().c
        )
        query = select(*keys, func.sum(pairs)).group_by(*keys)
        return [
            Tally(Kind(kind), passed, bool(recent), steps * SCORE_STEP, int(size))
            for kind, passed, recent, steps, size in map(list, self._connection.execute(query))
        ]


def _tallied(units: Collection[Unit]) -> Counter[tuple[object, ...]]:
    first = {entry.pair: entry.at for entry in sorted(units, key=lambda entry: -entry.at)}
    return Counter(
        (
            int(u.at // _HOUR),
            int(first[u.pair] // _HOUR),
            u.kind,
            u.passed,
            round(u.score / SCORE_STEP),
        )
        for u in units
        if u.stands
    )


def unit(row: Sequence[object]) -> Unit:
    found = Unit._make(row)
    return found._replace(kind=Kind(found.kind))
