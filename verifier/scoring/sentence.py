"""A decision in one sentence."""

from verifier.model.decision import Decision
from verifier.scoring.summary import by_rule, plain_reason, weight_of

_WORTH_SAYING = 0.3
# These point at the texts, but their reasons quote nothing.
_VAGUE_SIGNALS = "headlines", "look_alike"


def sentence(decision: Decision) -> str:
    """The weightiest reasons for the outcome, and the weightiest against it."""
    if decision.gate:
        return f"{decision.breakdown[-1].reason}."
    if not any(row.reason for row in decision.breakdown[1:]):
        return "It was judged on text that has since changed."
    pros, cons = _weightiest(decision, +1), _weightiest(decision, -1)
    if decision.passed:
        main, other = pros[:2] or ["many small agreements add up"], cons[:1]
    else:
        main, other = cons[:2] or ["they share too little"], pros[:1]
    said = "; ".join(main) + "".join(f", although {clause}" for clause in other)
    return f"{said[0].upper()}{said[1:]}."


def _weightiest(decision: Decision, sign: int) -> list[str]:
    """One clause a rule. The first quotes the pair's own words, if any row does."""
    rows = [r for r in decision.breakdown[1:] if r.reason and sign * r.score >= _WORTH_SAYING]
    # A row that the rest of its rule outweighs would contradict the rule's line.
    agreeing = {line.rule for line in by_rule(decision) if sign * line.score > 0}
    rows = [row for row in rows if row.rule in agreeing]
    # Which languages they are in only sets the scale, as the prior does.
    rows = [row for row in rows if row.rule != "languages" or row.evidence]
    # Outside English a name may only seem to be missing: it was inflected, or was no name.
    if any(row.rule == "languages" and row.value is not None for row in decision.breakdown):
        rows = [row for row in rows if row.signal != "missing"]
    rows.sort(key=lambda row: -abs(weight_of(row)))
    quoting = [r for r in decision.breakdown if r.evidence and r.reason and sign * r.score > 0]
    quoting = [row for row in quoting if row.signal not in _VAGUE_SIGNALS]
    if quoting and (sign > 0) == decision.passed:
        rows.insert(0, max(quoting, key=lambda row: abs(row.score)))
    clauses: dict[str, str] = {}
    for row in rows:
        clauses.setdefault(row.rule, row.reason[0].lower() + plain_reason(row)[1:])
    return list(dict.fromkeys(clauses.values()))
