"""From a pair to a decision whose breakdown is the whole model."""

import hashlib
import logging
import math
import time
from collections import defaultdict

from msgspec import UNSET
from msgspec.structs import replace

from verifier.errors import VerifierError
from verifier.model.decision import Decision, Evidence, Outcome, Row, pair_id
from verifier.model.item import Kind
from verifier.model.profile import LANGUAGE_GATES, Gate
from verifier.rule import Finding, Pair, Rule
from verifier.scoring.registry import signals_of
from verifier.scoring.weights import Weights

_LONGEST_REASON = 300
_GATE_REASONS = {
    Gate.TOO_LITTLE_TEXT: "There is too little text to judge",
    Gate.UNSUPPORTED_LANGUAGE: "One of them is in a language that is not judged",
    Gate.AWAITING_MODEL: "They are judged once the multilingual model is here",
}

log = logging.getLogger(__name__)


class RuleError(VerifierError):
    """A rule raised, or broke its own declaration."""


def measure(rule: Rule, pair: Pair) -> list[Finding]:
    try:
        findings = list(rule.measure(pair))
        for finding in findings:
            if finding.signal not in rule.signals or not math.isfinite(finding.value or 0):
                raise ValueError(f"{finding.signal} = {finding.value} is undeclared or not finite")
    except Exception as error:
        items = f"{pair.seed.profile.item.id} and {pair.candidate.profile.item.id}"
        raise RuleError(f"the rule '{rule.name}' failed on {items}: {error!r}") from error
    return findings


class Chain:
    def __init__(
        self, rules: list[Rule], weights: Weights, label: str, analysis_version: str
    ) -> None:
        self.rules = rules
        self.weights = weights
        self.seconds_by_rule: dict[str, float] = defaultdict(float)
        signals = signals_of(rules)
        self.label = label
        self._measuring = _digest(repr((sorted(signals.items()), analysis_version)))
        self.version = f"{label}-{_digest(weights.as_toml())}{self._measuring}"
        if unweighed := sorted(signals.keys() - weights.kinds[Kind.ARTICLE].curves.keys()):
            log.warning("No weights for %s: they earn 0 until you run `verifier fit`", unweighed)

    def judge(self, pair: Pair, earlier: Decision | None = None) -> Decision:
        return weigh(self.measure(pair, earlier), self.weights, self.version)

    def measure(self, pair: Pair, earlier: Decision | None = None) -> Decision:
        """The findings, as rows without points. `earlier` ones stand unless they heed others."""
        seed, candidate = pair.seed.profile, pair.candidate.profile
        kind = candidate.item.kind
        rows = [
            Row("prior", kind.value, pair.brevity, 0.0, f"Where every {kind} of this length starts")
        ]
        for rule in self.rules:
            if earlier and not any(signal.heeds_others for signal in rule.signals.values()):
                rows += (row for row in earlier.breakdown if row.rule == rule.name)
                continue
            started = time.perf_counter()
            for finding in measure(rule, pair):
                value = None if finding.value is None else round(float(finding.value), 4)
                reason, evidence = finding.reason[:_LONGEST_REASON], _evidence(pair, finding)
                reports = tuple(finding.reports) or UNSET
                rows.append(Row(rule.name, finding.signal, value, 0.0, reason, evidence, reports))
            self.seconds_by_rule[rule.name] += time.perf_counter() - started
        if gate := seed.gate or candidate.gate:
            rows.append(Row("gate", gate.value, None, 0.0, _GATE_REASONS[gate]))
        ids = seed.item.id, candidate.item.id
        return Decision(pair_id(*ids), *ids, kind, Outcome.FAILED, 0, 0, 0, gate, "", tuple(rows))

    def measures_like(self, decision: Decision) -> bool:
        """Whether these rules and this analysis made its findings, under whatever weights."""
        return decision.chain.endswith(self._measuring) and decision.gate not in LANGUAGE_GATES


def weigh(findings: Decision, weights: Weights, chain: str) -> Decision:
    """What the weights make of a decision's findings, be they new or stored."""
    ours, brevity = weights.kinds[findings.kind], findings.breakdown[0].value or 0.0

    def points(row: Row) -> float:
        if row.rule == "prior":
            return ours.prior_at(brevity)
        return ours.points(f"{row.rule}.{row.signal}", row.value, brevity)

    rows = tuple(replace(row, score=points(row)) for row in findings.breakdown)
    score = round(math.fsum(row.score for row in rows), 3)
    passes = score >= ours.threshold and not findings.gate
    return replace(
        findings,
        decision=Outcome.PASSED if passes else Outcome.FAILED,
        score=score,
        threshold=ours.threshold,
        probability=probability(score),
        chain=chain,
        breakdown=rows,
    )


def probability(score: float) -> float:
    """Rounding must not make it certain."""
    return min(round((1 + math.tanh(score / 2)) / 2, 4), 0.9999)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _evidence(pair: Pair, finding: Finding) -> tuple[Evidence, ...]:
    ours, theirs = pair.seed.profile.locate, pair.candidate.profile.locate
    return (
        *[Evidence("seed", *ours(span)) for span in finding.seed],
        *[Evidence("candidate", *theirs(span)) for span in finding.candidate],
    )
