"""What learners propose, and what editors made of it."""

import json
import time
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Column, Double, Integer, Table, Text, func, select

from verifier.store.schema import metadata
from verifier.store.table import Gateway

proposals = Table(
    "proposals",
    metadata,
    Column("learner", Text, primary_key=True),
    Column("subject", Text, primary_key=True),
    Column("suggestion", Text, nullable=False),
    Column("grounds", Text, nullable=False, comment="a JSON list"),
    Column("position", Integer, nullable=False),
    Column("answer", Text),
    Column("editor", Text),
    Column("at", Double, nullable=False),
)


class Proposer(StrEnum):
    NAMES = "names"
    TERMS = "terms"
    SENSES = "senses"


class Reply(StrEnum):
    ACCEPTED = "accepted"
    REJECTED = "rejected"


class Proposal(NamedTuple):
    """A name and its kind, a term and its concept, or the number of a version of the senses."""

    subject: str
    suggestion: str
    grounds: Sequence[str]


class Proposed(NamedTuple):
    """Names a proposal."""

    learner: Proposer
    subject: str


class Proposals(Gateway):
    def add(self, learner: Proposer, best_first: Sequence[Proposal]) -> None:
        """A proposal that has been answered stays answered."""
        shared = {"learner": learner, "at": time.time()}
        self._upsert(
            proposals,
            [
                shared | new._asdict() | {"grounds": json.dumps(new.grounds), "position": position}
                for position, new in enumerate(best_first)
            ],
        )

    def withdraw(self, learner: Proposer) -> None:
        """Drop the open proposals, when newer learning has overtaken them."""
        is_open = proposals.c.learner == learner, proposals.c.answer.is_(None)
        self._connection.execute(proposals.delete().where(*is_open))

    def waiting(self, learner: Proposer, limit: int) -> list[Proposal]:
        query = (
            select(proposals)
            .where(proposals.c.learner == learner, proposals.c.answer.is_(None))
            .order_by(proposals.c.at.desc(), proposals.c.position)
        )
        rows = self._connection.execute(query.limit(limit))
        return [Proposal(row.subject, row.suggestion, json.loads(row.grounds)) for row in rows]

    def counts(self) -> dict[Proposer, int]:
        """How many wait."""
        query = select(proposals.c.learner, func.count()).where(proposals.c.answer.is_(None))
        rows = self._connection.execute(query.group_by(proposals.c.learner))
        return dict.fromkeys(Proposer, 0) | {Proposer(learner): count for learner, count in rows}

    def answered(self, learner: Proposer) -> set[str]:
        is_answered = proposals.c.learner == learner, proposals.c.answer.is_not(None)
        return set(self._connection.scalars(select(proposals.c.subject).where(*is_answered)))

    def answer(self, proposal: Proposed, answer: Reply, editor: str) -> bool:
        """False if no such proposal waits."""
        change = proposals.update().filter_by(**proposal._asdict(), answer=None)
        changed = self._connection.execute(change.values(answer=answer, editor=editor))
        return changed.rowcount == 1

    def answer_to(self, proposal: Proposed) -> str | None:
        query = select(proposals.c.answer).filter_by(**proposal._asdict())
        answer: str | None = self._connection.scalar(query)
        return answer

    def reopen(self, proposal: Proposed) -> None:
        change = proposals.update().filter_by(**proposal._asdict())
        self._connection.execute(change.values(answer=None, editor=None))
