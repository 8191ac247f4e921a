"""What the verifier says about a pair."""

import hashlib
from enum import StrEnum
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from verifier.model.item import Kind
from verifier.model.profile import Gate

_KEPT_APART = "kept_apart"


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"


class Evidence(Struct, frozen=True, gc=False):
    """Characters `start` to `end` of a stored field. The third tag is the field `tags.2`."""

    side: Literal["seed", "candidate"]
    field: str
    start: int
    end: int
    text: str


class Row(Struct, frozen=True, gc=False):
    """One line of a breakdown: what a rule measured, and the log-odds that it earned."""

    rule: str
    signal: str
    value: float | None
    score: float
    reason: str
    evidence: tuple[Evidence, ...] = ()


class Decision(Struct, frozen=True, gc=False):
    """`score` is the sum of the breakdown. A `gate` decides whatever the score."""

    id: str
    seed: str
    candidate: str
    kind: Kind
    decision: Outcome
    score: float
    threshold: float
    probability: float
    gate: Gate | None
    chain: str
    breakdown: tuple[Row, ...]
    seq: int | UnsetType = UNSET
    story: str | UnsetType | None = UNSET

    @property
    def passed(self) -> bool:
        return self.decision is Outcome.PASSED

    def other_than(self, item_id: str) -> str:
        return self.candidate if item_id == self.seed else self.seed

    def unquoted(self) -> "Decision":
        """The same figures, without a word of either item."""
        rows = tuple(
            row if row.rule in ("prior", "gate") else replace(row, reason="", evidence=())
            for row in self.breakdown
        )
        return replace(self, breakdown=rows)

    def withdrawn(self) -> "Decision":
        """All that may be said about a pair while one of its items may not be shown."""
        row = Row("gate", Gate.WITHDRAWN, None, 0.0, "One of the items is withdrawn or embargoed")
        nothing = {"score": 0.0, "probability": 0.0, "breakdown": (row,)}
        return replace(self, decision=Outcome.FAILED, gate=Gate.WITHDRAWN, **nothing)

    def under_verdict(self, verdict: Outcome | None) -> "Decision":
        """An editor's word decides; the score stays, to show what the chain thought."""
        if verdict is None:
            return self
        opinion = "belong together" if verdict is Outcome.PASSED else "do not belong together"
        row = Row("gate", Gate.EDITOR, None, 0.0, f"An editor decided that they {opinion}")
        return replace(self, decision=verdict, gate=Gate.EDITOR, breakdown=(*self.breakdown, row))

    def kept_apart(self, reason: str) -> "Decision":
        """Failed by an editor's ruling on a whole item or story."""
        rows = [row for row in self.breakdown if (row.rule, row.signal) != ("gate", Gate.EDITOR)]
        rows.append(Row("gate", _KEPT_APART, None, 0.0, reason))
        return replace(self, decision=Outcome.FAILED, gate=Gate.EDITOR, breakdown=tuple(rows))

    @property
    def is_kept_apart(self) -> bool:
        return self.gate is Gate.EDITOR and self.breakdown[-1].signal == _KEPT_APART

    def as_for_copy(self, judged: str, copy: str) -> "Decision":
        """With a copy in the place of the item that was judged, and none of that one's offsets."""
        side = "seed" if judged == self.seed else "candidate"
        rows = tuple(
            replace(row, evidence=tuple(e for e in row.evidence if e.side != side))
            for row in self.breakdown
        )
        return replace(self, breakdown=rows, **{side: copy})


def pair_id(one: str, other: str) -> str:
    """The same whichever of the two is the seed."""
    return hashlib.blake2b("\0".join(sorted((one, other))).encode(), digest_size=10).hexdigest()
