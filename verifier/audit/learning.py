"""Weights from a store's verdicts and audits. No label both teaches and tests."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from verifier.audit import thresholds
from verifier.audit.audits import update_frame
from verifier.audit.labels import (
    Audited,
    Fingerprints,
    Label,
    Performance,
    scores,
    table_of,
    verdicts,
)
from verifier.audit.opinions import chain_passed, measurements
from verifier.audit.settings import QualitySettings
from verifier.audit.thresholds import Promise, Rescored, Shortfall
from verifier.errors import VerifierError
from verifier.model.item import Kind
from verifier.scoring.weights import KindWeights, Weights
from verifier.store import Session, Store
from verifier.store.frame import SamplingFrame, Stratum
from verifier.store.tuning import Tuning
from verifier.training.refit import refit

_DECISIONS_RESCORED = 4000


@dataclass(frozen=True)
class Lesson:
    """What one kind learned. `before` and `after` are measured on the audits held out."""

    kind: Kind
    weights: KindWeights
    taught_by: int
    held_out: int
    before: Performance
    after: Performance
    promise: Promise | Shortfall | None
    has_no_pass_left: bool


def learn(
    store: Store, start: Weights, settings: QualitySettings, max_fp: float | None = None
) -> list[Lesson]:
    """A lesson for each kind that has verdicts, or decisions in the window.

    Verdicts teach. With `max_fp` all audits go to choosing thresholds; without it, half of them
    teach and the other half test.
    """
    update_frame(store)
    lessons: list[Lesson] = []
    used: dict[str, set[str]] = {}
    with store.reading() as session:
        after = session.of(SamplingFrame).place_before(time.time() - settings.window_seconds)
        given = verdicts(session)
        for kind, old in start.kinds.items():
            audited = Audited.of(session, kind, after)
            picked = [label for label in given if label.decision.kind is kind]
            if not (picked or audited.passes or audited.fails):
                continue
            if max_fp:  # A promise needs every audit, so a verdict on the same pair cannot teach.
                audited_pairs = {label.decision.id for label in audited.labels}
                picked = [label for label in picked if label.decision.id not in audited_pairs]
            judged = {label.decision.id for label in picked}
            drawn = [
                label
                for label in audited.labels
                if not max_fp and _may_teach(label.decision.id) and label.decision.id not in judged
            ]
            new = _refit(kind, old, picked, drawn)
            taught = session.of(Tuning).lessons(Fingerprints.of(kind, old).curves)
            taught |= {label.decision.id for label in (*picked, *drawn)}
            if new != old:
                used[Fingerprints.of(kind, new).curves] = taught
            tests = audited.without(taught)
            promise = _promise(session, tests, new, after, max_fp) if max_fp else None
            if isinstance(promise, Promise):
                new = replace(new, threshold=promise.threshold)
                chose = {label.decision.id for label in tests.labels}
                used[Fingerprints.of(kind, new).threshold] = chose
            figures = tests.performance(tests.passing(old)), tests.performance(tests.passing(new))
            counts = len(picked) + len(drawn), len(tests.labels)
            is_exhausted = bool(audited.had_passed.sum() >= audited.passes)
            lessons.append(Lesson(kind, new, *counts, *figures, promise, is_exhausted))
    with store.writing() as session:
        for fingerprint, pair_ids in used.items():
            session.of(Tuning).record_lessons(fingerprint, pair_ids)
    return lessons


def learned_weights(start: Weights, lessons: Sequence[Lesson], max_fp: float | None) -> Weights:
    if max_fp and not any(isinstance(lesson.promise, Promise) for lesson in lessons):
        raise VerifierError(f"No kind can be promised {max_fp:g} yet, so no weights were written.")
    if not (max_fp or any(lesson.taught_by for lesson in lessons)):
        raise VerifierError(
            "The store has no verdicts or audits to learn from; half of the audits only test."
        )
    return replace(start, kinds=start.kinds | {lesson.kind: lesson.weights for lesson in lessons})


def _may_teach(pair: str) -> bool:
    """By the pair's id, a hash, so that an audit never changes sides."""
    return int(pair, 16) % 2 == 0


def _refit(
    kind: Kind, start: KindWeights, picked: Sequence[Label], drawn: Sequence[Label]
) -> KindWeights:
    sides = [1.0 if chain_passed(label.decision) else -1.0 for label in picked]
    return refit(start, table_of(kind, [*picked, *drawn]), np.array(sides + [0.0] * len(drawn)))


def _promise(
    session: Session, tests: Audited, weights: KindWeights, after: int, max_fp: float
) -> Promise | Shortfall:
    table = table_of(tests.kind, tests.labels)
    audit_scores, audit_weights = scores(table, weights), tests.weights

    def rescored(passed: bool, size: int) -> Rescored:
        seqs = session.of(SamplingFrame).sample(
            Stratum(tests.kind, passed, after), _DECISIONS_RESCORED
        )
        decisions = list(session.decisions.stored(seqs).values())
        unlabelled = measurements(tests.kind, decisions, [False] * len(decisions))
        rows = tests.had_passed == passed
        audits = audit_scores[rows], audit_weights[rows], ~table.relevant[rows]
        return Rescored(size, scores(unlabelled, weights), *audits)

    return thresholds.choose(rescored(True, tests.passes), rescored(False, tests.fails), max_fp)
