"""The most lenient threshold whose false-positive rate is under a limit with 95% confidence.

Trying many thresholds and keeping the best one that looks safe would break the promise. So they
are tested in a fixed order, strictest first, and a run of tests ends at its first failure (Wiens's
fallback procedure). Three runs share the 5% risk, so that one unlucky audit does not end it all.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.audit.bands import risk_of
from verifier.audit.intervals import Floats, Share

_RISK = 0.05
# Thresholds are those that pass these parts of the number of pairs that passed before.
_PARTS = np.arange(4, 41) / 20
_RUNS_START_AT = (0.25, 0.5, 0.75)
RISK_OF_A_RUN = _RISK / len(_RUNS_START_AT)
_GROWTHS = [1.1**power for power in range(1, 64)]


@dataclass(frozen=True)
class Rescored:
    """The decisions of one outcome under the new weights. A gated one scores minus infinity.

    `scores` are a uniform sample of all `size` of them; the other arrays are of the audits.
    """

    size: int
    scores: Floats
    audit_scores: Floats
    audit_weights: Floats
    unrelated: NDArray[np.bool_]

    def passing(self, threshold: float) -> "_Group":
        passes = self.audit_scores >= threshold
        count = self.size * float((self.scores >= threshold).sum()) / max(len(self.scores), 1)
        audits = self.unrelated[passes], self.audit_weights[passes]
        return _Group(count, Share.of(*audits, risk_of(self.audit_scores[passes])))


class _Group(NamedTuple):
    decisions: float
    wrong: Share | None


class _Step(NamedTuple):
    threshold: float
    part: float
    groups: Sequence[_Group]

    def bounds(self, risk: float) -> tuple[float, float]:
        """The rate and its upper limit. A group without audits is taken to be all wrong."""
        total = sum(group.decisions for group in self.groups)
        rate = variance = 0.0
        for decisions, wrong in self.groups:
            rate += decisions / total * (wrong.value if wrong else 1)
            if wrong:
                margin = float(wrong.at_most(1 - risk)) - wrong.value
                variance += (decisions / total * margin) ** 2
        return rate, rate + math.sqrt(variance)

    def flawless(self) -> "_Step":
        groups = [_Group(n, wrong and Share(0, wrong.size)) for n, wrong in self.groups]
        return self._replace(groups=groups)

    def grown(self, factor: float) -> "_Step":
        groups = [_Group(n, w and Share(w.value, w.size * factor)) for n, w in self.groups]
        return self._replace(groups=groups)


class Promise(NamedTuple):
    """`kept` is how many pairs pass for each one that passed before."""

    threshold: float
    rate: float
    kept: float


class Shortfall(NamedTuple):
    """`audits` more of passes should do; None if no threshold looks good enough at any number."""

    audits: int | None


def choose(passes: Rescored, fails: Rescored, limit: float) -> Promise | Shortfall:
    steps = _steps(passes, fails)
    if step := _most_lenient(steps, limit):
        kept = sum(group.decisions for group in step.groups) / passes.size
        return Promise(step.threshold, step.bounds(_RISK)[0], kept)
    audited = len(passes.audit_scores)
    fewest = math.ceil(math.log(RISK_OF_A_RUN) / math.log1p(-limit))

    def would_do(growth: float) -> bool:
        return _most_lenient([step.grown(growth) for step in steps], limit) is not None

    if (place := bisect_left(_GROWTHS, True, key=would_do)) < len(_GROWTHS):
        return Shortfall(max(math.ceil(audited * _GROWTHS[place]), fewest) - audited)
    return Shortfall(fewest - audited if audited < fewest else None)


def _steps(passes: Rescored, fails: Rescored) -> list[_Step]:
    """Made from scores alone: no label has a say in which thresholds are tried."""
    strata = [stratum for stratum in (passes, fails) if len(stratum.scores)]
    if not len(passes.scores):
        return []
    scores = np.concatenate([stratum.scores for stratum in strata])
    counts = np.concatenate([np.full(len(s.scores), s.size / len(s.scores)) for s in strata])
    order = np.argsort(-scores)
    places = np.searchsorted(counts[order].cumsum(), _PARTS * passes.size - 1e-6)
    thresholds = scores[order][np.minimum(places, len(scores) - 1)]
    return [
        _Step(threshold, part, [stratum.passing(threshold) for stratum in strata])
        for threshold, part in zip(thresholds.tolist(), _PARTS.tolist(), strict=True)
        if math.isfinite(threshold)
    ]


def _most_lenient(steps: Sequence[_Step], limit: float) -> _Step | None:
    share = RISK_OF_A_RUN
    best, risk, started = None, 0.0, 0
    for step in steps:
        due = sum(step.part >= start for start in _RUNS_START_AT)
        # A run waits for a threshold with enough audits to have any chance.
        if due > started and step.flawless().bounds(risk + share * (due - started))[1] <= limit:
            risk, started = risk + share * (due - started), due
        if risk and step.bounds(risk)[1] <= limit:
            best = step
        else:
            risk = 0.0
    return best
