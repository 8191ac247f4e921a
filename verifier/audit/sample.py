"""How many decisions each audit stands for.

Every decision holds a random ticket, and each draw takes the lowest ticket left. After a draw,
then, every earlier decision by the same weights with a lower ticket has been drawn too. That cuts
the log into stretches, each drawn up to one ticket and so sampled uniformly, older ones thickly.
An audit stands for an equal part of its stretch. Nothing stands for decisions since the last draw.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from verifier.audit.intervals import Share
from verifier.store import Session
from verifier.store.audits import Answer, Audit
from verifier.store.frame import SamplingFrame, Stratum


@dataclass(frozen=True)
class Sample:
    """The audits of one stratum of `size` decisions. Those answered "unsure" are only counted."""

    size: int
    audits: Sequence[Audit]
    weights: Sequence[float]
    unsure: int

    @classmethod
    def of(cls, session: Session, stratum: Stratum, answered: Sequence[Audit]) -> "Sample":
        frame = session.of(SamplingFrame)
        ours = [
            audit
            for audit in answered
            if (audit.unit.kind, audit.unit.passed) == (stratum.kind, stratum.passed)
            and audit.unit.seq > stratum.after
            and stratum.weights in (None, audit.unit.weights)
            and stratum.language in (None, audit.unit.language)
        ]
        sure = [audit for audit in ours if audit.answer is not Answer.UNSURE]

        def size(weights: str, after: int, until: int) -> int:
            part = stratum._replace(after=max(after, stratum.after), weights=weights)
            return frame.size(part, until)

        stands_for: dict[Audit, float] = {}
        for weights in {audit.unit.weights for audit in sure}:
            alike = [audit for audit in sure if audit.unit.weights == weights]
            stands_for |= zip(alike, weigh(alike, partial(size, weights)), strict=True)
        return cls(frame.size(stratum), sure, [stands_for[a] for a in sure], len(ours) - len(sure))

    def wrong(self, since: float = -math.inf, until: float = math.inf) -> Share | None:
        """The share of wrong decisions among those made in a period; None without audits."""
        weights = [
            weight * (since <= audit.unit.at < until)
            for audit, weight in zip(self.audits, self.weights, strict=True)
        ]
        return Share.of([audit.is_wrong for audit in self.audits], weights)

    @property
    def covered(self) -> float:
        """The share of the decisions that had been made by the last draw."""
        return sum(self.weights) / max(self.size, 1)


def weigh(audits: Sequence[Audit], size: Callable[[int, int], int]) -> list[float]:
    """`size` counts the stratum's decisions after one place in the log, up to another."""
    ends: list[int] = []
    highest = -math.inf
    for head, ticket in sorted(((a.head, a.unit.ticket) for a in audits), reverse=True):
        if ticket > highest:
            ends.insert(0, head)
            highest = ticket
    sizes = [size(after, until) for after, until in pairwise([0, *ends])]
    stretches = [bisect_left(ends, audit.unit.seq) for audit in audits]
    drawn = Counter(stretches)
    return [sizes[stretch] / drawn[stretch] for stretch in stretches]
