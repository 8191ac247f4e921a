"""Audits: which decisions were drawn, who was asked, and what they answered."""

from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Double,
    Select,
    Table,
    Text,
    exists,
    func,
    or_,
    select,
)

from verifier.store.frame import Stratum, Unit, frame, unit
from verifier.store.items import Visibility
from verifier.store.schema import Seq, items, metadata, pairs
from verifier.store.table import Gateway

audits = Table(
    "audits",
    metadata,
    Column("seq", Seq, primary_key=True, autoincrement=False, comment="the decision drawn"),
    Column("head", BigInteger, nullable=False, comment="the end of the frame at the draw"),
    Column("editor", Text, nullable=False),
    Column("at", Double, nullable=False, comment="when it was handed out, then when answered"),
    Column("answer", Text, index=True),
)


class Answer(StrEnum):
    RELATED = "related"
    UNRELATED = "unrelated"
    UNSURE = "unsure"


class Question(NamedTuple):
    """All that an editor may know of a drawn decision."""

    id: int
    seed: str
    candidate: str


class Audit(NamedTuple):
    unit: Unit
    head: int
    answer: Answer
    editor: str = ""
    at: float = 0.0

    @property
    def is_related(self) -> bool:
        return self.answer is Answer.RELATED

    @property
    def is_wrong(self) -> bool:
        return self.is_related != self.unit.passed


class Audits(Gateway):
    def undrawn(self, stratum: Stratum) -> Question | None:
        """The holder of the lowest ticket."""
        is_drawn = exists().where(audits.c.seq == frame.c.seq)
        # The sum keeps SQLite on the index of tickets; with the other it sorts the whole stratum.
        query = _questions().where(
            frame.c.kind == stratum.kind,
            frame.c.passed == stratum.passed,
            frame.c.seq + 0 > stratum.after,
            frame.c.weights == stratum.weights,
            *stratum.within_band(),
            ~is_drawn,
        )
        return self._first(query.order_by(frame.c.ticket))

    def unanswered(
        self, editor: str, abandoned_before: float, after: int, weights: str
    ) -> Question | None:
        """One that this editor holds or, failing that, one that another has left lying."""
        is_held = audits.c.editor == editor
        query = _drawn().where(
            audits.c.answer.is_(None),
            audits.c.seq > after,
            frame.c.weights == weights,
            or_(is_held, audits.c.at < abandoned_before),
        )
        return self._first(query.order_by(is_held.desc(), audits.c.at))

    def last_answered(self, editor: str) -> Question | None:
        query = _drawn().where(audits.c.editor == editor, audits.c.answer.is_not(None))
        return self._first(query.order_by(audits.c.at.desc()))

    def is_void(self, seq: int) -> bool:
        """Whether its decision was retracted, or an item of it corrected or hidden."""
        return not self._first(_questions().where(frame.c.seq == seq))

    def answer_to(self, seq: int) -> Answer | None:
        answer = self._connection.scalar(select(audits.c.answer).filter_by(seq=seq))
        return Answer(answer) if answer else None

    def standing_by_others(self, weights: str) -> dict[str, int]:
        """How many live pairs stand as each of the other weights judged them."""
        query = _live_units(frame.c.weights, func.count()).where(
            frame.c.stands, frame.c.weights != weights
        )
        rows = self._connection.execute(query.group_by(frame.c.weights))
        return dict(sorted((name, count) for name, count in rows))

    def add(self, seq: int, head: int, editor: str, at: float) -> None:
        self._insert(audits, [{"seq": seq, "head": head, "editor": editor, "at": at}])

    def assign(self, seq: int, editor: str, at: float, answer: Answer | None = None) -> bool:
        """False if there is no such audit, or another editor has answered it."""
        is_open = or_(audits.c.answer.is_(None), audits.c.editor == editor)
        update = audits.update().where(audits.c.seq == seq, is_open)
        done = self._connection.execute(update.values(editor=editor, at=at, answer=answer))
        return bool(done.rowcount)

    def answered(self, after: int = 0) -> list[Audit]:
        """In the order of their answers."""
        query = (
            select(frame, audits.c.head, audits.c.answer, audits.c.editor, audits.c.at)
            .join_from(audits, frame, audits.c.seq == frame.c.seq)
            .where(audits.c.seq > after, audits.c.answer.is_not(None))
        )
        rows = self._connection.execute(query.order_by(audits.c.at))
        return [
            Audit(unit(drawn), head, Answer(answer), editor, at)
            for *drawn, head, answer, editor, at in rows
        ]

    def last_answer_at(self) -> float | None:
        query = select(func.max(audits.c.at)).where(audits.c.answer.is_not(None))
        latest: float | None = self._connection.scalar(query)
        return latest

    def count_by(self, editor: str, since: float) -> int:
        query = select(func.count()).where(
            audits.c.editor == editor, audits.c.at >= since, audits.c.answer.is_not(None)
        )
        return int(self._connection.execute(query).scalar_one())

    def _first(self, query: Select[*tuple[Any, ...]]) -> Question | None:
        row = self._connection.execute(query.limit(1)).first()
        return Question(*row) if row else None


def _questions() -> Select[*tuple[Any, ...]]:
    return _live_units(frame.c.seq, pairs.c.seed, pairs.c.candidate)


def _live_units(*columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    """Only decisions whose items may be shown, and still read as they did when judged."""
    query = select(*columns).join_from(frame, pairs, pairs.c.id == frame.c.pair)
    for end in (pairs.c.seed, pairs.c.candidate):
        item = items.alias()
        query = query.join(item, item.c.id == end).where(
            item.c.visibility == Visibility.LIVE, item.c.revised < frame.c.seq
        )
    return query


def _drawn() -> Select[*tuple[Any, ...]]:
    return _questions().join(audits, audits.c.seq == frame.c.seq)
