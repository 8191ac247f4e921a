"""Which rules and sources are behind the decisions that audits found wrong."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from verifier.audit.opinions import chain_passed
from verifier.model.decision import Decision
from verifier.store import Session
from verifier.store.audits import Audit


@dataclass(frozen=True)
class RuleBlame:
    """`led` counts the wrong decisions that this rule pushed hardest towards their outcome."""

    rule: str
    led: int
    points_when_wrong: float
    points_when_right: float | None


@dataclass(frozen=True)
class SourceBlame:
    """A pair counts for the sources of both its items."""

    source: str
    wrong: int
    audited: int


@dataclass(frozen=True)
class Blame:
    """For the audits of one outcome. `wrong` has the last audited first, and may not be shown."""

    wrong: Sequence[tuple[Audit, Decision]]
    rules: Sequence[RuleBlame]
    sources: Sequence[SourceBlame]

    @classmethod
    def of(cls, session: Session, audits: Sequence[Audit]) -> "Blame":
        decisions = session.decisions.stored(audit.unit.seq for audit in audits)
        judged = [(a, decisions[a.unit.seq]) for a in reversed(audits) if a.unit.seq in decisions]
        mistakes = [(audit, decision) for audit, decision in judged if audit.is_wrong]
        wrong = [decision for _, decision in mistakes]
        right = [decision for audit, decision in judged if not audit.is_wrong]
        return cls(mistakes, _rules(wrong, right), _sources(session, wrong, right))


def _rules(wrong: Sequence[Decision], right: Sequence[Decision]) -> list[RuleBlame]:
    when_wrong, when_right = list(map(_points, wrong)), list(map(_points, right))
    led = Counter(
        str(decision.gate)
        if decision.as_measured().gate
        else _loudest(points, chain_passed(decision))
        for decision, points in zip(wrong, when_wrong, strict=True)
    )
    return [
        RuleBlame(
            rule,
            count,
            fmean(points.get(rule, 0) for points in when_wrong),
            fmean(points.get(rule, 0) for points in when_right) if right else None,
        )
        for rule, count in led.most_common()
    ]


def _loudest(points: dict[str, float], in_favour: bool) -> str:
    """If no rule pushed that way, it was the prior."""
    pushes = {rule: value if in_favour else -value for rule, value in points.items()}
    return max(pushes, key=pushes.__getitem__) if max(pushes.values(), default=0) > 0 else "prior"


def _points(decision: Decision) -> dict[str, float]:
    points: dict[str, float] = defaultdict(float)
    for row in decision.breakdown:
        if row.rule not in ("prior", "gate"):
            points[row.rule] += row.score
    return points


def _sources(
    session: Session, wrong: Sequence[Decision], right: Sequence[Decision]
) -> list[SourceBlame]:
    states = session.items.get(key for d in (*wrong, *right) for key in (d.seed, d.candidate))
    source_of = {key: s.source for key, s in states.items() if s.source and s.is_live}

    def count(decisions: Iterable[Decision]) -> Counter[str]:
        return Counter(
            source
            for d in decisions
            for source in {source_of[key] for key in (d.seed, d.candidate) if key in source_of}
        )

    rights = count(right)
    found = (SourceBlame(name, n, n + rights[name]) for name, n in count(wrong).items())
    return sorted(found, key=lambda blame: (-blame.wrong, blame.audited, blame.source))
