"""From a pair to a decision whose breakdown is the whole model."""

import hashlib
import logging
import math
import time
from collections import defaultdict

from verifier.errors import VerifierError
from verifier.model.decision import Decision, Evidence, Outcome, Row, pair_id
from verifier.model.item import Kind
from verifier.model.profile import Gate
from verifier.rule import Finding, Pair, Rule
from verifier.scoring.registry import signals_of
from verifier.scoring.weights import Weights

_LONGEST_REASON = 300
_GATE_REASONS = {
    Gate.TOO_LITTLE_TEXT: "There is too little text to judge",
    Gate.UNSUPPORTED_LANGUAGE: "Only English can be judged",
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
        recipe = repr((weights.as_toml(), sorted(signals.items()), analysis_version))
        self.version = f"{label}-{hashlib.sha256(recipe.encode()).hexdigest()[:10]}"
        if unweighed := sorted(signals.keys() - weights.kinds[Kind.ARTICLE].curves.keys()):
            log.warning("No weights for %s: they earn 0 until you run `verifier fit`", unweighed)

    def judge(self, pair: Pair) -> Decision:
        seed, candidate = pair.seed.profile, pair.candidate.profile
        kind = candidate.item.kind
        weights = self.weights.kinds[kind]
        rows = [Row("prior", kind.value, None, weights.prior, f"Where every {kind} starts")]
        for rule in self.rules:
            started = time.perf_counter()
            for finding in measure(rule, pair):
                value = None if finding.value is None else round(float(finding.value), 4)
                curve = weights.curves.get(f"{rule.name}.{finding.signal}")
                points = round(curve.at(value), 3) + 0.0 if curve and value is not None else 0.0
                reason, evidence = finding.reason[:_LONGEST_REASON], _evidence(pair, finding)
                rows.append(Row(rule.name, finding.signal, value, points, reason, evidence))
            self.seconds_by_rule[rule.name] += time.perf_counter() - started
        if gate := seed.gate or candidate.gate:
            rows.append(Row("gate", gate.value, None, 0.0, _GATE_REASONS[gate]))
        score = round(math.fsum(row.score for row in rows), 3)
        return Decision(
            id=pair_id(seed.item.id, candidate.item.id),
            seed=seed.item.id,
            candidate=candidate.item.id,
            kind=kind,
            decision=Outcome.PASSED if score >= weights.threshold and not gate else Outcome.FAILED,
            score=score,
            threshold=weights.threshold,
            probability=probability(score),
            gate=gate,
            chain=self.version,
            breakdown=tuple(rows),
        )


def probability(score: float) -> float:
    return round((1 + math.tanh(score / 2)) / 2, 4)


def _evidence(pair: Pair, finding: Finding) -> tuple[Evidence, ...]:
    ours, theirs = pair.seed.profile.locate, pair.candidate.profile.locate
    return (
        *[Evidence("seed", *ours(span)) for span in finding.seed],
        *[Evidence("candidate", *theirs(span)) for span in finding.candidate],
    )
