"""What each threshold would cost and bring: by the scores alone, and by the audits."""

import math
import time
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from verifier.audit.bands import interest_of, risk_of
from verifier.audit.intervals import Floats, Rate, Share
from verifier.audit.labels import Fingerprints
from verifier.audit.sample import Sample
from verifier.audit.settings import QualitySettings
from verifier.audit.thresholds import RISK_OF_A_RUN
from verifier.audit.versions import in_force, name_in_force, name_of, stored_weights
from verifier.model.item import Kind
from verifier.store import Session
from verifier.store.audits import Audits
from verifier.store.frame import SamplingFrame, Stratum
from verifier.store.versions import Asset

_STEPS = np.arange(-3, 9) / 2
_SCORES_READ = 4000
# Until audits count for this many, the scores' own expectation has the larger say in a forecast.
_WORTH_OF_AN_EXPECTATION = 30
_MOST_AUDITS = 20_000


class Point(NamedTuple):
    """`kept` is the right links for each that passes now. Both rates are None without audits.

    `audits` more of passes would likely promise the target here; None if no number would.
    """

    threshold: float
    is_in_force: bool
    expected_wrong: float
    expected_kept: float
    wrong: Rate | None
    kept: Rate | None
    audits: int | None


class _Audited(NamedTuple):
    """Of one version of the weights."""

    passes: Sample
    fails: Sample

    def wrong_from(self, threshold: float, own_threshold: float) -> Share | None:
        above = [
            [(a, w) for a, w in zip(s.audits, s.weights, strict=True) if a.unit.score >= threshold]
            for s in self
        ]
        if not above[0] or (threshold < own_threshold and not above[1]):
            return None
        audits, weights = zip(*above[0], *above[1] * (threshold < own_threshold), strict=True)
        risks = risk_of([audit.unit.score for audit in audits])
        return Share.of([not audit.is_related for audit in audits], weights, risks)


def dial(session: Session, kind: Kind, settings: QualitySettings) -> list[Point]:
    """From lenient to strict. Audits count under any version that differs only in its threshold."""
    frame, ours = session.of(SamplingFrame), in_force(session, settings).kinds[kind]
    after = frame.place_before(time.time() - settings.window_seconds)
    thresholds = {name_in_force(session, settings): ours.threshold}
    for number in (None, *(v.number for v in session.versions.history(Asset.WEIGHTS))):
        theirs = stored_weights(session, number).kinds[kind]
        if Fingerprints.of(kind, theirs).curves == Fingerprints.of(kind, ours).curves:
            thresholds.setdefault(name_of(number), theirs.threshold)
    answered = session.of(Audits).answered(after)
    audited = {
        name: _Audited(
            *(Sample.of(session, Stratum(kind, p, after, name), answered) for p in (True, False))
        )
        for name in thresholds
    }
    largest = max(audited, key=lambda name: sum(sample.size for sample in audited[name]))
    drawn = [frame.scores(Stratum(kind, p, after, largest), _SCORES_READ) for p in (True, False)]
    scores = np.concatenate(drawn)
    counts = np.concatenate(
        [
            np.full(len(d), s.size / max(len(d), 1))
            for d, s in zip(drawn, audited[largest], strict=True)
        ]
    )
    if not (scores >= ours.threshold).any():
        return []

    def wrong_from(threshold: float) -> Share | None:
        shares = (each.wrong_from(threshold, thresholds[name]) for name, each in audited.items())
        return _pooled([share for share in shares if share])

    done = sum(len(each.passes.audits) for each in audited.values())
    passing_now, wrong_now = scores >= ours.threshold, wrong_from(ours.threshold)
    points = []
    for threshold in np.round(ours.threshold + _STEPS, 3).tolist():
        if not (passing := scores >= threshold).any():
            break
        right = counts * expit(scores)
        expected = float(1 - right[passing].sum() / counts[passing].sum())
        wrong, kept = wrong_from(threshold), None
        if wrong and wrong_now and wrong_now.value < 1:
            share = counts[passing].sum() / counts[passing_now].sum() / (1 - wrong_now.value)
            limits = (
                (1, 1)
                if threshold == round(ours.threshold, 3)
                else (0, 1)
                if threshold > ours.threshold
                else (1, math.inf)
            )
            value, high, low = np.clip(share * (1 - np.array(wrong.rate())), *limits).tolist()
            kept = Rate(value, low, high)
        likely = _pooled([Share(expected, _WORTH_OF_AN_EXPECTATION), *filter(None, [wrong])])
        needed = _audits_for(likely.value if likely else expected, settings.target_fp)
        worth = _worth_of_an_audit(scores, counts, passing, passing_now)
        points.append(
            Point(
                threshold,
                threshold == round(ours.threshold, 3),
                expected,
                float(right[passing].sum() / right[passing_now].sum()),
                wrong.rate() if wrong else None,
                kept,
                None if needed is None else max(math.ceil(needed / worth) - done, 0),
            )
        )
    return points


def _pooled(shares: Sequence[Share]) -> Share | None:
    size = sum(share.size for share in shares)
    return Share(sum(share.value * share.size for share in shares) / size, size) if size else None


def _audits_for(rate: float, target: float) -> int | None:
    """How many plain random audits would show, as a promise must, that it is under the target."""
    sizes = range(1, _MOST_AUDITS)
    place = bisect_left(
        sizes, True, key=lambda size: float(Share(rate, size).at_most(1 - RISK_OF_A_RUN)) <= target
    )
    return sizes[place] if place < len(sizes) else None


def _worth_of_an_audit(
    scores: Floats, counts: Floats, passing: NDArray[np.bool_], drawn_from: NDArray[np.bool_]
) -> float:
    """In plain random audits of the `passing` pairs alone."""
    interest, risks = interest_of(scores), risk_of(scores[passing])
    chances = (counts * interest)[passing] / (counts * interest)[passing | drawn_from].sum()
    shares = counts[passing] / counts[passing].sum()
    level = shares @ risks
    return float(level * (1 - level) / (shares**2 / chances @ (risks * (1 - risks))))
