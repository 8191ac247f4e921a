"""What the verifier says about a pair."""

import hashlib
import math
from collections.abc import Mapping
from enum import StrEnum
from typing import Literal

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from verifier.model.item import Kind
from verifier.model.profile import Gate


class Outcome(StrEnum):
    PASSED = "PASSED"
    FAILED = "FAILED"


class Override(StrEnum):
    """What decides a pair in the chain's place, the strongest first."""

    WITHDRAWN = "withdrawn"
    EXCLUDED = "excluded"
    OVERRULED = "overruled"
    CONFIRMED = "confirmed"
    PINNED = "pinned"
    ATTACHED = "attached"
    SPLIT = "split"
    MOVED = "moved"
    MERGED = "merged"
    CAME_INSIDE = "came_inside"

    @property
    def passes(self) -> bool:
        return self not in (
            Override.WITHDRAWN,
            Override.EXCLUDED,
            Override.OVERRULED,
            Override.SPLIT,
            Override.MOVED,
        )


_OVERRIDES = {
    Override.EXCLUDED: (
        "kept_apart",
        "An editor keeps one of them out of the other's story, or of everything",
    ),
    Override.OVERRULED: ("editor", "An editor decided that they do not belong together"),
    Override.CONFIRMED: ("editor", "An editor decided that they belong together"),
    Override.PINNED: ("editor", "An editor pinned one of them in the other's story"),
    Override.ATTACHED: ("editor", "An editor attached one of them to the other's story"),
    Override.SPLIT: ("kept_apart", "An editor split their stories apart"),
    Override.MOVED: ("kept_apart", "An editor moved one of them out of the other's story"),
    Override.MERGED: ("editor", "An editor merged their stories"),
    Override.CAME_INSIDE: ("came_inside", "It came with the article"),
}
_OVERRIDING_SIGNALS = {signal for signal, _ in _OVERRIDES.values()}


class Evidence(Struct, frozen=True, gc=False):
    """Characters `start` to `end` of a stored field. The third tag is the field `tags.2`."""

    side: Literal["seed", "candidate"]
    field: str
    start: int
    end: int
    text: str


class Row(Struct, frozen=True, gc=False):
    """One line of a breakdown: what a rule measured, and the log-odds that it earned.

    `reports` are the ids of third items that the reason speaks of. Their words are never stored
    here, since a takedown could not find them.
    """

    rule: str
    signal: str
    value: float | None
    score: float
    reason: str
    evidence: tuple[Evidence, ...] = ()
    reports: tuple[str, ...] | UnsetType = UNSET

    def unquoted(self) -> "Row":
        return replace(self, reason="", evidence=(), reports=UNSET)

    def citing(self, headlines: Mapping[str, str]) -> "Row":
        if not self.reports:
            return self
        kept = tuple(key for key in self.reports if key in headlines)
        named = " and ".join(f"“{headlines[key]}”" for key in kept if headlines[key])
        reason = f"{self.reason}: {named}" if named else self.reason
        return replace(self, reason=reason, reports=kept or UNSET)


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

    @classmethod
    def unmeasured(cls, seed: str, candidate: str, kind: Kind) -> "Decision":
        """A pair that the chain has not seen, and of which it has no opinion."""
        return cls(
            pair_id(seed, candidate),
            seed,
            candidate,
            kind,
            Outcome.FAILED,
            0.0,
            0.0,
            0.5,
            None,
            "none",
            (),
        )

    @property
    def passed(self) -> bool:
        return self.decision is Outcome.PASSED

    @property
    def margin(self) -> float:
        """By how much it passes. What a gate fails, no points could pass."""
        return -math.inf if self.gate else self.score - self.threshold

    @property
    def is_measured(self) -> bool:
        return any(row.rule == "prior" for row in self.breakdown)

    @property
    def reports(self) -> list[str]:
        return [key for row in self.breakdown for key in row.reports or ()]

    def other_than(self, item_id: str) -> str:
        return self.candidate if item_id == self.seed else self.seed

    def unquoted(self) -> "Decision":
        """The same figures, without a word of either item."""
        rows = tuple(
            row if row.rule in ("prior", "gate") else row.unquoted() for row in self.breakdown
        )
        return replace(self, breakdown=rows)

    def citing(self, headlines: Mapping[str, str]) -> "Decision":
        """With these of its `reports` and no others, named in the reasons unless they are ""."""
        return replace(self, breakdown=tuple(row.citing(headlines) for row in self.breakdown))

    def withdrawn(self, reason: str = "One of the items is withdrawn or embargoed") -> "Decision":
        """All that may be said about a pair while one of its items may not be shown."""
        row = Row("gate", Gate.WITHDRAWN, None, 0.0, reason)
        nothing = {"score": 0.0, "probability": 0.0, "breakdown": (row,)}
        return replace(self, decision=Outcome.FAILED, gate=Gate.WITHDRAWN, **nothing)

    def overridden(self, override: Override | None) -> "Decision":
        """The override decides; the score stays, to show what the chain thought."""
        if override is None:
            return self
        if override is Override.WITHDRAWN:
            return self.withdrawn()
        signal, reason = _OVERRIDES[override]
        rows = (*self.breakdown, Row("gate", signal, None, 0.0, reason))
        outcome = Outcome.PASSED if override.passes else Outcome.FAILED
        gate = Gate.CAME_INSIDE if override is Override.CAME_INSIDE else Gate.EDITOR
        return replace(self, decision=outcome, gate=gate, breakdown=rows)

    def as_measured(self) -> "Decision":
        """The chain's own decision, whatever an editor said."""
        if self.gate not in (Gate.EDITOR, Gate.CAME_INSIDE):
            return self
        rows = [
            r for r in self.breakdown if r.rule != "gate" or r.signal not in _OVERRIDING_SIGNALS
        ]
        gate = next((Gate(row.signal) for row in rows if row.rule == "gate"), None)
        outcome = Outcome.PASSED if self.score >= self.threshold and not gate else Outcome.FAILED
        return replace(self, decision=outcome, gate=gate, breakdown=tuple(rows))

    def as_for_copy(self, judged: str, copy: str) -> "Decision":
        """With a copy in the place of the item that was judged, and none of that one's offsets."""
        if judged == copy:
            return self
        side = "seed" if judged == self.seed else "candidate"
        rows = tuple(
            replace(row, evidence=tuple(e for e in row.evidence if e.side != side))
            for row in self.breakdown
        )
        return replace(self, breakdown=rows, **{side: copy})


def pair_id(one: str, other: str) -> str:
    """The same whichever of the two is the seed."""
    return hashlib.blake2b("\0".join(sorted((one, other))).encode(), digest_size=10).hexdigest()
