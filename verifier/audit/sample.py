"""How many decisions each audit stands for.

Every decision holds a random ticket, and each draw takes the lowest ticket left in a band of
scores. After a draw, then, every earlier decision of those weights and that band with a lower
ticket has been drawn too. That cuts the log into stretches, each drawn up to one ticket and so
sampled uniformly, older ones thickly. An audit stands for an equal part of its stretch.
Nothing stands for decisions since the last draw.
"""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from verifier.audit.bands import band_of, risk_of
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

        def size(weights: str, band: tuple[float, float], after: int, until: int) -> int:
            part = stratum._replace(after=max(after, stratum.after), weights=weights, band=band)
            return frame.size(part, until)

        groups = defaultdict(list)
        for audit in sure:
            groups[audit.unit.weights, band_of(audit.unit.score)].append(audit)
        stands_for: dict[Audit, float] = {}
        for (weights, band), alike in groups.items():
            shares = weigh(alike, partial(size, weights, band))
            # Each band counts up to the last draw from any, or those seldom drawn would shrink.
            last_draw = max(audit.head for audit in sure if audit.unit.weights == weights)
            growth = size(weights, band, 0, last_draw) / (sum(shares) or 1)
            stands_for |= {
                audit: share * growth for audit, share in zip(alike, shares, strict=True)
            }
        return cls(frame.size(stratum), sure, [stands_for[a] for a in sure], len(ours) - len(sure))

    def wrong(self, since: float = -math.inf, until: float = math.inf) -> Share | None:
        """The share of wrong decisions among those made in a period; None without audits."""
        weights = [
            weight * (since <= audit.unit.at < until)
            for audit, weight in zip(self.audits, self.weights, strict=True)
        ]
        risks = [risk_of(audit.unit.score, passed=audit.unit.passed) for audit in self.audits]
        return Share.of([audit.is_wrong for audit in self.audits], weights, risks)

    @property
    def unseen(self) -> float:
        """The share of the decisions that no audit has told of."""
        return max(1 - len(self.audits) / max(self.size, 1), 0.0)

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
