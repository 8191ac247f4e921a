"""The state of quality over the moving window, by kind of candidate."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from verifier.audit.audits import update_frame
from verifier.audit.intervals import Rate, Share, miss_rate
from verifier.audit.labels import verdicts
from verifier.audit.opinions import chain_passed
from verifier.audit.sample import Sample
from verifier.audit.settings import DAY, QualitySettings
from verifier.audit.versions import name_in_force
from verifier.model.item import Kind
from verifier.store import Session, Store
from verifier.store.audits import Audit, Audits
from verifier.store.frame import SamplingFrame, Stratum, Tally


@dataclass(frozen=True)
class Estimates:
    """A rate is None, for unknown, until there are audits to say.

    `by_language` has a language's code for the pairs within it, and "across" for all others. It is
    empty where every pair is in English.
    """

    passes: Sample
    fails: Sample
    by_language: "dict[str, Estimates]" = field(default_factory=dict)

    @classmethod
    def of(
        cls,
        session: Session,
        stratum: Stratum,
        audits: Sequence[Audit],
        languages: Sequence[str] = (),
    ) -> "Estimates":
        """Of both outcomes, whichever the stratum names."""
        samples = (Sample.of(session, stratum._replace(passed=p), audits) for p in (True, False))
        parts = {
            each: cls.of(session, stratum._replace(language=each), audits) for each in languages
        }
        return cls(next(samples), next(samples), parts)

    @property
    def false_positives(self) -> Rate | None:
        wrong = self.passes.wrong()
        return wrong.rate(self.passes.unseen) if wrong else None

    @property
    def misses(self) -> Rate | None:
        # Where nothing passed, no audit of passes is needed.
        wrong_passes = self.passes.wrong() if self.passes.size else Share(0, 1)
        wrong_fails = self.fails.wrong()
        if not (wrong_passes and wrong_fails):
            return None
        rate = miss_rate(wrong_passes, self.passes.size, wrong_fails, self.fails.size)
        return rate if self.passes.unseen or self.fails.unseen else Rate(*[rate.estimate] * 3)


@dataclass(frozen=True)
class Period:
    """How many decisions had each score, and how many passed."""

    scores: Counter[float]
    passes: int

    @classmethod
    def of(cls, tallies: Sequence[Tally]) -> "Period":
        scores = Counter[float]()
        for tally in tallies:
            scores[tally.score] += tally.decisions
        return cls(scores, sum(tally.decisions for tally in tallies if tally.passed))

    @property
    def decisions(self) -> int:
        return self.scores.total()

    @property
    def pass_rate(self) -> float | None:
        return self.passes / self.decisions if self.decisions else None


@dataclass(frozen=True)
class KindReport:
    """`recent` is the last 24 hours, and `baseline` the rest of the window."""

    kind: Kind
    in_force: Estimates
    overall: Estimates
    overruled_passes: int
    overruled_fails: int
    recent: Period
    baseline: Period

    @property
    def score_shift(self) -> float | None:
        """The widest gap between the two periods' cumulative shares (Kolmogorov and Smirnov)."""
        recent, baseline = self.recent.decisions, self.baseline.decisions
        if not (recent and baseline):
            return None
        gaps = (
            self.recent.scores[score] / recent - self.baseline.scores[score] / baseline
            for score in sorted(self.recent.scores + self.baseline.scores)
        )
        return max(map(abs, accumulate(gaps)))

    def estimates(self, *, all_weights: bool) -> Estimates:
        return self.overall if all_weights else self.in_force


@dataclass(frozen=True)
class Report:
    """`awaiting_replay` counts the pairs that stand as other weights judged them, by those."""

    since: float
    until: float
    weights: str
    target: float
    last_audit: float | None
    kinds: Sequence[KindReport]
    awaiting_replay: dict[str, int]


def report(store: Store, settings: QualitySettings) -> Report:
    update_frame(store)
    now = time.time()
    since = now - settings.window_seconds
    with store.reading() as session:
        frame, weights = session.of(SamplingFrame), name_in_force(session, settings)
        after = frame.place_before(since)
        audits = session.of(Audits).answered(after)
        tallies = frame.tallies(since, now - DAY)
        overrules = _overrules(session, since)
        kinds = [
            KindReport(
                kind,
                Estimates.of(session, Stratum(kind, True, after, weights), audits, languages),
                Estimates.of(session, Stratum(kind, True, after), audits, languages),
                overrules[kind, True],
                overrules[kind, False],
                Period.of([tally for tally in ours if tally.is_recent]),
                Period.of([tally for tally in ours if not tally.is_recent]),
            )
            for kind in Kind
            if (ours := [tally for tally in tallies if tally.kind is kind])
            for languages in [_languages(frame, kind, after)]
        ]
        last_audit = session.of(Audits).last_answer_at()
        others = session.of(Audits).standing_by_others(weights)
    return Report(since, now, weights, settings.target_fp, last_audit, kinds, others)


def _languages(frame: SamplingFrame, kind: Kind, after: int) -> list[str]:
    languages = frame.languages(kind, after)
    return [] if languages == ["en"] else languages


def _overrules(session: Session, since: float) -> Counter[tuple[Kind, bool]]:
    """By kind, and by whether the chain had passed the pair when the editor saw it."""
    return Counter(
        (label.decision.kind, not label.is_related)
        for label in verdicts(session, since, as_seen=True)
        if label.is_related != chain_passed(label.decision)
    )
