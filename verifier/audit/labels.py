"""Editors' labels, and which of them have helped to make which weights."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from verifier.audit.intervals import Floats
from verifier.audit.opinions import chain_passed, measurements
from verifier.audit.sample import Sample
from verifier.model.decision import Decision, Outcome
from verifier.model.item import Kind
from verifier.scoring.weights import FROM_SHIPPED, KindWeights, Weights
from verifier.store import Session
from verifier.store.audits import Audits
from verifier.store.frame import Stratum
from verifier.store.tuning import Tuning
from verifier.training.measurements import Measurements


class Label(NamedTuple):
    """`weight` is how many decisions an audit stands for. A verdict stands for none."""

    decision: Decision
    is_related: bool
    weight: float = 0.0


class Fingerprints(NamedTuple):
    """Weights are known by their content, so that a renamed or re-added file is still known."""

    curves: str
    threshold: str

    @classmethod
    def of(cls, kind: Kind, weights: KindWeights) -> "Fingerprints":
        own = {name: c for name, c in weights.curves.items() if c.borrowed_from != FROM_SHIPPED}
        curves = sorted((name, c.values, c.points) for name, c in own.items())
        full = kind.value, weights.prior, curves
        brief = sorted((name, c.brief_points) for name, c in own.items() if c.brief_points)
        # Weights that have no brief points keep the fingerprints that stores know them by.
        rest = (weights.brief_prior, brief) if brief or weights.brief_prior is not None else ()
        recipes = ((*full, *rest, last) for last in (None, weights.threshold))
        return cls(*(hashlib.sha256(repr(recipe).encode()).hexdigest()[:20] for recipe in recipes))


class Performance(NamedTuple):
    """Each is None where the audits cannot say."""

    fp: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class Audited:
    """One kind's audits in the window, each pair once, and how many decisions each outcome has."""

    kind: Kind
    labels: Sequence[Label]
    passes: int
    fails: int

    @classmethod
    def of(cls, session: Session, kind: Kind, after: int) -> "Audited":
        answered = session.of(Audits).answered(after)
        passes, fails = (
            Sample.of(session, Stratum(kind, p, after), answered) for p in (True, False)
        )
        weighed = {
            audit.unit.seq: (audit, weight)
            for sample in (passes, fails)
            for audit, weight in zip(sample.audits, sample.weights, strict=True)
        }
        by_pair: dict[str, Label] = {}
        for seq, decision in sorted(session.decisions.stored(weighed).items()):
            audit, weight = weighed[seq]
            by_pair[decision.id] = Label(decision, audit.is_related, weight)
        return cls(kind, list(by_pair.values()), passes.size, fails.size)

    def without(self, pair_ids: set[str]) -> "Audited":
        """Editors overrule what audits find wrong, so leaving those out would flatter the rest.

        An audit's weight therefore passes to others with its outcome and answer. If there are
        none, it stays, unless no audit at all would.
        """
        groups = defaultdict(list)
        for label in self.labels:
            groups[chain_passed(label.decision), label.is_related].append(label)
        is_any_left = any(label.decision.id not in pair_ids for label in self.labels)
        labels = []
        for group in groups.values() if is_any_left else ():
            kept = [label for label in group if label.decision.id not in pair_ids] or group
            growth = sum(k.weight for k in group) / (sum(k.weight for k in kept) or 1)
            labels += [label._replace(weight=label.weight * growth) for label in kept]
        return Audited(self.kind, labels, self.passes, self.fails)

    @property
    def had_passed(self) -> NDArray[np.bool_]:
        return np.array([chain_passed(label.decision) for label in self.labels], bool)

    @property
    def weights(self) -> Floats:
        """Scaled so that each outcome's audits stand for all its decisions."""
        weights, had_passed = np.array([label.weight for label in self.labels]), self.had_passed
        for rows, size in ((had_passed, self.passes), (~had_passed, self.fails)):
            weights[rows] *= size / (weights[rows].sum() or 1)
        return weights

    def passing(self, weights: KindWeights) -> NDArray[np.bool_]:
        return scores(table_of(self.kind, self.labels), weights) >= weights.threshold

    def performance(self, passed: NDArray[np.bool_]) -> Performance:
        """An outcome without audits leaves every figure that depends on it unknown."""
        weights, had_passed = self.weights, self.had_passed
        related = np.array([label.is_related for label in self.labels], bool)
        right, passes, wanted = (
            float(weights[m].sum()) for m in (passed & related, passed, related)
        )
        if self.passes and not had_passed.any():
            return Performance(None, None, None)
        fp = 1 - right / passes if passes else None
        if not wanted or (self.fails and had_passed.all()):
            return Performance(fp, None, None)
        return Performance(fp, right / wanted, 2 * right / (passes + wanted))


def verdicts(session: Session, since: float | None = None, *, as_seen: bool = False) -> list[Label]:
    given = session.of(Tuning).verdicts(since, as_seen=as_seen)
    return [
        Label(decision, given[seq] is Outcome.PASSED)
        for seq, decision in sorted(session.decisions.stored(given).items())
    ]


def table_of(kind: Kind, labels: Sequence[Label]) -> Measurements:
    return measurements(kind, [k.decision for k in labels], [k.is_related for k in labels])


def scores(table: Measurements, weights: KindWeights) -> Floats:
    """A gated pair scores minus infinity."""
    return np.where(table.gated, -np.inf, table.scores(Weights.of(dict.fromkeys(Kind, weights))))
