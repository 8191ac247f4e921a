"""A decision for an editor: one sentence, a waterfall, and the texts with their evidence marked."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from verifier.model.decision import Decision, Row
from verifier.model.item import Item
from verifier.model.profile import fields_of
from verifier.scoring.summary import Line, by_rule, plain_reason, weight_of

_WORTH_SAYING = 0.3
# These point at the texts, but their reasons quote nothing.
_VAGUE_SIGNALS = "headlines", "look_alike"
_WORTH_MARKING = 0.11
_SMALLEST_DRAWN = 0.005
_LONGEST_UNMARKED = 1600
_KEPT_BESIDE_A_MARK = 600


@dataclass(frozen=True)
class Step:
    """`left` and `width` are percentages."""

    line: Line
    left: float
    width: float


@dataclass(frozen=True)
class Waterfall:
    """`silent` are the rules that earned nothing. `threshold` and `end` are percentages."""

    prior: Step
    rules: list[Step]
    silent: list[Line]
    threshold: float
    end: float


@dataclass(frozen=True)
class Stretch:
    """A run of text, the rows that cite it, and the points of the weightiest of them."""

    text: str
    rows: tuple[int, ...] = ()
    score: float = 0.0

    @property
    def tone(self) -> str:
        return "" if abs(self.score) < _WORTH_MARKING else "for" if self.score > 0 else "against"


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


def waterfall(decision: Decision) -> Waterfall:
    prior, lines = decision.breakdown[0], by_rule(decision)
    count = sum(abs(line.score) >= _SMALLEST_DRAWN for line in lines)
    drawn = [Line(prior.rule, prior.score, prior.reason, {}), *lines[:count]]
    totals = list(accumulate((line.score for line in drawn), initial=0.0))
    low, high = min(*totals, decision.threshold), max(*totals, decision.threshold)

    def percent(value: float) -> float:
        return round(100 * (value - low) / (high - low or 1), 2)

    def step(line: Line, ends: tuple[float, float]) -> Step:
        left, right = sorted(map(percent, ends))
        return Step(line, left, round(right - left, 2))

    first, *steps = map(step, drawn, pairwise(totals))
    return Waterfall(first, steps, lines[count:], percent(decision.threshold), percent(totals[-1]))


def marked_fields(item: Item, side: str, rows: Sequence[Row]) -> dict[str, list[Stretch]]:
    """Each field that has text, cut wherever evidence starts or ends."""
    return {
        name: list(_pieces(text, _spans(side, name, text, rows), rows))
        for name, text in fields_of(item).items()
        if text
    }


def _spans(side: str, field: str, text: str, rows: Sequence[Row]) -> list[tuple[int, int, int]]:
    return [
        (e.start, e.end, number)
        for number, row in enumerate(rows)
        for e in row.evidence
        if (e.side, e.field) == (side, field) and text[e.start : e.end] == e.text
    ]


def _pieces(
    text: str, spans: Sequence[tuple[int, int, int]], rows: Sequence[Row]
) -> Iterator[Stretch]:
    cuts = sorted({0, len(text), *(edge for start, end, _ in spans for edge in (start, end))})
    for left, right in pairwise(cuts):
        citing = tuple(dict.fromkeys(n for start, end, n in spans if start <= left < end))
        run = text[left:right]
        if citing:
            yield Stretch(run, citing, max((rows[number].score for number in citing), key=abs))
        elif len(run) > _LONGEST_UNMARKED:
            head = run[:_KEPT_BESIDE_A_MARK].rsplit(" ", 1)[0]
            tail = run[-_KEPT_BESIDE_A_MARK:].split(" ", 1)[-1] if right < len(text) else ""
            yield Stretch(f"{head} […] {tail}")
        else:
            yield Stretch(run)
